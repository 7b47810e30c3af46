//! The text of the full deal, with the place in the summary that each stretch stands for.

use std::sync::Arc;

use super::display::Scalar;
use super::head::VERSION_KEY;
use super::outline::{Outline, Slot};
use super::{PROFILE, REPRESENTATION, REPRESENTATION_VERSION, SOURCE_SECTION};
use crate::location::{Origin, Source, Stretch};
use crate::{Location, Span, Value};

pub(super) const UNKNOWN_AUTHOR: &str = "unknown";

pub(super) fn author(frontmatter: Value<'_>) -> Option<&str> {
    frontmatter.str_at("created_by").filter(|name| !name.trim().is_empty())
}

/// `created`, if it must stand in for a `last_modified` that the summary does not state.
pub(super) fn default_modified(frontmatter: Value<'_>) -> Option<Value<'_>> {
    frontmatter.get("created").filter(|_| frontmatter.stated("last_modified").is_none())
}

pub(super) fn write(frontmatter: Value<'_>, outline: &Outline<'_>) -> Arc<Source> {
    let summary = &frontmatter.tape.source;
    let mut writer = Writer { frontmatter, text: String::new(), stretches: Vec::new() };
    writer.write_frontmatter();
    for (id, section) in outline.members(None) {
        writer.open_block(id, &section.field.line);
        writer.write_members(outline, section, 1, ",");
        writer.text += "\n}\n```\n";
    }
    writer.open_block(SOURCE_SECTION, &frontmatter.location());
    for (name, value) in [
        ("markdown", summary.text.as_str()),
        ("profile", PROFILE),
        ("representation", REPRESENTATION),
        ("representation_version", REPRESENTATION_VERSION),
    ] {
        writer.text += &format!(",\n  \"{name}\": {}", quoted(value));
    }
    writer.text += "\n}\n```\n";
    Source::compiled(
        writer.text,
        Origin { source: Arc::clone(summary), stretches: writer.stretches },
    )
}

struct Writer<'a> {
    frontmatter: Value<'a>,
    text: String,
    stretches: Vec<Stretch>,
}

impl Writer<'_> {
    /// Writes `text`, which with whatever follows it unmarked stands for `place`.
    fn push(&mut self, text: &str, place: &Location) {
        self.mark(place.span(), false);
        self.text += text;
    }

    fn mark(&mut self, stands_for: Span, is_copy: bool) {
        self.stretches.push(Stretch { start: self.text.len(), stands_for, is_copy, file: None });
    }

    fn write_frontmatter(&mut self) {
        let frontmatter = self.frontmatter;
        self.push("---\n", &frontmatter.location());
        let default_modified = default_modified(frontmatter);
        for (name, value) in frontmatter.members() {
            let is_replaced = name == "last_modified" && default_modified.is_some();
            let Some(key) = value.key_location().filter(|_| name != VERSION_KEY && !is_replaced)
            else {
                continue;
            };
            let entry = Span { start: key.span().start, end: value.span().end };
            self.mark(entry, true);
            self.text += frontmatter.tape.text(entry);
            self.text += "\n";
        }
        if let Some(created) = default_modified {
            self.push(&format!("last_modified: {}\n", created.raw()), &created.location());
        }
        self.push("---\n", &frontmatter.location());
    }

    /// The fence, the brace and `_meta`. A summary is typed by a person, once.
    fn open_block(&mut self, id: &str, place: &Location) {
        let created = self.frontmatter.str_at("created").unwrap_or_default();
        let actor = author(self.frontmatter).unwrap_or(UNKNOWN_AUTHOR);
        let (actor, timestamp) = (quoted(actor), quoted(created));
        // After a space, the rest of `created` would be read as further attributes of the fence.
        let is_one_word = created.bytes().all(|byte| byte.is_ascii_graphic());
        let ts = if is_one_word { format!(" ts={created}") } else { String::new() };
        let opening = format!(
            r#"
```json uw:section={id} confidence=high source=manual{ts} v=1
{{
  "_meta": {{
    "section": "{id}",
    "provenance": {{
      "source": "manual",
      "actor": {actor},
      "agent_id": null,
      "agent_version": null,
      "timestamp": {timestamp},
      "notes": null
    }},
    "quality": {{
      "confidence": "high",
      "human_review_required": false,
      "flags": [],
      "partial": false,
      "provisional": false
    }},
    "lifecycle": {{
      "revision": 1,
      "superseded": false
    }}
  }}"#
        );
        self.push(&opening, place);
    }

    fn write_members<'o>(
        &mut self,
        outline: &Outline<'o>,
        parent: Slot<'o>,
        depth: usize,
        mut separator: &str,
    ) {
        let indent = "  ".repeat(depth);
        for (name, slot) in outline.members(Some(parent)) {
            self.push(&format!("{separator}\n{indent}\"{name}\": "), &slot.field.anchor);
            separator = ",";
            if slot.is_value {
                self.push(&json(&slot.field.value), &slot.field.display);
            } else {
                self.text += "{";
                self.write_members(outline, slot, depth + 1, "");
                self.text += &format!("\n{indent}}}");
            }
        }
    }
}

fn json(value: &Scalar) -> String {
    match value {
        Scalar::Null => "null".to_owned(),
        Scalar::Bool(value) => value.to_string(),
        Scalar::Number { token, .. } => token.clone(),
        Scalar::Text(text) => quoted(text),
    }
}

fn quoted(text: &str) -> String {
    let mut json = String::with_capacity(text.len() + 2);
    json.push('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => json.extend(['\\', c]),
            '\n' => json += "\\n",
            '\0'..' ' => json += &format!("\\u{:04x}", u32::from(c)),
            _ => json.push(c),
        }
    }
    json + "\""
}
