//! Market data, abstracts, facts and portfolios at the command line.

use std::fs;

use crate::{Desk, ROOT};

const FIELD: &str = "market_analysis.market_cap_rate";

/// A deal that has accepted the third quarter's cap rate, with that data beside it.
fn promoted() -> Desk {
    let desk = Desk::with("docs/examples/multifamily.uwx.md");
    desk.run(&format!("cp '{ROOT}'/docs/examples/documents/columbus-* ."), 0);
    desk.run(&promote(FIELD, "q3", "2026-11-03"), 0);
    desk
}

fn promote(field: &str, quarter: &str, day: &str) -> String {
    let from = format!("--from columbus-{quarter}.uwx.md --at {day}T09:00:00Z");
    format!("uwmd market-data promote deal.uwx.md {field} {from}")
}

#[test]
fn every_command_of_the_page_runs() {
    Desk::examples().follow("documents.md");
}

#[test]
fn a_promoted_figure_verifies_and_is_held_to_its_data() {
    let desk = promoted();
    let verify = "uwmd package manifest . --id p && uwmd verify manifest.json";
    desk.shows(verify, 0, &["VERIFIED"]);

    let deal = desk.read("deal.uwx.md");
    desk.write(
        "deal.uwx.md",
        &deal.replace("\"market_cap_rate\": 0.0625", "\"market_cap_rate\": 0.05"),
    );
    desk.shows(verify, 1, &["MD-MISQUOTED", "is 0.05, but `md:columbus:2026-Q3` observes 0.0625"]);
    desk.write("deal.uwx.md", &deal.replace("\"2026-09-30\"", "\"2026-10-31\""));
    desk.shows(verify, 1, &["MD-MISQUOTED", "is as of 2026-09-30"]);

    desk.write("deal.uwx.md", &deal);
    desk.write("columbus-q3.uwx.md", &desk.read("columbus-q3.uwx.md").replace("14 s", "15 s"));
    desk.shows(verify, 3, &["MD-VERSION"]);
}

#[test]
fn a_figure_that_is_typed_over_is_no_longer_the_markets() {
    let desk = promoted();
    desk.run(&format!("uwmd set deal.uwx.md {FIELD} 0.05"), 0);
    desk.run("uwmd market-data validate columbus-q3.uwx.md --deal deal.uwx.md", 0);
}

#[test]
fn stale_data_and_a_second_document_for_one_block_are_refused() {
    let desk = promoted();
    let deal = desk.read("deal.uwx.md");
    desk.shows(&promote(FIELD, "q2", "2026-11-03"), 1, &["MD-STALE", "126 days old"]);
    let other = "market_analysis.market_vacancy_rate";
    let q2 = desk.read("columbus-q2.uwx.md");
    desk.write("columbus-other.uwx.md", &q2.replace(FIELD, other));
    desk.shows(&promote(other, "other", "2026-07-01"), 1, &["can cite only one document"]);
    assert_eq!(desk.read("deal.uwx.md"), deal);
    desk.run(&promote(FIELD, "q2", "2026-07-01"), 0);
}

#[test]
fn an_abstract_is_never_verified_as_a_deal() {
    let desk = Desk::with("conformance/standalone/row-from-one-block/lease.uwx.md");
    desk.shows("uwmd verify deal.uwx.md", 2, &["uwmd profile", "no deal to verify"]);
}

#[test]
fn the_public_portfolios_give_their_codes() {
    let suite = format!("{ROOT}/../shared/corpus-3.0/conformance/portfolio-relationships");
    let Ok(folders) = fs::read_dir(&suite) else { return eprintln!("skipped: no {suite}") };
    for folder in folders.map(|entry| entry.unwrap().path()) {
        let expected = fs::read_to_string(folder.join("expected.json")).unwrap();
        let expected: serde_json::Value = serde_json::from_str(&expected).unwrap();
        let line = format!("uwmd portfolio validate '{}/profile.json' --json", folder.display());
        let answer = Desk::empty().shell(&line).json();
        let codes = answer["issues"].as_array().unwrap().iter().map(|issue| issue["code"].clone());
        assert_eq!(answer["ok"], expected["ok"]);
        assert_eq!(codes.collect::<serde_json::Value>(), expected["expected_codes"]);
    }
}
