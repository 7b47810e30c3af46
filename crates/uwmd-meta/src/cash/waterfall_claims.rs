//! The shape of what a waterfall claims (Format 4.27; the payload pass of Protocol III.6a).

use uwmd_parse::{Block, Document, Finding, Rule, Value};

use super::clawback::FLOORS;
use super::findings_of;
use super::waterfall::SECTION;
use crate::admit::{Admit, Expect};
use crate::blocks::by_variant;

pub(super) const RULES: &[Rule] = &[CLAIMS];

const CLAIMS: Rule = Rule::error("WF-16", "Format 4.27")
    .checks(
        "A waterfall's stated outcomes, schedule and clawback have only the members that the \
         standard lists, each of the right type.",
    )
    .why("A figure under an unknown name, or written as text, would never be recomputed.")
    .mend("Use the listed member names and plain numbers, or remove the figure.");

const PARTY_FIGURES: [(&str, Expect); 4] = [
    ("contributions", Expect::Number),
    ("distributions", Expect::Number),
    ("moic", Expect::NonNegative),
    ("xirr", Expect::Number),
];

/// The shape of a date alone: whether the calendar has the day is left to the verifier.
const DATE_SHAPE: Expect = Expect::That("a date written YYYY-MM-DD", |value| {
    let shape = |byte: u8| if byte.is_ascii_digit() { b'0' } else { byte };
    value.as_str().is_some_and(|text| text.bytes().map(shape).eq(*b"0000-00-00"))
});

/// WF-16 for every current variant, in the order that Protocol III.6a fixes.
pub(crate) fn admit_waterfall_claims(deal: &Document, findings: &mut Vec<Finding>) {
    for waterfall in by_variant(deal, SECTION) {
        // WF-10 has reported a clawback that is no object.
        if let Some(provision) = waterfall.content().get("clawback").filter(|c| c.is_object()) {
            clawback(provision, &mut Admit::new(CLAIMS, findings));
        }
        findings.extend(stated_figure_findings(waterfall));
    }
}

/// The WF-16 findings on the outcomes and schedule that one `distribution_waterfall` block states.
pub fn stated_figure_findings(waterfall: Block<'_>) -> Vec<Finding> {
    let content = waterfall.content();
    findings_of(CLAIMS, |admit| {
        if let Some(stated) = admit.nullable(content, "stated_outcomes", Expect::Object) {
            outcomes(stated, admit);
        }
        let schedule = admit.nullable(content, "stated_schedule", Expect::List);
        schedule.into_iter().flat_map(Value::items).for_each(|row| schedule_row(row, admit));
    })
}

fn clawback(clawback: Value<'_>, admit: &mut Admit<'_>) {
    for (basis, floor, range) in FLOORS {
        if clawback.str_at("basis") != Some(basis) {
            admit.nullable(clawback, floor, range);
        }
    }
    admit.closed(clawback, &["basis", "floor_rate", "floor_multiple", "net_of_tax_rate", "cap"]);
}

fn outcomes(outcomes: Value<'_>, admit: &mut Admit<'_>) {
    const MEMBERS: [&str; 5] = ["lp", "gp", "promote_total", "profit_total", "clawback_amount"];
    let (parties, totals) = MEMBERS.split_at(2);
    for name in parties {
        let Some(party) = admit.nullable(outcomes, name, Expect::Object) else { continue };
        for (figure, range) in PARTY_FIGURES {
            admit.nullable(party, figure, range);
        }
        admit.closed(party, &PARTY_FIGURES.map(|figure| figure.0));
    }
    for total in totals {
        admit.nullable(outcomes, total, Expect::Number);
    }
    admit.closed(outcomes, &MEMBERS);
}

fn schedule_row(row: Value<'_>, admit: &mut Admit<'_>) {
    let Some(row) = admit.value(row, Expect::Object) else { return };
    admit.required(row, "date", DATE_SHAPE);
    for cell in admit.required(row, "by_tier", Expect::List).into_iter().flat_map(Value::items) {
        let Some(cell) = admit.value(cell, Expect::Object) else { continue };
        admit.required(cell, "tier", Expect::Integer(0));
        admit.nullable(cell, "lp", Expect::Number);
        admit.nullable(cell, "gp", Expect::Number);
        admit.closed(cell, &["tier", "lp", "gp"]);
    }
    admit.closed(row, &["date", "by_tier"]);
}
