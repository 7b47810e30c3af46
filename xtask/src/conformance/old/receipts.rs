//! The receipts suite of Format 1.1.

use serde_json::{Value, json};

use super::suites::{DEAL, codes, subset};
use super::{Run, Scenario, outline};
use crate::error::Result;

const SUMMARY: &str = "deal.uw.md";
const RECEIPT: &str = "receipt.json";

/// A run of `line` on the scenario's deal, whose name takes the place of `DEAL`.
fn on_deal(scenario: &Scenario, label: &str, line: &str) -> Result<Run> {
    let name = if scenario.has(DEAL) { DEAL } else { SUMMARY };
    Ok(Run::new(label, &line.replace("DEAL", name)).migrating(name, scenario.text(name)?))
}

/// Supplies what the metrics of Format 1.1 assumed, and those of 3.0 ask for. A summary has no
/// place for it.
fn completed(scenario: &Scenario, run: Run) -> Result<Run> {
    if !scenario.has(DEAL) {
        return Ok(run);
    }
    let old = outline::of(&scenario.text(DEAL)?);
    let blocks = old["blocks"].as_array().into_iter().flatten();
    let equity = blocks.filter_map(|block| block.pointer("/payload/sources/equity_sponsor"));
    let run = run.supplying("debt_structure.ltv_basis", "purchase-price");
    Ok(equity.fold(run, |run, amount| {
        run.after(&format!("set {DEAL} sources_uses.equity_metrics.equity_total {amount}"), &[])
    }))
}

/// One run for each result. A summary's digest carries over too; a full deal's does not.
pub(super) fn issue(scenario: &Scenario) -> Result<Vec<Run>> {
    let (expected, mut runs) = (scenario.json("expected-receipt.json")?, Vec::new());
    for result in expected["computation"]["results"].as_array().into_iter().flatten() {
        let id = result["calc_id"].as_str().unwrap_or_default();
        let run = completed(scenario, on_deal(scenario, id, "receipt DEAL")?)?;
        runs.push(run.expecting(subset(Some("receipt-results")), json!({ id: result["value"] })));
    }
    if scenario.has(SUMMARY) {
        let subject = json!({ "subject": expected["subject"] });
        runs.push(on_deal(scenario, "subject", "receipt DEAL")?.expecting(subset(None), subject));
    }
    Ok(runs)
}

pub(super) fn refuse(scenario: &Scenario) -> Result<Vec<Run>> {
    let error = json!({ "error": { "code": scenario.json("expected.json")?["expected_code"] } });
    Ok(vec![on_deal(scenario, "", "receipt DEAL --json")?.expecting(subset(None), error)])
}

/// The old receipt gains what Receipt 1.1 requires, and the names of today's engine and pack. One
/// for a full deal also takes the migrated deal's digest. Its results stay as they were.
pub(super) fn verify(scenario: &Scenario) -> Result<Vec<Run>> {
    let mut receipt = scenario.json(RECEIPT)?;
    receipt["receipt_version"] = Value::from("1.1");
    receipt["computation"]["rule_set"] = Value::from("3.0");
    let line = "verify-receipt receipt.json DEAL --builtin-packs --inputs inputs.json --json";
    let inputs =
        if scenario.has("inputs.json") { scenario.json("inputs.json")? } else { json!({}) };
    let run = on_deal(scenario, "", line)?.with(RECEIPT, receipt).with("inputs.json", inputs);
    let mut renewed =
        vec!["/computation/engine", "/computation/engine_version", "/computation/pack_version"];
    renewed.extend(scenario.has(DEAL).then_some("/subject"));
    let renewed: Vec<_> = renewed.into_iter().map(|pointer| (RECEIPT, pointer)).collect();
    let issuing = format!("receipt {}", if scenario.has(DEAL) { DEAL } else { SUMMARY });
    let run = completed(scenario, run)?.after(&issuing, &renewed);
    Ok(vec![run.expecting(codes("receipt-verification"), scenario.text("expected-verdict.json")?)])
}
