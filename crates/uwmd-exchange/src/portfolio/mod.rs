//! Portfolio profiles (Protocol XV): who owns, secures and guarantees what, across deals.
//!
//! ```
//! use uwmd_exchange::portfolio::Portfolio;
//! use uwmd_parse::JsonFile;
//!
//! let file = JsonFile::parse(
//!     r#"{
//!       "portfolio_version": "1.0",
//!       "entities": [{ "id": "acme", "type": "borrower" }, { "id": "elm", "type": "property" }],
//!       "edges": [{
//!         "id": "1", "type": "owns", "from": "acme", "to": "elm",
//!         "provenance": [{ "source": "deed.pdf" }]
//!       }]
//!     }"#,
//! )?;
//! let portfolio = Portfolio::read(file.root()).map_err(|faults| faults[0].to_string())?;
//! assert_eq!(portfolio.edges_of("elm").next().map(|edge| edge.from), Some("acme"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod admit;
mod bridge;
pub(crate) mod rules;

use std::collections::BTreeSet;

pub use bridge::{Bridge, Bridged};
use serde::{Serialize, Serializer};
use uwmd_parse::{Document, Finding, Value};

use crate::edges::{ENTITY_TYPES, EdgeType};

/// An admitted `.uwportfolio.json` file.
#[derive(Debug, Clone)]
pub struct Portfolio<'a> {
    root: Value<'a>,
    entities: Vec<Entity<'a>>,
    edges: Vec<Edge<'a>>,
}

/// A property, deal, borrower, loan or document, or something of a type that is not registered.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Entity<'a> {
    /// Its id, whose spelling means nothing.
    pub id: &'a str,
    /// Its type.
    pub kind: &'a str,
    /// All that is written of it.
    pub entry: Value<'a>,
}

/// A relationship. It serializes as it was written, with any members that are not understood.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Edge<'a> {
    /// Its id.
    pub id: &'a str,
    /// Its type, such as `owns`.
    pub kind: &'a str,
    /// The id of the entity that it leaves.
    pub from: &'a str,
    /// The id of the entity that it reaches.
    pub to: &'a str,
    /// All that is written of it.
    pub entry: Value<'a>,
}

impl<'a> Edge<'a> {
    /// Each document that says so, with the place in it.
    pub fn sources(&self) -> impl Iterator<Item = (&'a str, Option<&'a str>)> + use<'a> {
        let entries = self.entry.get("provenance").into_iter().flat_map(Value::items);
        entries.filter_map(|it| Some((it.str_at("source")?, it.str_at("locator"))))
    }
}

impl Serialize for Edge<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.entry.serialize(serializer)
    }
}

/// The types that a portfolio uses and the standard does not register. They are kept, unchecked.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Uninterpreted<'a> {
    /// Those of entities.
    pub entity_types: BTreeSet<&'a str>,
    /// Those of edges.
    pub edge_types: BTreeSet<&'a str>,
}

impl<'a> Portfolio<'a> {
    /// Admits a portfolio.
    ///
    /// # Errors
    /// Gives every fault, each at its line.
    pub fn read(root: Value<'a>) -> Result<Self, Vec<Finding>> {
        admit::portfolio(root)
    }

    /// The entities, in the order written.
    pub fn entities(&self) -> &[Entity<'a>] {
        &self.entities
    }

    /// The edges, in the order written.
    pub fn edges(&self) -> &[Edge<'a>] {
        &self.edges
    }

    /// The edges that leave or reach an entity.
    pub fn edges_of(&self, id: &str) -> impl Iterator<Item = &Edge<'a>> {
        self.edges.iter().filter(move |edge| edge.from == id || edge.to == id)
    }

    /// The types that no rule applies to.
    pub fn uninterpreted(&self) -> Uninterpreted<'a> {
        let entities = self.entities.iter().map(|entity| entity.kind);
        let edges = self.edges.iter().map(|edge| edge.kind);
        Uninterpreted {
            entity_types: entities.filter(|kind| !ENTITY_TYPES.contains(kind)).collect(),
            edge_types: edges.filter(|kind| EdgeType::from_id(kind).is_none()).collect(),
        }
    }

    /// The fault, unless the entity `id` has the `deal_id` of `deal`.
    pub fn confirm(&self, id: &str, deal: &Document) -> Option<Finding> {
        let Some(Entity { entry, .. }) = self.entities.iter().find(|entity| entity.id == id) else {
            let finding = rules::DEAL.finding(format!("there is no entity `{id}`"));
            return Some(finding.at_member(self.root, "entities"));
        };
        let own = deal.frontmatter().get("deal_id");
        if entry.str_at("deal_id").is_some_and(|it| Some(it) == own.and_then(Value::as_str)) {
            return None;
        }
        let finding = rules::DEAL.finding(format!("`{id}` does not have its deal's `deal_id`"));
        let place = own.unwrap_or(deal.frontmatter()).location();
        Some(finding.at_member(*entry, "deal_id").with_related(place, "the deal's"))
    }
}
