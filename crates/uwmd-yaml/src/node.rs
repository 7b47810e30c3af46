//! The values that the subset can hold.

use std::borrow::Cow;
use std::ops::Range;

/// One `key: value` pair of a mapping.
#[derive(Debug, Clone, PartialEq)]
pub struct Entry<'a> {
    pub(crate) key: Cow<'a, str>,
    pub(crate) key_span: Range<usize>,
    pub(crate) value: Node<'a>,
}

impl<'a> Entry<'a> {
    /// The key, with quotes and escapes decoded.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// The bytes of the key as written.
    pub fn key_span(&self) -> Range<usize> {
        self.key_span.clone()
    }

    /// The value.
    pub fn value(&self) -> &Node<'a> {
        &self.value
    }
}

/// A value and its place in the text.
#[derive(Debug, Clone, PartialEq)]
pub struct Node<'a> {
    pub(crate) data: Data<'a>,
    pub(crate) span: Range<usize>,
}

impl<'a> Node<'a> {
    /// What the value is.
    pub fn data(&self) -> &Data<'a> {
        &self.data
    }

    /// The bytes of the value as written: with its quotes, without a comment. The span of a null
    /// that is written as nothing is empty and follows the colon or dash.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }
}

/// The content of a [`Node`]: one of the six kinds that JSON has.
#[derive(Debug, Clone, PartialEq)]
pub enum Data<'a> {
    /// `null`, `~` or nothing.
    Null,
    /// `true` or `false`.
    Bool(bool),
    /// A finite decimal number. Its spelling is the node's span.
    Number(f64),
    /// Text. Digits with a leading zero, such as the postal code `07302`, are text.
    String(Cow<'a, str>),
    /// Dash-prefixed items, or `[]`.
    Sequence(Vec<Node<'a>>),
    /// Indented entries, in the order written.
    Mapping(Vec<Entry<'a>>),
}
