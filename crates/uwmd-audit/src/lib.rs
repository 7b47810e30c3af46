//! Checks that the figures of a UW Markdown deal foot: what an analyst does with a calculator,
//! and the standard does not.
//!
//! Each stated figure stands for the interval that rounds to it, and an identity holds when its
//! two sides overlap. A figure that breaks several identities is reported once.
//!
//! ````
//! use uwmd_audit::{Prior, audit};
//! use uwmd_parse::Document;
//!
//! let deal = Document::parse(
//!     r#"---
//! uw_version: "3.0"
//! ---
//! ```json uw:section=debt_structure
//! { "loan_amount": 1000000, "interest_rate": 0.06, "amortization_years": 30,
//!   "annual_debt_service": 79146 }
//! ```
//! "#,
//! )?;
//! let result = audit(&deal, &Prior::new());
//! let finding = result.findings().first().ok_or("it foots")?;
//! assert_eq!(finding.code(), "AUD-07");
//! assert_eq!(finding.mismatch().map(|sides| sides.recomputed()), Some(71946.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ````

mod engine;
mod roots;
mod rules;
mod scope;
mod slips;

use std::collections::BTreeMap;

pub use roots::rates_of_return;
#[doc(hidden)]
pub use rules::explain_refusal;
pub use uwmd_parse;
use uwmd_parse::{Document, Finding, Location, Rule, Severity, Span, Verdict};

/// Checks that a deal foots. `prior` is what the standard's own checks have found in it.
pub fn audit(deal: &Document, prior: &Prior) -> Audit {
    let ledger = engine::Ledger::new(deal, prior);
    slips::check(deal, &ledger);
    rules::check(&scope::Book::new(deal, &ledger), prior);
    engine::conclude(&ledger, prior)
}

/// Every rule that this crate can report.
pub fn rules() -> impl Iterator<Item = &'static Rule> {
    rules::RULES.iter()
}

/// What other checks have found in the same deal.
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct Prior {
    /// By file too: a deal in parts has places in several.
    reported: BTreeMap<(Span, Option<String>), Severity>,
    issues: Option<Option<Severity>>,
}

impl Prior {
    /// Nothing else has been checked.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds findings that the audit need not repeat. It leaves out one of its own at the place of
    /// an error, or of a disagreement that is at least as severe.
    pub fn with_findings<'f>(mut self, findings: impl IntoIterator<Item = &'f Finding>) -> Self {
        for finding in findings {
            let severity = finding.severity();
            let counts = severity == Severity::Error || finding.mismatch().is_some();
            if let Some(place) = finding.location().filter(|_| counts) {
                let worst = self.reported.entry(Self::key(place)).or_insert(severity);
                *worst = severity.max(*worst);
            }
        }
        self
    }

    /// Gives the issues of the standard's validation, against which a stored `validation` block is
    /// checked.
    pub fn with_validation<'f>(self, issues: impl IntoIterator<Item = &'f Finding>) -> Self {
        Self { issues: Some(issues.into_iter().map(Finding::severity).max()), ..self }
    }

    fn key(place: &Location) -> (Span, Option<String>) {
        (place.span(), place.file().map(str::to_owned))
    }

    /// Whether it says as much at the same place.
    fn has(&self, finding: &Finding) -> bool {
        finding.location().and_then(|place| self.reports(place)) >= Some(finding.severity())
    }

    fn reports(&self, place: &Location) -> Option<Severity> {
        self.reported.get(&Self::key(place)).copied()
    }
}

/// What [`audit`] found.
#[derive(Debug, Clone, PartialEq)]
#[must_use]
pub struct Audit {
    findings: Vec<Finding>,
    held: usize,
    broken: usize,
    in_doubt: usize,
    rounded: Vec<Location>,
    /// The worst of the findings that were left out because [`Prior`] has them.
    reported_elsewhere: Option<Severity>,
}

impl Audit {
    fn holding(held: usize) -> Self {
        let (findings, rounded) = (Vec::new(), Vec::new());
        Self { findings, held, broken: 0, in_doubt: 0, rounded, reported_elsewhere: None }
    }

    /// Adds a finding on `count` identities, unless `prior` says as much at the same place.
    fn add(&mut self, finding: Finding, count: usize, prior: &Prior) {
        match finding.severity() {
            Severity::Error => self.broken += count,
            _ => self.in_doubt += count,
        }
        if prior.has(&finding) {
            self.reported_elsewhere = self.reported_elsewhere.max(Some(finding.severity()));
        } else {
            self.findings.push(finding);
        }
    }

    /// The findings, in the order of the file.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// The number of identities that hold.
    pub fn held(&self) -> usize {
        self.held
    }

    /// The number of identities that an error accounts for. One wrong figure may break several.
    pub fn broken(&self) -> usize {
        self.broken
    }

    /// The number of identities that do not hold, but that a convention or a partial list may
    /// excuse.
    pub fn in_doubt(&self) -> usize {
        self.in_doubt
    }

    /// The totals of round amounts that foot only if those amounts were themselves rounded. That
    /// is no fault, but a slip of that size would look the same.
    pub fn rounded(&self) -> &[Location] {
        &self.rounded
    }

    /// Whether the deal foots; `None` if it has nothing to foot. It can fail without a finding,
    /// when the fault is among those of [`Prior`].
    pub fn verdict(&self) -> Option<Verdict> {
        match self.findings.iter().map(Finding::severity).chain(self.reported_elsewhere).max() {
            Some(Severity::Error) => Some(Verdict::Failed),
            None if self.held == 0 => None,
            _ => Some(Verdict::Verified),
        }
    }
}
