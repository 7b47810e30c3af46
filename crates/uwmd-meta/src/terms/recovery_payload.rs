//! REC-11: the closed payload of expense recoveries (Format 4.3, RFC 0096).

use uwmd_parse::{Document, Finding, Rule, Value};

use super::recoveries::{ACCUMULATION, requires_accumulation};
use super::tenants;
use crate::admit::{Admit, Expect};
use crate::blocks::by_variant;
use crate::stated::{ABOVE_0_UP_TO_1, WHOLE, items};

pub(super) const RULES: &[Rule] = &[REC_11];

const REC_11: Rule = Rule::error("REC-11", "Format 4.3")
    .checks("Recovery terms and true-ups have only the known members, each of its type and range.")
    .why(
        "A misspelt or mistyped term is read by nobody, so the recovery is not what the lease \
         says.",
    )
    .mend("Correct the value, or remove or rename the member.");

/// The members of a closed object, in the order of the pass; `None` where another code owns one.
type Members = [(&'static str, Option<Expect>)];

const TERMS: &Members = &[
    ("method", None),
    ("pro_rata_share", None),
    ("share_basis", Some(Expect::OneOf(&["nra", "gla", "stated"]))),
    ("base_year", Some(WHOLE)),
    ("expense_stop_per_sqft", Some(Expect::NonNegative)),
    ("fixed_recovery_annual", Some(Expect::NonNegative)),
    ("admin_fee_pct", Some(Expect::BELOW_ONE)),
    ("gross_up_pct", Some(ABOVE_0_UP_TO_1)),
    ("recoverable_pool", None),
    ("cap", None),
];

const TRUE_UP: &Members = &[
    ("period_start", None),
    ("period_end", None),
    ("pool_actual", Some(Expect::NonNegative)),
    ("tenant_share_uncapped", Some(Expect::NonNegative)),
    ("tenant_share_capped", Some(Expect::NonNegative)),
    ("estimated_billed", Some(Expect::NonNegative)),
    ("true_up_amount", Some(Expect::Number)),
    ("settlement", None),
    ("cash_flow_ref", None),
];

/// REC-11's part of the payload pass, in the order that Protocol III.6a fixes.
pub(crate) fn admit_recoveries(deal: &Document, findings: &mut Vec<Finding>) {
    let mut admit = Admit::new(REC_11, findings);
    let rolls = by_variant(deal, "rent_roll");
    for tenant in rolls.into_iter().flat_map(|roll| tenants(roll.content())) {
        if let Some(terms) = tenant.get("recovery_terms") {
            leaves(terms, TERMS, &mut admit);
            cap(terms, &mut admit);
            strangers(terms, TERMS, &mut admit);
        }
        for row in items(tenant, "recovery_true_up") {
            leaves(row, TRUE_UP, &mut admit);
            strangers(row, TRUE_UP, &mut admit);
        }
    }
}

fn cap(terms: Value<'_>, admit: &mut Admit<'_>) {
    let Some(cap) = terms.get("cap") else { return };
    let members = [
        ("pct", None),
        ("over", Some(Expect::OneOf(&["base_year", "prior_year"]))),
        ("accumulation", (!requires_accumulation(terms)).then_some(ACCUMULATION)),
    ];
    leaves(cap, &members, admit);
    strangers(cap, &members, admit);
}

fn leaves(object: Value<'_>, members: &Members, admit: &mut Admit<'_>) {
    for &(name, expect) in members {
        if let Some(expect) = expect {
            admit.nullable(object, name, expect);
        }
    }
}

fn strangers(object: Value<'_>, members: &Members, admit: &mut Admit<'_>) {
    admit.closed(object, &members.iter().map(|member| member.0).collect::<Vec<_>>());
}
