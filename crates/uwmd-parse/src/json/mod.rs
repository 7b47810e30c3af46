//! I-JSON (RFC 7493) onto the tape.

mod defect;
mod mend;
mod parser;
mod scan;
mod translation;

use std::fmt;
use std::sync::Arc;

pub(crate) use defect::{Defect, Fault};
pub(crate) use parser::parse;
pub use translation::Translation;

use crate::location::Source;
use crate::tape::{Owner, Root, Tape};
use crate::{ParseError, ParseErrorKind, ReadOptions, Span, Value};

/// A JSON file that goes with a deal, such as a receipt or a plan, read as strictly as a block and
/// with the same places on its values.
///
/// ```
/// use uwmd_parse::JsonFile;
///
/// let plan = JsonFile::parse(r#"{ "rows": [1, 2.50] }"#)?;
/// assert_eq!(plan.root().at("rows[1]").map(|row| row.raw()), Some("2.50"));
/// assert!(JsonFile::parse(r#"{ "a": 1, "a": 2 }"#).is_err());
/// # Ok::<(), uwmd_parse::ParseError>(())
/// ```
pub struct JsonFile(Tape);

impl JsonFile {
    /// Reads one JSON value of any kind. A byte-order mark may precede it.
    ///
    /// # Errors
    /// Refuses what is not I-JSON or is past a limit.
    pub fn parse(text: impl Into<String>) -> Result<Self, ParseError> {
        Self::from_source(ReadOptions::new().admit_text(text.into())?)
    }

    /// Reads a file's bytes.
    ///
    /// # Errors
    /// As [`parse`](Self::parse), and refuses bytes that are not UTF-8.
    pub fn read(bytes: impl Into<Vec<u8>>, options: &ReadOptions) -> Result<Self, ParseError> {
        Self::from_source(options.admit_bytes(bytes.into())?)
    }

    fn from_source(source: Arc<Source>) -> Result<Self, ParseError> {
        let mut tape = Tape::new(Arc::clone(&source));
        parse(&mut tape, &source.text, source.start()..source.text.len())
            .map_err(|fault| fault.refusal(&source, ParseErrorKind::MalformedJson, "the file"))?;
        let head = Span::new(tape.nodes[0].span.range());
        tape.roots.push(Root { node: 0, owner: Owner::Nothing, head });
        Ok(Self(tape))
    }

    /// The file's value.
    pub fn root(&self) -> Value<'_> {
        Value { tape: &self.0, index: 0 }
    }
}

impl fmt::Debug for JsonFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("JsonFile").field(&self.root()).finish()
    }
}
