//! One line of a report: something that was checked, or could not be.

use serde::Serialize;
use uwmd_parse::{Finding, Severity, Verdict};

/// The question that a check helps to answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Area {
    /// Is what was read what a person would see?
    Reading,
    /// Does the deal conform to the standard?
    Standard,
    /// Is it unchanged, and who wrote it?
    Integrity,
    /// Does it foot?
    Audit,
}

/// Something that was checked or could not be, with what was found.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Check {
    area: Area,
    name: String,
    verdict: Option<Verdict>,
    detail: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    facts: Vec<String>,
    #[serde(skip)]
    findings: Vec<Finding>,
}

impl Check {
    /// A check of something that the deal claims. `name` is a few lower-case words, such as
    /// `waterfall (base)`; `detail` says in one short phrase what was compared, or why it could
    /// not be.
    pub(crate) fn new(
        area: Area,
        name: impl Into<String>,
        verdict: Verdict,
        detail: impl Into<String>,
    ) -> Self {
        Self { verdict: Some(verdict), ..Self::skipped(area, name, detail) }
    }

    /// A check that had nothing to work on, because the deal claims nothing there.
    pub(crate) fn skipped(area: Area, name: impl Into<String>, reason: impl Into<String>) -> Self {
        let (name, detail) = (name.into(), reason.into());
        Self { area, name, verdict: None, detail, facts: Vec::new(), findings: Vec::new() }
    }

    /// Adds findings. An error among them fails the check.
    pub(crate) fn with_findings(mut self, findings: impl IntoIterator<Item = Finding>) -> Self {
        self.findings.extend(findings);
        if self.findings.iter().any(|finding| finding.severity() == Severity::Error) {
            self.verdict = Some(Verdict::Failed);
        }
        self
    }

    /// Adds lines that a reader needs beside the verdict, such as who signed what.
    pub(crate) fn with_facts(mut self, facts: impl IntoIterator<Item = String>) -> Self {
        self.facts.extend(facts);
        self
    }

    /// The question that the check helps to answer.
    pub fn area(&self) -> Area {
        self.area
    }

    /// What was checked, in a few words.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The outcome; `None` when the deal claims nothing that the check could work on.
    pub fn verdict(&self) -> Option<Verdict> {
        self.verdict
    }

    /// What was compared, or why it could not be.
    pub fn detail(&self) -> &str {
        &self.detail
    }

    /// Further lines that bear on the verdict, such as who signed what.
    pub fn facts(&self) -> &[String] {
        &self.facts
    }

    /// What the check found.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }
}
