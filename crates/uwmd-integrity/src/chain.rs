//! Supersede chains and their hashes (Protocol V.10).

use std::collections::HashMap;

use uwmd_parse::{Block, BlockStatus, Document, Finding, Rule, Section, SectionKind, Value};

use crate::{Digest, content_hash};

const BROKEN_LINK: Rule = Rule::error("INT-01", "Protocol V.10")
    .checks(
        "In a hashed chain, each block's `parent_hash` is the `content_hash` of the revision \
         before it, and the first block names no parent.",
    )
    .why("A broken link means that a revision was removed, reordered or swapped for another.")
    .mend("Ask the sender for the file with its whole history.");

const STALE_HEAD: Rule = Rule::error("INT-02", "Protocol V.10")
    .checks("A writer who names the block that it means to work on names the one that is current.")
    .why("Otherwise it would build on, or sign, somebody else's change without having seen it.")
    .mend("Read the block again, and repeat the command with the hash that it has now.");

const UNHASHED: Rule = Rule::warning("INT-03", "Protocol V.10")
    .checks("Once a revision of a section has a `content_hash`, every later one has too.")
    .why("The figures now in force have dropped the protection that their history had.")
    .mend("Have the revision's author stamp it with `uwmd hash --write`.");

const DRIFTED: Rule = Rule::warning("INT-04", "Protocol V.10")
    .checks("A block's `content_hash` is the SHA-256 of what the block says now.")
    .why("The block was changed in place after it was stamped. `uwmd verify` fails such a deal.")
    .mend("Ask the sender what changed. A change belongs in a new revision of the block.");

pub(crate) const RULES: &[Rule] = &[BROKEN_LINK, STALE_HEAD, UNHASHED, DRIFTED];

/// The revisions of one section, or of one variant of it: its history, then its current block.
#[derive(Debug, Clone)]
pub struct Chain<'a>(Vec<Block<'a>>);

/// Every chain of a deal, in the order of their first blocks. Each block is in exactly one.
pub fn chains(deal: &Document) -> Vec<Chain<'_>> {
    let mut chains = Vec::new();
    for section in deal.sections() {
        match section.kind() {
            SectionKind::AppendOnly => by_parent(section, &mut chains),
            _ => by_variant(section, &mut chains),
        }
    }
    chains.sort_by_key(|chain| chain.0.first().map(|block| block.ordinal()));
    chains
}

fn by_variant<'a>(section: Section<'a>, chains: &mut Vec<Chain<'a>>) {
    // A section that is all history has no selection to go by, only its fences.
    let has_variants = section.has_variants() || section.blocks().len() == 0;
    let mut slots = HashMap::new();
    for block in section.history().chain(section.blocks()) {
        let variant = match section.kind() {
            _ if !has_variants => None,
            SectionKind::Extension => block.variant(),
            _ => Some(block.variant_key()),
        };
        let slot = *slots.entry(variant).or_insert(chains.len());
        append(chains, slot, block);
    }
}

/// In an append-only section an entry follows another only by naming it as its parent.
fn by_parent<'a>(section: Section<'a>, chains: &mut Vec<Chain<'a>>) {
    let mut heads = HashMap::new();
    for block in section.all_blocks() {
        let parent = stated_parent(block).and_then(Value::as_str);
        let slot = parent.and_then(|parent| heads.remove(parent)).unwrap_or(chains.len());
        append(chains, slot, block);
        heads.extend(stated_hash(block).and_then(Value::as_str).map(|hash| (hash, slot)));
    }
}

fn append<'a>(chains: &mut Vec<Chain<'a>>, slot: usize, block: Block<'a>) {
    match chains.get_mut(slot) {
        Some(chain) => chain.0.push(block),
        None => chains.push(Chain(vec![block])),
    }
}

/// The `content_hash` that a block states, of whatever kind, unless it is absent or `null`.
pub fn stated_hash(block: Block<'_>) -> Option<Value<'_>> {
    stamp(block, "content_hash")
}

/// The `parent_hash` that a block states, of whatever kind, unless it is absent or `null`.
pub fn stated_parent(block: Block<'_>) -> Option<Value<'_>> {
    stamp(block, "parent_hash")
}

/// A member of `_meta.integrity`, unless it is absent or `null`.
pub(crate) fn stamp<'a>(block: Block<'a>, member: &str) -> Option<Value<'a>> {
    block.meta()?.get("integrity")?.get(member).filter(|value| !value.is_null())
}

/// A block's section and variant, for a message: `operating_statement (t12)`.
pub fn label(block: Block<'_>) -> String {
    let id = block.section();
    block.variant().map_or_else(|| id.to_owned(), |variant| format!("{id} ({variant})"))
}

impl<'a> Chain<'a> {
    /// The blocks, oldest first.
    pub fn blocks(&self) -> &[Block<'a>] {
        &self.0
    }

    /// The block that is in force, unless all are history.
    pub fn head(&self) -> Option<Block<'a>> {
        self.0.last().copied().filter(|block| block.status() == BlockStatus::Current)
    }

    /// Whether any block states a `content_hash`. A chain without one claims nothing.
    pub fn is_hashed(&self) -> bool {
        self.0.iter().any(|&block| stated_hash(block).is_some())
    }

    /// Checks every link and recomputes every hash (`INT-01`, `INT-03` and `INT-04`).
    pub fn findings(&self) -> Vec<Finding> {
        let mut findings = Vec::new();
        if !self.is_hashed() {
            return findings;
        }
        let (mut prior, mut last_hash) = (None, None);
        for &block in &self.0 {
            findings.extend(link(prior, block));
            match stated_hash(block) {
                Some(hash) => {
                    findings.extend(drift(block, hash));
                    last_hash = Some(hash);
                }
                None => findings.extend(last_hash.map(|earlier| unhashed(block, earlier))),
            }
            prior = Some(block);
        }
        findings
    }
}

/// Checks that the block that a writer means to work on is still the one that it read (`INT-02`).
///
/// # Errors
/// Refuses a `head` whose `content_hash` is not `expected`. One without a hash is refused if a hash
/// is expected that is not its content's.
pub fn require_head(head: Block<'_>, expected: Option<Digest>) -> Result<(), Finding> {
    let hash = match stated_hash(head) {
        Some(stated) => stated.as_str().and_then(Digest::from_hex),
        None if expected.is_none() => return Ok(()),
        None => Some(content_hash(head)),
    };
    if hash.is_some() && hash == expected {
        return Ok(());
    }
    let expected = expected.map_or_else(|| "no hash".to_owned(), Digest::to_hex);
    let message = format!("`{}` is not the block that was read, which had {expected}", label(head));
    Err(STALE_HEAD.finding(message).at_member(head.content(), "_meta.integrity.content_hash"))
}

/// Protocol V.10, step 2. A block that states neither hash is left to `INT-03`.
fn link(prior: Option<Block<'_>>, block: Block<'_>) -> Option<Finding> {
    let parent = stated_parent(block);
    parent.or(stated_hash(block))?;
    let prior_hash = prior.and_then(|prior| stated_hash(prior));
    let fault = match (parent, prior_hash) {
        (None, None) => return None,
        (Some(a), Some(b)) if a.as_str().is_some() && a.as_str() == b.as_str() => return None,
        (Some(_), None) if prior.is_none() => "names a parent, but no revision comes before it",
        (Some(_), None) => "names a parent, but the revision before it has no hash",
        (None, Some(_)) => "names no parent, but a hashed revision comes before it",
        (Some(_), Some(_)) => "names a parent that is not the revision before it",
    };
    let finding = BROKEN_LINK
        .finding(format!("this revision of `{}` {fault}", label(block)))
        .at_member(block.content(), "_meta.integrity.parent_hash");
    let before = prior_hash.map(Value::location).or(prior.map(Block::location));
    Some(before.into_iter().fold(finding, |f, place| f.with_related(place, "the revision before")))
}

fn unhashed(block: Block<'_>, earlier: Value<'_>) -> Finding {
    UNHASHED
        .finding(format!("this revision of `{}` has no hash, but an earlier one has", label(block)))
        .at_member(block.content(), "_meta.integrity.content_hash")
        .with_related(earlier.location(), "the earlier hash")
}

/// Protocol V.10, step 3.
fn drift(block: Block<'_>, stated: Value<'_>) -> Option<Finding> {
    let actual = content_hash(block);
    let fault = match stated.as_str().and_then(Digest::from_hex) {
        Some(stated) if stated == actual => return None,
        Some(_) => "has changed since it was stamped",
        None => "states a `content_hash` that is not 64 lower-case hexadecimal digits",
    };
    let message = format!("`{}` {fault}: its content hashes to {}", label(block), actual.to_hex());
    Some(DRIFTED.finding(message).at(stated))
}
