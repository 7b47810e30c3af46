//! Modules as a library: what the command-line cases in `conformance/modules` cannot show.
#![cfg(test)]

mod public;
#[cfg(feature = "modules")]
mod yaml;

use serde_json::{Value as Json, json};
use uwmd_parse::{Document, ReadOptions, Verdict};
use uwmd_verify::Options;
use uwmd_verify::modules::{Module, Refusal, Registry};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

fn case(path: &str) -> String {
    std::fs::read_to_string(format!("{ROOT}/conformance/modules/{path}")).unwrap()
}

fn read(json: &str) -> Result<Module, Refusal> {
    Module::from_json(json, &ReadOptions::new())
}

/// The least manifest, with `members` added.
fn read_with(id: &str, members: Json) -> Result<Module, Refusal> {
    let mut manifest: Json = serde_json::from_str(&case("accept-minimal/module.json")).unwrap();
    manifest["id"] = id.into();
    manifest.as_object_mut().unwrap().extend(members.as_object().unwrap().clone());
    read(&manifest.to_string())
}

fn module(id: &str, members: Json) -> Module {
    read_with(id, members).unwrap()
}

fn registry(modules: impl IntoIterator<Item = Module>) -> Registry {
    let mut registry = Registry::new();
    modules.into_iter().for_each(|module| registry.load(module).unwrap());
    registry
}

fn codes(refusal: &Refusal) -> Vec<String> {
    refusal.findings().iter().map(|finding| finding.code().to_string()).collect()
}

#[test]
fn the_three_resolutions_are_of_one_file() {
    let [resolved, degraded, unresolved] =
        ["mod-missing-001-holds", "mod-fallback-001-fires", "mod-missing-001-fires"]
            .map(|name| case(&format!("{name}/deal.uwx.md")));
    assert_eq!(resolved, degraded);
    assert_eq!(resolved, unresolved);
}

#[test]
fn a_refused_module_leaves_nothing_behind() {
    let section = |id| json!({ "id": id, "display_name": "S", "schema": {} });
    let mut registry = registry([module("aaa", json!({ "sections": [section("one")] }))]);
    let clashing = module("bbb", json!({ "sections": [section("two"), section("one")] }));
    assert_eq!(codes(&registry.load(clashing).unwrap_err()), ["PROTO-MOD-080"]);
    registry.load(module("bbb", json!({ "sections": [section("two")] }))).unwrap();
    assert_eq!(registry.modules().len(), 2);
}

#[test]
fn the_replacing_view_model_is_in_effect() {
    let views = |name| {
        json!([{ "section_id": "slips", "display_name": name, "display_order": 1,
                 "description": "d", "primary_fields": [] }])
    };
    let parent = json!([{ "id": "aaa", "version": "1" }]);
    let registry = registry([
        module("aaa", json!({ "view_models": views("First") })),
        module("bbb", json!({ "view_models": views("Second"), "depends_on": parent })),
    ]);
    assert_eq!(registry.view_model("slips").unwrap().str_at("display_name"), Some("Second"));
    assert!(registry.view_model("docks").is_none());
}

#[test]
fn a_host_has_only_the_profiles_that_it_names() {
    let needy = module("aaa", json!({ "requires_profiles": ["module", "stochastic"] }));
    assert_eq!(codes(&Registry::new().load(needy.clone()).unwrap_err()), ["PROTO-MOD-029"]);
    Registry::new().profile("stochastic").load(needy).unwrap();
}

/// Protocol X.1.3.
#[test]
fn a_malformed_signature_refuses_a_module_whatever_the_policy() {
    let with = |member: &str, value: &str| {
        let mut signature = json!({
            "scheme": "uwmd-keystore", "alg": "ed25519", "kid": "acme", "sig": "AA-_",
            "signed_at": "2027-03-01T09:30:00Z",
        });
        signature[member] = value.into();
        read_with("aaa", json!({ "signature": signature })).err().map(|refusal| codes(&refusal))
    };
    assert_eq!(with("alg", "es256"), None);
    for (member, value) in
        [("alg", "rs256"), ("sig", ""), ("sig", "AA=="), ("sig", "A+"), ("signed_at", "today")]
    {
        assert_eq!(with(member, value).unwrap(), ["PROTO-MOD-070"], "{member}: {value}");
    }
}

#[test]
fn a_schema_is_applied_or_the_deal_is_unverifiable() {
    let deal = Document::parse(case("mod-section-schema-fires/deal.uwx.md")).unwrap();
    let options = Options::new().modules(registry([read(&case("marinas.json")).unwrap()]));
    let report = uwmd_verify::verify(&deal, &options);
    let (verdict, code) = if cfg!(feature = "modules") {
        (Verdict::Failed, "MOD-SECTION-SCHEMA")
    } else {
        (Verdict::Unverifiable, "MODULE-02")
    };
    assert_eq!(report.verdict(), verdict);
    assert_eq!(report.findings().filter(|finding| finding.code() == code).count(), 1);
}

#[cfg(feature = "modules")]
#[test]
fn a_long_table_gets_a_hundred_findings_and_a_count() {
    let schema = json!({ "properties": { "a/b": { "items": { "type": "string" } } } });
    let sections = json!([{ "id": "slips", "display_name": "S", "schema": schema }]);
    let block = json!({ "a/b": vec![0; 20_000] });
    let text = format!("---\nuw_version: \"3.0\"\n---\n```json uw:section=slips\n{block}\n```\n");
    let run = registry([module("aaa", json!({ "sections": sections }))])
        .run(&Document::parse(text).unwrap());
    let issues: Vec<_> = run.issues().collect();
    assert_eq!((issues.len(), issues[99].field()), (101, Some("a/b[99]")));
    assert!(issues[100].message().contains("19900 more"));
}

/// Any value may be of any kind: the answer is a module or a refusal with a place, never a panic.
#[test]
fn every_value_of_a_manifest_may_be_wrong() {
    fn pointers(value: &Json, at: &str, all: &mut Vec<String>) {
        all.push(at.to_owned());
        let items = value.as_array().into_iter().flatten().enumerate();
        let members = value.as_object().into_iter().flatten().map(|(k, v)| (k.clone(), v));
        for (step, child) in items.map(|(i, v)| (i.to_string(), v)).chain(members) {
            pointers(child, &format!("{at}/{step}"), all);
        }
    }
    let good: Json = serde_json::from_str(&case("accept-full-surface/module.json")).unwrap();
    let mut all = Vec::new();
    pointers(&good, "", &mut all);
    let deal = Document::parse(case("runtime-fixture/deal.uwx.md")).unwrap();
    for pointer in all {
        let is_free = ["/ui/", "/thresholds/", "/schema/"].iter().any(|it| pointer.contains(it));
        for wrong in [json!(null), json!(-1.5), json!([[]]), json!("")] {
            let mut manifest = good.clone();
            *manifest.pointer_mut(&pointer).unwrap() = wrong.clone();
            match read(&manifest.to_string()) {
                Ok(module) => {
                    assert!(is_free || wrong == "", "{pointer} was admitted as {wrong}");
                    drop(registry([module]).run(&deal));
                }
                Err(refusal) => assert!(refusal.findings().iter().all(|f| f.location().is_some())),
            }
        }
    }
}
