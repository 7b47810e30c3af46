//! Receipts: what no single command can show.
#![cfg(test)]

use std::fs;
use std::path::Path;

use serde_json::{Value as Json, json};
use uwmd_integrity::{Algorithm, KeyStore, SigningKey, Timestamp};
use uwmd_parse::{AssetClass, Document, ReadOptions, Severity, Verdict};
use uwmd_verify::Options;
use uwmd_verify::receipt::{ASSURANCE, Issuer, Receipt, Verifier};

fn text(id: &str, class: &str, blocks: &[(&str, Json)]) -> String {
    let meta = |section| {
        json!({
            "section": section,
            "provenance": { "source": "manual", "actor": "a", "timestamp": "2026-11-02T09:00:00Z" },
            "quality": { "confidence": "high", "human_review_required": false },
            "lifecycle": { "revision": 1, "superseded": false },
        })
    };
    let fenced = blocks.iter().map(|(section, content)| {
        let mut content = content.clone();
        content["_meta"] = meta(section);
        format!("```json uw:section={section}\n{content:#}\n```\n")
    });
    let head = format!("---\nuw_version: \"3.0\"\ndeal_id: {id}\nasset_class: {class}\n---\n");
    head + &fenced.collect::<String>()
}

fn deal(id: &str, class: &str, price: u32, loan: u32) -> Document {
    let blocks = [
        (
            "valuation",
            json!({ "purchase_price": price, "going_in_cap_rate": 1e5 / f64::from(price) }),
        ),
        ("property", json!({ "parking_spaces": 0 })),
        ("noi_model", json!({ "net_operating_income": 100_000 })),
        ("debt_structure", json!({ "loan_amount": loan, "ltv_basis": "purchase-price" })),
    ];
    Document::parse(text(id, class, &blocks)).unwrap()
}

fn example() -> Document {
    deal("a", "multifamily", 2_000_000, 1_300_000)
}

fn issuer(at: &str) -> Issuer {
    Issuer::new(Timestamp::parse(at).unwrap())
}

fn issue(deal: &Document) -> Receipt {
    issuer("2027-01-04T09:00:00Z").issue(deal).unwrap()
}

fn json_of(receipt: &Receipt) -> Json {
    serde_json::from_str(&receipt.to_string()).unwrap()
}

fn with_packs() -> Verifier {
    Verifier::new().with_builtin_packs()
}

#[test]
fn issuing_again_changes_only_the_time() {
    let later = issuer("2028-06-30T17:00:00Z").issue(&example()).unwrap().to_string();
    let first = issue(&example()).to_string();
    assert_eq!(later.replace("2028-06-30T17", "2027-01-04T09"), first);
    assert_ne!(later, first);
}

#[test]
fn every_class_has_a_pack_whose_receipts_verify() {
    let mut results = 0;
    for class in AssetClass::ALL {
        let deal = deal("a", class.id(), 2_000_000, 1_300_000);
        let receipt = issue(&deal);
        assert_eq!(with_packs().verify(&receipt, &deal).verdict(), Verdict::Verified);
        assert_eq!(Verifier::new().verify(&receipt, &deal).verdict(), Verdict::Unverifiable);
        results += json_of(&receipt)["computation"]["results"].as_array().unwrap().len();
    }
    assert_eq!(results, 173, "the entries of the metric dictionary");
}

/// The JSON Pointer of each scalar.
fn leaves(value: &Json, path: String) -> Vec<String> {
    match value {
        Json::Object(map) => {
            map.iter().flat_map(|(k, v)| leaves(v, format!("{path}/{k}"))).collect()
        }
        Json::Array(list) => {
            (0..).zip(list).flat_map(|(i, v)| leaves(v, format!("{path}/{i}"))).collect()
        }
        _ => vec![path],
    }
}

#[test]
fn no_change_to_a_signed_receipt_verifies() {
    let deal = example();
    for algorithm in [Algorithm::Ed25519, Algorithm::Es256, Algorithm::Es384] {
        let key = SigningKey::generate(algorithm, &[7; 48]).unwrap().with_kid("k").unwrap();
        let verifier = with_packs().with_keys(KeyStore::from(key.public_key()));
        let signed = issue(&deal).signed(&key).unwrap();
        let good = verifier.verify(&signed, &deal);
        assert_eq!((good.verdict(), good.signer()), (Verdict::Verified, Some("k")));
        if algorithm != Algorithm::Ed25519 {
            continue;
        }
        for path in leaves(&json_of(&signed), String::new()) {
            let mut changed = json_of(&signed);
            let leaf = changed.pointer_mut(&path).unwrap();
            *leaf = match &*leaf {
                Json::String(text) if text.contains('0') => text.replacen('0', "1", 1).into(),
                Json::String(text) => format!("{text}x").into(),
                Json::Bool(flag) => (!flag).into(),
                other => (other.as_f64().unwrap_or(0.0) + 1.0).into(),
            };
            let Ok(changed) = Receipt::parse(changed.to_string()) else { continue };
            let verification = verifier.verify(&changed, &deal);
            assert_ne!(verification.verdict(), Verdict::Verified, "{path}");
            assert_eq!(verification.signer(), None, "{path}");
        }
    }
}

#[test]
fn signing_changes_nothing_else_and_needs_no_signature_member() {
    let (deal, key) = (example(), SigningKey::generate(Algorithm::Ed25519, &[7; 48]).unwrap());
    let unsigned = issue(&deal).to_string();
    let bare = format!("\u{feff} {}", unsigned.replace(",\n  \"signature\": null", ""));
    let signed = Receipt::parse(bare).unwrap().signed(&key).unwrap();
    assert_eq!(signed.key_id(), Some(key.kid()));
    assert!(signed.to_string().starts_with(unsigned.trim_end_matches("null\n}\n")));
    assert_eq!(signed.signed(&key).unwrap().to_string(), signed.to_string());
    let verifier = with_packs().with_keys(KeyStore::from(key.public_key()));
    assert_eq!(verifier.verify(&signed, &deal).verdict(), Verdict::Verified);
}

#[test]
fn a_report_qualifies_a_good_receipt_and_points_into_a_bad_one() {
    let deal = example();
    let report = |receipt| uwmd_verify::verify(&deal, &Options::new().with_receipt(receipt));
    let good = report(issue(&deal));
    let check = good.checks().iter().find(|check| check.name() == "receipt").unwrap();
    assert_eq!(check.facts(), ["not signed: anyone could have issued it", ASSURANCE]);

    let bad = report(Receipt::parse(issue(&deal).to_string().replace("0.65", "0.6")).unwrap());
    let finding = bad.findings().find(|finding| finding.code() == "RCP-03").unwrap();
    assert_eq!(finding.location().unwrap().source_line().0.trim(), "\"value\": 0.6,");
    assert_eq!(finding.mismatch().unwrap().recomputed(), 0.65);
}

#[test]
fn a_failed_receipts_reasons_are_errors_and_an_open_ones_are_warnings() {
    let (deal, key) = (example(), SigningKey::generate(Algorithm::Ed25519, &[7; 48]).unwrap());
    let grades = |receipt: &Receipt| -> Vec<_> {
        with_packs().verify(receipt, &deal).findings().map(|finding| finding.severity()).collect()
    };
    let of_another = issue(&self::deal("b", "multifamily", 2_000_000, 1_300_000));
    assert_eq!(grades(&issue(&deal)), []);
    assert_eq!(grades(&of_another), [Severity::Error]);
    assert_eq!(grades(&issue(&deal).signed(&key).unwrap()), [Severity::Warning]);
}

fn roll_up(aggregate: &Json, receipt_of_b: Option<Receipt>) -> Verdict {
    let (a, b) = (example(), deal("b", "office", 1_000_000, 600_000));
    let options = Options::new()
        .with_member(issue(&a), a)
        .with_member(receipt_of_b.unwrap_or_else(|| issue(&b)), b);
    let mut whole = json!({ "id": "x", "over": "valuation.purchase_price", "members": ["a", "b"] });
    whole.as_object_mut().unwrap().extend(aggregate.as_object().unwrap().clone());
    let parent = text("p", "office", &[("portfolio_rollup", json!({ "aggregates": [whole] }))]);
    let report = uwmd_verify::verify(&Document::parse(parent).unwrap(), &options);
    report.checks().iter().find(|check| check.name() == "roll-up").unwrap().verdict().unwrap()
}

#[test]
fn each_aggregate_is_recomputed() {
    let average = json!({
        "fn": "weighted_average", "value": 0.0667,
        "over": "valuation.going_in_cap_rate", "weight_by": "valuation.purchase_price",
    });
    for mut aggregate in [
        json!({ "fn": "sum", "value": 3_000_000 }),
        json!({ "fn": "count", "value": 2 }),
        json!({ "fn": "min", "value": 1_000_000 }),
        json!({ "fn": "max", "value": 2_000_000 }),
        average,
    ] {
        assert_eq!(roll_up(&aggregate, None), Verdict::Verified, "{aggregate}");
        aggregate["value"] = (aggregate["value"].as_f64().unwrap() + 0.01).into();
        assert_eq!(roll_up(&aggregate, None), Verdict::Failed, "{aggregate}");
    }
}

#[test]
fn a_roll_up_is_no_better_than_its_members_and_its_own_terms() {
    let sum = json!({ "fn": "sum", "value": 3_000_000 });
    assert_eq!(roll_up(&sum, Some(issue(&example()))), Verdict::Failed);
    let zero = "property.parking_spaces";
    for (aggregate, verdict) in [
        (json!({ "fn": "count", "value": 2, "over": "property.keys" }), Verdict::Unverifiable),
        (json!({ "fn": "sum", "value": 2e6, "members": ["a", "c"] }), Verdict::Unverifiable),
        (json!({ "fn": "sum", "value": 4e6, "members": ["a", "a"] }), Verdict::Failed),
        (json!({ "fn": "sum", "value": 3e6, "weight_by": zero }), Verdict::Failed),
        (json!({ "fn": "median", "value": 1.5e6 }), Verdict::Failed),
        (json!({ "fn": "weighted_average", "value": 1.5e6 }), Verdict::Failed),
        (json!({ "fn": "weighted_average", "value": 0, "weight_by": zero }), Verdict::Failed),
    ] {
        assert_eq!(roll_up(&aggregate, None), verdict, "{aggregate}");
    }
}

#[test]
fn the_public_receipts_are_issued_again() {
    let shared = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared");
    let full = shared.join("corpus-3.0/conformance/receipts/issue/01-uwx-multifamily/deal.uwx.md");
    let lite = shared.join("corpus-1.1/conformance/receipts/issue/02-lite-industrial/deal.uw.md");
    for file in [full, lite] {
        let Ok(text) = fs::read_to_string(&file) else {
            eprintln!("a public receipt was skipped: there is no {}", file.display());
            continue;
        };
        // RFC 0124 has since required a summary to declare its rule set.
        let text = text.replace("uw_lite_version", "uw_version: \"3.0\"\nuw_lite_version");
        let ours = |text: String| {
            json_of(&issuer("2026-08-09T00:00:00Z").issue_bytes(text, &ReadOptions::new()).unwrap())
        };
        let theirs = fs::read(file.with_file_name("expected-receipt.json")).unwrap();
        let theirs: Json = serde_json::from_slice(&theirs).unwrap();
        let as_it_is = ours(text.clone());
        for part in ["/subject", "/computation/pack", "/policy"] {
            assert_eq!(as_it_is.pointer(part), theirs.pointer(part), "{part} of {file:?}");
        }
        // Both receipts take the LTV on the price, which the metric dictionary has a deal say.
        let with_basis = ours(
            text.replace("\"loan_amount\"", "\"ltv_basis\": \"purchase-price\", \"loan_amount\"")
                .replace("# Debt", "- Basis: purchase-price <!-- uw:debt_structure.ltv_basis -->"),
        );
        for part in ["/computation/results", "/computation/results_digest"] {
            assert_eq!(with_basis.pointer(part), theirs.pointer(part), "{part} of {file:?}");
        }
    }
}
