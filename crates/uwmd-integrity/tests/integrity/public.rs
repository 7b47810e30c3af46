//! The public data that is made for library calls, read in place.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use uwmd_integrity::capability::{Operation, Write, authorize};
use uwmd_integrity::{
    BlockSignature, Chain, Digest, KeyStore, authenticate, chains, envelope_digest, require_head,
};
use uwmd_parse::{Document, Finding, JsonFile, Severity, Verdict};

fn shared(path: &str) -> Option<PathBuf> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared").join(path);
    if !path.exists() {
        eprintln!("SKIPPED: the public data at {} is not there", path.display());
    }
    Some(path).filter(|path| path.exists())
}

fn suite(name: &str) -> Option<PathBuf> {
    shared(&format!("corpus-3.0/conformance/{name}"))
}

fn text(path: PathBuf) -> String {
    fs::read_to_string(path).unwrap()
}

fn data(path: PathBuf) -> Value {
    serde_json::from_str(&text(path)).unwrap()
}

fn deal(folder: &Path) -> Document {
    Document::parse(text(folder.join("deal.uwx.md"))).unwrap()
}

/// The folders of a suite that have this file, each with the file's data. There is at least one.
fn scenarios(suite: &Path, file: &str) -> Vec<(PathBuf, Value)> {
    let folders = fs::read_dir(suite).unwrap().map(|entry| entry.unwrap().path());
    let found: Vec<_> = (folders.filter(|folder| folder.join(file).exists()))
        .map(|folder| (folder.clone(), data(folder.join(file))))
        .collect();
    assert!(!found.is_empty(), "{}", suite.display());
    found
}

#[test]
fn block_signatures() {
    let Some(suite) = suite("signing/blocks") else { return };
    for (folder, expected) in scenarios(&suite, "expected.json") {
        let keys = expected["keystore"].as_str().map(|path| text(suite.join(path)));
        let (deal, keys) = (deal(&folder), keys.map(|text| KeyStore::parse(&text).unwrap()));
        let signatures = deal.blocks().filter_map(BlockSignature::of);
        let (verdicts, faults): (Vec<_>, Vec<_>) =
            signatures.map(|s| s.verify(keys.as_ref())).unzip();
        let mut findings: Vec<_> = chains(&deal).iter().flat_map(Chain::findings).collect();
        findings.extend(faults.into_iter().flatten());
        let actual = json!({
            "ok": findings.iter().all(|finding| finding.severity() != Severity::Error),
            "signatures_present": verdicts.len(),
            "signatures_verified": verdicts.iter().filter(|&&v| v == Verdict::Verified).count(),
            "expected_codes": findings.iter().map(Finding::code).collect::<Vec<_>>(),
        });
        for (name, value) in actual.as_object().unwrap() {
            assert_eq!(value, &expected[name], "{name} in {}", folder.display());
        }
    }
}

#[test]
fn a_document_signature_without_a_key_store() {
    let Some(folder) = suite("document-signatures/14-no-backend") else { return };
    let signature = JsonFile::parse(text(folder.join("signature.json"))).unwrap();
    let actual = json!(authenticate(Ok(&deal(&folder)), Some(Ok(&signature)), None));
    let expected = data(folder.join("expected.json"));
    assert_eq!([&actual["state"], &actual["reason"]], [&expected["state"], &expected["reason"]]);
}

#[test]
fn the_envelope_digest_of_a_receipt() {
    let Some(folder) = suite("receipts/issue/01-uwx-multifamily") else { return };
    let receipt = data(folder.join("expected-receipt.json"));
    assert_eq!(json!(envelope_digest(&deal(&folder))), receipt["subject"]["digest"]);
}

#[test]
fn a_stale_parent() {
    let Some(folder) = suite("tier-2-editor/fixtures/stale-parent-rejected") else { return };
    let deal = Document::parse(text(folder.join("before.uwx.md"))).unwrap();
    let stale = data(folder.join("context.json"))["parentHash"].as_str().and_then(Digest::from_hex);
    let refusal = require_head(deal.current("property").next().unwrap(), stale).unwrap_err();
    assert_eq!(json!(refusal.code()), data(folder.join("expected-error.json"))["code"]);
}

#[test]
fn capability_tokens() {
    let now = uwmd_integrity::Timestamp::from_unix(1_800_000_000).unwrap();
    let Some(suite) = suite("capability") else { return };
    let keys = KeyStore::parse(&text(suite.join("keys/keystore.json"))).unwrap();
    let write = Write::new("agent/L2.inst-A", Operation::SectionSupersede, "noi_model");
    for (folder, expected) in scenarios(&suite, "expected.json") {
        let token = expected["no_token"].is_null().then(|| text(folder.join("token.jwt")));
        match authorize(token.as_deref(), &deal(&suite), write, &keys, &now) {
            Ok(grant) => assert_eq!(grant.note(None), expected["notes_contains"]),
            Err(refusal) => {
                assert_eq!(json!(refusal.code()), expected["error_code"]);
                assert!(
                    refusal.to_string().contains(expected["message_contains"].as_str().unwrap())
                );
            }
        }
    }
}

#[test]
fn the_pitfalls_of_canonical_json() {
    let Some(pitfalls) = shared("pitfalls.json").map(data) else { return };
    let pitfalls: Vec<_> =
        pitfalls.as_array().unwrap().iter().filter(|p| p["kind"] == "jcs").collect();
    assert!(!pitfalls.is_empty());
    for pitfall in pitfalls {
        assert_eq!(crate::jcs::canonical(pitfall["input"].as_str().unwrap()), pitfall["right"]);
    }
}
