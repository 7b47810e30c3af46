//! Document signatures: who vouches for the deal as a whole (Protocol V.13).

mod artifact;

use serde::ser::{Serialize, SerializeMap, Serializer};
use uwmd_parse::{Document, Finding, JsonFile, ParseError, Rule, Verdict};

pub use artifact::DocumentSignature;

use crate::envelope::{MALFORMED_SOURCE, snapshot_digest};
use crate::{KeyStore, SignatureError};

const MALFORMED: Rule = Rule::error("INT-09", "Protocol V.13.1")
    .checks("A document signature file has exactly the standard's members, each spelt its one way.")
    .why("A file that no conforming signer would write proves nothing about the deal.")
    .mend("Ask the signer for the signature file as it was made.");

const FALSE: Rule = Rule::error("INT-10", "Protocol V.13.3")
    .checks("A document signature was made by the key that it names, in that key's algorithm.")
    .why("Somebody else made the signature, or altered its digest, key id or time.")
    .mend("Do not rely on the deal. Ask the signer for the deal and its signature afresh.");

const OTHER_DEAL: Rule = Rule::error("INT-11", "Protocol V.13.3")
    .checks("The digest in a document signature is the digest of the deal that you hold.")
    .why("A figure, a label, the history, the frontmatter or the text has changed since signing.")
    .mend("Ask the signer for the deal as it was signed, or for a signature over this version.");

const UNSIGNED: Rule = Rule::error("INT-12", "Protocol V.13.3")
    .checks("A document signature is there when you ask for one.")
    .why("Withholding the signature is the easiest way to pass off an altered deal.")
    .mend("Ask the sender for the signature file, which `uwmd sign document` makes.");

const UNCHECKED: Rule = Rule::error("INT-13", "Protocol V.13.3")
    .checks("The key that a document signature names is in your key store.")
    .why("Anyone can write a signature file with the right digest; only the key shows who did.")
    .mend("Add the signer's public key to a key store with `uwmd trust`, and pass `--keystore`.");

const UNSUPPORTED: Rule = Rule::error("INT-14", "Protocol V.13.3")
    .checks("A document signature is of a version that this verifier knows.")
    .why("Another version cannot be checked here. That is no sign of tampering.")
    .mend("Ask the signer for a version 1 signature over `uw-envelope-semantic` 2.0.");

pub(crate) const RULES: &[Rule] =
    &[MALFORMED, FALSE, OTHER_DEAL, UNSIGNED, UNCHECKED, UNSUPPORTED, MALFORMED_SOURCE];

/// Why a deal is not authenticated (Protocol V.13.3).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Unauthenticated {
    /// There is no signature.
    MissingSignature,
    /// The signature file has a wrong shape or encoding.
    Malformed,
    /// The signature is of another version.
    UnsupportedVersion,
    /// The deal cannot be read, or could be read in two ways.
    MalformedSource,
    /// The signature is over another deal.
    SubjectMismatch,
    /// There is no key store.
    NoBackend,
    /// The key store lacks the key.
    UnknownKid,
    /// The key is for another algorithm.
    AlgorithmMismatch,
    /// The key did not make the signature.
    BadSignature,
}

/// The outcome of checking a document signature. It serializes as the protocol's `state`, with
/// the signer or else a `reason`, `code` and `message`.
#[derive(Debug, Clone)]
#[must_use]
pub struct Authentication(Result<DocumentSignature, Refusal>);

type Refusal = (Unauthenticated, Finding);

/// Checks that a key in `keys` signed this very deal, in the order of Protocol V.13.3.
///
/// Pass the deal and the signature file as they were read: that either could not be is an outcome
/// too. A file that holds `null` is no signature.
pub fn authenticate(
    deal: Result<&Document, &ParseError>,
    signature: Option<Result<&JsonFile, &ParseError>>,
    keys: Option<&KeyStore>,
) -> Authentication {
    Authentication(check(deal, signature, keys))
}

fn check(
    deal: Result<&Document, &ParseError>,
    signature: Option<Result<&JsonFile, &ParseError>>,
    keys: Option<&KeyStore>,
) -> Result<DocumentSignature, Refusal> {
    use Unauthenticated as Why;
    let file = signature.transpose().map_err(|e| (Why::Malformed, unreadable(MALFORMED, e)))?;
    let Some(file) = file.filter(|file| !file.root().is_null()) else {
        let finding = UNSIGNED.finding("a document signature is asked for, and there is none");
        let place = deal.map(|deal| deal.frontmatter().location());
        let finding = place.into_iter().fold(finding, Finding::with_location);
        return Err((Why::MissingSignature, finding));
    };
    let signature = DocumentSignature::read(file).map_err(|finding| {
        let is_version = finding.code() == UNSUPPORTED.code();
        (if is_version { Why::UnsupportedVersion } else { Why::Malformed }, finding)
    })?;
    let digest = (deal.map_err(|error| unreadable(MALFORMED_SOURCE, error)))
        .and_then(snapshot_digest)
        .map_err(|finding| (Why::MalformedSource, finding))?;

    let refuse = |why, rule: Rule, member, message: String| {
        (why, rule.finding(message).at_member(file.root(), member))
    };
    let kid = signature.kid();
    if digest != signature.digest {
        let message = format!("this is not the deal that was signed: its digest is {digest}");
        return Err(refuse(Why::SubjectMismatch, OTHER_DEAL, "subject.digest", message));
    }
    let keys = keys.ok_or_else(|| {
        let message =
            format!("there is no key store, so the signature by `{kid}` cannot be checked");
        refuse(Why::NoBackend, UNCHECKED, "kid", message)
    })?;
    let outcome =
        keys.verify(kid, signature.algorithm(), signature.signing_input(), &signature.sig);
    outcome.map(|()| signature).map_err(|error| {
        let (why, rule, member) = match error {
            SignatureError::UnknownKey(_) => (Why::UnknownKid, UNCHECKED, "kid"),
            SignatureError::AlgorithmMismatch { .. } => (Why::AlgorithmMismatch, FALSE, "alg"),
            _ => (Why::BadSignature, FALSE, "sig"),
        };
        refuse(why, rule, member, error.to_string())
    })
}

/// A reader's refusal, under one of this section's codes.
fn unreadable(rule: Rule, error: &ParseError) -> Finding {
    let (finding, place) = (rule.finding(error.finding().message()), error.finding().location());
    place.cloned().into_iter().fold(finding, Finding::with_location)
}

impl Authentication {
    /// The signature, only if it is verified.
    pub fn signature(&self) -> Option<&DocumentSignature> {
        self.0.as_ref().ok()
    }

    /// Why the deal is not authenticated, if it is not.
    pub fn reason(&self) -> Option<Unauthenticated> {
        self.0.as_ref().err().map(|refusal| refusal.0)
    }

    /// What is at fault, if the deal is not authenticated.
    pub fn finding(&self) -> Option<&Finding> {
        self.0.as_ref().err().map(|refusal| &refusal.1)
    }

    /// The verdict on the signature; `None` if there is no signature.
    pub fn verdict(&self) -> Option<Verdict> {
        use Unauthenticated as Why;
        match self.reason() {
            None => Some(Verdict::Verified),
            Some(Why::MissingSignature) => None,
            Some(Why::UnsupportedVersion | Why::NoBackend | Why::UnknownKid) => {
                Some(Verdict::Unverifiable)
            }
            Some(_) => Some(Verdict::Failed),
        }
    }
}

impl Serialize for Authentication {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        match self.verdict() {
            Some(verdict) => map.serialize_entry("state", &verdict)?,
            None => map.serialize_entry("state", "unsigned")?,
        }
        match &self.0 {
            Ok(signature) => {
                map.serialize_entry("kid", signature.kid())?;
                map.serialize_entry("alg", &signature.algorithm())?;
                map.serialize_entry("signed_at", signature.signed_at())?;
                map.serialize_entry("digest", &signature.digest)?;
            }
            Err((reason, finding)) => {
                map.serialize_entry("reason", reason)?;
                map.serialize_entry("code", finding.code())?;
                map.serialize_entry("message", finding.message())?;
            }
        }
        map.end()
    }
}
