//! Shapes that several of the protocol's commands share (Protocol II.6a and XI).

use serde::{Serialize, Serializer};
use uwmd_parse::{Block, Code, Document, Finding, ParseError, ParseErrorKind, Verdict};

use crate::values::variant_name;

/// The version of the protocol that is implemented.
pub const VERSION: &str = "4.1.0";

/// The part of an implementation that a [`ProtocolError`] comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Category {
    /// Reading a file.
    Parse,
    /// Validation and its inputs.
    Validate,
    /// Showing a deal to people.
    Render,
    /// A calculation.
    Calc,
    /// Loading or running a module.
    Module,
}

/// An operation that was refused, as opposed to one that ran and found a fault (Protocol XI).
#[derive(Debug, Clone, PartialEq, Eq, Serialize, thiserror::Error)]
#[error("{code}: {message}")]
pub struct ProtocolError {
    category: Category,
    code: Code,
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pointer: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    remediation: Option<Box<str>>,
}

impl ProtocolError {
    /// A refusal with this code.
    #[doc(hidden)]
    pub fn new(category: Category, code: &'static str, message: impl Into<String>) -> Self {
        Self {
            category,
            code: Code::new(code),
            message: message.into(),
            pointer: None,
            remediation: None,
        }
    }

    /// Adds the field path of the input at fault.
    #[doc(hidden)]
    pub fn with_pointer(self, pointer: impl Into<String>) -> Self {
        Self { pointer: Some(pointer.into()), ..self }
    }

    /// The part that refused.
    pub fn category(&self) -> Category {
        self.category
    }

    /// The code.
    pub fn code(&self) -> &Code {
        &self.code
    }

    /// The cause, in one sentence.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The field path of the input at fault.
    pub fn pointer(&self) -> Option<&str> {
        self.pointer.as_deref()
    }
}

impl From<ParseError> for ProtocolError {
    fn from(error: ParseError) -> Self {
        let is_version = error.kind() == ParseErrorKind::UnsupportedVersion;
        Self {
            category: Category::Parse,
            code: error.code().clone(),
            message: error.to_string(),
            pointer: is_version.then(|| "uw_version".to_owned()),
            remediation: error.finding().remedy().map(Box::from),
        }
    }
}

/// A finding as the protocol writes an issue (Protocol III.6a).
#[derive(Serialize)]
pub(crate) struct Issue<'a> {
    code: &'a Code,
    severity: uwmd_parse::Severity,
    message: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    section: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    field: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    remediation: Option<&'a str>,
}

impl<'a> From<&'a Finding> for Issue<'a> {
    fn from(finding: &'a Finding) -> Self {
        Self {
            code: finding.code(),
            severity: finding.severity(),
            message: finding.message(),
            section: finding.section(),
            field: finding.field(),
            remediation: finding.remedy(),
        }
    }
}

/// Serializes findings as issues.
pub(crate) fn issues<S: Serializer>(all: &[Finding], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(all.iter().map(Issue::from))
}

/// The `severity` of an issue that leaves a claim false, or else open.
pub(crate) fn grade(is_failure: bool) -> &'static str {
    if is_failure { "failure" } else { "indeterminate" }
}

/// How many claims have each verdict.
#[derive(Default, Serialize)]
pub(crate) struct Counts {
    pub(crate) verified: usize,
    pub(crate) failed: usize,
    pub(crate) unverifiable: usize,
}

impl Counts {
    pub(crate) fn add(&mut self, verdict: Verdict) {
        *match verdict {
            Verdict::Verified => &mut self.verified,
            Verdict::Failed => &mut self.failed,
            Verdict::Unverifiable => &mut self.unverifiable,
        } += 1;
    }
}

/// The check of one block of a section (Protocol II.6a.1, "Section reports").
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct SectionReport<V> {
    section: &'static str,
    variant: Option<String>,
    #[serde(serialize_with = "status")]
    status: Option<Verdict>,
    verification: Option<V>,
}

fn status<S: Serializer>(verdict: &Option<Verdict>, serializer: S) -> Result<S::Ok, S::Error> {
    match verdict {
        Some(verdict) => verdict.serialize(serializer),
        None => serializer.serialize_str("not_applicable"),
    }
}

impl<V> SectionReport<V> {
    /// Selects a block of `section` as Protocol VIII.2 does and has `verify` check it; `verify`
    /// gives `None` for a block that claims nothing. A failed selection is refused as `refusal`.
    pub(crate) fn of<'a>(
        deal: &'a Document,
        section: &'static str,
        variant: Option<&str>,
        refusal: &'static str,
        verify: impl FnOnce(Block<'a>) -> Option<(Verdict, V)>,
    ) -> Result<Self, ProtocolError> {
        let Some(blocks) = deal.section(section) else {
            return Ok(Self { section, variant: None, status: None, verification: None });
        };
        let block = blocks.select_input(variant, None).map_err(|cause| {
            let found: Vec<_> = blocks.blocks().map(Block::variant_key).collect();
            let message =
                format!("`{section}` does not resolve: {cause} (found: {})", found.join(", "));
            ProtocolError::new(Category::Calc, refusal, message).with_pointer(section)
        })?;
        let key = variant_name(blocks, block);
        let (status, verification) = verify(block).unzip();
        Ok(Self { section, variant: key.map(str::to_owned), status, verification })
    }

    /// The key of the block that was checked, if it has one.
    pub fn variant(&self) -> Option<&str> {
        self.variant.as_deref()
    }

    /// The verdict; `None` when the deal states nothing to check.
    pub fn verdict(&self) -> Option<Verdict> {
        self.status
    }

    /// The section verifier's result.
    pub fn verification(&self) -> Option<&V> {
        self.verification.as_ref()
    }
}
