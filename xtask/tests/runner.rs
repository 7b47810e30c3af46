//! The runner itself, against a stand-in implementation in a workspace of its own.
#![cfg(test)]
#![cfg(unix)]

use std::fs;
use std::process::{Command, Output};

use serde_json::{Value, json};
use tempfile::TempDir;

/// Answers each case as its one argument says.
const SCRIPT: &str = r#"
[ "$1" = manifest ] && exec cat manifest.json
case "$2" in
    right) echo '{"a": 1, "more": true}' ;;
    wrong) echo '{"a": 2, "more": true}' ;;
    noisy) echo 'starting'; echo '{"a": 1}' ;;
    exits) echo '{"a": 1}'; exit 1 ;;
    hangs) exec sleep 30 ;;
esac"#;

fn case(folder: &str, answer: &str, changes: &Value) -> Value {
    let mut case = json!({
        "id": folder, "target": "verifier", "command": "validate", "args": [answer],
        "fixture_dir": folder, "expect": { "kind": "json-subset", "file": "expected.json" },
    });
    case.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    case
}

fn printed(output: &Output) -> String {
    String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into_owned()
}

struct Workspace(TempDir);

impl Workspace {
    fn new(manifest: &Value) -> Self {
        let workspace = Self(TempDir::new().unwrap());
        workspace.write("impl.sh", &SCRIPT);
        workspace.write("manifest.json", manifest);
        workspace.write("conformance/known-differences.json", &"{}");
        workspace
    }

    fn write(&self, path: &str, content: &impl ToString) {
        let path = self.0.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content.to_string()).unwrap();
    }

    fn read(&self, path: &str) -> Value {
        serde_json::from_slice(&fs::read(self.0.path().join(path)).unwrap()).unwrap()
    }

    fn ours(&self, name: &str, answer: &str, changes: &Value) {
        let folder = format!("conformance/{name}");
        self.write(&format!("{folder}/case.json"), &case(&folder, answer, changes));
        self.write(&format!("{folder}/expected.json"), &json!({ "a": 1 }));
    }

    fn run(&self, args: &[&str]) -> Output {
        Command::new(env!("CARGO_BIN_EXE_xtask"))
            .args(["conformance", "--impl", "sh impl.sh"])
            .args(args)
            .env("CARGO_MANIFEST_DIR", self.0.path().join("xtask"))
            .current_dir(self.0.path())
            .output()
            .unwrap()
    }

    /// The exit code and the last line.
    fn total(&self, args: &[&str]) -> (i32, String) {
        let run = self.run(args);
        (run.status.code().unwrap(), printed(&run).lines().last().unwrap().to_owned())
    }
}

#[test]
fn each_way_of_failing_is_told_apart() {
    let workspace = Workspace::new(&json!({}));
    for answer in ["exits", "noisy", "right", "wrong"] {
        workspace.ours(&format!("a/{answer}"), answer, &json!({}));
    }
    workspace.ours("b/lost", "right", &json!({ "fixture_dir": "nowhere" }));
    workspace.ours("b/odd", "right", &json!({ "expect": { "kind": "exit-only", "exit": 1 } }));
    let run = workspace.run(&["--json"]);
    let report: Value = serde_json::from_slice(&run.stdout).unwrap();
    let faults: Vec<_> = report["cases"].as_array().unwrap().iter().map(|c| &c["fault"]).collect();
    assert_eq!(
        json!(faults),
        json!([
            "wrong-answer",
            "unparseable-output",
            null,
            "wrong-answer",
            "broken-case",
            "broken-case"
        ]),
    );
    assert_eq!((run.status.code(), &report["passed"]), (Some(1), &json!(1)));
    assert!(report["notes"][0].as_str().unwrap().contains("public suites were skipped"));
}

#[test]
fn a_program_that_hangs_is_stopped() {
    let workspace = Workspace::new(&json!({}));
    workspace.ours("a/hangs", "hangs", &json!({}));
    assert!(
        printed(&workspace.run(&["--timeout=1"]))
            .contains("FAILED conformance/a/hangs (timed out)")
    );
}

#[test]
fn what_is_not_claimed_is_skipped_and_an_empty_claim_is_everything() {
    let workspace = Workspace::new(&json!({ "id": "other", "capabilities": ["parse"] }));
    workspace.ours("a/claimed", "right", &json!({ "requires_capabilities": ["parse"] }));
    workspace.ours("a/flag", "wrong", &json!({ "requires_capabilities": ["validate"] }));
    workspace.ours("a/profile", "wrong", &json!({ "target": "integrity" }));
    workspace.ours("a/only-uwmd", "wrong", &json!({ "command": "receipt" }));
    assert_eq!(workspace.total(&[]), (0, "1 passed, 0 failed, 3 skipped".to_owned()));
    assert_eq!(workspace.total(&["--no-skip"]).0, 1);
    workspace.write("manifest.json", &json!({ "capabilities": [] }));
    assert_eq!(workspace.total(&[]), (1, "1 passed, 3 failed, 0 skipped".to_owned()));
}

#[test]
fn selectors_choose_cases_and_a_misspelt_one_is_an_error() {
    let workspace = Workspace::new(&json!({}));
    workspace.ours("a/reads", "right", &json!({ "target": "reader" }));
    workspace.ours("a/signs", "right", &json!({ "target": "integrity" }));
    workspace.ours("b/verifies", "right", &json!({}));
    workspace.ours("calc/adds", "right", &json!({}));
    for (args, count) in [
        (&["--tier=1,3"][..], 2),
        (&["--tier=a,b"], 3),
        (&["--tier", "reader"], 1),
        (&["--tier", "verifier"], 3),
        (&["--tier", "reader", "--profile", "integrity"], 2),
        (&["--tier=a", "signs"], 1),
    ] {
        let total = format!("{count} passed, 0 failed, 0 skipped");
        assert_eq!(workspace.total(args), (0, total), "{args:?}");
    }
    for args in [["--tier=a,cacl"], ["--tier=4"], ["no-such-id"], ["--corpus=nowhere"]] {
        assert_eq!(workspace.total(&args).0, 2, "{args:?}");
    }
}

#[test]
fn only_our_baselines_are_updated_and_a_known_difference_is_no_pass() {
    let workspace = Workspace::new(&json!({}));
    workspace.ours("a/ours", "wrong", &json!({}));
    let public = case("conformance/a", "wrong", &json!({ "id": "theirs" }));
    workspace.write("corpus/conformance/runner/cases/theirs.case.json", &public);
    workspace.write("corpus/conformance/a/expected.json", &json!({ "a": 1 }));
    let total = workspace.total(&["--corpus=corpus", "--update"]);
    assert_eq!(total, (1, "1 passed, 1 failed, 0 skipped".to_owned()));
    assert_eq!(workspace.read("conformance/a/ours/expected.json"), json!({ "a": 2 }));
    assert_eq!(workspace.read("corpus/conformance/a/expected.json"), json!({ "a": 1 }));

    let known = json!({ "theirs": { "section": "Format 1", "reason": "it is out of date" } });
    workspace.write("conformance/known-differences.json", &known);
    let report = printed(&workspace.run(&["--corpus=corpus"]));
    assert!(report.contains("known difference theirs\n    Format 1: it is out of date"));
    assert!(report.ends_with("1 passed, 0 failed, 1 skipped\n"));
}
