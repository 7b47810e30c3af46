//! The keys that a verifier trusts.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;
use uwmd_parse::{JsonFile, Value};

use super::encoding::{self, Jwk};
use super::public::Point;
use super::{Algorithm, KeyError, PublicKey, SignatureError};
use crate::json;

/// The public keys that a verifier trusts, by id (Protocol V.11.4). Clones share the keys.
///
/// ```
/// use uwmd_integrity::{Algorithm, KeyStore, SigningKey};
///
/// # let random = [7; 48];
/// let key = SigningKey::generate(Algorithm::Ed25519, &random)?.with_kid("acme-2027")?;
/// let mut store = KeyStore::new();
/// store.insert(key.public_key())?;
///
/// let signature = key.sign("term sheet");
/// assert!(store.verify("acme-2027", Algorithm::Ed25519, "term sheet", &signature).is_ok());
/// assert!(store.verify("acme-2027", Algorithm::Ed25519, "another", &signature).is_err());
/// # Ok::<(), uwmd_integrity::KeyError>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct KeyStore(Arc<BTreeMap<String, Point>>);

impl KeyStore {
    /// The text of a key store file that has no keys.
    #[doc(hidden)]
    pub const EMPTY_FILE: &str = "{\n  \"keystore_version\": \"1\",\n  \"keys\": []\n}\n";

    /// A store without keys.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads a key store file.
    ///
    /// # Errors
    /// One bad entry refuses the whole file: a wrong shape, a key that cannot be read or does not
    /// fit its `alg`, or an id that comes twice.
    pub fn parse(text: &str) -> Result<Self, KeyError> {
        Self::from_entries(entries(&read(text)?)?)
    }

    fn from_entries(entries: Value<'_>) -> Result<Self, KeyError> {
        let mut keys = BTreeMap::new();
        for entry in entries.items() {
            let (kid, point) = key_of(entry).map_err(|error| error.at(entry))?;
            if keys.insert(kid.to_owned(), point).is_some() {
                let cause = format!("the key id `{kid}` is repeated; each must name one key");
                return Err(KeyError::RepeatedId(cause).at(entry));
            }
        }
        Ok(Self(Arc::new(keys)))
    }

    /// Adds a key, and says whether it is new.
    ///
    /// # Errors
    /// Refuses an id that already names another key.
    pub fn insert(&mut self, key: &PublicKey) -> Result<bool, KeyError> {
        match self.0.get(key.kid()) {
            Some(held) if *held == key.point => Ok(false),
            Some(_) => Err(KeyError::RepeatedId(format!(
                "the key id `{}` already names another key; a new key needs a new id",
                key.kid()
            ))),
            None => {
                Arc::make_mut(&mut self.0).insert(key.kid().to_owned(), key.point.clone());
                Ok(true)
            }
        }
    }

    /// The key store file `text` with one more entry and nothing else changed; `None` if it has
    /// the key already.
    ///
    /// # Errors
    /// As [`parse`](Self::parse) and [`insert`](Self::insert).
    #[doc(hidden)]
    pub fn add_to_file(
        text: &str,
        key: &PublicKey,
        description: Option<&str>,
    ) -> Result<Option<String>, KeyError> {
        #[derive(Serialize)]
        struct Entry<'a> {
            kid: &'a str,
            alg: Algorithm,
            public_key_jwk: Jwk<'a>,
            #[serde(skip_serializing_if = "Option::is_none")]
            description: Option<&'a str>,
        }
        let file = read(text)?;
        let entries = entries(&file)?;
        if !Self::from_entries(entries)?.insert(key)? {
            return Ok(None);
        }
        let (kid, alg) = (key.kid(), key.algorithm());
        let entry = json::file(&Entry { kid, alg, public_key_jwk: key.point.jwk(), description });
        let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let entry: String = entry.lines().flat_map(|line| [line_end, "    ", line]).collect();
        let (at, addition) = match entries.items().last() {
            Some(last) => (last.span().range().end, format!(",{entry}")),
            None => (entries.span().range().start + 1, format!("{entry}{line_end}  ")),
        };
        Ok(Some([&text[..at], &addition, &text[at..]].concat()))
    }

    /// Checks that the key `kid` signed `message`. `signature` is spelt as in Protocol V.11.1.
    ///
    /// # Errors
    /// Tells a malformed signature, an unknown key, a key for another algorithm and a false
    /// signature apart, in that order.
    pub fn verify(
        &self,
        kid: &str,
        algorithm: Algorithm,
        message: impl AsRef<[u8]>,
        signature: &str,
    ) -> Result<(), SignatureError> {
        let signature = algorithm.decode(signature)?;
        let point = self.0.get(kid).ok_or_else(|| SignatureError::UnknownKey(kid.to_owned()))?;
        if point.algorithm() != algorithm {
            let (kid, key) = (kid.to_owned(), point.algorithm());
            return Err(SignatureError::AlgorithmMismatch { kid, stated: algorithm, key });
        }
        if !point.signed(message.as_ref(), &signature) {
            return Err(SignatureError::Invalid(kid.to_owned()));
        }
        Ok(())
    }
}

/// A store that trusts one key.
impl From<&PublicKey> for KeyStore {
    fn from(key: &PublicKey) -> Self {
        Self(Arc::new(BTreeMap::from([(key.kid().to_owned(), key.point.clone())])))
    }
}

fn read(text: &str) -> Result<JsonFile, KeyError> {
    JsonFile::parse(text).map_err(|error| match error.finding().location() {
        // The reader's message could quote a private key that was given by mistake.
        Some(place) if text.contains("\"d\"") => {
            KeyError::BadStore(format!("{place}: not valid JSON"))
        }
        _ => KeyError::BadStore(error.to_string()),
    })
}

fn entries(file: &JsonFile) -> Result<Value<'_>, KeyError> {
    let refuse = |cause: &str| KeyError::BadStore(format!("it is not a key store: {cause}"));
    if file.root().str_at("keystore_version") != Some("1") {
        return Err(refuse("`keystore_version` must be \"1\""));
    }
    file.root()
        .get("keys")
        .filter(|keys| keys.is_array())
        .ok_or_else(|| refuse("`keys` must be a list"))
}

fn key_of(entry: Value<'_>) -> Result<(&str, Point), KeyError> {
    let refuse = |cause: &str| KeyError::BadStore(format!("`{}` {cause}", entry.path()));
    let kid = entry.str_at("kid").filter(|kid| !kid.is_empty());
    let kid = kid.ok_or_else(|| refuse("has no `kid`"))?;
    let stated = entry.str_at("alg").and_then(Algorithm::from_id);
    let stated = stated.ok_or_else(|| refuse("needs an `alg` of ed25519, es256 or es384"))?;
    let point = match (entry.stated("public_key_jwk"), entry.stated("public_key_spki")) {
        (Some(jwk), None) => Point::from_public_jwk(jwk)?,
        (None, Some(spki)) => {
            let der = spki.as_str().and_then(encoding::base64);
            Point::from_spki(&der.ok_or(KeyError::bad_key("`public_key_spki` is not base64"))?)?
        }
        _ => return Err(refuse("needs exactly one of `public_key_jwk` and `public_key_spki`")),
    };
    if point.algorithm() != stated {
        let cause = format!("key `{kid}` says {stated}, but is an {} key", point.algorithm());
        return Err(KeyError::BadKey(cause));
    }
    Ok((kid, point))
}
