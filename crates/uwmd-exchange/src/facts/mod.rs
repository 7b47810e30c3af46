//! What a loan quote, an offering memorandum or an appraisal says, each statement with its place
//! in the source (RFC 0129). Admission shows that the facts can be looked up, not that they are true.
//!
//! ```
//! use uwmd_exchange::facts::{Facts, Purpose, Sources};
//! use uwmd_parse::JsonFile;
//!
//! let quote = JsonFile::parse(
//!     r#"{
//!       "document_id": "quote:17", "artifact_kind": "quote", "as_of": "2026-11-02",
//!       "currency_code": "USD", "governing_documents": ["letter"],
//!       "facts": { "debt_structure.interest_rate": {
//!         "value": 0.0625, "source_ref": { "source": "letter", "locator": "p. 1" }
//!       } }
//!     }"#,
//! )?;
//! let read = |sources| Facts::read(&quote, Some(Purpose::LoanQuote), &sources);
//! assert!(read(Sources::new().with("letter")).is_ok());
//! assert!(read(Sources::new()).is_err_and(|faults| faults[0].code() == "DF-005"));
//! # Ok::<(), uwmd_parse::ParseError>(())
//! ```

mod admit;
mod projection;
mod purpose;
pub(crate) mod rules;
mod view;

use std::collections::HashSet;

pub use projection::{Entry, Outcome, Projection, Selection};
pub use purpose::Purpose;
use rules::{CARRIER, UNREADABLE};
use uwmd_parse::{Finding, ParseError, ParseErrorKind, Value};

use crate::carrier::{required_block, unless_faulty};
use crate::{Carrier, Profile, Term};

/// The source documents that the caller has, by their ids. Nothing is fetched.
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct Sources {
    ids: HashSet<String>,
    conflicting: HashSet<String>,
}

impl Sources {
    /// None.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a source.
    pub fn with(mut self, id: impl Into<String>) -> Self {
        self.ids.insert(id.into());
        self
    }

    /// Says that a source is known to contradict another. Facts that it governs are never projected.
    pub fn conflicting(mut self, id: impl Into<String>) -> Self {
        self.conflicting.insert(id.into());
        self
    }
}

/// An admitted fact document.
#[derive(Debug, Clone, Copy)]
pub struct Facts<'a> {
    purpose: Purpose,
    pub(crate) payload: Value<'a>,
    is_disputed: bool,
}

impl<'a> Facts<'a> {
    /// Admits a document. JSON needs its `purpose`; Markdown states its own, which must be that one.
    ///
    /// # Errors
    /// Gives every fault of structure and attribution.
    pub fn read(
        carrier: impl Into<Carrier<'a>>,
        purpose: Option<Purpose>,
        sources: &Sources,
    ) -> Result<Self, Vec<Finding>> {
        let (purpose, payload, metadata) = match carrier.into() {
            Carrier::Json(payload) => {
                let unknown = || vec![CARRIER.finding("JSON does not say its profile").at(payload)];
                (purpose.ok_or_else(unknown)?, payload, &[][..])
            }
            Carrier::Markdown(document) => match Profile::of(document) {
                Some(Profile::Facts(own)) if purpose.is_none_or(|it| it == own) => {
                    let payload = required_block(document, "document_facts", CARRIER)?;
                    (own, payload, &["_meta", "_notes", "_overrides"][..])
                }
                _ => {
                    let wanted = purpose.map_or("that of facts", |it| Profile::Facts(it).id());
                    let finding = CARRIER.finding(format!("the file's profile is not {wanted}"));
                    return Err(vec![
                        finding.at_member(document.frontmatter(), "document_profile"),
                    ]);
                }
            },
        };
        let mut facts = Self { purpose, payload, is_disputed: false };
        facts.is_disputed = facts.governing_documents().any(|id| sources.conflicting.contains(id));
        unless_faulty(Some(facts), admit::faults(payload, metadata, purpose, sources))
    }

    /// The refusal of a fact document that could not be parsed, under the profile's own code if
    /// its JSON is at fault.
    pub fn unreadable(error: &ParseError) -> Finding {
        let cause = error.finding();
        match (error.kind(), cause.location()) {
            (ParseErrorKind::MalformedJson | ParseErrorKind::MalformedBlock, Some(place)) => {
                let finding = UNREADABLE.finding(cause.message()).with_location(place.clone());
                cause.remedy().map(str::to_owned).into_iter().fold(finding, Finding::with_remedy)
            }
            _ => cause.clone(),
        }
    }

    /// What the source is.
    pub fn purpose(&self) -> Purpose {
        self.purpose
    }

    /// The document's id.
    pub fn id(&self) -> &'a str {
        self.text("document_id")
    }

    /// The id of the document that this one replaces.
    pub fn supersedes(&self) -> Option<&'a str> {
        self.payload.str_at("supersedes")
    }

    /// The ids of its sources.
    pub fn governing_documents(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.list("governing_documents").filter_map(Value::as_str)
    }

    /// The facts that have a field in a deal, sorted by that field's path.
    pub fn mapped(&self) -> Vec<(&'a str, Term<'a>)> {
        let facts = self.payload.get("facts").into_iter().flat_map(Value::members);
        let mut facts: Vec<_> = facts.map(|(path, term)| (path, Term(term))).collect();
        facts.sort_by_key(|fact| fact.0);
        facts
    }

    /// The other statements, such as an asking price, each with its label.
    pub fn unmapped(&self) -> impl Iterator<Item = (&'a str, Term<'a>)> + use<'a> {
        let entry = |it: Value<'a>| Some((it.str_at("label")?, Term(it.get("term")?)));
        self.list("unmapped_facts").filter_map(entry)
    }

    fn text(&self, name: &str) -> &'a str {
        self.payload.str_at(name).unwrap_or_default()
    }

    fn list(&self, name: &str) -> impl Iterator<Item = Value<'a>> + use<'a> {
        self.payload.get(name).into_iter().flat_map(Value::items)
    }
}
