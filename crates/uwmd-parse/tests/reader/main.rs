//! The Reader tier: Protocol II.1 and Format Part II.

mod properties;
mod refusals;
mod sections;
mod values;

const FRONTMATTER: &str = "---\nuw_version: \"3.0\"\n---\n";

/// A deal's text from each block's annotation and body. The first block opens on line 4.
fn text_of(blocks: &[(&str, &str)]) -> String {
    let fenced =
        blocks.iter().map(|(head, body)| format!("```json uw:section={head}\n{body}\n```\n"));
    FRONTMATTER.to_owned() + &fenced.collect::<String>()
}
