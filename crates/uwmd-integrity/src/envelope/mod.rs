//! A whole deal as one canonical value: `uw-envelope-semantic` 2.0 (Protocol V.13.2; Envelope).

mod guard;

use std::collections::HashMap;

use uwmd_parse::{Block, Document, FORMAT_VERSION, Finding, Section, SectionKind};

use crate::Digest;
use crate::jcs::{Writer, utf16_order};

pub(crate) use guard::MALFORMED_SOURCE;

/// The canonical JSON of a deal's complete envelope: its frontmatter, and every block, current or
/// not, with its fence attributes and the Markdown before it.
pub fn canonical_envelope(deal: &Document) -> String {
    let current = |kind| {
        let sections = deal.sections().filter(move |s| s.kind() == kind && s.blocks().len() > 0);
        sections.map(|section| (section.id(), section))
    };
    let log = |id| deal.blocks().filter(move |block| block.section() == id);
    let history = deal.sections().filter(|section| section.history().len() > 0);

    let mut out = Writer::with_capacity(deal.text().len());
    out.literal(r#"{"custom_calculations":"#);
    out.array(log("custom_calculations"), block);
    out.literal(r#","custom_scenarios":"#);
    out.array(log("custom_scenarios"), block);
    out.literal(r#","envelope_version":"2.0","extensions":"#);
    out.object(current(SectionKind::Extension), extension);
    out.literal(r#","format_version":"#);
    out.string(FORMAT_VERSION);
    out.literal(r#","frontmatter":"#);
    out.value(deal.frontmatter());
    out.literal(r#","pipeline_log":"#);
    out.array(log("pipeline_log"), block);
    out.literal(r#","sections":"#);
    out.object(current(SectionKind::Ordinary), ordinary);
    out.literal(r#","superseded":"#);
    out.object(history.map(|s| (s.id(), s)), |out, section| out.array(section.history(), block));
    out.literal("}");
    out.finish()
}

/// The digest of [`canonical_envelope`], to which receipts and plans bind.
pub fn envelope_digest(deal: &Document) -> Digest {
    Digest::of_bytes(canonical_envelope(deal))
}

/// The [`envelope_digest`] of a deal that a document signature can cover (Protocol V.13.2).
///
/// # Errors
/// Gives an `INT-15` finding for a deal that could be read in two ways, such as one with two
/// active blocks of a section.
pub(crate) fn snapshot_digest(deal: &Document) -> Result<Digest, Finding> {
    match guard::first_fault(deal) {
        Some(fault) => Err(fault),
        None => Ok(envelope_digest(deal)),
    }
}

/// Markdown without the white space that ECMAScript trims, which is not quite Unicode's.
fn trim(markdown: &str) -> &str {
    markdown.trim_matches(|c: char| c == '\u{feff}' || (c.is_whitespace() && c != '\u{85}'))
}

fn ordinary<'a>(out: &mut Writer<'a>, section: Section<'a>) {
    if section.has_variants() {
        out.object(section.blocks().map(|current| (current.variant_key(), current)), block);
    } else {
        section.blocks().for_each(|only| block(out, only));
    }
}

fn extension<'a>(out: &mut Writer<'a>, section: Section<'a>) {
    if !section.has_variants() {
        out.literal(r#"{"block":"#);
        section.blocks().for_each(|only| block(out, only));
        return out.literal(r#","mode":"single"}"#);
    }
    let mut variants: Vec<_> = section.blocks().map(|b| (b.variant(), b)).collect();
    variants.sort_by(|(a, _), (b, _)| a.zip(*b).map_or(a.cmp(b), |(a, b)| utf16_order(a, b)));
    out.literal(r#"{"blocks":"#);
    out.array(variants, |out, (variant, current)| {
        out.literal(r#"{"block":"#);
        block(out, current);
        out.literal(r#","variant":"#);
        match variant {
            Some(name) => out.string(name),
            None => out.literal("null"),
        }
        out.literal("}");
    });
    out.literal(r#","mode":"variants"}"#);
}

fn block<'a>(out: &mut Writer<'a>, block: Block<'a>) {
    out.literal(r#"{"annotation":"#);
    annotation(out, block);
    out.literal(r#","content":"#);
    out.value(block.content());
    let prose = trim(block.prose());
    if !prose.is_empty() {
        out.literal(r#","prose":"#);
        out.string(&prose.replace("\r\n", "\n"));
    }
    out.literal("}");
}

/// The fence's attributes: `v` is a number, `superseded` a boolean and the rest text (Format 2.4).
fn annotation(out: &mut Writer<'_>, block: Block<'_>) {
    let mut attributes: HashMap<_, _> = block.attributes().collect();
    attributes.insert("section", block.section());
    out.object(attributes.into_iter().map(|pair| (pair.0, pair)), |out, pair| match pair {
        ("superseded", flag @ ("true" | "false")) => out.literal(flag),
        ("v", text) => match revision(text) {
            Some(number) => out.number(number),
            None => out.string(text),
        },
        (_, text) => out.string(text),
    });
}

/// The whole number that a fence's `v` states.
fn revision(text: &str) -> Option<f64> {
    let number = text.bytes().all(|byte| byte.is_ascii_digit()).then(|| text.parse().ok())?;
    number.filter(|number: &f64| number.is_finite())
}
