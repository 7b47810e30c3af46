//! The cross-checks that hold one stated figure to another (Format 5.3).

use uwmd_parse::{Preference, Role, Rule};

use super::coverage::Skip;
use super::loan::debt;
use super::run::Tolerance::{Absolute, Share};
use super::run::{Home, Outcome, Run, Stated, Tolerance};

pub(super) const RENT: Rule = Rule::warning("CC-01", "Format 5.3")
    .checks("Gross potential rent on the rent roll is within 3% of the operating statement's.")
    .why("A wider gap means that one of the two does not describe the property as it is.")
    .mend("Put both on the same yearly basis, or explain the change in rents.");
pub(super) const BALANCE: Rule = Rule::error("CC-04", "Format 5.3")
    .checks("Total sources equal total uses, within 1.")
    .why("A difference is money that nobody has committed, or that goes somewhere unstated.")
    .mend("Find the missing line, and correct the totals.");
pub(super) const SIZING_NOI: Rule = Rule::warning("CC-05", "Format 5.3")
    .checks("The loan is sized on the model's NOI, within 1% (within 500 if that is not positive).")
    .why("Coverage on any other NOI is not the coverage of this underwriting.")
    .mend("Size the loan again on `noi_model.net_operating_income`.");
pub(super) const FIRST_YEAR: Rule = Rule::warning("CC-06", "Format 5.3")
    .checks("The DCF starts from the model's NOI, within 2% (within 500 if that is not positive).")
    .why("Every later year, and the exit value, grows from the first.")
    .mend("Start the DCF from `noi_model.net_operating_income`.");
pub(super) const EXIT_CAP: Rule = Rule::warning("CC-07", "Format 5.3")
    .checks("The stress tests' base case has the DCF's exit cap rate, within 50 basis points.")
    .why("Stresses applied to another exit say little about this one.")
    .mend("Run the stress tests again from the DCF's exit cap rate.");
pub(super) const APPRAISAL: Rule = Rule::warning("CC-08", "Format 5.3")
    .checks("The appraised value in the valuation is the appraisal's, within 1,000.")
    .why("Leverage may have been measured against a value that no appraiser gave.")
    .mend("Copy the value from the latest appraisal to both places.");
pub(super) const DEBT_SERVICE: Rule = Rule::warning("CC-09", "Format 5.3")
    .checks("The stress tests' base case has the loan's annual debt service, within 500.")
    .why("Stressed coverage is otherwise that of a different loan.")
    .mend("Run the stress tests again on the current loan terms.");
pub(super) const PRICE: Rule = Rule::error("CC-10", "Format 5.3")
    .checks("The purchase price among the uses is the valuation's, within 100.")
    .why("The deal would be funded at one price and measured at another.")
    .mend("State the contract price in both places.");
pub(super) const STABILIZED: Rule = Rule::warning("CC-15", "Format 5.3")
    .checks("The base lease-up stabilizes within 2% of the model's NOI.")
    .why("The loan is sized on an income that the lease-up must actually reach.")
    .mend("Align the assumptions of the base lease-up with those of `noi_model`.");
pub(super) const SUMMARY_PRICE: Rule = Rule::error("CC-17", "Format 5.3")
    .checks("The purchase price in the frontmatter is the valuation's, within 100.")
    .why("Pipelines and summaries show the frontmatter's price without reading further.")
    .mend("Copy `valuation.purchase_price` to `quick_metrics.purchase_price`.");

pub(super) const RULES: &[Rule] = &[
    RENT,
    BALANCE,
    SIZING_NOI,
    FIRST_YEAR,
    EXIT_CAP,
    APPRAISAL,
    DEBT_SERVICE,
    PRICE,
    STABILIZED,
    SUMMARY_PRICE,
];

pub(super) const NOI: Home = Home::new("noi_model", &["net_operating_income"]);
const VALUATION_PRICE: Home = Home::new("valuation", &["purchase_price"]);
const MODEL_NOI: &str = "the model's NOI";

/// CC-01.
pub(super) fn potential_rent(run: &mut Run<'_>) -> Outcome {
    let roll = Home::new("rent_roll", &["gross_potential_rent", "totals.gross_potential_rent"]);
    let statement =
        Home::new("operating_statement", &["gross_potential_rent", "income.gross_potential_rent"]);
    let [roll, statement] = run.figures(
        roll.preferring(Preference::NONE.role(Role::Detail)),
        statement.preferring(Preference::NONE.variant("t12")),
    )?;
    let base = nonzero(statement)?;
    let words = ["the rent roll's gross potential rent", "the operating statement's"];
    run.compare([roll, statement], Share(0.03, base), "gross_potential_rent", words);
    Ok(())
}

/// CC-04.
pub(super) fn balance(run: &mut Run<'_>) -> Outcome {
    let total = |paths| Home::new("sources_uses", paths);
    let totals = run.figures(total(&["total_sources"]), total(&["total_uses"]))?;
    let words = ["the total of sources", "the total of uses"];
    run.compare(totals, Absolute(1.0), "total_sources", words);
    Ok(())
}

/// CC-05.
pub(super) fn sizing_noi(run: &mut Run<'_>) -> Outcome {
    let [model, sized] = run.figures(NOI, debt(&["underwritten_noi", "noi_used_for_dscr"]))?;
    let words = ["the NOI that the loan is sized on", MODEL_NOI];
    run.compare([sized, model], around(model, 0.01), "underwritten_noi", words);
    Ok(())
}

/// CC-06.
pub(super) fn first_year(run: &mut Run<'_>) -> Outcome {
    const FIELD: &str = "annual_cash_flows[0].noi";
    let dcf = Home::new("dcf", &[FIELD, "annual_cash_flows[0].net_operating_income"]);
    let [model, first] = run.figures(NOI, dcf)?;
    run.compare([first, model], around(model, 0.02), FIELD, ["the DCF's first NOI", MODEL_NOI]);
    Ok(())
}

/// CC-07.
pub(super) fn exit_cap(run: &mut Run<'_>) -> Outcome {
    const FIELD: &str = "base_case.exit_cap_rate";
    let dcf = Home::new("dcf", &["assumptions.exit_cap_rate", "exit_cap_rate"]);
    let [dcf, base] = run.figures(dcf, Home::new("stress_tests", &[FIELD]))?;
    run.compare(
        [base, dcf],
        Absolute(0.005),
        FIELD,
        ["the base case's exit cap rate", "the DCF's"],
    );
    Ok(())
}

/// CC-08.
pub(super) fn appraisal(run: &mut Run<'_>) -> Outcome {
    const FIELD: &str = "appraisal.appraised_value";
    let is_filed_apart = run.deal.current("due_diligence").any(|block| {
        block.variant() == Some("appraisal")
            && matches!(block.role(), Ok(role) if role != Some(Role::Component))
    });
    let paths: &[_] = if is_filed_apart { &[FIELD, "appraised_value"] } else { &[FIELD] };
    let report =
        Home::new("due_diligence", paths).preferring(Preference::NONE.variant("appraisal"));
    let values = run.figures(report, Home::new("valuation", &["appraised_value"]))?;
    let words = ["the appraisal's value", "the appraised value in the valuation"];
    run.compare(values, Absolute(1000.0), FIELD, words);
    Ok(())
}

/// CC-09.
pub(super) fn debt_service(run: &mut Run<'_>) -> Outcome {
    const FIELD: &str = "base_case.annual_debt_service";
    let payments =
        run.figures(Home::new("stress_tests", &[FIELD]), debt(&["annual_debt_service"]))?;
    run.compare(payments, Absolute(500.0), FIELD, ["the base case's debt service", "the loan's"]);
    Ok(())
}

/// CC-10.
pub(super) fn price(run: &mut Run<'_>) -> Outcome {
    const FIELD: &str = "uses.purchase_price";
    let prices = run.figures(Home::new("sources_uses", &[FIELD]), VALUATION_PRICE)?;
    let words = ["the purchase price among the uses", "the valuation's"];
    run.compare(prices, Absolute(100.0), FIELD, words);
    Ok(())
}

/// CC-15. No role can put another scenario in the place of the base one.
pub(super) fn stabilized(run: &mut Run<'_>) -> Outcome {
    const FIELD: &str = "stabilized_summary.annualized_noi";
    let home = Home::new("lease_up_schedule", &[FIELD]);
    let base = run.deal.section(home.section).and_then(|section| {
        let only = section.blocks().next().filter(|_| section.blocks().len() == 1);
        section.variant("base").or_else(|| section.variant("default")).or(only)
    });
    let base =
        base.ok_or_else(|| Skip::not_applicable("the deal has no base `lease_up_schedule`"))?;
    let schedule = run.block_among(home, home.section, |block| block == base)?;
    let model = run.block(NOI);
    run.needs(schedule.content().stated(FIELD));
    let model = model?;
    let reached = run.figure(schedule.content(), home.paths)?;
    let model = run.figure(model.content(), NOI.paths)?;
    let words = ["the lease-up's stabilized NOI", MODEL_NOI];
    run.compare([reached, model], Share(0.02, nonzero(model)?.abs()), FIELD, words);
    Ok(())
}

/// CC-17.
pub(super) fn summary_price(run: &mut Run<'_>) -> Outcome {
    const FIELD: &str = "quick_metrics.purchase_price";
    let valuation = run.block(VALUATION_PRICE);
    run.needs(run.deal.frontmatter().stated(FIELD));
    let valuation = valuation?;
    let summary = run.figure(run.deal.frontmatter(), &[FIELD])?;
    let price = run.figure(valuation.content(), VALUATION_PRICE.paths)?;
    let words = ["the purchase price in the frontmatter", "the valuation's"];
    run.compare([summary, price], Absolute(100.0), FIELD, words);
    Ok(())
}

/// A share of a positive NOI; otherwise a fixed sum, as a share of nothing means nothing.
fn around(noi: Stated<'_>, share: f64) -> Tolerance {
    if noi.number > 0.0 { Share(share, noi.number) } else { Absolute(500.0) }
}

fn nonzero(base: Stated<'_>) -> Result<f64, Skip> {
    if base.number == 0.0 { Err(base.unusable("zero")) } else { Ok(base.number) }
}
