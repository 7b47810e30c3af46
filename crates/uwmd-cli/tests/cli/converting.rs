//! What `uwmd convert` does to files.

use crate::Desk;

const DEAL: &str = "docs/examples/value-add.uwx.md";

#[test]
fn every_command_of_the_page_runs() {
    Desk::with(DEAL).follow("converting.md");
}

#[test]
fn a_file_is_replaced_only_with_force() {
    let desk = Desk::with(DEAL);
    desk.write("deal.uw.json", "mine");
    desk.shows("uwmd convert deal.uwx.md --to json", 2, &["--force replaces it"]);
    desk.shows("uwmd convert deal.uwx.md --to xml -o deal.uw.json --force", 2, &[".uw.xml"]);
    desk.shows("mkdir tables && uwmd convert deal.uwx.md --folder tables", 2, &["exists"]);
    assert_eq!(desk.read("deal.uw.json"), "mine");
    desk.run("uwmd convert deal.uwx.md --to json --force", 0);
    assert!(desk.read("deal.uw.json").contains("semantic_digest"));
}

#[test]
fn a_refused_deal_is_not_written() {
    let desk = Desk::with("conformance/representations/convert-01-fires/deal.uwx.md");
    desk.shows("uwmd convert deal.uwx.md --to csv", 1, &["CONVERT-01"]);
    desk.shows("uwmd convert deal.uwx.md --folder tables", 1, &["CONVERT-01"]);
    assert_eq!(desk.run("ls -A", 0), "deal.uwx.md\n");
}

#[test]
fn a_pipe_gets_the_copy_alone() {
    let desk = Desk::with(DEAL);
    desk.shows("uwmd convert deal.uwx.md --to lite --stdout > piped", 0, &["CONVERT-10"]);
    desk.run("uwmd convert deal.uwx.md --to lite", 0);
    assert_eq!(desk.read("piped"), desk.read("deal.uw.md"));
}

#[test]
fn a_copy_keeps_the_stem_of_a_misnamed_file() {
    let desk = Desk::with(DEAL);
    desk.run("uwmd convert deal.uwx.md --to json --stdout > misnamed.uwx.md", 0);
    desk.shows("uwmd convert misnamed.uwx.md --from json --to xml", 0, &["Wrote misnamed.uw.xml"]);
}
