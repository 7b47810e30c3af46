//! Each stated figure of one schedule (Format 4.25).

use uwmd_calc::lease_up::{net_cash_flow, occupancy_rate};
use uwmd_parse::{AssetClass, Block, Document, Figure, Finding, Rule, Value};

use super::LeaseUpVerification;
use crate::claims::{CENTS, NoFigure, Outcomes};
use crate::values::{Stated, entries, number};

pub(super) const CASH_DISAGREES: Rule = Rule::error("LU-NCF-DISAGREES", "Format 4.25")
    .checks("Each period's net cash flow is its rent plus its concessions and leasing capital, to the cent.")
    .why("These amounts carry the loan until the property stabilizes.")
    .mend("Correct the total or its parts. Concessions and leasing capital are written as negative.");

pub(super) const SUMMARY_DISAGREES: Rule = Rule::error("LU-SUMMARY-DISAGREES", "Format 4.25")
    .checks(
        "The stabilized occupied area is the last period's, and the stabilized occupancy is that \
         area over the property's, to 4 decimal places.",
    )
    .why("A loan is sized on the stabilized state, so the schedule has to get there.")
    .mend("Extend the schedule, or correct the summary, with its occupancy to 4 decimal places.");

pub(super) const UNEVALUABLE: Rule = Rule::warning("LU-UNEVALUABLE", "Format 4.25")
    .checks("A deal states all that is needed to recompute each figure of its lease-up.")
    .why("A total with a part left out may be hiding a cost.")
    .mend("State what the message names, as zero if there is none, or remove the figure.");

const CASH: Outcomes =
    Outcomes { disagrees: CASH_DISAGREES, refused: CASH_DISAGREES, unevaluable: UNEVALUABLE };
const SUMMARY: Outcomes =
    Outcomes { disagrees: SUMMARY_DISAGREES, refused: SUMMARY_DISAGREES, ..CASH };

const AREA_PLACES: i32 = 2;
const RATE_PLACES: i32 = 4;

/// The property's size in square feet (Protocol XIII): the class's own measure if that is one, and
/// otherwise its rentable area.
pub(super) fn area(deal: &Document) -> Option<Stated<'_>> {
    area_in(deal.lookup("property")?, deal.asset_class())
}

/// As [`area`], in one `property` block.
pub(crate) fn area_in(property: Value<'_>, class: Option<AssetClass>) -> Option<Stated<'_>> {
    const MEASURES: [&str; 4] = [
        "gross_leasable_area",
        "total_nra_sqft",
        "rentable_square_feet",
        "net_rentable_square_feet",
    ];
    let [_, rentable @ ..] = MEASURES;
    let own = class.and_then(AssetClass::primary_size);
    let own = own.filter(|name| MEASURES.contains(name)).and_then(|name| number(property, name));
    own.or_else(|| rentable.iter().filter_map(|name| number(property, name)).find(|a| a.0 > 0.0))
}

pub(super) fn verify(block: Block<'_>, area: Option<Stated<'_>>) -> LeaseUpVerification {
    let mut result = LeaseUpVerification::default();
    let rows = entries(block.content(), "schedule");
    for row in rows.clone() {
        if let Some(claim) = row.stated("net_cash_flow") {
            result.add(row.str_at("period"), period_cash(claim, row));
        }
    }
    // A schedule without rows has no end to hold the summary to, and LU-03 refuses it.
    if let Some((last, summary)) = rows.last().zip(block.content().get("stabilized_summary")) {
        let occupied = number(last, "occupied_sf");
        if let Some(claim) = summary.stated("occupied_sf") {
            result.add(None, final_area(claim, occupied));
        }
        if let Some(claim) = summary.stated("occupancy_rate") {
            let occupied = occupied.or_else(|| number(summary, "occupied_sf"));
            result.add(None, final_occupancy(claim, occupied, area));
        }
    }
    result
}

fn period_cash(claim: Value<'_>, row: Value<'_>) -> Option<Finding> {
    let name = format!("the net cash flow of {}", row.str_at("period").unwrap_or("this row"));
    let parts =
        ["rent_revenue", "concessions", "ti_lc_capex"].map(|part| number(row, part).ok_or(part));
    let [Ok(rent), Ok(concessions), Ok(capital)] = parts else {
        let missing: Vec<_> = parts.into_iter().filter_map(Result::err).collect();
        let cause = format!("the row has no number for `{}`", missing.join("` or `"));
        return Some(CASH.open(claim, &name, &cause));
    };
    let term = |n: f64| format!("{} {}", if n < 0.0 { '−' } else { '+' }, Figure(n.abs()));
    let working = || format!("{} {} {}", Figure(rent.0), term(concessions.0), term(capital.0));
    let total = net_cash_flow(rent.0, concessions.0, capital.0);
    let finding = CASH.judge(claim, &name, CENTS, Ok(total), working)?;
    Some(shown(
        finding,
        [(rent, "rent"), (concessions, "concessions"), (capital, "leasing capital")],
    ))
}

const NO_OCCUPIED_AREA: &str = "the last period has no number for `occupied_sf`";
const LAST_PERIOD: &str = "occupied at the end";

fn final_area(claim: Value<'_>, occupied: Option<Stated<'_>>) -> Option<Finding> {
    const NAME: &str = "the stabilized occupied area";
    let Some(occupied) = occupied else { return Some(SUMMARY.open(claim, NAME, NO_OCCUPIED_AREA)) };
    let working = || "the last period's occupied area".to_owned();
    let finding = SUMMARY.judge(claim, NAME, AREA_PLACES, Ok(occupied.0), working)?;
    Some(shown(finding, [(occupied, LAST_PERIOD)]))
}

fn final_occupancy(
    claim: Value<'_>,
    occupied: Option<Stated<'_>>,
    area: Option<Stated<'_>>,
) -> Option<Finding> {
    const NAME: &str = "the stabilized occupancy";
    const NO_AREA: &str =
        "`property` states no rentable area in square feet, such as `total_nra_sqft`";
    let Some(occupied) = occupied else { return Some(SUMMARY.open(claim, NAME, NO_OCCUPIED_AREA)) };
    let Some(area) = area else { return Some(SUMMARY.open(claim, NAME, NO_AREA)) };
    let rate = occupancy_rate(occupied.0, area.0)
        .ok_or_else(|| NoFigure::Undefined("the property's area is not above zero".into()));
    let working = || format!("{} ÷ {} square feet", Figure(occupied.0), Figure(area.0));
    let finding = SUMMARY.judge(claim, NAME, RATE_PLACES, rate, working)?;
    Some(shown(finding, [(occupied, LAST_PERIOD), (area, "the property's area")]))
}

fn shown<const N: usize>(finding: Finding, inputs: [(Stated<'_>, &str); N]) -> Finding {
    inputs
        .into_iter()
        .fold(finding, |f, ((_, input), label)| f.with_related(input.location(), label))
}
