//! The files that keys come in: PEM and JWK.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD_PAD_INDIFFERENT, URL_SAFE_NO_PAD};
use serde::Serialize;
use uwmd_parse::{JsonFile, Value};
use zeroize::Zeroizing;

use super::{Algorithm, KeyError};

pub(super) const OTHER_KIND: &str = "the key is damaged, or is not Ed25519, P-256 or P-384";

pub(super) enum KeyFile<'a> {
    Pem { label: &'a str, der: Zeroizing<Vec<u8>> },
    Jwk(JsonFile),
}

impl<'a> KeyFile<'a> {
    pub(super) fn read(text: &'a str) -> Result<Self, KeyError> {
        if text.trim_start_matches('\u{feff}').trim_start().starts_with('{') {
            // The reader's own message could quote the key.
            return JsonFile::parse(text).map(Self::Jwk).map_err(|error| {
                let line = error.finding().location().map_or(1, |place| place.line());
                KeyError::bad_key(format!("line {line}: the JWK is not valid JSON"))
            });
        }
        // `openssl ecparam -genkey` writes the curve's name before the key.
        let (label, rest) = (text.split("-----BEGIN ").skip(1))
            .filter_map(|block| block.split_once("-----"))
            .find(|&(label, _)| label != "EC PARAMETERS")
            .ok_or_else(|| KeyError::bad_key("the key is neither PEM nor a JWK"))?;
        if label.starts_with("ENCRYPTED") || rest.contains("Proc-Type:") {
            return Err(KeyError::bad_key("the key is encrypted; `openssl pkey` decrypts it"));
        }
        let der = rest.split_once("-----END ").and_then(|(body, _)| base64(body));
        der.map(|der| Self::Pem { label, der })
            .ok_or_else(|| KeyError::bad_key("the PEM is cut short, or is not base64"))
    }
}

/// Decodes base64 or base64url, with or without padding and line breaks.
pub(super) fn base64(text: &str) -> Option<Zeroizing<Vec<u8>>> {
    let mut symbols = Zeroizing::new(Vec::with_capacity(text.len()));
    symbols.extend(text.bytes().filter(|b| !b.is_ascii_whitespace()).map(|symbol| match symbol {
        b'-' => b'+',
        b'_' => b'/',
        _ => symbol,
    }));
    STANDARD_PAD_INDIFFERENT.decode(&*symbols).ok().map(Zeroizing::new)
}

/// The algorithm that a JWK's `kty` and `crv` stand for.
pub(super) fn jwk_algorithm(jwk: Value<'_>) -> Result<Algorithm, KeyError> {
    let stated = jwk.str_at("kty").zip(jwk.str_at("crv"));
    let fits = |algorithm: &Algorithm| stated == Some((algorithm.jose().kty, algorithm.jose().crv));
    Algorithm::ALL.iter().copied().find(fits).ok_or_else(|| {
        KeyError::bad_key("the JWK's `kty` and `crv` are not those of Ed25519, P-256 or P-384")
    })
}

/// A JWK's `x`, `y` or `d`.
pub(super) fn jwk_bytes(
    jwk: Value<'_>,
    name: &str,
    algorithm: Algorithm,
) -> Result<Zeroizing<Vec<u8>>, KeyError> {
    let width = algorithm.jose().width;
    jwk.str_at(name).and_then(base64).filter(|bytes| bytes.len() == width).ok_or_else(|| {
        KeyError::bad_key(format!("the JWK's `{name}` is not {width} bytes in base64url"))
    })
}

/// A JWK as it is written. Without `kid` and `d`, it is what RFC 7638 hashes.
#[derive(Serialize)]
pub(super) struct Jwk<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) kid: Option<&'a str>,
    crv: &'static str,
    kty: &'static str,
    x: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    y: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) d: Option<&'a str>,
}

impl Jwk<'_> {
    /// `point` is `x`, followed for ECDSA by `y`.
    pub(super) fn of(algorithm: Algorithm, point: &[u8]) -> Self {
        let jose = algorithm.jose();
        let mut coordinates = point.chunks(jose.width).map(|bytes| URL_SAFE_NO_PAD.encode(bytes));
        let (x, y) = (coordinates.next().unwrap_or_default(), coordinates.next());
        Self { kid: None, crv: jose.crv, kty: jose.kty, x, y, d: None }
    }
}
