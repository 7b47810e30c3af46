//! The record of which cross-checks compared anything (Format 5.3, "Coverage").

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;
use serde::ser::{SerializeMap, Serializer};
use uwmd_parse::{Finding, Via};

/// Why a cross-check compared nothing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum SkipReason {
    /// The deal lacks a section that it reads.
    SectionAbsent,
    /// None of a section's variants can be chosen.
    VariantUnresolvable,
    /// A figure is not stated as a number.
    FieldAbsent,
    /// The check is not about deals like this one.
    NotApplicable,
}

/// A cross-check that compared nothing. It displays as the reason in plain words.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Skip {
    reason: SkipReason,
    detail: String,
    words: String,
}

impl Skip {
    pub(super) fn no_section(id: &str) -> Self {
        let words = format!("the deal has no `{id}`");
        Self { reason: SkipReason::SectionAbsent, detail: id.to_owned(), words }
    }

    pub(super) fn unresolved(id: &str) -> Self {
        let words = format!("no one block of `{id}` can be chosen");
        Self { reason: SkipReason::VariantUnresolvable, detail: id.to_owned(), words }
    }

    /// `state` completes "`field` is …".
    pub(super) fn no_field(field: String, state: &str) -> Self {
        Self {
            reason: SkipReason::FieldAbsent,
            words: format!("`{field}` is {state}"),
            detail: field,
        }
    }

    pub(super) fn not_applicable(words: impl Into<String>) -> Self {
        let words = words.into();
        Self { reason: SkipReason::NotApplicable, detail: words.replace('`', ""), words }
    }

    /// The standard's reason.
    pub fn reason(&self) -> SkipReason {
        self.reason
    }

    /// The section, field or precondition that is lacking.
    pub fn detail(&self) -> &str {
        &self.detail
    }
}

impl fmt::Display for Skip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.words)
    }
}

/// How a block was chosen from a section that bears roles.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub(super) struct Resolution {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) variant: Option<String>,
    pub(super) via: Via,
}

/// Whether one cross-check compared anything.
///
/// It serializes as the standard's record: `status`, with `reason`, `detail` and `resolutions`
/// where it has them.
#[derive(Debug, Clone, PartialEq)]
pub struct Coverage {
    pub(super) code: &'static str,
    pub(super) subject: &'static str,
    pub(super) skip: Option<Skip>,
    pub(super) resolutions: BTreeMap<String, Resolution>,
    pub(super) obstacle: Option<Finding>,
}

impl Coverage {
    /// The check's code, such as `CC-04`.
    pub fn code(&self) -> &'static str {
        self.code
    }

    /// What the check compares, in a few words.
    pub fn subject(&self) -> &'static str {
        self.subject
    }

    /// Why nothing was compared; `None` if something was, whatever came of it.
    pub fn skip(&self) -> Option<&Skip> {
        self.skip.as_ref()
    }

    /// A warning at something that the deal states but the check could not use: a figure that is
    /// not a number, or variants that do not resolve. It is not one of the standard's issues.
    pub fn obstacle(&self) -> Option<&Finding> {
        self.obstacle.as_ref()
    }
}

impl Serialize for Coverage {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("status", if self.skip.is_some() { "skipped" } else { "evaluated" })?;
        if let Some(skip) = &self.skip {
            map.serialize_entry("reason", &skip.reason)?;
            map.serialize_entry("detail", &skip.detail)?;
        }
        if !self.resolutions.is_empty() {
            map.serialize_entry("resolutions", &self.resolutions)?;
        }
        map.end()
    }
}
