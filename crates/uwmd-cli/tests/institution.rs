//! How `validate` and `verify` select and admit an institution configuration (Protocol VI.3).

use std::error::Error;
use std::fs;
use std::process::{Command, Output};

use serde_json::{Value, json};
use tempfile::TempDir;

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

const DEAL: &str = "---\nuw_version: \"3.0\"\nquick_metrics:\n  dscr: 1.1\n---\n\
    ```json uw:section=property\n{}\n```\n";
const SIDECAR: &str = "records/.uw.institution.json";
const UNREADABLE: &str = "VAL-INSTITUTION-CONFIG-UNREADABLE";

/// A working folder with a deal in `records/`.
struct Folder(TempDir);

impl Folder {
    fn new() -> Result<Self> {
        let folder = Self(TempDir::new()?);
        fs::create_dir(folder.0.path().join("records"))?;
        folder.write("records/deal.uwx.md", DEAL)?;
        Ok(folder)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> Result {
        Ok(fs::write(self.0.path().join(name), bytes)?)
    }

    fn limit(&self, name: &str, dscr: f64) -> Result {
        self.write(
            name,
            json!({ "validation_overrides": { "dscr_warning_below": dscr } }).to_string(),
        )
    }

    fn run(&self, args: &[&str]) -> Result<Output> {
        Ok(Command::new(env!("CARGO_BIN_EXE_uwmd")).args(args).current_dir(&self.0).output()?)
    }

    fn validate(&self, deal: &str) -> Result<Value> {
        Ok(serde_json::from_slice(&self.run(&["validate", deal, "--json"])?.stdout)?)
    }

    fn threshold(&self, deal: &str) -> Result<Value> {
        Ok(self.validate(deal)?["deal_flags"][0]["threshold"].take())
    }
}

#[test]
fn only_the_deals_own_folder_is_searched() -> Result {
    let folder = Folder::new()?;
    folder.limit(".uw.institution.json", 1.5)?;
    assert_eq!(folder.threshold("records/deal.uwx.md")?, 1.2);
    folder.limit(SIDECAR, 1.3)?;
    assert_eq!(folder.threshold("records/deal.uwx.md")?, 1.3);
    folder.write("top.uwx.md", DEAL)?;
    assert_eq!(folder.threshold("records/../top.uwx.md")?, 1.5);
    Ok(())
}

#[cfg(unix)]
#[test]
fn links_do_not_move_the_search() -> Result {
    use std::os::unix::fs::symlink;

    let folder = Folder::new()?;
    folder.limit(".uw.institution.json", 1.5)?;
    folder.limit(SIDECAR, 1.3)?;
    symlink("records/deal.uwx.md", folder.0.path().join("link.uwx.md"))?;
    assert_eq!(folder.threshold("link.uwx.md")?, 1.5);
    // The system reads `records/deal.uwx.md` here, but by name the folder is the working one.
    fs::create_dir(folder.0.path().join("records/old"))?;
    symlink("records/old", folder.0.path().join("old"))?;
    assert_eq!(folder.threshold("old/../deal.uwx.md")?, 1.5);
    Ok(())
}

#[cfg(unix)]
#[test]
fn a_link_to_nothing_is_not_absence() -> Result {
    let folder = Folder::new()?;
    std::os::unix::fs::symlink("gone.json", folder.0.path().join(SIDECAR))?;
    assert_eq!(folder.validate("records/deal.uwx.md")?["error"]["code"], UNREADABLE);
    Ok(())
}

#[test]
fn a_folder_in_the_files_place_stops_both_commands() -> Result {
    let folder = Folder::new()?;
    fs::create_dir(folder.0.path().join(SIDECAR))?;
    for command in ["validate", "verify"] {
        let output = folder.run(&[command, "records/deal.uwx.md", "--json"])?;
        assert_eq!(output.status.code(), Some(1), "{command}");
        let error = serde_json::from_slice::<Value>(&output.stdout)?["error"].to_string();
        assert!(error.contains(UNREADABLE), "{command}: {error}");
    }
    let output = folder.run(&["validate", "records/deal.uwx.md"])?;
    assert_eq!((output.status.code(), &output.stdout[..]), (Some(1), &b""[..]));
    assert!(String::from_utf8(output.stderr)?.contains(UNREADABLE));
    Ok(())
}

#[test]
fn what_is_not_one_strict_json_object_is_refused_with_no_pointer() -> Result {
    let folder = Folder::new()?;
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
        folder.write(SIDECAR, bytes)?;
        assert_eq!(folder.validate("records/deal.uwx.md")?, refusal, "{}", bytes.escape_ascii());
    }
    Ok(())
}

#[test]
fn the_line_at_fault_is_named_on_standard_error() -> Result {
    let folder = Folder::new()?;
    for (text, place) in
        [("{\n  \"a\": 1,\n}", "json:2:9"), ("{\n\n  \"validation_overrides\": 1 }", "json:3:27")]
    {
        folder.write(SIDECAR, text)?;
        let stderr = String::from_utf8(folder.run(&["validate", "records/deal.uwx.md"])?.stderr)?;
        assert!(stderr.contains(place), "{stderr}");
    }
    Ok(())
}

#[test]
fn an_unreadable_deal_is_refused_before_its_configuration() -> Result {
    let folder = Folder::new()?;
    folder.write(SIDECAR, "{")?;
    folder.write("records/old.uwx.md", DEAL.replace("3.0", "1.1"))?;
    assert_eq!(
        folder.validate("records/old.uwx.md")?["error"]["code"],
        "UNSUPPORTED_FORMAT_VERSION"
    );
    Ok(())
}

#[test]
fn people_are_told_which_limits_applied_and_when_a_found_file_loosened_one() -> Result {
    let folder = Folder::new()?;
    let printed = |command| -> Result<String> {
        Ok(String::from_utf8(folder.run(&[command, "records/deal.uwx.md"])?.stdout)?)
    };
    assert!(printed("verify")?.contains("no institution configuration"));
    folder.limit(SIDECAR, 1.05)?;
    for text in [printed("validate")?, printed("verify")?] {
        assert!(text.contains(".uw.institution.json (found beside the deal)"), "{text}");
        assert!(text.contains("loosens `dscr_warning_below` from 1.2 to 1.05"), "{text}");
    }
    Ok(())
}
