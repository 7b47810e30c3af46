//! Every member of a sound deal is spoilt in turn, and each time the deal must be refused there.

use serde_json::{Value as Json, json};
use uwmd_parse::Finding;

use crate::{cap, deal, findings};

const SECTIONS: [&str; 5] = ["rent_roll", "noi_model", "debt_structure", "sources_uses", "dcf"];

/// The payloads of `SECTIONS`, holding only what these rules read.
fn sound() -> Json {
    json!([
        {
            "as_of_date": "2026-10-01", "occupied_beds": 380, "preleased_beds": 250,
            "preleased_as_of": "2027-02-01", "preleased_term_start": "2027-08-20",
            "tenants": [{
                "termination_option": {
                    "earliest_date": "2028-03-01", "notice_months": 9, "penalty": 85_000,
                    "penalty_includes": ["fee"],
                },
                "co_tenancy_clause": true,
                "co_tenancy_details": {
                    "trigger": "both", "named_cotenants": ["Grocer"], "occupancy_threshold": 0.65,
                    "remedy": "alternate_rent", "remedy_value": 90_000, "cure_period_months": 6,
                },
                "ti_allowance_original": 50_000, "ti_outstanding_balance": 20_000,
                "recovery_terms": {
                    "method": "fixed_stop", "pro_rata_share": 0.125, "share_basis": "nra",
                    "base_year": 2025, "expense_stop_per_sqft": 7.5, "fixed_recovery_annual": 0,
                    "admin_fee_pct": 0.1, "gross_up_pct": 0.95, "recoverable_pool": ["insurance"],
                    "cap": { "pct": 0.04, "over": "prior_year", "accumulation": "compounding" },
                },
                "recovery_true_up": [{
                    "period_start": "2025-01-01", "period_end": "2025-12-31",
                    "pool_actual": 640_002,
                    "tenant_share_uncapped": 80_000.25, "tenant_share_capped": 78_000,
                    "estimated_billed": 79_500.5, "true_up_amount": -1500.5,
                    "settlement": "credited",
                }],
            }],
        },
        { "expenses": { "real_estate_taxes": {
            "value": 130_000,
            "reassessment": {
                "trigger": "sale", "value_basis": 9_400_000, "assessment_ratio": 0.8,
                "assessed_value": 7_520_000, "millage_rate": 0.0173, "indicated_tax": 130_096,
                "round_to_decimals": -3,
            },
            "abatement": {
                "kind": "freeze", "stabilized_period": "Y2",
                "schedule": [{ "period": "Y2", "full_tax": 150_000, "abated_tax": 130_000 }],
            },
        } } },
        cap(json!({ "premium": 110_000 })),
        { "uses": {
            "escrows": [{ "name": "other", "label": "Roof", "upfront": 5000, "monthly": 100 }],
            "renovation": {
                "budget": 900_000, "contingency": 90_000, "contingency_used": 25_000,
                "contingency_remaining": 65_000, "drawn_to_date": 410_000,
                "as_of_date": "2026-10-31",
                "expense_targeted": [{
                    "label": "Appeal", "amount": 70_000, "targets": "real_estate_taxes",
                    "annual_savings": 24_000, "savings_begin": "Y2", "in_noi_model": false,
                    "simple_payback_years": 2.9167,
                }],
            },
        } },
        {
            "returns": { "tax_basis": "after_tax" },
            "exit_analysis": { "terminal_tax": {
                "trigger": "sale", "value_basis": 11_000_000, "assessment_ratio": 0.8,
                "assessed_value": 8_800_000, "millage_rate": 0.0173, "indicated_tax": 152_240,
                "in_exit_noi": true,
            } },
        },
    ])
}

/// The JSON pointer of every scalar under `value`.
fn leaves(value: &Json, pointer: &str) -> Vec<String> {
    let below = |step: String, child| leaves(child, &format!("{pointer}/{step}"));
    match value {
        Json::Object(map) => map.iter().flat_map(|(k, v)| below(k.clone(), v)).collect(),
        Json::Array(list) => {
            list.iter().zip(0..).flat_map(|(v, i)| below(format!("{i}"), v)).collect()
        }
        _ => vec![pointer.to_owned()],
    }
}

fn check(payloads: &Json) -> (String, Vec<Finding>) {
    let blocks: Vec<_> = SECTIONS.into_iter().zip(payloads.as_array().unwrap().clone()).collect();
    let deal = deal(&blocks);
    (deal.text().to_owned(), findings(&deal))
}

/// Whether, with `value` at `pointer`, a finding shows the line that changed or the list there.
fn is_caught(pointer: &str, value: Json) -> bool {
    let mut spoilt = sound();
    *spoilt.pointer_mut(pointer).unwrap() = value;
    let ((before, _), (after, found)) = (check(&sound()), check(&spoilt));
    let line = before.lines().zip(after.lines()).position(|(a, b)| a != b).unwrap() + 1;
    let shown = if pointer.ends_with("named_cotenants/0") { line - 1 } else { line };
    let mut places = found.iter().flat_map(|finding| {
        finding.location().into_iter().chain(finding.related().iter().map(|r| r.location()))
    });
    places.any(|place| place.line() == shown)
}

#[test]
fn a_member_of_the_wrong_type_is_never_skipped() {
    let sound = sound();
    assert_eq!(check(&sound).1, []);
    for pointer in leaves(&sound, "") {
        let wrong = match sound.pointer(&pointer).unwrap() {
            Json::String(_) => json!(7),
            other => json!(other.to_string()),
        };
        assert!(is_caught(&pointer, wrong), "{pointer}");
    }
}

#[test]
fn a_figure_in_an_identity_cannot_move() {
    const TIED: &str = "pro_rata_share pool_actual tenant_share_uncapped tenant_share_capped \
        estimated_billed true_up_amount value value_basis assessment_ratio assessed_value \
        millage_rate indicated_tax abated_tax contingency contingency_used contingency_remaining \
        amount annual_savings simple_payback_years";
    let sound = sound();
    let is_tied =
        |pointer: &String| TIED.split(' ').any(|name| pointer.ends_with(&format!("/{name}")));
    let tied: Vec<_> = leaves(&sound, "").into_iter().filter(is_tied).collect();
    assert_eq!(tied.len(), 24);
    for pointer in tied {
        let figure = sound.pointer(&pointer).unwrap().as_f64().unwrap();
        for factor in [0.95, 1.05, 10.0, 0.1] {
            assert!(is_caught(&pointer, json!(figure * factor)), "{pointer} × {factor}");
        }
    }
}
