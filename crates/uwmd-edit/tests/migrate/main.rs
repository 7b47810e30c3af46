//! Migration keeps every byte and value that it need not change.
#![cfg(test)]

mod public;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use uwmd_edit::migrate::{MigrateError, Migrated, Migration};
use uwmd_parse::Document;

fn old_deal(section: &str, source: &str, payload: &str) -> String {
    format!(
        "---\nuw_version: 1.1\n---\n```json uw:section={section} source={source} v=1\n\
         {{\"_meta\": {{\"section\": \"{section}\", \"version\": 1, \"source\": \"{source}\", \
         \"actor\": \"ann\", \"human_review_required\": false}}, {payload}}}\n```\n"
    )
}

fn migrate(old: &str) -> Migrated {
    Migration::new().apply(old).unwrap()
}

#[test]
fn each_old_tag_says_no_more_than_it_did() {
    for (tag, source, resolution, is_noted) in [
        ("document/om.pdf", Some("document/om.pdf"), None, false),
        ("user", Some("manual"), None, false),
        ("user:override", Some("manual"), Some("user_override"), false),
        ("user:appraisal", Some("manual"), Some("user_input"), true),
        ("wizard:step_2", Some("manual"), Some("user_input"), true),
        ("agent:L0-01", Some("agent/L0-01"), None, false),
        ("L6", Some("agent/L6"), None, false),
        ("engine", Some("system/engine"), None, false),
        ("engine:calc.ts", Some("system/calc.ts"), None, false),
        ("import:om.pdf", Some("document/om.pdf"), None, false),
        ("import:(om).pdf", None, None, true),
        ("agent:computed", None, Some("agent_computed"), false),
        ("market:costar", None, Some("market_data"), true),
        ("profile:investor", None, Some("investor_profile"), false),
        ("scenario:defaults", None, Some("scenario_default"), false),
        ("ai_extracted", None, Some("ai_extracted"), false),
        ("extractor", None, None, true),
    ] {
        let new = migrate(&old_deal("property", tag, r#""total_units": 4"#));
        let deal = Document::parse(new.text()).unwrap();
        let text = |name| deal.lookup("property._meta.provenance").unwrap().str_at(name);
        assert_eq!((text("source"), text("resolution")), (source, resolution), "{tag}");
        assert_eq!(deal.blocks().next().unwrap().attribute("source"), source, "{tag}");
        assert_eq!(text("notes").is_some_and(|notes| notes.contains(tag)), is_noted, "{tag}");
        assert_eq!(new.needs().len(), usize::from(source.is_none()), "{tag}");
    }
}

#[test]
fn only_the_source_of_a_fence_changes() {
    let old = old_deal("property", "user", r#""a": 1"#).replace(" v=1", "\tdata_source=user");
    assert!(migrate(&old).text().contains("property source=manual\tdata_source=user\n"));
}

#[test]
fn a_missing_author_is_asked_for_and_not_supplied() {
    let new =
        migrate(&old_deal("property", "user", r#""a": 1"#).replace(r#""actor": "ann", "#, ""));
    assert!(!new.text().contains("actor"));
    assert!(matches!(new.needs(), [need] if need.note().message().ends_with("(META-01)")));
}

#[test]
fn references_follow_a_figure_and_formulas_are_listed() {
    let old = "sources_uses.uses.operating_reserves";
    let calculation = format!(r#""source_ref": "{old}", "formula": "2 * {old}""#);
    let calculation = old_deal("custom_calculations", "user", &calculation);
    let uses = old_deal("sources_uses", "user", r#""uses": {"operating_reserves": 9.50e4}"#);
    let new = migrate(&(uses + calculation.rsplit("---\n").next().unwrap()));
    assert!(new.text().contains(r#""escrows": [ { "name": "operating", "upfront": 9.50e4 } ]"#));
    assert!(new.text().contains(r#""source_ref": "sources_uses.uses.escrows[0].upfront""#));
    assert!(matches!(new.needs(), [need] if need.note().message().starts_with("`formula`")));
}

#[test]
fn line_ends_and_a_byte_order_mark_stay() {
    let old = include_str!("../../../../conformance/migrate/moved-figures/deal.uwx.md");
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    assert_eq!(migrate(&windows(old)).text(), windows(migrate(old).text()));
}

#[test]
fn a_deal_that_names_no_version_is_not_guessed_at() {
    let old = old_deal("property", "user", r#""a": 1"#).replace("uw_version: 1.1", "deal_id: a");
    assert!(matches!(Migration::new().apply(old), Err(MigrateError::Unreadable(_))));
}

#[test]
fn a_part_gains_no_version_and_a_current_one_is_left_alone() {
    let old = old_deal("property", "user", r#""a": 1"#).replace("uw_version", "uwpart_version");
    let new = migrate(&old);
    assert!(new.text().contains("provenance") && !new.text().contains("uw_version"));
    // SHA-256 of `{"a":1}`.
    let hash = "015abd7f5cc57a2dd94b7590f04ad8084273905ee33ec5cebeae62276a97f862";
    let seal = format!(r#""integrity": {{"content_hash": "{hash}"}}, "quality""#);
    for text in [new.text(), &new.text().replace(r#""quality""#, &seal)] {
        assert_eq!(migrate(text).text(), text);
    }
}

/// JSON text, with odd spellings and white space wherever it may be.
fn json() -> impl Strategy<Value = String> {
    const SPACE: &str = "[ \t\n]{0,2}";
    let leaves = ["0.0550", "1E3", "-0", "null", r#""a, \"b\": }""#, r#""\u00e9é""#, "[ ]", "{}"];
    let leaf = prop::sample::select(leaves.to_vec()).prop_map(str::to_owned);
    leaf.prop_recursive(3, 24, 4, |inner| {
        (prop::collection::vec((SPACE, inner, SPACE), 1..4), any::<bool>()).prop_map(
            |(parts, named)| {
                let part = |(n, (before, value, after)): (usize, &(String, String, String))| {
                    let name =
                        if named { format!("\"k,\\u003{n}\"{after}:") } else { String::new() };
                    format!("{before}{name}{value}{after}")
                };
                let parts = Vec::from_iter(parts.iter().enumerate().map(part)).join(",");
                if named { format!("{{{parts}}}") } else { format!("[{parts}]") }
            },
        )
    })
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, cases: 256, ..Config::default() })]

    #[test]
    fn a_payload_keeps_every_byte(value in json()) {
        let payload = format!("\"data\" :{value}");
        let new = migrate(&old_deal("property", "user", &payload));
        let end = format!(", {payload}}}\n```\n");
        prop_assert!(new.text().ends_with(&end));
        let again = migrate(new.text());
        prop_assert_eq!(again.text(), new.text());
    }

    #[test]
    fn any_metadata_gives_a_readable_deal_or_a_refusal(
        name in prop::sample::select(vec![
            "provenance", "quality", "lifecycle", "integrity", "notes", "resolution", "signature",
            "content_hash", "parent_hash", "field_overrides", "superseded", "section_id",
        ]),
        value in json(),
    ) {
        let member = format!("\"{name}\": {value}, \"actor\"");
        let old = old_deal("property", "wizard", r#""a": 1"#).replace("\"actor\"", &member);
        match Migration::new().strip_signatures().apply(old) {
            Ok(new) => prop_assert!(Document::parse(new.text()).unwrap().lookup("property.a").is_some()),
            Err(error) => prop_assert!(matches!(error, MigrateError::Broken(_) | MigrateError::Lossy(_))),
        }
    }
}

#[test]
fn many_members_that_a_wrapper_repeats_are_merged_in_linear_time() {
    let both: String = (0..100_000).map(|at| format!("\"k{at}\": 1, ")).collect();
    let payload = format!(
        r#""section_id": "dcf", {both}"a": null, "b": 2, "content": {{{both}"a": 1, "b": null}}"#
    );
    let new = Document::parse(migrate(&old_deal("dcf", "user", &payload)).text()).unwrap();
    let content = new.lookup("dcf").unwrap();
    assert_eq!(content.members().count(), 100_003);
    assert_eq!([content.number_at("a"), content.number_at("b")], [Some(1.0), Some(2.0)]);
}
