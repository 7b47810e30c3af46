//! How each suite of Format 1.1 is run. To add one, add a row and its function.

use serde_json::{Map, Value, json};

use super::{Run, Scenario, Suite, composition, outline};
use crate::error::Result;

const fn suite(
    name: &'static str,
    folder: &'static str,
    ending: Option<&'static str>,
    runs: fn(&Scenario) -> Result<Vec<Run>>,
) -> Suite {
    Suite { name, folder, ending, runs }
}

pub(super) const SUITES: &[Suite] = &[
    suite("documents", "tier-1-reader/fixtures", Some(".uw.md"), document),
    suite("documents", "tier-1-reader/malformed", Some(".uw.md"), malformed),
    suite("editor", "tier-2-editor/fixtures", None, edit),
    suite("calc", "tier-3-calc-host/fixtures", None, calc),
    suite("calc", "tier-3-calc-host/refinement", None, dependency_graph),
    suite("agent", "tier-4-agent-host/fixtures", None, live_agent),
    suite("agent", "tier-4-agent-host/profile", None, profiles),
    suite("agent", "tier-4-agent-host/replay", None, replay),
    suite("capital-stack", "capital-stack", None, capital_stack),
    suite("lite", "lite/fixtures", Some(".uw.md"), super::lite::fixture),
    suite("lite", "lite/malformed", Some(".uw.md"), super::lite::refused),
    suite("lite", "lite/compile", Some(".uw.md"), super::lite::refused),
    suite("lite", "lite", Some(".json"), super::lite::equivalence),
    suite("lite", "composition/lite-projection", None, super::lite::externalized),
    suite("composition", "composition/resolve", None, composition::record),
    suite("composition", "composition/unresolved", None, composition::record),
    suite("composition", "composition/reject", None, composition::record),
    suite("composition", "composition/composite", None, composition::composite),
    suite("composition", "composition/inherit", None, composition::inherit),
    suite("composition", "composition/rollup", None, composition::rollup),
    suite("composition", "composition/lite-projection", None, composition::projection),
    suite("market-data", "market-data/valid", None, super::market::document),
    suite("market-data", "market-data/reject", None, super::market::document),
    suite("market-data", "market-data/resolve", None, super::market::selection),
    suite("market-data", "market-data/promote", None, super::market::promotion),
    suite("modules", "modules/accept", Some(".module.json"), super::modules::manifest),
    suite("modules", "modules/reject", Some(".module.json"), super::modules::manifest),
    suite("receipts", "receipts/issue", None, super::receipts::issue),
    suite("receipts", "receipts/refuse", None, super::receipts::refuse),
    suite("receipts", "receipts/verify", None, super::receipts::verify),
    suite("packages", "packages/accept", Some(".manifest.json"), composition::manifest),
    suite("packages", "packages/reject", Some(".manifest.json"), composition::manifest),
];

pub(super) const DEAL: &str = "deal.uwx.md";

pub(super) fn subset(projection: Option<&str>) -> Value {
    json!({ "kind": "json-subset", "project": projection })
}

pub(super) fn codes(projection: &str) -> Value {
    json!({ "kind": "verdict-codes", "project": projection })
}

/// The old parse baseline's frontmatter and payloads carry over; its `_meta` does not.
fn document(scenario: &Scenario) -> Result<Vec<Run>> {
    let (name, deal) = (&scenario.name, scenario.text(&format!("{}.uw.md", scenario.name))?);
    let mut parsed = scenario.json(&format!("../expected/{name}.parsed.json"))?;
    if let Some(frontmatter) = parsed["frontmatter"].as_object_mut() {
        frontmatter.retain(|key, _| !outline::UNSETTLED.contains(&key.as_str()));
    }
    let content = |block: &Value| json!({ "content": outline::payload(&block["content"]) });
    let section = |section: &Value| match section.get("annotation") {
        Some(_) => content(section),
        None => each_member(section, content),
    };
    let sections = each_member(&parsed["sections"], section);
    let baseline = json!({ "frontmatter": parsed["frontmatter"], "sections": sections });
    let mut runs = vec![Run::new("parse", "parse deal.uwx.md").expecting(subset(None), baseline)];
    for (format, ending, capability) in
        [("summary", "md", "render-summary"), ("chat", "txt", "render-chat")]
    {
        let text = scenario.text(&format!("../expected/{name}.rendered-{format}.{ending}"))?;
        let run = Run::new(capability, &format!("render deal.uwx.md --format {format}"));
        runs.push(run.needing(capability).expecting(json!({ "kind": "text" }), text));
    }
    Ok(runs.into_iter().map(|run| run.migrating(DEAL, deal.clone())).collect())
}

fn each_member(object: &Value, change: impl Fn(&Value) -> Value) -> Value {
    let members = object.as_object().into_iter().flatten();
    Map::from_iter(members.map(|(name, value)| (name.clone(), change(value)))).into()
}

fn malformed(scenario: &Scenario) -> Result<Vec<Run>> {
    let file = |ending| format!("{}.{ending}", scenario.name);
    let (deal, expected) = (scenario.text(&file("uw.md"))?, scenario.json(&file("expected.json"))?);
    let code = expected["expected_codes"][0].as_str().unwrap_or_default();
    let run = match code.split('-').next() {
        // Migration itself must find a broken chain, since it would otherwise hide it.
        Some("INT") => Run::new("", "migrate old.md --json").with("old.md", deal),
        Some("POL") => {
            let built_in = json!([{ "source_pattern": "agent/*", "authority": "either", "supersede_on_edit": true }]);
            let own = file("policies.json");
            Run::new("", "verify deal.uwx.md --policies policies.json --json")
                .with(
                    "policies.json",
                    if scenario.has(&own) { scenario.json(&own)? } else { built_in },
                )
                .migrating(DEAL, deal)
        }
        _ => Run::new("", "validate deal.uwx.md --json").migrating(DEAL, deal),
    };
    Ok(vec![run.expecting(codes("issue-codes"), expected)])
}

/// The members of an edit's context and options, and the flag of each.
const EDIT_FLAGS: [(&str, &str); 8] = [
    ("actor", "--actor"),
    ("source", "--source"),
    ("confidence", "--confidence"),
    ("agentId", "--agent-id"),
    ("agentVersion", "--agent-version"),
    ("parentHash", "--parent-hash"),
    ("integrity", "--integrity"),
    ("maintainGaps", "--maintain-gaps"),
];

fn edit(scenario: &Scenario) -> Result<Vec<Run>> {
    let mut run = Run::new("", "edit deal.uwx.md operation.json --json")
        .needing("edit-supersede")
        .migrating(DEAL, scenario.text("before.uw.md")?)
        .with("operation.json", scenario.text("operation.json")?);
    for file in ["context.json", "options.json"].into_iter().filter(|file| scenario.has(file)) {
        let settings = scenario.json(file)?;
        for (name, flag) in EDIT_FLAGS {
            match &settings[name] {
                Value::String(value) => run.line.extend([flag.to_owned(), value.clone()]),
                Value::Bool(true) => run.line.push(flag.to_owned()),
                _ => {}
            }
        }
    }
    Ok(vec![if scenario.has("expected-error.json") {
        let code = &scenario.json("expected-error.json")?["code"];
        run.expecting(subset(None), json!({ "error": { "code": code } }))
    } else {
        run.expecting(subset(Some("deal-outline")), outline::of(&scenario.text("after.uw.md")?))
    }])
}

fn calc(scenario: &Scenario) -> Result<Vec<Run>> {
    let run = Run::new("", "calc deal.uwx.md calc.json --json")
        .migrating(DEAL, scenario.text("deal.uw.md")?)
        .with("calc.json", scenario.text("calc.json")?);
    Ok(vec![run.expecting(subset(None), scenario.text("expected-result.json")?)])
}

fn dependency_graph(_: &Scenario) -> Result<Vec<Run>> {
    Ok(vec![Run::without_command(
        "a library call; see `the_public_graph_has_its_maps` in uwmd-calc's tests",
    )])
}

fn live_agent(_: &Scenario) -> Result<Vec<Run>> {
    Ok(vec![Run::without_command("needs a live model")])
}

fn profiles(scenario: &Scenario) -> Result<Vec<Run>> {
    let baseline = json!({ "profiles": scenario.json("expected-layer-profiles.json")? });
    Ok(vec![
        Run::new("", "layers --json").needing("edit-supersede").expecting(subset(None), baseline),
    ])
}

/// A log entry's id and duration are each host's own, and ours lists only inputs that exist.
fn replay(scenario: &Scenario) -> Result<Vec<Run>> {
    let agent = scenario.json("scenario.json")?["agent_id"].as_str().unwrap_or_default().to_owned();
    let cassette = scenario.json("cassette.json")?;
    let at = cassette["recorded_at"].as_str().unwrap_or_default();
    let flags = format!("--layer {agent} --replay cassette.json --actor system --at {at} --json");
    let run = Run::new("", &format!("agent deal.uwx.md {flags}"))
        .needing("edit-supersede")
        .migrating(DEAL, scenario.text("before.uwx.md")?)
        .with("cassette.json", scenario.text("cassette.json")?);
    let mut baseline = outline::of(&scenario.text("after.uwx.md")?);
    let blocks = baseline["blocks"].as_array_mut().into_iter().flatten();
    for entry in blocks.filter_map(|block| block.pointer_mut("/payload/entries/0")?.as_object_mut())
    {
        entry.retain(|name, _| !["entry_id", "duration_ms", "input_sections"].contains(&&**name));
    }
    Ok(vec![run.expecting(subset(Some("deal-outline")), baseline)])
}

/// Each scenario has its own files. A stack of Format 1.1 is the one at closing, which a person
/// must now say.
fn capital_stack(scenario: &Scenario) -> Result<Vec<Run>> {
    let at_closing = |run: Run| run.supplying("capital_stack.point_in_time", "closing");
    let validate = |label: &str, file: &str, baseline: Value| -> Result<Run> {
        let run =
            Run::new(label, "validate deal.uwx.md --json").migrating(DEAL, scenario.text(file)?);
        Ok(run.expecting(codes("issue-codes"), baseline))
    };
    if scenario.has("expected-metrics.json") {
        let metrics = scenario.json("expected-metrics.json")?["metrics"].take();
        let deal = scenario.text("deal.uw.md")?;
        let one = |(id, value): (&String, &Value)| {
            Run::new(id, "receipt deal.uwx.md")
                .migrating(DEAL, deal.clone())
                .supplying("debt_structure.ltv_basis", "purchase-price")
                .expecting(subset(Some("receipt-results")), json!({ id: value }))
        };
        return Ok(metrics.as_object().into_iter().flatten().map(one).collect());
    }
    let expected = scenario.json("expected.json")?;
    if scenario.has("mismatch.uw.md") {
        let fired = &expected["mismatch_codes"];
        return Ok(vec![
            at_closing(validate("agree", "agree.uw.md", json!({ "absent_codes": fired }))?),
            at_closing(validate("mismatch", "mismatch.uw.md", json!({ "expected_codes": fired }))?),
        ]);
    }
    if !scenario.has("case.json") {
        return Ok(vec![validate("", "deal.uw.md", expected)?]);
    }
    let case = scenario.json("case.json")?;
    let verdict = expected.get("both_verdicts").map(|verdict| json!({ "verdict": verdict }));
    let only = Map::from_iter([(String::new(), case["stack"].clone())]);
    let size = |(label, stack): (&String, &Value)| {
        at_closing(Run::new(label, "verify-capital-stack deal.uwx.md --json"))
            .migrating(DEAL, stack_deal(stack, &case["context"]))
            .expecting(codes("section-verification"), verdict.as_ref().unwrap_or(&expected))
    };
    Ok(case["variants"].as_object().unwrap_or(&only).iter().map(size).collect())
}

/// A deal of Format 1.1 that holds the arguments of the old library call.
fn stack_deal(stack: &Value, context: &Value) -> String {
    let sections = [
        ("noi_model", json!({ "net_operating_income": context["noi"] })),
        ("valuation", json!({ "underwritten_value": context["total_value"] })),
        ("sources_uses", json!({ "uses": { "total": context["total_cost"] } })),
        ("capital_stack", stack.clone()),
    ];
    let blocks = sections.map(|(id, mut block)| {
        block["_meta"] = json!({
            "section": id, "version": 1, "superseded": false, "source": "manual", "actor": "runner",
            "timestamp": "2026-01-15T10:00:00Z", "confidence": "high", "human_review_required": false,
        });
        format!("\n```json uw:section={id}\n{block:#}\n```\n")
    });
    format!("---\nuw_version: \"1.1\"\nasset_class: multifamily\n---\n{}", blocks.concat())
}
