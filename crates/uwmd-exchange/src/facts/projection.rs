//! `record-facts-v1`: which facts could go into a deal (RFC 0129, 4). Nothing is written.

use std::collections::{BTreeMap, BTreeSet};

use serde::ser::{Serialize, SerializeMap, Serializer};
use uwmd_parse::{Document, Value};

use super::Facts;
use crate::carrier::agree;
use crate::{Profile, Term};

/// The deal, the currency and the facts that the caller means. None of them has a default.
#[derive(Debug, Clone)]
#[must_use]
pub struct Selection<'a> {
    deal_id: &'a str,
    currency_code: &'a str,
    targets: BTreeMap<&'a str, BTreeSet<Option<&'a str>>>,
}

impl<'a> Selection<'a> {
    /// No facts yet.
    pub fn new(deal_id: &'a str, currency_code: &'a str) -> Self {
        Self { deal_id, currency_code, targets: BTreeMap::new() }
    }

    /// Asks for the fact at `path`, for the block of exactly this variant. `None` is the block that
    /// declares none.
    pub fn fact(mut self, path: &'a str, variant: Option<&'a str>) -> Self {
        self.targets.entry(path).or_default().insert(variant);
        self
    }
}

/// What can be done with a fact.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// The deal lacks it, and it may be written there.
    Candidate,
    /// The deal says the same.
    NoOp,
    /// There is nothing to write, or nowhere to write it.
    Omission,
    /// Something disagrees, and a person must decide.
    Conflict,
}

/// One fact of a [`Projection`].
#[derive(Debug, Clone, serde::Serialize)]
#[non_exhaustive]
pub struct Entry<'a> {
    /// The field's path, or an unmapped fact's label.
    pub path: &'a str,
    /// The variant that was asked for.
    pub variant: Option<&'a str>,
    /// What the source says.
    pub value: Option<Value<'a>>,
    /// The id of the source.
    pub source: Option<&'a str>,
    /// Where in the source.
    pub locator: Option<&'a str>,
    /// What can be done with it.
    #[serde(skip)]
    pub outcome: Outcome,
    /// Why, in words.
    pub reason: String,
}

/// Every fact that a document states or a selection asks for, sorted by path, and then the unmapped
/// ones. It serializes as `projection`, `candidates`, `no_ops`, `omissions` and `conflicts`.
#[derive(Debug, Clone)]
pub struct Projection<'a>(Vec<Entry<'a>>);

impl<'a> Projection<'a> {
    /// The facts.
    pub fn entries(&self) -> &[Entry<'a>] {
        &self.0
    }
}

impl Serialize for Projection<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("projection", "record-facts-v1")?;
        for (name, outcome) in [
            ("candidates", Outcome::Candidate),
            ("no_ops", Outcome::NoOp),
            ("omissions", Outcome::Omission),
            ("conflicts", Outcome::Conflict),
        ] {
            let entries: Vec<_> = self.0.iter().filter(|it| it.outcome == outcome).collect();
            map.serialize_entry(name, &entries)?;
        }
        map.end()
    }
}

impl<'a> Facts<'a> {
    /// Compares the selected facts with `deal`. No conflict is ever decided.
    pub fn project(&self, deal: &Document, selection: &Selection<'a>) -> Projection<'a> {
        let facts: BTreeMap<_, _> = self.mapped().into_iter().collect();
        let obstacle = self.obstacle(deal, selection);
        let omitted = |reason: &str| (Outcome::Omission, reason.to_owned());
        let mut entries = Vec::new();
        let paths: BTreeSet<_> = facts.keys().chain(selection.targets.keys()).copied().collect();
        for path in paths {
            let term = facts.get(path).copied();
            let Some(variants) = selection.targets.get(path) else {
                entries.push(entry(path, None, term, omitted("it was not selected")));
                continue;
            };
            for &variant in variants {
                let judged = match (term.and_then(Term::value), &obstacle) {
                    (None, _) => match term.and_then(Term::absence) {
                        Some(absence) => omitted(&format!("its status is {}", absence.id())),
                        None => omitted("the document has no such fact"),
                    },
                    (_, Some(obstacle)) => (Outcome::Conflict, obstacle.clone()),
                    (Some(value), None) => compare(deal, path, variant, value),
                };
                entries.push(entry(path, variant, term, judged));
            }
        }
        let unmapped = |(label, term)| entry(label, None, Some(term), omitted("it has no field"));
        entries.extend(self.unmapped().map(unmapped));
        Projection(entries)
    }

    /// What keeps every fact out of the deal.
    fn obstacle(&self, deal: &Document, selection: &Selection<'_>) -> Option<String> {
        let (head, currency) = (deal.frontmatter(), self.text("currency_code"));
        Some(if self.text("artifact_kind") == "amendment" {
            "an amendment is for a person to apply".to_owned()
        } else if self.is_disputed {
            "the governing documents conflict".to_owned()
        } else if Profile::of(deal) != Some(Profile::Deal) {
            "the destination is not a deal".to_owned()
        } else if head.str_at("deal_id") != Some(selection.deal_id) {
            format!("the deal's id is not {}", selection.deal_id)
        } else if selection.currency_code != currency {
            format!("the facts are in {currency}, not {}", selection.currency_code)
        } else if head.str_at("currency_code") != Some(currency) {
            format!("the deal does not state that its currency is {currency}")
        } else {
            return None;
        })
    }
}

fn compare(
    deal: &Document,
    path: &str,
    variant: Option<&str>,
    new: Value<'_>,
) -> (Outcome, String) {
    let (section, field) = path.split_once('.').unwrap_or_default();
    let Some(block) = deal.current(section).find(|block| block.variant() == variant) else {
        let which = variant.map_or("without a variant".to_owned(), |it| format!("`{it}`"));
        return (Outcome::Omission, format!("the deal has no `{section}` block {which}"));
    };
    if block.is_external() {
        return (Outcome::Omission, format!("the deal's `{section}` is in other files"));
    }
    match block.content().stated(field) {
        None => (Outcome::Candidate, "the deal does not state it".to_owned()),
        Some(old) if agree(old, new) => (Outcome::NoOp, "the deal says the same".to_owned()),
        Some(old) => (Outcome::Conflict, format!("the deal says {old} at {}", old.location())),
    }
}

fn entry<'a>(
    path: &'a str,
    variant: Option<&'a str>,
    term: Option<Term<'a>>,
    (outcome, reason): (Outcome, String),
) -> Entry<'a> {
    let (source, locator) = (term.and_then(Term::source), term.and_then(Term::locator));
    Entry { path, variant, value: term.and_then(Term::value), source, locator, outcome, reason }
}
