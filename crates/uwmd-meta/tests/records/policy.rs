//! Edit policies that a caller supplies.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;
use uwmd_meta::policy::{Authority, Policies};
use uwmd_parse::JsonFile;

use crate::deal;

fn allows(policies: &Policies, source: &str) -> bool {
    let block = json!({ "_meta": { "provenance": { "source": source } } }).to_string();
    policies.findings(&deal("", &[("valuation", &block)])).is_empty()
}

#[test]
fn each_authority_admits_its_own_namespace_and_no_malformed_source() {
    let sources =
        ["manual", "agent/a", "system/a", "institution/a", "document/a", "agent:a", "user"];
    for (authority, allowed) in [
        (Authority::HumanOnly, &sources[..1]),
        (Authority::AgentOnly, &sources[1..2]),
        (Authority::SystemOnly, &sources[2..4]),
        (Authority::Either, &sources[..]),
    ] {
        let policies = Policies::none().with("*", authority, false);
        let admitted: Vec<_> = sources.into_iter().filter(|it| allows(&policies, it)).collect();
        assert_eq!(admitted, allowed, "{authority:?}");
    }
}

#[test]
fn a_wildcard_stands_for_any_text_and_its_ends_do_not_overlap() {
    for (pattern, source, expected) in [
        ("document/*.pdf", "document/om.pdf", true),
        ("document/*.pdf", "document/om.xlsx", false),
        ("*/risk*-v*", "agent/risk-rater-v2", true),
        ("*/risk*-v*", "agent/a-v2/risk", false),
        ("agent/a*a", "agent/a", false),
        ("agent/a", "agent/ab", false),
    ] {
        let policies = Policies::none().with(pattern, Authority::Either, false);
        assert_eq!(allows(&policies, source), expected, "{pattern} on {source}");
    }
}

#[test]
fn a_list_with_any_fault_is_refused_whole() {
    let list = r#"[{ "source_pattern": "*", "authority": "either", "supersede_on_edit": true },
        { "source_pattern": "manual", "authority": "humans" }]"#;
    let faults = Policies::from_json(JsonFile::parse(list).unwrap().root()).unwrap_err();
    let fields: Vec<_> = faults.iter().filter_map(|fault| fault.field()).collect();
    assert_eq!(fields, ["[1].authority", "[1].supersede_on_edit"]);
    assert!(Policies::from_json(JsonFile::parse("{}").unwrap().root()).is_err());
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(31), failure_persistence: None, ..ProptestConfig::default()
    })]

    /// Protocol V.3: the standard's list covers every source, and bars no well-formed one.
    #[test]
    fn the_standard_policies_cover_every_source(
        source in "(agent|document|system|institution)/[a-z0-9][a-z._-]{0,5}|[^/]{0,12}",
    ) {
        prop_assert!(allows(&Policies::standard(), &source));
    }
}
