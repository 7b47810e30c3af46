//! Content hashes and their chains (Protocol V.10).

use uwmd_integrity::{Chain, stated_hash};
use uwmd_parse::{Severity, Verdict};

use super::Integrity;
use crate::{Area, Check, count};

/// Checks every chain; `None` if no block has a hash.
pub(super) fn check(chains: &[Chain<'_>], result: &mut Integrity) -> Option<Check> {
    result.chains_with_supersedes = chains.iter().filter(|chain| chain.blocks().len() > 1).count();
    let mut findings = Vec::new();
    for chain in chains.iter().filter(|chain| chain.is_hashed()) {
        let faults = chain.findings();
        result.chains_with_hashes += 1;
        result.chains_verified += usize::from(faults.is_empty());
        findings.extend(faults);
    }
    if result.chains_with_hashes == 0 {
        return None;
    }
    result.issues.extend_from_slice(&findings);

    let blocks = chains.iter().flat_map(Chain::blocks);
    let hashed = blocks.clone().filter(|&&block| stated_hash(block).is_some()).count();
    let scope = format!("{hashed} of {}", count(blocks.count(), "block"));
    let (verdict, detail) = match result.chains_with_hashes - result.chains_verified {
        0 => (
            Verdict::Verified,
            format!("{scope} hashed, and all match: consistency, not authorship"),
        ),
        broken => {
            let chains = count(result.chains_with_hashes, "chain");
            (Verdict::Unverifiable, format!("{scope} hashed; {broken} of {chains} not intact"))
        }
    };
    // The standard only warns of a changed block. A lender must not be told that it is verified.
    let findings = findings.into_iter().map(|finding| match finding.code().as_str() {
        "INT-04" => finding.with_severity(Severity::Error),
        _ => finding,
    });
    Some(Check::new(Area::Integrity, "content hashes", verdict, detail).with_findings(findings))
}
