//! Dates and quotations that a person reads one way, and a program as mere text.

use std::collections::BTreeMap;

use uwmd_parse::{Document, Finding, Kind, SectionKind, Value};

use super::SPELLING;
use crate::count;

pub(super) fn check(deal: &Document, findings: &mut Vec<Finding>) {
    // One finding for each field name of a section: a rent roll has the same slip on every row.
    let mut slips = BTreeMap::new();
    let mut note = |value: Value<'_>, section: &str, name: &str| {
        let Some(meant) = value.respelt().filter(|meant| meant.starts_with('"')) else { return };
        let first = || {
            let message = format!("`{}` is {value}, which is read as mere text", value.path());
            (SPELLING.finding(message).at(value), meant, 0)
        };
        slips.entry((section.to_owned(), name.to_owned())).or_insert_with(first).2 += 1;
    };
    visit(deal.frontmatter(), &mut |name, value| {
        if is_dated(name) || value.raw().starts_with(['“', '‘', '„']) {
            note(value, "", name);
        }
    });
    for section in deal.sections().filter(|section| section.kind() != SectionKind::Extension) {
        for block in section.blocks() {
            visit(block.content(), &mut |name, value| {
                if is_dated(name) {
                    note(value, section.id(), name);
                }
            });
        }
    }
    findings.extend(slips.into_values().map(|(finding, meant, number)| {
        let others = format!(" {} of this name need the same.", count(number - 1, "more field"));
        finding.with_remedy(format!("Write {meant}.{}", if number > 1 { &others } else { "" }))
    }));
}

/// Each named text under `parent`. Metadata has rules of its own.
fn visit<'a>(parent: Value<'a>, each: &mut impl FnMut(&'a str, Value<'a>)) {
    for child in parent.children() {
        match child.kind() {
            Kind::String => child.key().into_iter().for_each(|name| each(name, child)),
            Kind::Array | Kind::Object if child.key() != Some("_meta") => visit(child, each),
            _ => {}
        }
    }
}

fn is_dated(name: &str) -> bool {
    let word = name.as_bytes().rsplit(|&byte| byte == b'_').next().unwrap_or_default();
    matches!(word, b"date" | b"of" | b"start" | b"end" | b"created" | b"modified")
        || matches!(word, b"commencement" | b"expiration" | b"expiry")
}
