//! Block signatures: which hold, who made them, and what they leave out (Protocol V.11.3).

use uwmd_integrity::{BlockSignature, Chain};
use uwmd_parse::{Document, Rule, Verdict};

use super::{Attribution, Integrity, Settings, attribution, gaps, graded};
use crate::values::is_current;
use crate::{Area, Check, count};

pub(super) const UNCHECKED: Rule = Rule::warning("SIG-05", "uwmd")
    .checks("A deal with signed blocks is verified against a key store.")
    .why("Anyone can paste in something that looks like a signature; only the key tells.")
    .mend("Add the signer's public key to a key store with `uwmd trust`, and pass `--keystore`.");

/// Checks every block's signature; `None` if there are none and none are required. `cover` is the
/// verdict on the document signature.
pub(super) fn check(
    deal: &Document,
    chains: &[Chain<'_>],
    cover: Option<Verdict>,
    settings: &Settings,
    result: &mut Integrity,
) -> Option<Check> {
    let (mut verdict, mut findings, mut verified) = (Verdict::Verified, Vec::new(), Vec::new());
    let (mut first_unchecked, mut outcomes) = (None, vec![None; deal.blocks().len()]);
    for (block, slot) in deal.blocks().zip(&mut outcomes) {
        let Some(signature) = BlockSignature::of(block) else { continue };
        let (outcome, fault) = signature.verify(settings.keys.as_ref());
        *slot = Some(outcome);
        let deprecation = signature.deprecation(&settings.deprecated);
        result.signatures_present += 1;
        result.issues.extend(fault.iter().chain(&deprecation).cloned());
        verdict = verdict.and(outcome);
        match fault {
            Some(fault) => findings.push(graded(fault, outcome)),
            None if outcome == Verdict::Verified => verified.push(block),
            None => first_unchecked = first_unchecked.or(Some(signature)),
        }
        findings.extend(deprecation);
    }
    result.signatures_verified = verified.len();
    let present = result.signatures_present;
    if present > 0 {
        result.blocks = deal.blocks().zip(outcomes).map(|(b, v)| Attribution::new(b, v)).collect();
    }
    findings.extend(first_unchecked.map(|signature| {
        let signatures = count(present, "block signature");
        let message = format!("the deal has {signatures}, and there is no key store to check with");
        UNCHECKED.finding(message).at(signature.value())
    }));

    let unsigned: Vec<_> =
        deal.blocks().filter(is_current).filter(|&b| BlockSignature::of(b).is_none()).collect();
    // A document signature that cannot be checked may be good, and leaves the deal unverifiable.
    if settings.requires_signatures && matches!(cover, None | Some(Verdict::Failed)) {
        findings.extend(gaps::unsigned(deal, &unsigned, present));
    }
    if present == 0 && findings.is_empty() {
        return None;
    }

    let mut facts = attribution::signers(&verified, deal.blocks().len());
    let rearranged = gaps::rearranged(chains, &verified);
    if cover != Some(Verdict::Verified) {
        if !rearranged.is_empty() {
            verdict = verdict.and(Verdict::Unverifiable);
        }
        if present > 0 {
            facts.extend(attribution::uncovered(&unsigned));
        }
    }
    let detail = match settings.keys {
        _ if present == 0 => "required, and the deal has none".to_owned(),
        Some(_) => {
            let doubt = if rearranged.is_empty() { "" } else { "; some may be out of place" };
            format!("{} of {} verified{doubt}", verified.len(), count(present, "signature"))
        }
        None => format!("{} present and unchecked: no key store", count(present, "signature")),
    };
    let check = Check::new(Area::Integrity, "block signatures", verdict, detail);
    Some(check.with_findings(findings).with_findings(rearranged).with_facts(facts))
}
