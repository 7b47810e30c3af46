//! A receipt's file, and its signature (Receipt 3 and 3.3).

use std::fmt;
use std::sync::Arc;

use serde::{Serialize, Serializer};
use uwmd_integrity::{SigningKey, canonical_json};
use uwmd_parse::{JsonFile, ParseError, ReadOptions, Value};

use super::rules::MALFORMED;
use super::shape;
use crate::protocol::{Category, ProtocolError};
use crate::values::entries;

/// A well-formed receipt. It displays as its file's text, and cloning it is cheap.
#[derive(Debug, Clone)]
pub struct Receipt(Arc<JsonFile>);

impl Receipt {
    /// Reads a receipt's text.
    ///
    /// # Errors
    /// Refuses, as `RCP_MALFORMED`, anything but a version 1.1 receipt in I-JSON.
    pub fn parse(text: impl Into<String>) -> Result<Self, ProtocolError> {
        Self::admit(JsonFile::parse(text))
    }

    /// Reads a file's bytes.
    ///
    /// # Errors
    /// As [`parse`](Self::parse).
    pub fn read(bytes: impl Into<Vec<u8>>, options: &ReadOptions) -> Result<Self, ProtocolError> {
        Self::admit(JsonFile::read(bytes, options))
    }

    fn admit(file: Result<JsonFile, ParseError>) -> Result<Self, ProtocolError> {
        let file = file.map_err(|cause| malformed(format!("the receipt is not JSON: {cause}")))?;
        shape::check(file.root()).map_err(|fault| {
            let place = fault.location().map_or(String::new(), |place| format!("{place}: "));
            let error = malformed(place + fault.message());
            fault.field().into_iter().fold(error, ProtocolError::with_pointer)
        })?;
        Ok(Self(Arc::new(file)))
    }

    /// The id of the key that the signature names, if there is a signature. That is a claim until
    /// the receipt is verified with that key.
    pub fn key_id(&self) -> Option<&str> {
        self.root().str_at("signature.key_id")
    }

    /// This receipt with `key`'s signature in place of any other. No other member's text changes.
    ///
    /// # Errors
    /// Refuses a result that is past the reader's limit on size.
    pub fn signed(&self, key: &SigningKey) -> Result<Self, ProtocolError> {
        let quoted = |text: &str| serde_json::Value::from(text).to_string();
        let signature = format!(
            "{{\n    \"algorithm\": {},\n    \"key_id\": {},\n    \"value\": {}\n  }}",
            quoted(key.algorithm().id()),
            quoted(key.kid()),
            quoted(&key.sign(self.signing_input()?)),
        );
        let root = self.root();
        let within = |offset: usize| offset - root.span().range().start;
        let mut text = root.raw().to_owned();
        if let Some(old) = root.get("signature").map(|old| old.span().range()) {
            text.replace_range(within(old.start)..within(old.end), &signature);
        } else if let Some(last) = root.children().last() {
            text.insert_str(
                within(last.span().range().end),
                &format!(",\n  \"signature\": {signature}"),
            );
        }
        Self::parse(text)
    }

    /// What a signature covers: the canonical receipt, with `signature` set to `null`.
    pub(super) fn signing_input(&self) -> Result<String, ProtocolError> {
        struct Unsigned<'a>(Value<'a>);
        impl Serialize for Unsigned<'_> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let others = self.0.members().filter(|&(name, _)| name != "signature");
                let others = others.map(|(name, value)| (name, Some(value)));
                serializer.collect_map(others.chain([("signature", None)]))
            }
        }
        canonical_json(&Unsigned(self.root())).map_err(malformed)
    }

    pub(super) fn root(&self) -> Value<'_> {
        self.0.root()
    }

    /// The text at a path where every well-formed receipt has some.
    pub(super) fn text(&self, path: &str) -> &str {
        self.root().str_at(path).unwrap_or_default()
    }

    /// The items of the list at `path`; none if it is absent.
    pub(super) fn list(&self, path: &str) -> impl Iterator<Item = Value<'_>> + Clone + use<'_> {
        entries(self.root(), path)
    }
}

impl fmt::Display for Receipt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.root().raw())
    }
}

pub(super) fn malformed(cause: impl fmt::Display) -> ProtocolError {
    ProtocolError::new(Category::Validate, MALFORMED.code(), cause.to_string())
}
