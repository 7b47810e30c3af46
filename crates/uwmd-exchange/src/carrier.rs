//! Where a document's payload is written.

use uwmd_integrity::canonical_value;
use uwmd_parse::{BlockStatus, Document, Finding, JsonFile, Rule, Value};

/// A document that may be sent as Markdown, or as its payload alone.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Carrier<'a> {
    /// A `.uwx.md` file.
    Markdown(&'a Document),
    /// The payload as JSON.
    Json(Value<'a>),
}

impl<'a> From<&'a Document> for Carrier<'a> {
    fn from(document: &'a Document) -> Self {
        Self::Markdown(document)
    }
}

impl<'a> From<&'a JsonFile> for Carrier<'a> {
    fn from(file: &'a JsonFile) -> Self {
        Self::Json(file.root())
    }
}

/// The content of a section's one live block, if it has any. Of two, a person could read the one
/// that a program does not.
pub(crate) fn sole_block<'a>(
    document: &'a Document,
    id: &str,
    rule: Rule,
) -> Result<Option<Value<'a>>, Vec<Finding>> {
    let mut live = (document.blocks())
        .filter(|block| block.section() == id && block.status() != BlockStatus::Superseded);
    let Some(first) = live.next() else { return Ok(None) };
    let fault = match (live.next(), first.variant()) {
        (Some(second), _) => (rule.finding(format!("there are two live `{id}` blocks")))
            .at_block(second)
            .with_related(first.location(), "the other"),
        (None, Some(_)) => rule.finding(format!("`{id}` cannot have variants")).at_block(first),
        (None, None) => return Ok(Some(first.content())),
    };
    Err(vec![fault])
}

/// As [`sole_block`], for a block that must be there.
pub(crate) fn required_block<'a>(
    document: &'a Document,
    id: &str,
    rule: Rule,
) -> Result<Value<'a>, Vec<Finding>> {
    let missing = || rule.finding(format!("the file has no `{id}` block"));
    sole_block(document, id, rule)?.ok_or_else(|| vec![missing().at(document.frontmatter())])
}

/// `read`, unless something was found.
pub(crate) fn unless_faulty<T>(read: Option<T>, faults: Vec<Finding>) -> Result<T, Vec<Finding>> {
    read.filter(|_| faults.is_empty()).ok_or(faults)
}

/// Whether two values say the same, however their numbers are spelt.
pub(crate) fn agree(a: Value<'_>, b: Value<'_>) -> bool {
    canonical_value(a) == canonical_value(b)
}
