//! The market-data suite of Format 1.1.

use serde_json::{Value, json};

use super::suites::{DEAL, codes, subset};
use super::{Run, Scenario};
use crate::error::{self, Result};

const DATA: &str = "data.uwx.md";

fn judged(run: Run, expected: &Value, otherwise: Value) -> Vec<Run> {
    vec![match expected.get("expected_code") {
        Some(_) => run.expecting(codes("issue-codes"), expected),
        None => run.expecting(subset(None), otherwise),
    }]
}

pub(super) fn document(scenario: &Scenario) -> Result<Vec<Run>> {
    let run = Run::new("", "market-data validate data.uwx.md --json");
    let expected = scenario.json("expected.json")?;
    Ok(judged(run.migrating(DATA, scenario.text("doc.uwx.md")?), &expected, expected.clone()))
}

/// The old cascade went on to a default where the observation was stale; uwmd says that it is.
pub(super) fn selection(scenario: &Scenario) -> Result<Vec<Run>> {
    let (case, expected) = (scenario.json("case.json")?, scenario.json("expected.json")?);
    let [path, now] = ["field_path", "now"].map(|name| case[name].as_str().unwrap_or_default());
    let mut run = Run::new("", &format!("market-data select {path} --at {now} --json --from"));
    for file in error::list(&scenario.folder.join("docs"))? {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        run.line.push(name.to_string());
        run = run.migrating(&name, error::read(&file)?);
    }
    let is_stale = expected.get("step").is_some_and(|step| step != "market_data");
    let mut observation = json!({ "document_id": expected["selected_document_id"] });
    if let Some(value) = expected.get("value") {
        observation["value"] = value.clone();
    }
    let mut runs = judged(run, &expected, json!({ "observation": observation, "stale": is_stale }));
    runs.iter_mut().filter(|_| is_stale).for_each(|run| run.expect["exit_code"] = 3.into());
    Ok(runs)
}

/// The scenarios have no deal to promote into, and their digest is of no document.
pub(super) fn promotion(scenario: &Scenario) -> Result<Vec<Run>> {
    let (case, expected) = (scenario.json("case.json")?, scenario.json("expected.json")?);
    let path = case["field_path"].as_str().unwrap_or_default();
    let flags = "--from data.uwx.md --at 2026-07-01T00:00:00Z --json";
    let mut run = Run::new("", &format!("market-data promote deal.uwx.md {path} {flags}"))
        .with(DEAL, "---\nuw_version: \"3.0\"\nasset_class: multifamily\n---\n")
        .migrating(DATA, scenario.text("doc.uwx.md")?);
    let mut contains = vec![format!(
        r#"\"resolution\": \"market_data_accepted\",\n      \"confidence\": \"{}\""#,
        expected["confidence"].as_str().unwrap_or_default()
    )];
    if let Some(rationale) = case["rationale"].as_str() {
        run.line.extend(["--rationale", rationale].map(str::to_owned));
        contains.push(rationale.to_owned());
    }
    let phrases = json!({ "contains": contains, "lacks": ["user_input"] });
    Ok(vec![run.expecting(json!({ "kind": "phrases" }), phrases)])
}
