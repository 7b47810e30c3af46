//! A waterfall's stated schedule, cell by cell (Protocol VIII.10, step 6).

use std::collections::{BTreeMap, HashMap};

use uwmd_parse::{Figure, Finding, Rule, Value, quantize};

use super::{Run, tier_name};
use crate::claims::{CENTS, mismatch, money, relate};
use crate::values::entries;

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
    /// The entry of `by_tier` that states each amount.
    entries: [Option<Value<'a>>; 2],
    /// The index in the series of the distribution that pays it.
    row: Option<usize>,
}

impl<'a> Cell<'a> {
    /// Adds an entry to what is stated. No tier takes cash back, so a negative amount stands alone
    /// as the cell's fault, and cannot offset a repeat that is too large.
    fn state(&mut self, entry: Value<'a>) {
        let sides = self.stated.iter_mut().zip(&mut self.entries);
        for ((total, place), (party, _)) in sides.zip(PARTIES) {
            let is_negative = |amount| quantize(amount, CENTS) < 0.0;
            match entry.number_at(party) {
                Some(amount) if !is_negative(*total) => {
                    *total = if is_negative(amount) { amount } else { *total + amount };
                    *place = Some(entry);
                }
                _ => *place = place.or(Some(entry)),
            }
        }
    }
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
            cell.state(entry);
        }
    }
    for payment in run.allocation.payments() {
        let cell = cells.entry((payment.date.to_string(), payment.tier)).or_default();
        cell.paid = [cell.paid[0] + payment.amounts.lp, cell.paid[1] + payment.amounts.gp];
        cell.row.get_or_insert(payment.row);
    }

    let tiers: Vec<_> = run.tiers().collect();
    let rows: Vec<_> = entries(run.series.content(), "series").collect();
    for ((date, tier), cell) in &cells {
        let nearest = days.get(date.as_str()).copied().unwrap_or(schedule);
        for (side, &(id, who)) in PARTIES.iter().enumerate() {
            let claim = cell.entries[side].and_then(|entry| entry.stated(id));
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
                format!("states {}", money(figures.stated()))
            });
            let finding = DISAGREES.finding(format!(
                "on {date} tier {tier} ({name}) pays the {who} {}, but the schedule {shown}",
                money(figures.recomputed())
            ));
            let finding = place(finding, cell.entries[side], id, nearest).with_mismatch(figures);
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

/// At the party's member of the cell, or at `nearest` where the cell should have been.
fn place(finding: Finding, entry: Option<Value<'_>>, party: &str, nearest: Value<'_>) -> Finding {
    match entry {
        Some(entry) => finding.at_member(entry, party),
        None => finding.at(nearest),
    }
}
