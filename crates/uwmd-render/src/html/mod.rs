//! The report: one HTML file that runs no script and fetches nothing.

mod appendix;
mod bars;
mod checks;
mod exhibits;
mod findings;
mod page;
mod plot;
mod provenance;
mod table;
mod text;

use askama::Template;
use uwmd_calc::CalcError;
use uwmd_calc::sensitivity::Table;
use uwmd_integrity::Digest;
use uwmd_parse::{Date, Document, Value};
use uwmd_verify::Report;
use uwmd_verify::protocol::{Category, ProtocolError};

use crate::Plain;
use crate::safe::is_active;

/// The longest list or table, after which the rest is counted.
const MOST_ROWS: usize = 120;

/// A verification as a page to attach to a credit memo.
///
/// ```
/// use uwmd_parse::Document;
/// use uwmd_render::Html;
/// use uwmd_verify::{Options, verify};
///
/// let deal = Document::parse("---\nuw_version: \"3.0\"\ndeal_name: Smith & Sons\n---\n")?;
/// let report = verify(&deal, &Options::new());
/// let page = Html::new(&deal, &report).file("smith.uwx.md", deal.text().as_bytes()).render()?;
/// assert!(page.contains("<h1>Smith &#38; Sons</h1>"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Html<'a> {
    report: &'a Report,
    record: Option<&'a Document>,
    whole: Option<&'a Document>,
    file: Option<(&'a str, Digest)>,
    day: Option<Date>,
    grids: Vec<(Value<'a>, Table)>,
}

impl<'a> Html<'a> {
    /// The page for `deal`, given the `report` of verifying it.
    pub fn new(deal: &'a Document, report: &'a Report) -> Self {
        Self { record: Some(deal), whole: Some(deal), ..Self::unreadable(report) }
    }

    /// The page for a file that could not be read as a deal, which says why.
    pub fn unreadable(report: &'a Report) -> Self {
        Self { report, record: None, whole: None, file: None, day: None, grids: Vec::new() }
    }

    /// For a deal that is kept in parts: takes the figures from `whole`, its assembly.
    pub fn assembled(self, whole: &'a Document) -> Self {
        Self { whole: Some(whole), ..self }
    }

    /// Names the file that was verified, with the SHA-256 digest of its bytes.
    pub fn file(self, name: &'a str, bytes: &[u8]) -> Self {
        Self { file: Some((name, Digest::of_bytes(bytes))), ..self }
    }

    /// States the day of the verification.
    pub fn dated(self, day: Date) -> Self {
        Self { day: Some(day), ..self }
    }

    /// Adds a sensitivity grid, to be worked out over the deal (Protocol VIII.7.1).
    ///
    /// # Errors
    /// The refusals of Protocol VIII.7.4.
    pub fn grid(mut self, declaration: Value<'a>) -> Result<Self, CalcError> {
        self.grids.push((declaration, Table::read(declaration)?));
        Ok(self)
    }

    /// The whole file.
    ///
    /// # Errors
    /// As [`summary`](crate::summary).
    pub fn render(&self) -> Result<String, ProtocolError> {
        let markup = page::Page::of(self)?.render().map_err(|cause| {
            ProtocolError::new(Category::Render, "PROTO-RENDER-FAILED", cause.to_string())
        })?;
        // The templates have no control character but the line break, so any other is a deal's.
        let mut safe = String::with_capacity(markup.len() + 1);
        for line in markup.split('\n').map(|line| line.trim_matches(' ')) {
            match line.contains(is_active) {
                true => safe += &Plain(line).to_string(),
                false => safe += line,
            }
            safe.extend((!line.is_empty()).then_some('\n'));
        }
        Ok(safe)
    }
}
