//! The editor, the comparison of deals and the agent host, as a program that embeds them sees them.
#![cfg(test)]

mod agent;
mod diff;
mod field;
mod properties;
mod public;

use uwmd_edit::{Edit, EditError, Edited, Editor};
use uwmd_integrity::Timestamp;
use uwmd_parse::{Document, JsonFile};

const NOW: &str = "2027-03-01T09:30:00Z";

fn editor(source: &str) -> Editor<'_> {
    Editor::new(source, "ana", &Timestamp::parse(NOW).unwrap())
}

/// A block on few lines, whose `provenance` starts with these members.
fn block(fence: &str, provenance: &str, payload: &str) -> String {
    let section = fence.split(' ').next().unwrap();
    format!(
        r#"```json uw:section={fence}
{{
  "_meta": {{ "section": "{section}",
    "provenance": {{ {provenance}, "actor": "bo", "timestamp": "2027-01-01T00:00:00Z" }},
    "quality": {{ "confidence": "high", "human_review_required": false }},
    "lifecycle": {{ "revision": 1, "superseded": false }} }},
  {payload}
}}
```
"#
    )
}

fn manual(fence: &str, payload: &str) -> String {
    block(fence, r#""source": "manual""#, payload)
}

fn deal(front: &str, body: &str) -> Document {
    let head = "uw_version: \"3.0\"\nlast_modified: \"2027-01-01T00:00:00Z\"\n";
    Document::parse(format!("---\n{head}{front}---\n{body}")).unwrap()
}

fn apply(editor: &Editor<'_>, deal: &Document, operation: &str) -> Result<Edited, EditError> {
    editor.apply(deal, &Edit::read(JsonFile::parse(operation).unwrap().root())?)
}

fn set(editor: &Editor<'_>, deal: &Document, path: &str, json: &str) -> Result<Edited, EditError> {
    editor.set(deal, path, None, JsonFile::parse(json).unwrap().root())
}
