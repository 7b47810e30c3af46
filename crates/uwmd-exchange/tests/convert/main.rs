//! A deal in its five forms.
#![cfg(test)]

mod bundle;
mod losses;
mod negotiation;
mod properties;
mod xml;

use serde_json::{Value as Json, json};
use uwmd_exchange::convert::{Conversion, Envelope, Refusal, Representation, Source};
use uwmd_parse::{Document, ReadOptions};

const HEAD: &str = "---\nuw_version: \"3.0\"\ndeal_id: d\ndeal_name: Elm\n\
                    created: \"2026-11-02T09:00:00Z\"\n---\n";

/// A block whose fence has `attributes`, and whose content has the JSON text `members`.
fn block(section: &str, attributes: &str, is_superseded: bool, members: &str) -> String {
    let meta: Json = json!({
        "section": section,
        "provenance": { "source": "manual", "actor": "acme", "timestamp": "2026-11-02T09:00:00Z" },
        "quality": { "confidence": "high", "human_review_required": false },
        "lifecycle": { "revision": 1, "superseded": is_superseded },
    });
    format!("\n```json uw:section={section}{attributes}\n{{\"_meta\": {meta}, {members}}}\n```\n")
}

/// A deal with one block, of the section `valuation`.
fn deal(members: &str) -> String {
    HEAD.to_owned() + &block("valuation", "", false, members)
}

fn envelope(members: &str) -> Envelope {
    Envelope::of(&Document::parse(deal(members)).unwrap()).unwrap()
}

fn convert(
    bytes: impl Into<Vec<u8>>,
    from: Representation,
    to: Representation,
) -> Result<Conversion, Refusal> {
    Source::read(bytes, from, &ReadOptions::new())?.convert(to)
}

#[track_caller]
fn assert_refused<T>(result: Result<T, Refusal>, code: &str, words: &str) {
    let Err(refusal) = result else { panic!("not refused: {words}") };
    let fault = &refusal.findings()[0];
    assert!(fault.code() == code && fault.message().contains(words), "{words}: {refusal}");
}
