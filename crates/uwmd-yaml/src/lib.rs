//! The YAML subset of UW Markdown frontmatter, with a span on every value.
