//! Public keys.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use ed25519_dalek::Verifier;
use p256::pkcs8::DecodePublicKey;
use sha2::{Digest, Sha256};
use uwmd_parse::Value;

use super::encoding::{self, Jwk, KeyFile};
use super::{Algorithm, KeyError};
use crate::json;

const PRIVATE: &str = "this is a private key, which must stay with its owner; use the public one";

/// A public key, and the id that signatures know it by.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PublicKey {
    kid: String,
    pub(super) point: Point,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Point {
    Ed25519(ed25519_dalek::VerifyingKey),
    Es256(p256::ecdsa::VerifyingKey),
    Es384(p384::ecdsa::VerifyingKey),
}

impl PublicKey {
    /// Reads a JWK, or the PEM that `openssl pkey -pubout` writes. The id is the JWK's `kid`, or
    /// else the [`thumbprint`](Self::thumbprint).
    ///
    /// # Errors
    /// Refuses a private key, a damaged key, and one for another algorithm.
    pub fn parse(text: &str) -> Result<Self, KeyError> {
        match KeyFile::read(text)? {
            KeyFile::Pem { label: "PUBLIC KEY", der } => Point::from_spki(&der).map(Self::new),
            KeyFile::Pem { label, .. } if label.ends_with("PRIVATE KEY") => {
                Err(KeyError::bad_key(PRIVATE))
            }
            KeyFile::Pem { .. } => Err(KeyError::bad_key("the PEM holds no `PUBLIC KEY`")),
            KeyFile::Jwk(jwk) => Self::new(Point::from_public_jwk(jwk.root())?).named(jwk.root()),
        }
    }

    pub(super) fn new(point: Point) -> Self {
        Self { kid: point.thumbprint(), point }
    }

    /// Takes the `kid` of a JWK, if it has one.
    pub(super) fn named(self, jwk: Value<'_>) -> Result<Self, KeyError> {
        match jwk.stated("kid") {
            Some(kid) => self.with_kid(kid.as_str().unwrap_or_default()),
            None => Ok(self),
        }
    }

    /// The same key under another id.
    ///
    /// # Errors
    /// Refuses an empty id.
    pub fn with_kid(self, kid: &str) -> Result<Self, KeyError> {
        if kid.is_empty() {
            return Err(KeyError::bad_key("a key's id must be text, and not empty"));
        }
        Ok(Self { kid: kid.to_owned(), ..self })
    }

    /// The key's id.
    pub fn kid(&self) -> &str {
        &self.kid
    }

    /// The algorithm that the key is for.
    pub fn algorithm(&self) -> Algorithm {
        self.point.algorithm()
    }

    /// The key's RFC 7638 thumbprint, for two people to compare. It does not depend on the id.
    pub fn thumbprint(&self) -> String {
        self.point.thumbprint()
    }

    /// The text of a JWK file with the key and its id.
    pub fn to_jwk(&self) -> String {
        let mut jwk = self.point.jwk();
        jwk.kid = Some(&self.kid);
        json::file(&jwk)
    }
}

impl Point {
    pub(super) fn from_spki(der: &[u8]) -> Result<Self, KeyError> {
        DecodePublicKey::from_public_key_der(der)
            .map(Self::Ed25519)
            .or_else(|_| DecodePublicKey::from_public_key_der(der).map(Self::Es256))
            .or_else(|_| DecodePublicKey::from_public_key_der(der).map(Self::Es384))
            .map_err(|_| KeyError::bad_key(encoding::OTHER_KIND))?
            .sound()
    }

    pub(super) fn from_public_jwk(jwk: Value<'_>) -> Result<Self, KeyError> {
        if jwk.get("d").is_some() { Err(KeyError::bad_key(PRIVATE)) } else { Self::from_jwk(jwk) }
    }

    pub(super) fn from_jwk(jwk: Value<'_>) -> Result<Self, KeyError> {
        const UNCOMPRESSED: &[u8] = &[4];
        let algorithm = encoding::jwk_algorithm(jwk)?;
        let x = encoding::jwk_bytes(jwk, "x", algorithm)?;
        let sec1 = || Ok([UNCOMPRESSED, &x, &encoding::jwk_bytes(jwk, "y", algorithm)?].concat());
        match algorithm {
            Algorithm::Ed25519 => x[..].try_into().map(Self::Ed25519),
            Algorithm::Es256 => sec1()?[..].try_into().map(Self::Es256),
            Algorithm::Es384 => sec1()?[..].try_into().map(Self::Es384),
        }
        .map_err(|_| KeyError::bad_key("the JWK's point is not on its curve"))?
        .sound()
    }

    fn sound(self) -> Result<Self, KeyError> {
        match self {
            Self::Ed25519(key) if key.is_weak() => {
                Err(KeyError::bad_key("the key is of small order, so anyone could sign for it"))
            }
            _ => Ok(self),
        }
    }

    pub(super) fn algorithm(&self) -> Algorithm {
        match self {
            Self::Ed25519(_) => Algorithm::Ed25519,
            Self::Es256(_) => Algorithm::Es256,
            Self::Es384(_) => Algorithm::Es384,
        }
    }

    pub(super) fn jwk<'a>(&self) -> Jwk<'a> {
        let algorithm = self.algorithm();
        match self {
            Self::Ed25519(key) => Jwk::of(algorithm, key.as_bytes()),
            Self::Es256(key) => Jwk::of(algorithm, &key.to_sec1_point(false).as_bytes()[1..]),
            Self::Es384(key) => Jwk::of(algorithm, &key.to_sec1_point(false).as_bytes()[1..]),
        }
    }

    fn thumbprint(&self) -> String {
        URL_SAFE_NO_PAD.encode(Sha256::digest(json::line(&self.jwk())))
    }

    pub(super) fn signed(&self, message: &[u8], signature: &[u8]) -> bool {
        match self {
            Self::Ed25519(key) => {
                signature.try_into().and_then(|signature| key.verify_strict(message, &signature))
            }
            Self::Es256(key) => p256::ecdsa::Signature::from_slice(signature)
                .and_then(|signature| key.verify(message, &signature)),
            Self::Es384(key) => p384::ecdsa::Signature::from_slice(signature)
                .and_then(|signature| key.verify(message, &signature)),
        }
        .is_ok()
    }
}
