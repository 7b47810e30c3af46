//! From a package's links to a portfolio's edges, and never back (RFC 0018, 5).

use std::collections::{BTreeMap, HashMap};

use serde_json::json;
use uwmd_parse::{Finding, JsonFile};

use super::Portfolio;
use super::admit::VERSION;
use super::rules::UNBRIDGED;
use crate::edges::EdgeType;
use crate::package::{Manifest, Role};

/// Makes a portfolio of the links that mean something between entities too: `supports` and
/// `guarantees`. A member stands for itself, as a deal or a document, unless it is told otherwise.
#[derive(Debug, Clone)]
#[must_use]
pub struct Bridge<'a> {
    manifest: &'a Manifest,
    stand_ins: HashMap<&'a str, (&'a str, &'a str)>,
}

/// What a [`Bridge`] made.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Bridged {
    /// The text of a `.uwportfolio.json` file.
    pub text: String,
    /// A warning for each link whose ends are not of the types that its edge needs.
    pub left_out: Vec<Finding>,
}

impl<'a> Bridge<'a> {
    /// For one package.
    pub fn new(manifest: &'a Manifest) -> Self {
        Self { manifest, stand_ins: HashMap::new() }
    }

    /// Says that a member is the evidence for an entity, as a guaranty is for its borrower.
    pub fn entity(mut self, member: &'a str, entity_type: &'a str, entity_id: &'a str) -> Self {
        self.stand_ins.insert(member, (entity_id, entity_type));
        self
    }

    /// The portfolio. Each edge's provenance names the package and the two members.
    ///
    /// # Errors
    /// Gives the faults of the result, such as one id for two entities.
    pub fn build(&self) -> Result<Bridged, Vec<Finding>> {
        let (mut entities, mut edges, mut left_out) = (BTreeMap::new(), Vec::new(), Vec::new());
        for link in self.manifest.links() {
            let Some(kind) = EdgeType::from_id(link.kind()).filter(|it| it.ends.is_some()) else {
                continue;
            };
            let (members, name) = ([link.from(), link.to()], link.kind());
            let ends = members.map(|member| self.entity_of(member));
            if let Some((end, wanted)) = (0..2).find_map(|i| Some((i, kind.wants(i, ends[i].1)?))) {
                let message = format!("for `{name}`, `{}` must stand for a {wanted}", members[end]);
                left_out.push(UNBRIDGED.finding(message).with_location(link.location().clone()));
                continue;
            }
            entities.extend(ends.map(|(id, kind)| ((id, kind), json!({ "id": id, "type": kind }))));
            let locator = format!("{} {name} {}", members[0], members[1]);
            edges.push(json!({
                "id": format!("edge:{}", edges.len() + 1),
                "type": name,
                "from": ends[0].0,
                "to": ends[1].0,
                "provenance": [{ "source": self.manifest.id(), "locator": locator }],
            }));
        }
        let portfolio = json!({
            "portfolio_version": VERSION,
            "portfolio_id": self.manifest.id(),
            "entities": Vec::from_iter(entities.into_values()),
            "edges": edges,
        });
        let text = format!("{portfolio:#}\n");
        let file = JsonFile::parse(text.as_str()).map_err(|error| vec![error.finding().clone()])?;
        Portfolio::read(file.root())?;
        Ok(Bridged { text, left_out })
    }

    /// The id and type of the entity that a member stands for.
    fn entity_of(&self, member: &'a str) -> (&'a str, &'a str) {
        let is_deal =
            self.manifest.member(member).is_some_and(|it| it.role() == Role::Underwriting);
        let own = (member, if is_deal { "deal" } else { "document" });
        self.stand_ins.get(member).copied().unwrap_or(own)
    }
}
