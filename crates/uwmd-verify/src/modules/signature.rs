//! Signed manifests (Protocol X.1).

use std::collections::BTreeMap;
use std::ops::Range;

use serde::Serialize;
use uwmd_integrity::{Algorithm, KeyStore, SignatureError, SigningKey, Timestamp, canonical_json};
use uwmd_parse::{Finding, ReadOptions, Value};

use super::codes::{FORGED, MALFORMED_SIGNATURE as MALFORMED, SCHEME, UNKNOWN_KEY, UNSIGNED};
use super::form::Form::{FilledText, Object, Spelt, Text};
use super::form::{Member, optional, required};
use super::manifest::text;
use super::{Module, Refusal};

const KEY_STORE_SCHEME: &str = "uwmd-keystore";

const MEMBERS: &[Member] = &[
    required("scheme", FilledText, MALFORMED),
    required("alg", Spelt("`ed25519`, `es256` or `es384`", is_algorithm), MALFORMED),
    required("kid", FilledText, MALFORMED),
    required("sig", Spelt("base64url without padding", is_base64url), MALFORMED),
    required("signed_at", Spelt("a time like 2027-03-01T09:30:00Z", is_instant), MALFORMED),
    optional("identity", Text, MALFORMED),
];

fn is_algorithm(text: &str) -> bool {
    Algorithm::from_id(text).is_some()
}

fn is_base64url(text: &str) -> bool {
    !text.is_empty()
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
}

fn is_instant(text: &str) -> bool {
    Timestamp::parse(text).is_some()
}

/// What a host does about signatures (Protocol X.1.4).
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SignaturePolicy {
    /// Loads a module whoever signed it.
    #[default]
    Ignore,
    /// Loads an unsigned module, but none whose signature fails or cannot be checked.
    VerifyIfPresent,
    /// Loads only a module that a trusted key has signed.
    Require,
}

/// The faults of a signature that no policy lets through (Protocol X.1.3).
pub(super) fn malformed(manifest: Value<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    let Some(signature) = manifest.get("signature").filter(|it| it.is_object()) else {
        return findings;
    };
    // Another scheme has other members, so nothing more can be said of it.
    if !matches!(text(signature, "scheme"), "" | KEY_STORE_SCHEME) {
        let message = format!("the scheme `{}` is not supported", text(signature, "scheme"));
        return vec![SCHEME.finding(message).at_member(signature, "scheme")];
    }
    Object(MEMBERS).check(signature, MALFORMED, &mut findings);
    let recode = |finding: Finding| {
        let recoded = MALFORMED.finding(finding.message());
        let recoded = finding.field().into_iter().fold(recoded, Finding::with_field);
        finding.location().cloned().into_iter().fold(recoded, Finding::with_location)
    };
    findings.into_iter().map(recode).collect()
}

#[derive(Serialize)]
struct Signature<'a> {
    scheme: &'a str,
    alg: &'a str,
    kid: &'a str,
    sig: &'a str,
    signed_at: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    identity: Option<&'a str>,
}

impl Module {
    /// The id of the key that the manifest says it is signed with, checked or not.
    pub fn key_id(&self) -> Option<&str> {
        self.manifest().str_at("signature.kid")
    }

    /// Checks the signature against `keys`.
    ///
    /// # Errors
    /// `PROTO-MOD-068` if there is none, `-070` if it is not of its algorithm's length, `-071` if
    /// its key is not among `keys`, and `-072` if it is false.
    pub fn verify_signature(&self, keys: &KeyStore) -> Result<(), Refusal> {
        let manifest = self.manifest();
        let signature = manifest.get("signature");
        let algorithm = signature.and_then(|it| Algorithm::from_id(text(it, "alg")));
        let (Some(signature), Some(algorithm)) = (signature, algorithm) else {
            let finding = UNSIGNED.finding(format!("the module `{}` is not signed", self.id()));
            return Err(finding.at_member(manifest, "id").with_field("signature").into());
        };
        let (kid, sig) = (text(signature, "kid"), text(signature, "sig"));
        keys.verify(kid, algorithm, self.signed_bytes()?.as_bytes(), sig).map_err(|error| {
            let (rule, member) = match error {
                SignatureError::Malformed(_) => (MALFORMED, "sig"),
                SignatureError::UnknownKey(_) => (UNKNOWN_KEY, "kid"),
                _ => (FORGED, "sig"),
            };
            rule.finding(error.to_string()).at_member(signature, member).into()
        })
    }

    /// The manifest's text with a signature by `key` in place of any other. Nothing else changes.
    ///
    /// # Errors
    /// `PROTO-MOD-070` for YAML laid out so that a member cannot be added at its end.
    pub fn signed(
        &self,
        key: &SigningKey,
        at: &Timestamp,
        identity: Option<&str>,
    ) -> Result<String, Refusal> {
        let signature = Signature {
            scheme: KEY_STORE_SCHEME,
            alg: key.algorithm().id(),
            kid: key.kid(),
            sig: &key.sign(self.signed_bytes()?),
            signed_at: at.as_str(),
            identity,
        };
        let json = serde_json::to_string(&signature).map_err(|error| self.unsignable(&error))?;
        let mut text = self.0.text.clone();
        let (place, member) =
            if self.0.is_yaml { self.in_yaml(&json) } else { self.in_json(&json) };
        text.replace_range(place, &member);
        let check =
            self.reread(&text).and_then(|new| new.verify_signature(&key.public_key().into()));
        check.map(|()| text).map_err(|_| self.unsignable(&"its layout leaves no place for one"))
    }

    fn reread(&self, text: &str) -> Result<Self, Refusal> {
        #[cfg(feature = "modules")]
        if self.0.is_yaml {
            return Self::from_yaml(text, &ReadOptions::new());
        }
        Self::from_json(text, &ReadOptions::new())
    }

    fn unsignable(&self, cause: &dyn std::fmt::Display) -> Refusal {
        let message = format!("the manifest cannot take a signature: {cause}");
        MALFORMED.finding(message).at(self.manifest()).into()
    }

    /// Protocol X.1.1.
    fn signed_bytes(&self) -> Result<String, Refusal> {
        let covered = self.manifest().members().filter(|member| member.0 != "signature");
        canonical_json(&covered.collect::<BTreeMap<_, _>>())
            .map_err(|error| self.unsignable(&error))
    }

    fn newline(&self) -> &'static str {
        if self.0.text.contains("\r\n") { "\r\n" } else { "\n" }
    }

    /// The bytes to replace, and with what.
    fn in_json(&self, signature: &str) -> (Range<usize>, String) {
        if let Some(old) = self.manifest().get("signature") {
            return (old.span().range(), signature.to_owned());
        }
        let end = self.manifest().children().last().map_or(0, |last| last.span().range().end);
        (end..end, format!(",{}  \"signature\": {signature}", self.newline()))
    }

    /// An old signature runs from its key to the next, or to the end.
    fn in_yaml(&self, signature: &str) -> (Range<usize>, String) {
        let (text, newline) = (&self.0.text, self.newline());
        let rest =
            self.manifest().children().skip_while(|member| member.key() != Some("signature"));
        let mut keys = rest.filter_map(|member| Some(member.key_location()?.span().range().start));
        let (start, end) = (keys.next(), keys.next());
        let lead = if start.is_some() || text.ends_with('\n') { "" } else { newline };
        let place = start.unwrap_or(text.len())..end.unwrap_or(text.len());
        (place, format!("{lead}signature: {signature}{newline}"))
    }
}
