//! Block signatures: which hold, who made them, and what they leave out (Protocol V.11.3).

use std::collections::{BTreeMap, BTreeSet};

use uwmd_integrity::{BlockSignature, Chain, label};
use uwmd_parse::{Block, BlockStatus, Document, Rule, Verdict};

use super::{Integrity, Settings, gaps, graded, some_of};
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
    let mut first_unchecked = None;
    for block in deal.blocks() {
        let Some(signature) = BlockSignature::of(block) else { continue };
        let (outcome, fault) = signature.verify(settings.keys.as_ref());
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
    findings.extend(first_unchecked.map(|signature| {
        let signatures = count(present, "block signature");
        let message = format!("the deal has {signatures}, and there is no key store to check with");
        UNCHECKED.finding(message).at(signature.value())
    }));

    let is_current = |block: &Block<'_>| block.status() == BlockStatus::Current;
    let unsigned: Vec<_> =
        deal.blocks().filter(is_current).filter(|&b| BlockSignature::of(b).is_none()).collect();
    // A document signature that cannot be checked may be good, and leaves the deal unverifiable.
    if settings.requires_signatures && matches!(cover, None | Some(Verdict::Failed)) {
        findings.extend(gaps::unsigned(deal, &unsigned, present));
    }
    if present == 0 && findings.is_empty() {
        return None;
    }

    let mut facts = signers(&verified);
    let rearranged = gaps::rearranged(chains, &verified);
    if cover != Some(Verdict::Verified) {
        if !rearranged.is_empty() {
            verdict = verdict.and(Verdict::Unverifiable);
        }
        if present > 0 {
            facts.extend(uncovered(&unsigned));
        }
    }
    let detail = match settings.keys {
        _ if present == 0 => "required, and the deal has none".to_owned(),
        Some(_) => format!("{} of {} verified", verified.len(), count(present, "signature")),
        None => format!("{} present and unchecked: no key store", count(present, "signature")),
    };
    let check = Check::new(Area::Integrity, "block signatures", verdict, detail);
    Some(check.with_findings(findings).with_findings(rearranged).with_facts(facts))
}

/// Who signed what: only verified signatures name anyone.
fn signers(verified: &[Block<'_>]) -> Vec<String> {
    let mut by_key = BTreeMap::<_, Vec<_>>::new();
    for &block in verified {
        let kid = BlockSignature::of(block).and_then(BlockSignature::kid);
        by_key.entry(kid.unwrap_or_default()).or_default().push(block);
    }
    let mut facts = Vec::new();
    for (kid, blocks) in by_key {
        let actors: BTreeSet<_> =
            blocks.iter().filter_map(|b| b.content().str_at("_meta.provenance.actor")).collect();
        let (several, actors) = (actors.len() > 1, some_of(actors.into_iter()));
        let names = some_of(blocks.iter().map(|&block| match block.status() {
            BlockStatus::Current => label(block),
            _ => format!("a superseded {}", label(block)),
        }));
        facts.push(format!("key `{kid}` signed, as {actors}: {names}"));
        if several {
            facts.push(format!(
                "key `{kid}` signs for several actors, so it tells none of them apart"
            ));
        }
    }
    facts
}

/// What no signature covers when there is none over the document (Protocol V.11.2).
fn uncovered(unsigned: &[Block<'_>]) -> impl Iterator<Item = String> {
    const NEVER: &str =
        "not covered: frontmatter, prose, variant labels, and which blocks are present or current";
    let names = some_of(unsigned.iter().map(|&block| label(block)));
    (!unsigned.is_empty()).then(|| format!("not signed: {names}")).into_iter().chain([NEVER.into()])
}
