//! The whole conformance suite on this workspace's `uwmd`.
#![cfg(test)]

use std::io::{self, Write};
use std::process::Command;

fn xtask(args: &[&str]) -> String {
    let run = Command::new(env!("CARGO_BIN_EXE_xtask")).args(args).output().unwrap();
    let printed = String::from_utf8_lossy(&[run.stdout, run.stderr].concat()).into_owned();
    assert!(run.status.success(), "`cargo xtask {}` fails:\n{printed}", args.join(" "));
    printed
}

/// One test, because each task builds `uwmd` and neither may replace it under the other.
#[test]
fn every_case_passes_and_the_rule_reference_is_current() {
    let report = xtask(&["conformance"]);
    // Past the harness's capture, so that a passing run still says what it skipped.
    let summary = report.rsplit("\n\n").next().unwrap();
    io::stderr().write_all(summary.as_bytes()).unwrap();
    let ours = report.lines().skip_while(|line| !line.starts_with("Our suites")).skip(1);
    let suites: Vec<_> = ours.take_while(|line| !line.is_empty()).collect();
    assert!(!suites.is_empty());
    for suite in suites {
        assert!(suite.ends_with(" 0"), "uwmd skips a case of its own: {suite}");
    }
    xtask(&["rules", "--check"]);
}
