//! The calculations and scenarios that a deal brings itself (Protocol VI.2; Format 4.19 and 4.20).

mod calculations;
mod scenarios;

use std::ops::RangeInclusive;

use uwmd_calc::expr::{Bound, Reference};
use uwmd_parse::{Document, Figure, Finding, Location, Mismatch, Rule, Value, Verdict, quantize};

use crate::{Area, Check, count};

pub(super) const DISAGREES: Rule = Rule::error("CUSTOM-01", "uwmd; Protocol VI.2")
    .checks("A result of a custom calculation or scenario is what its own inputs give.")
    .why("Such results are stored, and go stale when the figures behind them change.")
    .mend("Work the result out again, or correct the input that is wrong.");
pub(super) const UNVERIFIABLE: Rule = Rule::warning("CUSTOM-02", "uwmd; Protocol VI.2")
    .checks(
        "Each stated result of a custom calculation or scenario can be worked out from the deal.",
    )
    .why("The result may be right, but it rests on something that the file does not hold.")
    .mend("Give it as a custom calculation with a `formula_expression`, and state its inputs.");

pub(super) fn check(deal: &Document, checks: &mut Vec<Check>) {
    checks.extend(calculations::check(deal).into_check("custom calculations"));
    checks.extend(scenarios::check(deal).into_check("custom scenarios"));
}

/// What became of the stated results of one section.
#[derive(Default)]
struct Tally {
    recomputed: usize,
    unchecked: usize,
    findings: Vec<Finding>,
    /// The results that the deal leaves open.
    facts: Vec<String>,
}

impl Tally {
    /// Counts a result that was recomputed, with the finding if it disagrees.
    fn recomputed(&mut self, disagreement: Option<Finding>) {
        self.recomputed += 1;
        self.findings.extend(disagreement);
    }

    /// Counts `results` that cannot be checked for one cause.
    fn unchecked(&mut self, results: usize, at: Value<'_>, subject: &str, cause: &str) {
        self.unchecked += results;
        self.findings
            .push(UNVERIFIABLE.finding(format!("{subject} cannot be checked: {cause}")).at(at));
    }

    /// The objects in `parent`'s list `name`. Whatever else is there goes unchecked, and says so.
    fn entries<'a>(&mut self, parent: Value<'a>, name: &str) -> Vec<Value<'a>> {
        let Some(list) = parent.stated(name) else { return Vec::new() };
        let (entries, mut strays): (Vec<_>, Vec<_>) = list.items().partition(|it| it.is_object());
        strays.extend((!list.is_array()).then_some(list));
        for stray in strays {
            self.unchecked(1, stray, &format!("`{}`", stray.path()), &format!("it is {stray}"));
        }
        entries
    }

    fn into_check(self, name: &str) -> Option<Check> {
        let total = count(self.recomputed + self.unchecked, "result");
        let check = match (self.recomputed, self.unchecked) {
            (0, 0) if self.facts.is_empty() => return None,
            (0, 0) => Check::skipped(Area::Standard, name, "no result is stated"),
            (_, 0) => Check::new(Area::Standard, name, Verdict::Verified, total + " recomputed"),
            (some, _) => {
                let detail = format!("{some} of {total} recomputed");
                Check::new(Area::Standard, name, Verdict::Unverifiable, detail)
            }
        };
        Some(check.with_findings(self.findings).with_facts(self.facts))
    }
}

/// How a message names an entry: by its label, else its id, else its place.
fn title(entry: Value<'_>) -> String {
    let names = ["label", "calc_id", "scenario_id", "sweep_id", "id"];
    format!(
        "`{}`",
        names.iter().find_map(|it| entry.str_at(it)).map_or_else(|| entry.path(), str::to_owned)
    )
}

/// A stated number beside the expression that should give it.
struct Comparison<'a> {
    subject: &'a str,
    stated: Value<'a>,
    /// The fewest and the most decimal places to compare at.
    places: RangeInclusive<u8>,
    bound: &'a Bound<'a>,
    /// Where the inputs that were supplied to the expression come from.
    supplied: &'a [(Reference, Location)],
}

impl Comparison<'_> {
    /// Compares at the places that the figure is written to, as Protocol VIII.5.1 does.
    fn disagreement(&self, exact: f64) -> Option<Finding> {
        let (stated, written) = (self.stated.as_f64()?, self.stated.decimals()?);
        let (least, most) = (u32::from(*self.places.start()), u32::from(*self.places.end()));
        let places = written.max(least).min(most) as i32;
        let computed = quantize(exact, places);
        if computed == quantize(stated, places) {
            return None;
        }
        let (subject, shown) = (self.subject, places as usize);
        let written = written.min(12) as usize;
        let message = format!(
            "{subject} is stated as {:.written$}, but its inputs give {:.shown$}",
            Figure(stated),
            Figure(computed)
        );
        let explanation = self.bound.explain();
        let mismatch = Mismatch::new(stated, computed).with_working(explanation.working());
        let mut finding = DISAGREES.finding(message).at(self.stated).with_mismatch(mismatch);
        for input in explanation.operands() {
            let supplied = self.supplied.iter().rfind(|it| it.0 == *input.reference());
            let place = input.value().map(Value::location).or_else(|| Some(supplied?.1.clone()));
            if let Some(place) = place {
                finding = finding.with_related(place, input.reference().to_string());
            }
        }
        if exact.abs() < 1.0 && quantize(exact * 100.0, written as i32) == stated {
            finding = finding.with_remedy("Write the rate as a fraction: 5.5% is 0.055.");
        }
        Some(finding)
    }
}
