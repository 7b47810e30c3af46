//! The complete projection, where it goes beyond what a document signature admits.

use std::time::Instant;

use serde_json::{Value, json};
use uwmd_integrity::{
    Algorithm, DocumentSignature, SigningKey, Timestamp, canonical_envelope, canonical_json,
};
use uwmd_parse::{Document, Finding};

fn deal(blocks: &[(&str, &str)]) -> Document {
    let fences =
        blocks.iter().map(|(fence, body)| format!("```json uw:section={fence}\n{body}\n```\n"));
    Document::parse(format!("---\nuw_version: \"3.0\"\n---\n{}", fences.collect::<String>()))
        .unwrap()
}

fn envelope(deal: &Document) -> Value {
    let text = canonical_envelope(deal);
    let value = serde_json::from_str(&text).unwrap();
    assert_eq!(canonical_json(&value).unwrap(), text);
    value
}

fn refusal_to_sign(deal: &Document) -> Finding {
    let key = SigningKey::generate(Algorithm::Ed25519, &[7; 48]).unwrap();
    DocumentSignature::sign(deal, &key, &Timestamp::from_unix(0).unwrap()).unwrap_err()
}

#[test]
fn every_collection_is_there_when_empty() {
    let expected = json!({
        "envelope_version": "2.0", "format_version": "3.0", "frontmatter": { "uw_version": "3.0" },
        "sections": {}, "extensions": {}, "superseded": {},
        "pipeline_log": [], "custom_calculations": [], "custom_scenarios": [],
    });
    assert_eq!(envelope(&deal(&[])), expected);
}

#[test]
fn an_overwritten_block_joins_the_history_when_it_is_replaced() {
    let deal = deal(&[
        ("property v=1", r#"{"n":1}"#),
        ("property superseded=true", r#"{"n":2}"#),
        ("property", r#"{"n":3}"#),
    ]);
    let history = json!([
        { "annotation": { "section": "property", "superseded": true }, "content": { "n": 2 } },
        { "annotation": { "section": "property", "v": 1 }, "content": { "n": 1 } },
    ]);
    assert_eq!(envelope(&deal)["superseded"]["property"], history);
    assert_eq!(envelope(&deal)["sections"]["property"]["content"], json!({ "n": 3 }));
    assert_eq!(refusal_to_sign(&deal).code(), "INT-15");
}

#[test]
fn a_rival_is_found_among_many_variants_without_reading_its_fence_for_each() {
    let body = r#"{"_meta":{"section":"stress_tests","lifecycle":{"superseded":false}}}"#;
    let mut fences: Vec<_> = (0..20_000).map(|n| format!("stress_tests variant=v{n}")).collect();
    fences.push(format!("stress_tests variant=last note={}", "a".repeat(1 << 20)));
    fences.push("stress_tests variant=last".to_owned());
    let deal = deal(&fences.iter().map(|fence| (fence.as_str(), body)).collect::<Vec<_>>());
    let started = Instant::now();
    let refusal = refusal_to_sign(&deal);
    assert!(started.elapsed().as_secs() < 10);
    // The first block opens on line 4, and each takes three lines.
    assert_eq!(refusal.related()[0].location().line(), 4 + 3 * 20_000);
    assert_eq!(refusal.location().unwrap().line(), 4 + 3 * 20_001);
}

#[test]
fn extension_variants_sort_with_none_first_and_history_invents_no_entry() {
    let envelope = envelope(&deal(&[
        ("x_a variant=\u{ff04}", "{}"),
        ("x_a variant=default", r#"{"_role":"primary"}"#),
        ("x_a variant=🏢", "{}"),
        ("x_a", "{}"),
        ("x_b superseded=true", "{}"),
    ]));
    let entry = &envelope["extensions"]["x_a"];
    let variants: Value =
        entry["blocks"].as_array().unwrap().iter().map(|b| b["variant"].clone()).collect();
    assert_eq!(entry["mode"], "variants");
    assert_eq!(variants, json!([null, "default", "🏢", "\u{ff04}"]));
    assert_eq!(envelope["extensions"].get("x_b"), None);
    assert_eq!(envelope["superseded"]["x_b"].as_array().unwrap().len(), 1);
}

#[test]
fn a_lite_summary_is_no_subject_for_a_document_signature() {
    let text = "---\nuw_lite_version: \"1.0\"\nuw_version: \"3.0\"\n\
                deal_id: d1\ndeal_name: Alder\ncreated: \"2027-01-01T00:00:00Z\"\n---\n\
                - Price: $7,200,000 <!-- uw:acquisition.purchase_price -->\n";
    let deal = uwmd_parse::lite::read(text, &uwmd_parse::ReadOptions::new()).unwrap();
    assert!(refusal_to_sign(&deal).message().contains("Lite"));
}
