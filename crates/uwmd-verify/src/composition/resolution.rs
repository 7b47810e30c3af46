//! Putting a record's externalised sections back (Composition 3).

use std::collections::{BTreeMap, HashSet};

use serde::ser::{Serialize, SerializeMap, Serializer};
use uwmd_integrity::{envelope_digest, stated_hash};
use uwmd_parse::{Block, Document, Finding, Verdict};

use super::rules::{DEPTH, LEFT_OUT, UNCOVERED};
use super::section::Filling;
use super::{Part, Resolver, Status, text};
use crate::values::{entries, is_current};
use crate::{claims, count};

/// The most blocks that a record may draw from its parts.
const MOST_BLOCKS: usize = 1_000_000;

/// Puts each externalised section of `record` back from its fragments.
pub fn resolve<'a>(record: &'a Document, resolver: &dyn Resolver) -> Resolution<'a> {
    let is_directive = |block: &Block<'_>| is_current(block) && block.is_external();
    let directives: Vec<_> = record.blocks().filter(is_directive).collect();
    if let Some(fault) = too_many_blocks(&directives, resolver) {
        let (unresolved, parts, findings) = (directives.clone(), Vec::new(), vec![fault]);
        return Resolution { record, assembled: None, directives, unresolved, parts, findings };
    }
    let (mut fillings, mut findings, mut unresolved) = (Vec::new(), Vec::new(), Vec::new());
    for &block in &directives {
        match Filling::find(block, resolver.parts()) {
            Ok(filling) => {
                findings.append(&mut filling.left_out());
                findings.append(&mut filling.wrongly_retired());
                fillings.push(filling);
            }
            Err(mut faults) => {
                findings.append(&mut faults);
                unresolved.push(block);
            }
        }
    }
    let assembled = match fillings.first().map(|first| (first, text::assemble(record, &fillings))) {
        Some((first, Err(error))) => {
            let message = format!("with its parts, {}", error.finding().message());
            let finding = DEPTH.finding(message).at(first.directive.entry);
            findings.push(finding.with_remedy("Make the parts smaller, or nest them less deeply."));
            unresolved.clone_from(&directives);
            fillings.clear();
            None
        }
        assembled => assembled.and_then(|(_, deal)| deal.ok()),
    };
    let parts = consumed(&fillings, &mut findings);
    Resolution { record, assembled, directives, unresolved, parts, findings }
}

/// A part is read again for each directive that names it, so it counts each time.
fn too_many_blocks(directives: &[Block<'_>], resolver: &dyn Resolver) -> Option<Finding> {
    let mut names = directives.iter().flat_map(|block| entries(block.content(), "external.parts"));
    let mut blocks = 0;
    let last = names.find(|&name| {
        blocks += resolver.parts().blocks_of(name);
        blocks > MOST_BLOCKS
    })?;
    let message = format!("the parts that are named hold over {}", count(MOST_BLOCKS, "block"));
    let remedy = "Give each variant a fragment of its own, or make the parts smaller.";
    Some(DEPTH.finding(message).at(last).with_remedy(remedy))
}

/// The fragments that were used, each once, with a warning for any block of theirs that was not.
fn consumed(fillings: &[Filling<'_>], findings: &mut Vec<Finding>) -> Vec<Part> {
    let pieces = fillings.iter().flat_map(|filling| &filling.pieces);
    let used: HashSet<_> = pieces.clone().map(|(part, it)| (part.id(), it.ordinal())).collect();
    let parts: BTreeMap<_, _> = pieces.map(|&(part, _)| (part.id(), part)).collect();
    for (&id, part) in &parts {
        let unused = part.blocks().filter(|block| !used.contains(&(id, block.ordinal())));
        findings.extend(unused.map(|block| {
            LEFT_OUT
                .finding("the deal takes another block of this fragment, not this one")
                .at_block(block)
        }));
    }
    parts.into_values().cloned().collect()
}

/// What [`resolve`] made of a record.
///
/// It serializes as `status`, `verdict`, `externalized`, `unresolved`, `parts`, `issues` and the
/// whole deal's `semantic_digest`, which is `null` unless every section was resolved.
#[derive(Debug)]
#[must_use]
pub struct Resolution<'a> {
    pub(crate) record: &'a Document,
    assembled: Option<Document>,
    pub(crate) directives: Vec<Block<'a>>,
    pub(crate) unresolved: Vec<Block<'a>>,
    parts: Vec<Part>,
    findings: Vec<Finding>,
}

impl Resolution<'_> {
    /// The whole deal, whose locations are in the record and its fragments; `None` unless every
    /// section was resolved. A record with no parts is its own whole.
    pub fn deal(&self) -> Option<&Document> {
        self.unresolved.is_empty().then(|| self.as_far_as_resolved())
    }

    /// The deal with each section either whole or still its directive.
    pub(crate) fn as_far_as_resolved(&self) -> &Document {
        self.assembled.as_ref().unwrap_or(self.record)
    }

    /// The bytes of the record with the sections that were resolved, for a caller that holds many.
    #[doc(hidden)]
    pub fn size(&self) -> usize {
        self.as_far_as_resolved().text().len()
    }

    /// Resolved or unresolved.
    pub fn status(&self) -> Status {
        if self.unresolved.is_empty() { Status::Resolved } else { Status::Unresolved }
    }

    /// Failed for a fault, and unverifiable for a part that is missing or content left out.
    pub fn verdict(&self) -> Verdict {
        claims::verdict(&self.findings)
    }

    /// The fragments that went into the deal, by id.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// Warnings for one who keeps the whole [`deal`](Self::deal) as a file: the hashes in it that
    /// were made over a list of parts, and so do not hold for the rows in its place.
    #[doc(hidden)]
    pub fn outdated_hashes(&self) -> Vec<Finding> {
        let of_rows = |block: &&Block<'_>| block.content().at("external.collection_path").is_some();
        let hashes = self.directives.iter().filter(of_rows).filter_map(|&block| stated_hash(block));
        let message = "this hash is of the list of parts, so it does not hold in the whole deal";
        let remedy = "Stamp the whole deal again, with `uwmd sign blocks --rehash`.";
        hashes.map(|hash| UNCOVERED.finding(message).at(hash).with_remedy(remedy)).collect()
    }

    /// What is wrong, missing or left out.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }
}

impl Serialize for Resolution<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("status", &self.status())?;
        map.serialize_entry("verdict", &self.verdict())?;
        for (name, blocks) in [("externalized", &self.directives), ("unresolved", &self.unresolved)]
        {
            let mut seen = HashSet::new();
            let ids = blocks.iter().map(|block| block.section()).filter(|&id| seen.insert(id));
            map.serialize_entry(name, &ids.collect::<Vec<_>>())?;
        }
        map.serialize_entry("parts", &self.parts.iter().map(Part::id).collect::<Vec<_>>())?;
        map.serialize_entry("issues", &self.findings)?;
        map.serialize_entry("semantic_digest", &self.deal().map(envelope_digest))?;
        map.end()
    }
}
