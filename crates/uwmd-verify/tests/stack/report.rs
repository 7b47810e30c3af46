//! What `verify` says of stacks and schedules.

use uwmd_parse::{Document, Finding, Verdict};
use uwmd_verify::{Check, Options, verify};

/// A deal whose blocks have their bodies on lines 6, 9, 12 and so on.
pub(crate) fn deal(class: &str, blocks: &[(&str, &str)]) -> Document {
    let mut text = format!("---\nuw_version: \"3.0\"\nasset_class: {class}\n---\n");
    for (head, body) in blocks {
        text += &format!("```json uw:section={head}\n{}\n```\n", body.replace('\n', " "));
    }
    Document::parse(text).unwrap()
}

fn checks(deal: &Document, subject: &str) -> Vec<Check> {
    let report = verify(deal, &Options::new().standard_only());
    report.checks().iter().filter(|check| check.name().contains(subject)).cloned().collect()
}

fn verdicts(checks: &[Check]) -> Vec<(&str, Verdict)> {
    checks.iter().map(|check| (check.name(), check.verdict().unwrap())).collect()
}

fn related(finding: &Finding) -> Vec<(usize, &str)> {
    finding.related().iter().map(|place| (place.location().line(), place.label())).collect()
}

const NOI: (&str, &str) = ("noi_model", r#"{ "net_operating_income": 900000 }"#);
const LOAN: &str =
    r#""tranches": [{ "id": "a", "class": "bridge", "position": 1, "amount": 5e6, "rate": 0.08 }]"#;

fn covered(times: f64) -> String {
    format!(
        r#"{LOAN}, "sizing": [{{ "id": "dscr", "fn": "coverage", "over": "a", "value": {times} }}]"#
    )
}

#[test]
fn every_variant_of_a_stack_is_checked_and_a_wrong_figure_shows_its_working() {
    let base = format!(r#"{{ "_role": "primary", {} }}"#, covered(2.25));
    let other = format!("{{ {} }}", covered(2.5));
    let blocks = [NOI, ("capital_stack variant=base", &base), ("capital_stack variant=b", &other)];
    let checks = checks(&deal("office", &blocks), "capital stack");
    assert_eq!(
        verdicts(&checks),
        [("capital stack (base)", Verdict::Verified), ("capital stack (b)", Verdict::Failed)]
    );
    let [finding] = checks[1].findings() else { panic!("{checks:?}") };
    assert_eq!(finding.message(), "`dscr` is stated as 2.5, but works out at 2.25");
    assert_eq!(
        (finding.location().unwrap().line(), finding.field()),
        (12, Some("sizing[0].value"))
    );
    let working = finding.mismatch().unwrap().working();
    assert_eq!(working, Some("900,000 NOI ÷ 400,000 cash debt service"));
    assert_eq!(
        related(finding),
        [(6, "read from here"), (12, "`a` takes 400,000 a year in cash"), (12, "of `a`")]
    );
}

#[test]
fn a_component_stack_is_sized_on_its_own_income_and_has_no_value() {
    let ltv = r#""sizing": [{ "id": "ltv", "fn": "ltv_through", "through": 1, "value": 0.5 }]"#;
    let components = format!(
        r#"{{ "retail": {{ "net_operating_income": 500000, "capital_stack": {{ {} }} }},
              "office": {{ "net_operating_income": 300000, "capital_stack": {{ {} }} }},
              "industrial": {{ "capital_stack": {{ {LOAN}, {ltv} }} }} }}"#,
        covered(1.25),
        covered(2.25),
    );
    let value = ("valuation", r#"{ "underwritten_value": 10000000 }"#);
    assert_eq!(
        verdicts(&checks(&deal("mixed_use", &[NOI, value, ("components", &components)]), "stack")),
        [
            ("industrial capital stack", Verdict::Unverifiable),
            ("office capital stack", Verdict::Failed),
            ("retail capital stack", Verdict::Verified),
        ]
    );
}

#[test]
fn a_stack_without_sizing_claims_nothing_unless_its_tranches_cannot_be_read() {
    let of = |body: &str| checks(&deal("office", &[("capital_stack", body)]), "capital stack");
    assert_eq!(of(&format!("{{ {LOAN} }}")), []);
    for body in [r#"{ "tranches": { "senior": 5e6 } }"#, r#"{ "tranches": [] }"#, "{}"] {
        assert_eq!(verdicts(&of(body)), [("capital stack", Verdict::Unverifiable)], "{body}");
    }
}

#[test]
fn a_figure_too_large_to_hold_is_wrong() {
    let tiny = covered(1.0).replace("5e6", "1e-320");
    let deal = deal("office", &[NOI, ("capital_stack", &format!("{{ {tiny} }}"))]);
    let report =
        serde_json::to_value(uwmd_verify::capital_stack::verify(&deal, None).unwrap()).unwrap();
    assert_eq!(report["status"], "failed");
    assert!(report["verification"]["sizing"][0]["recomputed"].is_null());
}

#[test]
fn every_variant_of_a_schedule_is_checked() {
    let schedule = |net| {
        format!(
            r#"{{ "schedule": [{{ "period": "2027-Q1", "rent_revenue": 9000, "concessions": -500,
                                  "ti_lc_capex": -2500, "net_cash_flow": {net} }}] }}"#
        )
    };
    let blocks = [
        ("lease_up_schedule variant=base", &*schedule("6000")),
        ("lease_up_schedule variant=upside", &schedule("6500")),
        ("lease_up_schedule variant=quoted", &schedule("\"6000\"")),
        ("lease_up_schedule variant=sketch", &schedule("null")),
    ];
    let checks = checks(&deal("office", &blocks), "lease-up (");
    assert_eq!(
        verdicts(&checks),
        [
            ("lease-up (base)", Verdict::Verified),
            ("lease-up (upside)", Verdict::Failed),
            ("lease-up (quoted)", Verdict::Unverifiable),
        ]
    );
    let finding = &checks[1].findings()[0];
    assert_eq!(finding.location().unwrap().text(), "6500");
    let mismatch = finding.mismatch().unwrap();
    assert_eq!((mismatch.recomputed(), mismatch.working()), (6000.0, Some("9,000 − 500 − 2,500")));
}

#[test]
fn terms_and_allocations_that_no_person_stated_are_not_verified() {
    let share = r#""retail": { "allocation_pct": 1 }"#;
    for (section, payload, field) in [
        ("capital_stack", LOAN, "tranches[0].amount"),
        ("components", share, "retail.allocation_pct"),
    ] {
        let from = |source, payload| {
            let body = format!(
                r#"{{ "_meta": {{ "provenance": {{ "source": "{source}" }} }}, {payload} }}"#
            );
            checks(&deal("mixed_use", &[(section, &body)]), "capital terms")
        };
        assert_eq!(from("manual", payload), []);
        assert_eq!(from("agent/sizer", r#""retail": { "allocation_pct": null }"#), []);
        let checks = from("agent/sizer", payload);
        assert_eq!(verdicts(&checks), [("capital terms", Verdict::Unverifiable)]);
        assert_eq!(checks[0].findings()[0].field(), Some(field));
    }
}

#[test]
fn an_override_names_the_source_of_the_terms_that_it_covers() {
    for (own, path, source, field) in [
        ("manual", "tranches[0].rate", "agent/sizer", Some("tranches[0].rate")),
        ("manual", "tranches[0].id", "agent/sizer", None),
        ("agent/sizer", "tranches[0].amount", "manual", Some("tranches[0].rate")),
        ("agent/sizer", "tranches", "manual", None),
    ] {
        let body = format!(
            r#"{{ "_meta": {{ "provenance": {{ "source": "{own}" }} }},
                  "_overrides": [{{ "path": "{path}", "source": "{source}" }}], {LOAN} }}"#
        );
        let checks = checks(&deal("office", &[("capital_stack", &body)]), "capital terms");
        assert_eq!(checks.first().and_then(|check| check.findings()[0].field()), field, "{body}");
    }
}

#[test]
fn a_term_that_sizing_leaves_out_is_never_verified() {
    for (class, term, field) in [
        ("bridge", r#""amort_months": 120"#, Some("tranches[0].amort_months")),
        ("bridge", r#""amortization_months": -120"#, Some("tranches[0].amortization_months")),
        ("bridge", r#""io_months": "36""#, Some("tranches[0].io_months")),
        (
            "preferred_equity",
            r#""amortization_months": 60"#,
            Some("tranches[0].amortization_months"),
        ),
        ("bridge", r#""lender": "Elm Bank", "term_months": 36, "io_months": null"#, None),
    ] {
        let stack = covered(2.25).replace(r#""bridge""#, &format!(r#""{class}", {term}"#));
        let deal = deal("office", &[NOI, ("capital_stack", &format!("{{ {stack} }}"))]);
        let [check] = &checks(&deal, "capital stack")[..] else { panic!("{term}") };
        let verdict = field.map_or(Verdict::Verified, |_| Verdict::Unverifiable);
        assert_eq!(check.verdict(), Some(verdict), "{term}");
        assert_eq!(check.findings().first().and_then(Finding::field), field);
    }
}

#[test]
fn a_stack_is_sized_on_the_income_of_its_own_scenario() {
    let stack = format!("{{ {} }}", covered(2.25));
    let primary = |body: &str| body.replacen('{', r#"{ "_role": "primary","#, 1);
    let blocks = [
        ("noi_model variant=base", &*primary(NOI.1)),
        ("noi_model variant=downside", r#"{ "net_operating_income": 600000 }"#),
        ("capital_stack", &primary(&stack)),
        ("capital_stack variant=downside", &stack),
        ("capital_stack variant=refinanced", &stack),
    ];
    assert_eq!(
        verdicts(&checks(&deal("office", &blocks), "capital stack")),
        [
            ("capital stack", Verdict::Verified),
            ("capital stack (downside)", Verdict::Failed),
            ("capital stack (refinanced)", Verdict::Unverifiable),
        ]
    );
}
