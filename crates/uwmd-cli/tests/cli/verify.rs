//! `uwmd verify`, `explain` and `manifest` as a user runs them.

use std::fs;

use serde_json::Value as Json;

use crate::desk::Run;
use crate::{Desk, ROOT};

pub(crate) const GOOD: &str = "docs/examples/multifamily.uwx.md";
pub(crate) const FAULTY: &str = "docs/examples/multifamily-faulty.uwx.md";

fn uwmd(args: &[&str]) -> Run {
    Desk::examples().shell(&format!("uwmd {}", args.join(" ")))
}

/// Verifies the good example with `from` replaced by `to`, after any other arguments.
fn verify_changed(from: &str, to: &str, args: &[&str]) -> Run {
    let desk = Desk::examples();
    assert!(desk.read(GOOD).contains(from));
    desk.write("deal.uwx.md", &desk.read(GOOD).replace(from, to));
    desk.shell(&format!("uwmd verify {} deal.uwx.md", args.join(" ")))
}

#[test]
fn each_verdict_has_its_exit_code() {
    assert_eq!(uwmd(&["verify", GOOD]).code, Some(0));
    assert_eq!(uwmd(&["verify", FAULTY]).code, Some(1));
    assert_eq!(verify_changed("uw_version: \"3.0\"", "uw_version: \"1.1\"", &[]).code, Some(1));
    assert_eq!(uwmd(&["verify"]).code, Some(2));
    assert_eq!(uwmd(&["verify", "no-such-deal.uwx.md"]).code, Some(2));
    assert_eq!(verify_changed("\"ltv_basis\"", "\"x_basis\"", &[]).code, Some(3));
    assert_eq!(verify_changed("\"ltv_basis\"", "\"x_basis\"", &[FAULTY, GOOD]).code, Some(1));
}

#[test]
fn json_is_one_line_for_each_file_and_a_missing_one_stops_no_other() {
    let run = uwmd(&["verify", "--json", FAULTY, "no-such-deal.uwx.md", GOOD]);
    let lines: Vec<Json> =
        run.out.lines().map(serde_json::from_str).collect::<Result<_, _>>().unwrap();
    let heads: Vec<_> = lines.iter().map(|l| (l["verdict"].as_str(), l["ok"].as_bool())).collect();
    let expected = [("failed", false), ("unverifiable", false), ("verified", true)];
    assert_eq!(heads, expected.map(|(verdict, ok)| (Some(verdict), Some(ok))));
    assert_eq!(lines[2]["integrity"]["ok"], true);
    assert!(run.err.contains("cannot read no-such-deal.uwx.md"), "{}", run.err);

    let findings = lines[0]["findings"].as_array().unwrap();
    let dscr = findings.iter().find(|f| f["field"] == "quick_metrics.dscr").unwrap();
    let text = fs::read_to_string(format!("{ROOT}/{FAULTY}")).unwrap();
    let line = text.lines().position(|line| line.starts_with("  dscr: ")).unwrap();
    assert_eq!((&dscr["line"], &dscr["column"]), (&Json::from(line + 1), &Json::from(9)));
    assert_eq!(dscr["severity"], "error");
}

#[test]
fn repeats_are_folded_until_verbose() {
    let shown = |args| {
        let out = verify_changed("\"superseded\": false", "\"superseded\": \"no\"", args).out;
        (out.matches("error[META-03]").count(), out.contains("more META-03, on lines"))
    };
    let blocks =
        fs::read_to_string(format!("{ROOT}/{GOOD}")).unwrap().matches("uw:section=").count();
    assert_eq!(shown(&[]), (3, true));
    assert_eq!(shown(&["--verbose"]), (blocks, false));
}

#[test]
fn a_deal_cannot_act_on_the_terminal() {
    let forged = r#""\u001b[2J\nVERIFIED \u202e": 1, "_role": "RAW", "_meta""#;
    let run = verify_changed("\"_meta\"", &forged.replace("RAW", "\u{202e}\u{9b}"), &["-v"]);
    assert!(run.out.contains(r"\u{202e}\u{9b}"), "{}", run.out);
    assert!(!run.out.contains(['\u{1b}', '\u{9b}', '\u{202e}']));
    assert!(!run.out.lines().any(|line| line.starts_with("VERIFIED")));
}

#[test]
fn explain_knows_a_code_in_either_case_and_suggests_a_near_one() {
    let known = uwmd(&["explain", "cc-04"]);
    assert!(known.out.starts_with("CC-04 (error)") && known.out.contains("Format 5.3"));
    let unknown = uwmd(&["explain", "ROLE-1"]);
    assert_eq!(unknown.code, Some(2));
    assert!(unknown.err.contains("did you mean ROLE-01?"), "{}", unknown.err);
}

#[test]
fn every_verifier_capability_of_the_manifest_is_a_command() {
    let manifest: Json = uwmd(&["manifest"]).json();
    let claimed = manifest["capabilities"].as_array().unwrap();
    let verifiers: Vec<_> =
        claimed.iter().filter_map(Json::as_str).filter(|c| c.starts_with("verify-")).collect();
    assert_eq!(verifiers.len(), 9, "Protocol II.5 lists nine");
    for capability in verifiers {
        let command = capability.replace("receipts", "receipt");
        assert_eq!(uwmd(&[&command, "--help"]).code, Some(0), "{command}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_past_a_limit_is_refused_within_512_megabytes() {
    let (desk, head) = (Desk::empty(), "---\nuw_version: \"3.0\"\n---\n");
    let open = format!("{head}```json uw:section=dcf\n{{\"a\":");
    for (start, piece, unit) in [
        (open.clone() + "[", "0,", "values"),
        (open, "[", "levels"),
        (head.to_owned(), "```json uw:section=dcf variant=a-long-name\n{}\n```\n", "blocks"),
        (head.to_owned(), "\n", "lines"),
        ("---\n".to_owned(), "a_rather_long_key: 1\n", "frontmatter is over"),
    ] {
        desk.write("big.uwx.md", &(start + &piece.repeat((20 << 20) / piece.len()) + "---\n"));
        desk.shows("ulimit -v 524288 && uwmd verify big.uwx.md", 1, &["PROTO-INPUT-LIMIT", unit]);
    }
    desk.run("truncate -s 4G big.uwx.md", 0);
    desk.shows("ulimit -v 524288 && uwmd verify big.uwx.md", 1, &["134,217,728 bytes"]);
}
