//! Hashes, chains and signatures: the standard's result, and what it means to a lender.
//!
//! ```
//! use uwmd_parse::{Document, Verdict};
//! use uwmd_verify::{Options, verify};
//!
//! let deal = Document::parse("---\nuw_version: \"3.0\"\n---\n")?;
//! let report = verify(&deal, &Options::new().integrity_only().require_document_signature());
//! assert!(!report.integrity().is_ok());
//! assert_eq!(report.verdict(), Verdict::Failed);
//! # Ok::<(), uwmd_parse::ParseError>(())
//! ```

mod attribution;
mod blocks;
mod document;
mod gaps;
mod hashes;
mod margins;
mod parts;

use std::sync::Arc;

use serde::Serialize;
use uwmd_integrity::{Algorithm, Authentication, KeyStore};
use uwmd_parse::{Document, Finding, JsonFile, ParseError, ReadOptions, Rule, Severity, Verdict};

pub use attribution::Attribution;
pub(crate) use margins::uncovered;
pub(crate) use parts::check_parts;

use crate::{Area, Check, Options};

pub(crate) const RULES: &[Rule] =
    &[gaps::UNSIGNED, gaps::REPLACED, gaps::REPLAYED, gaps::ROLLED_BACK, blocks::UNCHECKED];

#[derive(Debug, Clone, Default)]
pub(crate) struct Settings {
    pub(crate) keys: Option<KeyStore>,
    deprecated: Vec<Algorithm>,
    signature: Option<Arc<Result<JsonFile, ParseError>>>,
    requires_signatures: bool,
    requires_document: bool,
}

impl Options {
    /// Checks signatures against these keys. Without keys, a signature is unverifiable.
    pub fn keys(mut self, keys: KeyStore) -> Self {
        self.integrity.keys = Some(keys);
        self
    }

    /// Warns of blocks that are signed in this algorithm (`INT-08`).
    pub fn deprecate(mut self, algorithm: Algorithm) -> Self {
        self.integrity.deprecated.push(algorithm);
        self
    }

    /// Fails a deal with a current block that neither its own signature nor the document's covers.
    pub fn require_signatures(mut self) -> Self {
        self.integrity.requires_signatures = true;
        self
    }

    /// Checks the deal against the bytes of this document signature file (Protocol V.13).
    pub fn document_signature(mut self, bytes: impl Into<Vec<u8>>, read: &ReadOptions) -> Self {
        self.integrity.signature = Some(Arc::new(JsonFile::read(bytes, read)));
        self
    }

    /// Accepts the deal only if its [`document_signature`](Self::document_signature) is verified.
    pub fn require_document_signature(mut self) -> Self {
        self.integrity.requires_document = true;
        self
    }
}

/// The standard's integrity result (Protocol V.10, V.11.3 and V.13.3).
///
/// It grades as the standard does, which is more leniently than a [`Report`](crate::Report): a
/// changed block that nobody signed is a warning, and a block signature may go unchecked.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Integrity {
    ok: bool,
    chains_with_supersedes: usize,
    chains_with_hashes: usize,
    chains_verified: usize,
    signatures_present: usize,
    signatures_verified: usize,
    #[serde(serialize_with = "crate::protocol::issues")]
    issues: Vec<Finding>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    blocks: Vec<Attribution>,
    #[serde(skip_serializing_if = "Option::is_none")]
    document_signature: Option<Authentication>,
}

impl Integrity {
    /// Whether the deal could be read and no issue is an error.
    pub fn is_ok(&self) -> bool {
        self.ok
    }

    /// How many blocks state a signature.
    pub fn signatures_present(&self) -> usize {
        self.signatures_present
    }

    /// How many block signatures a trusted key is known to have made.
    pub fn signatures_verified(&self) -> usize {
        self.signatures_verified
    }

    /// The `INT` findings, with the standard's severities.
    pub fn issues(&self) -> &[Finding] {
        &self.issues
    }

    /// Every block in the file's order, with who signed it; none if no block is signed.
    pub fn blocks(&self) -> &[Attribution] {
        &self.blocks
    }

    /// The outcome for the document signature, if one was given or required.
    pub fn document_signature(&self) -> Option<&Authentication> {
        self.document_signature.as_ref()
    }
}

pub(crate) fn check(deal: &Document, options: &Options, checks: &mut Vec<Check>) -> Integrity {
    let (settings, mut result) = (&options.integrity, Integrity::default());
    let chains = uwmd_integrity::chains(deal);
    let document = document::authenticate(Ok(deal), settings);
    let hashes = hashes::check(&chains, &mut result);
    let cover = document.as_ref().and_then(Authentication::verdict);
    let blocks = blocks::check(deal, &chains, cover, settings, &mut result);
    let whole = document.and_then(|outcome| document::check(deal, outcome, settings, &mut result));

    if blocks.is_none() && whole.is_none() {
        let (name, absent) = match hashes {
            Some(_) => ("signatures", "the deal has none, so nothing in it shows who wrote it"),
            None => (
                "hashes and signatures",
                "the deal has none, so a change would leave no trace in it",
            ),
        };
        checks.push(Check::skipped(Area::Integrity, name, absent));
    }
    checks.extend([hashes, blocks, whole].into_iter().flatten());
    result.ok = result.issues.iter().all(|issue| issue.severity() != Severity::Error);
    result
}

/// The result for a deal that could not be read.
pub(crate) fn unreadable(refusal: &uwmd_parse::lite::Refusal, options: &Options) -> Integrity {
    let document_signature = refusal
        .parse_error()
        .and_then(|error| document::authenticate(Err(error), &options.integrity));
    let of_signature = document_signature.as_ref().and_then(Authentication::finding);
    let issues = refusal.findings().iter().chain(of_signature).cloned().collect();
    Integrity { issues, document_signature, ..Integrity::default() }
}

/// A finding as a report shows it: what only could not be checked is a warning.
fn graded(finding: Finding, verdict: Verdict) -> Finding {
    let is_doubt = verdict == Verdict::Unverifiable;
    finding.with_severity(if is_doubt { Severity::Warning } else { Severity::Error })
}
