//! What spans lines: mappings and sequences.

use std::iter::Peekable;
use std::vec::IntoIter;

use crate::scalar::Rest;
use crate::{Data, Entry, Feature, Node, Refusal};

/// Reads the text between a frontmatter's `---` lines as its top-level entries.
///
/// Lines end in LF or CRLF. Spans are byte offsets into `text`.
///
/// # Errors
/// Refuses anything outside Format Appendix D.
pub fn parse(text: &str) -> Result<Vec<Entry<'_>>, Refusal> {
    let mut lines = Lines(content_lines(text)?.into_iter().peekable());
    let margin = lines.0.peek().map_or(0, |first| first.indent);
    let entries = lines.mapping(None, margin, Level::Top)?;
    match lines.0.next() {
        Some(stray) => Err(Feature::UnevenIndentation.at(stray.rest.span())),
        None => Ok(entries),
    }
}

/// A line that is neither blank nor a comment.
#[derive(Clone, Copy)]
struct Line<'a> {
    indent: usize,
    rest: Rest<'a>,
}

fn content_lines(text: &str) -> Result<Vec<Line<'_>>, Refusal> {
    let mut lines = Vec::with_capacity(64);
    let mut start = 0;
    for raw in text.split('\n') {
        let whole = Rest { text: raw.strip_suffix('\r').unwrap_or(raw), start };
        start += raw.len() + 1;
        if let Some(at) = whole.text.bytes().position(|byte| byte < b' ' && byte != b'\t') {
            return Err(Feature::ControlCharacter.at(whole.start + at..whole.start + at + 1));
        }
        let rest = whole.trim_start();
        if rest.text.is_empty() || rest.text.starts_with('#') {
            continue;
        }
        let indent = rest.start - whole.start;
        if whole.text[..indent].contains('\t') {
            return Err(Feature::TabIndentation.at(whole.start..rest.start));
        }
        if whole.text.starts_with('%') {
            return Err(Feature::Directive.at(whole.span()));
        }
        lines.push(Line { indent, rest });
    }
    Ok(lines)
}

#[derive(Clone, Copy, PartialEq)]
enum Level {
    Top,
    Nested,
}

struct Lines<'a>(Peekable<IntoIter<Line<'a>>>);

impl<'a> Lines<'a> {
    /// The entries at `indent`. `first` is one that shares its line with a dash.
    fn mapping(
        &mut self,
        mut first: Option<Rest<'a>>,
        indent: usize,
        level: Level,
    ) -> Result<Vec<Entry<'a>>, Refusal> {
        let mut entries = Vec::new();
        while let Some(rest) = first.take().or_else(|| self.next_at(indent)) {
            if rest.after_indicator('-').is_some() {
                let feature =
                    if level == Level::Top { Feature::NotAnEntry } else { Feature::DeepNesting };
                return Err(feature.at(rest.span()));
            }
            let key = rest.key()?.ok_or(Feature::NotAnEntry.at(rest.span()))?;
            let nested = match level {
                Level::Top if key.after.is_done() => self.nested(&key.name, indent)?,
                _ => None,
            };
            let value = match nested {
                Some(collection) => collection,
                None => self.leaf(key.after, indent)?,
            };
            entries.push(Entry { key: key.name, key_span: key.span, value });
        }
        refuse_repeated_key(&entries)?;
        Ok(entries)
    }

    /// The collection under the top-level `key`, if one follows.
    fn nested(&mut self, key: &str, margin: usize) -> Result<Option<Node<'a>>, Refusal> {
        let Some(&first) = self.0.peek() else { return Ok(None) };
        let start = first.rest.start;
        // YAML lets a sequence's dashes stand at the indentation of its key.
        let node = if first.rest.after_indicator('-').is_some() && first.indent >= margin {
            // Format 2.2a: the one list whose items are mappings.
            let items = self.sequence(first.indent, key == "modules")?;
            let end = items.last().map_or(start, |item| item.span.end);
            Node { data: Data::Sequence(items), span: start..end }
        } else if first.indent > margin {
            mapping_node(start, self.mapping(None, first.indent, Level::Nested)?)
        } else {
            return Ok(None);
        };
        match self.0.next_if(|line| line.indent > margin) {
            Some(stray) => Err(Feature::UnevenIndentation.at(stray.rest.span())),
            None => Ok(Some(node)),
        }
    }

    fn sequence(&mut self, indent: usize, of_mappings: bool) -> Result<Vec<Node<'a>>, Refusal> {
        let mut items = Vec::new();
        let is_item =
            |line: &Line<'_>| line.indent == indent && line.rest.after_indicator('-').is_some();
        while let Some(line) = self.0.next_if(is_item) {
            let after = line.rest.skip(1);
            let item = after.trim_start();
            if item.after_indicator('-').is_some() {
                return Err(Feature::DeepNesting.at(item.span()));
            }
            let is_entry = !after.is_done() && matches!(item.key(), Ok(Some(_)));
            let below = self.0.peek().copied().filter(|next| next.indent > indent);
            items.push(match below {
                _ if is_entry && !of_mappings => return Err(Feature::DeepNesting.at(item.span())),
                _ if is_entry => {
                    let column = indent + (item.start - line.rest.start);
                    mapping_node(item.start, self.mapping(Some(item), column, Level::Nested)?)
                }
                Some(next) if of_mappings && after.is_done() => {
                    mapping_node(next.rest.start, self.mapping(None, next.indent, Level::Nested)?)
                }
                _ => self.leaf(after, indent)?,
            });
        }
        Ok(items)
    }

    /// A value on the line of its key or dash, under which nothing may be indented.
    fn leaf(&mut self, after: Rest<'a>, indent: usize) -> Result<Node<'a>, Refusal> {
        let value = after.value()?;
        match self.0.next_if(|line| line.indent > indent) {
            Some(below) if after.is_done() => Err(Feature::DeepNesting.at(below.rest.span())),
            Some(below) => Err(Feature::ContinuedValue.at(below.rest.span())),
            None => Ok(value),
        }
    }

    fn next_at(&mut self, indent: usize) -> Option<Rest<'a>> {
        self.0.next_if(|line| line.indent == indent).map(|line| line.rest)
    }
}

fn refuse_repeated_key(entries: &[Entry<'_>]) -> Result<(), Refusal> {
    let mut sorted: Vec<_> = entries.iter().collect();
    // By length first, which settles most comparisons. The sort is stable.
    sorted.sort_by_key(|entry| (entry.key.len(), entry.key()));
    let repeats = sorted.windows(2).filter(|pair| pair[0].key == pair[1].key);
    match repeats.map(|pair| pair[1].key_span()).min_by_key(|span| span.start) {
        Some(span) => Err(Feature::DuplicateKey.at(span)),
        None => Ok(()),
    }
}

fn mapping_node(start: usize, entries: Vec<Entry<'_>>) -> Node<'_> {
    let end = entries.last().map_or(start, |entry| entry.value.span.end);
    Node { data: Data::Mapping(entries), span: start..end }
}
