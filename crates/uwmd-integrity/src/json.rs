//! Writing this crate's own records, which hold only text and whole numbers and so cannot fail.

use serde::Serialize;

/// JSON without white space, members in the order declared.
pub(crate) fn line(record: &impl Serialize) -> String {
    serde_json::to_string(record).unwrap_or_default()
}

/// Indented JSON and a final line end.
pub(crate) fn file(record: &impl Serialize) -> String {
    serde_json::to_string_pretty(record).unwrap_or_default() + "\n"
}
