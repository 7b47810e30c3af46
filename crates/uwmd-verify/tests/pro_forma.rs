//! The pro-forma profile: the public scenarios, and what `verify` says about a claim.
#![cfg(test)]

use std::fs;

use serde_json::{Value, json};
use uwmd_parse::{Document, Verdict};
use uwmd_verify::{Check, Options, pro_forma, verify};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

fn is_subset(expected: &Value, actual: &Value) -> bool {
    match (expected, actual) {
        (Value::Object(expected), Value::Object(actual)) => expected
            .iter()
            .all(|(name, value)| actual.get(name).is_some_and(|it| is_subset(value, it))),
        (Value::Array(expected), Value::Array(actual)) => {
            expected.len() == actual.len()
                && expected.iter().zip(actual).all(|(e, a)| is_subset(e, a))
        }
        _ => expected == actual,
    }
}

#[test]
fn the_public_scenarios_pass() {
    let Ok(folders) = fs::read_dir(format!("{ROOT}/../shared/corpus-3.0/conformance/pro-forma"))
    else {
        return println!("skipped: the public pro-forma scenarios are absent");
    };
    let folders: Vec<_> = folders.map(|folder| folder.unwrap().path()).collect();
    assert!(!folders.is_empty());
    for folder in folders {
        let read = |name| fs::read_to_string(folder.join(name)).unwrap();
        let deal = Document::parse(read("deal.uwx.md")).unwrap();
        let report = json!(pro_forma::verify(&deal, &Options::new()).unwrap());
        let expected = serde_json::from_str(&read("expected.json")).unwrap();
        assert!(is_subset(&expected, &report), "{}: {report:#}", folder.display());
    }
}

fn check(scenario: &str) -> Option<Check> {
    let text = fs::read_to_string(format!("{ROOT}/conformance/pro-forma/{scenario}/deal.uwx.md"));
    let report = verify(&Document::parse(text.unwrap()).unwrap(), &Options::new());
    report.checks().iter().find(|check| check.name().starts_with("pro forma")).cloned()
}

#[test]
fn each_outcome_has_its_verdict_and_code() {
    let outcomes: [(_, _, &[&str]); 8] = [
        ("moic-verified", Some(Verdict::Verified), &[]),
        ("moic-failed", Some(Verdict::Failed), &["PROFORMA-01"]),
        ("procedure-refuses", Some(Verdict::Failed), &["PROFORMA-01"]),
        ("input-undeclared", Some(Verdict::Unverifiable), &["PROFORMA-02", "PROFORMA-02"]),
        ("claim-member-unknown", Some(Verdict::Failed), &["PROFORMA-03", "PROFORMA-06"]),
        ("ledger-unbound", Some(Verdict::Failed), &["PROFORMA-04", "PROFORMA-06"]),
        ("ledger-optional-excluded", None, &["PROFORMA-05", "PROFORMA-06"]),
        ("calc-pro-forma-fires-level", Some(Verdict::Failed), &["CALC-PRO-FORMA"]),
    ];
    for (scenario, verdict, codes) in outcomes {
        let check = check(scenario).unwrap();
        let found: Vec<_> = check.findings().iter().map(|it| it.code().as_str()).collect();
        assert_eq!((check.verdict(), &found[..]), (verdict, codes), "{scenario}");
    }
}

#[test]
fn a_wrong_figure_is_shown_at_its_line_with_both_figures() {
    let check = check("coverage-failed").unwrap();
    let finding = &check.findings()[0];
    let figures = finding.mismatch().unwrap();
    assert_eq!((figures.stated(), figures.recomputed()), (1.76, 1.75));
    assert_eq!(finding.location().unwrap().text(), "1.76");
    assert_eq!(finding.related()[0].location().text(), "630000");
}

#[test]
fn an_open_figure_is_shown_with_its_reason_and_cause() {
    let check = check("ltv-convention-contradicts").unwrap();
    let finding = &check.findings()[0];
    assert!(finding.message().ends_with("(convention_contradiction)"));
    assert_eq!(finding.location().unwrap().text(), "0.67");
    assert_eq!(finding.related()[0].location().text(), "\"underwritten-value\"");
}

#[test]
fn no_assertion_is_no_assurance() {
    for scenario in ["empty-claim", "label-on-input", "ledger-met"] {
        let check = check(scenario).unwrap();
        assert_eq!(check.verdict(), None, "{scenario}");
        assert!(check.detail().contains("no assurance"), "{scenario}");
    }
    assert_eq!(check("calc-pro-forma-fires"), None);
}

#[test]
fn a_claim_that_no_order_selects_is_still_checked() {
    assert!(check("claim-not-selected").is_some());
}

/// Each link discounts a single flow of 1 at the link before it, so every link is 1.
#[test]
fn a_long_chain_is_verified_only_from_a_declared_input() {
    const LINKS: usize = 3_000;
    let at =
        |section, pointer: &str| json!({ "section": section, "variant": null, "pointer": pointer });
    let link = |index: usize| at("dcf", &format!("/chain/{index}"));
    let relationship = |index| {
        let stream = json!({ "role": "stream", "address": at("cash_flow_series", "") });
        json!({ "identity": "xnpv", "procedure_version": "1", "unit": "$", "currency": "USD",
            "target": link(index), "inputs": [stream, { "role": "rate", "address": link(index + 1) }] })
    };
    let series =
        json!({ "day_count": "actual/365f", "series": [{ "date": "2026-01-01", "amount": 1 }] });
    for (kind, verdict) in [("input", Verdict::Verified), ("computed", Verdict::Unverifiable)] {
        let dcf = json!({ "chain": vec![1; LINKS + 1], "pro_forma": {
            "profile": "pro-forma", "level": "L1", "convention_registry": "uwmd.pro-forma.l1.1",
            "conventions": { "cash_flow_timing": "dated" },
            "rows": [{ "address": link(LINKS), "kind": kind }],
            "relationships": (0..LINKS).map(relationship).collect::<Vec<_>>() } });
        let text = format!(
            "---\nuw_version: \"3.0\"\ncurrency_code: USD\n---\n```json uw:section=dcf\n{dcf}\n```\n\
             ```json uw:section=cash_flow_series\n{series}\n```\n"
        );
        let report = pro_forma::verify(&Document::parse(text).unwrap(), &Options::new()).unwrap();
        assert!(report.assertions().len() >= LINKS);
        assert!(report.assertions().iter().all(|assertion| assertion.verdict() == verdict));
    }
}

#[test]
fn relationships_may_read_a_million_assertions() {
    let address = |section: &str, pointer: String| json!({ "section": section, "variant": null, "pointer": pointer });
    let row =
        |it| json!({ "address": address("cash_flow_series", format!("/series/{it}/amount")) });
    let relationship = |it| {
        json!({
            "identity": "moic", "procedure_version": "1", "unit": "x",
            "target": address("dcf", format!("/multiples/{it}")),
            "inputs": [{ "role": "stream", "address": address("cash_flow_series", String::new()) }],
        })
    };
    let refusal = |relationships: usize| {
        let dcf = json!({ "multiples": vec![1; relationships], "pro_forma": {
            "profile": "pro-forma", "level": "L1", "convention_registry": "uwmd.pro-forma.l1.1",
            "conventions": { "cash_flow_timing": "dated" },
            "rows": (0..1000).map(row).collect::<Vec<_>>(),
            "relationships": (0..relationships).map(relationship).collect::<Vec<_>>(),
        } });
        let text = format!(
            "---\nuw_version: \"3.0\"\n---\n```json uw:section=dcf\n{dcf}\n```\n\
             ```json uw:section=cash_flow_series\n{{}}\n```\n"
        );
        let outcome = pro_forma::verify(&Document::parse(text).unwrap(), &Options::new());
        outcome.err().map(|refusal| refusal.code().to_string())
    };
    assert_eq!(refusal(1000), None);
    assert_eq!(refusal(1001).as_deref(), Some("CALC-PRO-FORMA"));
}
