//! One shape of block and of `_meta` (Format 2.4 and 2.5; RFC 0009; RFC 0081, part 3).

use std::collections::{HashMap, HashSet};

use super::draft::Draft;
use super::tree::{Branch, Entry, Node};

const RESERVED: [&str; 4] = ["_meta", "_role", "_overrides", "_notes"];

/// Old spellings in a flat `_meta`, and the names that they have now.
const RENAMED: [(&str, &str); 2] = [("version", "revision"), ("ts", "timestamp")];

/// The parts of a nested `_meta`, and the members of each.
const PARTS: [(&str, &[&str]); 4] = [
    (
        "provenance",
        &[
            "source",
            "resolution",
            "actor",
            "agent_id",
            "agent_version",
            "timestamp",
            "notes",
            "market_data_ref",
            "inherited_from",
        ],
    ),
    ("quality", &["confidence", "human_review_required", "flags", "partial", "provisional"]),
    ("lifecycle", &["revision", "superseded"]),
    ("integrity", &["algorithm", "input_hash", "content_hash", "parent_hash", "signature"]),
];

/// A member that two parts of a block both state, so that one value would be lost.
pub(super) struct Clash(pub(super) String);

/// Nests a flat `_meta`, and changes no value. A member that no part claims stays where it is.
pub(super) fn nest(draft: &mut Draft<'_>) -> Result<(), Clash> {
    let superseded = draft.is_superseded();
    let meta = draft.body.object("_meta").filter(|meta| !meta.entries.is_empty());
    let Some(meta) = meta else { return Ok(()) };
    let mut changes = Vec::new();
    if rename(meta, "section_id", "section") {
        changes.push("`_meta.section_id` is now `_meta.section`");
    }
    let overrides = meta
        .take("field_overrides")
        .or_else(|| meta.object("quality").and_then(|quality| quality.take("field_overrides")));
    if gather(meta, superseded)? {
        changes.push("`_meta` is nested");
    }
    if let Some(mut overrides) = overrides.filter(|entry| !entry.value.is("null")) {
        if draft.body.has("_overrides") {
            return Err(Clash("_overrides".to_owned()));
        }
        overrides.rename("_overrides");
        draft.body.insert(draft.body.position("_meta").map_or(0, |at| at + 1), [overrides]);
        changes.push("`field_overrides` is now `_overrides`");
    }
    draft.changes.extend(changes.into_iter().map(str::to_owned));
    Ok(())
}

/// Renames a member unless the new name is taken.
pub(super) fn rename(object: &mut Branch, old: &str, new: &str) -> bool {
    !object.has(new) && object.entry(old).map(|entry| entry.rename(new)).is_some()
}

/// Moves each flat member into its part, and says whether there was any.
fn gather(meta: &mut Branch, superseded: bool) -> Result<bool, Clash> {
    if meta.object("provenance").is_some() && meta.object("lifecycle").is_some() {
        return Ok(false);
    }
    for (old, new) in RENAMED {
        rename(meta, old, new);
    }
    // The old readers took a missing mark from the fence, and otherwise for `false`.
    if meta.stated("superseded").is_none() && !meta.has("lifecycle") {
        meta.set("superseded", Node::word(superseded));
    }
    for (name, members) in PARTS {
        let members: Vec<Entry> = members.iter().filter_map(|name| meta.take(name)).collect();
        if members.is_empty() && name == "integrity" {
            continue;
        }
        let part = meta.make(name, true).ok_or_else(|| Clash(format!("_meta.{name}")))?;
        if let Some(member) = members.iter().find(|member| part.has(member.name())) {
            return Err(Clash(format!("_meta.{name}.{}", member.name())));
        }
        part.insert(part.entries.len(), members);
    }
    Ok(true)
}

/// Takes the payload out of the `{section_id, _meta, content}` wrapper, and puts `_meta` first.
pub(super) fn unwrap(draft: &mut Draft<'_>) -> Result<(), Clash> {
    let (id, body) = (draft.old.section(), &mut draft.body);
    // An id that contradicts the fence is left for a person to settle.
    let had_id = body.text("section_id").is_some_and(|stated| stated == id)
        && body.take("section_id").is_some();
    let payload = body.entries.iter().filter(|entry| !RESERVED.contains(&entry.name())).count();
    // An extension keeps its data in a real member called `content` (Format 4.21).
    let wraps = if id.starts_with("x_") { had_id && payload == 1 } else { had_id || payload == 1 };
    let members = body.object("content").filter(|_| wraps).map(|content| content.entries.clone());
    let is_unwrapped = members.is_some();
    if let Some(members) = members {
        lift(body, members)?;
    }
    let meta = body.position("_meta").filter(|&at| at > 0).and_then(|_| body.take("_meta"));
    let was_late = meta.is_some();
    body.insert(0, meta);
    let changes = [
        (is_unwrapped, "the payload is out of its `content` wrapper"),
        (had_id && !is_unwrapped, "`section_id` is gone; the fence states it"),
        (was_late, "`_meta` comes first"),
    ];
    changes.iter().filter(|change| change.0).for_each(|change| draft.changed(change.1));
    Ok(())
}

/// Puts `members` in the place of `content`. Of two with one name, a `null` gives way.
fn lift(body: &mut Branch, mut members: Vec<Entry>) -> Result<(), Clash> {
    let inner: HashMap<_, _> = members.iter().map(|it| (it.name(), &it.value)).collect();
    let mut outer_stays = HashSet::new();
    for outer in body.entries.iter().filter(|it| it.name() != "content" && !it.value.is("null")) {
        let Some(twin) = inner.get(outer.name()) else { continue };
        if !twin.is("null") && !twin.agrees(&outer.value) {
            return Err(Clash(outer.name().to_owned()));
        }
        outer_stays.insert(outer.name().to_owned());
    }
    // `content` is an object, so it stays for now.
    body.entries.retain(|outer| !(outer.value.is("null") && inner.contains_key(outer.name())));
    members.retain(|member| !outer_stays.contains(member.name()));
    let at = body.position("content").unwrap_or(body.entries.len());
    body.take("content");
    body.insert(at, members);
    Ok(())
}
