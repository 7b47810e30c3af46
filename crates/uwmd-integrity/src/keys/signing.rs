//! Private keys.

use std::fmt;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use ed25519_dalek::Signer;
use p256::ecdsa::signature::SignatureEncoding;
use p256::pkcs8::DecodePrivateKey;
use uwmd_parse::Value;
use zeroize::Zeroizing;

use super::encoding::{self, KeyFile};
use super::public::Point;
use super::{Algorithm, KeyError, PublicKey};
use crate::json;

const PUBLIC: &str = "this is a public key, and signing takes the private one";

/// A private key, and the id that its signatures state. Signing is deterministic.
pub struct SigningKey {
    secret: Secret,
    public: PublicKey,
}

enum Secret {
    Ed25519(Box<ed25519_dalek::SigningKey>),
    Es256(p256::ecdsa::SigningKey),
    Es384(p384::ecdsa::SigningKey),
}

impl SigningKey {
    /// Makes a key from bytes that the caller has drawn from a secure random source. Its id is its
    /// thumbprint.
    ///
    /// # Errors
    /// Refuses the bytes that are no ECDSA key: of random ones, fewer than one draw in 4 billion.
    pub fn generate(algorithm: Algorithm, random: &[u8; 48]) -> Result<Self, KeyError> {
        Secret::from_bytes(algorithm, &random[..algorithm.jose().width]).map(Self::new)
    }

    /// Reads a private JWK, or PEM in PKCS#8 or SEC1. The id is the JWK's `kid`, or else the key's
    /// thumbprint.
    ///
    /// # Errors
    /// Refuses a public, encrypted or damaged key, and one for another algorithm.
    pub fn parse(text: &str) -> Result<Self, KeyError> {
        let secret = match KeyFile::read(text)? {
            KeyFile::Jwk(jwk) => return Self::from_jwk(jwk.root()),
            KeyFile::Pem { label: "PRIVATE KEY", der } => Secret::from_pkcs8(&der),
            KeyFile::Pem { label: "EC PRIVATE KEY", der } => Secret::from_sec1(&der),
            KeyFile::Pem { label: "PUBLIC KEY", .. } => return Err(KeyError::bad_key(PUBLIC)),
            KeyFile::Pem { .. } => None,
        };
        secret.map(Self::new).ok_or_else(|| KeyError::bad_key(encoding::OTHER_KIND))
    }

    fn from_jwk(jwk: Value<'_>) -> Result<Self, KeyError> {
        let stated = Point::from_jwk(jwk)?;
        jwk.get("d").ok_or_else(|| KeyError::bad_key(PUBLIC))?;
        let bytes = encoding::jwk_bytes(jwk, "d", stated.algorithm())?;
        let Self { secret, public } = Self::new(Secret::from_bytes(stated.algorithm(), &bytes)?);
        if public.point != stated {
            return Err(KeyError::bad_key("the JWK's public and private halves are not a pair"));
        }
        Ok(Self { secret, public: public.named(jwk)? })
    }

    fn new(secret: Secret) -> Self {
        let point = match &secret {
            Secret::Ed25519(key) => Point::Ed25519(key.verifying_key()),
            Secret::Es256(key) => Point::Es256(*key.verifying_key()),
            Secret::Es384(key) => Point::Es384(*key.verifying_key()),
        };
        Self { secret, public: PublicKey::new(point) }
    }

    /// The same key under another id.
    ///
    /// # Errors
    /// Refuses an empty id.
    pub fn with_kid(self, kid: &str) -> Result<Self, KeyError> {
        Ok(Self { public: self.public.with_kid(kid)?, secret: self.secret })
    }

    /// The key's id.
    pub fn kid(&self) -> &str {
        self.public.kid()
    }

    /// The algorithm that the key is for.
    pub fn algorithm(&self) -> Algorithm {
        self.public.algorithm()
    }

    /// The half to give to those who verify.
    pub fn public_key(&self) -> &PublicKey {
        &self.public
    }

    /// Signs `message`, and spells the signature as Protocol V.11.1 does.
    pub fn sign(&self, message: impl AsRef<[u8]>) -> String {
        let message = message.as_ref();
        URL_SAFE_NO_PAD.encode(match &self.secret {
            Secret::Ed25519(key) => key.sign(message).to_vec(),
            Secret::Es256(key) => Signer::<p256::ecdsa::Signature>::sign(key, message).to_vec(),
            Secret::Es384(key) => Signer::<p384::ecdsa::Signature>::sign(key, message).to_vec(),
        })
    }

    /// The text of a JWK file with the **private** key and its id.
    pub fn to_private_jwk(&self) -> Zeroizing<String> {
        let private = Zeroizing::new(match &self.secret {
            Secret::Ed25519(key) => URL_SAFE_NO_PAD.encode(key.as_bytes()),
            Secret::Es256(key) => URL_SAFE_NO_PAD.encode(key.to_bytes()),
            Secret::Es384(key) => URL_SAFE_NO_PAD.encode(key.to_bytes()),
        });
        let mut jwk = self.public.point.jwk();
        (jwk.kid, jwk.d) = (Some(self.kid()), Some(private.as_str()));
        Zeroizing::new(json::file(&jwk))
    }
}

/// Shows the id and the algorithm, never the key.
impl fmt::Debug for SigningKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "SigningKey({:?}, {})", self.kid(), self.algorithm())
    }
}

impl Secret {
    fn from_bytes(algorithm: Algorithm, bytes: &[u8]) -> Result<Self, KeyError> {
        match algorithm {
            Algorithm::Ed25519 => bytes.try_into().map(|key| Self::Ed25519(Box::new(key))),
            Algorithm::Es256 => bytes.try_into().map(Self::Es256),
            Algorithm::Es384 => bytes.try_into().map(Self::Es384),
        }
        .map_err(|_| KeyError::bad_key(format!("the bytes are not an {algorithm} private key")))
    }

    fn from_pkcs8(der: &[u8]) -> Option<Self> {
        DecodePrivateKey::from_pkcs8_der(der)
            .map(|key| Self::Ed25519(Box::new(key)))
            .or_else(|_| DecodePrivateKey::from_pkcs8_der(der).map(Self::Es256))
            .or_else(|_| DecodePrivateKey::from_pkcs8_der(der).map(Self::Es384))
            .ok()
    }

    fn from_sec1(der: &[u8]) -> Option<Self> {
        p256::SecretKey::from_sec1_der(der)
            .map(|key| Self::Es256(key.into()))
            .or_else(|_| p384::SecretKey::from_sec1_der(der).map(|key| Self::Es384(key.into())))
            .ok()
    }
}
