//! UW Lite: values, places, the canonical form and the bridge.
#![cfg(test)]

use std::fs;
use std::path::{Path, PathBuf};

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value as Json, json};
use uwmd_parse::lite::{self, Summary};
use uwmd_parse::{Document, ReadOptions};

/// The body starts on line 8.
const HEAD: &str = "---\nuw_lite_version: 1.0\nuw_version: \"3.0\"\ndeal_id: d\n\
                    deal_name: 'Café Row' # trading name\ncreated: 2026-11-02T09:00:00Z\n---\n";

fn read(text: impl Into<Vec<u8>>) -> Result<Document, lite::Refusal> {
    lite::read(text, &ReadOptions::new().file_name("deal.uw.md"))
}

fn one_field(display: &str) -> String {
    format!("{HEAD}- Label: {display} <!-- uw:assumptions.x -->\n")
}

fn canonical(text: &str) -> Json {
    serde_json::to_value(Summary::parse(text).unwrap().canonical_form()).unwrap()
}

#[test]
fn a_number_keeps_its_stated_precision() {
    for (display, token, unit) in [
        ("$12,500,000", "12500000", json!("USD")),
        ("$-1,250.50", "-1250.50", json!("USD")),
        ("5.50%", "0.0550", json!("fraction")),
        ("100%", "1.00", json!("fraction")),
        ("1250.5%", "12.505", json!("fraction")),
        ("-.5%", "-0.005", json!("fraction")),
        ("0%", "0.00", json!("fraction")),
        ("1.250x", "1.250", json!("ratio")),
        ("007", "7", Json::Null),
    ] {
        let text = one_field(display);
        assert_eq!(read(&*text).unwrap().lookup("assumptions.x").unwrap().raw(), token);
        assert_eq!(canonical(&text)["fields"][0]["unit"], unit, "{display}");
    }
}

#[test]
fn what_is_not_plainly_a_number_is_text() {
    for display in ["1,25", "1234,567", "-$5", "$1.2M", "5 %", "1e3", "5.", "-", "%", "x", "\""] {
        let deal = read(one_field(display)).unwrap();
        assert_eq!(deal.lookup("assumptions.x").unwrap().as_str(), Some(display));
    }
}

#[test]
fn a_number_past_binary64_is_refused() {
    let refusal = read(one_field(&"9".repeat(400))).unwrap_err();
    assert_eq!(refusal.findings()[0].code(), "LITE_VALUE_INVALID");
}

#[test]
fn every_place_of_the_compiled_deal_is_in_the_summary() {
    let body = "Prose.\n- Année 1: 7% <!-- uw:assumptions.vacancy.year_1 -->\n\
                - Loan: $5,200,000 <!-- uw:debt.loan_amount -->\n";
    let deal = read(format!("{HEAD}{body}")).unwrap();
    let shown = |place: uwmd_parse::Location| format!("{place} {}", place.text());
    let rate = deal.lookup("assumptions.vacancy.year_1").unwrap();
    assert_eq!(shown(rate.location()), "deal.uw.md:9:12 7%");
    let parent = rate.parent().unwrap().location();
    assert_eq!(shown(parent), "deal.uw.md:9:23 assumptions.vacancy.year_1");
    let name = deal.frontmatter().get("deal_name").unwrap();
    assert_eq!(shown(name.location()), "deal.uw.md:5:12 'Café Row'");
    let lines: Vec<_> = deal.blocks().map(|b| (b.section(), b.location().line())).collect();
    assert_eq!(lines, [("assumptions", 9), ("debt_structure", 10), ("x_uw_lite_source", 1)]);
}

#[test]
fn the_compiled_text_is_a_full_deal_that_holds_its_source() {
    let text = one_field("a \"b\" \\ c\td").replace('\n', "\r\n");
    let compiled = read(&*text).unwrap();
    assert!(Summary::behind(&compiled).is_some());
    let deal = Document::parse(compiled.text()).unwrap();
    assert!(Summary::behind(&deal).is_none());
    assert_eq!(deal.lookup("x_uw_lite_source.markdown").unwrap().as_str(), Some(&*text));
    let created = "2026-11-02T09:00:00Z";
    assert_eq!(
        serde_json::to_value(deal.frontmatter()).unwrap(),
        json!({ "uw_version": "3.0", "deal_id": "d", "deal_name": "Café Row",
                "created": created, "last_modified": created }),
    );
}

#[test]
fn a_date_cannot_add_attributes_to_a_fence() {
    let text = one_field("1").replace("2026-11-02T09:00:00Z", "today superseded=true");
    assert!(read(text).unwrap().lookup("assumptions.x").is_some());
}

#[test]
fn qualified_fields_have_a_canonical_form_though_they_do_not_compile() {
    let line = |qualifiers| format!("- NOI: 1 <!-- uw:dcf.noi {qualifiers} -->\n");
    let text = HEAD.to_owned() + &["period=2", "period=10", "scenario=up", ""].map(line).concat();
    let order: Vec<_> = (canonical(&text)["fields"].as_array().unwrap().iter())
        .map(|field| json!([field["period"], field["scenario"]]))
        .collect();
    assert_eq!(json!(order), json!([[null, null], [null, "up"], ["10", null], ["2", null]]));
    let refusal = read(text).unwrap_err();
    assert!(refusal.summary().is_some());
    assert_eq!(refusal.findings().len(), 3);
}

#[test]
fn a_mistyped_anchor_is_refused_at_its_line() {
    for anchor in [
        "<!-- UW:debt.loan_amount -->",
        "<!-- Uw: debt.loan_amount -->",
        "<!-- uw :debt.loan_amount -->",
        "<!-- uw debt.loan_amount -->",
        "<!-- uw-debt.loan_amount -->",
        "<!-- uw\u{ff1a}debt.loan_amount -->",
        "<!--\u{a0}uw:debt.loan_amount -->",
        "<!\u{2014} uw:debt.loan_amount \u{2014}>",
        "<-- uw:debt.loan_amount -->",
        "<!- uw:debt.loan_amount ->",
        "&lt;!-- uw:debt.loan_amount --&gt;",
        "\\<!\\-- uw:debt.loan_amount \\--\\>",
        "!-- uw:debt.loan_amount -->",
        "<!-- UW:loan -->",
        "<!-- uwx:debt.loan_amount -->",
        "<!-- wu:debt.loan_amount scenario=base -->",
        "<!-- debt.loan_amount -->",
        "<!--debt_structure.loan_amount-->",
        "<!-- uw:debt.loan_amount",
        "<!-- UW:debt.loan_amount --> <!-- uw:assumptions.x -->",
        "<!--\n  uw:debt.loan_amount -->",
    ] {
        let refusal = read(format!("{HEAD}- Loan: $1 {anchor}\n")).expect_err(anchor);
        let [fault] = refusal.findings() else { panic!("{anchor}: {refusal}") };
        assert_eq!(fault.code(), "LITE_FIELD_SYNTAX", "{anchor}");
        assert_eq!(fault.location().unwrap().line(), 7 + anchor.lines().count(), "{anchor}");
    }
}

#[test]
fn carriage_returns_alone_are_named() {
    let refusal = read(one_field("1").replace('\n', "\r")).unwrap_err();
    assert!(refusal.to_string().ends_with("carriage return alone"), "{refusal}");
}

#[test]
fn a_remark_is_prose() {
    for line in [
        "- Loan: $1 <!-- UW: ask the broker -->",
        "- Loan: $1 <!-- UW: confirm -->",
        "- Loan: $1 <!-- see debt.loan_amount -->",
        "- Loan: $1 <!-- source: valuation.pdf -->",
        "- Loan: $1 <!-- quote.pdf -->",
        "<!-- UW:TODO -->",
        "<!-- valuation.purchase_price -->",
        "Rents are < UW. Expenses are not.",
        "Acquire --> renovate -->",
    ] {
        assert_eq!(canonical(&format!("{HEAD}{line}\n"))["fields"], json!([]), "{line}");
    }
}

#[test]
fn paths_share_their_steps_but_none_may_end_on_another() {
    let deal = |paths: &[&str]| {
        let lines = paths.iter().zip(1..).map(|(path, n)| format!("- L: {n} <!-- uw:{path} -->\n"));
        read(HEAD.to_owned() + &lines.collect::<String>())
    };
    let nested = deal(&["dcf.b.b", "valuation.b.a", "dcf.a", "dcf.b.a.b"]).unwrap();
    let json = |path| serde_json::to_string(&nested.lookup(path)).unwrap();
    let expected = ["3", r#"{"a":{"b":4},"b":1}"#, r#"{"a":2}"#];
    assert_eq!(["dcf.a", "dcf.b", "valuation.b"].map(json), expected);
    for paths in [
        ["dcf.a", "dcf.b", "dcf.a.b"],
        ["dcf.a.c", "dcf.a.b", "dcf.a"],
        ["debt.loan_amount unit=USD", "dcf.a", "debt_structure.loan_amount"],
    ] {
        let refusal = deal(&paths).unwrap_err();
        let [fault] = refusal.findings() else { panic!("{paths:?}: {refusal}") };
        assert_eq!(fault.code(), "LITE_COMPILE_TARGET_CONFLICT");
        let lines = (fault.location().unwrap().line(), fault.related()[0].location().line());
        assert_eq!(lines, (10, 8), "{paths:?}");
    }
}

#[test]
fn a_very_deep_path_is_refused() {
    let text = format!("{HEAD}- L: 1 <!-- uw:dcf{} -->", ".a".repeat(100_000));
    assert_eq!(read(text).unwrap_err().findings()[0].code(), "LITE_COMPILE_FIELD_UNKNOWN");
}

/// The public summaries of one folder, each with the `uw_version` that RFC 0124 has required since.
fn public(folder: &str) -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/corpus-1.1");
    let Ok(entries) = fs::read_dir(root.join("conformance/lite").join(folder)) else {
        eprintln!("the public Lite files were skipped: there is no {}", root.display());
        return Vec::new();
    };
    let files: Vec<_> = (entries.map(|entry| entry.unwrap().path()))
        .filter_map(|path| {
            let stem = PathBuf::from(path.to_str()?.strip_suffix(".uw.md")?);
            let text = fs::read_to_string(path).unwrap();
            Some((stem, text.replacen("---\n", "---\nuw_version: \"3.0\"\n", 1)))
        })
        .collect();
    assert!(!files.is_empty());
    files
}

#[test]
fn the_public_fixtures_give_their_canonical_form_and_their_deal() {
    for (stem, text) in public("fixtures") {
        let expected = |extension| {
            let file = Path::new("../expected").join(stem.file_name().unwrap());
            fs::read_to_string(stem.with_file_name(file).with_extension(extension)).unwrap()
        };
        let form = serde_json::to_string(&Summary::parse(&*text).unwrap().canonical_form());
        assert_eq!(form.unwrap(), expected("canonical.json").trim_end(), "{stem:?}");

        // Format 1.1 had another `_meta`, and the source has gained a line.
        let figures = |deal: Document| -> Vec<Json> {
            let blocks = deal.blocks().filter(|block| block.section() != "x_uw_lite_source");
            blocks
                .flat_map(|block| block.content().members().filter(|m| m.0 != "_meta"))
                .map(|(name, value)| json!([value.section(), name, value]))
                .collect()
        };
        let old = Document::parse(expected("uwx.md").replacen("\"1.1\"", "\"3.0\"", 1));
        assert_eq!(figures(read(text).unwrap()), figures(old.unwrap()), "{stem:?}");
    }
}

#[test]
fn the_public_faulty_files_give_their_codes() {
    for (stem, text) in [public("malformed"), public("compile")].concat() {
        let expected = fs::read(stem.with_extension("expected.json")).unwrap();
        let expected: Json = serde_json::from_slice(&expected).unwrap();
        let refusal = read(text).unwrap_err();
        let mut codes: Vec<_> = refusal.findings().iter().map(|f| f.code().as_str()).collect();
        // A file with no frontmatter cannot be given a `uw_version`.
        codes.retain(|&code| code != "UNSUPPORTED_FORMAT_VERSION");
        assert_eq!(json!(codes), expected["expected_codes"], "{stem:?}");
    }
}

proptest! {
    #![proptest_config(Config {
        rng_seed: RngSeed::Fixed(17), failure_persistence: None, cases: 256, ..Config::default()
    })]

    #[test]
    fn a_percentage_is_its_decimal_literal(whole in 0..2000_u32, fraction in "[0-9]{1,12}") {
        let deal = read(one_field(&format!("{whole}.{fraction}%"))).unwrap();
        let value = deal.lookup("assumptions.x").unwrap();
        prop_assert_eq!(value.as_f64(), format!("{whole}.{fraction}e-2").parse().ok());
        prop_assert_eq!(value.decimals(), Some(fraction.len() as u32 + 2));
    }

    #[test]
    fn a_damaged_summary_is_read_or_refused_with_places_inside_it(
        edits in prop::collection::vec(
            (any::<prop::sample::Index>(), 0..3_usize, "[-<>!:=\"'.,$%#é \n\r\t`a0]{0,2}"),
            1..4,
        ),
    ) {
        let body = "- Loan: $5,200,000 <!-- uw:debt.loan_amount note=\"a b\" -->\n\
                    - Rate: 6.25% <!-- uw:assumptions.rates.floor scenario=base -->\n";
        let mut text: Vec<_> = format!("{HEAD}{body}{body}").replacen("debt.", "dcf.", 1)
            .replacen("floor", "cap", 1).chars().collect();
        for (at, removed, inserted) in edits {
            let at = at.index(text.len());
            text.splice(at..(at + removed).min(text.len()), inserted.chars());
        }
        let text = String::from_iter(text);
        let places: Vec<_> = match read(&*text) {
            Ok(deal) => (deal.blocks().map(|block| block.content()).chain([deal.frontmatter()]))
                .flat_map(|root| root.children().chain([root]))
                .map(|value| value.location())
                .collect(),
            Err(refusal) => refusal.findings().iter().map(|f| f.location().unwrap().clone()).collect(),
        };
        prop_assert!(!places.is_empty());
        for place in places {
            prop_assert_eq!(text.get(place.span().range()), Some(place.text()));
            prop_assert!(place.column() <= place.source_line().0.chars().count() + 2);
        }
    }
}
