//! A waterfall's stated schedule, cell by cell (Protocol VIII.10, step 6).

use std::collections::{BTreeMap, HashMap};

use uwmd_parse::{Figure, Finding, Rule, Value};

use super::{Run, tier_name};
use crate::cash_flows::claims::{CENTS, mismatch, relate};

pub(super) const DISAGREES: Rule = Rule::error("WF-SCHEDULE-DISAGREES", "Protocol VIII.10")
    .checks(
        "A stated schedule shows, to the cent, what each tier pays each partner on each date, and \
         leaves out no payment.",
    )
    .why("Totals can agree while the sponsor is shown as paid later, or from a lower tier, than it is.")
    .mend("Correct or add the cell. Tiers count from 0, and flows on one day share one entry.");

const PARTIES: [(&str, &str); 2] = [("lp", "LP"), ("gp", "GP")];

/// One tier on one date, with the LP's amount and then the GP's.
#[derive(Default)]
struct Cell<'a> {
    stated: [f64; 2],
    paid: [f64; 2],
    /// The entry of `by_tier` that states it.
    entry: Option<Value<'a>>,
    /// The index in the series of the distribution that pays it.
    row: Option<usize>,
}

/// Compares a schedule that has passed WF-16. A date has one entry, so what is paid on one day is
/// added up; so are cells that repeat a date and tier, as a reader would add them.
pub(super) fn compare(run: &mut Run<'_>) {
    let Some(schedule) = run.waterfall.content().stated("stated_schedule") else { return };
    let mut cells: BTreeMap<(String, usize), Cell<'_>> = BTreeMap::new();
    let mut days = HashMap::new();
    for day in schedule.items() {
        let (Some(date), Some(entries)) = (day.str_at("date"), day.get("by_tier")) else {
            continue;
        };
        days.insert(date, entries);
        for entry in entries.items() {
            let tier = entry.number_at("tier").map_or(usize::MAX, |tier| tier as usize);
            let cell = cells.entry((date.to_owned(), tier)).or_default();
            add(&mut cell.stated, PARTIES.map(|party| entry.number_at(party.0).unwrap_or(0.0)));
            cell.entry = Some(entry);
        }
    }
    for payment in run.allocation.payments() {
        let cell = cells.entry((payment.date.to_string(), payment.tier)).or_default();
        add(&mut cell.paid, [payment.amounts.lp, payment.amounts.gp]);
        cell.row.get_or_insert(payment.row);
    }

    let tiers: Vec<_> = run.tiers().collect();
    let rows: Vec<_> =
        run.series.content().get("series").into_iter().flat_map(Value::items).collect();
    for ((date, tier), cell) in &cells {
        let nearest = days.get(date.as_str()).copied().unwrap_or(schedule);
        for (side, &(id, who)) in PARTIES.iter().enumerate() {
            let claim = cell.entry.and_then(|entry| entry.stated(id));
            let wrong = mismatch(cell.stated[side], cell.paid[side], CENTS);
            run.figures += usize::from(claim.is_some() || wrong.is_some());
            let Some(mut figures) = wrong else { continue };
            // Shares of whole cents often end on half a cent, where two programs may round apart.
            if figures.difference().abs() <= 0.01 {
                figures =
                    figures.with_working(format!("{} before rounding", Figure(cell.paid[side])));
            }
            let name = tiers.get(*tier).map_or("not in the ladder".into(), |&tier| tier_name(tier));
            let shown = claim.map_or("leaves that out".into(), |_| {
                format!("states {}", Figure(figures.stated()))
            });
            let finding = DISAGREES.finding(format!(
                "on {date} tier {tier} ({name}) pays the {who} {}, but the schedule {shown}",
                Figure(figures.recomputed())
            ));
            let finding = place(finding, cell.entry, id, nearest).with_mismatch(figures);
            let distribution = cell.row.and_then(|row| rows.get(row));
            let inputs = [(tiers.get(*tier), "the tier"), (distribution, "the distribution")];
            run.findings.push(
                inputs.into_iter().fold(finding, |finding, (input, label)| {
                    relate(finding, input.copied(), label)
                }),
            );
        }
    }
}

fn add(totals: &mut [f64; 2], amounts: [f64; 2]) {
    *totals = [totals[0] + amounts[0], totals[1] + amounts[1]];
}

/// At the party's member of the cell, or at `nearest` where the cell should have been.
fn place(finding: Finding, entry: Option<Value<'_>>, party: &str, nearest: Value<'_>) -> Finding {
    match entry {
        Some(entry) => finding.at_member(entry, party),
        None => finding.at(nearest),
    }
}
