//! The rules on a deal's metadata, frontmatter and cross-checks, where no command shows enough.

mod places;
mod policy;
mod schema;
mod time;

use uwmd_parse::Document;

/// A multifamily deal with more frontmatter and these blocks, each a fence's tail and a body.
fn deal(frontmatter: &str, blocks: &[(&str, &str)]) -> Document {
    let mut text =
        format!("---\nuw_version: \"3.0\"\nasset_class: multifamily\n{frontmatter}\n---\n");
    for (fence, body) in blocks {
        text += &format!("```json uw:section={fence}\n{body}\n```\n");
    }
    Document::parse(text)
        .unwrap_or_else(|error| unreachable!("a test's deal is unreadable: {error}"))
}
