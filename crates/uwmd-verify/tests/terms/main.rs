//! The rules on lease, tax, hedge and budget terms, and replacement funding: what the conformance
//! cases cannot pin, which is how often a code is reported, at which field, and at which line.
#![cfg(test)]

mod families;
mod funding;
mod sweep;

use serde_json::{Value as Json, json};
use uwmd_parse::{Document, Finding};
use uwmd_verify::{Options, validation};

const FAMILIES: [&str; 9] = ["LSE", "REC", "BED", "TAX", "HDG", "ESC", "CAPX", "DS", "RT"];

/// A deal with this frontmatter and these blocks, each a fence's text after `uw:section=`.
fn deal_with(frontmatter: &str, blocks: &[(&str, Json)]) -> Document {
    let mut text = format!("---\nuw_version: \"3.0\"\n{frontmatter}---\n");
    for (head, payload) in blocks {
        text += &format!("```json uw:section={head}\n{payload:#}\n```\n");
    }
    Document::parse(text).unwrap()
}

fn deal(blocks: &[(&str, Json)]) -> Document {
    deal_with("", blocks)
}

/// What validation finds in these families.
fn findings(deal: &Document) -> Vec<Finding> {
    let result = validation::validate(deal, &Options::new());
    let family = |finding: &Finding| finding.code().as_str().split('-').next().map(str::to_owned);
    let is_ours = |finding: &&Finding| FAMILIES.contains(&family(finding).unwrap().as_str());
    result.issues().iter().filter(is_ours).cloned().collect()
}

/// Each finding as its code and its field after `prefix`, sorted.
fn faults(blocks: &[(&str, Json)], prefix: &str) -> Vec<String> {
    let show = |finding: &Finding| match finding.field() {
        Some(field) => format!("{} {}", finding.code(), field.trim_start_matches(prefix)),
        None => finding.code().to_string(),
    };
    let mut faults: Vec<_> = findings(&deal(blocks)).iter().map(show).collect();
    faults.sort();
    faults
}

/// `base` with the members of `changes` put in.
fn with(mut base: Json, changes: Json) -> Json {
    base.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    base
}

fn cap(changes: Json) -> Json {
    let hedge = json!({
        "instrument": "rate_cap", "strike_rate": 0.045, "notional": 9_000_000, "index": "sofr",
        "effective_date": "2026-01-01", "expiration_date": "2028-01-01",
        "post_expiration_assumption": "unhedged",
    });
    json!({ "rate_type": "floating", "rate_hedge": with(hedge, changes) })
}

/// The public cases list each code as often as it is reported, which their projections drop.
#[test]
fn public_cases_have_their_multiplicities() {
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/corpus-3.0/conformance");
    if !std::path::Path::new(root).is_dir() {
        return println!("skipped: the public corpus is not at {root}");
    }
    for suite in ["lease", "recoveries", "tax", "hedge", "capex"] {
        for case in std::fs::read_dir(format!("{root}/{suite}")).unwrap() {
            let folder = case.unwrap().path();
            let read = |name| std::fs::read_to_string(folder.join(name)).unwrap();
            let found = findings(&Document::parse(read("deal.uwx.md")).unwrap());
            let mut codes: Vec<_> = found.iter().map(Finding::code).collect();
            codes.sort();
            let expected: Json = serde_json::from_str(&read("expected.json")).unwrap();
            assert_eq!(json!(codes), expected["codes"], "{}", folder.display());
        }
    }
}
