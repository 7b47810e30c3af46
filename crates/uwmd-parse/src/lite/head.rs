//! A summary's frontmatter (Lite 3): flat entries, and the two versions.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use uwmd_yaml::{Data, Feature};

use super::REPRESENTATION_VERSION;
use crate::frontmatter::{self, is_delimiter};
use crate::line::lines;
use crate::location::Source;
use crate::tape::Tape;
use crate::{Finding, Rule, Value};

pub(super) const VERSION_KEY: &str = "uw_lite_version";

pub(super) const REQUIRED: Rule = Rule::error("LITE_FRONTMATTER_REQUIRED", "Lite 3")
    .checks("A Lite summary starts with frontmatter.")
    .why("Without it nothing says which deal this is, or which rules it is read under.")
    .mend("Start the file with `---`, its `key: value` entries, and another `---`.");
pub(super) const UNCLOSED: Rule = Rule::error("LITE_UNCLOSED_FRONTMATTER", "Lite 3")
    .checks("A Lite summary's frontmatter ends with a `---` line.")
    .why("Otherwise no reader can tell where the entries stop and the figures start.")
    .mend("Add a `---` line after the last entry.");
pub(super) const SYNTAX: Rule = Rule::error("LITE_FRONTMATTER_SYNTAX", "Lite 3")
    .checks("Each line of a Lite summary's frontmatter is a well-formed `key: value`.")
    .why("Two readers could take different values from a malformed line.")
    .mend("Write `key: value`, and put odd text in double quotes.");
pub(super) const NESTING: Rule = Rule::error("LITE_FRONTMATTER_NESTING_UNSUPPORTED", "Lite 3")
    .checks("A Lite summary's frontmatter holds single values: no lists, mappings or references.")
    .why("A Lite reader would drop whatever was nested there.")
    .mend("Write one value for each key, or state the figure as an anchored bullet.");
pub(super) const DUPLICATE: Rule = Rule::error("LITE_FRONTMATTER_DUPLICATE", "Lite 3")
    .checks("No key comes twice in a Lite summary's frontmatter.")
    .why("One reader would take the first value and another the last.")
    .mend("Keep one of the two entries.");
pub(super) const VERSION_REQUIRED: Rule = Rule::error("LITE_VERSION_REQUIRED", "Lite 3")
    .checks("A Lite summary declares `uw_lite_version`.")
    .why("The version says how its bullets are read.")
    .mend("Add `uw_lite_version: 1.0` to the frontmatter; a full deal's name ends in `.uwx.md`.");
pub(super) const VERSION_UNSUPPORTED: Rule = Rule::error("LITE_VERSION_UNSUPPORTED", "Lite 3")
    .checks("`uw_lite_version` is 1.0.")
    .why("Under another version the same bullet could mean another figure.")
    .mend("Ask the sender for a Lite 1.0 file.");

pub(super) fn declares_lite(source: &Source) -> bool {
    let mut lines = lines(&source.text, source.start()).map(|(_, line, _)| line);
    let is_version =
        |line: &str| line.split_once(':').is_some_and(|(key, _)| key.trim_end() == VERSION_KEY);
    lines.next().is_some_and(is_delimiter)
        && lines.take_while(|line| !is_delimiter(line)).any(is_version)
}

/// Puts the frontmatter on an empty tape unless it is malformed, and gives the body's offset.
pub(super) fn read(tape: &mut Tape, faults: &mut Vec<Finding>) -> usize {
    let source = Arc::clone(&tape.source);
    let mut lines = lines(&source.text, source.start());
    let first = lines.next().map_or("", |(_, line, _)| line);
    let opening = source.locate(source.start()..source.start() + first.len());
    if first.starts_with("---\r") {
        let fault = REQUIRED.finding("the file's lines end in a carriage return alone");
        faults.push(fault.with_location(opening).with_remedy("Save it with LF or CRLF line ends."));
        return source.text.len();
    }
    if !is_delimiter(first) {
        faults.push(REQUIRED.finding("the file has no frontmatter").with_location(opening.clone()));
        faults.push(VERSION_REQUIRED.finding(undeclared()).with_location(opening));
        faults.extend(frontmatter::read(tape).err().map(|error| error.finding().clone()));
        return source.start();
    }
    let Some((end, _, body)) = lines.clone().find(|(_, line, _)| is_delimiter(line)) else {
        faults.push(UNCLOSED.finding("the frontmatter never closes").with_location(opening));
        return source.text.len();
    };
    let mut keys = HashMap::new();
    for (start, line, _) in lines.take_while(|&(start, ..)| start < end) {
        let fault = check_entry(&source, start, line, &mut keys).err();
        faults.extend(fault.map(|fault| fault.with_section("frontmatter")));
    }
    if faults.is_empty() {
        let root = frontmatter::read(tape).map(|_| Value { tape, index: 0 });
        faults.extend(root.as_ref().ok().and_then(|&root| check_version(root)));
        let refusal = root.and_then(frontmatter::require_version).err();
        faults.extend(refusal.map(|error| error.finding().clone()));
    }
    body
}

/// Lines are checked one by one, so that one fault does not hide the next.
fn check_entry(
    source: &Arc<Source>,
    start: usize,
    line: &str,
    keys: &mut HashMap<String, Range<usize>>,
) -> Result<(), Finding> {
    let place = |span: Range<usize>| source.locate(start + span.start..start + span.end);
    let nested = |what: &str, span| {
        NESTING.finding(format!("a Lite summary cannot have {what}")).with_location(place(span))
    };
    let content = line.trim_start();
    if content.is_empty() || content.starts_with('#') {
        return Ok(());
    }
    if content.len() < line.len() || content.starts_with("- ") {
        return Err(nested("nested entries", line.len() - content.len()..line.len()));
    }
    let entries = uwmd_yaml::parse(line).map_err(|refusal| match refusal.feature() {
        feature @ (Feature::FlowMapping
        | Feature::FlowSequence
        | Feature::BlockScalar
        | Feature::Anchor
        | Feature::Alias
        | Feature::Tag) => nested(feature.name(), refusal.span()),
        feature => SYNTAX
            .finding(format!("the frontmatter has {}", feature.name()))
            .with_location(place(refusal.span()))
            .with_remedy(feature.remedy()),
    })?;
    let Some(entry) = entries.first() else { return Ok(()) };
    if matches!(entry.value().data(), Data::Sequence(_)) {
        return Err(nested("a list", entry.value().span()));
    }
    let key = place(entry.key_span());
    match keys.insert(entry.key().to_owned(), key.span().range()) {
        None => Ok(()),
        Some(earlier) => Err(DUPLICATE
            .finding(format!("the frontmatter has `{}` twice", entry.key()))
            .with_location(key)
            .with_related(source.locate(earlier), "the earlier entry")),
    }
}

fn undeclared() -> String {
    format!("the file declares no `{VERSION_KEY}`")
}

fn check_version(frontmatter: Value<'_>) -> Option<Finding> {
    let Some(version) = frontmatter.stated(VERSION_KEY) else {
        return Some(VERSION_REQUIRED.finding(undeclared()).at_member(frontmatter, VERSION_KEY));
    };
    let is_supported =
        version.as_str() == Some(REPRESENTATION_VERSION) || version.as_f64() == Some(1.0);
    (!is_supported).then(|| {
        let message = format!("`{VERSION_KEY}` is {version}, not {REPRESENTATION_VERSION}");
        VERSION_UNSUPPORTED.finding(message).at(version)
    })
}
