//! UW Lite: the `.uw.md` form, a one-page summary whose figures are Markdown bullets.
//!
//! A [`Summary`] compiles to a full [`Document`] that keeps each number's stated precision, and
//! whose places are the summary's own lines. [`read`] takes a file of either form.
//!
//! ```
//! use uwmd_parse::lite::Summary;
//!
//! let summary = Summary::parse(
//!     r#"---
//! uw_lite_version: 1.0
//! uw_version: "3.0"
//! deal_id: elm-street
//! deal_name: Elm Street
//! created: 2026-11-02T09:00:00Z
//! ---
//! - Going-in cap rate: 5.50% <!-- uw:valuation.going_in_cap_rate -->
//! "#,
//! )?;
//! let deal = summary.compile()?;
//! let rate = deal.lookup("valuation.going_in_cap_rate").ok_or("no cap rate")?;
//! assert_eq!(rate.raw(), "0.0550");
//! assert_eq!((rate.location().line(), rate.location().text()), (8, "5.50%"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bridge;
mod canonical;
mod catalogue;
mod display;
mod field;
mod head;
mod near_miss;
mod outline;
mod render;
mod report;
mod writer;

use std::fmt;
use std::sync::Arc;

use self::field::Field;
use crate::location::Source;
use crate::tape::Tape;
use crate::{
    Document, Finding, ParseError, ParseErrorKind, ReadOptions, Rule, Value, fence, limits,
};

pub use self::canonical::CanonicalForm;
#[doc(hidden)]
pub use self::canonical::{CANONICALIZATION, CANONICALIZATION_VERSION};
#[doc(hidden)]
pub use self::catalogue::{Alias, CATALOGUE, PROFILE};
pub use self::report::Compilation;

/// The id that receipts and manifests give this representation.
#[doc(hidden)]
pub const REPRESENTATION: &str = "uw-lite-markdown";
/// The one version of the Lite grammar.
#[doc(hidden)]
pub const REPRESENTATION_VERSION: &str = "1.0";
/// The extension in which a compiled deal keeps its summary's text.
#[doc(hidden)]
pub const SOURCE_SECTION: &str = "x_uw_lite_source";

pub(crate) const RULES: &[Rule] = &[
    head::REQUIRED,
    head::UNCLOSED,
    head::SYNTAX,
    head::NESTING,
    head::DUPLICATE,
    head::VERSION_REQUIRED,
    head::VERSION_UNSUPPORTED,
    field::SYNTAX,
    field::DUPLICATE,
    field::VALUE,
    field::ATTRIBUTE_SYNTAX,
    field::ATTRIBUTE_DUPLICATE,
    bridge::IDENTITY,
    bridge::PERIOD,
    bridge::SCENARIO,
    bridge::UNKNOWN,
    bridge::UNIT,
    bridge::CONFLICT,
    bridge::VIEW,
];

/// Reads a file of either form as a deal. A name that ends in `.uw.md` or `.uwx.md` says which
/// form it must be; under any other name, `uw_lite_version` marks a summary.
///
/// # Errors
/// As [`Document::read`] for a full deal; as [`Summary::read`] and [`Summary::compile`] for a
/// summary.
pub fn read(bytes: impl Into<Vec<u8>>, options: &ReadOptions) -> Result<Document, Refusal> {
    let source = options.admit_bytes(bytes.into())?;
    let name = source.name.as_deref().unwrap_or_default().to_ascii_lowercase();
    if name.ends_with(".uw.md") || (!name.ends_with(".uwx.md") && head::declares_lite(&source)) {
        Summary::from_source(source)?.compile()
    } else {
        Ok(Document::from_source(source)?)
    }
}

/// A Lite file that has no parsing error. Cloning one is cheap.
#[derive(Clone)]
pub struct Summary(Arc<Parsed>);

struct Parsed {
    /// The text, and the frontmatter's values.
    tape: Tape,
    /// The offset after the frontmatter.
    body: usize,
    fields: Vec<Field>,
}

impl Summary {
    /// Reads a summary's text. Lines end in LF or CRLF, and a byte-order mark may come first.
    ///
    /// # Errors
    /// Gives every fault of the frontmatter and of the anchored lines (Lite 5), or refuses a file
    /// that has data blocks.
    pub fn parse(text: impl Into<String>) -> Result<Self, Refusal> {
        Self::from_source(ReadOptions::new().admit_text(text.into())?)
    }

    /// Reads a file's bytes.
    ///
    /// # Errors
    /// As [`parse`](Self::parse), and refuses bytes that are not UTF-8.
    pub fn read(bytes: impl Into<Vec<u8>>, options: &ReadOptions) -> Result<Self, Refusal> {
        Self::from_source(options.admit_bytes(bytes.into())?)
    }

    /// The summary that `deal` was compiled from; `None` for a deal that was read from blocks.
    pub fn behind(deal: &Document) -> Option<Self> {
        Self::from_source(Arc::clone(&deal.tape.source.origin.as_ref()?.source)).ok()
    }

    fn from_source(source: Arc<Source>) -> Result<Self, Refusal> {
        if !fence::scan(&source.text, 0).is_empty() {
            // The full reader names the fault: the wrong extension, or both forms in one file.
            Document::from_source(Arc::clone(&source))?;
        }
        if source.text.len() > limits::LITE_BYTES {
            let message = limits::exceeded("the summary", limits::LITE_BYTES, "bytes");
            return Err(ParseErrorKind::Limit.at(source.locate(0..0), message).into());
        }
        let mut tape = Tape::new(Arc::clone(&source));
        let mut faults = Vec::new();
        let body = head::read(&mut tape, &mut faults);
        let fields = field::read_all(&source, body, &mut faults);
        if faults.is_empty() {
            Ok(Self(Arc::new(Parsed { tape, body, fields })))
        } else {
            Err(Refusal(Cause::Syntax(faults)))
        }
    }

    /// The frontmatter: an object of scalars.
    pub fn frontmatter(&self) -> Value<'_> {
        Value { tape: &self.0.tape, index: 0 }
    }

    /// The figures without their presentation (Lite 6).
    pub fn canonical_form(&self) -> CanonicalForm<'_> {
        CanonicalForm::of(&self.0.fields)
    }

    /// The summary in its one layout, with the same [`canonical_form`](Self::canonical_form): LF
    /// line ends, single spaces, `-` bullets and sorted attributes (Lite 7).
    pub fn render(&self) -> String {
        render::render(&self.0.tape.source, self.0.body, &self.0.fields)
    }

    /// What [`compile`](Self::compile) does with each field.
    ///
    /// # Errors
    /// As [`compile`](Self::compile).
    pub fn compilation(&self) -> Result<Compilation, Refusal> {
        self.compile().map(|_| Compilation::of(self.frontmatter(), &self.0.fields))
    }

    /// The full deal that the summary stands for (Lite 8). Its [`text`](Document::text) is a
    /// `.uwx.md` file; the locations of its values are in the summary.
    ///
    /// # Errors
    /// Gives every field that has no place in a full deal, and every missing part of the deal's
    /// identity.
    pub fn compile(&self) -> Result<Document, Refusal> {
        let refuse = |faults| Refusal(Cause::Bridge(self.clone(), faults));
        let outline = bridge::place(self.frontmatter(), &self.0.fields).map_err(refuse)?;
        Document::from_source(writer::write(self.frontmatter(), &outline))
            .map_err(|error| refuse(vec![error.finding().clone()]))
    }
}

impl fmt::Debug for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.0.fields.iter().map(|field| &field.path)).finish()
    }
}

/// Why a file gives no deal.
#[derive(Debug, Clone)]
pub struct Refusal(Cause);

#[derive(Debug, Clone)]
enum Cause {
    Reader(ParseError),
    Syntax(Vec<Finding>),
    Bridge(Summary, Vec<Finding>),
}

impl Refusal {
    /// Every fault, in the file's order. There is at least one.
    pub fn findings(&self) -> &[Finding] {
        match &self.0 {
            Cause::Reader(error) => std::slice::from_ref(error.finding()),
            Cause::Syntax(faults) | Cause::Bridge(_, faults) => faults,
        }
    }

    /// The refusal of the full reader, if the fault is not particular to Lite.
    pub fn parse_error(&self) -> Option<&ParseError> {
        if let Cause::Reader(error) = &self.0 { Some(error) } else { None }
    }

    /// The summary, if it was read but does not compile. It still has a canonical form.
    pub fn summary(&self) -> Option<&Summary> {
        if let Cause::Bridge(summary, _) = &self.0 { Some(summary) } else { None }
    }
}

impl From<ParseError> for Refusal {
    fn from(error: ParseError) -> Self {
        Self(Cause::Reader(error))
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((first, others)) = self.findings().split_first() else { return Ok(()) };
        first.fmt(f)?;
        if others.is_empty() { Ok(()) } else { write!(f, " (and {} more)", others.len()) }
    }
}

impl std::error::Error for Refusal {}
