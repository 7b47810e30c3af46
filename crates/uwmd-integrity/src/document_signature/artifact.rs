//! The detached file that holds a document signature (Protocol V.13.1).

use std::collections::BTreeMap;

use serde::Serialize;
use uwmd_parse::{Document, Finding, JsonFile, Value};

use super::{MALFORMED, UNSUPPORTED};
use crate::envelope::snapshot_digest;
use crate::jcs::Writer;
use crate::{Algorithm, Digest, SigningKey, Timestamp, json};

const KIND: &str = "uwmd-document-signature";
const VERSION: &str = "1";
const MEMBERS: [&str; 7] =
    ["kind", "signature_version", "subject", "alg", "kid", "signed_at", "sig"];
/// What the subject states besides its digest.
const SUBJECT: [(&str, &str); 4] = [
    ("representation", "uwx-markdown"),
    ("representation_version", "1.0"),
    ("canonicalization", "uw-envelope-semantic"),
    ("canonicalization_version", "2.0"),
];

/// A well-formed signature over a whole deal, true or not.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DocumentSignature {
    pub(super) digest: Digest,
    algorithm: Algorithm,
    kid: String,
    signed_at: Timestamp,
    pub(super) sig: String,
}

impl DocumentSignature {
    /// Signs a deal as it is now. It does not check the deal's figures, hashes or block signatures.
    ///
    /// # Errors
    /// Gives an `INT-15` finding for a deal that could be read in two ways, such as one with two
    /// active blocks of a section (Protocol V.13.2).
    pub fn sign(deal: &Document, key: &SigningKey, signed_at: &Timestamp) -> Result<Self, Finding> {
        let unsigned = Self {
            digest: snapshot_digest(deal)?,
            algorithm: key.algorithm(),
            kid: key.kid().to_owned(),
            signed_at: signed_at.clone(),
            sig: String::new(),
        };
        Ok(Self { sig: key.sign(unsigned.signing_input()), ..unsigned })
    }

    /// Reads a signature file.
    ///
    /// # Errors
    /// Gives `INT-09` for a wrong shape or encoding, and after that `INT-14` for another version.
    pub fn read(file: &JsonFile) -> Result<Self, Finding> {
        let root = file.root();
        closed(root, &MEMBERS)?;
        let subject_members: Vec<_> = subject("").map(|member| member.0).collect();
        let subject = root.get("subject").unwrap_or(root);
        closed(subject, &subject_members)?;
        member(root, "kind", &format!("\"{KIND}\""), |kind| (kind == KIND).then_some(()))?;
        let some_text = |text: &str| Some(text.to_owned()).filter(|text| !text.is_empty());
        let signature = Self {
            digest: member(subject, "digest", "`sha256:` and 64 lower-case digits", Digest::parse)?,
            algorithm: member(root, "alg", "ed25519, es256 or es384", Algorithm::from_id)?,
            kid: member(root, "kid", "a key's id", some_text)?,
            signed_at: member(root, "signed_at", "a real date and time", Timestamp::parse)?,
            sig: member(root, "sig", "a signature", some_text)?,
        };
        if let Err(error) = signature.algorithm.decode(&signature.sig) {
            return Err(MALFORMED.finding(error.to_string()).at_member(root, "sig"));
        }
        let mut versions = vec![(root, "signature_version", VERSION)];
        versions.extend(SUBJECT.map(|(name, supported)| (subject, name, supported)));
        for &(parent, name, _) in &versions {
            member(parent, name, "text", some_text)?;
        }
        match versions.into_iter().find(|&(parent, name, ours)| parent.str_at(name) != Some(ours)) {
            Some((parent, name, ours)) => {
                let message = format!("only a `{name}` of \"{ours}\" can be checked");
                Err(UNSUPPORTED.finding(message).at_member(parent, name))
            }
            None => Ok(signature),
        }
    }

    /// The text of the signature file.
    pub fn to_file(&self) -> String {
        #[derive(Serialize)]
        struct File<'a> {
            kind: &'a str,
            signature_version: &'a str,
            subject: BTreeMap<&'a str, &'a str>,
            alg: Algorithm,
            kid: &'a str,
            signed_at: &'a Timestamp,
            sig: &'a str,
        }
        json::file(&File {
            kind: KIND,
            signature_version: VERSION,
            subject: subject(&self.digest.to_string()).collect(),
            alg: self.algorithm,
            kid: &self.kid,
            signed_at: &self.signed_at,
            sig: &self.sig,
        })
    }

    /// The id of the key that it names.
    pub fn kid(&self) -> &str {
        &self.kid
    }

    /// The algorithm that it names.
    pub fn algorithm(&self) -> Algorithm {
        self.algorithm
    }

    /// When the signer says that it signed.
    pub fn signed_at(&self) -> &Timestamp {
        &self.signed_at
    }

    /// Everything but `sig`. Both objects are closed, so these are all the members of a file.
    pub(super) fn signing_input(&self) -> String {
        let digest = self.digest.to_string();
        let members = [
            ("kind", Some(KIND)),
            ("signature_version", Some(VERSION)),
            ("subject", None),
            ("alg", Some(self.algorithm.id())),
            ("kid", Some(self.kid())),
            ("signed_at", Some(self.signed_at.as_str())),
        ];
        let mut input = Writer::with_capacity(512);
        input.object(members, |input, text| match text {
            Some(text) => input.string(text),
            None => input.object(subject(&digest), Writer::string),
        });
        input.finish()
    }
}

fn subject(digest: &str) -> impl Iterator<Item = (&str, &str)> {
    SUBJECT.into_iter().chain([("digest", digest)])
}

/// `object` has exactly these members.
fn closed(object: Value<'_>, names: &[&str]) -> Result<(), Finding> {
    let missing = names.iter().find(|name| object.get(name).is_none());
    let unknown = object.members().find(|(name, _)| !names.contains(name));
    let finding = match (missing, unknown) {
        (Some(name), _) => {
            MALFORMED.finding(format!("the signature file lacks `{name}`")).at(object)
        }
        (_, Some((name, value))) => {
            MALFORMED.finding(format!("a signature file may not have `{name}`")).at(value)
        }
        (None, None) => return Ok(()),
    };
    Err(finding)
}

fn member<T>(
    object: Value<'_>,
    name: &str,
    wanted: &str,
    read: impl FnOnce(&str) -> Option<T>,
) -> Result<T, Finding> {
    object.str_at(name).and_then(read).ok_or_else(|| {
        let message = format!("the signature file's `{name}` is not {wanted}");
        MALFORMED.finding(message).at_member(object, name)
    })
}
