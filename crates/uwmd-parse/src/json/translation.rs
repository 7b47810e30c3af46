//! JSON that was made from a file in another notation, with that file's places.

use std::ops::Range;

use super::JsonFile;
use crate::location::{Origin, Source, Stretch};
use crate::{ParseError, ParseErrorKind, ReadOptions, Span};

/// JSON text in the making, for [`JsonFile::translated`].
#[derive(Debug, Clone, Default)]
pub struct Translation {
    text: String,
    /// Where each piece starts, and the bytes of the original that it stands for.
    pieces: Vec<(usize, Range<usize>)>,
}

impl Translation {
    /// Appends JSON text that stands for these bytes of the original.
    pub fn push(&mut self, json: &str, original: Range<usize>) {
        self.pieces.push((self.text.len(), original));
        self.text.push_str(json);
    }

    /// The text so far.
    pub fn text(&self) -> &str {
        &self.text
    }
}

impl JsonFile {
    /// Reads a file that `translate` turns into JSON. Every location is one in the original.
    ///
    /// # Errors
    /// As [`read`](Self::read). A refusal by `translate`, which gives the bytes at fault and the
    /// cause, is of the kind [`ParseErrorKind::MalformedJson`].
    #[doc(hidden)]
    pub fn translated(
        bytes: impl Into<Vec<u8>>,
        options: &ReadOptions,
        translate: impl FnOnce(&str) -> Result<Translation, (Range<usize>, String)>,
    ) -> Result<Self, ParseError> {
        let source = options.admit_bytes(bytes.into())?;
        let within = |bytes: Range<usize>| source.text.get(bytes.clone()).map_or(0..0, |_| bytes);
        let Translation { text, pieces } = translate(&source.text).map_err(|(bytes, cause)| {
            ParseErrorKind::MalformedJson.at(source.locate(within(bytes)), cause)
        })?;
        options.admit_size(text.len())?;
        let stretch = |(start, bytes)| Stretch {
            start,
            stands_for: Span::new(within(bytes)),
            is_copy: false,
            file: None,
        };
        let stretches = pieces.into_iter().map(stretch).collect();
        Self::from_source(Source::compiled(text, Origin { source, stretches }))
    }
}
