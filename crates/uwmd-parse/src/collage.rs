//! A deal that is pieced together from several files, with their places.

use std::ops::Range;
use std::sync::Arc;

use crate::location::{Origin, Source, Stretch};
use crate::{Document, Location, ParseError, ReadOptions};

/// A deal's text in the making. Every location in the finished deal is one in the file that the
/// text there came from.
///
/// ```
/// use uwmd_parse::{Collage, Document};
///
/// let head = Document::parse("---\nuw_version: \"3.0\"\n---\n")?;
/// let mut collage = Collage::over(&head);
/// collage.copy(&head, 0..head.text().len());
/// collage.write("```json uw:section=property\n{}\n```\n", &head.frontmatter().location());
/// let deal = collage.finish()?;
/// assert_eq!(deal.blocks().map(|block| block.location().line()).next(), Some(1));
/// # Ok::<(), uwmd_parse::ParseError>(())
/// ```
pub struct Collage {
    text: String,
    origin: Origin,
}

impl Collage {
    /// An empty text, for a deal that stands for `record`.
    pub fn over(record: &Document) -> Self {
        let origin = Origin { source: Arc::clone(&record.tape.source), stretches: Vec::new() };
        Self { text: String::new(), origin }
    }

    /// Appends these bytes of a file's text; nothing if they are outside it or split a character.
    pub fn copy(&mut self, from: &Document, bytes: Range<usize>) {
        if let Some(text) = from.text().get(bytes.clone()) {
            self.push(text, &Location::within(&from.tape.source, bytes), true);
        }
    }

    /// Appends text that no file has, and that stands for `place`.
    pub fn write(&mut self, text: &str, place: &Location) {
        self.push(text, place, false);
    }

    /// Past the reader's limit nothing more is kept, so that repeated copies cannot fill memory.
    fn push(&mut self, text: &str, place: &Location, is_copy: bool) {
        if self.text.len() <= ReadOptions::DEFAULT_MAX_BYTES {
            self.origin.stretches.push(Stretch::of(self.text.len(), place, is_copy));
            self.text.push_str(text);
        }
    }

    /// Reads the text as a deal.
    ///
    /// # Errors
    /// As [`Document::parse`].
    pub fn finish(self) -> Result<Document, ParseError> {
        ReadOptions::new().admit_size(self.text.len())?;
        Document::from_source(Source::compiled(self.text, self.origin))
    }
}

impl std::fmt::Debug for Collage {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Collage").field(&self.text).finish()
    }
}
