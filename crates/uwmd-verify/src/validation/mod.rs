//! The validation result of Format 5.6.

use serde::ser::{Serialize, SerializeMap, Serializer};
use uwmd_parse::{Document, FORMAT_VERSION, Finding, Rule, Severity, Verdict};

use crate::protocol::Issue;
use crate::{Area, Check, Options, classes};

pub(crate) const RULES: &[Rule] = &[];

#[derive(Debug, Clone, Default)]
pub(crate) struct Settings {}

/// The validation result.
#[derive(Debug, Clone)]
pub struct Validation {
    issues: Vec<Finding>,
}

/// Applies the rules of Format Part V.
pub fn validate(deal: &Document, _options: &Options) -> Validation {
    let mut issues = uwmd_meta::section_findings(deal);
    classes::check(deal, &mut issues);
    Validation { issues }
}

impl Validation {
    /// Every issue.
    pub fn issues(&self) -> &[Finding] {
        &self.issues
    }

    /// The number of issues of this severity.
    pub fn count(&self, severity: Severity) -> usize {
        self.issues.iter().filter(|issue| issue.severity() == severity).count()
    }
}

impl Serialize for Validation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let status = match self.issues.iter().map(Finding::severity).max() {
            Some(Severity::Error) => "errors",
            Some(Severity::Warning) => "warnings",
            _ => "clean",
        };
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("rule_set", FORMAT_VERSION)?;
        map.serialize_entry("overall_status", status)?;
        map.serialize_entry("issues", &self.issues.iter().map(Issue::from).collect::<Vec<_>>())?;
        map.end()
    }
}

pub(crate) fn check(deal: &Document, options: &Options, checks: &mut Vec<Check>) -> Validation {
    let validation = validate(deal, options);
    let check = Check::new(Area::Standard, "validation rules", Verdict::Verified, "Format 3.0");
    checks.push(check.with_findings(validation.issues.iter().cloned()));
    validation
}
