//! The standard's own module scenarios, read in place.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value as Json;
use uwmd_integrity::KeyStore;
use uwmd_parse::Document;
use uwmd_verify::Options;
use uwmd_verify::modules::{Refusal, Registry, SignaturePolicy};

use crate::{ROOT, codes, read};

/// The 1.1 scenarios that use `agent_layers`. The schema of Protocol X no longer has that member.
const WITH_AGENT_LAYERS: [&str; 2] = ["02-full-surface", "02-agent-layer-malformed"];

fn shared(path: &str) -> Option<PathBuf> {
    let path = Path::new(ROOT).join("../shared").join(path);
    if !path.exists() {
        eprintln!("skipped: the public data {} is not here", path.display());
    }
    path.exists().then_some(path)
}

fn json(path: &Path) -> Json {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

/// The outcome is a load if no code is expected, and else a refusal with each of them.
#[track_caller]
fn assert_outcome(outcome: Result<(), Refusal>, expected: &Json, name: &Path) {
    let found = outcome.err().map(|refusal| codes(&refusal)).unwrap_or_default();
    let expected: Vec<_> = expected.as_array().into_iter().flatten().collect();
    assert_eq!(found.is_empty(), expected.is_empty(), "{name:?}: {found:?}");
    assert!(expected.iter().all(|code| found.iter().any(|it| it == *code)), "{name:?}: {found:?}");
}

#[test]
fn signing_scenarios_under_each_policy() {
    let Some(suite) = shared("corpus-3.0/conformance/signing") else { return };
    let keys = fs::read_to_string(suite.join("keys/keystore.json")).unwrap();
    let keys = KeyStore::parse(&keys).unwrap();
    let scenarios: Vec<_> = entries(&suite.join("modules")).filter(|it| it.is_dir()).collect();
    assert!(scenarios.len() >= 2);
    for scenario in scenarios {
        let expected = json(&scenario.join("expected.json"));
        let module = read(&fs::read_to_string(scenario.join("module.json")).unwrap());
        for (name, policy) in [
            ("ignore", SignaturePolicy::Ignore),
            ("verify-if-present", SignaturePolicy::VerifyIfPresent),
            ("require", SignaturePolicy::Require),
        ] {
            let mut registry = Registry::new().signatures(policy, keys.clone());
            let outcome = module.clone().and_then(|module| registry.load(module));
            assert_outcome(outcome, &expected["policies"][name]["expected_codes"], &scenario);
        }
        let signed = module.ok().filter(|module| module.verify_signature(&keys).is_ok());
        assert_eq!(signed.as_ref().and_then(|it| it.key_id()), expected["verdict"]["kid"].as_str());
    }
}

#[test]
fn manifests_of_format_1_1_with_present_ranges_and_tier() {
    let Some(suite) = shared("corpus-1.1/conformance/modules") else { return };
    let load =
        |manifest: &Json| read(&manifest.to_string()).and_then(|it| Registry::new().load(it));
    let mut ran = 0;
    for path in entries(&suite.join("accept")).chain(entries(&suite.join("reject"))) {
        let name = path.file_name().unwrap().to_str().unwrap();
        let Some(name) = name.strip_suffix(".module.json") else { continue };
        let mut manifest = json(&path);
        assert!(codes(&load(&manifest).unwrap_err()).contains(&"PROTO-MOD-030".to_owned()));
        manifest.as_object_mut().unwrap().remove("requires_tier");
        manifest["requires_conformance"] = "verifier".into();
        manifest["requires_protocol"] = "^4.0.0".into();
        manifest["requires_format"] = "^3.0".into();
        if WITH_AGENT_LAYERS.contains(&name) {
            assert_eq!(codes(&load(&manifest).unwrap_err()), ["PROTO-MOD-064"]);
            manifest.as_object_mut().unwrap().remove("agent_layers");
            load(&manifest).unwrap();
        } else {
            let expected = path.with_file_name(format!("{name}.expected.json"));
            let expected = if expected.exists() { json(&expected) } else { Json::Null };
            assert_outcome(load(&manifest), &expected["expected_codes"], &path);
        }
        ran += 1;
    }
    assert_eq!(ran, 14);
}

/// Its two calculations are right. Of its scenario and sweep, NOI, EGI and debt yield do not move
/// with an interest-only period; the rest has no formula.
#[test]
fn the_public_deal_with_custom_results_raises_no_false_alarm() {
    let Some(path) = shared("corpus-1.1/examples/Parkview-Apts-Glendale-AZ.uwx.md") else { return };
    let text = fs::read_to_string(path).unwrap().replacen("\"1.1\"", "\"3.0\"", 1);
    let report = uwmd_verify::verify(&Document::parse(text).unwrap(), &Options::new());
    let custom = report.checks().iter().filter(|check| check.name().starts_with("custom"));
    let details: Vec<_> = custom.map(|check| check.detail()).collect();
    assert_eq!(details, ["2 results recomputed", "3 of 16 results recomputed"]);
    assert!(report.findings().all(|finding| finding.code() != "CUSTOM-01"));
}
