//! The flat tape: every value of a file, in the order written, as one array of small nodes.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use crate::location::Source;
use crate::wide::Wide;
use crate::{Kind, Location, Span};

/// The node is an object's member: `key` is the offset of its name.
pub(crate) const MEMBER: u8 = 1;
/// The name is in [`Tape::decoded`], not between two quotes of the text.
pub(crate) const DECODED_KEY: u8 = 2;
/// The string is in [`Tape::decoded`], not between two quotes of the text.
pub(crate) const DECODED_STRING: u8 = 4;
/// The boolean is true.
pub(crate) const TRUE: u8 = 8;

/// One value. A container's children follow it, each before its own children.
#[derive(Clone, Copy)]
pub(crate) struct Node {
    pub(crate) span: Span,
    /// The index after this node's last descendant.
    pub(crate) next: u32,
    pub(crate) place: Place,
    pub(crate) kind: Kind,
}

/// How a node is known to its parent, with the node's flags.
#[derive(Clone, Copy, Default)]
#[repr(Rust, packed)]
pub(crate) struct Place {
    /// For a member, the offset of its name as written; for an item, its index.
    pub(crate) key: u32,
    /// The name's length. That of a decoded name may be left at zero.
    pub(crate) key_len: u16,
    pub(crate) flags: u8,
}

impl Node {
    #[inline]
    pub(crate) fn has(&self, flag: u8) -> bool {
        self.place.flags & flag != 0
    }
}

/// A top-level value, and what a finding about it is filed under.
pub(crate) struct Root {
    pub(crate) node: u32,
    pub(crate) owner: Owner,
    /// The line that opens the block or the frontmatter.
    pub(crate) head: Span,
}

#[derive(Clone, Copy)]
pub(crate) enum Owner {
    Frontmatter,
    Section(Span),
    /// A JSON file beside a deal.
    Nothing,
}

pub(crate) struct Tape {
    pub(crate) source: Arc<Source>,
    pub(crate) nodes: Vec<Node>,
    pub(crate) roots: Vec<Root>,
    /// Text that differs from its spelling: where it is written, and where in `arena` it is
    /// decoded. Sorted by the former.
    decoded: Vec<(Span, Span)>,
    arena: String,
    /// Built for the first finding: a deal with none never pays for it.
    parents: OnceLock<Vec<u32>>,
    pub(crate) wide: Wide,
}

impl Tape {
    pub(crate) fn new(source: Arc<Source>) -> Self {
        Self {
            // Indented JSON has about one value in 32 bytes.
            nodes: Vec::with_capacity(source.text.len() / 32),
            source,
            roots: Vec::new(),
            decoded: Vec::new(),
            arena: String::new(),
            parents: OnceLock::new(),
            wide: Wide::default(),
        }
    }

    /// Appends a node without children and gives its index.
    #[inline]
    pub(crate) fn push(&mut self, kind: Kind, span: Range<usize>, place: Place) -> usize {
        let index = self.nodes.len();
        self.nodes.push(Node { span: Span::new(span), next: index as u32 + 1, place, kind });
        index
    }

    /// Makes every node after the container at `index` its descendant.
    #[inline]
    pub(crate) fn close(&mut self, index: usize, end: usize) {
        let next = self.nodes.len() as u32;
        let node = &mut self.nodes[index];
        (node.next, node.span.end) = (next, end as u32);
    }

    /// Records what the name or string at `written` stands for. Calls come in the text's order.
    pub(crate) fn decode(&mut self, written: Range<usize>, text: &str) {
        let start = self.arena.len();
        self.arena.push_str(text);
        self.decoded.push((Span::new(written), Span::new(start..self.arena.len())));
    }

    fn decoded_at(&self, start: u32) -> (Span, &str) {
        let (written, text) = self.decoded[self.decoded.partition_point(|d| d.0.start < start)];
        (written, &self.arena[text.range()])
    }

    #[inline]
    pub(crate) fn text(&self, span: Span) -> &str {
        &self.source.text[span.range()]
    }

    #[inline]
    pub(crate) fn string(&self, node: &Node) -> &str {
        if node.has(DECODED_STRING) {
            return self.decoded_at(node.span.start).1;
        }
        self.text(Span { start: node.span.start + 1, end: node.span.end - 1 })
    }

    /// A member's name, and where it is written.
    #[inline]
    pub(crate) fn key(&self, node: &Node) -> (Span, &str) {
        let start = node.place.key;
        if node.has(DECODED_KEY) {
            return self.decoded_at(start);
        }
        let end = start + u32::from(node.place.key_len) + 2;
        (Span { start, end }, self.text(Span { start: start + 1, end: end - 1 }))
    }

    pub(crate) fn root_of(&self, index: u32) -> &Root {
        &self.roots[self.roots.partition_point(|root| root.node <= index) - 1]
    }

    pub(crate) fn parent_of(&self, index: u32) -> Option<u32> {
        let parents = self.parents.get_or_init(|| {
            let mut parents = vec![u32::MAX; self.nodes.len()];
            for (parent, node) in (0..).zip(&self.nodes) {
                let mut child = parent + 1;
                while child < node.next {
                    parents[child as usize] = parent;
                    child = self.nodes[child as usize].next;
                }
            }
            parents
        });
        Some(parents[index as usize]).filter(|&parent| parent != u32::MAX)
    }

    pub(crate) fn locate(&self, span: Span) -> Location {
        self.source.locate(span.range())
    }
}
