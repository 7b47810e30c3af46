//! The author's own words: notes on blocks (Format IV) and extension sections (Format 4.21).

use askama::Template;
use uwmd_parse::{Block, Document};

use super::MOST_ROWS;
use super::text::{cut, name};
use crate::facts;

/// The characters of one note, value or passage.
const PASSAGE: usize = 4_000;

#[derive(Template)]
#[template(path = "appendix.html")]
pub(super) struct Appendix {
    /// A section's title, and its note.
    notes: Vec<(String, String)>,
    extensions: Vec<Extension>,
    left_out: Option<String>,
}

struct Extension {
    title: String,
    paragraphs: Vec<String>,
    fields: Vec<(String, String)>,
    left_out: Option<String>,
}

impl Appendix {
    pub(super) fn of(deal: &Document) -> Self {
        let mut notes = facts::notes(deal).map(|(title, note)| (name(&title), cut(note, PASSAGE)));
        let mut extensions = facts::extensions(deal);
        let shown = (
            notes.by_ref().take(MOST_ROWS).collect(),
            extensions.by_ref().take(MOST_ROWS).map(Extension::of).collect(),
        );
        let rest = notes.count() + extensions.count();
        let left_out = (rest > 0).then(|| facts::count(rest, "more block"));
        Self { notes: shown.0, extensions: shown.1, left_out }
    }
}

impl Extension {
    fn of(block: Block<'_>) -> Self {
        let rest = facts::fields(block).skip(MOST_ROWS).count();
        let fields = facts::fields(block).take(MOST_ROWS);
        let prose = cut(block.prose(), PASSAGE).replace("\r\n", "\n");
        let is_text =
            |it: &&str| !matches!(*it, "" | "---") && (!it.starts_with('#') || it.contains('\n'));
        Self {
            title: name(&facts::title(block)),
            paragraphs: prose
                .split("\n\n")
                .map(str::trim)
                .filter(is_text)
                .map(Into::into)
                .collect(),
            fields: fields.map(|(value, text)| (name(&value.path()), cut(text, PASSAGE))).collect(),
            left_out: (rest > 0).then(|| facts::count(rest, "more field")),
        }
    }
}
