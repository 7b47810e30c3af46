//! A token's claims, and its form as a JWS (Starter guide XIV.2).

use std::ops::Range;
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde::Serialize;
use uwmd_parse::{Figure, JsonFile, ReadOptions, Value, is_source};

use super::{Operation, Reason, Refusal};
use crate::{Algorithm, KeyStore, SignatureError, SigningKey, Timestamp, json};

pub(super) const AUDIENCE: &str = "uwmd-edit";

/// What a token allows. It serializes as the token's claims. A list that is not set allows
/// anything, and an empty one nothing.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[must_use]
pub struct Grant {
    #[serde(skip_serializing_if = "Option::is_none")]
    iss: Option<String>,
    pub(super) sub: String,
    pub(super) aud: String,
    pub(super) deal: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) sections: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) stages: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) ops: Option<Vec<String>>,
    pub(super) iat: Figure,
    pub(super) exp: Figure,
    jti: String,
}

impl Grant {
    /// Leave for the writer `source` to make any edit to one deal, `from` an instant and for the
    /// whole seconds that it `lasts`. `id` must be unique: it is what the deal will record of the
    /// token.
    ///
    /// # Errors
    /// Refuses a `source` outside Format 2.6's grammar, an empty id, and less than a second.
    pub fn new(
        id: &str,
        source: &str,
        deal_id: &str,
        from: &Timestamp,
        lasts: Duration,
    ) -> Result<Self, Refusal> {
        if lasts.as_secs() == 0 {
            return Err(malformed("the token would never be valid"));
        }
        let start = from.unix() as f64;
        Self::of(id, source, deal_id, start..start + lasts.as_secs() as f64)
    }

    fn of(id: &str, source: &str, deal_id: &str, valid: Range<f64>) -> Result<Self, Refusal> {
        if !is_source(source) {
            return Err(malformed(format!("`{source}` is not `manual` or like `agent/NAME`")));
        }
        if id.is_empty() || deal_id.is_empty() {
            return Err(malformed("the token's own id or its deal's is empty"));
        }
        Ok(Self {
            iss: None,
            sub: source.to_owned(),
            aud: AUDIENCE.to_owned(),
            deal: deal_id.to_owned(),
            sections: None,
            stages: None,
            ops: None,
            iat: Figure(valid.start),
            exp: Figure(valid.end),
            jti: id.to_owned(),
        })
    }

    /// Names the coordinator, for the record only.
    pub fn issuer(self, issuer: impl Into<String>) -> Self {
        Self { iss: Some(issuer.into()), ..self }
    }

    /// Allows only these sections. The frontmatter is `_frontmatter`.
    pub fn sections(self, ids: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { sections: Some(ids.into_iter().map(Into::into).collect()), ..self }
    }

    /// Allows writes only while the deal's `deal_stage` is one of these.
    pub fn stages(self, stages: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { stages: Some(stages.into_iter().map(Into::into).collect()), ..self }
    }

    /// Allows only these kinds of edit.
    pub fn operations(self, operations: impl IntoIterator<Item = Operation>) -> Self {
        Self { ops: Some(operations.into_iter().map(|op| op.id().to_owned()).collect()), ..self }
    }

    /// The signed token.
    pub fn issue(&self, key: &SigningKey) -> String {
        let header = serde_json::json!({
            "alg": key.algorithm().jose().alg, "kid": key.kid(), "typ": "JWT"
        });
        let signed =
            [json::line(&header), json::line(self)].map(|part| URL_SAFE_NO_PAD.encode(part));
        let signed = signed.join(".");
        format!("{signed}.{}", key.sign(&signed))
    }

    /// The `_meta.provenance.notes` of a block written under this token (XIV.4).
    pub fn note(&self, existing: Option<&str>) -> String {
        match existing.filter(|notes| !notes.is_empty()) {
            Some(notes) => format!("{notes}; capability:{}", self.jti),
            None => format!("capability:{}", self.jti),
        }
    }

    /// The claims of a token whose signature verifies. None is read before that.
    pub(super) fn open(token: &str, keys: &KeyStore) -> Result<Self, Refusal> {
        let [header, claims, signature] = token.split('.').collect::<Vec<_>>()[..] else {
            return Err(malformed("the token is not three parts joined by dots"));
        };
        let signed = &token[..header.len() + 1 + claims.len()];
        let (header, claims) = (part(header, "header")?, part(claims, "claims")?);
        let (algorithm, kid) = signer(header.root())?;
        keys.verify(kid, algorithm, signed, signature).map_err(|error| {
            let reason = match error {
                SignatureError::Malformed(_) => Reason::Malformed,
                SignatureError::UnknownKey(_) => Reason::UnknownKid,
                _ => Reason::BadSignature,
            };
            reason.because(error.to_string())
        })?;
        Self::from_claims(claims.root())
    }

    fn from_claims(claims: Value<'_>) -> Result<Self, Refusal> {
        let wrong =
            |name: &str, kind: &str| malformed(format!("the token's `{name}` is not {kind}"));
        let text = |name| claims.str_at(name).ok_or_else(|| wrong(name, "text"));
        let time = |name| claims.number_at(name).ok_or_else(|| wrong(name, "a number"));
        // A limit that cannot be read must not be taken for no limit.
        let list = |name| {
            let Some(list) = claims.get(name) else { return Ok(None) };
            let names = list.items().map(|item| item.as_str().map(str::to_owned));
            let names = names.collect::<Option<Vec<_>>>().filter(|_| list.is_array());
            names.map(Some).ok_or_else(|| wrong(name, "a list of names"))
        };
        // Other issuers may put the start off with RFC 7519's `nbf`.
        let not_before = claims.get("nbf").map_or(Ok(f64::MIN), |_| time("nbf"))?;
        let valid = time("iat")?.max(not_before)..time("exp")?;
        Ok(Self {
            iss: claims.str_at("iss").map(str::to_owned),
            aud: claims.str_at("aud").unwrap_or_default().to_owned(),
            sections: list("sections")?,
            stages: list("stages")?,
            ops: list("ops")?,
            ..Self::of(text("jti")?, text("sub")?, text("deal")?, valid)?
        })
    }
}

fn malformed(cause: impl Into<String>) -> Refusal {
    Reason::Malformed.because(cause)
}

fn part(encoded: &str, name: &str) -> Result<JsonFile, Refusal> {
    let bytes = URL_SAFE_NO_PAD.decode(encoded).ok();
    let file = bytes.and_then(|bytes| JsonFile::read(bytes, &ReadOptions::new()).ok());
    file.filter(|file| file.root().is_object()).ok_or_else(|| {
        malformed(format!("the token's {name} part is not a JSON object in base64url"))
    })
}

fn signer(header: Value<'_>) -> Result<(Algorithm, &str), Refusal> {
    // RFC 7515 4.1.11: an extension marked critical must be understood, and none is.
    if header.get("crit").is_some() || header.get("typ").is_some_and(|t| t.as_str() != Some("JWT"))
    {
        return Err(malformed("the token is not a plain JWT"));
    }
    let named = |algorithm: &&Algorithm| header.str_at("alg") == Some(algorithm.jose().alg);
    let algorithm = Algorithm::ALL.iter().find(named);
    let algorithm = algorithm.ok_or_else(|| malformed("`alg` is not EdDSA, ES256 or ES384"))?;
    Ok((*algorithm, header.str_at("kid").ok_or_else(|| malformed("the token names no key"))?))
}
