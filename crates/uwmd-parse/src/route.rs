//! Sorting a file's blocks into sections, and each section's into current and history
//! (Format 2.7 and 2.8; Envelope, "Source selection and accounting").

use std::collections::HashMap;

use crate::section::SectionData;
use crate::{Block, BlockStatus, Document, SectionKind};

/// The sections that always map variant keys to blocks (Protocol V.13.2).
const PARALLEL: [&str; 7] = [
    "operating_statement",
    "stress_tests",
    "due_diligence",
    "lease_up_schedule",
    "cash_flow_series",
    "distribution_waterfall",
    "reserve_accounts",
];

/// Fills in the sections of a document whose blocks are read, and sets each block's status.
pub(crate) fn route(document: &mut Document) {
    for ordinal in 0..document.blocks.len() {
        if is_marked_superseded(Block { document, ordinal }) {
            document.blocks[ordinal].status = BlockStatus::Superseded;
        }
    }
    let mut blocks: Vec<_> = document.blocks().map(|block| (block.section(), block)).collect();
    blocks.sort_by_key(|&(id, _)| id);
    let sections: Vec<_> = blocks.chunk_by(|a, b| a.0 == b.0).map(route_section).collect();
    for &ordinal in sections.iter().flat_map(|section| &section.history) {
        let status = &mut document.blocks[ordinal].status;
        if *status == BlockStatus::Current {
            *status = BlockStatus::Overwritten;
        }
    }
    document.sections = sections;
}

/// Either mark is enough: Format 2.4 gives the fence's the same meaning as the metadata's.
fn is_marked_superseded(block: Block<'_>) -> bool {
    let in_meta = || block.meta()?.get("lifecycle")?.get("superseded")?.as_bool();
    let could_be_on_fence = || block.head().contains("superseded=true");
    in_meta() == Some(true)
        || (could_be_on_fence() && block.attribute("superseded") == Some("true"))
}

fn route_section(blocks: &[(&str, Block<'_>)]) -> SectionData {
    let id = blocks[0].0;
    let kind = SectionKind::of(id);
    let blocks = blocks.iter().map(|&(_, block)| block);
    let mut active = blocks.clone().filter(|block| block.status() == BlockStatus::Current);
    let all = blocks.clone().map(Block::ordinal).collect();
    if kind == SectionKind::AppendOnly {
        let current = active.map(Block::ordinal).collect();
        return SectionData { all, current, ..SectionData::default() };
    }
    let has_variants = PARALLEL.contains(&id)
        || (active.clone().any(|block| block.content().get("_role").is_some())
            && active.any(|block| block.variant().is_some()));
    let mut section = SectionData { all, has_variants, ..SectionData::default() };
    let mut slots = HashMap::new();
    for block in blocks {
        if block.status() == BlockStatus::Superseded {
            section.history.push(block.ordinal());
            continue;
        }
        let next = section.current.len();
        let slot = match kind {
            _ if !has_variants => 0,
            // For an extension, no variant and `default` are different identities.
            SectionKind::Extension => *slots.entry(block.variant()).or_insert(next),
            _ => *slots.entry(Some(block.variant_key())).or_insert(next),
        };
        match section.current.get_mut(slot) {
            Some(prior) => section.history.push(std::mem::replace(prior, block.ordinal())),
            None => section.current.push(block.ordinal()),
        }
    }
    section
}
