//! Anchored lines: `- Label: value <!-- uw:path name=value -->` (Lite 2 and 4).

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::sync::Arc;

use super::display::{self, Scalar};
use super::near_miss;
use crate::line::{BLANK, lines};
use crate::location::Source;
use crate::{Finding, Location, Rule};

pub(super) const SYNTAX: Rule = Rule::error("LITE_FIELD_SYNTAX", "Lite 2")
    .checks("A line with a `uw:` anchor is a bullet, a label, a colon, a value and the anchor.")
    .why("A figure that is guessed out of a sentence may not be the one that the author meant.")
    .mend("Write `- Label: value <!-- uw:section.field -->`, with nothing after the anchor.");
pub(super) const VALUE: Rule = Rule::error("LITE_VALUE_INVALID", "Lite 4")
    .checks("Each anchored line states a value.")
    .why("A blank could mean zero, unknown or forgotten.")
    .mend("Write the figure after the colon, or `null` if it is not known.");
pub(super) const DUPLICATE: Rule = Rule::error("LITE_FIELD_DUPLICATE", "Lite 4")
    .checks("No two lines anchor the same field for the same period and scenario.")
    .why("A person may read one figure while a program takes the other.")
    .mend("Keep the anchor on the line that is right, and remove it from the other.");
pub(super) const ATTRIBUTE_SYNTAX: Rule = Rule::error("LITE_ATTRIBUTE_SYNTAX", "Lite 2")
    .checks("After its path, an anchor holds only `name=value` pairs.")
    .why("A stray word may be a period, scenario or unit that would otherwise be lost.")
    .mend("Write `name=value` without spaces, or `name=\"a longer value\"`.");
pub(super) const ATTRIBUTE_DUPLICATE: Rule = Rule::error("LITE_ATTRIBUTE_DUPLICATE", "Lite 2")
    .checks("An anchor gives each attribute once.")
    .why("A figure with two scenarios or two units belongs to neither.")
    .mend("Keep one of the two.");

/// What a field's path may hold besides letters and digits.
pub(super) const PATH_MARKS: [char; 3] = ['_', '-', '.'];

pub(super) struct Field {
    pub(super) path: String,
    pub(super) period: Option<String>,
    pub(super) scenario: Option<String>,
    pub(super) unit: Option<String>,
    /// All but the three above.
    pub(super) attributes: BTreeMap<String, String>,
    /// All that the anchor gives.
    pub(super) written: BTreeMap<String, String>,
    pub(super) label: String,
    pub(super) value: Scalar,
    pub(super) line: Location,
    pub(super) display: Location,
    pub(super) anchor: Location,
}

impl Field {
    pub(super) fn identity(&self) -> [Option<&str>; 3] {
        [Some(&self.path), self.period.as_deref(), self.scenario.as_deref()]
    }
}

/// The fields of the text from the offset `body` on.
pub(super) fn read_all(source: &Arc<Source>, body: usize, faults: &mut Vec<Finding>) -> Vec<Field> {
    let mut fields = Vec::new();
    for (start, text, _) in lines(&source.text, body) {
        match (Line { source, start, text }).read() {
            Ok(field) => fields.extend(field),
            Err(fault) => faults.push(fault),
        }
    }
    let mut seen = HashMap::new();
    for field in &fields {
        match seen.entry(field.identity()) {
            Entry::Vacant(slot) => drop(slot.insert(field)),
            Entry::Occupied(earlier) => faults.push(
                DUPLICATE
                    .finding(format!("`{}` is stated twice", field.path))
                    .with_location(field.display.clone())
                    .with_related(earlier.get().display.clone(), "the earlier value"),
            ),
        }
    }
    faults.sort_by_key(|fault| fault.location().map(|place| place.span().start));
    fields
}

struct Line<'a> {
    source: &'a Arc<Source>,
    start: usize,
    text: &'a str,
}

impl Line<'_> {
    /// The place of `part`, which is a slice of the line.
    fn locate(&self, part: &str) -> Location {
        let start = self.start + (part.as_ptr().addr() - self.text.as_ptr().addr());
        self.source.locate(start..start + part.len())
    }

    fn fault(&self, rule: Rule, part: &str, message: impl Into<String>) -> Finding {
        rule.finding(message).with_location(self.locate(part))
    }

    /// `None` for a line without an anchor: a heading, prose or a blank.
    fn read(&self) -> Result<Option<Field>, Finding> {
        let opening = anchor_opening(self.text);
        let before = opening.as_ref().map_or(self.text, |it| &self.text[..it.start]);
        if let Some(typed) = near_miss::find(before) {
            let message = format!("`{typed}` is not an anchor, which starts with `<!-- uw:`");
            return Err(self.fault(SYNTAX, typed, message));
        }
        let Some(opening) = opening else { return Ok(None) };
        let whole = self.text.trim_matches(BLANK);
        let malformed = |why: &str| self.fault(SYNTAX, whole, format!("this anchored line {why}"));

        let anchor = self.text[opening.end..].trim_end_matches(BLANK).strip_suffix("-->");
        let anchor = anchor.ok_or_else(|| malformed("does not end with the anchor's `-->`"))?;
        let (path, attributes) = split_name(anchor, &PATH_MARKS)
            .filter(|(_, rest)| rest.is_empty() || rest.starts_with(BLANK))
            .ok_or_else(|| malformed("has no valid field path right after `uw:`"))?;
        let (label, shown) = self.text[..opening.start]
            .trim_start_matches(BLANK)
            .strip_prefix(['-', '*', '+'])
            .filter(|rest| rest.starts_with(BLANK))
            .ok_or_else(|| malformed("is not a bullet"))?
            .split_once(':')
            .filter(|(label, _)| !label.trim().is_empty())
            .ok_or_else(|| malformed("has no label and colon before its value"))?;

        let shown = shown.trim();
        let (value, unit) = display::read(shown)
            .map_err(|why| self.fault(VALUE, whole, format!("`{path}` {why}")))?;
        let written = self.attributes(attributes)?;
        let mut attributes = written.clone();
        let mut take = |name| attributes.remove(name);
        let filled = |text: &String| !text.is_empty();
        Ok(Some(Field {
            path: path.to_owned(),
            period: take("period").filter(filled),
            scenario: take("scenario").filter(filled),
            unit: take("unit").or(unit.map(str::to_owned)).filter(filled),
            attributes,
            written,
            label: label.trim().to_owned(),
            value,
            line: self.locate(whole),
            display: self.locate(shown),
            anchor: self.locate(path),
        }))
    }

    fn attributes(&self, mut rest: &str) -> Result<BTreeMap<String, String>, Finding> {
        let mut attributes = BTreeMap::new();
        loop {
            rest = rest.trim_matches(BLANK);
            let Some(word) = rest.split(BLANK).next().filter(|word| !word.is_empty()) else {
                return Ok(attributes);
            };
            let (name, value, after) = split_attribute(rest).ok_or_else(|| {
                self.fault(ATTRIBUTE_SYNTAX, word, format!("`{word}` is not `name=value`"))
            })?;
            if attributes.insert(name.to_owned(), value.to_owned()).is_some() {
                let message = format!("the anchor gives `{name}` twice");
                return Err(self.fault(ATTRIBUTE_DUPLICATE, word, message));
            }
            rest = after;
        }
    }
}

/// The first `<!-- uw:` of a line.
fn anchor_opening(line: &str) -> Option<Range<usize>> {
    line.match_indices("<!--").find_map(|(start, comment)| {
        let rest = line[start + comment.len()..].trim_start_matches(BLANK).strip_prefix("uw:")?;
        Some(start..line.len() - rest.len())
    })
}

/// A letter, then letters, digits and `marks`; and what follows.
pub(super) fn split_name<'a>(text: &'a str, marks: &[char]) -> Option<(&'a str, &'a str)> {
    let end = text.find(|c: char| !c.is_ascii_alphanumeric() && !marks.contains(&c));
    text.starts_with(|c: char| c.is_ascii_alphabetic())
        .then(|| text.split_at(end.unwrap_or(text.len())))
}

/// The name and value of the attribute that `text` starts with, and what follows it.
fn split_attribute(text: &str) -> Option<(&str, &str, &str)> {
    let (name, rest) = split_name(text, &['_', '-'])?;
    let rest = rest.strip_prefix('=')?;
    let (value, after) = match rest.chars().next().filter(|first| !BLANK.contains(first))? {
        quote @ ('"' | '\'') => rest[1..].split_once(quote)?,
        _ => rest.split_at(rest.find(BLANK).unwrap_or(rest.len())),
    };
    (after.is_empty() || after.starts_with(BLANK)).then_some((name, value, after))
}
