//! The Lite suite of Format 1.1. Each summary gains the `uw_version` that Lite 3 now requires.

use serde_json::{Value, json};

use super::suites::subset;
use super::{Run, Scenario, outline};
use crate::error::Result;

const DECLARATION: &str = "uw_version: \"3.0\"\n";

/// The text with the declaration after the first `line`.
fn declared(text: &str, line: &str) -> String {
    text.replacen(line, &format!("{line}{DECLARATION}"), 1)
}

fn convert(label: &str, summary: &str, to: &str) -> Run {
    Run::new(label, &format!("convert deal.uw.md --to {to} --stdout --json"))
        .with("deal.uw.md", declared(summary, "---\n"))
}

fn project(label: &str, deal: String) -> Run {
    Run::new(label, "convert deal.uwx.md --to lite --stdout --json").migrating("deal.uwx.md", deal)
}

fn content() -> Value {
    json!({ "kind": "json-field-text", "field": "content" })
}

pub(super) fn fixture(scenario: &Scenario) -> Result<Vec<Run>> {
    let file = |ending: &str| format!("../expected/{}.{ending}", scenario.name);
    let summary = scenario.text(&format!("{}.uw.md", scenario.name))?;
    let rendered = declared(&scenario.text(&file("rendered.uw.md"))?, "---\n");
    let digest = json!({ "digest": scenario.text(&file("digest.txt"))?.trim() });

    // The defaults had `uw_version`, which Lite 3 now forbids; warnings are each tool's words.
    let without = |mut report: Value, name: &str| {
        report.as_object_mut().map(|members| members.remove(name));
        report
    };
    let compilation = without(scenario.json(&file("compile.json"))?["report"].take(), "defaults");
    let projection = without(scenario.json(&file("projection.json"))?, "warnings");

    let deal = scenario.text(&file("uwx.md"))?;
    let [old, new] = [&summary, &declared(&summary, "---\n")].map(|text| json!(text).to_string());
    let compiled = outline::of(&deal.replace(&old, &new));
    let projected = declared(&scenario.text(&file("projected.uw.md"))?, "uw_lite_version: 1.0\n");
    Ok(vec![
        convert("rendering", &summary, "lite").expecting(content(), rendered),
        convert("digest", &summary, "lite").expecting(subset(None), digest),
        convert("compilation", &summary, "uwx")
            .expecting(subset(None), json!({ "compilation": compilation })),
        convert("deal", &summary, "uwx").expecting(subset(Some("deal-outline")), compiled),
        project("omissions", deal.clone())
            .expecting(subset(None), json!({ "projection": projection })),
        project("projection", deal).expecting(content(), projected),
    ])
}

pub(super) fn refused(scenario: &Scenario) -> Result<Vec<Run>> {
    let summary = scenario.text(&format!("{}.uw.md", scenario.name))?;
    let mut codes =
        scenario.json(&format!("{}.expected.json", scenario.name))?["expected_codes"].take();
    if let Some(codes) = codes.as_array_mut().filter(|_| !summary.starts_with("---")) {
        // A file with no frontmatter has no place for the declaration.
        codes.push("UNSUPPORTED_FORMAT_VERSION".into());
    }
    let findings = codes.as_array().into_iter().flatten().map(|code| json!({ "code": code }));
    let baseline = json!({ "ok": false, "findings": Vec::from_iter(findings) });
    Ok(vec![convert("", &summary, "uwx").expecting(subset(None), baseline)])
}

/// Each summary of a group has the digest of the group's first.
pub(super) fn equivalence(scenario: &Scenario) -> Result<Vec<Run>> {
    let mut runs = Vec::new();
    for group in scenario.json("equivalence.json")?["groups"].as_array().into_iter().flatten() {
        let names = group["fixtures"].as_array().into_iter().flatten().filter_map(Value::as_str);
        let first = names.clone().next().unwrap_or_default();
        let digest = scenario.text(&format!("expected/{first}.digest.txt"))?;
        for name in names {
            let run = convert(name, &scenario.text(&format!("fixtures/{name}.uw.md"))?, "lite");
            runs.push(run.expecting(subset(None), json!({ "digest": digest.trim() })));
        }
    }
    Ok(runs)
}

pub(super) fn externalized(scenario: &Scenario) -> Result<Vec<Run>> {
    let expected = scenario.json("expected.json")?;
    let (sections, lossy) = (&expected["externalized_sections"], &expected["lossy"]);
    let baseline = json!({ "projection": { "externalized_sections": sections, "lossy": lossy } });
    Ok(vec![project("", scenario.text("record.uwx.md")?).expecting(subset(None), baseline)])
}
