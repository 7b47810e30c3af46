//! What a deal says, in either format's shape, read without uwmd.

use serde_json::{Map, Value, json};

/// Frontmatter that migration or the clock changes.
pub(super) const UNSETTLED: [&str; 3] = ["uw_version", "status", "last_modified"];

/// Each block's section and object.
fn blocks(text: &str) -> impl Iterator<Item = (&str, Value)> {
    text.split("\n```json uw:section=").skip(1).filter_map(|rest| {
        let (head, body) = rest.split_once('\n')?;
        let object = serde_json::from_str(body.split("\n```").next()?).unwrap_or_default();
        Some((head.split_whitespace().next()?, object))
    })
}

/// A member of a flat `_meta`, or of a part of a nested one.
fn meta(block: &Value, part: &str, name: &str) -> Value {
    block["_meta"].get(part).unwrap_or(&block["_meta"])[name].clone()
}

/// A block less its reserved members and its old wrapper.
pub(super) fn payload(block: &Value) -> Value {
    let inner = if block.get("section_id").is_some() { &block["content"] } else { block };
    let mut members = inner.as_object().cloned().unwrap_or_default();
    members.retain(|name, _| !name.starts_with('_'));
    members.into()
}

/// The hashes that the blocks state, in order.
pub(super) fn hashes(text: &str) -> Vec<String> {
    let hashes = blocks(text).map(|(_, block)| meta(&block, "integrity", "content_hash"));
    hashes.filter_map(|hash| hash.as_str().map(str::to_owned)).collect()
}

/// The frontmatter's top-level words, and each block's place in its history, author and payload.
pub(crate) fn of(text: &str) -> Value {
    let frontmatter: Map<_, _> = text
        .lines()
        .skip(1)
        .take_while(|line| *line != "---")
        .filter_map(|line| line.split_once(": "))
        .filter(|(key, _)| !key.starts_with(' ') && !UNSETTLED.contains(key))
        .map(|(key, value)| (key.to_owned(), value.trim().trim_matches('"').into()))
        .collect();
    let describe = |(section, block): (&str, Value)| {
        let revision = block["_meta"].get("version").cloned();
        json!({
            "section": section,
            "revision": revision.unwrap_or_else(|| meta(&block, "lifecycle", "revision")),
            "superseded": meta(&block, "lifecycle", "superseded"),
            "actor": meta(&block, "provenance", "actor"),
            "is_hashed": meta(&block, "integrity", "content_hash").is_string(),
            "has_parent": meta(&block, "integrity", "parent_hash").is_string(),
            "payload": payload(&block),
        })
    };
    json!({ "frontmatter": frontmatter, "blocks": Vec::from_iter(blocks(text).map(describe)) })
}
