//! The cursor over a file's values.

use std::fmt::{self, Write};

use serde::{Serialize, Serializer};

use crate::tape::{DECODED_KEY, MEMBER, Node, Owner, TRUE, Tape};
use crate::{Location, Span, number, wide};

/// The six kinds of JSON value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    /// `null`
    Null,
    /// `true` or `false`
    Bool,
    /// A number, always finite.
    Number,
    /// Text.
    String,
    /// A list.
    Array,
    /// Named members.
    Object,
}

impl fmt::Display for Kind {
    /// The kind with its article, for a message: "a number".
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Null => "null",
            Self::Bool => "a boolean",
            Self::Number => "a number",
            Self::String => "text",
            Self::Array => "a list",
            Self::Object => "an object",
        })
    }
}

/// A value of the frontmatter, of a block or of a [`JsonFile`](crate::JsonFile).
///
/// Absent, `null`, zero and the wrong type stay apart: a lookup gives `None` only for what is
/// absent, and an `as_` method gives `None` only for another kind.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    pub(crate) tape: &'a Tape,
    pub(crate) index: u32,
}

impl<'a> Value<'a> {
    #[inline]
    fn node(self) -> &'a Node {
        &self.tape.nodes[self.index as usize]
    }

    /// Which kind of value this is.
    #[inline]
    pub fn kind(self) -> Kind {
        self.node().kind
    }

    /// Whether this is `null`.
    pub fn is_null(self) -> bool {
        self.kind() == Kind::Null
    }

    /// Whether this is an object.
    pub fn is_object(self) -> bool {
        self.kind() == Kind::Object
    }

    /// Whether this is an array.
    pub fn is_array(self) -> bool {
        self.kind() == Kind::Array
    }

    /// The boolean, if this is one.
    pub fn as_bool(self) -> Option<bool> {
        (self.kind() == Kind::Bool).then(|| self.node().has(TRUE))
    }

    /// The number, if this is one. It is finite.
    #[inline]
    pub fn as_f64(self) -> Option<f64> {
        (self.kind() == Kind::Number).then(|| number::parse(self.raw()))?
    }

    /// The decoded text, if this is a string.
    #[inline]
    pub fn as_str(self) -> Option<&'a str> {
        (self.kind() == Kind::String).then(|| self.tape.string(self.node()))
    }

    /// The decimal places that a number is written with (Protocol VIII.5.1): four for `0.0550`,
    /// five for `1.200e-2`.
    pub fn decimals(self) -> Option<u32> {
        (self.kind() == Kind::Number).then(|| number::decimals(self.raw()))
    }

    /// What to write in place of text that is a figure, a date or a quotation in a person's own
    /// spelling: `0.065` for `"6.5%"`. A date that can be read in two ways gives both.
    #[doc(hidden)]
    pub fn respelt(self) -> Option<String> {
        crate::respell::respell(self.as_str()?)
    }

    /// The value exactly as written.
    #[inline]
    pub fn raw(self) -> &'a str {
        self.tape.text(self.span())
    }

    /// An array's items or an object's values, in the order written; nothing for a scalar.
    #[inline]
    pub fn children(self) -> Children<'a> {
        Children { tape: self.tape, next: self.index + 1, end: self.node().next }
    }

    /// An array's items; nothing for any other kind.
    pub fn items(self) -> Children<'a> {
        self.children_if(Kind::Array)
    }

    /// An object's names and values, in the order written; nothing for any other kind.
    #[inline]
    pub fn members(self) -> impl Iterator<Item = (&'a str, Value<'a>)> + Clone {
        self.children_if(Kind::Object).map(|member| (member.tape.key(member.node()).1, member))
    }

    #[inline]
    fn children_if(self, kind: Kind) -> Children<'a> {
        let children = self.children();
        if self.kind() == kind { children } else { Children { end: 0, ..children } }
    }

    /// The member called `name`, if this is an object that has one.
    pub fn get(self, name: &str) -> Option<Value<'a>> {
        let mut members = self.children_if(Kind::Object);
        let found = members.by_ref().take(wide::NARROW).find(|member| {
            let (node, length) = (member.node(), usize::from(member.node().place.key_len));
            (length == name.len() || (length == 0 && node.has(DECODED_KEY)))
                && self.tape.key(node).1 == name
        });
        found.or_else(|| members.next().and_then(|_| self.tape.wide.get(self, name)))
    }

    /// The value at a field path such as `units[7].current_rent` (Format 3.4). A list is walked
    /// from its start: to visit every row, use [`items`](Self::items).
    pub fn at(self, path: &str) -> Option<Value<'a>> {
        if !path.bytes().any(|byte| matches!(byte, b'.' | b'[')) {
            return self.get(path);
        }
        path.split('.').try_fold(self, |value, step| {
            let mut parts = step.split('[');
            let start = match parts.next()? {
                "" if !step.is_empty() => value,
                name => value.get(name)?,
            };
            parts.try_fold(start, |array, index| {
                array.items().nth(index.strip_suffix(']')?.parse().ok()?)
            })
        })
    }

    /// The value at `path`, unless it is absent or `null`.
    pub fn stated(self, path: &str) -> Option<Value<'a>> {
        self.at(path).filter(|value| !value.is_null())
    }

    /// The number at `path`, if there is one.
    pub fn number_at(self, path: &str) -> Option<f64> {
        self.at(path)?.as_f64()
    }

    /// The text at `path`, if there is some.
    pub fn str_at(self, path: &str) -> Option<&'a str> {
        self.at(path)?.as_str()
    }

    /// This value's name, if it is an object's member.
    #[inline]
    pub fn key(self) -> Option<&'a str> {
        self.node().has(MEMBER).then(|| self.tape.key(self.node()).1)
    }

    /// The object or array that holds this value.
    pub fn parent(self) -> Option<Value<'a>> {
        self.tape.parent_of(self.index).map(|index| Self { index, ..self })
    }

    /// The field path from the root of the block or frontmatter, such as `tranches[2].position`.
    /// It is empty for the root.
    pub fn path(self) -> String {
        let Some(parent) = self.parent() else { return String::new() };
        let mut path = parent.path();
        // Writing to a string cannot fail.
        let _ = match self.key() {
            Some(name) if parent.parent().is_none() => path.write_str(name),
            Some(name) => write!(path, ".{name}"),
            None => write!(path, "[{}]", { self.node().place.key }),
        };
        path
    }

    /// The id of the section that holds this value, or `frontmatter`.
    pub fn section(self) -> Option<&'a str> {
        match self.tape.root_of(self.index).owner {
            Owner::Frontmatter => Some("frontmatter"),
            Owner::Section(id) => Some(self.tape.text(id)),
            Owner::Nothing => None,
        }
    }

    /// The bytes of [`raw`](Self::raw). No two values of a file that are written out share one.
    #[inline]
    pub fn span(self) -> Span {
        self.node().span
    }

    /// Where to point a reader: at a scalar, at the name of a collection, or at the line that
    /// opens a block.
    pub fn location(self) -> Location {
        let node = self.node();
        let root = self.tape.root_of(self.index);
        let is_collection = matches!(node.kind, Kind::Array | Kind::Object);
        self.tape.locate(if root.node == self.index {
            root.head
        } else if node.has(MEMBER) && (is_collection || node.span.range().is_empty()) {
            self.tape.key(node).0
        } else {
            node.span
        })
    }

    /// The place of this value's name, if it is an object's member.
    pub fn key_location(self) -> Option<Location> {
        self.node().has(MEMBER).then(|| self.tape.locate(self.tape.key(self.node()).0))
    }
}

/// Shows the value in a message: a scalar as written, cut short if long; a collection by its kind.
/// `{:#}` is for a value that is at fault, and adds what was perhaps meant: `0.065` for `"6.5%"`.
impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const LONGEST: usize = 60;
        match (self.kind(), self.raw().char_indices().nth(LONGEST)) {
            (Kind::Array, _) if self.children().next().is_none() => f.write_str("an empty list"),
            (kind @ (Kind::Null | Kind::Array | Kind::Object), _) => kind.fmt(f),
            (_, Some((cut, _))) => write!(f, "{}…", &self.raw()[..cut]),
            (_, None) => match f.alternate().then(|| self.respelt()).flatten() {
                Some(meant) => write!(f, "{} (perhaps {meant})", self.raw()),
                None => f.write_str(self.raw()),
            },
        }
    }
}

impl fmt::Debug for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.raw())
    }
}

impl Serialize for Value<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.kind() {
            Kind::Null => serializer.serialize_unit(),
            Kind::Bool => serializer.serialize_bool(self.node().has(TRUE)),
            Kind::Number => self.as_f64().map(crate::Figure).serialize(serializer),
            Kind::String => serializer.serialize_str(self.tape.string(self.node())),
            Kind::Array => serializer.collect_seq(self.items()),
            Kind::Object => serializer.collect_map(self.members()),
        }
    }
}

/// The values directly inside an array or object.
#[derive(Clone)]
pub struct Children<'a> {
    tape: &'a Tape,
    next: u32,
    end: u32,
}

impl<'a> Iterator for Children<'a> {
    type Item = Value<'a>;

    #[inline]
    fn next(&mut self) -> Option<Value<'a>> {
        (self.next < self.end).then(|| {
            let value = Value { tape: self.tape, index: self.next };
            self.next = value.node().next;
            value
        })
    }
}
