//! The cross-checks on the senior loan (Format 5.3).

use uwmd_parse::{Block, Figure, Mismatch, Preference, Role, Rule, Value, quantize};

use super::coverage::{Skip, SkipReason};
use super::run::Tolerance::Absolute;
use super::run::{Home, Outcome, Run};

pub(super) const LTV: Rule = Rule::warning("CC-02", "Format 5.3")
    .checks("The loan's `ltv` is its amount over the value that `ltv_basis` names, within 0.005.")
    .why("Leverage measured against another value can look lower than it is.")
    .mend("Work `ltv` out again, or name the value really used in `ltv_basis`.");
pub(super) const SENIOR: Rule = Rule::error("CC-03", "Format 5.3")
    .checks("The sources, the loan terms and the capital stack state the same senior loan.")
    .why("Each feeds different metrics, so the deal would be judged on two different loans.")
    .mend(
        "State one amount and rate, and give a construction loan and its takeout each \
         a `point_in_time`.",
    );

pub(super) const RULES: &[Rule] = &[LTV, SENIOR];

/// What each `ltv_basis` divides by.
const BASES: [(&str, Home); 3] = [
    ("purchase-price", Home::new("valuation", &["purchase_price"])),
    ("underwritten-value", Home::new("valuation", &["underwritten_value"])),
    ("total-project-cost", Home::new("sources_uses", &["total_project_cost"])),
];

const AMOUNT: Home = debt(&["loan_amount"]);
const BUCKET: Home = Home::new("sources_uses", &["sources.loan_amount", "sources.debt_proceeds"]);
const STACK: Home = Home::new("capital_stack", &["tranches"]);

pub(super) const fn debt(paths: &'static [&'static str]) -> Home {
    Home::new("debt_structure", paths).preferring(Preference::NONE.role(Role::Senior))
}

/// CC-02.
pub(super) fn loan_to_value(run: &mut Run<'_>) -> Outcome {
    // For a built-in class, every variant's `ltv` is checked as a stated metric, and more strictly.
    let claim: &[_] = if run.deal.asset_class().is_some() { &[] } else { &["ltv"] };
    let loan = run.block(debt(claim))?.content();
    let basis = BASES.into_iter().find(|(name, _)| loan.str_at("ltv_basis") == Some(name));
    let no_basis = || Skip::no_field("debt_structure.ltv_basis".to_owned(), "missing or unknown");
    let (name, home) = basis.ok_or_else(no_basis)?;
    let block = run.block(home);
    run.needs(loan.stated("ltv"));
    let block = block?;
    let value = run.figure(block.content(), home.paths)?;
    if value.number <= 0.0 {
        return Err(value.unusable("not above zero"));
    }
    let amount = run.figure(loan, AMOUNT.paths)?;
    let ltv = run.figure(loan, &["ltv"])?;
    let ratio = amount.number / value.number;
    let name = name.replace('-', " ");
    let words = ["`ltv`", &format!("the loan over the {name}")];
    let finding = run.disagreement(ltv, ratio, Absolute(0.005), words).map(|finding| {
        let working = format!("{} ÷ {}", Figure(amount.number), Figure(value.number));
        finding
            .with_mismatch(Mismatch::new(ltv.number, quantize(ratio, 6)).with_working(working))
            .with_related(amount.value.location(), "the loan")
            .with_related(value.value.location(), format!("the {name}"))
    });
    run.findings.extend(finding);
    Ok(())
}

/// The senior loan at one point in time; `None` when no loan is outstanding then.
type Senior<'a> = Result<Option<Block<'a>>, Skip>;

/// CC-03. It counts as evaluated when any of its legs compared two figures.
pub(super) fn senior<'a>(run: &mut Run<'a>) -> Outcome {
    let sources = run.block(BUCKET);
    let closing = senior_at(run, "closing");
    let stabilization = senior_at(run, "stabilization");
    let stack = run.block(STACK);
    let terms = debt(&["loan_amount", "interest_rate"]);
    let mut claims = [BUCKET, terms, STACK].into_iter().filter_map(|home| home.claim(run.deal));
    let second = claims.nth(1);
    run.needs(second);
    let tranche = stack.as_ref().ok().and_then(|stack| senior_tranche(stack.content()));
    let point = tranche.map_or("closing", |(_, point)| point);
    let loan = |senior: &Senior<'a>| Some(senior.as_ref().ok()?.as_ref()?.content());
    let at_point = loan(if point == "closing" { &closing } else { &stabilization });
    let bucket = sources.as_ref().ok().map(|block| block.content());
    let mut legs = Vec::new();
    if let Some((bucket, loan)) = bucket.zip(loan(&closing)) {
        legs.push(closing_leg(run, bucket, loan));
    }
    if let Some((tranche, _)) = tranche {
        legs.extend(amount_leg(run, tranche, at_point, bucket.filter(|_| point == "closing")));
        legs.extend(at_point.map(|loan| rate_leg(run, tranche, loan)));
    }
    if legs.iter().any(Result::is_ok) {
        return Ok(());
    }
    let choices = [sources.err(), closing.err(), stabilization.err()];
    let first = |reason| choices.iter().flatten().find(|skip| skip.reason() == reason).cloned();
    let skip = first(SkipReason::VariantUnresolvable)
        .or(stack.err().filter(|skip| skip.reason() == SkipReason::VariantUnresolvable))
        .or_else(|| first(SkipReason::SectionAbsent))
        .or_else(|| legs.into_iter().find_map(Result::err).filter(|_| at_point.is_some()));
    Err(skip.unwrap_or_else(|| Skip::not_applicable(format!("no {point} senior `debt_structure`"))))
}

/// A loan that states no `point_in_time` is outstanding at both points.
fn senior_at<'a>(run: &mut Run<'a>, point: &str) -> Senior<'a> {
    let is_outstanding = |block: Block<'_>| {
        block.content().get("point_in_time").is_none_or(|stated| stated.as_str() == Some(point))
    };
    let section = run.deal.section(AMOUNT.section);
    if section.is_some_and(|section| !section.blocks().any(is_outstanding)) {
        return Ok(None);
    }
    run.block_among(AMOUNT, &format!("debt_structure@{point}"), is_outstanding).map(Some)
}

/// The first senior tranche and the stack's point in time, if that is valid.
fn senior_tranche(stack: Value<'_>) -> Option<(Value<'_>, &str)> {
    let point =
        stack.str_at("point_in_time").filter(|&p| p == "closing" || p == "stabilization")?;
    let mut tranches = stack.get("tranches")?.items();
    Some((tranches.find(|tranche| tranche.str_at("class") == Some("senior_debt"))?, point))
}

fn closing_leg<'a>(run: &mut Run<'a>, sources: Value<'a>, loan: Value<'a>) -> Outcome {
    let amounts = [run.figure(sources, BUCKET.paths)?, run.figure(loan, AMOUNT.paths)?];
    let words = ["the loan among the sources", "the senior loan at closing"];
    run.compare(amounts, Absolute(100.0), "sources.loan_amount", words);
    Ok(())
}

/// Holds the tranche to the loan, or else to the sources; `None` when it has neither.
fn amount_leg<'a>(
    run: &mut Run<'a>,
    tranche: Value<'a>,
    loan: Option<Value<'a>>,
    sources: Option<Value<'a>>,
) -> Option<Outcome> {
    let has_amount = loan.is_some_and(|loan| loan.number_at("loan_amount").is_some());
    let (other, home, name) = match sources.filter(|_| !has_amount) {
        Some(sources) => (sources, BUCKET, "the loan among the sources"),
        None => (loan?, AMOUNT, "the senior loan"),
    };
    Some(run.figure(tranche, &["amount"]).and_then(|amount| {
        let amounts = [amount, run.figure(other, home.paths)?];
        run.compare(amounts, Absolute(100.0), &amount.value.path(), ["the senior tranche", name]);
        Ok(())
    }))
}

fn rate_leg<'a>(run: &mut Run<'a>, tranche: Value<'a>, loan: Value<'a>) -> Outcome {
    let rates = [run.figure(tranche, &["rate"])?, run.figure(loan, &["interest_rate"])?];
    let words = ["the senior tranche's rate", "the senior loan's"];
    run.compare(rates, Absolute(0.0), &rates[0].value.path(), words);
    Ok(())
}
