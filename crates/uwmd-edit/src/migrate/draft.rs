//! A block on its way to Format 3.0.

use uwmd_integrity::label;
use uwmd_parse::{Block, BlockStatus, Document};

use super::Note;
use super::tree::{Branch, Node};

pub(super) struct Draft<'a> {
    pub(super) old: Block<'a>,
    pub(super) body: Branch,
    pub(super) changes: Vec<String>,
}

impl<'a> Draft<'a> {
    pub(super) fn new(deal: &Document, old: Block<'a>) -> Self {
        Self { old, body: Branch::read(deal.text(), old.content()), changes: Vec::new() }
    }

    /// The old formats' own mark counts, which a reader of 3.0 does not see.
    pub(super) fn is_superseded(&self) -> bool {
        let mark = self.old.meta().and_then(|meta| meta.get("superseded")?.as_bool());
        mark == Some(true) || self.old.status() == BlockStatus::Superseded
    }

    pub(super) fn changed(&mut self, what: impl Into<String>) {
        self.changes.push(what.into());
    }

    /// Adds to `provenance.notes` what the block could not otherwise show. `false` if it has no
    /// place for that.
    pub(super) fn record(&mut self, what: &str) -> bool {
        let Some(provenance) = self.body.object("_meta.provenance") else { return false };
        let sentence = format!("Migration to Format 3.0: {what}.");
        let notes = match (provenance.stated("notes"), provenance.text("notes")) {
            (Some(_), None) => return false,
            (_, Some(notes)) if !notes.is_empty() => format!("{notes} {sentence}"),
            _ => sentence,
        };
        provenance.set("notes", Node::text(&notes));
        true
    }
}

impl Note {
    pub(super) fn on(block: Block<'_>, message: impl Into<String>) -> Self {
        Self { line: block.location().line(), place: label(block), message: message.into() }
    }
}
