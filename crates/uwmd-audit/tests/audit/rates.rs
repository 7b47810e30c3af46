//! Rates of return where the pinned solver refuses.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use uwmd_audit::rates_of_return;

use crate::findings;

fn rates(flows: &[f64]) -> Vec<f64> {
    rates_of_return((0_u32..).map(f64::from).zip(flows.iter().copied()))
}

fn are_close(found: &[f64], expected: &[f64]) -> bool {
    found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-7)
}

#[test]
fn a_small_last_outflow_adds_a_rate_near_minus_one() {
    // In 1 + r, this is -1,000 (x - 1.1)(x - 0.002).
    assert!(are_close(&rates(&[-1000.0, 1102.0, -2.2]), &[-0.998, 0.1]));
}

#[test]
fn a_long_series_does_not_overflow() {
    // Interest of 0.5% for 600 periods, and then the principal.
    let mut flows = vec![5.0; 601];
    (flows[0], flows[600]) = (-1000.0, 1005.0);
    assert!(are_close(&rates(&flows), &[0.005]));
}

#[test]
fn flows_that_change_sign_often_are_searched_too() {
    let flows: Vec<_> = (0..80).map(|n| if n % 2 == 0 { -100.0 } else { 107.0 }).collect();
    assert!(are_close(&rates(&flows), &[0.07]));
}

#[test]
fn flows_of_one_sign_have_no_rate() {
    assert!(rates(&[100.0, 0.0, 120.0]).is_empty() && rates(&[]).is_empty());
}

#[test]
fn the_analyst_is_told_the_rates_and_why_the_solver_refuses() {
    let found = findings(
        r#"dcf {"annual_cash_flows": [
            {"year": 1, "net_cash_flow_levered": 230001, "cumulative_equity_invested": 100000},
            {"year": 2, "net_cash_flow_levered": -1}],
            "exit_analysis": {"net_proceeds_to_equity": -132000.1}, "returns": {"levered_irr": 0.1}}"#,
    );
    assert_eq!(found.len(), 1, "{found:?}");
    let message = found[0].message();
    assert!(
        message.contains("2 rates of return, 10.0000% and 20.0010%, of which one"),
        "{message}"
    );
    assert!(message.contains("the standard's solver refuses them"), "{message}");
}

#[test]
fn dated_flows_out_of_the_solvers_reach_still_get_their_rate() {
    let message = |end: &str, amount: f64| {
        let found = findings(&format!(
            r#"cash_flow_series {{"stated_metrics": {{"xirr": 0.01}}, "series": [
            {{"date": "2026-02-02", "amount": -250000}}, {{"date": "{end}", "amount": {amount}}}]}}"#
        ));
        found[0].message().to_owned()
    };
    // 0.76 to the power 365/14, less 1.
    assert!(
        message("2026-02-16", 190_000.0).contains("one rate of return, -99.9219%, which is not")
    );
    // Growth of 1% a year for 43,829 days.
    let long = message("2146-02-02", 825_749.0);
    assert!(long.contains("1.0000%, as stated") && long.contains("too large to hold"), "{long}");
}

#[test]
fn the_known_pitfalls_have_their_real_rates() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/pitfalls.json");
    let Ok(text) = std::fs::read_to_string(path) else {
        return eprintln!("skipped: the public data is not at {path}");
    };
    let pitfalls: Vec<serde_json::Value> = serde_json::from_str(&text).unwrap();
    let numbers =
        |list: &serde_json::Value| -> Vec<f64> { serde_json::from_value(list.clone()).unwrap() };
    let of_irr: Vec<_> = pitfalls.iter().filter(|pitfall| pitfall["kind"] == "irr").collect();
    assert!(!of_irr.is_empty());
    for pitfall in of_irr {
        let found = rates(&numbers(&pitfall["input"]["flows"]));
        assert!(are_close(&found, &numbers(&pitfall["right"]["roots_in_range"])), "{found:?}");
    }
}

proptest! {
    #![proptest_config(Config {
        rng_seed: RngSeed::Fixed(4), failure_persistence: None, cases: 128, ..Config::default()
    })]

    /// Flows are built as the polynomial that has the chosen rates for its roots.
    #[test]
    fn every_rate_is_found(percents in prop::collection::btree_set(-90..300_i32, 1..5)) {
        let expected: Vec<_> = percents.into_iter().map(|percent| f64::from(percent) / 100.0).collect();
        let flows = expected.iter().fold(vec![-1.0], |flows: Vec<f64>, rate| {
            let (early, late) = ([&flows[..], &[0.0]].concat(), [&[0.0], &flows[..]].concat());
            early.iter().zip(late).map(|(a, b)| a - b * (1.0 + rate)).collect()
        });
        prop_assert!(are_close(&rates(&flows), &expected), "{:?}", rates(&flows));
    }
}
