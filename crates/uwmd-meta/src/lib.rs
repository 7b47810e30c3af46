//! The validation rules of UW Markdown that need no calculation engine.
//!
//! [`assess`] applies them all. The standard's whole validation result, which also needs digests
//! and expressions, comes from `uwmd-verify`.
//!
//! ````
//! use uwmd_meta::{Criteria, assess};
//! use uwmd_parse::Document;
//!
//! let deal = Document::parse(
//!     r#"---
//! uw_version: "3.0"
//! quick_metrics:
//!   dscr: 1.12
//! ---
//! ```json uw:section=sources_uses
//! { "total_sources": 7400000, "total_uses": 7450000 }
//! ```
//! "#,
//! )?;
//! let assessment = assess(&deal, &Criteria::new());
//! assert!(assessment.findings.iter().any(|finding| finding.code() == "CC-04"));
//! assert_eq!(assessment.deal_flags[0].code(), "FV-04");
//! # Ok::<(), uwmd_parse::ParseError>(())
//! ````

// What is hidden is for the other crates of uwmd, and is no part of the API.
#[doc(hidden)]
pub mod admit;
#[doc(hidden)]
pub mod beyond;
mod blocks;
#[doc(hidden)]
pub mod cash;
mod classes;
mod criteria;
mod cross;
mod flags;
mod frontmatter;
mod instant;
mod metadata;
mod mixed_use;
mod periods;
pub mod policy;
mod quality;
mod readiness;
mod size;
mod source;
#[doc(hidden)]
pub mod stack;
mod stage;
mod stated;
#[doc(hidden)]
pub mod terms;

pub use criteria::Criteria;
pub use cross::{Coverage, Skip, SkipReason};
pub use flags::{Band, DealFlag, Limit};
#[doc(hidden)]
pub use frontmatter::is_custom_class;
pub use instant::Instant;
pub use readiness::Readiness;
#[doc(hidden)]
pub use source::is_resolution;
pub use stage::Stage;
pub use uwmd_parse;
use uwmd_parse::{Document, Finding, Rule};

/// What the rules made of a deal.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Assessment {
    /// The issues. Those of the metadata and payload passes are in the order that Protocol III.6a
    /// fixes; the order of the rest means nothing.
    pub findings: Vec<Finding>,
    /// The figures outside the usual range (Format 5.2).
    pub deal_flags: Vec<DealFlag>,
    /// Which cross-checks compared anything, in the order of their codes (Format 5.3).
    pub coverage: Vec<Coverage>,
    /// The stages that the file is ready for (Format 5.1).
    pub readiness: Readiness,
}

/// Applies every rule of this crate that belongs to the standard's validation result.
pub fn assess(deal: &Document, criteria: &Criteria) -> Assessment {
    let mut findings = Vec::new();
    metadata::check(deal, &mut findings);
    source::check(deal, &mut findings);
    frontmatter::check(deal, &mut findings);
    size::check(deal, &mut findings);
    let (coverage, notes) = cross::check(deal, &mut findings);
    let deal_flags = flags::check(deal, criteria, &mut findings);
    let readiness = readiness::check(deal, &mut findings);
    quality::check(deal, criteria, &mut findings);
    sections(deal, &mut findings);
    findings.extend(notes);
    Assessment { findings, deal_flags, coverage, readiness }
}

/// The families that belong to one section each.
fn sections(deal: &Document, findings: &mut Vec<Finding>) {
    periods::check(deal, findings);
    classes::check(deal, findings);
    terms::check(deal, findings);
    stack::check(deal, findings);
    cash::check(deal, findings);
    // The payload pass of Protocol III.6a, in its order: LU-05, REC-11, CS-03, WF-16.
    stack::admit_lease_up(deal, findings);
    terms::admit_recoveries(deal, findings);
    stack::admit_sizing(deal, findings);
    cash::admit_waterfall_claims(deal, findings);
}

const RULES: &[&[Rule]] = &[
    beyond::RULES,
    classes::RULES,
    flags::RULES,
    frontmatter::RULES,
    mixed_use::RULES,
    periods::RULES,
    policy::RULES,
    quality::RULES,
    readiness::RULES,
    size::RULES,
    source::RULES,
];

/// Every rule that this crate can report.
pub fn rules() -> impl Iterator<Item = &'static Rule> {
    let families = [metadata::RULES, RULES, cross::RULES, terms::RULES, stack::RULES, cash::RULES];
    families.into_iter().flatten().copied().flatten()
}
