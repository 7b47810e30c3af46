//! `uwmd verify` on folders and standard input, and what it prints for programs.

use std::path::Path;
use std::process::Command;

use serde_json::Value as Json;

use crate::verify::{FAULTY, GOOD};
use crate::{Desk, ROOT};

const MARKET: &str = "---\nuw_version: \"3.0\"\ndocument_profile: market-data-v1\n---\n\
    ```json uw:section=market_observations\n{}\n```\n";
const LITE: &str = "---\nuw_lite_version: 1.0\nuw_version: \"3.0\"\ndeal_id: elm\n\
    deal_name: Elm\nasset_class: multifamily\ncreated: 2026-11-02T09:00:00Z\n---\n\
    - Going-in cap rate: 5.50% <!-- uw:valuation.going_in_cap_rate -->\n";

/// The folder `in`, with a good deal, a faulty one, and a good one in three parts.
fn pipeline() -> Desk {
    let desk = Desk::examples();
    let copies = format!("cp {GOOD} in/a.uwx.md && cp {FAULTY} in/b.uwx.md");
    desk.run(&format!("mkdir in && {copies} && cp -R docs/examples/elm-court in/c"), 0);
    desk
}

fn lines(desk: &Desk, args: &str) -> Vec<Json> {
    let out = desk.shell(&format!("uwmd verify --json {args}")).out;
    out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn verdicts(desk: &Desk, args: &str) -> Vec<String> {
    let word = |line: &Json, name: &str| line[name].as_str().unwrap().to_owned();
    lines(desk, args).iter().map(|it| word(it, "file") + " " + &word(it, "verdict")).collect()
}

fn rows(desk: &Desk, args: &str) -> Vec<std::collections::HashMap<String, String>> {
    let out = desk.shell(&format!("uwmd verify --format csv {args}")).out;
    csv::Reader::from_reader(out.as_bytes()).deserialize().map(Result::unwrap).collect()
}

#[test]
fn what_is_no_deal_is_named_and_not_counted() {
    let desk = pipeline();
    desk.write("in/market.uwx.md", MARKET);
    desk.write("in/README.md", "# Notes\n```yaml\nuw_version: \"3.0\"\n```\n");
    desk.run("cp in/b.uwx.md in/._b.uwx.md && ln -s . in/loop && mkdir in/new", 0);
    let expected = ["in/a.uwx.md verified", "in/b.uwx.md failed", "in/c/elm-court.uwx.md verified"];
    assert_eq!(verdicts(&desk, "in"), expected);
    let summary = [
        "3 deals: 2 verified, 1 failed",
        "3 fragments",
        "in/market.uwx.md",
        "1 hidden entry: in/._b.uwx.md",
        "1 link to a folder: in/loop",
        "1 empty folder: in/new",
        "2 other files: in/README.md",
    ];
    for format in ["text", "short", "json", "sarif", "csv"] {
        desk.shows(&format!("uwmd verify in --format {format}"), 1, &summary);
    }
}

#[test]
fn a_deal_cannot_hide_behind_a_name_or_a_profile() {
    let desk = Desk::examples();
    let faulty = desk.read(FAULTY);
    desk.write("in/DEAL.UWX.MD", &faulty);
    desk.write("in/deal.uwx (1).md", &faulty);
    let profile = "document_profile: market-data-v1\nuw_version";
    desk.write("in/market.uwx.md", &faulty.replacen("uw_version", profile, 1));
    desk.write("in/summary.uw.md", LITE);
    desk.run(&format!("uwmd convert {FAULTY} --output in/deal.uw.json"), 0);
    let found = verdicts(&desk, "in");
    let expected = ["DEAL.UWX.MD failed", "deal.uw.json unverifiable", "deal.uwx (1).md failed"];
    assert_eq!(found[..3], expected.map(|it| format!("in/{it}")));
    assert_eq!(found[3], "in/market.uwx.md failed");
    assert_eq!(found[4..], verdicts(&desk, "in/summary.uw.md"));
}

#[test]
fn no_deal_is_no_pass() {
    let desk = pipeline();
    desk.run("mkdir empty", 0);
    for path in ["empty", "in/c/parts", "in/c/sources", "empty --format sarif"] {
        desk.shows(&format!("uwmd verify {path}"), 2, &["no deal to verify"]);
    }
}

#[test]
fn a_file_that_cannot_be_read_stops_no_other() {
    let desk = pipeline();
    desk.write_bytes("in/0.uwx.md", b"\xff\x00\x01");
    desk.run("ln -s gone in/1.uwx.md && mkfifo in/2.uwx.md && echo x > in/3.uwpkg.zip", 0);
    let all = lines(&desk, "in");
    let verdicts: Vec<_> = all.iter().map(|line| line["verdict"].as_str().unwrap()).collect();
    assert_eq!(verdicts[..4], ["failed", "unverifiable", "unverifiable", "failed"]);
    assert_eq!(verdicts[4..], ["verified", "failed", "verified"]);
    let code = all[1]["error"]["code"].as_str().unwrap();
    desk.run(&format!("uwmd explain {code}"), 0);
    desk.shows("uwmd verify in", 2, &["cannot read in/2.uwx.md: it is not a regular file"]);
}

#[test]
fn a_package_counts_once_and_hides_no_deal() {
    let desk = pipeline();
    desk.run("uwmd package manifest in/c --id elm && uwmd package pack in/c -o in/d.uwpkg.zip", 0);
    desk.shows("uwmd verify in", 1, &["2 deals and 2 packages: 3 verified, 1 failed"]);
    let rows = rows(&desk, "in/c in/c/elm-court.uwx.md in/d.uwpkg.zip");
    assert_eq!(rows[2]["file"], "in/d.uwpkg.zip/elm-court.uwx.md");
    assert!(rows.len() == 3 && rows.iter().all(|row| row["deal_id"] == rows[1]["deal_id"]));
    assert_ne!(rows[1]["deal_id"], "");
    desk.run("cp in/b.uwx.md in/c/unlisted.uwx.md", 0);
    assert_eq!(verdicts(&desk, "in/c")[1], "in/c/unlisted.uwx.md failed");
}

#[test]
fn the_number_of_jobs_changes_no_byte() {
    let desk = pipeline();
    for number in 0..150 {
        desk.write(&format!("in/{}/{number}.uw.md", number % 7), &LITE[..LITE.len() - number % 50]);
    }
    for format in ["text", "json", "sarif", "csv"] {
        let with = |jobs| desk.run(&format!("uwmd verify in --format {format} -j {jobs}"), 1);
        assert_eq!(with(1), with(4), "{format}");
    }
    desk.shows("uwmd verify in", 1, &["153 deals", "more (--format csv lists all)"]);
}

#[test]
fn standard_input_is_a_deal_with_nothing_beside_it() {
    let desk = pipeline();
    desk.write(".uw.institution.json", "not JSON");
    desk.shows("uwmd verify - < in/a.uwx.md", 0, &["VERIFIED -"]);
    desk.shows("cat in/b.uwx.md | uwmd verify in/a.uwx.md -", 1, &["--> -:26:9", "2 deals"]);
    desk.run("uwmd verify - --parts in/c/parts < in/c/elm-court.uwx.md", 0);
    desk.run("uwmd verify - < /dev/null", 1);
    desk.shows("uwmd verify - - < in/a.uwx.md", 2, &["only once"]);
}

#[test]
fn shared_files_are_read_once() {
    let desk = pipeline();
    desk.run("uwmd keygen k --kid k && uwmd trust k.pub --keystore keys.json", 0);
    desk.write("bank.json", r#"{ "validation_overrides": { "dscr_warning_below": 9 } }"#);
    // A pipe has nothing for a second reader.
    let shared = [
        "--keystore /dev/stdin < keys.json",
        "--institution /dev/stdin < bank.json",
        "--module /dev/stdin < module.json",
    ];
    desk.run(&format!("cp '{ROOT}/conformance/modules/marinas.json' module.json"), 0);
    for (flag, file) in shared.map(|it| it.split_once(" < ").unwrap()) {
        desk.shows(&format!("cat {file} | uwmd verify in {flag}"), 1, &["2 verified, 1 failed"]);
    }
    let printed = desk.run("uwmd verify in --keystore gone.json", 2);
    assert_eq!(printed.lines().count(), 1, "{printed}");
}

#[test]
fn each_folder_has_its_own_limits() {
    let desk = pipeline();
    desk.run("mkdir in/d && cp in/a.uwx.md in/d", 0);
    let limits = r#"{ "validation_overrides": { "dscr_warning_below": 9 } }"#;
    desk.write("in/d/.uw.institution.json", limits);
    let rows = rows(&desk, "in");
    assert_eq!([&rows[0]["deal_flags"], &rows[3]["deal_flags"]], ["0", "1"]);
}

#[test]
fn strict_fails_warnings_but_not_deal_flags() {
    let desk = pipeline();
    desk.write("bank.json", r#"{ "validation_overrides": { "dscr_warning_below": 9 } }"#);
    desk.shows("uwmd verify in/a.uwx.md --strict --institution bank.json", 0, &["Deal flags"]);
    let looser = r#"{ "validation_overrides": { "dscr_warning_below": 1 } }"#;
    desk.write("in/.uw.institution.json", looser);
    desk.shows("uwmd verify in/a.uwx.md", 0, &["VERIFIED in/a.uwx.md: 1 warning"]);
    let failed = "FAILED in/a.uwx.md: 1 warning (--strict)";
    desk.shows("uwmd verify in/a.uwx.md --strict", 1, &[failed]);
    desk.shows("uwmd verify in --strict", 1, &[failed, "1 verified, 2 failed"]);
    assert_eq!(lines(&desk, "in --strict")[0]["ok"], false);
}

#[test]
fn csv_has_the_key_metrics_and_no_formula() {
    let desk = pipeline();
    desk.write("=1,2.uw.md", &LITE.replace("deal_name: Elm", "deal_name: \"@SUM(A1)\""));
    let rows = rows(&desk, "in/b.uwx.md =1,2.uw.md gone.uwx.md");
    assert_eq!(
        [&rows[0]["verdict"], &rows[0]["dscr"], &rows[0]["noi"]],
        ["failed", "1.56", "402812"]
    );
    let recomputed: f64 = rows[0]["dscr_recomputed"].parse().unwrap();
    assert!((recomputed - 402_812.0 / 306_320.0).abs() < 1e-4);
    assert_eq!([&rows[1]["file"], &rows[1]["deal_name"]], ["'=1,2.uw.md", "'@SUM(A1)"]);
    assert_eq!([&rows[2]["ok"], &rows[2]["codes"]], ["false", "PROTO-INPUT-UNAVAILABLE"]);
}

/// The schema as the crate `serde-sarif` ships it.
fn sarif_schema() -> jsonschema::Validator {
    let metadata = ["metadata", "--format-version=1"];
    let metadata = Command::new(env!("CARGO")).args(metadata).current_dir(ROOT).output().unwrap();
    assert!(metadata.status.success(), "{}", String::from_utf8_lossy(&metadata.stderr));
    let metadata: Json = serde_json::from_slice(&metadata.stdout).unwrap();
    let mut packages = metadata["packages"].as_array().unwrap().iter();
    let manifest = &packages.find(|it| it["name"] == "serde-sarif").unwrap()["manifest_path"];
    let schema = Path::new(manifest.as_str().unwrap()).with_file_name("src/schema.json");
    // Its pattern for a language has a bare `]`, which a strict reader wants escaped.
    let schema = std::fs::read_to_string(schema).unwrap().replace("}]?$", r"}\\]?$");
    let schema = serde_json::from_str(&schema).unwrap();
    jsonschema::options().should_validate_formats(true).build(&schema).unwrap()
}

#[test]
fn sarif_validates_against_its_schema() {
    let (desk, schema) = (pipeline(), sarif_schema());
    desk.run("mkdir empty && cp in/b.uwx.md 'a:b é#.uwx.md' && echo x > in/z.uwpkg.zip", 0);
    let many = "in docs/examples gone.uwx.md a:b* \"$PWD\"/a:b*";
    for args in [many, "in/a.uwx.md", "empty", "- < in/b.uwx.md"] {
        let mut log = desk.shell(&format!("uwmd verify --format sarif {args}")).json();
        let faults: Vec<_> = schema.iter_errors(&log).map(|it| it.to_string()).collect();
        assert_eq!(faults, [""; 0], "{args}");
        let rules = log["runs"][0]["tool"]["driver"]["rules"].as_array().unwrap();
        for result in log["runs"][0]["results"].as_array().unwrap() {
            assert!(rules.iter().any(|rule| rule["id"] == result["ruleId"]), "{result}");
        }
        log["runs"][0]["columnKind"] = "bytes".into();
        assert!(!schema.is_valid(&log));
    }
    let log = desk.shell("uwmd verify --format sarif a:b*").json();
    let results = log["runs"][0]["results"].as_array().unwrap();
    let dscr = results.iter().find(|it| it["properties"]["field"] == "quick_metrics.dscr").unwrap();
    let place = serde_json::json!({
        "artifactLocation": { "uri": "a%3Ab%20%C3%A9%23.uwx.md" },
        "region": { "startLine": 26, "startColumn": 9, "endColumn": 13 },
    });
    assert_eq!(dscr["locations"][0]["physicalLocation"], place);
    assert_eq!(dscr["level"], "error");
}

#[test]
fn the_hooks_and_the_ci_snippet_run() {
    let desk = pipeline();
    desk.run("rm -r docs && mv in deals", 0);
    let read = |name| std::fs::read_to_string(format!("{ROOT}/{name}")).unwrap();
    let hooks = read(".pre-commit-hooks.yaml");
    let entries: Vec<_> = hooks.lines().filter_map(|it| it.strip_prefix("  entry: ")).collect();
    desk.run(&format!("{} deals/a.uwx.md", entries[0]), 0);
    desk.shows(&format!("{} deals/b.uwx.md", entries[0]), 1, &["deals/b.uwx.md:26:9: error"]);
    desk.shows(entries[1], 1, &["3 deals"]);
    let page = read("docs/automation.md");
    let step = page.lines().find_map(|line| line.split_once("- run: uwmd")).unwrap().1;
    desk.run(&format!("uwmd{step}"), 1);
    assert!(desk.read("uwmd.sarif").contains("METRIC-01"));
}

#[test]
fn a_pipe_or_a_broken_link_beside_a_deal_is_neither_waited_on_nor_ignored() {
    let desk = pipeline();
    let beside =
        [("a.uwx.md.signature.json", 2), ("a.uwx.md.receipt.json", 2), (".uw.institution.json", 1)];
    for (name, exit) in beside {
        for make in ["mkfifo", "ln -s gone"] {
            let line = format!("{make} in/{name} && uwmd verify in/a.uwx.md");
            desk.shows(&line, exit, &["cannot read", name]);
            desk.run(&format!("rm in/{name}"), 0);
        }
    }
}

#[test]
fn integrity_takes_no_file_that_it_would_ignore() {
    let desk = pipeline();
    for flag in ["--institution", "--policies", "--module", "--known-module"] {
        let line = format!("uwmd verify in/a.uwx.md --integrity {flag} rules.json");
        desk.shows(&line, 2, &["cannot be used with", flag]);
    }
}
