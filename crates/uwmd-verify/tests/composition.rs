//! A deal in parts is the same deal as its inline twin, and never a smaller one.
#![cfg(test)]

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value as Json, json};
use uwmd_integrity::envelope_digest;
use uwmd_parse::{Document, ReadOptions, Verdict};
use uwmd_verify::composition::{Bounds, Composite, Contribution, Member, Parts, Status, resolve};
use uwmd_verify::{Options, Report, verify};

fn block(head: &str, content: &Json) -> String {
    format!("```json uw:section={head}\n{content:#}\n```\n")
}

fn fragment(id: &str, section: &str, is_rows: bool, blocks: &str) -> String {
    let head = format!("part_id: {id}\nsection: {section}\ncollection_member: {is_rows}");
    format!("---\nuwpart_version: \"1.0\"\n{head}\n---\n\nProse of the fragment.\n\n{blocks}")
}

fn held<'a>(fragments: impl IntoIterator<Item = &'a String>) -> Parts {
    let mut parts = Parts::new();
    fragments.into_iter().for_each(|text| parts.add(text.as_str(), &ReadOptions::new()));
    parts
}

/// Rows in the order of their keys' bytes, each with the fragment that is to hold it. The keys
/// include some that a locale, or UTF-16, would order otherwise.
fn rows() -> impl Strategy<Value = Vec<(Json, usize)>> {
    let fields = (any::<i32>(), "[a-z\"\\\\`\n{},:é]{0,8}", 0..4_usize);
    prop::collection::hash_map("[aB19é\u{ff5e}\u{1f3e0}\"]{1,3}", fields, 1..10).prop_map(|rows| {
        let mut rows = Vec::from_iter(rows);
        rows.sort_by(|a, b| a.0.as_bytes().cmp(b.0.as_bytes()));
        let row = |(key, (cents, text, home)): (String, (i32, String, usize))| {
            let rent = f64::from(cents) / 100.0;
            (json!({ "unit_id": key, "rent": rent, "terms": { "_meta": [text] } }), home)
        };
        rows.into_iter().map(row).collect()
    })
}

proptest! {
    #![proptest_config(Config {
        rng_seed: RngSeed::Fixed(21), failure_persistence: None, cases: 128, ..Config::default()
    })]

    #[test]
    fn a_deal_in_parts_has_the_digest_of_its_inline_twin(
        rows in rows(),
        listed in Just(vec![0, 1, 2, 3]).prop_shuffle(),
        at_hand in Just(vec![0, 1, 2, 3]).prop_shuffle(),
        newline in prop::sample::select(vec!["\n", "\r\n"]),
    ) {
        let rows_of = |home: usize| rows.iter().rev().filter(move |row| row.1 == home);
        let is_used = |home: &usize| rows_of(*home).next().is_some();
        let mut fragments: Vec<_> = at_hand.into_iter().filter(is_used).map(|home| {
            let blocks = rows_of(home).map(|(row, _)| {
                let mut row = row.clone();
                row["_meta"] = json!({ "section": "rent_roll" });
                block("rent_roll", &row)
            });
            fragment(&format!("p{home}"), "rent_roll", true, &blocks.collect::<String>())
        }).collect();
        let price = json!({ "_meta": { "section": "valuation" }, "purchase_price": rows.len() });
        fragments.push(fragment("price", "valuation", false, &block("valuation", &price)));

        let deal = |mark: &str, name: &str, roll: Json, valuation: &Json| {
            let roll = json!({ "_meta": { "section": "rent_roll" }, name: roll, "total_units": 3 });
            let roll = block(&format!("rent_roll{mark} v=1"), &roll);
            let valuation = block(&format!("valuation v=2{mark}"), valuation);
            let text = format!("---\nuw_version: \"3.0\"\n---\n# Elm\n{roll}Price:\n{valuation}");
            Document::parse(text.replace('\n', newline)).unwrap()
        };
        let inline = deal("", "units", rows.iter().map(|row| row.0.clone()).collect(), &price);
        let names: Vec<_> = listed.into_iter().filter(is_used).map(|it| format!("p{it}")).collect();
        let directive = json!({
            "parts": names, "part_count": names.len(),
            "collection_key": "unit_id", "collection_path": "units",
        });
        let whole = json!({ "external": { "parts": ["price"], "part_count": 1 } });
        let record = deal(" external=true", "external", directive, &whole);

        let resolution = resolve(&record, &held(&fragments));
        prop_assert_eq!(resolution.verdict(), Verdict::Verified);
        prop_assert_eq!(resolution.deal().map(envelope_digest), Some(envelope_digest(&inline)));

        for gone in &fragments {
            let resolution = resolve(&record, &held(fragments.iter().filter(|&it| it != gone)));
            prop_assert!(resolution.deal().is_none());
            prop_assert_eq!(resolution.verdict(), Verdict::Unverifiable);
        }
    }
}

fn codes(report: &Report) -> Vec<String> {
    let mut codes: Vec<_> = report.findings().map(|it| it.code().as_str().to_owned()).collect();
    codes.sort();
    codes
}

#[test]
fn any_section_may_move_to_a_fragment_and_is_never_blamed_for_its_absence() {
    for (text, verdict) in [
        (include_str!("../../../docs/examples/multifamily.uwx.md"), Verdict::Verified),
        (include_str!("../../../docs/examples/value-add.uwx.md"), Verdict::Verified),
        (include_str!("../../../docs/examples/multifamily-faulty.uwx.md"), Verdict::Failed),
    ] {
        let inline = Document::parse(text).unwrap();
        let expected = codes(&verify(&inline, &Options::new()));
        for section in inline.blocks() {
            let span = section.span().range();
            let fence = text[span.clone()].lines().next().unwrap();
            let directive =
                json!({ "_meta": section.meta(), "external": { "parts": ["a"], "part_count": 1 } });
            let (before, after) = (&text[..span.start], &text[span.end..]);
            let record = format!("{before}{fence} external=true\n{directive}\n```\n{after}");
            let record = Document::parse(record).unwrap();
            let parts = held([&fragment("a", section.section(), false, &text[span])]);
            let report = verify(&record, &Options::new().with_parts(parts));
            assert_eq!((report.verdict(), &codes(&report)), (verdict, &expected), "{fence}");
            if verdict == Verdict::Verified {
                let alone = verify(&record, &Options::new());
                assert_eq!(alone.verdict(), Verdict::Unverifiable, "{fence}: {:?}", codes(&alone));
            }
        }
    }
}

#[test]
fn the_bounds_are_exact_and_a_long_chain_needs_no_stack() {
    let ids: Vec<_> = (0..50_000).map(|number| number.to_string()).collect();
    let status = |members: usize, levels: usize, bounds: Bounds| {
        let links = ids[..levels].windows(2).map(|pair| Contribution::new(&pair[0], &pair[1]));
        let members = ids[..members].iter().map(|id| Member::new(id));
        Composite::new(members, &links.collect::<Vec<_>>(), bounds).status()
    };
    assert_eq!(status(4096, 8, Bounds::new()), Status::Resolved);
    assert_eq!(status(4097, 8, Bounds::new()), Status::Unresolved);
    assert_eq!(status(4096, 9, Bounds::new()), Status::Unresolved);
    assert_eq!(status(50_000, 50_000, Bounds::new().max_members(50_000)), Status::Unresolved);
}

#[test]
fn a_part_counts_each_time_that_it_is_named() {
    let variants = |number: usize, mark: &str, content: Json| -> String {
        (0..number)
            .map(|it| block(&format!("stress_tests variant=v{it}{mark}"), &content))
            .collect()
    };
    let parts = held([&fragment("a", "stress_tests", false, &variants(1000, "", json!({})))]);
    let faults = |namings| {
        let directive = json!({ "external": { "parts": ["a"], "part_count": 1 } });
        let blocks = variants(namings, " external=true", directive);
        let record = Document::parse(format!("---\nuw_version: \"3.0\"\n---\n{blocks}")).unwrap();
        let resolution = resolve(&record, &parts);
        resolution.findings().iter().map(|it| it.code().to_string()).collect::<Vec<_>>()
    };
    assert_eq!(faults(1000), [""; 0]);
    assert_eq!(faults(1001), ["COMP-DEPTH"]);
}
