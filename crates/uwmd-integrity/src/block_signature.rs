//! Block signatures (Protocol V.11).

use uwmd_parse::{Block, Finding, Rule, Value, Verdict};

use crate::chain::{label, stamp, stated_hash};
use crate::jcs::Writer;
use crate::{Algorithm, Digest, KeyStore, SignatureError, SigningKey, Timestamp, content_hash};

const NO_HASH: Rule = Rule::error("INT-05", "Protocol V.11.3")
    .checks("A signed block states the `content_hash` that its signature is over.")
    .why("Without the hash the signature vouches for no content at all.")
    .mend("Ask the signer to sign the block again.");

const UNKNOWN_KEY: Rule = Rule::error("INT-06", "Protocol V.11.3")
    .checks("The key that a block's signature names is in your key store.")
    .why("Without it the signature can be neither confirmed nor called false.")
    .mend("Get the signer's public key from the signer, and add it with `uwmd trust`.");

const FALSE: Rule = Rule::error("INT-07", "Protocol V.11.3")
    .checks(
        "A block's signature is well formed, in an admitted algorithm, and made by the key that \
         it names over the block's present content, section, actor and time.",
    )
    .why("What you are reading is not what the named signer signed.")
    .mend("Do not rely on the block. Ask the signer for the file as it was signed.");

const DEPRECATED: Rule = Rule::warning("INT-08", "Protocol V.11.3")
    .checks("A block is not signed in an algorithm that your institution is retiring.")
    .why("The signature still holds, but you have decided to stop accepting its kind.")
    .mend("Ask the signer to move to a key of another algorithm, under a new id.");

pub(crate) const RULES: &[Rule] = &[NO_HASH, UNKNOWN_KEY, FALSE, DEPRECATED];

/// The signature that a block states, true or not.
///
/// A true one ties a key to the block's content, section, actor and time. It says nothing of the
/// block's variant, of whether it is current, or of which deal it is in.
#[derive(Debug, Clone, Copy)]
pub struct BlockSignature<'a> {
    block: Block<'a>,
    value: Value<'a>,
}

impl<'a> BlockSignature<'a> {
    /// The block's `_meta.integrity.signature`, unless that is absent or `null`.
    pub fn of(block: Block<'a>) -> Option<Self> {
        stamp(block, "signature").map(|value| Self { block, value })
    }

    /// The signature as it is written.
    pub fn value(self) -> Value<'a> {
        self.value
    }

    /// The id of the key that it names.
    pub fn kid(self) -> Option<&'a str> {
        self.value.str_at("kid")
    }

    /// Checks the signature. It is verified only if `keys` has the key that made it; without
    /// `keys`, one that shows no fault is unverifiable and has no finding.
    pub fn verify(self, keys: Option<&KeyStore>) -> (Verdict, Option<Finding>) {
        match self.check(keys) {
            Ok(verdict) => (verdict, None),
            Err(finding) if finding.code() == UNKNOWN_KEY.code() => {
                (Verdict::Unverifiable, Some(finding))
            }
            Err(finding) => (Verdict::Failed, Some(finding)),
        }
    }

    /// An `INT-08` finding, if the signature's algorithm is one of `deprecated`.
    pub fn deprecation(self, deprecated: &[Algorithm]) -> Option<Finding> {
        let algorithm = Algorithm::from_id(self.value.str_at("alg")?)?;
        deprecated.contains(&algorithm).then(|| {
            self.fault(
                DEPRECATED,
                "alg",
                format!("{algorithm} is on your list of deprecated algorithms"),
            )
        })
    }

    fn check(self, keys: Option<&KeyStore>) -> Result<Verdict, Finding> {
        let Some(stated) = stated_hash(self.block) else {
            let message = format!("`{}` is signed, but states no hash", label(self.block));
            return Err(NO_HASH.finding(message).at(self.value));
        };
        let member = |name| {
            let text = self.value.str_at(name).filter(|text| !text.is_empty());
            text.ok_or_else(|| self.fault(FALSE, name, format!("the signature has no `{name}`")))
        };
        let (alg, kid, sig) = (member("alg")?, member("kid")?, member("sig")?);
        let algorithm = Algorithm::from_id(alg).ok_or_else(|| {
            self.fault(FALSE, "alg", format!("`{alg}` is not ed25519, es256 or es384"))
        })?;
        let hash = content_hash(self.block);
        if stated.as_str().and_then(Digest::from_hex) != Some(hash) {
            return Err(self.fault(
                FALSE,
                "sig",
                format!("this is not the content that `{kid}` signed"),
            ));
        }
        let input = signing_input(self.block, hash, kid, member("signed_at")?)?;
        let outcome = match keys {
            Some(keys) => keys.verify(kid, algorithm, input, sig).map(|()| Verdict::Verified),
            None => algorithm.decode(sig).map(|_| Verdict::Unverifiable),
        };
        let later_version = self.value.stated("v").filter(|version| version.as_str() != Some("1"));
        outcome.map_err(|error| match (&error, later_version) {
            (SignatureError::UnknownKey(_), _) => self.fault(UNKNOWN_KEY, "kid", error.to_string()),
            (SignatureError::AlgorithmMismatch { .. }, _) => {
                self.fault(FALSE, "alg", error.to_string())
            }
            (SignatureError::Invalid(_), Some(version)) => {
                let cause =
                    format!("the signature is of version {version}, which cannot be checked");
                let finding = self.fault(UNKNOWN_KEY, "v", cause);
                finding.with_remedy("Ask the signer for a signature of version \"1\".")
            }
            _ => self.fault(FALSE, "sig", error.to_string()),
        })
    }

    fn fault(self, rule: Rule, member: &str, cause: String) -> Finding {
        let message = format!("in `{}`, {cause}", label(self.block));
        rule.finding(message).at_member(self.value, member)
    }
}

/// The `sig` of a signature by `key` over a block as it is now. The block must then state its
/// [`content_hash`], and the signature this `signed_at`.
///
/// # Errors
/// Refuses a block whose provenance has no actor or no timestamp.
pub fn sign_block(
    block: Block<'_>,
    key: &SigningKey,
    signed_at: &Timestamp,
) -> Result<String, Finding> {
    Ok(key.sign(signing_input(block, content_hash(block), key.kid(), signed_at.as_str())?))
}

/// The six fields of Protocol V.11.2.
fn signing_input(
    block: Block<'_>,
    hash: Digest,
    kid: &str,
    signed_at: &str,
) -> Result<String, Finding> {
    let provenance = |name| {
        let path = format!("_meta.provenance.{name}");
        block.content().str_at(&path).ok_or_else(|| {
            let message = format!("`{}` states no `{name}` for a signature to cover", label(block));
            let finding = FALSE.finding(message).at_member(block.content(), &path);
            finding.with_remedy(format!("State `{path}`, then sign the block."))
        })
    };
    let hash = hash.to_hex();
    let fields = [
        ("actor", provenance("actor")?),
        ("content_hash", &hash),
        ("kid", kid),
        ("section", block.section()),
        ("signed_at", signed_at),
        ("timestamp", provenance("timestamp")?),
    ];
    let mut input = Writer::with_capacity(256);
    input.object(fields, Writer::string);
    Ok(input.finish())
}
