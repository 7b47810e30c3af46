//! Why a conversion gives no file.

use std::fmt;

use uwmd_parse::{Finding, ParseError, lite};

/// Why a file was not read or not written. There is no partial result.
#[derive(Debug, Clone, PartialEq)]
pub struct Refusal(Vec<Finding>);

impl Refusal {
    /// A refusal if there is any fault.
    pub(super) fn unless_none(faults: impl IntoIterator<Item = Finding>) -> Result<(), Self> {
        let faults: Vec<_> = faults.into_iter().collect();
        if faults.is_empty() { Ok(()) } else { Err(Self(faults)) }
    }

    /// The faults. There is at least one.
    pub fn findings(&self) -> &[Finding] {
        &self.0
    }

    pub(super) fn map(self, change: impl Fn(&Finding) -> Finding) -> Self {
        Self(self.0.iter().map(change).collect())
    }

    pub(super) fn unplaced(self) -> Self {
        self.map(unplaced)
    }
}

/// The finding without its places, for one about a text that the user never sees.
pub(super) fn unplaced(finding: &Finding) -> Finding {
    let bare = Finding::new(finding.code().clone(), finding.severity(), finding.message());
    let bare = finding.section().into_iter().fold(bare, Finding::with_section);
    let bare = finding.field().into_iter().fold(bare, Finding::with_field);
    finding.remedy().map(str::to_owned).into_iter().fold(bare, Finding::with_remedy)
}

impl From<Finding> for Refusal {
    fn from(fault: Finding) -> Self {
        Self(vec![fault])
    }
}

impl From<ParseError> for Refusal {
    fn from(error: ParseError) -> Self {
        error.finding().clone().into()
    }
}

impl From<lite::Refusal> for Refusal {
    fn from(refusal: lite::Refusal) -> Self {
        Self(refusal.findings().to_vec())
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.iter().map(Finding::to_string).collect::<Vec<_>>().join("\n"))
    }
}

impl std::error::Error for Refusal {}
