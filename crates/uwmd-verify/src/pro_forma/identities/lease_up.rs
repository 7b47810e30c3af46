//! The three figures of a lease-up schedule (RFC 0092 4b; Format 4.25).

use std::collections::HashMap;

use uwmd_calc::lease_up::{net_cash_flow, occupancy_rate};
use uwmd_meta::stack::schedule_findings;
use uwmd_parse::{Block, Figure, Value};

use super::{Identity, Recomputed, Run, quotient};
use crate::lease_up::area_in;
use crate::pro_forma::reason::{Admitted, Obstacle, Reason};
use crate::values::entries;

/// By block, the index of each period's row.
pub(super) type Schedules<'a> = HashMap<usize, Admitted<HashMap<&'a str, usize>>>;

const SUMMARY_AREA: &str = "/stabilized_summary/occupied_sf";

const AREA: Identity = Identity {
    id: "final_occupied_sf",
    unit: "sqft",
    subject: ("schedule", "lease_up_schedule"),
    roles: &[],
    selectors: &[],
    homes: &[SUMMARY_AREA],
    disagrees: Some("LU-SUMMARY-DISAGREES"),
    recompute: final_area,
};

pub(super) const ALL: &[Identity] = &[
    Identity {
        id: "net_cash_flow",
        unit: "$",
        selectors: &["period"],
        homes: &["/schedule/*/net_cash_flow"],
        disagrees: Some("LU-NCF-DISAGREES"),
        recompute: period_cash,
        ..AREA
    },
    AREA,
    Identity {
        id: "final_occupancy_rate",
        unit: "%",
        roles: &["total_sf"],
        homes: &["/stabilized_summary/occupancy_rate"],
        recompute: final_occupancy,
        ..AREA
    },
];

/// The rows of a schedule whose periods are consecutive.
fn rows<'r, 'a>(
    run: &'r mut Run<'_, 'a>,
    schedule: Block<'a>,
) -> Admitted<&'r HashMap<&'a str, usize>> {
    let read = run.snapshot.workings.schedules.entry(schedule.ordinal()).or_insert_with(|| {
        if let Some(fault) = schedule_findings(schedule).first() {
            return Err(Obstacle::of_fault(fault, schedule.content()));
        }
        let rows = entries(schedule.content(), "schedule");
        Ok(rows.filter_map(|row| row.str_at("period")).zip(0..).collect())
    });
    read.as_ref().map_err(Obstacle::clone)
}

fn period_cash<'a>(run: &mut Run<'_, 'a>, schedule: Block<'a>) -> Admitted<Recomputed> {
    let selector = run.relationship.selector("period").unwrap_or(run.origin());
    let period = selector.as_str().unwrap_or_default();
    let absent =
        || Reason::MissingInput.at(selector, format!("the schedule has no period {selector}"));
    let row = *rows(run, schedule)?.get(period).ok_or_else(absent)?;
    run.outcome.period = Some(period.to_owned());
    let mut part = |name| run.number_in(schedule, format!("/schedule/{row}/{name}"));
    let (rent, concessions, capital) =
        (part("rent_revenue")?, part("concessions")?, part("ti_lc_capex")?);
    let working = format!("{} + ({}) + ({})", Figure(rent), Figure(concessions), Figure(capital));
    Ok(Recomputed { figure: net_cash_flow(rent, concessions, capital), places: 2, working })
}

fn last_area<'a>(run: &mut Run<'_, 'a>, schedule: Block<'a>) -> Admitted<String> {
    Ok(format!("/schedule/{}/occupied_sf", rows(run, schedule)?.len().saturating_sub(1)))
}

fn final_area<'a>(run: &mut Run<'_, 'a>, schedule: Block<'a>) -> Admitted<Recomputed> {
    let pointer = last_area(run, schedule)?;
    let working = "the last period's occupied area".to_owned();
    Ok(Recomputed { figure: run.number_in(schedule, pointer)?, places: 2, working })
}

/// Where the last period states no area the summary's stands in, and must itself be verified
/// (RFC 0128 T9).
fn final_occupancy<'a>(run: &mut Run<'_, 'a>, schedule: Block<'a>) -> Admitted<Recomputed> {
    let area = total_area(run)?;
    let mut pointer = last_area(run, schedule)?;
    let [last, summary] =
        [pointer.as_str(), SUMMARY_AREA].map(|it| run.snapshot.within(schedule, it));
    if last.value.is_none_or(Value::is_null) && summary.value.and_then(Value::as_f64).is_some() {
        (pointer, run.outcome.prerequisite) = (SUMMARY_AREA.to_owned(), Some(summary));
    }
    let occupied = run.number_in(schedule, pointer)?;
    let no_area = || Reason::InvalidInput.at(run.origin(), "the property's area is not above zero");
    let figure = occupancy_rate(occupied, area).ok_or_else(no_area)?;
    Ok(Recomputed { figure, places: 4, working: quotient(occupied, area) + " square feet" })
}

/// `total_sf` must be the very member that the size registry selects in its `property` block.
fn total_area(run: &mut Run<'_, '_>) -> Admitted<f64> {
    let binding = run.binding("total_sf")?;
    let area = run.number(binding)?;
    let property = binding.place.block.filter(|block| block.section() == "property");
    let own = property.and_then(|block| area_in(block.content(), run.snapshot.deal.asset_class()));
    if own.map(|own| own.1.span()) == binding.place.value.map(Value::span) {
        return Ok(area);
    }
    let cause = format!("{} is not the property's area in square feet", binding.place.address);
    Err(Reason::InvalidBinding.at(binding.origin.value, cause))
}
