//! Hashes and signatures in the fragments that a deal was assembled from.

use std::collections::HashSet;

use uwmd_integrity::{Authentication, BlockSignature};
use uwmd_parse::{Block, Finding, Severity, Verdict};

use super::{Integrity, blocks, hashes};
use crate::composition::{Part, Resolution, UNCOVERED};
use crate::{Area, Check, Options, count};

/// Judges each fragment as the file that it is, and adds what it finds to the record's `result`.
pub(crate) fn check_parts(
    resolution: &Resolution<'_>,
    options: &Options,
    result: &mut Integrity,
    checks: &mut Vec<Check>,
) {
    let (mut found, mut protected) = (Vec::new(), 0);
    for part in resolution.parts().iter().map(Part::document) {
        let (chains, mut own) = (uwmd_integrity::chains(part), Integrity::default());
        let hashes = hashes::check(&chains, &mut own);
        let signatures = blocks::check(part, &chains, None, &options.integrity, &mut own);
        protected += usize::from(own.chains_with_hashes + own.signatures_present > 0);
        found.extend(hashes.into_iter().chain(signatures));
        result.absorb(own);
    }
    let uncovered = uncovered(resolution, result);
    if found.is_empty() && uncovered.is_empty() {
        return;
    }
    let doubt = (!uncovered.is_empty()).then_some(Verdict::Unverifiable);
    let verdict = found.iter().filter_map(Check::verdict).chain(doubt).collect();
    let detail =
        format!("{protected} of {} hashed or signed", count(resolution.parts().len(), "fragment"));
    let check = Check::new(Area::Integrity, "parts' hashes and signatures", verdict, detail);
    let findings = found.iter().flat_map(Check::findings).cloned();
    checks.push(check.with_findings(findings.chain(uncovered)));
}

/// A signature on the record covers the parts' names, and nothing that they say. Their own
/// signatures do not close the gap that a document signature leaves: a signed row could still be
/// removed, or exchanged for an older one.
fn uncovered(resolution: &Resolution<'_>, result: &Integrity) -> Vec<Finding> {
    let directives = resolution.directives.iter().copied();
    if result.document_signature().and_then(Authentication::verdict).is_some() {
        let message = "the document signature covers the names of these parts, not what they say";
        let remedy = "Sign the one file that `uwmd compose` makes.";
        let finding = |block| UNCOVERED.finding(message).at_block(block).with_remedy(remedy);
        return directives.map(finding).collect();
    }
    let is_signed = |block: &Block<'_>| BlockSignature::of(*block).is_some();
    let signed: HashSet<_> = directives.filter(is_signed).map(Block::section).collect();
    let parts = resolution.parts().iter().filter(|part| signed.contains(part.section()));
    let unsigned = parts.flat_map(Part::blocks).filter(|block| !is_signed(block));
    let message = "the record's block is signed, but this part of it is not";
    unsigned.map(|block| UNCOVERED.finding(message).at_block(block)).collect()
}

impl Integrity {
    fn absorb(&mut self, part: Self) {
        self.ok &= part.issues.iter().all(|issue| issue.severity() != Severity::Error);
        self.chains_with_supersedes += part.chains_with_supersedes;
        self.chains_with_hashes += part.chains_with_hashes;
        self.chains_verified += part.chains_verified;
        self.signatures_present += part.signatures_present;
        self.signatures_verified += part.signatures_verified;
        self.issues.extend(part.issues);
    }
}
