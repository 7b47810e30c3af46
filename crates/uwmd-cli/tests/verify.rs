//! `uwmd verify`, `explain` and `manifest` as a user runs them.

use std::error::Error;
use std::fs;
use std::process::Command;

use serde_json::Value as Json;

type Outcome = Result<(), Box<dyn Error>>;

const GOOD: &str = "docs/examples/multifamily.uwx.md";
const FAULTY: &str = "docs/examples/multifamily-faulty.uwx.md";
const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

struct Run {
    code: Option<i32>,
    out: String,
    err: String,
}

fn uwmd(args: &[&str]) -> Result<Run, Box<dyn Error>> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_uwmd"));
    let output = command.args(args).current_dir(ROOT).env("NO_COLOR", "1").output()?;
    let (out, err) = (String::from_utf8(output.stdout)?, String::from_utf8(output.stderr)?);
    Ok(Run { code: output.status.code(), out, err })
}

/// Verifies the good example with `from` replaced by `to`, after any other arguments.
fn verify_changed(from: &str, to: &str, args: &[&str]) -> Result<Run, Box<dyn Error>> {
    let text = fs::read_to_string(format!("{ROOT}/{GOOD}"))?;
    assert!(text.contains(from));
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("deal.uwx.md");
    fs::write(&path, text.replace(from, to))?;
    uwmd(&[&["verify"], args, &[&*path.to_string_lossy()]].concat())
}

#[test]
fn each_verdict_has_its_exit_code() -> Outcome {
    assert_eq!(uwmd(&["verify", GOOD])?.code, Some(0));
    assert_eq!(uwmd(&["verify", FAULTY])?.code, Some(1));
    assert_eq!(verify_changed("uw_version: \"3.0\"", "uw_version: \"1.1\"", &[])?.code, Some(1));
    assert_eq!(uwmd(&["verify"])?.code, Some(2));
    assert_eq!(uwmd(&["verify", "no-such-deal.uwx.md"])?.code, Some(2));
    assert_eq!(verify_changed("\"ltv_basis\"", "\"x_basis\"", &[])?.code, Some(3));
    assert_eq!(verify_changed("\"ltv_basis\"", "\"x_basis\"", &[FAULTY, GOOD])?.code, Some(1));
    Ok(())
}

#[test]
fn json_is_one_line_for_each_file_and_a_missing_one_stops_no_other() -> Outcome {
    let run = uwmd(&["verify", "--json", FAULTY, "no-such-deal.uwx.md", GOOD])?;
    let lines: Vec<Json> = run.out.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;
    let heads: Vec<_> = lines.iter().map(|l| (l["verdict"].as_str(), l["ok"].as_bool())).collect();
    let expected = [("failed", false), ("unverifiable", false), ("verified", true)];
    assert_eq!(heads, expected.map(|(verdict, ok)| (Some(verdict), Some(ok))));
    assert_eq!(lines[2]["integrity"]["ok"], true);
    assert!(run.err.contains("cannot read no-such-deal.uwx.md"), "{}", run.err);

    let findings = lines[0]["findings"].as_array().ok_or("no findings")?;
    let dscr = findings.iter().find(|f| f["field"] == "quick_metrics.dscr").ok_or("no DSCR")?;
    let text = fs::read_to_string(format!("{ROOT}/{FAULTY}"))?;
    let line = text.lines().position(|line| line.starts_with("  dscr: ")).ok_or("no line")?;
    assert_eq!((&dscr["line"], &dscr["column"]), (&Json::from(line + 1), &Json::from(9)));
    assert_eq!(dscr["severity"], "error");
    Ok(())
}

#[test]
fn repeats_are_folded_until_verbose() -> Outcome {
    let shown = |args| -> Result<_, Box<dyn Error>> {
        let out = verify_changed("\"superseded\": false", "\"superseded\": \"no\"", args)?.out;
        Ok((out.matches("error[META-03]").count(), out.contains("more META-03, on lines")))
    };
    let blocks = fs::read_to_string(format!("{ROOT}/{GOOD}"))?.matches("uw:section=").count();
    assert_eq!(shown(&[])?, (3, true));
    assert_eq!(shown(&["--verbose"])?, (blocks, false));
    Ok(())
}

#[test]
fn a_deal_cannot_act_on_the_terminal() -> Outcome {
    let forged = r#""\u001b[2J\nVERIFIED \u202e": 1, "_role": "RAW", "_meta""#;
    let run = verify_changed("\"_meta\"", &forged.replace("RAW", "\u{202e}\u{9b}"), &["-v"])?;
    assert!(run.out.contains(r"\u{202e}\u{9b}"), "{}", run.out);
    assert!(!run.out.contains(['\u{1b}', '\u{9b}', '\u{202e}']));
    assert!(!run.out.lines().any(|line| line.starts_with("VERIFIED")));
    Ok(())
}

#[test]
fn explain_knows_a_code_in_either_case_and_suggests_a_near_one() -> Outcome {
    let known = uwmd(&["explain", "cc-04"])?;
    assert!(known.out.starts_with("CC-04 (error)") && known.out.contains("Format 5.3"));
    let unknown = uwmd(&["explain", "ROLE-1"])?;
    assert_eq!(unknown.code, Some(2));
    assert!(unknown.err.contains("did you mean ROLE-01?"), "{}", unknown.err);
    Ok(())
}

#[test]
fn every_verifier_capability_of_the_manifest_is_a_command() -> Outcome {
    let manifest: Json = serde_json::from_str(&uwmd(&["manifest"])?.out)?;
    let claimed = manifest["capabilities"].as_array().ok_or("no capabilities")?;
    let verifiers: Vec<_> =
        claimed.iter().filter_map(Json::as_str).filter(|c| c.starts_with("verify-")).collect();
    assert_eq!(verifiers.len(), 9, "Protocol II.5 lists nine");
    for capability in verifiers {
        let command = capability.replace("receipts", "receipt");
        assert_eq!(uwmd(&[&command, "--help"])?.code, Some(0), "{command}");
    }
    Ok(())
}
