//! Finding what goes into one externalised section (Composition 3.3, 3.4 and 3.6).

use std::cell::LazyCell;
use std::collections::{BTreeMap, HashMap};

use uwmd_integrity::canonical_value;
use uwmd_parse::{Block, BlockStatus, Finding, Value};

use super::directive::{Collection, Directive};
use super::rules::{DIRECTIVE_MALFORMED, DUPLICATE, LEFT_OUT, PART_MALFORMED, SECTION, refuse};
use super::{Part, Parts};
use crate::values::is_current;

/// A block, with the fragment that holds it.
pub(super) type Piece<'a> = (&'a Part, Block<'a>);

/// A directive, and all that it names: the one block of a whole section, or the rows in order.
pub(super) struct Filling<'a> {
    pub(super) directive: Directive<'a>,
    pub(super) pieces: Vec<Piece<'a>>,
    parts: Vec<&'a Part>,
}

impl<'a> Filling<'a> {
    /// Any fault, or any part that is not at hand, leaves the whole section unresolved.
    pub(super) fn find(block: Block<'a>, held: &'a Parts) -> Result<Self, Vec<Finding>> {
        let directive = Directive::read(block)?;
        let (mut parts, mut faults) = (Vec::new(), Vec::new());
        for &name in &directive.names {
            match held.named(name).and_then(|part| fits(part, name, &directive)) {
                Ok(part) => parts.push(part),
                Err(mut found) => faults.append(&mut found),
            }
        }
        let pieces = match (directive.collection, parts.as_slice()) {
            (Some(collection), _) => rows(&parts, collection, &mut faults),
            (None, [part]) if directive.names.len() == 1 => vec![(*part, whole(part, block)?)],
            (None, _) if directive.names.len() > 1 && (faults.is_empty() || !parts.is_empty()) => {
                let message = "one part supplies a whole section, but several are listed";
                faults
                    .push(DIRECTIVE_MALFORMED.finding(message).at_member(directive.entry, "parts"));
                Vec::new()
            }
            (None, _) => Vec::new(),
        };
        if faults.is_empty() { Ok(Self { directive, pieces, parts }) } else { Err(faults) }
    }

    /// Warnings for what the record's block states and the resolved block will not.
    pub(super) fn left_out(&self) -> Vec<Finding> {
        let supplied = LazyCell::new(|| -> HashMap<_, _> {
            self.pieces.first().into_iter().flat_map(|it| it.1.content().members()).collect()
        });
        let is_lost = |&(name, value): &(&str, Value<'_>)| match self.directive.collection {
            Some(rows) => name == rows.path && !(value.is_array() && value.items().count() == 0),
            None => supplied
                .get(name)
                .is_none_or(|&theirs| canonical_value(theirs) != canonical_value(value)),
        };
        let stated = self.directive.block.content().members();
        stated
            .filter(|(name, value)| {
                !matches!(*name, "_meta" | "_notes" | "external") && !value.is_null()
            })
            .filter(is_lost)
            .map(|(name, value)| {
                let message = format!("`{name}` is not read: the parts take its place");
                LEFT_OUT.finding(message).at(value)
            })
            .collect()
    }

    /// Warnings for superseded blocks of the parts that no later revision has replaced.
    pub(super) fn wrongly_retired(&self) -> Vec<Finding> {
        let slot = |block: Block<'a>| match self.directive.collection {
            Some(rows) => block.content().get(rows.key).and_then(Value::as_str),
            None => Some(block.variant_key()),
        };
        let revision = |block: Block<'_>| block.meta()?.number_at("lifecycle.revision");
        let read: BTreeMap<_, _> = self.pieces.iter().map(|&(_, it)| (slot(it), it)).collect();
        let blocks = self.parts.iter().flat_map(|part| part.document().blocks());
        let retired = blocks.filter(|block| block.status() == BlockStatus::Superseded);
        retired
            .filter_map(|block| {
                let finding = match read.get(&slot(block)) {
                    Some(&newer) if revision(block) > revision(newer) => LEFT_OUT
                        .finding("this block is marked superseded, so an older revision is read")
                        .with_related(newer.location(), "the block that is read"),
                    None if self.directive.collection.is_some() => LEFT_OUT
                        .finding("this row is marked superseded, and no row takes its place"),
                    _ => return None,
                };
                let remedy = "Add its later revision, take the mark off, or remove the block.";
                Some(finding.at_block(block).with_remedy(remedy))
            })
            .collect()
    }
}

/// A part belongs to the section that names it, and is of the kind that the directive expects.
fn fits<'a>(
    part: &'a Part,
    name: Value<'_>,
    directive: &Directive<'_>,
) -> Result<&'a Part, Vec<Finding>> {
    let section = directive.block.section();
    let (finding, entry) = match (part.is_collection_member(), directive.collection) {
        _ if part.section() != section => {
            let message = format!("`{section}` names {name}, a part of `{}`", part.section());
            (SECTION.finding(message), "section")
        }
        (true, None) => {
            let message = format!("{name} holds rows, but no `collection_key` tells them apart");
            (DIRECTIVE_MALFORMED.finding(message), "collection_member")
        }
        (false, Some(_)) => {
            let message = format!("{name} holds a whole section, where rows are expected");
            (DIRECTIVE_MALFORMED.finding(message), "collection_member")
        }
        _ => return Ok(part),
    };
    let theirs = part.head().get(entry).unwrap_or(part.head());
    Err(vec![finding.at(name).with_related(theirs.location(), "the fragment")])
}

/// The fragment's block of the variant that is wanted, or else its only current one.
fn whole<'a>(part: &'a Part, wanted: Block<'_>) -> Result<Block<'a>, Vec<Finding>> {
    let current: Vec<_> = part.blocks().filter(is_current).collect();
    let same: Vec<_> =
        current.iter().copied().filter(|it| it.variant_key() == wanted.variant_key()).collect();
    match (same.as_slice(), current.as_slice()) {
        ([block], _) => Ok(*block),
        (_, [only]) if only.variant().is_none() || wanted.variant().is_none() => Ok(*only),
        _ => {
            let variant = wanted.variant_key();
            let message = format!("the fragment does not have exactly one `{variant}` block");
            let finding = PART_MALFORMED.finding(message).at_member(part.head(), "section");
            let remedy = "Give the fences of the deal and of the fragment the same `variant`.";
            Err(vec![finding.with_related(wanted.location(), "wanted here").with_remedy(remedy)])
        }
    }
}

/// Each block of each part, by the bytes of its key: the order of `str`.
fn rows<'a>(parts: &[&'a Part], of: Collection<'_>, faults: &mut Vec<Finding>) -> Vec<Piece<'a>> {
    let mut rows = BTreeMap::new();
    for (part, block) in parts.iter().flat_map(|&part| part.blocks().map(move |it| (part, it))) {
        let key = block.content().get(of.key);
        let Some((key, text)) = key.zip(key.and_then(Value::as_str).filter(|it| !it.is_empty()))
        else {
            let expected = "text that is not empty, as it is the row's key";
            let finding = refuse(DIRECTIVE_MALFORMED, block.content(), of.key, expected);
            faults.push(finding.with_remedy("State the key in quotes, even if it is a number."));
            continue;
        };
        if let Some((first, _)) = rows.insert(text, (key, (part, block))) {
            let finding = DUPLICATE.finding(format!("two rows have the `{}` {key}", of.key));
            faults.push(finding.at(key).with_related(first.location(), "the other row"));
        }
    }
    rows.into_values().map(|(_, piece)| piece).collect()
}
