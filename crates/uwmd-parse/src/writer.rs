//! The names of those who write blocks (Format 2.6, Protocol V.4).

/// Whether `text` may be a `_meta.provenance.source`: `manual`, or a registered namespace and an id.
pub fn is_source(text: &str) -> bool {
    let Some((namespace, id)) = text.split_once('/') else { return text == "manual" };
    matches!(namespace, "agent" | "document" | "system" | "institution")
        && id.starts_with(|c: char| c.is_ascii_alphanumeric())
        && id.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '.' | '_' | '-'))
}
