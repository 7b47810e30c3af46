//! The `external` entry that stands in for a section's content (Composition 3.1).

use std::collections::HashMap;

use uwmd_parse::{Block, Finding, Mismatch, Value};

use super::rules::{COUNT, DIRECTIVE_MALFORMED, DUPLICATE, refuse};
use crate::count;
use crate::values::{entries, number};

const MEMBERS: [&str; 4] = ["parts", "part_count", "collection_key", "collection_path"];

/// A well-formed directive.
pub(super) struct Directive<'a> {
    pub(super) block: Block<'a>,
    pub(super) entry: Value<'a>,
    pub(super) names: Vec<Value<'a>>,
    pub(super) collection: Option<Collection<'a>>,
}

/// The member that tells rows apart, and the member that they go into.
#[derive(Clone, Copy)]
pub(super) struct Collection<'a> {
    pub(super) key: &'a str,
    pub(super) path: &'a str,
}

impl<'a> Directive<'a> {
    pub(super) fn read(block: Block<'a>) -> Result<Self, Vec<Finding>> {
        let wrong = |parent, name, expected| refuse(DIRECTIVE_MALFORMED, parent, name, expected);
        let Some(entry) = block.content().get("external").filter(|entry| entry.is_object()) else {
            return Err(vec![wrong(block.content(), "external", "an object that lists the parts")]);
        };
        let unknown = entry.members().filter(|(name, _)| !MEMBERS.contains(name));
        let mut faults: Vec<_> = unknown
            .map(|(name, member)| {
                DIRECTIVE_MALFORMED.finding(format!("`external` cannot have `{name}`")).at(member)
            })
            .collect();
        let names = names(entry, &mut faults);
        match number(entry, "part_count") {
            Some((number, stated)) if number.fract() == 0.0 => {
                if !names.is_empty() && number != names.len() as f64 {
                    let listed = count(names.len(), "part");
                    let finding = COUNT
                        .finding(format!("`part_count` is {stated}, but the list has {listed}"));
                    faults.push(
                        finding.at(stated).with_mismatch(Mismatch::new(number, names.len() as f64)),
                    );
                }
            }
            _ => faults.push(wrong(entry, "part_count", "a whole number")),
        }
        let of_rows = ["collection_key", "collection_path"];
        let has_rows = of_rows.iter().any(|name| entry.get(name).is_some());
        let [key, path] = of_rows.map(|name| {
            let text = entry.str_at(name).filter(|text| !matches!(*text, "" | "_meta"));
            if has_rows && text.is_none() {
                faults.push(wrong(entry, name, "the name of a field"));
            }
            text
        });
        let collection = key.zip(path).map(|(key, path)| Collection { key, path });
        if faults.is_empty() { Ok(Self { block, entry, names, collection }) } else { Err(faults) }
    }
}

fn names<'a>(entry: Value<'a>, faults: &mut Vec<Finding>) -> Vec<Value<'a>> {
    let names: Vec<_> = entries(entry, "parts").collect();
    if names.is_empty() {
        faults.push(refuse(DIRECTIVE_MALFORMED, entry, "parts", "a list of one part's id or more"));
    }
    let mut seen = HashMap::new();
    for &name in &names {
        let Some(id) = name.as_str().filter(|id| !id.is_empty()) else {
            let message = format!("a part's id is {name}; it must be text that is not empty");
            faults.push(DIRECTIVE_MALFORMED.finding(message).at(name));
            continue;
        };
        if let Some(first) = seen.insert(id, name) {
            let finding = DUPLICATE.finding(format!("the part {name} is listed twice")).at(name);
            faults.push(finding.with_related(first.location(), "also here"));
        }
    }
    names
}
