//! The line that opens a block (Format 2.4).

use uwmd_parse::{Block, Document};

use super::EditError;
use super::error::invalid;
use super::provenance::Body;
use crate::splice::{self, New, Splice, Step};

/// The fence's attributes that repeat a member of `_meta` (Format 2.4).
const MIRRORED: [(&str, &str); 4] = [
    ("source", "_meta.provenance.source"),
    ("ts", "_meta.provenance.timestamp"),
    ("v", "_meta.lifecycle.revision"),
    ("confidence", "_meta.quality.confidence"),
];

/// The opening line of a new block.
pub(super) fn new(section: &str, variant: Option<&str>, body: &Body) -> Result<String, EditError> {
    let variant = variant.map(|variant| ("variant", variant));
    let words = variant.into_iter().chain(mirrored(body)).map(attribute);
    let words = words.collect::<Result<Vec<_>, _>>()?;
    Ok(format!("```json uw:section={section} {}", words.join(" ")))
}

/// The opening line of `block`, with those of its attributes that repeat `_meta` as in `body`.
pub(super) fn revised(block: Block<'_>, body: &Body) -> Result<String, EditError> {
    mirrored(body).try_fold(block.location().text().to_owned(), |line, (key, value)| {
        Ok(with_attribute(&line, key, &attribute((key, value))?))
    })
}

fn mirrored(body: &Body) -> impl Iterator<Item = (&str, &str)> {
    MIRRORED.into_iter().filter_map(|(key, path)| {
        let value = body.root().at(path)?;
        Some((key, value.as_str().unwrap_or(value.raw())))
    })
}

fn attribute((key, value): (&str, &str)) -> Result<String, EditError> {
    let is_unfit = |c: char| c.is_whitespace() || c.is_control() || c == '`';
    if value.is_empty() || value.contains(is_unfit) {
        return Err(invalid(format!("`{key}` must be one word, not {}", splice::quoted(value))));
    }
    Ok(format!("{key}={value}"))
}

/// `line` with `word` in the place of each attribute called `key`.
fn with_attribute(line: &str, key: &str, word: &str) -> String {
    let words = line.split_inclusive([' ', '\t']).map(|old| match old.split_once('=') {
        Some((name, _)) if name == key => [word, &old[old.trim_end().len()..]].concat(),
        _ => old.to_owned(),
    });
    words.collect()
}

/// Marks a block as history on its fence and, if it has the place for that, in its `_meta`.
pub(super) fn retire(deal: &Document, block: Block<'_>) -> Vec<Splice> {
    const MARK: &str = "superseded=true";
    let fence = block.location();
    let line = if block.attribute("superseded").is_some() {
        with_attribute(fence.text(), "superseded", MARK)
    } else {
        let id = format!("uw:section={}", block.section());
        fence.text().replacen(&id, &format!("{id} {MARK}"), 1)
    };
    let in_meta = block.content().at("_meta.lifecycle").and_then(|lifecycle| {
        splice::put(deal.text(), lifecycle, &[Step::Name("superseded")], New::Bool(true)).ok()
    });
    [(fence.span().range(), line)].into_iter().chain(in_meta).collect()
}
