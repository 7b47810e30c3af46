//! Hashes and signatures in the fragments that a deal was assembled from.

use uwmd_integrity::{Authentication, BlockSignature};
use uwmd_parse::{Severity, Verdict};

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
    // A signature on the record covers the parts' names, and nothing that they say.
    let is_signed = result.document_signature().and_then(Authentication::verdict).is_some()
        || resolution.directives.iter().any(|&block| BlockSignature::of(block).is_some());
    let blocks = resolution.parts().iter().flat_map(Part::blocks);
    let uncovered = blocks.filter(|&block| is_signed && BlockSignature::of(block).is_none());
    let uncovered: Vec<_> = uncovered
        .map(|block| {
            UNCOVERED.finding("the record is signed, but this part of it is not").at_block(block)
        })
        .collect();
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
