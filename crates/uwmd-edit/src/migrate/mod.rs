//! Carrying deals of Formats 1.0, 1.1 and 2.x over to 3.0.
//!
//! Prose, line ends, the spelling of numbers and whatever else need not change stay as they are.
//! No value is dropped and no provenance is made up: what the old file does not say is a [`Need`].
//!
//! ````
//! use uwmd_edit::migrate::Migration;
//!
//! let old = r#"---
//! uw_version: "1.1"
//! ---
//! ```json uw:section=debt_structure source=user
//! { "_meta": { "section": "debt_structure", "source": "user", "actor": "ann",
//!     "version": 1, "superseded": false, "human_review_required": false },
//!   "ltv": 0.650 }
//! ```
//! "#;
//! let new = Migration::new().apply(old)?;
//! assert!(new.text().contains(r#""provenance": { "source": "manual", "actor": "ann" }"#));
//! assert!(new.text().contains(r#""ltv": 0.650"#));
//! assert_eq!(new.needs()[0].path(), Some("debt_structure.ltv_basis"));
//! # Ok::<(), uwmd_edit::migrate::MigrateError>(())
//! ````

mod draft;
mod fields;
mod front;
mod needs;
mod outcome;
mod seals;
mod shape;
mod source;
mod tree;

use uwmd_parse::lite::Summary;
use uwmd_parse::{Document, ParseError, ParseErrorKind, ReadOptions};

use self::draft::Draft;
use self::front::Relabelled;
pub use self::outcome::{MigrateError, Migrated, Need, Note};
use self::shape::Clash;
use crate::splice;

/// How to carry a file over.
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct Migration {
    strip_signatures: bool,
}

impl Migration {
    /// Refuses signed blocks.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes signatures off, and records each in its block's `provenance.notes`.
    pub fn strip_signatures(self) -> Self {
        Self { strip_signatures: true }
    }

    /// Carries over a deal, a part of one or a Lite summary. One in Format 3.0 comes back as it is.
    ///
    /// # Errors
    /// Refuses a file that cannot be read, hashes and links that did not hold, signed blocks, and a
    /// block that would lose a value.
    pub fn apply(&self, file: impl AsRef<[u8]>) -> Result<Migrated, MigrateError> {
        let refusal = match Document::read(file.as_ref(), &ReadOptions::new()) {
            Ok(deal) => return Ok(finish(&deal, Vec::new(), Vec::new())),
            Err(refusal) => refusal,
        };
        let Ok(text) = std::str::from_utf8(file.as_ref()) else { return Err(refusal.into()) };
        if refusal.kind() == ParseErrorKind::ContentMismatch {
            return Ok(lite(text.to_owned(), Vec::new()));
        }
        if let Some(part) = read(text).ok().filter(is_part) {
            // A part states no format; a hash that holds under today's rule is the only proof.
            return match part.blocks().any(seals::is_current) {
                true => Ok(finish(&part, Vec::new(), Vec::new())),
                false => self.deal(&part, false, Vec::new()),
            };
        }
        let Relabelled { text, version, change } = front::relabel(text, refusal)?;
        let mut changes = vec![change];
        match front::deal(text.clone())? {
            Some(old) => self.deal(&old, version.is_some_and(|v| v.starts_with('2')), changes),
            None => {
                // A summary's own faults are not the format's: verification will show them.
                let words = Summary::parse(&text)
                    .ok()
                    .map(|summary| front::reword(&text, summary.frontmatter(), &mut changes));
                Ok(lite(splice::apply(&text, words.unwrap_or_default()), changes))
            }
        }
    }

    fn deal(
        &self,
        old: &Document,
        is_format_2: bool,
        mut changes: Vec<Note>,
    ) -> Result<Migrated, MigrateError> {
        let mut splices = front::reword(old.text(), old.frontmatter(), &mut changes);
        let (blocks, mut drafts): (Vec<_>, Vec<_>) =
            old.blocks().map(|block| (block, Draft::new(old, block))).unzip();
        let (mut faults, mut signed) = (Vec::new(), Vec::new());
        for draft in &mut drafts {
            let block = draft.old;
            let lossy = |message: String| MigrateError::Lossy(Note::on(block, message));
            let clash = |Clash(name)| lossy(format!("`{name}` is stated twice; keep only one"));
            shape::nest(draft).map_err(clash)?;
            faults.extend(seals::drift(draft, is_format_2));
            shape::unwrap(draft).map_err(clash)?;
            source::retag(draft);
            splices.extend(source::fence(draft));
            match seals::signature(block) {
                Some(signer) if self.strip_signatures => seals::strip(draft, &signer)
                    .ok_or_else(|| lossy("its notes cannot record the signature".to_owned()))?,
                Some(signer) => signed.push(Note::on(block, format!("signed {signer}"))),
                None => {}
            }
        }
        let left = fields::rehome(&mut drafts);
        for Draft { old, body, changes: made } in drafts {
            splices.push((old.content().span().range(), body.to_string()));
            changes.extend(made.into_iter().map(|message| Note::on(old, message)));
        }
        // Only in the new shape can the reader tell the chains apart.
        let reshaped = read(splice::apply(old.text(), splices))?;
        faults.extend(seals::gaps(&reshaped, &blocks));
        if !faults.is_empty() {
            return Err(MigrateError::Broken(faults));
        }
        if !signed.is_empty() {
            return Err(MigrateError::Signed(signed));
        }
        let new = read(seals::restamp(&reshaped, &blocks, &mut changes))?;
        Ok(finish(&new, changes, left))
    }
}

/// Reads a deal or a part, which need state no version.
fn read(text: impl Into<Vec<u8>>) -> Result<Document, ParseError> {
    Document::read_part(text, &ReadOptions::new())
}

fn is_part(file: &Document) -> bool {
    file.frontmatter().get("uwpart_version").is_some()
}

fn lite(text: String, changes: Vec<Note>) -> Migrated {
    Migrated { text, is_lite: true, changes, needs: Vec::new() }
}

/// `left` is what could not be moved, by each block's ordinal.
fn finish(deal: &Document, mut changes: Vec<Note>, left: Vec<(usize, String)>) -> Migrated {
    let blocks: Vec<_> = deal.blocks().collect();
    let mut needs = needs::of(deal);
    needs.extend(left.into_iter().filter_map(|(ordinal, message)| {
        Some(Need::new(Note::on(*blocks.get(ordinal)?, message), None, None))
    }));
    needs.sort_by_key(|need| need.note.line);
    changes.sort_by_key(Note::line);
    Migrated { text: deal.text().to_owned(), is_lite: false, changes, needs }
}
