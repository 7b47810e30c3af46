//! What `uwmd migrate` does to files.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::Desk;

const OLD: &str = "docs/examples/old/elm-street.uwx.md";

#[test]
fn every_command_of_the_page_runs() {
    Desk::with(OLD).follow("migrating.md");
}

#[test]
fn other_commands_name_this_one_when_they_refuse_an_old_deal() {
    let desk = Desk::with(OLD);
    for command in ["parse", "validate", "receipt", "hash"] {
        let refusal = desk.shell(&format!("uwmd {command} deal.uwx.md"));
        assert!((refusal.out + &refusal.err).contains("`uwmd migrate`"), "{command}");
    }
}

#[test]
fn a_pipe_gets_the_deal_alone_and_the_file_stays() {
    let desk = Desk::with(OLD);
    let old = desk.read("deal.uwx.md");
    desk.shows("uwmd migrate deal.uwx.md > piped.uwx.md", 0, &["No file was changed"]);
    desk.run("uwmd migrate deal.uwx.md -o saved.uwx.md", 0);
    assert_eq!(desk.read("piped.uwx.md"), desk.read("saved.uwx.md"));
    assert_eq!(desk.read("deal.uwx.md"), old);
}

#[test]
fn a_full_deal_leaves_the_name_of_a_summary_and_overwrites_nothing() {
    let desk = Desk::with(OLD);
    desk.run("cp deal.uwx.md deal.uw.md && cp deal.uwx.md elm.uw.md && chmod 640 elm.uw.md", 0);
    desk.shows("uwmd migrate deal.uw.md --write", 2, &["cannot write deal.uwx.md"]);
    desk.shows("uwmd migrate deal.uwx.md -o new.uw.md", 2, &["use new.uwx.md"]);
    desk.run("uwmd migrate elm.uw.md --write && uwmd parse elm.uwx.md", 0);
    assert_eq!(desk.read("elm.uw.md"), desk.read("deal.uwx.md"));
    assert_eq!(fs::metadata(desk.path("elm.uwx.md")).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_refused_deal_is_not_written() {
    for (case, reason) in [("signed-refused", "--strip-signatures"), ("broken-link", "INT-01")] {
        let desk = Desk::with(&format!("conformance/migrate/{case}/deal.uwx.md"));
        let old = desk.read("deal.uwx.md");
        desk.shows("uwmd migrate deal.uwx.md --write", 1, &[reason]);
        desk.shows("uwmd migrate deal.uwx.md > piped", 1, &[reason]);
        assert_eq!((desk.read("deal.uwx.md"), desk.read("piped")), (old, String::new()));
    }
}

#[test]
fn a_migrated_chain_verifies_under_the_new_rule() {
    let desk = Desk::with("conformance/migrate/chain/deal.uwx.md");
    desk.run("uwmd migrate deal.uwx.md --write", 0);
    desk.shows("uwmd verify deal.uwx.md --integrity --json", 0, &["\"chains_verified\":1"]);
}
