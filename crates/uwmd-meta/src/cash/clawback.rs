//! A waterfall's clawback provision (Format 4.27).

use uwmd_parse::{Block, Finding, Rule, Value};

use super::findings_of;
use crate::admit::{Admit, Expect};

pub(super) const RULES: &[Rule] = &[BASIS, NEEDS_PREFERRED_RETURN, CAP, TAX_RATE];

const ABOVE_ONE: Expect = Expect::That("a multiple above 1", |value| value.as_f64() > Some(1.0));

/// Each basis that needs a floor, the floor's name and its range.
pub(super) const FLOORS: [(&str, &str, Expect); 2] = [
    ("lp_irr_floor", "floor_rate", Expect::OPEN_FRACTION),
    ("lp_em_floor", "floor_multiple", ABOVE_ONE),
];

/// The findings on the clawback of one `distribution_waterfall` block: WF-10 to WF-13.
pub fn clawback_findings(waterfall: Block<'_>) -> Vec<Finding> {
    let content = waterfall.content();
    findings_of(BASIS, |admit| {
        let Some(clawback) = admit.nullable(content, "clawback", Expect::Object) else { return };
        basis(clawback, admit);
        needs_preferred_return(content, clawback, admit);
        cap(clawback, admit);
        tax_rate(clawback, admit);
    })
}

const BASIS: Rule = Rule::error("WF-10", "Format 4.27")
    .checks(
        "A clawback names one of the three bases, with `floor_rate` for an IRR floor or \
         `floor_multiple` for a multiple floor.",
    )
    .why("The floor decides how much promote the sponsor must hand back.")
    .mend(
        "State the basis and its floor: a rate as a fraction such as 0.10, or a multiple above 1.",
    );

/// Format 4.27, `clawback.basis` and the floor that it selects.
fn basis(clawback: Value<'_>, admit: &mut Admit<'_>) {
    const BASES: &[&str] = &["lp_preferred_shortfall", "lp_irr_floor", "lp_em_floor"];
    let basis = admit.required(clawback, "basis", Expect::OneOf(BASES)).and_then(Value::as_str);
    if let Some((_, floor, range)) = FLOORS.into_iter().find(|floor| Some(floor.0) == basis) {
        admit.required(clawback, floor, range);
    }
}

const NEEDS_PREFERRED_RETURN: Rule = Rule::error("WF-11", "Format 4.27")
    .checks("A clawback on the LP's unpaid preferred return has a `preferred_return` tier.")
    .why("Without that tier the clawback promises the LP a return that the ladder never defines.")
    .mend("Add the preferred return to `tiers`, or use the IRR or multiple basis.");

/// Format 4.27, the basis `lp_preferred_shortfall`.
fn needs_preferred_return(content: Value<'_>, clawback: Value<'_>, admit: &mut Admit<'_>) {
    let mut tiers = content.get("tiers").into_iter().flat_map(Value::items);
    if clawback.str_at("basis") == Some("lp_preferred_shortfall")
        && !tiers.any(|tier| tier.str_at("type") == Some("preferred_return"))
    {
        let message = "the clawback makes up a preferred return, but the ladder has no such tier";
        admit.report(NEEDS_PREFERRED_RETURN.finding(message).at_member(clawback, "basis"));
    }
}

const CAP: Rule = Rule::error("WF-12", "Format 4.27")
    .checks("A clawback's `cap` is `promote_received`.")
    .why("An undertaking to pay back more than the promote is a guarantee, and needs its own review.")
    .mend("State `\"cap\": \"promote_received\"`.");

/// Format 4.27, `clawback.cap`.
fn cap(clawback: Value<'_>, admit: &mut Admit<'_>) {
    admit.under(CAP).required(clawback, "cap", Expect::OneOf(&["promote_received"]));
}

const TAX_RATE: Rule = Rule::error("WF-13", "Format 4.27")
    .checks("A clawback's `net_of_tax_rate` is a fraction of at least 0 and below 1.")
    .why("At 1 or more the tax allowance would wipe out the clawback or reverse it.")
    .mend("Write the rate as a fraction: 0.37 for 37%.");

/// Format 4.27, `clawback.net_of_tax_rate`.
fn tax_rate(clawback: Value<'_>, admit: &mut Admit<'_>) {
    admit.under(TAX_RATE).nullable(clawback, "net_of_tax_rate", Expect::BELOW_ONE);
}
