use uwmd_meta::cash::{closed_series_findings, series_findings};
use uwmd_parse::Finding;

use crate::deal;

fn fields<'a>(findings: &'a [Finding], code: &str) -> Vec<&'a str> {
    findings.iter().filter(|f| f.code() == code).map(|f| f.field().unwrap()).collect()
}

#[test]
fn wf_16_keeps_the_order_that_the_protocol_fixes() {
    let shuffled = r#"{
      "stated_schedule": [
        7,
        { "b": 1, "by_tier": [{ "x": 1, "gp": "1", "lp": true, "tier": 0.5 }, null, {}], "a": 1,
          "date": "2026-01-01\n" },
        { "date": "2026-13-45", "by_tier": {} }
      ],
      "stated_outcomes": {
        "é": 1, "Z": 1, "clawback_amount": [], "promote_total": "1", "gp": [],
        "lp": { "irr": 1, "xirr": "1", "moic": -1, "contributions": -5 }
      },
      "clawback": { "note": 1, "floor_multiple": 1, "floor_rate": 0, "basis": "lookback" }
    }"#;
    let deal = deal(&[
        ("distribution_waterfall variant=upside", r#"{ "clawback": [], "stated_outcomes": 1 }"#),
        ("distribution_waterfall variant=old superseded=true", r#"{ "stated_schedule": 1 }"#),
        ("distribution_waterfall variant=base", shuffled),
    ]);
    let validation = uwmd_verify::validation::validate(&deal, &uwmd_verify::Options::new());
    assert_eq!(
        fields(validation.issues(), "WF-16"),
        [
            "clawback.floor_rate",
            "clawback.floor_multiple",
            "clawback.note",
            "stated_outcomes.lp.moic",
            "stated_outcomes.lp.xirr",
            "stated_outcomes.lp.irr",
            "stated_outcomes.gp",
            "stated_outcomes.promote_total",
            "stated_outcomes.clawback_amount",
            "stated_outcomes.Z",
            "stated_outcomes.é",
            "stated_schedule[0]",
            "stated_schedule[1].date",
            "stated_schedule[1].by_tier[0].tier",
            "stated_schedule[1].by_tier[0].lp",
            "stated_schedule[1].by_tier[0].gp",
            "stated_schedule[1].by_tier[0].x",
            "stated_schedule[1].by_tier[1]",
            "stated_schedule[1].by_tier[2].tier",
            "stated_schedule[1].a",
            "stated_schedule[1].b",
            "stated_schedule[2].by_tier",
            "stated_outcomes",
        ]
    );
}

#[test]
fn content_in_other_files_is_no_fault_but_content_beside_the_marker_is_checked() {
    let parts = r#"{ "external": { "parts": ["rows"] } }"#;
    let waterfall = r#"{ "cash_flow_ref": { "variant": "base" }, "equity_split": { "lp": 1, "gp": 0 },
      "tiers": [{ "type": "split", "lp_share": 1, "gp_share": 0 }] }"#;
    let deal = deal(&[
        ("cash_flow_series variant=base external=true", parts),
        ("cash_flow_series variant=inline external=true", r#"{ "series": [] }"#),
        ("distribution_waterfall", waterfall),
        ("distribution_waterfall variant=other external=true", parts),
        ("reserve_accounts external=true", parts),
    ]);
    let validation = uwmd_verify::validation::validate(&deal, &uwmd_verify::Options::new());
    let codes = validation.issues().iter().map(|finding| finding.code().as_str());
    let ours =
        codes.filter(|code| ["CF-", "WF-", "RSV-"].iter().any(|family| code.starts_with(family)));
    assert_eq!(ours.collect::<Vec<_>>(), ["CF-02"]);
}

#[test]
fn a_bad_row_hides_nothing_after_it_and_only_a_binding_closes_rows() {
    let deal = deal(&[(
        "cash_flow_series",
        r#"{ "series": [
          { "date": "2026-06-01", "amount": -1, "memo": "x", "label": 4 },
          { "date": "2026-6-2", "amount": null },
          [],
          { "date": "2026-05-31", "amount": 1 }
        ] }"#,
    )]);
    let block = deal.current("cash_flow_series").next().unwrap();
    let (open, closed) = (series_findings(block), closed_series_findings(block));
    assert_eq!(fields(&open, "CF-01"), ["series[1].date", "series[1].amount", "series[2]"]);
    assert_eq!(fields(&open, "CF-02"), ["series[3].date"]);
    assert_eq!(fields(&closed, "CF-01")[3..], ["series[0].label", "series[0].memo"]);
}
