//! Our checks of a block against the standard's block schema, as `jsonschema` reads it.

use std::sync::LazyLock;

use jsonschema::Validator;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use uwmd_meta::{Criteria, assess};
use uwmd_parse::Severity;

use crate::deal;

static SCHEMA: LazyLock<Option<Validator>> = LazyLock::new(|| {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/seeds/block-3.0.schema.json");
    let Ok(text) = std::fs::read_to_string(path) else {
        eprintln!("skipped: the public block schema is not at {path}");
        return None;
    };
    let schema = serde_json::from_str(&text).map_err(|error| error.to_string());
    let validator = schema.and_then(|it| jsonschema::validator_for(&it).map_err(|e| e.to_string()));
    Some(validator.unwrap_or_else(|error| unreachable!("the block schema is unusable: {error}")))
});

/// The members on which the two must agree, as JSON pointers.
const MEMBERS: &[&str] = &[
    "/section_id",
    "/content",
    "/_role",
    "/_meta",
    "/_meta/section",
    "/_meta/other",
    "/_meta/provenance",
    "/_meta/provenance/source",
    "/_meta/provenance/resolution",
    "/_meta/provenance/actor",
    "/_meta/provenance/agent_id",
    "/_meta/provenance/agent_version",
    "/_meta/provenance/timestamp",
    "/_meta/provenance/notes",
    "/_meta/provenance/inherited_from",
    "/_meta/provenance/inherited_from/document_id",
    "/_meta/provenance/inherited_from/digest",
    "/_meta/provenance/inherited_from/distance",
    "/_meta/provenance/market_data_ref",
    "/_meta/provenance/market_data_ref/document_id",
    "/_meta/provenance/market_data_ref/as_of",
    "/_meta/provenance/market_data_ref/digest",
    "/_meta/provenance/market_data_ref/rationale",
    "/_meta/quality",
    "/_meta/quality/confidence",
    "/_meta/quality/human_review_required",
    "/_meta/quality/flags",
    "/_meta/quality/partial",
    "/_meta/quality/provisional",
    "/_meta/quality/field_overrides",
    "/_meta/lifecycle",
    "/_meta/lifecycle/revision",
    "/_meta/lifecycle/superseded",
    "/_overrides",
    "/_overrides/0/path",
    "/_overrides/0/confidence",
    "/_overrides/0/source",
    "/_overrides/0/resolution",
    "/_overrides/0/reason",
    "/_overrides/0/note",
];

fn digest() -> String {
    format!("sha256:{}", "0f".repeat(32))
}

/// Values that are lawful for some member, their near misses, and absence.
fn replacements() -> Vec<Option<Value>> {
    let values = json!([
        null, true, false, 0, 1, 2.0, 1.5, -1, [], ["a"], [1], [{}], [{ "path": "a" }], {},
        "", " ", "manual", "agent/a", "agent/", "agent:a", "agent/a\n", "system/.a",
        "document/A_b-1.pdf", "user_input", "inherited_assumption", "market_data_accepted",
        "low", "Low", "estimated", "senior",
        "2028-02-29", "2100-02-29", "0000-01-01", "0000-02-29T00:00:00Z", "2027-04-31T00:00:00Z",
        "2027-03-01T23:59:59.0001Z", "2027-03-01T23:59:60Z", "2027-03-01T09:30:00+00:00",
        digest(), digest().to_uppercase(), digest() + "0", digest() + "\n",
    ]);
    values.as_array().into_iter().flatten().cloned().map(Some).chain([None]).collect()
}

/// Two lawful blocks: one that owes every reference and has it, and one with the least there is.
fn lawful() -> [Value; 2] {
    let least = json!({
        "_meta": {
            "section": "valuation",
            "provenance": { "source": "manual", "actor": "a", "timestamp": "2027-03-01T09:30:00Z" },
            "quality": { "confidence": "high", "human_review_required": false },
            "lifecycle": { "revision": 1, "superseded": false },
        },
        "_overrides": [{ "path": "a" }],
    });
    let mut most = least.clone();
    most["_overrides"][0]["resolution"] = json!("market_data_accepted");
    let provenance = &mut most["_meta"]["provenance"];
    provenance["source"] = json!("agent/a");
    provenance["agent_id"] = json!("a");
    provenance["resolution"] = json!("inherited_assumption");
    provenance["inherited_from"] = json!({ "document_id": "a", "digest": digest(), "distance": 1 });
    provenance["market_data_ref"] =
        json!({ "document_id": "a", "digest": digest(), "as_of": "2027-03-01" });
    [most, least]
}

fn changed(mut block: Value, pointer: &str, replacement: Option<Value>) -> Value {
    let (parent, name) = pointer.rsplit_once('/').unwrap_or_default();
    if let Some(Value::Object(members)) = block.pointer_mut(parent) {
        match replacement {
            Some(value) => members.insert(name.to_owned(), value),
            None => members.remove(name),
        };
    }
    block
}

/// Whether a current `valuation` block draws no warning or error on its metadata. The standard
/// only warns of five absent members that the schema requires, so warnings count.
fn we_admit(block: &Value) -> bool {
    let deal = deal("", &[("valuation", &block.to_string())]);
    !assess(&deal, &Criteria::new()).findings.iter().any(|finding| {
        let is_ours =
            ["META", "SRC", "ROLE"].iter().any(|it| finding.code().as_str().starts_with(it));
        is_ours && finding.severity() > Severity::Info
    })
}

/// Whether the block is clear of the differences that `differences_are_deliberate` lists.
fn is_comparable(block: &Value) -> bool {
    let meta = &block["_meta"];
    meta["section"].as_str().is_none_or(|id| id == "valuation")
        && meta["lifecycle"]["superseded"] != true
}

#[test]
fn every_single_change_gets_the_schemas_verdict() {
    let Some(schema) = &*SCHEMA else { return };
    let mut verdicts = [0; 2];
    for (start, member) in lawful().iter().flat_map(|it| MEMBERS.iter().map(move |m| (it, m))) {
        let blocks = replacements().into_iter().map(|value| changed(start.clone(), member, value));
        for block in blocks.filter(is_comparable) {
            assert_eq!(we_admit(&block), schema.is_valid(&block), "{member} in {block}");
            verdicts[usize::from(we_admit(&block))] += 1;
        }
    }
    assert!(verdicts.iter().all(|&count| count > 500), "{verdicts:?}");
}

#[test]
fn differences_are_deliberate() {
    let Some(schema) = &*SCHEMA else { return };
    let [_, least] = lawful();
    let with = |pointer, value| changed(least.clone(), pointer, Some(value));
    let history = with("/_meta/lifecycle/superseded", json!(true));
    for (reason, block, admitted_by_us) in [
        ("Format 2.4: `_meta` comes first", with("/0", json!(1)), false),
        ("Format 2.5a: it names the fence's section", with("/_meta/section", json!("dcf")), false),
        ("Format Part IV: `_notes` is never validated", with("/_notes", json!(1)), true),
        (
            "Protocol III.6a: `section_id` in `_meta` has no code",
            with("/_meta/section_id", json!("a")),
            true,
        ),
        (
            "Protocol V.10: `integrity` is for the integrity checks",
            with("/_meta/integrity", json!({ "content_hash": "a" })),
            true,
        ),
        (
            "Format 2.8: history's roles are not checked",
            changed(history.clone(), "/_role", Some(json!("a"))),
            true,
        ),
        (
            "Protocol III.6a: nor is its completeness",
            changed(history, "/_meta/section", None),
            true,
        ),
    ] {
        assert_eq!(
            (we_admit(&block), schema.is_valid(&block)),
            (admitted_by_us, !admitted_by_us),
            "{reason}"
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(93), failure_persistence: None, ..ProptestConfig::default()
    })]

    /// Each change builds on the last block that the schema admitted, so that lawful combinations
    /// are reached and not only blocks with many faults.
    #[test]
    fn combined_changes_get_the_schemas_verdict(
        mut block in select(lawful().to_vec()),
        changes in prop::collection::vec((select(MEMBERS), select(replacements())), 1..24),
    ) {
        let Some(schema) = &*SCHEMA else { return Ok(()) };
        for (member, value) in changes {
            let next = changed(block.clone(), member, value);
            if is_comparable(&next) {
                prop_assert_eq!(we_admit(&next), schema.is_valid(&next), "{}", next);
                block = if schema.is_valid(&next) { next } else { block };
            }
        }
    }
}
