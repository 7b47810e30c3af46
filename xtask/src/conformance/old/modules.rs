//! The modules suite of Format 1.1. Each manifest is made to ask for today's versions and tier.

use serde_json::json;

use super::suites::{codes, subset};
use super::{Run, Scenario};
use crate::error::Result;

pub(super) fn manifest(scenario: &Scenario) -> Result<Vec<Run>> {
    let file = |ending| format!("{}.{ending}.json", scenario.name);
    let mut manifest = scenario.json(&file("module"))?;
    if let Some(members) = manifest.as_object_mut() {
        members.remove("requires_tier");
        members.insert("requires_conformance".into(), "verifier".into());
        members.insert("requires_protocol".into(), "^4.0.0".into());
        members.insert("requires_format".into(), "^3.0".into());
    }
    let run = Run::new("", "module check module.json --json").with("module.json", manifest);
    Ok(vec![if scenario.has(&file("expected")) {
        run.expecting(codes("issue-codes"), scenario.text(&file("expected"))?)
    } else {
        run.expecting(subset(None), json!({ "ok": true }))
    }])
}
