//! Blocks that are read, but not as a person would expect.

use std::collections::{BTreeMap, HashMap, HashSet};

use uwmd_parse::{
    AssetClass, Block, BlockStatus, Document, Finding, STANDARD_SECTIONS, Section, SectionKind,
    Severity, Value,
};

use super::{FENCE_DISAGREES, NO_SUCCESSOR, OUTDATED, OVERWRITTEN, UNCLOSED, UNKNOWN_SECTION};

pub(super) fn check(deal: &Document, findings: &mut Vec<Finding>) {
    for block in deal.blocks() {
        findings.extend(unclosed(block));
        findings.extend(repeated_attribute(block));
        findings.extend(hidden_attribute(block));
        findings.extend(superseded_marks(block));
    }
    let class = deal.asset_class();
    for section in deal.sections() {
        history(section, findings);
        findings.extend(class.and_then(|class| foreign(section, class)));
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

/// Only a plain space or a tab parts attributes, while a person takes any space for one.
fn hidden_attribute(block: Block<'_>) -> Option<Finding> {
    let is_odd = |c: char| c.is_whitespace() && !c.is_ascii_whitespace();
    let head = Some(block.head()).filter(|head| head.contains(is_odd))?;
    let seen = head.split_whitespace().filter_map(|pair| pair.split_once('='));
    let key = ["variant", "superseded", "external"].into_iter().find(|&key| {
        seen.clone().rfind(|pair| pair.0 == key).map(|pair| pair.1) != block.attribute(key)
    })?;
    let message = format!("an unusual space on the fence keeps `{key}` from being read as shown");
    let finding = FENCE_DISAGREES.finding(message).at_block(block);
    Some(finding.with_remedy("Type the fence line again, with plain spaces."))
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

/// Each block of a section's history, against the block that is read in its place.
fn history<'a>(section: Section<'a>, findings: &mut Vec<Finding>) {
    if section.history().len() == 0 {
        return;
    }
    let slot = |block: Block<'a>| section.has_variants().then(|| block.variant_key());
    let winners: HashMap<_, _> =
        section.blocks().map(|block| (slot(block), (block, revision(block)))).collect();
    let mut orphans = BTreeMap::new();
    for block in section.history() {
        match winners.get(&slot(block)) {
            Some(&(winner, _)) if block.status() == BlockStatus::Overwritten => {
                findings.push(overwritten(block, winner));
            }
            Some(&(_, read)) => findings.extend(outdated(block, read)),
            // A section may have had one block before it had variants.
            None if block.variant().is_none() && !winners.is_empty() => {}
            None => _ = orphans.insert(slot(block).filter(|_| !winners.is_empty()), block),
        }
    }
    findings.extend(orphans.into_iter().map(|(variant, last)| no_successor(last, variant)));
}

fn overwritten<'a>(block: Block<'a>, winner: Block<'a>) -> Finding {
    let (id, line) = (block.section(), winner.location().line());
    let message = format!("this `{id}` block is not read: the one on line {line} takes its place");
    let mut finding = OVERWRITTEN.finding(message).at_block(block);
    if block.variant_key() != winner.variant_key() {
        finding = finding.with_remedy("To keep both variants, give each a `_role`.");
    }
    // Format 4.0 has an agent's summary follow the narrative as a block of its own.
    if id == "deal_context" || same_payload(block, winner) {
        finding = finding.with_severity(Severity::Info);
    }
    finding.with_related(winner.location(), "the block that is read")
}

fn revision(block: Block<'_>) -> Option<Value<'_>> {
    block.meta()?.at("lifecycle.revision")
}

fn outdated(superseded: Block<'_>, read: Option<Value<'_>>) -> Option<Finding> {
    let (unread, read) = (revision(superseded)?, read?);
    (unread.as_f64()? > read.as_f64()?).then(|| {
        let id = superseded.section();
        let message = format!(
            "revision {unread} of `{id}` is marked superseded, so the older {read} is read"
        );
        OUTDATED.finding(message).at(unread).with_related(read.location(), "the revision read")
    })
}

fn same_payload<'a>(one: Block<'a>, other: Block<'a>) -> bool {
    let payload = |block: Block<'a>| {
        let members = block.content().members().filter(|member| member.0 != "_meta");
        members.map(|(name, value)| (name, value.raw()))
    };
    payload(one).eq(payload(other))
}

fn no_successor(last: Block<'_>, variant: Option<&str>) -> Finding {
    let id = last.section();
    let variant = variant.map(|key| format!(" of the variant `{key}`")).unwrap_or_default();
    let message = format!("every `{id}` block{variant} is superseded, so none is read");
    NO_SUCCESSOR.finding(message).at_block(last)
}

/// A section that belongs to another built-in class. A mixed-use deal may describe a component so.
fn foreign(section: Section<'_>, class: AssetClass) -> Option<Finding> {
    const OWNERS: [(&str, AssetClass); 3] = [
        ("dc_", AssetClass::DataCenter),
        ("hotel_", AssetClass::Hospitality),
        ("mhc_", AssetClass::ManufacturedHousing),
    ];
    let id = section.id();
    let (_, owner) = OWNERS.into_iter().find(|(prefix, owner)| {
        *owner != class && id.starts_with(prefix) && STANDARD_SECTIONS.contains(&id)
    })?;
    let message = format!("`{id}` is checked only in a `{owner}` deal, and this one is `{class}`");
    let severity = if class == AssetClass::MixedUse { Severity::Info } else { Severity::Warning };
    let finding = UNKNOWN_SECTION.finding(message).at_block(section.blocks().next()?);
    Some(
        finding
            .with_severity(severity)
            .with_remedy("Correct `asset_class`, or remove the section."),
    )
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
