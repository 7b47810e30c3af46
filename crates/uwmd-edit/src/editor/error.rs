//! Why an edit is refused (Protocol V and XI).

use serde::ser::{Serialize, SerializeMap, Serializer};
use uwmd_parse::{Code, Finding, ParseError, Rule};

pub(super) const FORBIDDEN: Rule = Rule::error("PROTO-EDIT-001", "Protocol V.3")
    .checks("An edit policy covers the writer and the block, and lets this kind of writer in.")
    .why("Some figures may be changed only by a person, or only by the lender's own systems.")
    .mend("Have an allowed writer make the edit, or add a policy for this source.");
pub(super) const INVALID: Rule = Rule::error("PROTO-EDIT-002", "Protocol V")
    .checks("An edit is well formed, names one place, and leaves alone what the editor owns.")
    .why("A part that was ignored, or written anyway, would record something that nobody meant.")
    .mend("Correct the part of the edit that the message names.");
pub(super) const HISTORY: Rule = Rule::error("PROTO-EDIT-004", "Protocol V.2")
    .checks("A block is replaced in place only where its policy and the writer's both allow it.")
    .why("What an agent, a document or an unknown source wrote or changed must stay on record.")
    .mend("Use `section_supersede`, which keeps the earlier revision.");

pub(crate) const RULES: &[Rule] = &[FORBIDDEN, INVALID, HISTORY];

pub(super) fn invalid(message: impl Into<String>) -> EditError {
    INVALID.finding(message).into()
}

/// A refusal. It serializes as the protocol's `ProtocolError`.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{}: {}", .finding.code(), .finding.message())]
pub struct EditError {
    category: &'static str,
    finding: Finding,
}

impl EditError {
    /// The code, such as `PROTO-EDIT-004`.
    pub fn code(&self) -> &Code {
        self.finding.code()
    }

    /// The cause, with the line at fault if there is one.
    pub fn finding(&self) -> &Finding {
        &self.finding
    }
}

impl From<Finding> for EditError {
    fn from(finding: Finding) -> Self {
        let category = match finding.code().as_str().split('-').next() {
            Some("INT") => "integrity",
            Some("AGENT") => "agent",
            _ => "edit",
        };
        Self { category, finding }
    }
}

impl From<ParseError> for EditError {
    fn from(error: ParseError) -> Self {
        Self { category: "parse", finding: error.finding().clone() }
    }
}

impl Serialize for EditError {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let finding = &self.finding;
        let place: Vec<_> = finding.section().into_iter().chain(finding.field()).collect();
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("category", self.category)?;
        map.serialize_entry("code", finding.code())?;
        map.serialize_entry("message", finding.message())?;
        if !place.is_empty() {
            map.serialize_entry("pointer", &place.join("."))?;
        }
        if let Some(remedy) = finding.remedy() {
            map.serialize_entry("remediation", remedy)?;
        }
        map.end()
    }
}
