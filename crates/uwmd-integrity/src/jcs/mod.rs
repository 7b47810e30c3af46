//! Canonical JSON: RFC 8785, as Protocol V.9 applies it.

mod finite;
mod writer;

use serde::Serialize;
use uwmd_parse::{JsonFile, ReadOptions, Value};

pub(crate) use writer::{Writer, utf16_order};

/// Data that has no canonical JSON, such as a number that is not finite.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("the data has no canonical JSON: {0}")]
pub struct NotCanonical(String);

/// The canonical JSON of a value of a deal or a JSON file.
///
/// ```
/// let file = uwmd_parse::JsonFile::parse(r#"{ "b": 0.0550, "a": [1E3, -0] }"#)?;
/// assert_eq!(uwmd_integrity::canonical_value(file.root()), r#"{"a":[1000,0],"b":0.055}"#);
/// # Ok::<(), uwmd_parse::ParseError>(())
/// ```
pub fn canonical_value(value: Value<'_>) -> String {
    let mut writer = Writer::with_capacity(value.raw().len());
    writer.value(value);
    writer.finish()
}

/// The canonical JSON of anything that serializes.
///
/// # Errors
/// Refuses a number that is not finite, a repeated member name, and a name that is not text.
pub fn canonical_json(data: &(impl Serialize + ?Sized)) -> Result<String, NotCanonical> {
    // `serde_json` would write a NaN as `null`, and so give two different things one digest.
    data.serialize(finite::Check).map_err(|error| NotCanonical(error.to_string()))?;
    let json = serde_json::to_vec(data).map_err(|error| NotCanonical(error.to_string()))?;
    let file = JsonFile::read(json, &ReadOptions::new().max_bytes(usize::MAX))
        .map_err(|error| NotCanonical(error.finding().message().to_owned()))?;
    Ok(canonical_value(file.root()))
}
