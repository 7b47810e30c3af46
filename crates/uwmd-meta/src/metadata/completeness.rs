//! The `META_*` codes: provenance that a current block leaves out (Protocol III.6a).

use uwmd_parse::{Block, Document, Finding, Rule};

use crate::blocks;

const REFERENCE: &str = "Protocol III.6a";

const MISSING: Rule = Rule::warning("META_MISSING", REFERENCE)
    .checks("Each current block has a `_meta` object with something in it.")
    .why("Its figures are otherwise anonymous and undated.")
    .mend(
        "Add `_meta`, with `section`, `provenance`, `quality` and `lifecycle`, as the \
         first member.",
    );
const SECTION: Rule = Rule::warning("META_FIELD_MISSING_SECTION", REFERENCE)
    .checks("Each current block names its section in `_meta`.")
    .why("Once copied out of the file, the block no longer says what it is.")
    .mend("Set `_meta.section` to the section id on the fence.");
const REVISION: Rule = Rule::warning("META_FIELD_MISSING_VERSION", REFERENCE)
    .checks("Each current block states its revision.")
    .why("The revision shows whether earlier versions of the section should exist.")
    .mend("Set `_meta.lifecycle.revision`, counting from 1.");
const SOURCE: Rule = Rule::warning("META_FIELD_MISSING_SOURCE", REFERENCE)
    .checks("Each current block says what wrote it.")
    .why("A typed figure and an extracted one deserve different scrutiny.")
    .mend("Set `_meta.provenance.source`, for example to `manual` or `document/om.pdf`.");
const TIMESTAMP: Rule = Rule::warning("META_FIELD_MISSING_TIMESTAMP", REFERENCE)
    .checks("Each current block says when it was written.")
    .why("An undated figure may be long out of date.")
    .mend("Set `_meta.provenance.timestamp` to a time like `2027-03-01T16:30:00Z`.");
const CONFIDENCE: Rule = Rule::warning("META_FIELD_MISSING_CONFIDENCE", REFERENCE)
    .checks("Each current block rates its own reliability.")
    .why("An estimate otherwise reads like a documented fact.")
    .mend("Set `_meta.quality.confidence` to `high`, `medium` or `low`.");
const UNREVIEWED: Rule = Rule::info("META_LOW_CONFIDENCE_NO_REVIEW_FLAG", "Format 3.5")
    .checks("A block of low confidence asks for a person's review.")
    .why("Its author doubts the figures, and nothing routes them to a reviewer.")
    .mend("Set `_meta.quality.human_review_required` to true, unless the block is a draft.");

pub(crate) const RULES: &[Rule] =
    &[MISSING, SECTION, REVISION, SOURCE, TIMESTAMP, CONFIDENCE, UNREVIEWED];

const REQUIRED: [(Rule, &str); 5] = [
    (SECTION, "section"),
    (REVISION, "lifecycle.revision"),
    (SOURCE, "provenance.source"),
    (TIMESTAMP, "provenance.timestamp"),
    (CONFIDENCE, "quality.confidence"),
];

pub(super) fn check(deal: &Document, findings: &mut Vec<Finding>) {
    blocks::ordinary(deal).for_each(|block| complete(block, findings));
}

fn complete(block: Block<'_>, findings: &mut Vec<Finding>) {
    let Some(meta) = block.meta().filter(|meta| meta.members().next().is_some()) else {
        let message = format!("the `{}` block has no metadata", block.section());
        return findings.push(MISSING.finding(message).at_member(block.content(), "_meta"));
    };
    for (rule, path) in REQUIRED.iter().filter(|(_, path)| meta.stated(path).is_none()) {
        findings.push(rule.finding(format!("`_meta.{path}` is not stated")).at_member(meta, path));
    }
    const REVIEW: &str = "quality.human_review_required";
    if meta.str_at("quality.confidence") == Some("low") && blocks::mark(block, REVIEW).is_none() {
        let message = format!("`{}` has low confidence but asks for no review", block.section());
        findings.push(UNREVIEWED.finding(message).at_member(meta, REVIEW));
    }
}
