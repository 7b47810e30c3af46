//! One wrong figure gives one finding, at that figure.

use uwmd_audit::{Prior, audit};
use uwmd_parse::{Document, Rule, Verdict};

use crate::{deal, findings, findings_in, summary};

const EXAMPLE: &str = include_str!("../../../../docs/examples/multifamily.uwx.md");

fn after(changes: &[(&str, &str)]) -> Vec<uwmd_parse::Finding> {
    let text = changes.iter().fold(EXAMPLE.to_owned(), |text, (from, to)| {
        assert!(text.contains(from), "{from}");
        text.replacen(from, to, 1)
    });
    findings_in(&text)
}

#[test]
fn a_wrong_input_is_named_with_the_value_that_the_rest_point_to() {
    let found = after(&[(r#""interest_rate": 0.0615"#, r#""interest_rate": 0.0651"#)]);
    assert_eq!(summary(&found), ["AUD-07 error interest_rate"]);
    assert_eq!(found[0].mismatch().unwrap().recomputed(), 0.0615);
    assert!(found[0].related().len() > 1);
}

#[test]
fn a_wrong_total_is_not_reported_again_in_what_it_feeds() {
    let found =
        after(&[(r#""net_operating_income": 402812"#, r#""net_operating_income": 420812"#)]);
    assert_eq!(summary(&found), ["AUD-05 error net_operating_income"]);
}

#[test]
fn two_mistakes_are_two_findings() {
    let found = after(&[
        (r#""value": 88640"#, r#""value": 86840"#),
        (r#""equity_multiple": 1.59"#, r#""equity_multiple": 1.95"#),
    ]);
    let fields: Vec<_> = found.iter().filter_map(|finding| finding.field()).collect();
    assert_eq!(fields, ["expenses.real_estate_taxes.value", "returns.equity_multiple"]);
}

#[test]
fn a_slip_of_unit_is_called_one() {
    let slips = [
        (r#""annual_debt_service": 306320"#, r#""annual_debt_service": 25527"#, "a month's amount"),
        (r#""value": 24360"#, r#""value": 2030"#, "a month's amount"),
        (r#""interest_rate": 0.0615"#, r#""interest_rate": 6.15"#, "6.15% is written 0.0615"),
        (r#""origination_fee_pct": 0.01"#, r#""origination_fee_pct": 1"#, "1% is written 0.01"),
        (r#""loan_to_cost": 0.632"#, r#""loan_to_cost": 63.2"#, "63.2% is written 0.632"),
        (r#""loan_amount": 4190000"#, r#""loan_amount": 4190"#, "in thousands"),
    ];
    for (from, to, words) in slips {
        let found = after(&[(from, to)]);
        assert_eq!(found.len(), 1, "{to}: {found:?}");
        assert_eq!(found[0].code(), "AUD-21", "{}", found[0]);
        assert!(found[0].message().contains(words), "{}", found[0]);
    }
}

#[test]
fn a_line_in_quotes_does_not_break_its_sum_too() {
    let found = after(&[(r#""legal_fees": 32500"#, r#""legal_fees": "32,500""#)]);
    assert_eq!(summary(&found), ["AUD-20 error uses.closing_costs.legal_fees"]);
    assert_eq!(found[0].remedy(), Some("Write it as a number: 32500."));
}

#[test]
fn a_column_that_is_wrong_in_every_row_is_one_finding() {
    let row = |n| {
        format!(
            r#"{{"unit_id": {n}, "monthly_rent": 1001, "market_rent": 1102, "loss_to_lease": 7}}"#
        )
    };
    let rows: Vec<_> = (0..5_000).map(row).collect();
    let found = findings(&format!(r#"rent_roll {{"units": [{}]}}"#, rows.join(",")));
    assert_eq!(summary(&found), ["AUD-11 error units[0].loss_to_lease"]);
    assert!(found[0].message().ends_with("4999 more figures are off too"));
}

#[test]
fn what_the_standard_reports_is_not_repeated_but_still_fails() {
    let text = deal(r#"sources_uses {"total_sources": 900001, "total_uses": 950001}"#);
    let deal = Document::parse(text).unwrap();
    let place = deal.lookup("sources_uses.total_sources").unwrap();
    let error = Rule::error("CC-04", "Format 5.3").finding("they differ").at(place);
    let result = audit(&deal, &Prior::new().with_findings([&error]));
    assert_eq!((result.findings(), result.verdict()), (&[][..], Some(Verdict::Failed)));

    let warning = Rule::warning("CC-04", "Format 5.3").finding("they differ").at(place);
    assert_eq!(audit(&deal, &Prior::new().with_findings([&warning])).findings().len(), 1);
}

#[test]
fn a_stored_status_is_held_to_the_real_one() {
    let deal = Document::parse(deal(r#"validation {"overall_status": "clean"}"#)).unwrap();
    let issue = Rule::error("CC-04", "Format 5.3").finding("they differ");
    let result = audit(&deal, &Prior::new().with_validation([&issue]));
    assert_eq!(summary(result.findings()), ["AUD-23 warning overall_status"]);
    assert_eq!(audit(&deal, &Prior::new().with_validation([])).held(), 1);
    assert_eq!(audit(&deal, &Prior::new()).verdict(), None);
    let blocked = deal.text().replacen("---\n```", "blocking_flags:\n  - title\n---\n```", 1);
    assert!(findings_in(&blocked)[0].message().ends_with("now gives \"blocking\""));
}

#[test]
fn a_hold_of_no_years_has_no_returns() {
    let sketch =
        r#"dcf {"hold_period_years": 0, "annual_cash_flows": [{"year": 1}], "levered_irr": 0.1}"#;
    assert_eq!(findings(sketch), []);
}

/// Whatever stands where a number did, the audit answers.
#[test]
fn odd_values_cause_no_panic() {
    let odd = ["0", "-1", "1e308", "1e-320", "0.5", "null", "[]", "{}", "true", "\"\"", "1e15"];
    let is_first_of_its_name = {
        let mut seen = std::collections::HashSet::new();
        move |line: &&'static str| {
            line.split_once("\": ").is_some_and(|(name, value)| {
                value.starts_with(|c: char| c.is_ascii_digit() || c == '-') && seen.insert(name)
            })
        }
    };
    let mut tried = 0;
    for (n, line) in EXAMPLE.lines().filter(is_first_of_its_name).enumerate() {
        let (name, value) = line.split_once(": ").unwrap();
        let comma = if value.ends_with(',') { "," } else { "" };
        let changed = format!("{name}: {}{comma}\n", odd[n % odd.len()]);
        let found = findings_in(&EXAMPLE.replace(&format!("{line}\n"), &changed));
        assert!(
            found.iter().all(|it| it.location().is_some() && !it.message().contains("NaN")),
            "{found:?}"
        );
        tried += 1;
    }
    assert!(tried > 100);
}

#[test]
fn a_wrong_interest_only_period_is_one_finding() {
    for wrong in [0, 6, 18, 30] {
        let to = format!(r#""io_period_months": {wrong}"#);
        let found = after(&[(r#""io_period_months": 12"#, &to)]);
        assert_eq!(summary(&found), ["AUD-09 warning io_period_months"], "{wrong}");
        assert_eq!(found[0].mismatch().unwrap().recomputed(), 12.0);
    }
}

#[test]
fn a_wrong_term_is_one_finding() {
    for wrong in [1, 4, 8] {
        let to = format!(r#""loan_term_years": {wrong}"#);
        let found = after(&[(r#""loan_term_years": 10"#, &to)]);
        assert_eq!(summary(&found), ["AUD-02 warning balloon_year"], "{wrong}");
    }
}
