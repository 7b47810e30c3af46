//! Canonical JSON, hashes, chains and signatures for UW Markdown deals.

mod digest;
mod envelope;
mod jcs;

pub use digest::{Digest, content_hash};
pub use envelope::{canonical_envelope, envelope_digest, snapshot_digest};
pub use jcs::{NotCanonical, canonical_json, canonical_value};

/// Every rule that this crate can report.
pub fn rules() -> impl Iterator<Item = &'static uwmd_parse::Rule> {
    [envelope::MALFORMED_SOURCE].iter()
}
