//! The composition and packages suites of Format 1.1.

use serde_json::{Value, json};

use super::suites::{DEAL, codes, subset};
use super::{Run, Scenario};
use crate::error::{self, Result};

/// The SHA-256 of no bytes.
const EMPTY: &str = "sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855";

/// A record with its fragments. That it matches its inline twin takes two commands, and so is in
/// the `composition` tests of `uwmd-cli`.
pub(super) fn record(scenario: &Scenario) -> Result<Vec<Run>> {
    let mut run = Run::new("", "compose deal.uwx.md --json");
    run = run.migrating(DEAL, scenario.text("record.uwx.md")?);
    for path in error::list(&scenario.folder.join("parts"))? {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        run = run.migrating(&name, error::read(&path)?);
    }
    let expected = scenario.json("expected.json")?;
    let issues = json!([{ "code": expected["expected_code"] }]);
    Ok(vec![match (&expected["status"], &expected["section_remains_externalized"]) {
        (Value::Null, _) => run.expecting(codes("issue-codes"), expected),
        (status, Value::Null) => run.expecting(
            subset(None),
            json!({ "status": status, "externalized": expected["externalized"] }),
        ),
        (status, section) => run.expecting(
            subset(None),
            json!({ "status": status, "unresolved": [section], "issues": issues, "parts": [] }),
        ),
    }])
}

/// The graph of the old library call, as a package of empty files.
pub(super) fn composite(scenario: &Scenario) -> Result<Vec<Run>> {
    let (case, expected) = (scenario.json("case.json")?, scenario.json("expected.json")?);
    let list = |name: &str| case[name].as_array().into_iter().flatten();
    let members = list("members").map(|id| {
        json!({ "id": id, "path": id, "role": "source_note", "media_type": "text/plain", "sha256": EMPTY })
    });
    let links = list("links").map(|link| {
        let [to, from] = ["to", "from"].map(|end| link[end].as_str().unwrap_or_default());
        let mut link = json!({ "type": "contributes_to", "from": from, "to": to });
        if let Some(digest) = case["recordedDigests"].get(format!("{to}::{from}")) {
            link["digest"] = digest.clone();
        }
        link
    });
    let manifest = json!({
        "package_version": "1.0",
        "package_id": "case",
        "members": members.collect::<Vec<_>>(),
        "links": links.collect::<Vec<_>>(),
    });
    let bound = case.get("maxDepth").map(|most| format!("--max-depth {most}")).unwrap_or_default();
    let run = |label| {
        let run = Run::new(label, &format!("verify manifest.json --json {bound}"));
        let ids = list("members").filter_map(Value::as_str);
        ids.fold(run.with("manifest.json", &manifest), |run, id| run.with(id, ""))
    };
    let shape = ["status", "depth", "stale"].into_iter();
    let shape: Value = shape.filter_map(|name| Some((name, expected.get(name)?.clone()))).collect();
    let mut runs = vec![run("").expecting(subset(None), shape)];
    if expected.get("expected_code").is_some() {
        runs.push(run("code").expecting(codes("issue-codes"), &expected));
    }
    Ok(runs)
}

pub(super) fn manifest(scenario: &Scenario) -> Result<Vec<Run>> {
    let file = |ending| scenario.json(&format!("{}.{ending}.json", scenario.name));
    let (manifest, expected) = (file("manifest")?, file("expected")?);
    let run = Run::new("", "package list manifest.json --json").with("manifest.json", &manifest);
    Ok(vec![match expected.get("expected_codes") {
        Some(_) => run.expecting(codes("issue-codes"), expected),
        None => run.expecting(subset(None), json!({ "ok": true, "manifest": manifest })),
    }])
}

pub(super) fn in_rust(_: &Scenario) -> Result<Vec<Run>> {
    Ok(vec![Run::without_command("takes several commands: see the composition tests of uwmd-cli")])
}
