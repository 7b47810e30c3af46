//! A JSON value that can be rearranged, and that prints every untouched byte as it was read.

use std::fmt::{self, Display, Formatter};

use uwmd_parse::{Kind, Value};

use crate::splice::quoted;

#[derive(Clone)]
pub(super) enum Node {
    /// A scalar, as it is spelt.
    Leaf(String),
    Branch(Branch),
}

/// An object or an array.
#[derive(Clone)]
pub(super) struct Branch {
    is_object: bool,
    pub(super) entries: Vec<Entry>,
    /// The white space before an entry that is added.
    lead: String,
    /// The white space before the closing bracket.
    tail: String,
}

/// A member, or an item with no name.
#[derive(Clone)]
pub(super) struct Entry {
    lead: String,
    name: String,
    /// The name as it is spelt, and all up to the value.
    head: String,
    pub(super) value: Node,
    /// The white space before the comma.
    trail: String,
}

impl Node {
    /// `text` is the file that `value` is from.
    pub(super) fn read(text: &str, value: Value<'_>) -> Self {
        match value.kind() {
            Kind::Object | Kind::Array => Self::Branch(Branch::read(text, value)),
            _ => Self::Leaf(value.raw().to_owned()),
        }
    }

    pub(super) fn text(text: &str) -> Self {
        Self::Leaf(quoted(text))
    }

    /// `null`, `true` or `false`.
    pub(super) fn word(word: impl ToString) -> Self {
        Self::Leaf(word.to_string())
    }

    /// An object on one line.
    pub(super) fn object(members: impl IntoIterator<Item = (&'static str, Self)>) -> Self {
        let mut object = Branch::empty(true, " ".to_owned(), " ".to_owned());
        members.into_iter().for_each(|(name, value)| object.push(Entry::new(name, value)));
        Self::Branch(object)
    }

    pub(super) fn as_text(&self) -> Option<String> {
        let Self::Leaf(raw) = self else { return None };
        serde_json::from_str(raw).ok()
    }

    pub(super) fn is(&self, word: &str) -> bool {
        matches!(self, Self::Leaf(raw) if raw == word)
    }

    pub(super) fn is_number(&self) -> bool {
        matches!(self, Self::Leaf(raw) if raw.parse::<f64>().is_ok())
    }

    /// Whether both say the same, however they spell a scalar.
    pub(super) fn agrees(&self, other: &Self) -> bool {
        let (a, b) = (self.to_string(), other.to_string());
        a == b || a.parse::<f64>().is_ok_and(|a| b.parse() == Ok(a))
    }

    pub(super) fn as_object(&mut self) -> Option<&mut Branch> {
        match self {
            Self::Branch(branch) if branch.is_object => Some(branch),
            _ => None,
        }
    }

    /// Moves every line from one depth to another. No JSON string holds a raw line end.
    fn indent(&mut self, from: &str, to: &str) {
        let Self::Branch(branch) = self else { return };
        let shift = |space: &mut String| {
            let line =
                space.rfind('\n').map(|at| at + 1).filter(|&at| space[at..].starts_with(from));
            line.into_iter().for_each(|at| space.replace_range(at..at + from.len(), to));
        };
        shift(&mut branch.lead);
        shift(&mut branch.tail);
        for entry in &mut branch.entries {
            shift(&mut entry.lead);
            entry.value.indent(from, to);
        }
    }
}

impl Entry {
    pub(super) fn new(name: &str, value: Node) -> Self {
        let head = format!("{}: ", quoted(name));
        Self { lead: String::new(), name: name.to_owned(), head, value, trail: String::new() }
    }

    pub(super) fn item(value: Node) -> Self {
        Self { head: String::new(), ..Self::new("", value) }
    }

    pub(super) fn name(&self) -> &str {
        &self.name
    }

    pub(super) fn rename(&mut self, name: &str) {
        if self.name != name {
            let colon = self.head.rfind('"').map_or(0, |quote| quote + 1);
            self.head.replace_range(..colon, &quoted(name));
            name.clone_into(&mut self.name);
        }
    }
}

/// The indentation that `space` ends in, if it starts a line.
fn indentation(space: &str) -> Option<&str> {
    space.rsplit_once('\n').map(|(_, indentation)| indentation)
}

impl Branch {
    fn empty(is_object: bool, lead: String, tail: String) -> Self {
        Self { is_object, entries: Vec::new(), lead, tail }
    }

    pub(super) fn read(text: &str, value: Value<'_>) -> Self {
        let whole = value.span().range();
        let (mut entries, mut at) = (Vec::<Entry>::new(), whole.start + 1);
        for child in value.children() {
            let span = child.span().range();
            let mut before = &text[at..span.start];
            if let Some((previous, (trail, rest))) = entries.last_mut().zip(before.split_once(','))
            {
                (previous.trail, before) = (trail.to_owned(), rest);
            }
            let (lead, head) = before.split_at(before.len() - before.trim_start().len());
            entries.push(Entry {
                lead: lead.to_owned(),
                name: child.key().unwrap_or_default().to_owned(),
                head: head.to_owned(),
                value: Node::read(text, child),
                trail: String::new(),
            });
            at = span.end;
        }
        // Where members share lines, the first shows how a line starts.
        let lead = entries.first().map_or("", |entry| &entry.lead);
        let lead = match indentation(lead) {
            Some(indentation) if lead.contains('\r') => format!("\r\n{indentation}"),
            Some(indentation) => format!("\n{indentation}"),
            None => " ".to_owned(),
        };
        let tail = text[at..whole.end - 1].to_owned();
        Self { is_object: value.is_object(), entries, lead, tail }
    }

    pub(super) fn position(&self, name: &str) -> Option<usize> {
        self.entries.iter().position(|entry| self.is_object && entry.name == name)
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.position(name).is_some()
    }

    pub(super) fn entry(&mut self, name: &str) -> Option<&mut Entry> {
        self.position(name).and_then(|at| self.entries.get_mut(at))
    }

    /// The member, unless it is absent or `null`.
    pub(super) fn stated(&self, name: &str) -> Option<&Node> {
        let entry = self.position(name).and_then(|at| self.entries.get(at));
        entry.map(|entry| &entry.value).filter(|value| !value.is("null"))
    }

    pub(super) fn text(&self, name: &str) -> Option<String> {
        self.stated(name)?.as_text()
    }

    /// The object at a dotted path; this one for the empty path.
    pub(super) fn object(&mut self, path: &str) -> Option<&mut Self> {
        let mut steps = path.split('.').filter(|step| !step.is_empty());
        steps.try_fold(self, |object, step| object.entry(step)?.value.as_object())
    }

    /// The objects in the list called `name`, each with its index.
    pub(super) fn rows(
        &mut self,
        name: &str,
    ) -> impl Iterator<Item = (usize, &mut Self)> + use<'_> {
        let items = match self.entry(name).map(|entry| &mut entry.value) {
            Some(Node::Branch(list)) if !list.is_object => &mut list.entries[..],
            _ => &mut [],
        };
        items.iter_mut().enumerate().filter_map(|(at, item)| Some((at, item.value.as_object()?)))
    }

    /// The object or list called `name`, which is made if it is absent or `null`. `None` if the
    /// name holds something else.
    pub(super) fn make(&mut self, name: &str, is_object: bool) -> Option<&mut Self> {
        if self.stated(name).is_none() {
            let step = match (indentation(&self.lead), indentation(&self.tail)) {
                (Some(inner), Some(outer)) => inner.strip_prefix(outer).unwrap_or("  "),
                (Some(_), None) => "  ",
                (None, _) => "",
            };
            let branch = Self::empty(is_object, format!("{}{step}", self.lead), self.lead.clone());
            self.set(name, Node::Branch(branch));
        }
        match &mut self.entry(name)?.value {
            Node::Branch(branch) if branch.is_object == is_object => Some(branch),
            _ => None,
        }
    }

    /// Replaces a member's value where it stands, or adds the member last.
    pub(super) fn set(&mut self, name: &str, value: Node) {
        match self.entry(name) {
            Some(entry) => entry.value = value,
            None => self.push(Entry::new(name, value)),
        }
    }

    pub(super) fn take(&mut self, name: &str) -> Option<Entry> {
        self.position(name).map(|at| self.entries.remove(at))
    }

    pub(super) fn push(&mut self, entry: Entry) {
        self.insert(self.entries.len(), [entry]);
    }

    /// Puts entries in at this place, each on this branch's indentation.
    pub(super) fn insert(&mut self, at: usize, entries: impl IntoIterator<Item = Entry>) {
        let lead = &self.lead;
        let placed = entries.into_iter().map(|mut entry| {
            if let Some((from, to)) = indentation(&entry.lead).zip(indentation(lead)) {
                entry.value.indent(from, to);
            }
            Entry { lead: lead.clone(), ..entry }
        });
        self.entries.splice(at..at, placed);
    }
}

impl Display for Node {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Leaf(raw) => f.write_str(raw),
            Self::Branch(branch) => branch.fmt(f),
        }
    }
}

impl Display for Branch {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(if self.is_object { "{" } else { "[" })?;
        for (index, Entry { lead, head, value, trail, .. }) in self.entries.iter().enumerate() {
            write!(f, "{}{lead}{head}{value}{trail}", if index == 0 { "" } else { "," })?;
        }
        write!(f, "{}{}", self.tail, if self.is_object { "}" } else { "]" })
    }
}
