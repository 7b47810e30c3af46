//! Optional metadata, and the references that some provenance calls for (Format 2.5b, c and f).

use uwmd_parse::{Block, Finding, Rule, Value};

use super::{CONFIDENCE, Meta};
use crate::admit::{Admit, Expect};
use crate::instant::common_era_date;
use crate::source::{self, Writer};

const MEMBERS: Rule = Rule::error("META-05", "Format 2.5c, 2.5f")
    .checks("Optional metadata and the entries of `_overrides` have the right types.")
    .why("A malformed caveat is one that tools skip, so a doubtful figure looks sound.")
    .mend("Correct the member shown, or remove it.");
const REFERENCES: Rule = Rule::error("META-06", "Format 2.5b")
    .checks(
        "A block names its agent, and the document that an inherited or accepted value is from.",
    )
    .why("Such a value cannot be traced to its origin without the reference.")
    .mend("State the member shown under `_meta.provenance`, in full.");

pub(crate) const RULES: &[Rule] = &[MEMBERS, REFERENCES];

const REASON: Expect =
    Expect::OneOf(&["illegible", "missing", "overridden", "estimated", "computed"]);
const AS_OF: Expect = Expect::That("a real date written YYYY-MM-DD, from the year 1", |value| {
    value.as_str().and_then(common_era_date).is_some()
});

/// META-05. `_overrides` is a sibling of `_meta`, so it is checked whatever state that is in.
pub(super) fn members(block: Block<'_>, meta: Option<Meta<'_>>, findings: &mut Vec<Finding>) {
    let admit = &mut Admit::new(MEMBERS, findings);
    if let Some(meta) = meta {
        for name in ["agent_id", "agent_version", "notes"] {
            admit.nullable(meta.provenance, name, Expect::Text);
        }
        meta.quality.into_iter().for_each(|members| quality(members, admit));
    }
    let overrides = admit.optional(block.content(), "_overrides", Expect::List);
    for entry in overrides.into_iter().flat_map(Value::items) {
        let Some(entry) = admit.value(entry, Expect::Object) else { continue };
        admit.required(entry, "path", Expect::Text);
        admit.optional(entry, "confidence", CONFIDENCE);
        admit.optional(entry, "reason", REASON);
        admit.optional(entry, "note", Expect::Text);
    }
}

fn quality(quality: Value<'_>, admit: &mut Admit<'_>) {
    for flag in admit.optional(quality, "flags", Expect::List).into_iter().flat_map(Value::items) {
        admit.value(flag, Expect::Text);
    }
    admit.optional(quality, "partial", Expect::Bool);
    admit.optional(quality, "provisional", Expect::Bool);
    if let Some(retired) = quality.get("field_overrides") {
        let finding = MEMBERS.finding("`field_overrides` has no place in `_meta.quality`");
        admit.report(
            finding.at(retired).with_remedy("Move its entries to `_overrides`, beside `_meta`."),
        );
    }
}

/// META-06.
pub(super) fn references(meta: Meta<'_>, findings: &mut Vec<Finding>) {
    let admit = &mut Admit::new(REFERENCES, findings);
    let writer = meta.provenance.str_at("source").and_then(Writer::of);
    if writer == Some(Writer::Agent) && meta.provenance.get("agent_id").is_none() {
        let finding = REFERENCES.finding("an agent wrote this block, but `agent_id` is missing");
        admit.report(finding.at_member(meta.provenance, "agent_id"));
    }
    if let Some(ancestor) = carrier(meta, "inherited_from", "inherited_assumption", admit) {
        admit.required(ancestor, "document_id", Expect::Text);
        admit.required(ancestor, "digest", Expect::DIGEST);
        admit.required(ancestor, "distance", Expect::Integer(1));
    }
    if let Some(observation) = carrier(meta, "market_data_ref", "market_data_accepted", admit) {
        admit.required(observation, "document_id", Expect::Text);
        admit.required(observation, "as_of", AS_OF);
        admit.required(observation, "digest", Expect::DIGEST);
        admit.optional(observation, "rationale", Expect::Text);
    }
}

/// The reference called `name`, which is owed once the block or any override asserts `tag`.
fn carrier<'a>(meta: Meta<'a>, name: &str, tag: &str, admit: &mut Admit<'_>) -> Option<Value<'a>> {
    let assertion = source::attributions(meta.block)
        .filter_map(|attribution| attribution.get("resolution"))
        .find(|resolution| resolution.as_str() == Some(tag));
    if let Some(assertion) = assertion.filter(|_| meta.provenance.get(name).is_none()) {
        let message = format!("a value is marked `{tag}`, but `{name}` is missing");
        let finding = REFERENCES.finding(message).at_member(meta.provenance, name);
        admit.report(finding.with_related(assertion.location(), "marked here"));
    }
    admit.optional(meta.provenance, name, Expect::Object)
}
