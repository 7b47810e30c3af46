//! Series, waterfalls and reserves in a whole report: each fault at its own line.
#![cfg(test)]

mod admission;
mod report;

use uwmd_parse::Document;

/// A deal of these blocks, each a fence's text after `uw:section=` and a body.
fn deal(blocks: &[(&str, &str)]) -> Document {
    let fenced =
        blocks.iter().map(|(head, body)| format!("```json uw:section={head}\n{body}\n```\n"));
    Document::parse(format!("---\nuw_version: \"3.0\"\n---\n{}", fenced.collect::<String>()))
        .unwrap()
}
