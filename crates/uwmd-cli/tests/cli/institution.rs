//! How `validate` and `verify` select and admit an institution configuration (Protocol VI.3).

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use crate::Desk;

const DEAL: &str = "---\nuw_version: \"3.0\"\nquick_metrics:\n  dscr: 1.1\n---\n\
    ```json uw:section=property\n{}\n```\n";
const SIDECAR: &str = "records/.uw.institution.json";
const UNREADABLE: &str = "VAL-INSTITUTION-CONFIG-UNREADABLE";

/// A working folder with a deal in `records/`.
fn desk() -> Desk {
    let desk = Desk::empty();
    desk.write("records/deal.uwx.md", DEAL);
    desk
}

fn limit(desk: &Desk, name: &str, dscr: f64) {
    desk.write(
        name,
        &json!({ "validation_overrides": { "dscr_warning_below": dscr } }).to_string(),
    );
}

fn validate(desk: &Desk, deal: &str) -> Value {
    desk.shell(&format!("uwmd validate {deal} --json")).json()
}

fn threshold(desk: &Desk, deal: &str) -> Value {
    validate(desk, deal)["deal_flags"][0]["threshold"].take()
}

#[test]
fn only_the_deals_own_folder_is_searched() {
    let folder = desk();
    limit(&folder, ".uw.institution.json", 1.5);
    assert_eq!(threshold(&folder, "records/deal.uwx.md"), 1.2);
    limit(&folder, SIDECAR, 1.3);
    assert_eq!(threshold(&folder, "records/deal.uwx.md"), 1.3);
    folder.write("top.uwx.md", DEAL);
    assert_eq!(threshold(&folder, "records/../top.uwx.md"), 1.5);
}

#[test]
fn links_do_not_move_the_search() {
    let folder = desk();
    limit(&folder, ".uw.institution.json", 1.5);
    limit(&folder, SIDECAR, 1.3);
    symlink("records/deal.uwx.md", folder.path("link.uwx.md")).unwrap();
    assert_eq!(threshold(&folder, "link.uwx.md"), 1.5);
    // The system reads `records/deal.uwx.md` here, but by name the folder is the working one.
    fs::create_dir(folder.path("records/old")).unwrap();
    symlink("records/old", folder.path("old")).unwrap();
    assert_eq!(threshold(&folder, "old/../deal.uwx.md"), 1.5);
}

#[test]
fn a_link_to_nothing_is_not_absence() {
    let folder = desk();
    symlink("gone.json", folder.path(SIDECAR)).unwrap();
    assert_eq!(validate(&folder, "records/deal.uwx.md")["error"]["code"], UNREADABLE);
}

#[test]
fn a_folder_in_the_files_place_stops_both_commands() {
    let folder = desk();
    fs::create_dir(folder.path(SIDECAR)).unwrap();
    for command in ["validate", "verify"] {
        let output = folder.shell(&format!("uwmd {command} records/deal.uwx.md --json"));
        assert_eq!(output.code, Some(1), "{command}");
        let error = output.json()["error"].to_string();
        assert!(error.contains(UNREADABLE), "{command}: {error}");
    }
    let output = folder.shell("uwmd validate records/deal.uwx.md");
    assert_eq!((output.code, output.out.as_str()), (Some(1), ""));
    assert!(output.err.contains(UNREADABLE));
}

#[test]
fn what_is_not_one_strict_json_object_is_refused_with_no_pointer() {
    let folder = desk();
    let refusal = json!({ "error": {
        "category": "validate",
        "code": "VAL-INSTITUTION-CONFIG-MALFORMED",
        "message": "Selected institution config is malformed.",
    } });
    let configurations: [&[u8]; 11] = [
        b"",
        b"\xef\xbb\xbf{}",
        b"{} {}",
        b"{\"a\": \"\xff\"}",
        b"[]",
        b"1e309",
        br#"{"thresholds": 1, "a": {"b": 1, "\u0062": 2}}"#,
        br#"{"thresholds": 1, "a": "\ud800"}"#,
        br#"{"a": 01e309}"#,
        br#"{"a": 1.e309}"#,
        br#"{"a": "1e309"#,
    ];
    for bytes in configurations {
        folder.write_bytes(SIDECAR, bytes);
        assert_eq!(validate(&folder, "records/deal.uwx.md"), refusal, "{}", bytes.escape_ascii());
    }
}

#[test]
fn the_line_at_fault_is_named_on_standard_error() {
    let folder = desk();
    for (text, place) in
        [("{\n  \"a\": 1,\n}", "json:2:9"), ("{\n\n  \"validation_overrides\": 1 }", "json:3:27")]
    {
        folder.write(SIDECAR, text);
        let stderr = folder.shell("uwmd validate records/deal.uwx.md").err;
        assert!(stderr.contains(place), "{stderr}");
    }
}

#[test]
fn an_unreadable_deal_is_refused_before_its_configuration() {
    let folder = desk();
    folder.write(SIDECAR, "{");
    folder.write("records/old.uwx.md", &DEAL.replace("3.0", "1.1"));
    assert_eq!(
        validate(&folder, "records/old.uwx.md")["error"]["code"],
        "UNSUPPORTED_FORMAT_VERSION"
    );
}

#[test]
fn people_are_told_which_limits_applied_and_when_a_found_file_loosened_one() {
    let folder = desk();
    let printed = |command| folder.shell(&format!("uwmd {command} records/deal.uwx.md")).out;
    assert!(printed("verify").contains("no institution configuration"));
    limit(&folder, SIDECAR, 1.05);
    for text in [printed("validate"), printed("verify")] {
        assert!(text.contains(".uw.institution.json (found beside the deal)"), "{text}");
        assert!(text.contains("loosens `dscr_warning_below` from 1.2 to 1.05"), "{text}");
    }
}

#[test]
fn each_refused_file_is_explained_once_and_before_its_first_deal() {
    let (desk, mut expected) = (Desk::empty(), Vec::new());
    for folder in 10..60 {
        for (name, text) in [(".uw.institution.json", "{"), ("a.uwx.md", DEAL), ("b.uwx.md", DEAL)]
        {
            desk.write(&format!("in/{folder}/{name}"), text);
            expected.push(format!("in/{folder}/{name}"));
        }
    }
    let errors = desk.shell("uwmd verify in --jobs 4").err;
    assert_eq!(errors.lines().count(), expected.len(), "{errors}");
    for (line, file) in errors.lines().zip(&expected) {
        assert!(line.contains(file), "{line} is not about {file}");
    }
}
