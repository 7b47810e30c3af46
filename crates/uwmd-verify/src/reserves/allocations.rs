//! What a plan's bindings add up to (Protocol VIII.12, steps 5 and 6).

use uwmd_parse::{Figure, Finding, Rule, Value, quantize};

use super::Amount;
use super::sources::Source;
use crate::claims::{CENTS, mismatch};

/// A draw or expenditure of the plan, with the sum of the bindings to it so far.
pub(super) struct Endpoint<'a> {
    pub(super) entry: Value<'a>,
    pub(super) source: Option<Source<'a>>,
    pub(super) bound: f64,
}

pub(super) const OVERFLOW: Rule = Rule::error("RDB-09", "Protocol VIII.12")
    .checks("The bindings to a draw or an expenditure add up to a number within range.")
    .why("A sum that overflows proves nothing about where the money went.")
    .mend("Correct the amount that is impossibly large.");

/// Step 6.
fn overflow(end: &Endpoint<'_>) -> Option<Finding> {
    let message = "its bindings add up to more than a number can hold";
    (!end.bound.is_finite()).then(|| OVERFLOW.finding(message).at(end.entry))
}

pub(super) const DRAW_TOTAL: Rule = Rule::error("RDB-07", "Protocol VIII.12")
    .checks("The bindings of each selected draw add up to the draw, to the cent.")
    .why("Reserve money that no expenditure accounts for may have left the property.")
    .mend("Bind the whole draw, and no more, to the expenditure that it paid.");

/// Step 5, for a draw.
pub(super) fn draw_total(draw: &Endpoint<'_>) -> Option<Finding> {
    overflow(draw).or_else(|| {
        let drawn = draw.source?.amount;
        let figures = mismatch(drawn.number, draw.bound, CENTS)?;
        let (stated, bound) = (Figure(drawn.number), Figure(figures.recomputed()));
        let finding =
            DRAW_TOTAL.finding(format!("{stated} was drawn, but its bindings add up to {bound}"));
        Some(
            finding
                .at(draw.entry)
                .with_mismatch(figures)
                .with_related(drawn.place.location(), "the draw"),
        )
    })
}

pub(super) const EXPENDITURE_TOTAL: Rule = Rule::error("RDB-08", "Protocol VIII.12")
    .checks(
        "The bindings to each expenditure add up to its `funded_amount`, and to no more than the \
         gross payment.",
    )
    .why("Drawing more than an invoice cost takes cash out of the reserve under cover of it.")
    .mend("Correct the bindings or `funded_amount`, or bind the excess to another expenditure.");

/// Step 5, for an expenditure. Two faults of one sum make one finding.
pub(super) fn expenditure_total(expenditure: &Endpoint<'_>) -> Option<Finding> {
    overflow(expenditure).or_else(|| {
        let funded = Amount::of(expenditure.entry, "funded_amount")?;
        let gross = expenditure.source?.amount;
        let [bound, cost] = [expenditure.bound, -gross.number].map(|sum| quantize(sum, CENTS));
        let figures = mismatch(funded.number, bound, CENTS);
        let mut faults = Vec::new();
        if figures.is_some() {
            faults.push(format!("{} is stated as funded", Figure(funded.number)));
        }
        if bound > cost {
            faults.push(format!("the whole payment is {}", Figure(cost)));
        }
        let message = format!("{} is bound, but {}", Figure(bound), faults.join(" and "));
        let finding = (!faults.is_empty()).then(|| EXPENDITURE_TOTAL.finding(message))?;
        let finding = finding.at(funded.place).with_related(gross.place.location(), "the payment");
        Some(figures.into_iter().fold(finding, Finding::with_mismatch))
    })
}
