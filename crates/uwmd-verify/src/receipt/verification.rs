//! The verdict on a receipt, with its reasons (Receipt 5).

use serde::{Serialize, Serializer};
use uwmd_parse::{Finding, Severity, Verdict};

use super::results::Output;
use crate::protocol::grade;

/// What a [`Verifier`](super::Verifier) found. It serializes as the protocol's
/// `UWReceiptVerification`.
#[derive(Debug, Clone, Serialize)]
#[must_use]
pub struct Verification {
    pub(super) verdict: Verdict,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) rule_set: Option<&'static str>,
    pub(super) issues: Vec<Issue>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) recomputed: Option<Vec<Output>>,
    #[serde(skip)]
    pub(super) signer: Option<String>,
}

impl Verification {
    /// The verdict. Show [`ASSURANCE`](super::ASSURANCE) beside a good one.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// The reasons, placed in the receipt: errors if it failed, warnings if it is unverifiable.
    pub fn findings(&self) -> impl Iterator<Item = Finding> {
        let is_open = self.verdict == Verdict::Unverifiable;
        self.issues.iter().map(move |issue| match issue.finding.clone() {
            finding if is_open => finding.with_severity(Severity::Warning),
            finding => finding,
        })
    }

    /// The id of the key whose signature on the receipt was checked and is good.
    pub fn signer(&self) -> Option<&str> {
        self.signer.as_deref()
    }
}

#[derive(Debug, Clone)]
pub(super) struct Issue {
    pub(super) finding: Finding,
    calc_id: Option<String>,
    /// What the receipt states, and what the verifier has.
    sides: Option<(String, String)>,
}

impl Issue {
    pub(super) fn new(finding: Finding) -> Self {
        Self { finding, calc_id: None, sides: None }
    }

    pub(super) fn about(self, calc_id: &str) -> Self {
        Self { calc_id: Some(calc_id.to_owned()), ..self }
    }

    pub(super) fn between(self, expected: impl Into<String>, actual: impl Into<String>) -> Self {
        Self { sides: Some((expected.into(), actual.into())), ..self }
    }

    pub(super) fn is_failure(&self) -> bool {
        self.finding.severity() == Severity::Error
    }
}

impl Serialize for Issue {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (expected, actual) = self.sides.as_ref().map(|(a, b)| (a.as_str(), b.as_str())).unzip();
        let members = [
            ("code", Some(self.finding.code().as_str())),
            ("severity", Some(grade(self.is_failure()))),
            ("message", Some(self.finding.message())),
            ("calc_id", self.calc_id.as_deref()),
            ("expected", expected),
            ("actual", actual),
        ];
        serializer.collect_map(members.into_iter().filter_map(|(name, text)| Some((name, text?))))
    }
}
