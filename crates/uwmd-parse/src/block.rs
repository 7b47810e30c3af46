//! One fenced block.

use std::fmt;

use crate::fence::{self, Fence};
use crate::{Document, Location, Role, Span, Value};

/// What a block is to its section (Format 2.7).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BlockStatus {
    /// It is what the deal says now.
    Current,
    /// Its fence or its `_meta.lifecycle` marks it as superseded.
    Superseded,
    /// It is not marked, but a later block of the same section and variant takes its place.
    Overwritten,
}

pub(crate) struct BlockData {
    pub(crate) fence: Fence,
    /// The tape index of the fenced object.
    pub(crate) root: u32,
    pub(crate) status: BlockStatus,
}

/// A fenced JSON block, current or not.
#[derive(Clone, Copy)]
pub struct Block<'a> {
    pub(crate) document: &'a Document,
    pub(crate) ordinal: usize,
}

impl<'a> Block<'a> {
    fn data(self) -> &'a BlockData {
        &self.document.blocks[self.ordinal]
    }

    /// The opening line.
    #[doc(hidden)]
    pub fn head(self) -> &'a str {
        self.document.tape.text(self.data().fence.head)
    }

    /// The block's position among all blocks of the file, from 0.
    pub fn ordinal(self) -> usize {
        self.ordinal
    }

    /// The section id on the fence.
    pub fn section(self) -> &'a str {
        self.document.tape.text(self.data().fence.id)
    }

    /// The fence's `key=value` pairs after the section id, as written, repeats included.
    pub fn attributes(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        let Fence { id, head, .. } = self.data().fence;
        fence::attributes(self.document.tape.text(Span { start: id.end, end: head.end }))
    }

    /// The value of the fence attribute `key`; the last, if it is repeated.
    pub fn attribute(self, key: &str) -> Option<&'a str> {
        self.attributes().filter(|pair| pair.0 == key).map(|pair| pair.1).last()
    }

    /// The variant that the fence declares.
    pub fn variant(self) -> Option<&'a str> {
        self.attribute("variant")
    }

    /// The declared variant, or `default`: the block's key in a section with variants.
    pub fn variant_key(self) -> &'a str {
        self.variant().unwrap_or("default")
    }

    /// Whether the content is in fragments (Composition 3). An extension's members are its author's
    /// own, so there only the fence can say so.
    pub fn is_external(self) -> bool {
        self.attribute("external") == Some("true")
            || (!self.section().starts_with("x_") && self.content().at("external.parts").is_some())
    }

    /// The whole fenced object, `_meta` included.
    pub fn content(self) -> Value<'a> {
        Value { tape: &self.document.tape, index: self.data().root }
    }

    /// The `_meta` member, of whatever kind.
    pub fn meta(self) -> Option<Value<'a>> {
        self.content().get("_meta")
    }

    /// The role that `_role` declares (Format 2.8).
    ///
    /// # Errors
    /// Gives the value of a `_role` that is not one of the six, `null` included.
    pub fn role(self) -> Result<Option<Role>, Value<'a>> {
        let declared = self.content().get("_role");
        declared.map(|value| value.as_str().and_then(Role::from_id).ok_or(value)).transpose()
    }

    /// Whether the block is current or history.
    pub fn status(self) -> BlockStatus {
        self.data().status
    }

    /// Whether a closing fence comes before the end of the file.
    pub fn is_closed(self) -> bool {
        self.data().fence.close.is_some()
    }

    /// The Markdown between the previous block, or the frontmatter, and this one, as written.
    pub fn prose(self) -> &'a str {
        let previous = self.document.blocks[..self.ordinal].last();
        let start = previous.map_or(self.document.body, |block| block.fence.end());
        &self.document.text()[start..self.data().fence.head.start as usize]
    }

    /// The bytes from the opening fence to the end of the closing one.
    pub fn span(self) -> Span {
        let fence = &self.data().fence;
        Span::new(fence.head.start as usize..fence.end())
    }

    /// The opening fence line.
    pub fn location(self) -> Location {
        self.content().location()
    }
}

/// Two blocks are equal when they are the same block of the same document.
impl PartialEq for Block<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.document, other.document) && self.ordinal == other.ordinal
    }
}

impl Eq for Block<'_> {}

impl fmt::Debug for Block<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at {}", self.section(), self.location())
    }
}
