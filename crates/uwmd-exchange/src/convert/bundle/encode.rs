//! From an envelope to the five tables (CSV Bundle 3 and 3a).

use uwmd_integrity::canonical_value;
use uwmd_parse::{FORMAT_VERSION, Kind, Value};

use super::refuse;
use super::table::{BLOCKS, DOCUMENT, FRONTMATTER, PROSE, Table, VALUES, write_row};
use crate::archive::Limits;
use crate::convert::envelope::VERSION;
use crate::convert::model::{self, BLOCK_MEMBERS, MEMBERS, Position, Slot, step};
use crate::convert::spelling::{quoted, sorted, utf16_order};
use crate::convert::xml::type_name;
use crate::convert::{Envelope, Refusal};

/// Each scope, its root's pointer in the block, and the members of that root that are not its own.
pub(super) const SCOPES: [(&str, &str, &[&str]); 4] = [
    ("annotation", "/annotation", &[]),
    ("meta", "/content/_meta", &[]),
    ("content", "/content", &["_meta"]),
    ("block-extra", "", &BLOCK_MEMBERS),
];

pub(super) fn tables(envelope: &Envelope) -> Result<[(&'static Table, String); 5], Refusal> {
    let root = envelope.root();
    let [mut document, mut frontmatter, mut blocks, mut values, mut prose] =
        super::table::ALL.map(Table::start);
    write_row(&mut document, document_row(root, &envelope.digest().to_string()));
    root.get("frontmatter").map(|it| nodes(&mut frontmatter, &[], "", it, &[])).transpose()?;
    // The order of members is no part of the model, so it may not show in the bytes.
    let mut slots: Vec<_> = model::slots(root).into_iter().map(|it| (it.pointer(), it)).collect();
    slots.sort_by(|a, b| utf16_order(&a.0, &b.0));
    for (pointer, slot) in &slots {
        write_row(&mut blocks, descriptor(*slot));
        for (scope, path, foreign) in SCOPES {
            let top = path.split('/').skip(1).try_fold(slot.block, Value::get);
            top.map(|it| nodes(&mut values, &[pointer, scope], "", it, foreign)).transpose()?;
        }
        if let Some(text) = slot.block.str_at("prose") {
            write_row(&mut prose, [&format!("{pointer}/prose"), "block", pointer, &quoted(text)]);
        }
    }
    Ok([
        (&DOCUMENT, document),
        (&FRONTMATTER, frontmatter),
        (&BLOCKS, blocks),
        (&VALUES, values),
        (&PROSE, prose),
    ])
}

/// A row for `value` and for each value in it. Each row repeats the names above it, so a small
/// deal can pass the limit many times over.
fn nodes(
    out: &mut String,
    lead: &[&str],
    pointer: &str,
    value: Value<'_>,
    foreign: &[&str],
) -> Result<(), Refusal> {
    write_row(out, lead.iter().chain(&[pointer, type_name(value.kind()), &cell(value)]));
    Limits::BUNDLE.admit(0, out.len() as u64, 0).map_err(refuse)?;
    for (name, member) in sorted(value.members().filter(|(name, _)| !foreign.contains(name))) {
        nodes(out, lead, &format!("{pointer}/{}", step(name)), member, &[])?;
    }
    for (index, item) in value.items().enumerate() {
        nodes(out, lead, &format!("{pointer}/{index}"), item, &[])?;
    }
    Ok(())
}

/// What `value_json` holds for a value.
pub(super) fn cell(value: Value<'_>) -> String {
    match value.kind() {
        Kind::Object => "{}".to_owned(),
        Kind::Array => "[]".to_owned(),
        _ => canonical_value(value),
    }
}

pub(super) fn descriptor(slot: Slot<'_>) -> [String; 7] {
    let (variant, ordinal, mode) = match slot.position {
        Position::Section => (None, None, ""),
        Position::Variant(key) => (Some(key), None, ""),
        Position::Log(index) | Position::History(index) => (None, Some(index), ""),
        Position::Extension => (slot.variant(), None, "single"),
        Position::Peer(index) => (slot.variant(), Some(index), "variants"),
    };
    let is_history = matches!(slot.position, Position::History(_));
    [
        slot.pointer(),
        slot.collection().to_owned(),
        quoted(slot.section),
        variant.map_or("null".to_owned(), quoted),
        ordinal.map(|index| index.to_string()).unwrap_or_default(),
        if is_history { "superseded" } else { "current" }.to_owned(),
        mode.to_owned(),
    ]
}

pub(super) fn document_row(root: Value<'_>, digest: &str) -> [String; 9] {
    let json = |path| root.at(path).map_or("null".to_owned(), canonical_value);
    let extra = sorted(root.members().filter(|(name, _)| !MEMBERS.contains(name)));
    let extra = extra.iter().map(|&(name, it)| format!("{}:{}", quoted(name), canonical_value(it)));
    // A section with no block is not admitted, so only a history can be empty.
    let empty = model::members(root, "superseded").filter(|m| m.1.children().next().is_none());
    let mut empty: Vec<_> = empty.map(|(id, _)| format!("/superseded/{}", step(id))).collect();
    empty.sort_by(|a, b| utf16_order(a, b));
    let empty = empty.iter().map(|path| format!(r#"{{"kind":"array","path":{}}}"#, quoted(path)));
    [
        VERSION.to_owned(),
        FORMAT_VERSION.to_owned(),
        json("generated_at"),
        json("generator"),
        digest.to_owned(),
        json("frontmatter.deal_id"),
        json("frontmatter.deal_name"),
        format!("{{{}}}", extra.collect::<Vec<_>>().join(",")),
        format!("[{}]", empty.collect::<Vec<_>>().join(",")),
    ]
}
