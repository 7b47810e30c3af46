//! Where an envelope keeps its blocks (Envelope, "Model and current extensions").

use uwmd_parse::Value;

/// The members that the digest leaves out.
pub(super) const VOLATILE: [&str; 3] = ["generated_at", "generator", "semantic_digest"];
/// The lists that only grow.
pub(super) const LOGS: [&str; 3] = ["custom_calculations", "custom_scenarios", "pipeline_log"];
/// Every member that the standard names, in the order in which they are written.
pub(super) const MEMBERS: [&str; 12] = [
    "envelope_version",
    "format_version",
    "generated_at",
    "generator",
    "semantic_digest",
    "frontmatter",
    "sections",
    "pipeline_log",
    "custom_calculations",
    "custom_scenarios",
    "extensions",
    "superseded",
];
pub(super) const BLOCK_MEMBERS: [&str; 3] = ["annotation", "content", "prose"];

/// How a block is held.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Position<'a> {
    /// The one block of a section.
    Section,
    /// Under this key of a section.
    Variant(&'a str),
    Log(usize),
    /// The one block of an extension.
    Extension,
    /// At this index among an extension's variants.
    Peer(usize),
    History(usize),
}

/// A block of an envelope, and its place there.
#[derive(Clone, Copy)]
pub(super) struct Slot<'a> {
    pub(super) section: &'a str,
    pub(super) position: Position<'a>,
    pub(super) block: Value<'a>,
}

impl<'a> Slot<'a> {
    /// The variant that the block's fence declares.
    pub(super) fn variant(self) -> Option<&'a str> {
        self.block.str_at("annotation.variant")
    }

    pub(super) fn is_marked_superseded(self) -> bool {
        ["annotation.superseded", "content._meta.lifecycle.superseded"]
            .iter()
            .any(|path| self.block.at(path).and_then(Value::as_bool) == Some(true))
    }

    /// The member of the envelope that the block is under.
    pub(super) fn collection(self) -> &'a str {
        match self.position {
            Position::Section | Position::Variant(_) => "sections",
            Position::Log(_) => self.section,
            Position::Extension | Position::Peer(_) => "extensions",
            Position::History(_) => "superseded",
        }
    }

    /// The block's JSON Pointer.
    pub(super) fn pointer(self) -> String {
        let (collection, id) = (self.collection(), step(self.section));
        match self.position {
            Position::Section => format!("/{collection}/{id}"),
            Position::Variant(key) => format!("/{collection}/{id}/{}", step(key)),
            Position::Log(index) => format!("/{collection}/{index}"),
            Position::Extension => format!("/{collection}/{id}/block"),
            Position::Peer(index) => format!("/{collection}/{id}/blocks/{index}/block"),
            Position::History(index) => format!("/{collection}/{id}/{index}"),
        }
    }
}

/// A name as a step of a JSON Pointer (RFC 6901).
pub(super) fn step(name: &str) -> String {
    name.replace('~', "~0").replace('/', "~1")
}

/// The members of the object at `name`, if there is one.
pub(super) fn members<'a>(
    parent: Value<'a>,
    name: &str,
) -> impl Iterator<Item = (&'a str, Value<'a>)> + Clone + use<'a> {
    parent.get(name).into_iter().flat_map(Value::members)
}

/// Every block. It passes over what has the wrong shape, which is for admission to name.
pub(super) fn slots(root: Value<'_>) -> Vec<Slot<'_>> {
    let mut slots = Vec::new();
    let mut add = |section, position, block| slots.push(Slot { section, position, block });
    for (id, entry) in members(root, "sections") {
        // A variant may itself be called `annotation` or `content`.
        if entry.str_at("annotation.section").is_none()
            && entry.members().any(|(_, member)| member.at("annotation.section").is_some())
        {
            entry.members().for_each(|(key, block)| add(id, Position::Variant(key), block));
        } else {
            add(id, Position::Section, entry);
        }
    }
    for id in LOGS {
        for (index, block) in root.get(id).into_iter().flat_map(Value::items).enumerate() {
            add(id, Position::Log(index), block);
        }
    }
    for (id, entry) in members(root, "extensions") {
        entry.get("block").into_iter().for_each(|block| add(id, Position::Extension, block));
        let peers = entry.get("blocks").into_iter().flat_map(Value::items);
        for (index, block) in peers.filter_map(|peer| peer.get("block")).enumerate() {
            add(id, Position::Peer(index), block);
        }
    }
    for (id, history) in members(root, "superseded") {
        history.items().enumerate().for_each(|(at, block)| add(id, Position::History(at), block));
    }
    slots
}
