//! Setting a value of the frontmatter, within the YAML subset of Format Appendix D.

use std::collections::HashSet;

use uwmd_integrity::canonical_value;
use uwmd_parse::{Document, Value};

use super::error::invalid;
use super::{EditError, line_end, reread};
use crate::splice::{self, Splice, Step, yaml_quoted};

/// Starter guide V.6.
pub(super) fn require_mutable(path: &str) -> Result<(), EditError> {
    match path.split(['.', '[']).next().unwrap_or(path) {
        key @ ("uw_version" | "deal_id" | "created") => {
            Err(invalid(format!("`{key}` never changes once a deal exists")))
        }
        "last_modified" => Err(invalid("`last_modified` is set by every edit to its own time")),
        _ => Ok(()),
    }
}

/// The blocking flags (Format 3.3). Any value in place of the list counts as one.
pub(crate) fn blocking_flags(deal: &Document) -> impl Iterator<Item = Value<'_>> {
    let stated = deal.frontmatter().stated("blocking_flags");
    stated.into_iter().flat_map(Value::items).chain(stated.filter(|flag| !flag.is_array()))
}

/// A blocking flag that the deal had and no longer has.
pub(super) fn cleared_flag<'a>(before: &'a Document, after: &Document) -> Option<Value<'a>> {
    let left: HashSet<_> = blocking_flags(after).map(canonical_value).collect();
    blocking_flags(before).find(|&flag| !left.contains(&canonical_value(flag)))
}

pub(super) fn set(deal: &Document, path: &str, value: Value<'_>) -> Result<Document, EditError> {
    let refuse = |cause: &str| invalid(format!("`{path}` cannot be set: {cause}"));
    let steps = splice::steps(path).ok_or_else(|| refuse("it is not a field path"))?;
    let yaml = Yaml { text: deal.text(), eol: line_end(deal) };
    let change = yaml.put(deal.frontmatter(), &steps, value).map_err(|cause| refuse(&cause))?;
    // The reader is the judge of what the subset can hold.
    let after = reread(splice::apply(deal.text(), vec![change])).ok().filter(|after| {
        after.frontmatter().at(path).map(canonical_value) == Some(canonical_value(value))
    });
    after.ok_or_else(|| refuse("the frontmatter holds only values, and one level of lists or maps"))
}

struct Yaml<'a> {
    text: &'a str,
    eol: &'a str,
}

impl Yaml<'_> {
    fn put(
        &self,
        parent: Value<'_>,
        path: &[Step<'_>],
        value: Value<'_>,
    ) -> Result<Splice, String> {
        let (&step, rest) = path.split_first().ok_or("the path is empty")?;
        let (child, is_fit) = match step {
            Step::Name(name) => (parent.get(name), parent.is_object()),
            Step::Index(at) => {
                (parent.items().nth(at), parent.is_array() && at <= parent.items().count())
            }
        };
        let is_bare = |child: Value<'_>| child.is_null() || child.raw().starts_with('[');
        match (child, parent.children().last()) {
            (Some(child), _) if !rest.is_empty() && !is_bare(child) => self.put(child, rest, value),
            (Some(child), _) => Ok(self.replace(child, rest, value)),
            (None, Some(last)) if is_fit => {
                let end = last.span().range().end;
                let line = self.text[end..].split(['\r', '\n']).next().unwrap_or_default();
                let at = end + line.len();
                Ok((at..at, self.entry(self.indent(last), step, rest, value)))
            }
            _ => Err(format!("`{}` is {parent}, which has no such place", parent.path())),
        }
    }

    fn replace(&self, old: Value<'_>, rest: &[Step<'_>], value: Value<'_>) -> Splice {
        let (span, new) = (old.span().range(), self.value(self.indent(old), rest, value));
        let is_inline = !span.is_empty() && old.children().next().is_none();
        if let Some(token) = new.strip_prefix(' ').filter(|_| is_inline) {
            return (span, token.to_owned());
        }
        let colon = old
            .key_location()
            .map(|key| key.span().range().end)
            .and_then(|end| self.text[end..].find(':').map(|colon| end + colon + 1));
        (colon.unwrap_or(span.start)..span.end, new)
    }

    /// The column of a member's name, or of an item's dash.
    fn indent(&self, value: Value<'_>) -> usize {
        let key = value.key_location();
        let start = key.as_ref().map_or(value.span(), |key| key.span()).range().start;
        let line = self.text[..start].rsplit('\n').next().unwrap_or_default();
        if key.is_some() { line.len() } else { line.len() - line.trim_start().len() }
    }

    /// A new line that holds a member or an item.
    fn entry(&self, indent: usize, step: Step<'_>, rest: &[Step<'_>], value: Value<'_>) -> String {
        let is_plain = |name: &str| {
            name.starts_with(|c: char| c.is_ascii_alphabetic())
                && name.bytes().all(|b| b.is_ascii_alphanumeric() || matches!(b, b'_' | b'-'))
        };
        let below = self.value(indent, rest, value);
        let entry = match step {
            Step::Name(name) if is_plain(name) => format!("{name}:{below}"),
            Step::Name(name) => format!("{}:{below}", yaml_quoted(name)),
            // A mapping starts on the line of its dash.
            Step::Index(_) => format!("- {}", below.trim_start()),
        };
        format!("{}{:indent$}{entry}", self.eol, "")
    }

    /// What follows a colon or a dash at `indent`: `value`, under the steps of `path`.
    fn value(&self, indent: usize, path: &[Step<'_>], value: Value<'_>) -> String {
        if let Some((&step, rest)) = path.split_first() {
            return self.entry(indent + 2, step, rest, value);
        }
        let entry = |(at, child): (usize, Value<'_>)| {
            self.entry(indent + 2, child.key().map_or(Step::Index(at), Step::Name), &[], child)
        };
        match (value.as_str(), value.children().next()) {
            (Some(text), _) => format!(" {}", yaml_quoted(text)),
            (_, Some(_)) => value.children().enumerate().map(entry).collect(),
            _ if value.is_array() => " []".to_owned(),
            _ => format!(" {}", value.raw()),
        }
    }
}
