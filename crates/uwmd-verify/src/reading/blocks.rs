//! Blocks that are read, but not as a person would expect.

use std::collections::{HashMap, HashSet};

use uwmd_parse::{
    Block, BlockStatus, Document, Finding, STANDARD_SECTIONS, Section, SectionKind, Severity,
};

use super::{FENCE_DISAGREES, NO_SUCCESSOR, OVERWRITTEN, UNCLOSED, UNKNOWN_SECTION};

pub(super) fn check(deal: &Document, findings: &mut Vec<Finding>) {
    for block in deal.blocks() {
        findings.extend(unclosed(block));
        findings.extend(repeated_attribute(block));
        findings.extend(superseded_marks(block));
    }
    for section in deal.sections() {
        overwritten(section, findings);
        findings.extend(no_successor(section));
        findings.extend(unknown(section));
    }
}

fn unclosed(block: Block<'_>) -> Option<Finding> {
    (!block.is_closed()).then(|| {
        let message = format!("the file ends before this `{}` block is closed", block.section());
        UNCLOSED.finding(message).at_block(block)
    })
}

fn repeated_attribute(block: Block<'_>) -> Option<Finding> {
    let mut seen = HashSet::new();
    let decides = |key: &str| matches!(key, "variant" | "superseded");
    let mut keys = block.attributes().map(|(key, _)| key);
    let key = keys.find(|&key| key == "uw:section" || (decides(key) && !seen.insert(key)))?;
    let read = if key == "uw:section" { "first" } else { "last" };
    let message = format!("the fence states `{key}` twice; the {read} is read");
    Some(FENCE_DISAGREES.finding(message).at_block(block))
}

/// Format 2.7 sets both marks. A fence without one only says less, so it is no disagreement.
fn superseded_marks(block: Block<'_>) -> Option<Finding> {
    let on_fence = block.attribute("superseded")?;
    let in_meta = block.meta()?.at("lifecycle.superseded").filter(|v| v.as_bool().is_some())?;
    (on_fence != in_meta.raw()).then(|| {
        let read = if block.status() == BlockStatus::Superseded { "history" } else { "live" };
        let message = format!(
            "the fence says `superseded={on_fence}` but `_meta` says {in_meta}; the block is read as {read}"
        );
        FENCE_DISAGREES.finding(message).at_block(block).with_related(in_meta.location(), "`_meta`")
    })
}

fn overwritten<'a>(section: Section<'a>, findings: &mut Vec<Finding>) {
    let mut lost = section.history().filter(|b| b.status() == BlockStatus::Overwritten).peekable();
    if lost.peek().is_none() {
        return;
    }
    let slot = |block: Block<'a>| section.has_variants().then(|| block.variant_key());
    let winners: HashMap<_, _> = section.blocks().map(|block| (slot(block), block)).collect();
    for (block, winner) in lost.filter_map(|block| Some((block, *winners.get(&slot(block))?))) {
        let message = format!(
            "this `{}` block is not read: the one on line {} takes its place",
            section.id(),
            winner.location().line()
        );
        let mut finding = OVERWRITTEN.finding(message).at_block(block);
        if block.variant_key() != winner.variant_key() {
            finding = finding.with_remedy("To keep both variants, give each a `_role`.");
        }
        // Format 4.0 has an agent's summary follow the narrative as a block of its own.
        if section.id() == "deal_context" || same_payload(block, winner) {
            finding = finding.with_severity(Severity::Info);
        }
        findings.push(finding.with_related(winner.location(), "the block that is read"));
    }
}

fn same_payload<'a>(one: Block<'a>, other: Block<'a>) -> bool {
    let payload = |block: Block<'a>| {
        let members = block.content().members().filter(|member| member.0 != "_meta");
        members.map(|(name, value)| (name, value.raw()))
    };
    payload(one).eq(payload(other))
}

fn no_successor(section: Section<'_>) -> Option<Finding> {
    let last = section.history().last().filter(|_| section.blocks().len() == 0)?;
    let message = format!("every `{}` block is superseded, so none is read", section.id());
    Some(NO_SUCCESSOR.finding(message).at_block(last))
}

/// A near miss of a standard id is a warning; any other unknown id is a note.
fn unknown(section: Section<'_>) -> Option<Finding> {
    let id = section.id();
    if section.kind() == SectionKind::Extension || STANDARD_SECTIONS.contains(&id) {
        return None;
    }
    let block = section.blocks().next()?;
    let finding = match meant(id) {
        Some(meant) => UNKNOWN_SECTION
            .finding(format!("`{id}` is not a standard section, so its figures are not checked"))
            .with_remedy(format!("If you mean `{meant}`, write that on the fence and in `_meta`.")),
        None => UNKNOWN_SECTION
            .finding(format!("no standard rule reads the section `{id}`"))
            .with_severity(Severity::Info),
    };
    Some(finding.at_block(block))
}

/// The standard id that `id` is a slip of: the same but for case, punctuation, "and" or one
/// letter. Two letters already make another word: `lease_schedule`.
fn meant(id: &str) -> Option<&'static str> {
    let letters = |id: &str| -> String {
        let id = id.to_ascii_lowercase().replace("_and_", "");
        id.chars().filter(char::is_ascii_alphanumeric).take(40).collect()
    };
    let typed = letters(id);
    let distances = STANDARD_SECTIONS.iter().map(|&standard| {
        let slips = strsim::damerau_levenshtein(&typed, &letters(standard));
        (slips, standard)
    });
    let (slips, nearest) = distances.min()?;
    (slips <= usize::from(nearest.len() > 4)).then_some(nearest)
}
