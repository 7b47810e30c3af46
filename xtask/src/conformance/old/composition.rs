//! The composition and packages suites of Format 1.1.

use serde_json::{Value, json};

use super::suites::{DEAL, codes, subset};
use super::{Run, Scenario};
use crate::conformance::project::rows;
use crate::error::{self, Result};

/// The SHA-256 of no bytes.
const EMPTY: &str = "sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855";

/// A record with its fragments, which must have the digest of its inline twin.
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
        (status, Value::Null) => {
            let sections = &expected["externalized"];
            let whole =
                json!({ "status": status, "externalized": sections, "semantic_digest": "" });
            run.migrating("inline.uwx.md", scenario.text("inline.uwx.md")?)
                .after("compose inline.uwx.md --json", &[("expected", "/semantic_digest")])
                .expecting(subset(None), whole)
        }
        (status, section) => run.expecting(
            subset(None),
            json!({ "status": status, "unresolved": [section], "issues": issues, "parts": [] }),
        ),
    }])
}

/// A record's Lite projection is that of its inline twin.
pub(super) fn projection(scenario: &Scenario) -> Result<Vec<Run>> {
    let line = |deal| format!("convert {deal} --to lite --stdout --json");
    let run = Run::new("twin", &line(DEAL))
        .migrating(DEAL, scenario.text("record.uwx.md")?)
        .migrating("inline.uwx.md", scenario.text("inline.uwx.md")?)
        .after(&line("inline.uwx.md"), &[("expected", "/content")]);
    Ok(vec![run.expecting(subset(None), json!({ "content": "" }))])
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

/// The ancestors of the old library call, as a package. Each is linked to one that is a level
/// nearer to the deal.
pub(super) fn inherit(scenario: &Scenario) -> Result<Vec<Run>> {
    let (case, expected) = (scenario.json("case.json")?, scenario.json("expected.json")?);
    let path = case["field_path"].as_str().unwrap_or_default();
    let (section, field) = path.split_once('.').unwrap_or_default();
    let mut deals = vec![("deal", deal("deal", "property", json!({}), true))];
    let (ancestors, mut links) = (rows(&case["inherited"]), Vec::new());
    for ancestor in ancestors {
        let id = ancestor["document_id"].as_str().unwrap_or_default();
        let shared = json!({ field: ancestor["values"][path] });
        deals.push((id, deal(id, &format!("{section} shared=true"), shared, true)));
        let distance = |it: &Value| it["distance"].as_u64().unwrap_or_default();
        let below = ancestors.iter().find(|it| distance(it) + 1 == distance(ancestor));
        links.push((below.and_then(|it| it["document_id"].as_str()).unwrap_or("deal"), id));
    }
    let run = package(&deals, &links);
    Ok(vec![match expected.get("expected_error") {
        Some(_) => run
            .expecting(codes("issue-codes"), json!({ "expected_code": "COMP-AMBIGUOUS-INHERIT" })),
        None => run.expecting(subset(None), json!({ "inherited": { "deal": [expected] } })),
    }])
}

/// The members of the old library call, as a package. One that is to fail has a faulty `_meta`.
pub(super) fn rollup(scenario: &Scenario) -> Result<Vec<Run>> {
    let (case, mut expected) = (scenario.json("case.json")?, scenario.json("expected.json")?);
    let over = case["aggregates"][0]["over"].as_str().unwrap_or_default();
    let (section, field) = over.split_once('.').unwrap_or_default();
    let totals = json!({ "aggregates": case["aggregates"] });
    let mut deals = vec![("fund", deal("fund", "portfolio_rollup", totals, true))];
    for member in rows(&case["members"]) {
        let id = member["document_id"].as_str().unwrap_or_default();
        let is_sound = member["verdict"] == "verified";
        deals.push((id, deal(id, section, json!({ field: member["value"] }), is_sound)));
    }
    if expected["decided_before_arithmetic"] == true {
        expected["expected_code"] = "PART-06".into();
    }
    let links: Vec<_> = deals[1..].iter().map(|&(id, _)| (id, "fund")).collect();
    Ok(vec![package(&deals, &links).expecting(codes("issue-codes"), expected)])
}

/// A deal of one block, whose fence has `head` after `uw:section=`.
fn deal(id: &str, head: &str, mut block: Value, is_sound: bool) -> String {
    block["_meta"] = json!({
        "section": head.split(' ').next(),
        "provenance": { "source": "manual", "actor": "runner", "timestamp": "2026-01-15T10:00:00Z" },
        "quality": { "confidence": "high", "human_review_required": false },
        "lifecycle": { "revision": if is_sound { 1 } else { -1 }, "superseded": false },
    });
    let frontmatter = format!("uw_version: \"3.0\"\ndeal_id: {id}\nasset_class: multifamily");
    format!("---\n{frontmatter}\n---\n\n```json uw:section={head}\n{block:#}\n```\n")
}

/// Verifies these deals, each by its id, as a package with these `contributes_to` links.
fn package(deals: &[(&str, String)], links: &[(&str, &str)]) -> Run {
    let members = deals.iter().map(|(id, _)| {
        let (path, media_type) = (format!("{id}.uwx.md"), "text/vnd.uwmd.extended+markdown");
        json!({ "id": id, "path": path, "role": "underwriting", "media_type": media_type })
    });
    let links =
        links.iter().map(|(from, to)| json!({ "type": "contributes_to", "from": from, "to": to }));
    let manifest = json!({
        "package_version": "1.0",
        "members": members.collect::<Vec<_>>(),
        "links": links.collect::<Vec<_>>(),
    });
    let run = Run::new("", "verify pkg/manifest.json --json").with("pkg/manifest.json", manifest);
    let run = deals.iter().fold(run, |run, (id, text)| run.with(&format!("pkg/{id}.uwx.md"), text));
    run.after("package manifest pkg --id case", &[])
}
