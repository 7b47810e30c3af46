//! The arithmetic of the sections around the numbers: property, market, sponsor and the rest.

use std::collections::HashMap;

use uwmd_parse::Rule;

use super::exit::EXIT_CAP;
use super::{RATIO, REPEATED};
use crate::engine::Force::{Firm, Hint, Usual};
use crate::engine::{Part, Precision};
use crate::scope::{AREA, Scope, UNITS};

pub(super) const TALLY: Rule = Rule::warning("AUD-25", "Audit")
    .checks("A score, a count or a sponsor's total agrees with the entries that it sums up.")
    .why("A summary that was not updated with its entries tells an older story.")
    .mend("Count or add the entries again.");

const SQUARE_FEET_IN_AN_ACRE: f64 = 43_560.0;

/// Format 4.1.
pub(super) fn property(scope: Scope<'_, '_>) {
    let own = scope.own;
    let acres = own.estimate("land_area_sqft") / SQUARE_FEET_IN_AN_ACRE;
    own.multiple("land_area_acres").fits(&RATIO, Usual, &[("the land's area in acres", acres)]);
    let spaces = own.count("parking_spaces");
    let by_area = ("spaces for 1,000 square feet", spaces / own.exact(AREA) * 1000.0);
    let ways = [
        ("spaces for a unit", spaces / own.count(UNITS)),
        by_area,
        ("for a bed", spaces / own.count("total_beds")),
    ];
    own.multiple("parking_ratio").fits(&RATIO, Usual, &ways);
    own.multiple("parking_ratio_per_1000_sf").fits(&RATIO, Usual, &[by_area]);
    let occupancy = scope.peer("rent_roll").ratio("physical_occupancy_pct|occupancy_pct");
    own.ratio("occupancy_pct").fits(&REPEATED, Usual, &[("the rent roll's occupancy", occupancy)]);
}

/// Format 4.11.
pub(super) fn market(scope: Scope<'_, '_>) {
    let vacancy = scope.own.get("vacancy");
    let change = (vacancy.yield_("current_rate") - vacancy.yield_("prior_year_rate")) * 10_000.0;
    vacancy.amount("yoy_change_bps").fits(&RATIO, Usual, &[("the change in the rate", change)]);
    for sale in scope.own.rows("comparable_sales") {
        let quotient = sale.estimate("sale_price") / sale.count("units_or_sqft");
        let (by_unit, by_area) = (sale.amount("price_per_unit"), sale.amount("price_per_sqft"));
        // The size is in units or in square feet, and only one of the prices is over it.
        let stated = if by_area.agrees_with(quotient) { by_area } else { by_unit };
        stated.fits(&RATIO, Usual, &[("the price over the size", quotient)]);
    }
}

/// Format 4.12.
pub(super) fn sponsor(scope: Scope<'_, '_>) {
    let (own, summary) = (scope.own, scope.own.get("financial_summary"));
    let principals = own.rows("principals");
    let totals = [
        ("global_net_worth", "net_worth_stated", "nw_to_loan_ratio"),
        ("global_liquidity", "liquid_assets_stated", "liquidity_to_loan_ratio"),
    ];
    for (total, each, ratio) in totals {
        let (total, sum) =
            (summary.amount(total), own.ledger.sum(principals.iter().map(|it| it.amount(each))));
        // A lender may count less than the principals state, but not more.
        total.fits(
            &TALLY,
            Usual.when(total.exceeds(sum), Hint),
            &[("the sum of the principals' figures", sum)],
        );
        summary.multiple(ratio).fits(
            &RATIO,
            Firm.when(scope.has_one_loan(), Usual),
            &[("the amount over the loan", total / scope.loan_amount())],
        );
    }
    let portfolio = own.get("real_estate_portfolio");
    let (value, debt) =
        (portfolio.amount("total_value_stated"), portfolio.amount("total_debt_stated"));
    portfolio.amount("implied_equity").fits(&TALLY, Usual, &[("value less debt", value - debt)]);
    portfolio.ratio("portfolio_ltv").equals(&RATIO, "debt over value", debt / value);
}

/// Format 4.13. CC-08 reads none of the template's names for the appraised value.
pub(super) fn appraisal(scope: Scope<'_, '_>) {
    let report = scope.own.get("appraisal");
    let values = ["as_is_value", "as_stabilized_value", "as_complete_value"];
    let ways = values.map(|field| ("the appraisal's value", report.exact(field)));
    scope.peer("valuation").exact("appraised_value").fits(&REPEATED, Usual, &ways);
}

/// Format 4.14.
pub(super) fn risk(scope: Scope<'_, '_>) {
    let components = scope.own.get("component_scores").members();
    let weighted = components.map(|(_, it)| it.multiple("score") * it.rate("weight"));
    let ways = [("the weighted sum of the scores", scope.own.ledger.sum(weighted))];
    scope.own.multiple("composite_score").fits(&TALLY, Usual, &ways);
}

/// The keys of the registry that name one figure of the deal, and where that figure is.
const REGISTERED: &[(&str, &str, &str)] = &[
    ("vacancy_rate", "noi_model", "income.vacancy_credit_loss.rate_applied"),
    ("management_fee_pct", "noi_model", "expenses.management_fees.rate_pct"),
    ("real_estate_taxes", "noi_model", "expenses.real_estate_taxes"),
    ("replacement_reserves_per_unit", "noi_model", "expenses.replacement_reserves.per_unit"),
    ("interest_rate", "debt_structure", "interest_rate"),
    ("amortization_years", "debt_structure", "amortization_years"),
    ("revenue_growth_rate", "dcf", "assumptions.revenue_growth_rate"),
    ("expense_growth_rate", "dcf", "assumptions.expense_growth_rate"),
    ("disposition_costs_pct", "dcf", "assumptions.disposition_costs_pct"),
    ("discount_rate", "dcf", "assumptions.discount_rate"),
    ("exit_cap_rate", "dcf", EXIT_CAP),
    ("hold_period_years", "dcf", "hold_period_years"),
];

/// Format 4.16.
pub(super) fn assumptions(scope: Scope<'_, '_>) {
    let (entries, summary) = (scope.own.rows("assumptions"), scope.own.get("summary"));
    let mut by_source: HashMap<_, usize> = HashMap::new();
    for entry in &entries {
        *by_source.entry(entry.text("source")).or_default() += 1;
        let home = REGISTERED.iter().find(|home| Some(home.0) == entry.text("key"));
        if let Some(&(_, section, path)) =
            home.filter(|home| entry.text("section").is_none_or(|it| it == home.1))
        {
            entry.rate("value").fits(
                &REPEATED,
                Usual,
                &[("the figure in use", scope.peer(section).rate(path))],
            );
        }
    }
    let tally = |stated: Part<'_>, count: usize| {
        let count = stated.ledger.constant(count as f64).only_if(!entries.is_empty());
        stated.figure(Precision::Count).fits(
            &TALLY,
            Usual,
            &[("the number of such entries", count)],
        );
    };
    tally(summary.get("total_assumptions"), entries.len());
    let low = entries.iter().filter(|entry| entry.text("confidence") == Some("low"));
    tally(summary.get("low_confidence_count"), low.count());
    for (source, stated) in summary.get("by_source").members() {
        tally(stated, by_source.get(&Some(source)).copied().unwrap_or(0));
    }
}
