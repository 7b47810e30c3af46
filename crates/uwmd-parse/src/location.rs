//! Places in a file.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use crate::text_index::Index;

pub(crate) const BYTE_ORDER_MARK: char = '\u{feff}';

/// A range of bytes in a file's text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub(crate) start: u32,
    pub(crate) end: u32,
}

impl Span {
    /// Offsets fit because longer text is refused before it is read.
    pub(crate) fn new(range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }

    /// The offsets, for slicing the text.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A file's name and text, shared by a document and the findings about it.
pub(crate) struct Source {
    pub(crate) name: Option<String>,
    pub(crate) text: String,
    /// For a text that was compiled from another, the file that places point into.
    pub(crate) origin: Option<Origin>,
    index: Index,
}

/// The file that a text was compiled from, and which place in it each stretch stands for.
pub(crate) struct Origin {
    pub(crate) source: Arc<Source>,
    /// In the compiled text's order; each stretch runs to the start of the next.
    pub(crate) stretches: Vec<Stretch>,
}

pub(crate) struct Stretch {
    pub(crate) start: usize,
    pub(crate) stands_for: Span,
    /// The stretch is a copy, so a part of it stands for the same part of the original.
    pub(crate) is_copy: bool,
    /// The file that it stands for a place in, if not the origin's.
    pub(crate) file: Option<Arc<Source>>,
}

impl Stretch {
    pub(crate) fn of(start: usize, place: &Location, is_copy: bool) -> Self {
        Self { start, stands_for: place.span, is_copy, file: Some(Arc::clone(&place.source)) }
    }
}

impl Origin {
    fn locate(&self, range: Range<usize>) -> Location {
        let before = self.stretches.partition_point(|stretch| stretch.start <= range.start);
        let stretch = self.stretches[..before].last();
        let place = stretch.map_or(0..0, |stretch| {
            let whole = stretch.stands_for.range();
            let shift = |offset: usize| (whole.start + offset - stretch.start).min(whole.end);
            if stretch.is_copy { shift(range.start)..shift(range.end) } else { whole }
        });
        stretch.and_then(|it| it.file.as_ref()).unwrap_or(&self.source).locate(place)
    }
}

impl Source {
    pub(crate) fn new(name: Option<String>, text: String) -> Arc<Self> {
        Arc::new(Self { name, text, origin: None, index: Index::default() })
    }

    /// A text that no person wrote. It has no name, and its places are those of its origin.
    pub(crate) fn compiled(text: String, origin: Origin) -> Arc<Self> {
        Arc::new(Self { name: None, text, origin: Some(origin), index: Index::default() })
    }

    /// The offset of the first character after any byte-order mark.
    pub(crate) fn start(&self) -> usize {
        if self.text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len_utf8() } else { 0 }
    }

    pub(crate) fn locate(self: &Arc<Self>, range: Range<usize>) -> Location {
        match &self.origin {
            Some(origin) => origin.locate(range),
            None => Location::within(self, range),
        }
    }

    /// The zero-based number of the line that holds `offset`, and where that line starts.
    fn line_of(&self, offset: u32) -> (usize, usize) {
        let starts = self.index.line_starts(&self.text);
        match starts.partition_point(|&start| start <= offset) {
            0 => (0, self.start().min(offset as usize)),
            line => (line, starts[line - 1] as usize),
        }
    }
}

/// The line of `text` that starts at `start`, without its line end, and where the next starts.
pub(crate) fn line_at(text: &str, start: usize) -> (&str, usize) {
    let rest = &text[start..];
    let end = memchr::memchr(b'\n', rest.as_bytes());
    let line = &rest[..end.unwrap_or(rest.len())];
    (line.strip_suffix('\r').unwrap_or(line), end.map_or(text.len(), |end| start + end + 1))
}

/// A place in a file. It shares the file's text, so it outlives the document that it came from.
#[derive(Clone)]
pub struct Location {
    source: Arc<Source>,
    span: Span,
}

impl Location {
    pub(crate) fn within(source: &Arc<Source>, range: Range<usize>) -> Self {
        Self { source: Arc::clone(source), span: Span::new(range) }
    }

    /// The name that the file was read under, if it was given one.
    pub fn file(&self) -> Option<&str> {
        self.source.name.as_deref()
    }

    /// The bytes of this place.
    pub fn span(&self) -> Span {
        self.span
    }

    /// The text at this place.
    pub fn text(&self) -> &str {
        &self.source.text[self.span.range()]
    }

    /// The line where this place starts, counted from 1.
    pub fn line(&self) -> usize {
        self.source.line_of(self.span.start).0 + 1
    }

    /// The column where this place starts, counted in characters from 1.
    pub fn column(&self) -> usize {
        let (_, start) = self.source.line_of(self.span.start);
        self.source.index.characters(&self.source.text, start..self.span.start as usize) + 1
    }

    /// The line where this place starts, without its line end, and the bytes of it that this
    /// place covers.
    pub fn source_line(&self) -> (&str, Range<usize>) {
        let Source { text, index, .. } = &*self.source;
        let (number, start) = self.source.line_of(self.span.start);
        let end = index.line_starts(text).get(number).map_or(text.len(), |&next| next as usize - 1);
        let line = text[start..end].strip_suffix('\r').unwrap_or(&text[start..end]);
        let within = |offset: u32| (offset as usize - start).min(line.len());
        (line, within(self.span.start)..within(self.span.end))
    }
}

impl PartialEq for Location {
    fn eq(&self, other: &Self) -> bool {
        self.span == other.span && self.file() == other.file() && self.text() == other.text()
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.file() {
            Some(file) => write!(f, "{file}:{}:{}", self.line(), self.column()),
            None => write!(f, "line {}, column {}", self.line(), self.column()),
        }
    }
}

impl fmt::Debug for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
