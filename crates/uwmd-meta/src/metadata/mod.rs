//! The `_meta` of every block: META-01 to META-06, one whole pass after another (Protocol III.6a).

mod completeness;
mod optional;

use uwmd_parse::{Block, Document, Finding, Rule, Section, SectionKind, Value};

use crate::admit::{Admit, Expect};
use crate::instant::is_utc_timestamp;

const SHAPE: Rule = Rule::error("META-01", "Format 2.4, 2.5")
    .checks("Each block opens with a nested `_meta` that names its section and who asked for it.")
    .why("Without it nobody answers for the block's figures, and tools may file it elsewhere.")
    .mend(
        "Put `_meta` first, with `section`, `provenance` (and its `actor`), `quality` \
         and `lifecycle`.",
    );
const REVIEW: Rule = Rule::error("META-02", "Format 2.5c")
    .checks("Each block says, as true or false, whether a person must review it.")
    .why("A missing answer would let an unreviewed block pass for a cleared one.")
    .mend("Set `_meta.quality.human_review_required` to true or false, without quotes.");
const SUPERSEDED: Rule = Rule::error("META-03", "Format 2.5d")
    .checks("Each block says, as true or false, whether it has been superseded.")
    .why("The mark decides which of a section's blocks is the deal and which is history.")
    .mend("Set `_meta.lifecycle.superseded` to true or false, without quotes.");
const LEAVES: Rule = Rule::error("META-04", "Format 2.5")
    .checks("A block's confidence, revision and timestamp are well formed where it states them.")
    .why("They tell how far to trust a block and where it stands in the deal's history.")
    .mend("Use `high`, `medium` or `low`; a revision from 1; a time like `2027-03-01T16:30:00Z`.");

pub(crate) const RULES: &[&[Rule]] =
    &[&[SHAPE, REVIEW, SUPERSEDED, LEAVES], optional::RULES, completeness::RULES];

const CONFIDENCE: Expect = Expect::OneOf(&["high", "medium", "low"]);
const TIMESTAMP: Expect = Expect::That("a UTC time written YYYY-MM-DDTHH:mm:ssZ", |value| {
    value.as_str().is_some_and(is_utc_timestamp)
});

/// A `_meta` in the nested shape. Nothing under any other is looked at.
#[derive(Clone, Copy)]
struct Meta<'a> {
    block: Block<'a>,
    root: Value<'a>,
    provenance: Value<'a>,
    quality: Option<Value<'a>>,
    lifecycle: Value<'a>,
}

impl<'a> Meta<'a> {
    /// `None` for a block with no `_meta` at all, which only the completeness rules report.
    fn of(block: Block<'a>) -> Result<Option<Self>, (Value<'a>, String)> {
        if let Some(id) = block.content().get("section_id") {
            let message = "the block has a `section_id`, the mark of the retired wrapper";
            return Err((id, message.to_owned()));
        }
        let Some(root) = block.meta() else { return Ok(None) };
        if !root.is_object() {
            return Err((root, format!("`_meta` is {root}; it must be an object")));
        }
        let nested = |name| match root.get(name) {
            Some(part) if part.is_object() => Ok(part),
            Some(part) => Err((part, format!("`_meta.{name}` is {part}; it must be an object"))),
            None => Err((root, format!("`_meta` has no nested `{name}` object"))),
        };
        let (provenance, lifecycle) = (nested("provenance")?, nested("lifecycle")?);
        let quality = root.get("quality").filter(|quality| quality.is_object());
        Ok(Some(Self { block, root, provenance, quality, lifecycle }))
    }
}

/// Runs the passes over every block of the file, history included.
pub(crate) fn check(deal: &Document, findings: &mut Vec<Finding>) {
    let metas: Vec<_> = deal.blocks().map(Meta::of).collect();
    if metas.iter().any(Result::is_err) {
        shapes(deal, findings);
    }
    let metas: Vec<_> = metas.into_iter().map(|meta| meta.ok().flatten()).collect();
    for pass in [placement, actor, booleans, leaves] {
        metas.iter().flatten().for_each(|&meta| pass(meta, findings));
    }
    for (block, &meta) in deal.blocks().zip(&metas) {
        optional::members(block, meta, findings);
    }
    metas.iter().flatten().for_each(|&meta| optional::references(meta, findings));
    completeness::check(deal, findings);
}

/// META-01 on the shape. Alone among the passes it follows the collections of the parsed model,
/// not the file: current sections, history, the append-only lists, then extensions.
fn shapes(deal: &Document, findings: &mut Vec<Finding>) {
    let mut rejected = Vec::new();
    for section in deal.sections() {
        let mut collect = |collection, blocks: Vec<Block<'_>>| {
            let start = blocks.iter().map(|block| block.ordinal()).min();
            for (place, message) in blocks.into_iter().filter_map(|block| Meta::of(block).err()) {
                let finding = SHAPE.finding(message).at(place).without_field();
                rejected.push(((collection, start), finding));
            }
        };
        match section.kind() {
            SectionKind::AppendOnly => collect(collection(section), section.all_blocks().collect()),
            _ => collect(collection(section), section.blocks().collect()),
        }
        collect(1, section.history().collect());
    }
    rejected.sort_by_key(|&(order, _)| order);
    findings.extend(rejected.into_iter().map(|(_, finding)| finding));
}

/// The place of a section's live blocks in the parsed model; history is second.
fn collection(section: Section<'_>) -> u8 {
    match (section.kind(), section.id()) {
        (SectionKind::AppendOnly, "pipeline_log") => 2,
        (SectionKind::AppendOnly, "custom_calculations") => 3,
        (SectionKind::AppendOnly, _) => 4,
        (SectionKind::Extension, _) => 5,
        _ => 0,
    }
}

/// META-01, predicates P1 to P3: `_meta` comes first, names the fence's section and has `quality`.
fn placement(meta: Meta<'_>, findings: &mut Vec<Finding>) {
    if let Some((first, _)) = meta.block.content().members().next().filter(|m| m.0 != "_meta") {
        let message = format!("`_meta` must be the block's first member, but `{first}` is");
        findings.push(SHAPE.finding(message).at(meta.root));
    }
    let id = meta.block.section();
    if let Some(named) = meta.root.get("section").filter(|named| named.as_str() != Some(id)) {
        let message = format!("`_meta.section` is {named}, but the fence says `{id}`");
        let finding = SHAPE.finding(message).at(named);
        findings.push(
            finding
                .with_related(meta.block.location(), "the fence")
                .with_remedy("Give the same section id in the fence and in `_meta.section`."),
        );
    }
    Admit::new(SHAPE, findings).required(meta.root, "quality", Expect::Object);
}

/// META-01 on the actor (Format 2.5b).
fn actor(meta: Meta<'_>, findings: &mut Vec<Finding>) {
    let rule = SHAPE
        .mend("Set `_meta.provenance.actor` to the person or system that asked for the block.");
    Admit::new(rule, findings).required(meta.provenance, "actor", Expect::NonEmptyText);
}

/// META-02 and META-03.
fn booleans(meta: Meta<'_>, findings: &mut Vec<Finding>) {
    if let Some(quality) = meta.quality {
        Admit::new(REVIEW, findings).required(quality, "human_review_required", Expect::Bool);
    }
    Admit::new(SUPERSEDED, findings).required(meta.lifecycle, "superseded", Expect::Bool);
}

/// META-04.
fn leaves(meta: Meta<'_>, findings: &mut Vec<Finding>) {
    let mut admit = Admit::new(LEAVES, findings);
    if let Some(quality) = meta.quality {
        admit.optional(quality, "confidence", CONFIDENCE);
    }
    admit.optional(meta.lifecycle, "revision", Expect::Integer(1));
    admit.optional(meta.provenance, "timestamp", TIMESTAMP);
}
