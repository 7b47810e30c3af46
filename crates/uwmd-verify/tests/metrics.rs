//! What `verify` says about stated metrics and the class rules, and where it points.
#![cfg(test)]

use uwmd_parse::{Document, Finding, Verdict};
use uwmd_verify::{Check, Options, metrics, validation, verify};

/// With one line of `front`, the payload of block `n` is on line `7 + 3 * n`.
fn deal(class: &str, front: &str, blocks: &[(&str, &str)]) -> Document {
    let mut text = format!("---\nuw_version: \"3.0\"\nasset_class: {class}\n{front}\n---\n");
    for (head, payload) in blocks {
        text += &format!("```json uw:section={head}\n{{ {payload} }}\n```\n");
    }
    Document::parse(text).unwrap()
}

fn stated_metrics(deal: &Document) -> Check {
    let report = verify(deal, &Options::new());
    report.checks().iter().find(|check| check.name() == "stated metrics").unwrap().clone()
}

fn lines(finding: &Finding) -> Vec<u32> {
    let related = finding.related().iter().map(|related| related.location());
    finding.location().into_iter().chain(related).map(|place| place.line() as u32).collect()
}

const NOI: (&str, &str) = ("noi_model", r#""net_operating_income": 550000"#);
const PRICE: (&str, &str) = ("valuation", r#""purchase_price": 10000000"#);

#[test]
fn a_wrong_metric_shows_its_arithmetic_and_only_the_inputs_used() {
    let value = ("valuation", r#""purchase_price": 9000000, "underwritten_value": 10000000"#);
    let loan = r#""loan_amount": 6500000, "ltv_basis": "underwritten-value", "ltv": 0.600"#;
    let check = stated_metrics(&deal("office", "", &[value, ("debt_structure", loan)]));
    let [finding] = check.findings() else { panic!("{check:?}") };
    assert_eq!(check.verdict(), Some(Verdict::Failed));
    assert_eq!(finding.message(), "the LTV is stated as 0.600, but its inputs give 0.650");
    assert_eq!(finding.mismatch().unwrap().working(), Some("6,500,000 ÷ 10,000,000"));
    assert_eq!(lines(finding), [10, 10, 7]);
}

#[test]
fn a_percentage_for_a_fraction_gets_its_own_remedy() {
    let check = stated_metrics(&deal("office", "quick_metrics:\n  cap_rate: 5.5", &[NOI, PRICE]));
    assert!(check.findings()[0].remedy().unwrap().contains("fraction"));
}

#[test]
fn an_unverifiable_metric_names_what_is_at_fault() {
    for (loan, cause) in [
        (r#""dscr": 1.25"#, "`debt_structure.annual_debt_service` is not stated"),
        (r#""dscr": 1.25, "annual_debt_service": null"#, "annual_debt_service` is null"),
        (r#""dscr": 1.25, "annual_debt_service": 0"#, "annual_debt_service` is zero"),
        (r#""dscr": 1.25, "annual_debt_service": "1""#, "annual_debt_service` is text"),
        (r#""ltv": 0.6, "loan_amount": 6, "ltv_basis": "cost""#, "ltv_basis` is \"cost\""),
        (r#""dscr": "1.25x""#, "is \"1.25x\", not a number"),
        (r#""dscr": [1.25]"#, "not a number"),
        (r#""dscr": { "value": 1.25 }"#, "is an object, not a number"),
    ] {
        let check = stated_metrics(&deal("office", "", &[NOI, PRICE, ("debt_structure", loan)]));
        let [finding] = check.findings() else { panic!("{check:?}") };
        assert_eq!((check.verdict(), lines(finding)[0]), (Some(Verdict::Unverifiable), 13));
        assert!(finding.message().contains(cause), "{finding}");
    }
}

#[test]
fn frontmatter_that_hides_a_section_is_never_verified() {
    let front = "quick_metrics:\n  cap_rate: 0.080\nnoi_model:\n  net_operating_income: 800000";
    let deal = deal("office", front, &[NOI, PRICE]);
    assert_eq!(metrics::verify(&deal).verdict(), Verdict::Verified);
    let check = stated_metrics(&deal);
    assert_eq!(check.verdict(), Some(Verdict::Unverifiable));
    assert_eq!(check.findings()[0].code(), "METRIC-04");
}

#[test]
fn a_size_or_a_metric_of_another_class_is_not_counted_as_checked() {
    let blocks = [("property", r#""total_units": 40"#), ("debt_structure", r#""ltc": 0.6"#), NOI];
    let check = stated_metrics(&deal("multifamily", "", &blocks));
    assert_eq!(check.verdict(), None);
    assert_eq!(check.facts(), ["the standard has no multifamily formula for debt_structure.ltc"]);
}

#[test]
fn thousands_of_variants_are_each_checked_against_their_own_price() {
    let variant = |n: u32| {
        let (price, each) = (40 * n, if n == 1234 { 1 } else { n });
        (
            format!("valuation variant=v{n}"),
            format!(r#""_role": "detail", "purchase_price": {price}, "price_per_unit": {each}"#),
        )
    };
    let variants: Vec<_> = (1..=5000).map(variant).collect();
    let mut blocks: Vec<_> = variants.iter().map(|(head, body)| (&**head, &**body)).collect();
    blocks.push(("property", r#""total_units": 40"#));
    let report = metrics::verify(&deal("multifamily", "", &blocks));
    let wrong = report.statements().iter().filter(|s| s.verdict() != Verdict::Verified);
    assert_eq!(wrong.map(|s| s.path()).collect::<Vec<_>>(), ["valuation[v1234].price_per_unit"]);
}

fn issue(deal: &Document, code: &str) -> Finding {
    let validation = validation::validate(deal, &Options::new());
    validation.issues().iter().find(|issue| issue.code() == code).unwrap().clone()
}

#[test]
fn a_class_rule_points_at_its_field_and_the_other_side() {
    let sites = ("mhc_sites", r#""total_sites": 120, "occupied_sites": "111""#);
    let deal = deal("manufactured_housing", "", &[("property", r#""total_sites": 121"#), sites]);
    let unequal = issue(&deal, "CC-MH-08");
    assert_eq!(unequal.message(), "there are 121 sites here, but 120 in `mhc_sites`");
    assert_eq!(lines(&unequal), [7, 10]);
    for code in ["MOD-RULE-ERROR", "MOD-CALC-ERROR"] {
        let finding = issue(&deal, code);
        assert_eq!(
            (finding.section(), finding.field()),
            (Some("mhc_sites"), Some("occupied_sites"))
        );
    }
    assert_eq!(issue(&deal, "CC-MH-05").field(), Some("as_of_date"));
}

#[test]
fn a_hotel_without_a_revpar_is_told_which_inputs_it_lacks() {
    let deal = deal("hospitality", "", &[("hotel_metrics", r#""market_revpar": 90"#)]);
    let missing = "`noi_model.income.rooms_revenue` is not stated and \
                   `rent_roll.available_room_nights` is not stated";
    assert!(issue(&deal, "CC-HOSP-04").message().ends_with(missing));
}

#[test]
fn a_repeated_year_points_at_both_rows() {
    let rows = "\"annual_cash_flows\": [{ \"year\": 1 },\n{ \"year\": 2 },\n{ \"year\": 1.0 }]";
    let finding = issue(&deal("office", "", &[("dcf", rows)]), "PS-02");
    assert_eq!((finding.field(), lines(&finding)), (Some("annual_cash_flows[2].year"), vec![9, 7]));
}

/// The lines of the findings with this code in the whole report.
fn reported(deal: &Document, code: &str) -> Vec<u32> {
    let report = verify(deal, &Options::new());
    report.findings().filter(|finding| finding.code() == code).map(|f| lines(f)[0]).collect()
}

#[test]
fn another_profile_does_not_excuse_a_deal_from_its_class() {
    let profile = "document_profile: market-data-v1";
    assert_eq!(reported(&deal("null", profile, &[NOI]), "UNCHECKED-04"), [3]);
    assert_eq!(reported(&deal("null", profile, &[("x_rents", "")]), "UNCHECKED-04").len(), 0);
}

#[test]
fn a_variant_that_is_not_selected_is_held_to_what_is_possible() {
    let sites = |role, occupied| {
        format!(r#""_role": "{role}", "total_sites": 100, "occupied_sites": {occupied}"#)
    };
    for (occupied, expected) in [(101, &[10][..]), (100, &[])] {
        let (base, upside) = (sites("primary", 90), sites("summary", occupied));
        let blocks = [("mhc_sites variant=base", &*base), ("mhc_sites variant=upside", &*upside)];
        assert_eq!(reported(&deal("manufactured_housing", "", &blocks), "CC-MH-02"), expected);
    }
    let base = ("components variant=base", r#""_role": "primary""#);
    let upside = ("components variant=upside", r#""land": {}"#);
    assert_eq!(reported(&deal("mixed_use", "", &[base, upside]), "MU-02"), [10]);
}

#[test]
fn an_allocation_written_as_text_is_not_passed_over() {
    for (share, expected) in [(r#""90%""#, &[7][..]), ("1", &[]), ("null", &[])] {
        let parts = format!(r#""retail": {{ "allocation_pct": {share} }}"#);
        let deal = deal("mixed_use", "", &[("components", &parts)]);
        assert_eq!(reported(&deal, "UNCHECKED-01"), expected, "{share}");
    }
}

#[test]
fn a_choice_of_block_matters_only_when_there_are_figures_to_compare() {
    let loan = |point| {
        format!(
            r#""_role": "senior", "point_in_time": "{point}", "annual_debt_service": 5, "ltv": 0.6"#
        )
    };
    let (construction, takeout) = (loan("closing"), loan("stabilization"));
    for (stress, expected) in
        [(r#""base_noi": 9"#, &[][..]), (r#""base_case": { "annual_debt_service": 7 }"#, &[7])]
    {
        let blocks = [
            ("debt_structure variant=construction", &*construction),
            ("debt_structure variant=takeout", &*takeout),
            ("stress_tests", stress),
        ];
        assert_eq!(reported(&deal("office", "", &blocks), "UNCHECKED-02"), expected);
    }
    let value = r#""_role": "summary", "purchase_price": 7"#;
    let values = [("valuation variant=a", value), ("valuation variant=b", value)];
    assert_eq!(reported(&deal("office", "", &values), "UNCHECKED-02").len(), 0);
    let summary = "quick_metrics:\n  purchase_price: 9000";
    assert_eq!(reported(&deal("office", summary, &values), "UNCHECKED-02"), [8]);
}
