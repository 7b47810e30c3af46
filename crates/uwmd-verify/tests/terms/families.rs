//! Which member each fault is filed under, and that one fault gives one finding.

use serde_json::{Value as Json, json};
use uwmd_parse::Verdict;
use uwmd_verify::{Area, Options};

use crate::{cap, deal, faults, findings, with};

fn tenant(members: Json) -> Vec<String> {
    faults(&[("rent_roll", json!({ "tenants": [members] }))], "tenants[0].")
}

fn recovery_terms(terms: Json) -> Vec<String> {
    let roll = json!({ "tenants": [{ "recovery_terms": terms }] });
    faults(&[("rent_roll", roll)], "tenants[0].recovery_terms.")
}

fn tax_line(line: Json) -> Vec<String> {
    let model = json!({ "expenses": { "real_estate_taxes": line } });
    faults(&[("noi_model", model)], "expenses.real_estate_taxes.")
}

fn renovation(members: Json) -> Vec<String> {
    faults(&[("sources_uses", json!({ "uses": { "renovation": members } }))], "uses.renovation.")
}

const NONE: [&str; 0] = [];

/// The table of Format 4.3, "Exact cap accumulation ownership and null precedence".
#[test]
fn one_code_owns_a_caps_accumulation() {
    let (absent, net, null) = (json!({}), json!({ "method": "net" }), json!({ "method": null }));
    let (rec_02, rec_11) = ("REC-02 cap.accumulation", "REC-11 cap.accumulation");
    let rows: [(&Json, Json, &[&str]); 10] = [
        (&absent, json!({ "pct": 0.05 }), &[]),
        (&absent, json!({ "pct": 0.05, "accumulation": null }), &[]),
        (&absent, json!({ "pct": 0.05, "accumulation": "bad" }), &[rec_11]),
        (&absent, json!({ "pct": null, "accumulation": "bad" }), &[rec_11]),
        (&net, json!({ "pct": 0.05 }), &[rec_02]),
        (&net, json!({ "pct": 0.05, "accumulation": null }), &[rec_02]),
        (&net, json!({ "pct": 0.05, "accumulation": "bad" }), &[rec_02]),
        (&null, json!({ "pct": 0.05, "accumulation": null }), &["REC-02 method"]),
        (&net, json!({ "pct": null, "accumulation": "bad" }), &[rec_11]),
        (&net, json!({ "pct": false, "accumulation": null }), &["REC-01 cap.pct", rec_02]),
    ];
    for (method, cap, expected) in rows {
        let terms = with(method.clone(), json!({ "cap": cap }));
        assert_eq!(recovery_terms(terms.clone()), expected, "{terms}");
    }
}

#[test]
fn a_null_neither_needs_a_method_nor_serves_as_its_input() {
    assert_eq!(recovery_terms(json!({ "pro_rata_share": null })), NONE);
    assert_eq!(recovery_terms(json!({ "pro_rata_share": 0.1 })), ["REC-02 method"]);
    for (method, input) in [
        ("base_year_stop", "base_year"),
        ("fixed_stop", "expense_stop_per_sqft"),
        ("fixed_amount", "fixed_recovery_annual"),
    ] {
        let terms = |value| recovery_terms(json!({ "method": method, input: value }));
        assert_eq!(terms(json!(null)), [format!("REC-02 {input}")]);
        assert_eq!(terms(json!("bad")), [format!("REC-11 {input}")]);
        assert_eq!(terms(json!(0)), NONE);
    }
}

#[test]
fn a_bad_carrier_is_reported_once_and_its_siblings_go_on() {
    let all = tenant(json!({
        "escalation_type": "cpi", "escalation_schedule": { "effective_date": "never" },
        "termination_option": [], "co_tenancy_clause": true, "co_tenancy_details": "see lease",
        "recovery_terms": ["net"], "recovery_true_up": [7],
    }));
    let expected = [
        "LSE-01 escalation_schedule",
        "LSE-04 termination_option",
        "LSE-06 co_tenancy_details",
        "REC-02 recovery_terms",
        "REC-04 recovery_true_up[0]",
    ];
    assert_eq!(all, expected);
    assert_eq!(tax_line(json!({ "abatement": true })), ["TAX-06 abatement"]);
    assert_eq!(renovation(json!(900_000)), ["CAPX-01 uses.renovation"]);
    assert_eq!(renovation(json!({})), ["CAPX-01 uses.renovation"]);
}

#[test]
fn steps_need_both_ends_of_the_term_and_a_break_only_one() {
    let lease = json!({
        "lease_expiration": "2030-02-28", "escalation_type": "cpi",
        "escalation_schedule": [{ "effective_date": "2031-01-01", "base_rent_annual": 0 }],
        "termination_option": { "earliest_date": "2031-01-01", "notice_months": 6 },
    });
    assert_eq!(tenant(lease), ["LSE-04 termination_option.earliest_date"]);
}

#[test]
fn a_share_given_as_a_percentage_is_not_also_a_wrong_product() {
    let lease = json!({
        "recovery_terms": { "method": "net", "pro_rata_share": 12.5 },
        "recovery_true_up": [{
            "period_start": "2025-01-01", "period_end": "2025-12-31",
            "pool_actual": 800, "tenant_share_uncapped": 100,
        }],
    });
    assert_eq!(tenant(lease), ["REC-01 recovery_terms.pro_rata_share"]);
}

#[test]
fn a_group_stated_in_part_names_what_is_missing() {
    let draw = json!({ "contingency": 10, "contingency_used": 11, "as_of_date": null });
    let expected = ["CAPX-01", "CAPX-01 as_of_date", "CAPX-01 budget", "CAPX-01 drawn_to_date"];
    assert_eq!(renovation(draw), expected);
    let remaining = json!({ "budget": 10, "contingency_remaining": 1 });
    assert_eq!(renovation(remaining), ["CAPX-01 contingency_remaining"]);

    let loan = cap(json!({ "index": null, "post_expiration_assumption": null }));
    let expected = ["HDG-01", "HDG-01 index", "HDG-06 post_expiration_assumption"];
    assert_eq!(faults(&[("debt_structure", loan)], "rate_hedge."), expected);

    let basis = json!({
        "trigger": "sale", "assessment_ratio": 0.8,
        "assessed_value": 1000, "millage_rate": 0.02, "indicated_tax": 20,
    });
    assert_eq!(tax_line(json!({ "reassessment": basis })), ["TAX-01 reassessment.value_basis"]);
}

/// Binary64 gives 0.1 + 0.7 as 0.7999999999999999, and holds 1.005 as a little less.
#[test]
fn binary_fractions_do_not_fail_sound_figures() {
    let draw = json!({
        "budget": 0.1, "contingency": 0.7, "contingency_used": 0.4, "contingency_remaining": 0.3,
        "drawn_to_date": 0.8, "as_of_date": "2026-10-31",
    });
    assert_eq!(renovation(draw), NONE);
    let basis = json!({
        "trigger": "none", "assessed_value": 1, "millage_rate": 1.005, "indicated_tax": 1.01,
    });
    assert_eq!(tax_line(json!({ "value": 1.01, "reassessment": basis })), NONE);
}

#[test]
fn extreme_figures_are_compared_without_a_panic() {
    let line = |value: f64, places: f64, size: f64| {
        tax_line(json!({ "value": value, "reassessment": {
            "trigger": "sale", "assessed_value": size, "millage_rate": size, "indicated_tax": 4,
            "round_to_decimals": places,
        } }))
    };
    assert_eq!(line(4.0, 1e300, 2.0), NONE);
    assert_eq!(line(0.0, -1e300, 2.0), NONE);
    assert_eq!(line(4.0, 0.5, 2.0), ["TAX-03 reassessment.round_to_decimals"]);
    assert_eq!(line(4.0, 2.0, 1e308), ["TAX-02 reassessment.indicated_tax"]);
}

#[test]
fn one_stray_period_is_one_finding() {
    let schedule = |periods: &[&str]| {
        let entry = |period| json!({ "period": period, "full_tax": 9, "abated_tax": 0 });
        let schedule: Vec<_> = periods.iter().map(entry).collect();
        tax_line(json!({ "abatement": { "kind": "pilot", "schedule": schedule } }))
    };
    for stray in ["2027-Q1", "Y0", "Y1"] {
        assert_eq!(schedule(&["Y1", stray, "Y3"]), ["TAX-05 abatement.schedule[1].period"]);
    }
    assert_eq!(schedule(&[]), ["TAX-05 abatement.schedule"]);
}

#[test]
fn a_disagreement_shows_its_working_and_its_inputs() {
    let basis = json!({
        "trigger": "sale", "assessed_value": 7_520_000, "millage_rate": 0.0173,
        "indicated_tax": 131_096,
    });
    let model = json!({ "expenses": { "real_estate_taxes": { "reassessment": basis } } });
    let deal = deal(&[("noi_model", model)]);
    let [finding] = &findings(&deal)[..] else { panic!("one finding") };
    let message = "`indicated_tax` is 131,096, but `assessed_value` × `millage_rate` is 130,096";
    assert_eq!(finding.message(), message);
    assert_eq!(finding.mismatch().unwrap().working(), Some("7,520,000 × 0.0173"));
    let inputs =
        finding.related().iter().map(|input| &deal.text()[input.location().span().range()]);
    assert_eq!(inputs.collect::<Vec<_>>(), ["7520000", "0.0173"]);
}

#[test]
fn a_target_is_looked_up_only_in_an_noi_model_that_the_file_holds() {
    let closing = json!({ "uses": { "renovation": { "budget": 9, "expense_targeted": [{
        "label": "Meters", "amount": 9, "annual_savings": 3, "savings_begin": "2027-03",
        "targets": "utilities", "in_noi_model": true,
    }] } } });
    let beside = |head, model| {
        faults(&[("sources_uses", closing.clone()), (head, model)], "uses.renovation.")
    };
    assert_eq!(beside("valuation", json!({})), NONE);
    assert_eq!(
        beside("noi_model external=true", json!({ "external": { "parts": ["noi"] } })),
        NONE
    );
    assert_eq!(beside("noi_model", json!({})), ["CAPX-06 expense_targeted[0].targets"]);
}

#[test]
fn null_is_no_tax_basis_but_a_wrong_point_in_time() {
    assert_eq!(faults(&[("dcf", json!({ "returns": { "tax_basis": null } }))], ""), NONE);
    let loan = json!({ "point_in_time": null });
    assert_eq!(faults(&[("debt_structure", loan)], ""), ["DS-01 point_in_time"]);
}

#[test]
fn history_and_a_components_beds_are_not_read() {
    let roll = json!({ "occupied_beds": -1, "tenants": [{ "recovery_terms": { "rate": 1 } }] });
    assert_eq!(faults(&[("rent_roll superseded=true", roll)], ""), NONE);
    let component = json!({ "_role": "component", "occupied_beds": -1 });
    assert_eq!(faults(&[("rent_roll variant=dorm", component)], ""), NONE);
    let undated = json!({ "preleased_beds": 5 });
    let expected = ["BED-04 preleased_as_of", "BED-04 preleased_term_start"];
    assert_eq!(faults(&[("rent_roll", undated)], ""), expected);
}

#[test]
fn a_full_verification_reads_the_variants_that_validation_does_not() {
    let lease = json!({ "lc_original": 10, "lc_outstanding_balance": 11 });
    let deal = deal(&[
        ("rent_roll variant=flats", json!({ "_role": "primary" })),
        ("rent_roll variant=shops", json!({ "_role": "component", "tenants": [lease] })),
        ("debt_structure variant=bank", with(cap(json!({})), json!({ "_role": "senior" }))),
        ("debt_structure variant=mezz", cap(json!({ "strike_rate": 4.5 }))),
        ("debt_structure variant=note", cap(json!({ "post_expiration_assumption": "replace" }))),
        ("sources_uses variant=closing", json!({ "_role": "primary" })),
        (
            "sources_uses variant=draft",
            json!({ "uses": { "escrows": [{ "name": "tax", "monthly": 1 }] } }),
        ),
    ]);
    assert_eq!(findings(&deal), []);
    let report = uwmd_verify::verify(&deal, &Options::new());
    let outcome = |name: &str| {
        let check = report.checks().iter().find(|check| check.name() == name)?;
        assert_eq!(check.area(), Area::Audit);
        let codes: Vec<_> = check.findings().iter().map(|f| f.code().as_str()).collect();
        Some((check.verdict()?, codes))
    };
    assert_eq!(outcome("lease terms (shops)"), Some((Verdict::Failed, vec!["LSE-09"])));
    assert_eq!(outcome("rate cap (mezz)"), Some((Verdict::Failed, vec!["HDG-01"])));
    assert_eq!(outcome("rate cap (note)"), Some((Verdict::Unverifiable, vec!["UNCHECKED-05"])));
    assert_eq!(outcome("escrows (draft)"), Some((Verdict::Verified, vec![])));
    assert_eq!(outcome("rate cap (bank)"), None);
}
