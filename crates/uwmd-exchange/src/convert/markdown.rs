//! An envelope as Markdown, which is read back and compared (Envelope, "Representations").

use std::collections::HashMap;

use uwmd_integrity::{canonical_envelope, canonical_value, envelope_digest};
use uwmd_parse::{Document, ReadOptions, Rule, STANDARD_SECTIONS, Value};

use super::envelope::{parse_own, subject};
use super::model::{self, LOGS, Position, Slot};
use super::spelling::{self, place, yaml_text, yaml_value};
use super::{Envelope, Refusal};

pub(super) const INEXPRESSIBLE: Rule = Rule::error("CONVERT-03", "Envelope")
    .checks("Markdown that is written from JSON, XML or CSV reads back as exactly the same deal.")
    .why("Those forms can hold more than Markdown can, and dropping it would change the digest.")
    .mend("Keep the deal in JSON, XML or CSV, or ask the sender for its `.uwx.md` file.");

fn refuse(value: Value<'_>, cause: &str) -> Refusal {
    INEXPRESSIBLE.finding(format!("{} {cause}", place(value))).at(value).into()
}

pub(super) fn write(envelope: &Envelope) -> Result<Document, Refusal> {
    let root = envelope.root();
    let mut text = frontmatter(root)?;
    let mut slots = model::slots(root);
    slots.sort_by_cached_key(|slot| {
        let registered = STANDARD_SECTIONS.iter().position(|&id| id == slot.section);
        (LOGS.contains(&slot.section), registered.unwrap_or(usize::MAX), slot.section)
    });
    for section in slots.chunk_by(|a, b| a.section == b.section) {
        file_order(section).into_iter().for_each(|at| block(&mut text, section[at]));
    }
    let options = ReadOptions::new().max_bytes(usize::MAX);
    let deal = Document::read(text, &options).map_err(|error| {
        let cause = error.finding().message();
        INEXPRESSIBLE.finding(format!("the deal's Markdown would not be readable: {cause}"))
    })?;
    if envelope_digest(&deal) == envelope.digest() {
        return Ok(deal);
    }
    let again = parse_own(canonical_envelope(&deal))?;
    let changed = subject(root).find_map(|(name, it)| difference(it, again.root().get(name)));
    Err(refuse(changed.unwrap_or(root), "would be lost or changed in Markdown"))
}

/// The innermost part of `value` that `other` lacks or has otherwise.
fn difference<'a>(value: Value<'a>, other: Option<Value<'_>>) -> Option<Value<'a>> {
    let Some(other) = other.filter(|other| other.kind() == value.kind()) else {
        return Some(value);
    };
    let (named, mut items): (HashMap<_, _>, _) = (other.members().collect(), other.items());
    let inner = value.children().find_map(|child| {
        difference(child, child.key().map_or_else(|| items.next(), |it| named.get(it).copied()))
    });
    let differs = || match value.children().count() {
        0 => canonical_value(value) != canonical_value(other),
        count => count != other.children().count(),
    };
    inner.or_else(|| differs().then_some(value))
}

/// One level of nesting, and under `modules` a list of mappings (Format Appendix D and 2.2a).
fn frontmatter(root: Value<'_>) -> Result<String, Refusal> {
    let flat = |value| {
        yaml_value(value).ok_or_else(|| refuse(value, "has a shape that frontmatter cannot hold"))
    };
    let entry =
        |(name, value)| Ok::<_, Refusal>(format!("{}: {}\n", yaml_text(name), flat(value)?));
    let mut members: Vec<_> = model::members(root, "frontmatter").collect();
    members.sort_by_key(|&(name, _)| name != "uw_version");
    let mut text = "---\n".to_owned();
    for (name, value) in members {
        if value.children().next().is_none() {
            text += &entry((name, value))?;
            continue;
        }
        text += &format!("{}:\n", yaml_text(name));
        for member in value.members() {
            text += &format!("  {}", entry(member)?);
        }
        for item in value.items() {
            if name == "modules" && item.members().next().is_some() {
                let entries = item.members().map(entry).collect::<Result<Vec<_>, _>>()?;
                text += &format!("  - {}", entries.join("    "));
            } else {
                text += &format!("  - {}\n", flat(item)?);
            }
        }
    }
    Ok(text + "---\n")
}

/// The order of one section's blocks in which a reader rebuilds its history. A marked block joins
/// the history where it stands; an unmarked one, where the next of its variant stands.
fn file_order(slots: &[Slot<'_>]) -> Vec<usize> {
    let is_history = |at: &usize| matches!(slots[*at].position, Position::History(_));
    let (history, current): (Vec<_>, Vec<_>) = (0..slots.len()).partition(is_history);
    let layout = current.first().map(|&at| slots[at].position);
    let identity = |at: usize| match layout {
        Some(Position::Peer(_)) => slots[at].variant(),
        Some(Position::Variant(_)) => slots[at].variant().or(Some("default")),
        _ => None,
    };
    let (mut latest, mut successors) = (HashMap::new(), HashMap::new());
    let unmarked = history.iter().filter(|&&at| !slots[at].is_marked_superseded());
    for &at in unmarked.chain(&current) {
        successors.extend(latest.insert(identity(at), at).map(|earlier| (earlier, at)));
    }
    let events = history.iter().flat_map(|at| [Some(at), successors.get(at)]).flatten();
    let mut is_written = vec![false; slots.len()];
    let order = events.chain(&current).copied();
    order.filter(|&at| !std::mem::replace(&mut is_written[at], true)).collect()
}

fn block(text: &mut String, slot: Slot<'_>) {
    text.extend(slot.block.str_at("prose").map(|prose| format!("\n{prose}\n")));
    *text += &format!("\n```json uw:section={}", slot.section);
    for (name, value) in model::members(slot.block, "annotation").filter(|m| m.0 != "section") {
        let value = value.as_str().map_or_else(|| canonical_value(value), str::to_owned);
        *text += &format!(" {name}={value}");
    }
    // The order of members is no part of the model, but a deal must open each block with `_meta`.
    let mut members: Vec<_> = model::members(slot.block, "content").collect();
    members.sort_by_key(|&(name, _)| name != "_meta");
    *text += &format!("\n{}\n```\n", spelling::object(members));
}
