//! Deals in parts, and packages.

use std::fs;

use crate::Desk;

const PACK: &str = "uwmd package manifest elm --id elm && uwmd package pack elm -o elm.uwpkg.zip";
const DEAL: &str = "elm/elm-court.uwx.md";

/// The example in `elm/`.
fn elm() -> Desk {
    let desk = Desk::examples();
    desk.run("mv docs/examples/elm-court elm", 0);
    desk
}

fn replace(desk: &Desk, file: &str, old: &str, new: &str) {
    assert!(desk.read(file).contains(old));
    desk.write(file, &desk.read(file).replace(old, new));
}

#[test]
fn every_command_of_the_composition_page_runs() {
    Desk::examples().follow("composition.md");
}

#[test]
fn a_fault_is_shown_in_its_fragment_even_inside_an_archive() {
    let desk = elm();
    replace(&desk, "elm/parts/unit-101.uwpart.md", ": 200", ": 20");
    let line = "\"loss_to_lease\": 20";
    desk.shows(&format!("uwmd verify {DEAL}"), 1, &["elm/parts/unit-101.uwpart.md:20", line]);
    desk.run(&format!("{PACK} && rm -r elm"), 0);
    let place = "elm.uwpkg.zip/parts/unit-101.uwpart.md:20";
    desk.shows("uwmd verify elm.uwpkg.zip", 1, &[place, line]);
}

#[test]
fn a_missing_fragment_gives_no_total_and_no_file() {
    let desk = elm();
    desk.run("rm elm/parts/unit-102.uwpart.md", 0);
    let report = desk.run(&format!("uwmd verify {DEAL} --json"), 3);
    assert!(report.contains("COMP-UNRESOLVED") && !report.contains("AUD-"), "{report}");
    desk.run(&format!("uwmd compose {DEAL} -o whole.uwx.md"), 3);
    assert!(!desk.path("whole.uwx.md").exists());
    assert_eq!(desk.shell(&format!("uwmd compose {DEAL}")).out, "");
}

#[test]
fn no_link_is_followed_out_of_a_folder() {
    let part = "elm/parts/unit-102.uwpart.md";
    for (moved, target) in [(part, "../../outside"), ("elm/parts", "../outside")] {
        let desk = elm();
        desk.run(&format!("{PACK} && mv {moved} outside && ln -s {target} {moved}"), 0);
        desk.shows(&format!("uwmd verify {DEAL}"), 3, &["COMP-UNRESOLVED"]);
        for line in ["verify elm/manifest.json", "package pack elm -o again.uwpkg.zip"] {
            desk.shows(&format!("uwmd {line}"), 2, &["it is a link"]);
        }
    }
}

#[test]
fn unpacking_writes_only_a_new_folder() {
    let desk = elm();
    desk.run(&format!("{PACK} && mkdir other && ln -s other link"), 0);
    for target in ["other", "link"] {
        desk.shows(&format!("uwmd package unpack elm.uwpkg.zip -o {target}"), 2, &["exists"]);
    }
    for case in ["pkg-archive-fires", "pkg-archive-fires-link", "pkg-archive-fires-ratio"] {
        let archive = format!("'{}/conformance/packages/{case}/deal.uwpkg.zip'", crate::ROOT);
        desk.shows(&format!("uwmd package unpack {archive} -o other/out"), 1, &["PKG-ARCHIVE"]);
    }
    assert_eq!(desk.run("ls -A other", 0), "");
}

#[test]
fn packing_is_reproducible_and_keeps_every_byte() {
    let desk = elm();
    desk.write_bytes("elm/sources/scan.pdf", &Vec::from_iter(0..=255));
    desk.run(
        &format!("{PACK} && uwmd package unpack elm.uwpkg.zip -o copy && diff -r elm copy"),
        0,
    );
    desk.run("touch -t 200101010000 copy/manifest.json && chmod 700 copy/sources/scan.pdf", 0);
    desk.run("TZ=Asia/Tokyo uwmd package pack copy -o copy.uwpkg.zip", 0);
    desk.run("cmp elm.uwpkg.zip copy.uwpkg.zip", 0);
}

#[test]
fn the_context_has_the_records_and_none_of_the_evidence() {
    let desk = elm();
    desk.write("elm/sources/lease-101.txt", "confidential");
    desk.run(&format!("{PACK} && uwmd package context elm.uwpkg.zip > elm.uwpkg.context.json"), 0);
    let view = desk.shell("cat elm.uwpkg.context.json");
    assert!(!view.out.contains("confidential"));
    assert_eq!(view.json()["contents"]["elm-court.uwx.md"]["text"], desk.read(DEAL));
    desk.shows("uwmd verify elm.uwpkg.context.json", 3, &["1 deal verified"]);
    desk.run("mv elm.uwpkg.context.json COPY.UWPKG.CONTEXT.JSON", 0);
    desk.shows("uwmd verify COPY.UWPKG.CONTEXT.JSON", 3, &["1 deal verified"]);
}

#[test]
fn an_archive_past_the_limit_is_refused_by_what_its_directory_says() {
    let desk = elm();
    desk.run(PACK, 0);
    let mut archive = fs::read(desk.path("elm.uwpkg.zip")).unwrap();
    let central = archive.windows(4).position(|it| it == b"PK\x01\x02").unwrap();
    for size in [22, central + 24] {
        archive[size..size + 4].copy_from_slice(&(512_u32 << 20).to_le_bytes());
    }
    desk.write_bytes("elm.uwpkg.zip", &archive);
    desk.shows("uwmd verify elm.uwpkg.zip", 1, &["expands to more than 536870912 bytes"]);
}

#[test]
fn a_hidden_file_is_a_member_only_if_it_is_listed() {
    let desk = elm();
    desk.write("elm/.trash", "left out");
    desk.run("uwmd package manifest elm --id elm && mv elm/sources elm/.sources", 0);
    replace(&desk, "elm/manifest.json", "sources/", ".sources/");
    desk.run("uwmd verify elm/manifest.json", 0);
}

#[test]
fn a_copy_in_another_form_must_say_what_the_deal_says() {
    let desk = elm();
    let copy = format!(
        "uwmd compose {DEAL} > whole.uwx.md && uwmd convert whole.uwx.md -o elm/copy.uw.json"
    );
    desk.run(&format!("{copy} && uwmd package manifest elm --id elm"), 0);
    desk.run("uwmd verify elm/manifest.json", 0);
    replace(&desk, DEAL, "12 Elm", "14 Elm");
    desk.run("uwmd package manifest elm", 0);
    desk.shows("uwmd verify elm/manifest.json", 3, &["PKG-UNCHECKED", "copy.uw.json"]);
}

#[test]
fn a_deal_that_is_passed_over_does_not_escape_a_demand_for_signatures() {
    let desk = elm();
    desk.run("uwmd keygen k.key --kid k && uwmd trust k.key.pub --keystore keys.json", 0);
    desk.run("uwmd package manifest elm --id elm", 0);
    let verify = "uwmd verify elm/manifest.json --integrity --signing --keystore keys.json";
    desk.run(verify, 1);
    replace(&desk, "elm/manifest.json", "\"underwriting\"", "\"source_note\"");
    desk.shows(verify, 3, &["PKG-UNCHECKED"]);
}

#[test]
fn a_document_signature_does_not_vouch_for_the_parts() {
    let desk = elm();
    desk.run("uwmd keygen k.key --kid k && uwmd trust k.key.pub --keystore keys.json", 0);
    desk.run(&format!("uwmd compose {DEAL} -o whole.uwx.md"), 0);
    for (deal, exit, shown) in [(DEAL, 3, "PART-02"), ("whole.uwx.md", 0, "VERIFIED")] {
        desk.run(&format!("uwmd sign document {deal} --key k.key"), 0);
        desk.shows(&format!("uwmd verify {deal} --keystore keys.json"), exit, &[shown]);
    }
}

#[test]
fn a_signed_block_needs_signed_parts_and_a_new_signature_once_composed() {
    let desk = elm();
    desk.run("uwmd keygen k.key --kid k && uwmd trust k.key.pub --keystore keys.json", 0);
    let verify = format!("uwmd verify {DEAL} --keystore keys.json");
    desk.shows(&format!("uwmd sign blocks {DEAL} --key k.key && {verify}"), 3, &["PART-02"]);
    for unit in 101..=103 {
        let part = format!("elm/parts/unit-{unit}.uwpart.md");
        replace(&desk, &part, "part_id", "uw_version: \"3.0\"\npart_id");
        desk.run(&format!("uwmd sign blocks {part} --key k.key"), 0);
    }
    desk.shows(&verify, 0, &["3 of 3 fragments hashed or signed"]);
    desk.shows(&format!("uwmd compose {DEAL} -o whole.uwx.md"), 0, &["PART-02", "--rehash"]);
    desk.run("uwmd sign blocks whole.uwx.md --key k.key --rehash", 0);
    desk.run("uwmd verify whole.uwx.md --keystore keys.json", 0);
    replace(&desk, "elm/parts/unit-101.uwpart.md", "occupied", "Occupied");
    desk.shows(&verify, 1, &["INT-07", "unit-101.uwpart.md"]);
}

#[test]
fn a_summary_of_a_deal_in_parts_is_its_twins_and_names_the_section() {
    let desk = elm();
    desk.run(&format!("uwmd compose {DEAL} -o whole.uwx.md"), 0);
    let [in_parts, whole] = [DEAL, "whole.uwx.md"]
        .map(|deal| desk.shell(&format!("uwmd convert {deal} --to lite --stdout --json")).json());
    assert_eq!(in_parts["content"].as_str().unwrap(), whole["content"]);
    assert_eq!(in_parts["projection"]["externalized_sections"][0], "rent_roll");
    assert!(!in_parts["projection"]["omitted_paths"].to_string().contains("external"));
}

#[test]
fn the_receipt_in_a_package_is_checked_against_the_whole_deal() {
    let desk = elm();
    desk.run(&format!("uwmd compose {DEAL} -o whole.uwx.md"), 0);
    desk.run(&format!("uwmd receipt whole.uwx.md -o {DEAL}.receipt.json"), 0);
    let verify = "uwmd package manifest elm --id elm && uwmd verify elm/manifest.json";
    desk.run(verify, 0);
    replace(&desk, "elm/parts/unit-103.uwpart.md", "\"103\"", "\"104\"");
    desk.shows(verify, 1, &["RCP-01"]);
}
