//! A schedule on cash dates, as a library call.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use uwmd_calc::cash_flow::{DayCount, xnpv};
use uwmd_parse::period::Period;
use uwmd_parse::{Date, Document, JsonFile, quantize};
use uwmd_verify::lease_up::{ProjectionPlan, project};

use crate::report::deal;

const SCHEDULE: &str = r#"{ "period_granularity": "quarterly", "schedule": [
    { "period": "2026-Q4", "rent_revenue": 0, "concessions": 0, "ti_lc_capex": -500, "net_cash_flow": -500 },
    { "period": "2027-Q1", "rent_revenue": 1100, "concessions": 0, "ti_lc_capex": 0, "net_cash_flow": 1100 }] }"#;

fn plan() -> ProjectionPlan {
    let dates = [("2026-Q4", "2026-12-31"), ("2027-Q1", "2027-12-31")]
        .map(|(period, date)| (Period::parse(period).unwrap(), Date::parse(date).unwrap()));
    ProjectionPlan::new("base", DayCount::from_id("actual/365f").unwrap(), dates)
}

#[test]
fn projected_flows_can_be_discounted() {
    let deal = deal("office", &[("lease_up_schedule variant=base", SCHEDULE)]);
    let flows = project(&deal, &plan()).unwrap().flows();
    let worth = xnpv(0.1, &flows, DayCount::from_id("actual/365f").unwrap()).unwrap();
    assert_eq!(quantize(worth, 2), 500.0);
}

#[test]
fn the_digest_covers_history_as_well() {
    let digest = |old_note: &str| {
        let old = ("lease_up_schedule variant=base superseded=true", old_note);
        let deal = deal("office", &[old, ("lease_up_schedule variant=base", SCHEDULE)]);
        let digest = project(&deal, &plan()).unwrap().source_digest();
        assert_eq!(digest, uwmd_integrity::envelope_digest(&deal));
        digest
    };
    assert_ne!(digest(r#"{ "model_type": "a" }"#), digest(r#"{ "model_type": "b" }"#));
}

/// The public scenarios share one deal, which the sample holds once.
#[test]
fn public_scenarios() {
    let suite = "../../../shared/corpus-3.0/conformance/lease-up-projection";
    let suite = Path::new(env!("CARGO_MANIFEST_DIR")).join(suite);
    let Ok(text) = fs::read_to_string(suite.join("missing-map/deal.uwx.md")) else {
        return println!("skipped: the public lease-up-projection data is not here");
    };
    let deal = Document::parse(text).unwrap();
    for scenario in ["same-day", "wrong-variant"] {
        let read = |file| fs::read_to_string(suite.join(scenario).join(file)).unwrap();
        let plan = ProjectionPlan::read(&JsonFile::parse(read("plan.json")).unwrap()).unwrap();
        let outcome = match project(&deal, &plan).map(|projection| json!(projection)) {
            Err(refusal) => json!({ "error_code": json!(refusal)["code"] }),
            Ok(output) => {
                let rows = output["series"]["series"].as_array().unwrap();
                let column = |name| rows.iter().map(|row| &row[name]).collect::<Vec<_>>();
                let variant = &output["source_variant"];
                json!({ "amounts": column("amount"), "dates": column("date"), "source_variant": variant })
            }
        };
        assert_eq!(outcome, serde_json::from_str::<Value>(&read("expected.json")).unwrap());
    }
}
