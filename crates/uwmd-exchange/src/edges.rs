//! The one registry of edge types, for packages and portfolios (RFC 0018, 5).

/// The entity types of Protocol XV.1.
pub(crate) const ENTITY_TYPES: [&str; 5] = ["property", "deal", "borrower", "loan", "document"];

/// A registered type of edge.
pub(crate) struct EdgeType {
    id: &'static str,
    /// Whether it may link the members of a package.
    pub(crate) links_members: bool,
    /// If it may relate entities, the type of each end; `None` is any.
    pub(crate) ends: Option<[Option<&'static str>; 2]>,
}

const fn entities(id: &'static str, from: &'static str, to: &'static str) -> EdgeType {
    EdgeType { id, links_members: false, ends: Some([Some(from), Some(to)]) }
}

const fn members(id: &'static str) -> EdgeType {
    EdgeType { id, links_members: true, ends: None }
}

const REGISTRY: &[EdgeType] = &[
    entities("owns", "borrower", "property"),
    entities("borrows_against", "borrower", "property"),
    entities("secures", "property", "loan"),
    EdgeType { id: "related_to", links_members: false, ends: Some([None, None]) },
    members("abstracts"),
    members("amends"),
    members("supersedes"),
    members("contributes_to"),
    EdgeType { links_members: true, ..entities("guarantees", "borrower", "loan") },
    EdgeType { ends: Some([Some("document"), None]), ..members("supports") },
];

impl EdgeType {
    pub(crate) fn from_id(id: &str) -> Option<&'static Self> {
        REGISTRY.iter().find(|it| it.id == id)
    }

    /// The type that the end (0 or 1) must have, if `found` is another. An extension type is outside
    /// the registry's vocabulary, so it breaks no constraint.
    pub(crate) fn wants(&self, end: usize, found: &str) -> Option<&'static str> {
        self.ends?[end].filter(|&wanted| wanted != found && ENTITY_TYPES.contains(&found))
    }
}
