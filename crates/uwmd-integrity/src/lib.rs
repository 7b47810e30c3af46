//! Canonical JSON, hashes, chains and signatures for UW Markdown deals (Protocol V.9 to V.13).
//!
//! A hash shows that a file is consistent with itself; anyone can compute one. A signature shows
//! who vouches for it, to a reader who got the signer's public key by another road.
//!
//! ````
//! use uwmd_integrity::{Algorithm, DocumentSignature, KeyStore, SigningKey, Timestamp};
//! use uwmd_parse::{Document, JsonFile, Verdict};
//!
//! let text = r#"---
//! uw_version: "3.0"
//! ---
//! ```json uw:section=valuation
//! { "_meta": { "section": "valuation", "lifecycle": { "superseded": false } },
//!   "purchase_price": 7200000 }
//! ```
//! "#;
//! # let random = [7; 48];
//! let key = SigningKey::generate(Algorithm::Ed25519, &random)?;
//! let now = Timestamp::parse("2027-03-01T09:30:00Z").ok_or("not an instant")?;
//! let signature = DocumentSignature::sign(&Document::parse(text)?, &key, &now)
//!     .map_err(|finding| finding.to_string())?;
//!
//! let (file, keys) = (JsonFile::parse(signature.to_file())?, KeyStore::from(key.public_key()));
//! let verdict = |text: &str| {
//!     let deal = Document::parse(text);
//!     uwmd_integrity::authenticate(deal.as_ref(), Some(Ok(&file)), Some(&keys)).verdict()
//! };
//! assert_eq!(verdict(text), Some(Verdict::Verified));
//! assert_eq!(verdict(&text.replace("7200000", "7900000")), Some(Verdict::Failed));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ````
//!
//! The crate reads no file, clock or random source: the caller brings keys, time and randomness.

mod block_signature;
pub mod capability;
mod chain;
mod digest;
mod document_signature;
mod envelope;
mod jcs;
mod json;
mod keys;
mod timestamp;

pub use block_signature::BlockSignature;
#[doc(hidden)]
pub use block_signature::sign_block;
pub use chain::{Chain, chains};
#[doc(hidden)]
pub use chain::{label, require_head, stated_hash, stated_parent};
pub use digest::{Digest, content_hash};
pub use document_signature::{Authentication, DocumentSignature, Unauthenticated, authenticate};
pub use envelope::{canonical_envelope, envelope_digest};
pub use jcs::{NotCanonical, canonical_json, canonical_value};
pub use keys::{Algorithm, KeyError, KeyStore, PublicKey, SignatureError, SigningKey};
pub use timestamp::Timestamp;
pub use uwmd_parse;

/// Every rule that this crate can report.
pub fn rules() -> impl Iterator<Item = &'static uwmd_parse::Rule> {
    [chain::RULES, block_signature::RULES, document_signature::RULES, capability::RULES]
        .into_iter()
        .flatten()
}
