//! What a finding points at and says.

use uwmd_meta::{Criteria, Stage, assess};
use uwmd_parse::{Document, Finding};

use crate::deal;

fn findings(deal: &Document, code: &str) -> Vec<Finding> {
    let all = assess(deal, &Criteria::new()).findings;
    all.into_iter().filter(|finding| finding.code() == code).collect()
}

fn text_at(finding: &Finding) -> Option<&str> {
    finding.location().map(|place| place.text())
}

#[test]
fn a_cross_check_shows_the_path_that_was_read_and_the_other_side() {
    let deal = deal(
        "",
        &[
            ("sources_uses", r#"{ "sources": { "loan_amount": null, "debt_proceeds": 5400000 } }"#),
            ("debt_structure", r#"{ "loan_amount": 5040000 }"#),
        ],
    );
    let [finding] = &findings(&deal, "CC-03")[..] else { panic!("one finding is due") };
    assert_eq!(finding.field(), Some("sources.loan_amount"));
    assert_eq!(text_at(finding), Some("5400000"));
    assert_eq!(finding.related()[0].location().text(), "5040000");
    assert_eq!(finding.mismatch().unwrap().difference(), 360_000.0);
}

#[test]
fn loan_to_value_shows_its_working() {
    let deal = deal(
        "",
        &[
            (
                "debt_structure",
                r#"{ "loan_amount": 5000000, "ltv": 0.6, "ltv_basis": "purchase-price" }"#,
            ),
            ("valuation", r#"{ "purchase_price": 7000000, "underwritten_value": 8333333 }"#),
        ],
    );
    let found = findings(&deal, "CC-02");
    let mismatch = found[0].mismatch().unwrap();
    assert_eq!((mismatch.stated(), mismatch.recomputed()), (0.6, 0.714286));
    assert_eq!(mismatch.working(), Some("5,000,000 ÷ 7,000,000"));
}

#[test]
fn an_issue_about_a_whole_block_or_section_has_no_field() {
    let deal = deal(
        "deal_stage: screening",
        &[
            ("valuation", r#"{ "_meta": { "provenance": 7 } }"#),
            ("stress_tests variant=up", "{}"),
            ("stress_tests variant=down", "{}"),
        ],
    );
    for (code, section) in [
        ("META-01", "valuation"),
        ("CC-14", "property"),
        ("CC-16", "stress_tests"),
        ("DQ-06", "debt_structure"),
    ] {
        let found = findings(&deal, code);
        assert_eq!((found[0].section(), found[0].field()), (Some(section), None), "{code}");
        assert!(found[0].location().is_some(), "{code}");
    }
    assert_eq!(text_at(&findings(&deal, "META-01")[0]), Some("7"));
    assert!(findings(&deal, "CC-16")[0].message().starts_with("CC-07, CC-09 "));
}

#[test]
fn a_leg_that_cannot_be_compared_is_reported_although_another_was() {
    let deal = deal(
        "",
        &[
            ("sources_uses", r#"{ "sources": { "loan_amount": 5000000 } }"#),
            ("debt_structure", r#"{ "loan_amount": 5000000, "interest_rate": "6.5%" }"#),
            (
                "capital_stack",
                r#"{ "point_in_time": "closing",
            "tranches": [{ "class": "senior_debt", "amount": 5000000, "rate": 0.05 }] }"#,
            ),
        ],
    );
    let coverage = assess(&deal, &Criteria::new()).coverage;
    let senior = coverage.iter().find(|check| check.code() == "CC-03").unwrap();
    assert_eq!(senior.skip(), None);
    let rents = coverage.iter().find(|check| check.code() == "CC-01").unwrap();
    assert!(rents.skip().is_some(), "the deal has no rent roll");
    assert_eq!(senior.obstacle().and_then(text_at), Some("\"6.5%\""));
}

#[test]
fn readiness_names_what_the_next_stage_lacks() {
    let next = |property| {
        let readiness = assess(&deal("", &[("property", property)]), &Criteria::new()).readiness;
        readiness.next().map(|(stage, lacking)| (stage, lacking.join(", ")))
    };
    let sized = r#"{ "asset_class": "multifamily", "total_units": 9 }"#;
    assert_eq!(next(sized), Some((Stage::Scope, "property.address".to_owned())));
    let whole = r#"{ "asset_class": "multifamily", "total_units": 9, "address": "12 Mill Road" }"#;
    assert_eq!(next(whole), Some((Stage::Screening, "debt_structure, validation".to_owned())));
}
