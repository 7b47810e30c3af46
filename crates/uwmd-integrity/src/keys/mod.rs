//! Keys, and signatures over bytes (Protocol V.11.1 and V.11.4).

mod algorithm;
mod encoding;
mod public;
mod signing;
mod store;

pub use algorithm::Algorithm;
pub use public::PublicKey;
pub use signing::SigningKey;
pub use store::KeyStore;

use uwmd_parse::{Value, Verdict};

/// Why a key or a key store cannot be used. The message never holds private key material.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum KeyError {
    /// The key cannot be read, or is of a kind that the standard does not admit.
    #[error("{0}")]
    BadKey(String),
    /// The key store is not JSON of the right shape.
    #[error("{0}")]
    BadStore(String),
    /// One id would name two keys.
    #[error("{0}")]
    RepeatedId(String),
}

impl KeyError {
    fn bad_key(cause: impl Into<String>) -> Self {
        Self::BadKey(cause.into())
    }

    /// Puts the place of `value` before the message.
    fn at(mut self, value: Value<'_>) -> Self {
        let (Self::BadKey(cause) | Self::BadStore(cause) | Self::RepeatedId(cause)) = &mut self;
        *cause = format!("line {}: {cause}", value.location().line());
        self
    }
}

/// Why a signature is not accepted.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SignatureError {
    /// It is not the unpadded base64url of as many bytes as its algorithm makes.
    #[error("the signature is malformed: {0}")]
    Malformed(String),
    /// The key store has no key with this id, so it cannot be checked.
    #[error("the key store holds no key `{0}`, so the signature cannot be checked")]
    UnknownKey(String),
    /// It names one algorithm, and its key is for another.
    #[error("the signature says {stated}, but key `{kid}` is an {key} key")]
    #[non_exhaustive]
    AlgorithmMismatch {
        /// The key's id.
        kid: String,
        /// The signature's algorithm.
        stated: Algorithm,
        /// The key's algorithm.
        key: Algorithm,
    },
    /// The key with this id did not sign these bytes.
    #[error("key `{0}` did not sign this: the signature is forged, or what it covers has changed")]
    Invalid(String),
}

impl SignatureError {
    /// Unverifiable for an unknown key, which is no sign of forgery; otherwise failed.
    pub fn verdict(&self) -> Verdict {
        if matches!(self, Self::UnknownKey(_)) { Verdict::Unverifiable } else { Verdict::Failed }
    }
}
