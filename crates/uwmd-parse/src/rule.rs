//! Rules: a code, and what a reader needs to know about it.

use std::borrow::Cow;
use std::fmt;

use serde::Serialize;

use crate::Finding;

/// The code of a finding, such as `CC-04`. The set is open: modules bring their own.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(transparent)]
pub struct Code(Cow<'static, str>);

impl Code {
    /// The code with this spelling.
    #[doc(hidden)]
    pub fn new(code: impl Into<Cow<'static, str>>) -> Self {
        Self(code.into())
    }

    /// The code's spelling.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl PartialEq<str> for Code {
    fn eq(&self, other: &str) -> bool {
        self.0 == other
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// How much a finding matters, from least to most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// Worth knowing.
    Info,
    /// Worth a look; the deal still holds.
    Warning,
    /// The deal does not hold.
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Info => "info",
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

/// An entry of the catalogue. Each is a constant beside the code that checks it, and its findings
/// are made from it, so no code goes unexplained.
///
/// ```
/// let rule = uwmd_parse::rules().find(|rule| rule.code() == "SOURCE_BLOCK_MALFORMED");
/// assert_eq!(rule.map(|rule| rule.reference()), Some("Protocol XI.2"));
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Rule {
    code: &'static str,
    severity: Severity,
    reference: &'static str,
    summary: &'static str,
    rationale: &'static str,
    remedy: &'static str,
}

impl Rule {
    const fn new(code: &'static str, severity: Severity, reference: &'static str) -> Self {
        Self { code, severity, reference, summary: "", rationale: "", remedy: "" }
    }

    /// A rule whose findings are errors. `reference` is the section that defines it.
    #[doc(hidden)]
    pub const fn error(code: &'static str, reference: &'static str) -> Self {
        Self::new(code, Severity::Error, reference)
    }

    /// A rule whose findings are warnings.
    #[doc(hidden)]
    pub const fn warning(code: &'static str, reference: &'static str) -> Self {
        Self::new(code, Severity::Warning, reference)
    }

    /// A rule whose findings are notes.
    #[doc(hidden)]
    pub const fn info(code: &'static str, reference: &'static str) -> Self {
        Self::new(code, Severity::Info, reference)
    }

    /// Says what the rule checks.
    #[doc(hidden)]
    pub const fn checks(self, summary: &'static str) -> Self {
        Self { summary, ..self }
    }

    /// Says why a lender cares.
    #[doc(hidden)]
    pub const fn why(self, rationale: &'static str) -> Self {
        Self { rationale, ..self }
    }

    /// Says how to mend a deal that breaks the rule.
    #[doc(hidden)]
    pub const fn mend(self, remedy: &'static str) -> Self {
        Self { remedy, ..self }
    }

    /// The code.
    pub const fn code(&self) -> &'static str {
        self.code
    }

    /// The usual severity of the rule's findings.
    pub const fn severity(&self) -> Severity {
        self.severity
    }

    /// The section that defines the rule, such as `Format 5.3`.
    pub const fn reference(&self) -> &'static str {
        self.reference
    }

    /// What the rule checks.
    pub const fn summary(&self) -> &'static str {
        self.summary
    }

    /// Why a lender cares.
    pub const fn rationale(&self) -> &'static str {
        self.rationale
    }

    /// How to mend a deal that breaks the rule.
    pub const fn remedy(&self) -> &'static str {
        self.remedy
    }

    /// A finding with this rule's code, severity and remedy.
    #[doc(hidden)]
    pub fn finding(&self, message: impl Into<String>) -> Finding {
        Finding::new(Code::new(self.code), self.severity, message).with_remedy(self.remedy)
    }
}
