//! The validation rules of UW Markdown that need no calculation engine.
#![allow(dead_code)]

mod admit;
pub mod cash;
mod classes;
mod periods;
pub mod stack;
pub mod terms;

use uwmd_parse::{Document, Finding, Rule};

/// The findings of the section families.
pub fn section_findings(deal: &Document) -> Vec<Finding> {
    let mut findings = Vec::new();
    periods::check(deal, &mut findings);
    classes::check(deal, &mut findings);
    terms::check(deal, &mut findings);
    stack::check(deal, &mut findings);
    cash::check(deal, &mut findings);
    // The payload pass of Protocol III.6a, in its order: LU-05, REC-11, CS-03, WF-16.
    stack::admit_lease_up(deal, &mut findings);
    terms::admit_recoveries(deal, &mut findings);
    stack::admit_sizing(deal, &mut findings);
    cash::admit_waterfall_claims(deal, &mut findings);
    findings
}

/// Every rule that this crate can report.
pub fn rules() -> impl Iterator<Item = &'static Rule> {
    [&[periods::RULES, classes::RULES], terms::RULES, stack::RULES, cash::RULES]
        .into_iter()
        .flatten()
        .copied()
        .flatten()
}
