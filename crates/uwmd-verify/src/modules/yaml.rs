//! YAML 1.2 with the core schema, as the JSON that it stands for.

use std::collections::HashMap;
use std::ops::Range;

use saphyr_parser::{Event, Parser, ScalarStyle, Tag};
use uwmd_parse::Translation;

/// The most JSON that aliases may bring a manifest to.
const MOST_EXPANDED: usize = 4 << 20;

/// The JSON of `text`, or the bytes at fault and why.
pub(super) fn translate(text: &str) -> Result<Translation, (Range<usize>, String)> {
    let body = text.strip_prefix('\u{feff}').unwrap_or(text);
    // The parser counts characters.
    let offsets: Vec<_> = body.char_indices().map(|(at, _)| at + text.len() - body.len()).collect();
    let offset = |index: usize| offsets.get(index).copied().unwrap_or(text.len());
    let mut writer = Writer::default();
    for event in Parser::new_from_str(body) {
        let (event, span) = event.map_err(|error| {
            let at = error.marker().index();
            (offset(at)..offset(at + 1), format!("the file is not YAML: {}", error.info()))
        })?;
        let start = offset(span.start.index());
        let place = start..offset(span.end.index()).max(start);
        writer.write(event, place.clone()).map_err(|cause| (place, cause.to_owned()))?;
    }
    if writer.json.text().is_empty() {
        writer.json.push("null", 0..0);
    }
    Ok(writer.json)
}

/// A list or a mapping that has not ended yet.
struct Open {
    is_mapping: bool,
    /// Keys and values so far.
    nodes: usize,
    anchor: usize,
    start: usize,
}

#[derive(Default)]
struct Writer {
    json: Translation,
    open: Vec<Open>,
    /// The JSON of each anchored node that has ended.
    anchors: HashMap<usize, Range<usize>>,
}

impl Writer {
    fn write(&mut self, event: Event<'_>, place: Range<usize>) -> Result<(), &'static str> {
        let is_key = self.open.last().is_some_and(|open| open.is_mapping && open.nodes % 2 == 0);
        match event {
            Event::DocumentStart(_) if !self.json.text().is_empty() => {
                return Err("a second document starts here; a manifest is one");
            }
            Event::Scalar(text, style, anchor, tag) => {
                let is_text = is_tagged_text(tag.as_deref())? || style != ScalarStyle::Plain;
                if is_key && !is_text && text == "<<" {
                    return Err("YAML 1.2 has no merge key; write the members out");
                }
                let token = if is_text || is_key { quoted(&text) } else { plain(&text)? };
                let start = self.node(&token, place);
                self.anchors.insert(anchor, start..self.json.text().len());
            }
            Event::Alias(_) | Event::SequenceStart(..) | Event::MappingStart(..) if is_key => {
                return Err("a key must be written out as text");
            }
            Event::Alias(anchor) => {
                let copy =
                    self.anchors.get(&anchor).and_then(|at| self.json.text().get(at.clone()));
                let copy = copy.ok_or("the alias is inside the node that it names")?;
                if self.json.text().len() + copy.len() > MOST_EXPANDED {
                    return Err("with its aliases written out, the manifest is over 4 MiB");
                }
                let copy = copy.to_owned();
                self.node(&copy, place);
            }
            Event::SequenceStart(_, Some(_)) | Event::MappingStart(_, Some(_)) => return Err(TAG),
            Event::SequenceStart(anchor, None) => self.begin(false, anchor, place),
            Event::MappingStart(anchor, None) => self.begin(true, anchor, place),
            Event::SequenceEnd | Event::MappingEnd => {
                if let Some(Open { is_mapping, anchor, start, .. }) = self.open.pop() {
                    self.json.push(if is_mapping { "}" } else { "]" }, place);
                    self.anchors.insert(anchor, start..self.json.text().len());
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn begin(&mut self, is_mapping: bool, anchor: usize, place: Range<usize>) {
        let start = self.node(if is_mapping { "{" } else { "[" }, place);
        self.open.push(Open { is_mapping, nodes: 0, anchor, start });
    }

    /// Writes the first token of a node after its separator, and gives the token's offset.
    fn node(&mut self, token: &str, place: Range<usize>) -> usize {
        if let Some(open) = self.open.last_mut() {
            if open.nodes > 0 {
                let follows_key = open.is_mapping && open.nodes % 2 == 1;
                self.json.push(if follows_key { ":" } else { "," }, place.clone());
            }
            open.nodes += 1;
        }
        let start = self.json.text().len();
        self.json.push(token, place);
        start
    }
}

const TAG: &str =
    "the only tag that a manifest may use is `!!str`; quote text that starts with `!`";

fn is_tagged_text(tag: Option<&Tag>) -> Result<bool, &'static str> {
    tag.map_or(Ok(false), |tag| {
        (tag.is_yaml_core_schema() && tag.suffix == "str").then_some(true).ok_or(TAG)
    })
}

fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// What a scalar without quotes is under the core schema (YAML 1.2.2, 10.3.2).
fn plain(text: &str) -> Result<String, &'static str> {
    const INFINITE: &str = "JSON has no such number";
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let in_radix = |prefix, radix| {
        let digits = text.strip_prefix(prefix).filter(|digits| !digits.starts_with('+'))?;
        u64::from_str_radix(digits, radix).ok().map(|whole| whole as f64)
    };
    let is_decimal = unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.');
    let number = text.parse().ok().filter(|_| is_decimal);
    Ok(match (text, number.or_else(|| in_radix("0x", 16)).or_else(|| in_radix("0o", 8))) {
        ("" | "~" | "null" | "Null" | "NULL", _) => "null".to_owned(),
        ("true" | "True" | "TRUE", _) => "true".to_owned(),
        ("false" | "False" | "FALSE", _) => "false".to_owned(),
        (".nan" | ".NaN" | ".NAN", _) => return Err(INFINITE),
        _ if matches!(unsigned, ".inf" | ".Inf" | ".INF") => return Err(INFINITE),
        (_, Some(number)) if !f64::is_finite(number) => return Err(INFINITE),
        (_, Some(number)) => number.to_string(),
        (_, None) => quoted(text),
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn aliases_may_expand_a_manifest_to_four_mebibytes() {
        let twice = |bytes: usize| super::translate(&format!("- &a {}\n- *a\n", "x".repeat(bytes)));
        assert!(twice((2 << 20) - 4).is_ok());
        assert!(twice((2 << 20) - 1).is_err_and(|(_, cause)| cause.contains("4 MiB")));
    }
}
