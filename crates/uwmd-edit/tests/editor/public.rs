//! The standard's editor and capability scenarios that have no command-line case.

use std::fs;

use serde_json::json;
use uwmd_integrity::{Digest, KeyStore};
use uwmd_parse::{Document, JsonFile};

use crate::{NOW, apply, editor};

const CORPUS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/corpus-3.0/conformance");

fn read(path: &str) -> String {
    fs::read_to_string(format!("{CORPUS}/{path}")).unwrap()
}

fn is_absent() -> bool {
    let is_absent = fs::metadata(CORPUS).is_err();
    if is_absent {
        eprintln!("skipped: the public cases are not at {CORPUS}");
    }
    is_absent
}

#[test]
fn tokens_are_accepted_and_refused_as_the_public_scenarios_say() {
    if is_absent() {
        return;
    }
    let deal = Document::parse(read("capability/deal.uwx.md")).unwrap();
    let keys = KeyStore::parse(&read("capability/keys/keystore.json")).unwrap();
    let operation = r#"{ "kind": "section_supersede", "section_id": "noi_model", "content": {} }"#;
    for name in ["01-valid-token-accepts", "02-expired-token-rejects", "08-missing-token"] {
        let expected = JsonFile::parse(read(&format!("capability/{name}/expected.json"))).unwrap();
        let expected = |member| expected.root().str_at(member);
        let token = fs::read_to_string(format!("{CORPUS}/capability/{name}/token.jwt")).ok();
        let editor =
            editor("agent/L2.inst-A").require_token(&keys, token.as_deref().map(str::trim));
        match apply(&editor, &deal, operation) {
            Ok(edited) => {
                let notes = edited.deal().lookup("noi_model._meta.provenance.notes").unwrap();
                assert_eq!(notes.as_str(), Some(expected("notes_contains").unwrap()));
            }
            Err(error) => {
                assert_eq!(Some(error.code().as_str()), expected("error_code"));
                assert!(error.to_string().contains(expected("message_contains").unwrap()));
            }
        }
    }
}

#[test]
fn operations_are_refused_as_the_public_scenarios_say() {
    if is_absent() {
        return;
    }
    let file = |name: &str, file: &str| read(&format!("tier-2-editor/fixtures/{name}/{file}"));
    let deal = Document::parse(file("stale-parent-rejected", "before.uwx.md")).unwrap();
    let editor = editor("manual").parent_hash(Digest::from_hex(&"deadbeef".repeat(8)).unwrap());
    for name in ["stale-parent-rejected", "meta-patch-flat-key-rejected"] {
        let error = json!(apply(&editor, &deal, &file(name, "operation.json")).unwrap_err());
        let expected = JsonFile::parse(file(name, "expected-error.json")).unwrap();
        for member in ["code", "category"] {
            assert_eq!(error[member].as_str(), expected.root().str_at(member));
        }
    }
}

/// These baselines predate the rule that `_meta` comes first, so only that order is set aside.
#[test]
fn blocks_are_written_as_the_public_baselines_have_them() {
    if is_absent() {
        return;
    }
    let file = |name: &str, file: &str| read(&format!("tier-2-editor/fixtures/{name}/{file}"));
    let (replace, supersede) = ("section-replace-property", "section-supersede-risk-rating");
    // The sample lacks the first scenario's input, so its baseline is taken back one revision.
    let earlier = file(replace, "after.uwx.md").replace("\"revision\": 2", "\"revision\": 1");
    for (name, before) in [(replace, earlier), (supersede, file(supersede, "before.uwx.md"))] {
        let context = JsonFile::parse(file(name, "context.json")).unwrap();
        let given = |member| context.root().str_at(member);
        let now = uwmd_integrity::Timestamp::parse(NOW).unwrap();
        let editor =
            uwmd_edit::Editor::new(given("source").unwrap(), given("actor").unwrap(), &now)
                .confidence(uwmd_edit::Confidence::from_id(given("confidence").unwrap()).unwrap());
        let editor = given("agentId").into_iter().fold(editor, |e, id| e.agent_id(id));
        let editor = given("agentVersion").into_iter().fold(editor, |e, v| e.agent_version(v));
        let before = Document::parse(before.replace("2026-01-15T10:00:00Z", NOW)).unwrap();
        let after = apply(&editor, &before, &file(name, "operation.json")).unwrap();
        let expected = file(name, "after.uwx.md").replace("<volatile>", NOW);
        let outline = |deal: &Document| {
            let row =
                |b: uwmd_parse::Block<'_>| json!([b.prose(), b.location().text(), b.content()]);
            deal.blocks().map(row).collect::<Vec<_>>()
        };
        assert_eq!(outline(after.deal()), outline(&Document::parse(expected).unwrap()));
    }
}
