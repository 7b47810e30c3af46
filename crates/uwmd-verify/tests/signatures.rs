//! Block signatures, as an embedder reads them from a report.
#![cfg(test)]

use serde_json::{Value as Json, json};
use uwmd_integrity::{Algorithm, SigningKey, Timestamp, content_hash, sign_block};
use uwmd_parse::{Document, Verdict};
use uwmd_verify::integrity::Attribution;
use uwmd_verify::{Options, Report, verify};

const AT: &str = "2027-03-01T09:30:00Z";

fn key() -> SigningKey {
    SigningKey::generate(Algorithm::Ed25519, &[7; 48]).unwrap().with_kid("acme").unwrap()
}

/// Three lines of frontmatter, and three for each block.
fn deal(blocks: &[&Json]) -> Document {
    let fence = |block: &&Json| {
        let (section, life) = (&block["_meta"]["section"], &block["_meta"]["lifecycle"]);
        let (section, is_old) = (section.as_str().unwrap(), &life["superseded"]);
        format!("```json uw:section={section} superseded={is_old}\n{block}\n```\n")
    };
    let blocks: String = blocks.iter().map(fence).collect();
    Document::parse(format!("---\nuw_version: \"3.0\"\n---\n{blocks}")).unwrap()
}

fn block(section: &str, revision: u32, is_old: bool) -> Json {
    json!({
        "_meta": {
            "section": section,
            "provenance": { "source": "manual", "actor": "a", "timestamp": AT },
            "quality": { "confidence": "high", "human_review_required": false },
            "lifecycle": { "revision": revision, "superseded": is_old },
        },
        "figure": revision,
    })
}

fn signed(mut block: Json, parent: Option<&Json>) -> Json {
    let parent = parent.map(|parent| &parent["_meta"]["integrity"]["content_hash"]);
    block["_meta"]["integrity"] = json!({ "parent_hash": parent });
    let alone = deal(&[&block]);
    let (read, at) = (alone.blocks().next().unwrap(), Timestamp::parse(AT).unwrap());
    let sig = sign_block(read, &key(), &at).unwrap();
    let stamps = &mut block["_meta"]["integrity"];
    stamps["content_hash"] = content_hash(read).to_hex().into();
    stamps["signature"] = json!({ "alg": "ed25519", "kid": "acme", "sig": sig, "signed_at": AT });
    block
}

fn miswritten(mut block: Json, member: &str, value: &str) -> Json {
    block["_meta"]["integrity"]["signature"][member] = value.into();
    block
}

fn report(blocks: &[&Json]) -> Report {
    verify(&deal(blocks), &Options::new().integrity_only().keys(key().public_key().into()))
}

#[test]
fn each_block_is_attributed_and_only_true_signatures_are_counted() {
    let true_ones = ["valuation", "dcf"].map(|section| signed(block(section, 1, false), None));
    let false_one = miswritten(signed(block("property", 1, false), None), "alg", "es256");
    let report = report(&[&true_ones[0], &block("ownership", 1, false), &false_one, &true_ones[1]]);
    assert_eq!(report.verdict(), Verdict::Failed);

    let result = report.integrity();
    assert_eq!((result.signatures_present(), result.signatures_verified()), (3, 2));
    let issues: Vec<_> =
        result.issues().iter().map(|it| (it.code().as_str(), it.field())).collect();
    assert_eq!(issues, [("INT-07", Some("_meta.integrity.signature.alg"))]);
    let (verified, failed) = (Some(Verdict::Verified), Some(Verdict::Failed));
    let blocks = || result.blocks().iter();
    assert!(blocks().map(Attribution::line).eq([4, 7, 10, 13]));
    assert!(blocks().map(Attribution::signature).eq([verified, None, failed, verified]));
    assert!(blocks().map(Attribution::signed_by).eq([Some("acme"), None, None, Some("acme")]));
}

#[test]
fn a_false_signature_on_a_new_revision_is_not_also_called_a_missing_one() {
    let old = signed(block("valuation", 1, true), None);
    let mut new =
        miswritten(signed(block("valuation", 2, false), Some(&old)), "sig", &key().sign(""));
    let codes = |new: &Json| -> Vec<_> {
        report(&[&old, new]).findings().map(|finding| finding.code().to_string()).collect()
    };
    assert_eq!(codes(&new), ["INT-07"]);
    new["_meta"]["integrity"]["signature"] = Json::Null;
    assert_eq!(codes(&new), ["SIG-02"]);
}
