//! The three signature algorithms, and the one spelling of their signatures.

use std::fmt;

use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use base64::{DecodeError, Engine};
use serde::Serialize;

use super::SignatureError;

/// A signature algorithm of Protocol V.11.1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Algorithm {
    /// Ed25519, verified strictly.
    Ed25519,
    /// ECDSA with P-256 and SHA-256.
    Es256,
    /// ECDSA with P-384 and SHA-384.
    Es384,
}

/// An algorithm's names in JOSE, and the size of its keys.
pub(crate) struct Jose {
    pub(crate) alg: &'static str,
    pub(super) kty: &'static str,
    pub(super) crv: &'static str,
    /// The bytes in a private key, in a coordinate, and in each half of a signature.
    pub(super) width: usize,
}

impl Algorithm {
    /// Every algorithm.
    pub const ALL: &[Self] = &[Self::Ed25519, Self::Es256, Self::Es384];

    /// The algorithm that the standard spells so.
    pub fn from_id(id: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|algorithm| algorithm.id() == id)
    }

    /// The standard's spelling: `ed25519`, `es256` or `es384`.
    pub fn id(self) -> &'static str {
        match self {
            Self::Ed25519 => "ed25519",
            Self::Es256 => "es256",
            Self::Es384 => "es384",
        }
    }

    pub(crate) fn jose(self) -> Jose {
        match self {
            Self::Ed25519 => Jose { alg: "EdDSA", kty: "OKP", crv: "Ed25519", width: 32 },
            Self::Es256 => Jose { alg: "ES256", kty: "EC", crv: "P-256", width: 32 },
            Self::Es384 => Jose { alg: "ES384", kty: "EC", crv: "P-384", width: 48 },
        }
    }

    /// A signature's bytes. It has one spelling only (Protocol V.13.1).
    pub(crate) fn decode(self, signature: &str) -> Result<Vec<u8>, SignatureError> {
        let width = self.jose().width * 2;
        let cause = match URL_SAFE_NO_PAD.decode(signature) {
            Ok(bytes) if bytes.len() == width => return Ok(bytes),
            Ok(bytes) if self != Self::Ed25519 && is_der(&bytes) => {
                "it is in DER, and the standard takes the bare `r` and `s`".to_owned()
            }
            Ok(bytes) => format!("it has {} bytes, and an {self} one has {width}", bytes.len()),
            Err(_) if signature.ends_with('=') => "it is padded with `=`".to_owned(),
            Err(DecodeError::InvalidLastSymbol { .. }) => {
                "its last character has bits set that must be zero".to_owned()
            }
            Err(DecodeError::InvalidLength(_)) => "it ends in part of a byte".to_owned(),
            Err(_) => "it has a character that is not base64url".to_owned(),
        };
        Err(SignatureError::Malformed(cause))
    }
}

/// Whether the bytes are one short ASN.1 sequence, as OpenSSL's ECDSA signatures are.
fn is_der(bytes: &[u8]) -> bool {
    matches!(bytes, [0x30, length, rest @ ..] if usize::from(*length) == rest.len())
}

impl fmt::Display for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.id())
    }
}
