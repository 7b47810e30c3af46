//! What a sender can do to signed blocks without breaking a signature: strip, bury, copy and
//! reorder them. The standard has no codes for these, and leaves them to a document signature.

use std::collections::{HashMap, HashSet};

use uwmd_integrity::{BlockSignature, Chain, Timestamp, label, stated_hash};
use uwmd_parse::{Block, Document, Finding, Rule, Value};

pub(super) const UNSIGNED: Rule = Rule::error("SIG-01", "uwmd")
    .checks("With `--signing`, each current block is signed, or a document signature covers it.")
    .why("Whoever alters a signed block can delete its signature, and leave nothing false behind.")
    .mend("Ask the block's author to sign it, or the sender to sign the whole document.");

pub(super) const REPLACED: Rule = Rule::warning("SIG-02", "uwmd")
    .checks("A signed block that is now history has a signed block in its place.")
    .why("The old signature still verifies, but the figures in force are not the signed ones.")
    .mend("Compare the two revisions, and ask the earlier signer to sign the current one.");

pub(super) const REPLAYED: Rule = Rule::warning("SIG-03", "uwmd")
    .checks("One signed statement does not stand in two places, such as under two variants.")
    .why("A signature does not cover the variant, so a signed budget can be copied in as actuals.")
    .mend("Ask the signer which place is meant, or for a signature over the whole document.");

pub(super) const ROLLED_BACK: Rule = Rule::warning("SIG-04", "uwmd")
    .checks("A signed current block was not written before a signed block that it supersedes.")
    .why("A signature does not cover which revision is current, so an old one can be put back.")
    .mend("Ask the signer which revision stands, or for a signature over the whole document.");

/// The current blocks that lack a required signature; one finding if nothing at all is signed.
pub(super) fn unsigned(deal: &Document, blocks: &[Block<'_>], signatures: usize) -> Vec<Finding> {
    if signatures == 0 {
        let finding = UNSIGNED.finding("signatures are required, and no block has one");
        let place = blocks.first().map_or(deal.frontmatter(), |block| block.content());
        return vec![finding.at(place)];
    }
    let message = |block| format!("signatures are required, and `{}` has none", label(block));
    blocks.iter().map(|&block| UNSIGNED.finding(message(block)).at_block(block)).collect()
}

/// Signs that blocks whose signatures are `verified` do not stand where their signers put them.
pub(super) fn rearranged(chains: &[Chain<'_>], verified: &[Block<'_>]) -> Vec<Finding> {
    let verified: HashSet<_> = verified.iter().map(|block| block.ordinal()).collect();
    let (mut findings, mut seen) = (Vec::new(), HashMap::new());
    for (index, chain) in chains.iter().enumerate() {
        let signed = chain.blocks().iter().copied().filter(|b| verified.contains(&b.ordinal()));
        for block in signed.clone() {
            let &mut (home, first) = seen.entry(statement(block)).or_insert((index, block));
            findings.extend((home != index).then(|| replayed(block, first)));
        }
        let Some(last) = signed.clone().next_back() else { continue };
        match chain.head() {
            Some(head) if head == last => findings.extend(rolled_back(head, signed)),
            // A signature that is there and does not verify has its own finding.
            Some(head) if BlockSignature::of(head).is_some() => {}
            head => findings.push(replaced(last, head)),
        }
    }
    findings
}

/// What a signature commits to. Its bytes would not do: ECDSA has two for each signature.
fn statement(block: Block<'_>) -> [Option<&str>; 6] {
    let signature = |name| BlockSignature::of(block)?.value().str_at(name);
    [
        Some(block.section()),
        stated_hash(block).and_then(Value::as_str),
        block.content().str_at("_meta.provenance.actor"),
        timestamp(block).and_then(Value::as_str),
        signature("kid"),
        signature("signed_at"),
    ]
}

fn timestamp(block: Block<'_>) -> Option<Value<'_>> {
    block.content().at("_meta.provenance.timestamp")
}

fn replaced(signed: Block<'_>, head: Option<Block<'_>>) -> Finding {
    let name = label(signed);
    let Some(head) = head else {
        let message = format!("the signed `{name}` is marked superseded, and nothing replaces it");
        let remedy = "Ask the signer whether the block was meant to be withdrawn.";
        return REPLACED.finding(message).at_block(signed).with_remedy(remedy);
    };
    REPLACED
        .finding(format!("this `{name}` is not signed, and it replaces one that is"))
        .at_block(head)
        .with_related(signed.location(), "the signed revision")
}

fn replayed(block: Block<'_>, first: Block<'_>) -> Finding {
    REPLAYED
        .finding(format!("`{}` has the content and signature of `{}`", label(block), label(first)))
        .at_block(block)
        .with_related(first.location(), "the same signed block")
}

fn rolled_back<'a>(head: Block<'a>, signed: impl Iterator<Item = Block<'a>>) -> Option<Finding> {
    let written = |block| {
        let stated = timestamp(block)?;
        Some((Timestamp::parse(stated.as_str()?)?.unix(), stated))
    };
    let (at, stated) = written(head)?;
    let (_, later) = signed.filter_map(written).find(|&(other, _)| other > at)?;
    let message =
        format!("the current `{}` is older than a revision that it supersedes", label(head));
    Some(ROLLED_BACK.finding(message).at(stated).with_related(later.location(), "written later"))
}
