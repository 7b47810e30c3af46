//! The frontmatter: finding it, putting it on the tape, and the version that it declares.

use std::ops::Range;
use std::sync::Arc;

use uwmd_yaml::{Data, Entry};

use crate::line::{BLANK, lines};
use crate::location::{Source, line_at};
use crate::tape::{DECODED_KEY, DECODED_STRING, MEMBER, Owner, Place, Root, TRUE, Tape};
use crate::{FORMAT_VERSION, Kind, ParseError, ParseErrorKind, Span, Value, limits};

/// Puts the frontmatter on an empty tape and gives the offset of the line after it.
pub(crate) fn read(tape: &mut Tape) -> Result<usize, ParseError> {
    let source = Arc::clone(&tape.source);
    let (head, yaml, end) = locate(&source)?;
    if yaml.len() > limits::FRONTMATTER_BYTES {
        let message = limits::exceeded("the frontmatter", limits::FRONTMATTER_BYTES, "bytes");
        return Err(ParseErrorKind::Limit.at(tape.locate(head), message));
    }
    let entries = uwmd_yaml::parse(&source.text[yaml.clone()]).map_err(|refusal| {
        let span = refusal.span();
        let place = source.locate(yaml.start + span.start..yaml.start + span.end);
        ParseErrorKind::UnsupportedYaml.at(place, refusal.to_string()).map(|finding| {
            finding.with_section("frontmatter").with_remedy(refusal.feature().remedy())
        })
    })?;
    tape.roots.push(Root { node: 0, owner: Owner::Frontmatter, head });
    let root = tape.push(Kind::Object, yaml.clone(), Place::default());
    push_entries(tape, &entries, yaml.start);
    tape.close(root, yaml.end);
    Ok(end)
}

pub(crate) fn is_delimiter(line: &str) -> bool {
    line.trim_end_matches(BLANK) == "---"
}

/// The opening `---`, the YAML, and the offset of the line after the closing `---`.
fn locate(source: &Arc<Source>) -> Result<(Span, Range<usize>, usize), ParseError> {
    let text = &source.text;
    let (first, start) = line_at(text, source.start());
    let head = source.start()..source.start() + first.len();
    let refuse = |cause: &str, remedy: &str| {
        let message = format!("{cause}, so it declares no `uw_version`; {}", supported());
        let error = ParseErrorKind::UnsupportedVersion.at(source.locate(head.clone()), message);
        Err(error.map(|finding| finding.with_remedy(remedy.to_owned())))
    };
    if !is_delimiter(first) {
        return if text.lines().take(200).any(|line| line.starts_with("uw_version:")) {
            let remedy = match text.lines().take(200).position(is_delimiter) {
                Some(above) => format!(
                    "Start the file with the `---` of line {}, and move what is above it to after \
                     the closing `---`.",
                    above + 1
                ),
                None => "Put a line of `---` above the entries, and another below them.".to_owned(),
            };
            refuse("the file's first line is not the `---` that opens its frontmatter", &remedy)
        } else {
            refuse(
                "the file has no frontmatter",
                "Check that this is a UW Markdown deal: one starts with `---` and `uw_version`.",
            )
        };
    }
    if let Some((end, _, body)) = lines(text, start).find(|(_, line, _)| is_delimiter(line)) {
        return Ok((Span::new(head), start..end, body));
    }
    refuse("the frontmatter never closes", "Add a `---` line after the frontmatter's last entry.")
}

fn push_entries(tape: &mut Tape, entries: &[Entry<'_>], base: usize) {
    for entry in entries {
        let name = base + entry.key_span().start..base + entry.key_span().end;
        let key_len = entry.key().len().try_into().unwrap_or(0);
        let place = Place { key: name.start as u32, key_len, flags: MEMBER | DECODED_KEY };
        tape.decode(name, entry.key());
        push_node(tape, entry.value(), place, base);
    }
}

fn push_node(tape: &mut Tape, node: &uwmd_yaml::Node<'_>, mut place: Place, base: usize) {
    let span = base + node.span().start..base + node.span().end;
    let kind = match node.data() {
        Data::Null => Kind::Null,
        Data::Bool(value) => {
            place.flags |= if *value { TRUE } else { 0 };
            Kind::Bool
        }
        Data::Number(_) => Kind::Number,
        Data::String(text) => {
            place.flags |= DECODED_STRING;
            tape.decode(span.clone(), text);
            Kind::String
        }
        Data::Sequence(_) => Kind::Array,
        Data::Mapping(_) => Kind::Object,
    };
    let index = tape.push(kind, span.clone(), place);
    match node.data() {
        Data::Sequence(items) => {
            for (key, item) in (0..).zip(items) {
                push_node(tape, item, Place { key, ..Place::default() }, base);
            }
        }
        Data::Mapping(entries) => push_entries(tape, entries, base),
        _ => {}
    }
    tape.close(index, span.end);
}

fn supported() -> String {
    format!("the supported version is \"{FORMAT_VERSION}\"")
}

/// Refuses any version but the one kept (Protocol XII.3).
pub(crate) fn require_version(frontmatter: Value<'_>) -> Result<(), ParseError> {
    const DECLARE: &str = "If this is a Format 3.0 deal, write `uw_version: \"3.0\"`, with quotes.";
    let (cause, remedy) = match frontmatter.stated("uw_version") {
        Some(version) if version.as_str() == Some(FORMAT_VERSION) => return Ok(()),
        Some(version) if version.as_f64() == Some(3.0) => {
            (format!("`uw_version` is the number {version}, not text"), Some(DECLARE))
        }
        Some(version) if version.respelt() == Some(format!("\"{FORMAT_VERSION}\"")) => {
            (format!("`uw_version` is {version}, with curly quotes"), Some(DECLARE))
        }
        Some(version) => (format!("`uw_version` is {version}"), None),
        None if frontmatter.get("uw_lite_version").is_some() => {
            ("the summary declares no `uw_version`".to_owned(), None)
        }
        None => ("the frontmatter declares no `uw_version`".to_owned(), Some(DECLARE)),
    };
    // In the message too, because the protocol's commands print no remedy on standard error.
    let is_old = match frontmatter.stated("uw_version") {
        Some(version) => version.raw().trim_start_matches(['"', '\'']).starts_with(['1', '2']),
        None => remedy.is_none(),
    };
    let way_out = if is_old { ", and `uwmd migrate` carries the file over" } else { "" };
    let message = format!("{cause}; {}{way_out}", supported());
    Err(ParseErrorKind::UnsupportedVersion.at(frontmatter.location(), message).map(|finding| {
        let finding = finding.at_member(frontmatter, "uw_version");
        remedy.into_iter().fold(finding, |finding, remedy| finding.with_remedy(remedy))
    }))
}
