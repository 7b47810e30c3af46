//! What a deal must be before a document signature can cover it (Protocol V.13.2). The reader has
//! already refused malformed JSON and repeated names.

use std::collections::HashSet;

use uwmd_parse::lite::Summary;
use uwmd_parse::{Block, BlockStatus, Document, Finding, Rule, Section, SectionKind, Value};

pub(crate) const MALFORMED_SOURCE: Rule = Rule::error("INT-15", "Protocol V.13.2")
    .checks(
        "A deal under a document signature reads in one way only: its blocks are closed, each \
         fence agrees with its `_meta`, and no section or variant has two active blocks.",
    )
    .why(
        "If two programs could take different figures from one file, its signature proves neither.",
    )
    .mend("Mend the block that is named, then sign the document again.");

/// Names that some readers' objects treat specially.
const UNSAFE_NAMES: [&str; 3] = ["__proto__", "constructor", "prototype"];

pub(super) fn first_fault(deal: &Document) -> Option<Finding> {
    if Summary::behind(deal).is_some() {
        let finding = MALFORMED_SOURCE.finding("a Lite summary cannot have a document signature");
        let finding = finding.with_remedy("Ask for the full deal, or for a signed receipt.");
        return Some(finding.at(deal.frontmatter()));
    }
    let of_block = |block| {
        let cause = fence(block).or_else(|| agreement(block))?;
        Some(MALFORMED_SOURCE.finding(cause).at_block(block))
    };
    unsafe_key(deal.frontmatter())
        .or_else(|| deal.blocks().find_map(of_block))
        .or_else(|| deal.sections().find_map(selection))
}

fn unsafe_name(name: &str) -> Option<String> {
    UNSAFE_NAMES.contains(&name).then(|| format!("a signed document may not use the name `{name}`"))
}

fn unsafe_key(value: Value<'_>) -> Option<Finding> {
    match value.key().and_then(unsafe_name) {
        Some(cause) => Some(MALFORMED_SOURCE.finding(cause).at(value)),
        None => value.children().find_map(unsafe_key),
    }
}

/// The fence is closed and states each attribute once, under a safe name.
fn fence(block: Block<'_>) -> Option<String> {
    if !block.is_closed() {
        return Some(format!("the `{}` block is never closed", block.section()));
    }
    let mut seen = HashSet::from(["section", "uw:section"]);
    let attribute = |(key, value)| match key {
        _ if !seen.insert(key) => Some(format!("the fence states `{key}` twice")),
        "variant" => unsafe_name(value),
        "v" if !super::revision(value).is_some_and(|revision| revision >= 1.0) => {
            Some(format!("the fence's `v={value}` is not a positive whole number"))
        }
        _ => unsafe_name(key),
    };
    unsafe_name(block.section()).or_else(|| block.attributes().find_map(attribute))
}

/// The fence and `_meta` agree on what the block is.
fn agreement(block: Block<'_>) -> Option<String> {
    let (id, content) = (block.section(), block.content());
    if content.str_at("_meta.section") != Some(id) {
        return Some(format!("the fence says `{id}`, and `_meta.section` does not"));
    }
    let Some(superseded) = content.at("_meta.lifecycle.superseded").and_then(Value::as_bool) else {
        return Some("`_meta.lifecycle.superseded` is not stated as true or false".to_owned());
    };
    let stated = block.attribute("superseded").filter(|flag| flag.parse() != Ok(superseded))?;
    Some(format!("the fence says `superseded={stated}`, and `_meta` says {superseded}"))
}

/// Each selection key has one active block; an extension has one block and no history.
fn selection(section: Section<'_>) -> Option<Finding> {
    let id = section.id();
    let (earlier, later, cause) = if section.kind() == SectionKind::Extension {
        let mut blocks = section.all_blocks();
        let first = blocks.next()?;
        let cause = format!("a signed document may hold one `{id}` block, and it must be active");
        let later = blocks.next().or(Some(first).filter(|b| b.status() != BlockStatus::Current))?;
        (first, later, cause)
    } else {
        let first = section.all_blocks().find(|b| b.status() == BlockStatus::Overwritten)?;
        let rival = if section.has_variants() {
            section.variant(first.variant_key())
        } else {
            section.blocks().next()
        };
        let cause = format!("`{id}` has two active blocks, and a signature can cover only one");
        (first, rival?, cause)
    };
    let finding = MALFORMED_SOURCE.finding(cause).at_block(later);
    Some(if earlier == later {
        finding
    } else {
        finding.with_related(earlier.location(), "the other block")
    })
}
