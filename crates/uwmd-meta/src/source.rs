//! Who wrote a block and how its values were found: SRC (Format 2.6). What it is among its
//! section's variants: ROLE (Format 2.8).

use uwmd_parse::{Block, Document, Finding, Rule, Section, Value, is_source};

use crate::admit::{Admit, Expect};

const GRAMMAR: Rule = Rule::error("SRC-01", "Format 2.6")
    .checks("A source is `manual`, or an agent, document, system or institution and its id.")
    .why("The source decides who may change the block, and whether its history must be kept.")
    .mend(
        "Write `manual`, or `agent/`, `document/`, `system/` or `institution/` and an \
         id without spaces.",
    );
const TAG_AS_SOURCE: Rule = Rule::error("SRC-02", "Format 2.6")
    .checks("A source names a writer, not the way that a value was found.")
    .why("A method in that place leaves the writer unknown.")
    .mend("Move the tag to `resolution`, and name the writer in `source`.");
const VOCABULARY: Rule = Rule::error("SRC-03", "Format 2.6")
    .checks("A resolution is one of the standard's twelve tags.")
    .why("The tag tells an observed figure from a default; an unknown one tells nothing.")
    .mend("Use a listed tag; a value that a person typed is `user_input`.");
const ROLE: Rule = Rule::error("ROLE-01", "Format 2.8")
    .checks("The `_role` of a current block is one of the six roles.")
    .why("No cross-check reads a block with any other role, so its figures go unchecked.")
    .mend(
        "Use `primary`, `senior`, `junior`, `summary`, `detail` or `component`, or remove `_role`.",
    );

pub(crate) const RULES: &[Rule] = &[GRAMMAR, TAG_AS_SOURCE, VOCABULARY, ROLE];

const RESOLUTIONS: &[&str] = &[
    "user_input",
    "user_override",
    "inherited_assumption",
    "investor_profile",
    "market_data",
    "market_data_accepted",
    "ai_extracted",
    "agent_computed",
    "asset_class_default",
    "scenario_default",
    "global_default",
    "system_default",
];

/// The kind of writer that a well-formed source names (Protocol V.3).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Writer {
    Human,
    Agent,
    Document,
    /// A system or an institution.
    System,
}

impl Writer {
    pub(crate) fn of(source: &str) -> Option<Self> {
        is_source(source).then(|| match source.split_once('/') {
            None => Self::Human,
            Some(("agent", _)) => Self::Agent,
            Some(("document", _)) => Self::Document,
            Some(_) => Self::System,
        })
    }
}

/// Whether `text` is one of the twelve resolution tags (Format 2.6).
pub fn is_resolution(text: &str) -> bool {
    RESOLUTIONS.contains(&text)
}

/// What may hold a `source` and a `resolution`: the block's provenance, then each override.
pub(crate) fn attributions(block: Block<'_>) -> impl Iterator<Item = Value<'_>> {
    let overrides = block.content().get("_overrides").into_iter().flat_map(Value::items);
    block.meta().and_then(|meta| meta.get("provenance")).into_iter().chain(overrides)
}

pub(crate) fn check(deal: &Document, findings: &mut Vec<Finding>) {
    findings.extend(deal.sections().flat_map(Section::blocks).filter_map(role));
    for attribution in deal.blocks().flat_map(attributions) {
        findings.extend(attribution.get("source").and_then(source));
        let tag = Expect::OneOf(RESOLUTIONS);
        Admit::new(VOCABULARY, findings).optional(attribution, "resolution", tag);
    }
}

/// SRC-01 and SRC-02.
fn source(source: Value<'_>) -> Option<Finding> {
    let finding = match source.as_str() {
        Some(text) if is_source(text) => return None,
        Some(text) if is_resolution(text) => TAG_AS_SOURCE
            .finding(format!("the source {source} says how a value was found, not who wrote it")),
        _ => GRAMMAR.finding(format!("the source is {source}, which names no writer")),
    };
    Some(finding.at(source))
}

/// ROLE-01.
fn role(block: Block<'_>) -> Option<Finding> {
    let role = block.role().err()?;
    Some(ROLE.finding(format!("`_role` is {role}, which is not a role")).at(role))
}
