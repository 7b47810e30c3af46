//! Why a module is not loaded.

use std::fmt;

use uwmd_parse::{Finding, ParseError};

use crate::protocol::{Category, ProtocolError};

/// Everything that keeps a module from being loaded, each at its place in the manifest.
#[derive(Debug, Clone, PartialEq)]
pub struct Refusal(Vec<Finding>);

impl Refusal {
    /// `Ok` if there is no finding.
    pub(super) fn of(findings: Vec<Finding>) -> Result<(), Self> {
        if findings.is_empty() { Ok(()) } else { Err(Self(findings)) }
    }

    /// The faults; there is at least one.
    pub fn findings(&self) -> &[Finding] {
        &self.0
    }

    /// The faults as the protocol writes them (Protocol XI).
    #[doc(hidden)]
    pub fn errors(&self) -> impl Iterator<Item = ProtocolError> {
        self.0.iter().map(|finding| {
            let rule = crate::rule(finding.code().as_str()).unwrap_or(&super::codes::ROOT);
            let place = finding.location().map(|place| format!("{place}: ")).unwrap_or_default();
            let error =
                ProtocolError::new(Category::Module, rule.code(), place + finding.message());
            finding.field().into_iter().fold(error, ProtocolError::with_pointer)
        })
    }
}

#[doc(hidden)]
impl From<Finding> for Refusal {
    fn from(finding: Finding) -> Self {
        Self(vec![finding])
    }
}

#[doc(hidden)]
impl From<ParseError> for Refusal {
    fn from(error: ParseError) -> Self {
        error.finding().clone().into()
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.iter().map(ToString::to_string).collect::<Vec<_>>().join("; "))
    }
}

impl std::error::Error for Refusal {}
