//! Rules on the terms of leases, loans, taxes and budgets (Format 4.3 to 4.9).
//!
//! Validation runs them all. One part is also needed alone: how a replacement rate cap is funded.
//!
//! ````
//! use uwmd_meta::terms::{ReplacementFunding, replacement_funding};
//!
//! let deal = uwmd_parse::Document::parse(
//!     r#"---
//! uw_version: "3.0"
//! ---
//! ```json uw:section=sources_uses
//! { "uses": { "escrows": [{ "name": "rate_cap_replacement", "monthly": 12500 }] } }
//! ```
//! "#,
//! )?;
//! // The deal saves for a new cap, but has no cap to replace.
//! let ReplacementFunding::Refused(refusal) = replacement_funding(&deal) else { panic!() };
//! assert_eq!(refusal.findings[0].code(), "ESC-04");
//! # Ok::<(), uwmd_parse::ParseError>(())
//! ````

mod abatement;
mod beds;
mod binding;
mod capex;
mod declarations;
mod escrow;
mod hedge;
mod lease;
mod recoveries;
mod recovery_payload;
mod replacement;
mod tax;
mod true_up;

use uwmd_parse::{Block, Document, Finding, Preference, Role, Rule, Unresolved, Value};

pub use binding::{Binding, PaymentRef};
pub(crate) use recovery_payload::admit_recoveries;
pub use replacement::{Refusal, ReplacementFunding, replacement_funding};

use crate::stated::items;

pub(crate) const RULES: &[&[Rule]] = &[
    lease::RULES,
    recoveries::RULES,
    true_up::RULES,
    recovery_payload::RULES,
    beds::RULES,
    tax::RULES,
    abatement::RULES,
    hedge::RULES,
    binding::RULES,
    escrow::RULES,
    replacement::RULES,
    capex::RULES,
    declarations::RULES,
];

pub(crate) fn check(deal: &Document, findings: &mut Vec<Finding>) {
    if let Ok(Some(roll)) = selected(deal, "rent_roll") {
        check_leases(roll.content(), findings);
    }
    recoveries::check(deal, findings);
    beds::check(deal, findings);
    tax::check(deal, findings);
    replacement::check(deal, findings);
    capex::check(deal, findings);
    declarations::check(deal, findings);
}

/// The rules that read only the selected rent roll (Protocol III.6a): LSE, and REC-05 to REC-08.
fn check_leases(roll: Value<'_>, findings: &mut Vec<Finding>) {
    for tenant in tenants(roll) {
        lease::check(tenant, findings);
    }
    true_up::check(roll, findings);
}

/// The block of a section that these rules read (Format 5.3); `None` if the section is absent.
fn selected<'a>(deal: &'a Document, id: &str) -> Result<Option<Block<'a>>, Unresolved> {
    let preference = match id {
        "debt_structure" => Preference::NONE.role(Role::Senior),
        _ => Preference::NONE,
    };
    deal.section(id).map(|section| Ok(section.select(preference)?.block)).transpose()
}

fn tenants(roll: Value<'_>) -> impl Iterator<Item = Value<'_>> {
    items(roll, "tenants").filter(|tenant| tenant.is_object())
}

/// A section whose rules read one selected block.
struct Selective {
    section: &'static str,
    states_terms: fn(Value<'_>) -> bool,
    check: fn(Value<'_>, &mut Vec<Finding>),
}

const SELECTIVE: [Selective; 3] = [
    Selective {
        section: "rent_roll",
        states_terms: |roll| {
            tenants(roll).any(|t| lease::has_clauses(t) || t.stated("recovery_true_up").is_some())
        },
        check: check_leases,
    },
    Selective {
        section: "debt_structure",
        states_terms: |loan| loan.stated("rate_hedge").is_some(),
        check: hedge::check,
    },
    Selective {
        section: "sources_uses",
        states_terms: |closing| closing.stated("uses.escrows").is_some(),
        check: escrow::check,
    },
];

/// Each current block whose lease clauses, true-ups, hedge or escrows validation leaves unread,
/// because it selects another variant or none, with what the same rules find there.
pub(crate) fn unselected_findings(
    deal: &Document,
) -> impl Iterator<Item = (Block<'_>, Vec<Finding>)> {
    SELECTIVE.into_iter().flat_map(|Selective { section, states_terms, check }| {
        let read = selected(deal, section).ok().flatten();
        let unread = deal.current(section).filter(move |&block| Some(block) != read);
        unread.filter(move |block| states_terms(block.content())).map(move |block| {
            let mut findings = Vec::new();
            check(block.content(), &mut findings);
            (block, findings)
        })
    })
}
