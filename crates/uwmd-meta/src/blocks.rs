//! Ways of looking at blocks that several families share.

use uwmd_parse::{Block, Document, Section, SectionKind, Value};

/// The current blocks of every section but the append-only lists and the extensions.
pub(crate) fn ordinary(deal: &Document) -> impl Iterator<Item = Block<'_>> {
    let sections = deal.sections().filter(|section| section.kind() == SectionKind::Ordinary);
    sections.flat_map(Section::blocks)
}

/// The member of `_meta` at `path`, if it is literally `true`.
pub(crate) fn mark<'a>(block: Block<'a>, path: &str) -> Option<Value<'a>> {
    block.meta()?.at(path).filter(|mark| mark.as_bool() == Some(true))
}

/// Whether the file is a deal, as opposed to market data or another kind of document.
pub(crate) fn is_deal_record(deal: &Document) -> bool {
    let profile = deal.frontmatter().stated("document_profile");
    profile.is_none_or(|profile| profile.as_str() == Some("deal-underwriting-v1"))
}

/// False for a block that only lists the files that hold its `body`. Content that was not loaded
/// is no structural fault (Protocol III.6a).
pub(crate) fn is_written_out(block: Block<'_>, body: &str) -> bool {
    block.content().get(body).is_some() || !block.is_external()
}

/// A section's current blocks in the order of the payload pass (Protocol III.6a).
pub(crate) fn by_variant<'a>(deal: &'a Document, section: &str) -> Vec<Block<'a>> {
    let mut blocks: Vec<_> = deal.current(section).collect();
    blocks.sort_by_cached_key(|block| block.variant_key());
    blocks
}
