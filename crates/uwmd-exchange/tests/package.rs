//! Packages whose members are in other forms, or in several versions.
#![cfg(test)]

use serde_json::{Value as Json, json};
use uwmd_edit::Editor;
use uwmd_exchange::convert::Envelope;
use uwmd_exchange::market::MarketData;
use uwmd_exchange::package::{Contents, MANIFEST_PATH, Package, draft_manifest};
use uwmd_integrity::Timestamp;
use uwmd_parse::{Document, Verdict};
use uwmd_verify::Options;
use uwmd_verify::composition::Bounds;

const NOW: &str = "2026-11-02T09:00:00Z";

/// A file with these further lines of frontmatter, and one block.
fn file(front: &str, section: &str, members: &str) -> String {
    let meta = json!({
        "section": section,
        "provenance": { "source": "manual", "actor": "acme", "timestamp": NOW },
        "quality": { "confidence": "high", "human_review_required": false },
        "lifecycle": { "revision": 1, "superseded": false },
    });
    format!(
        "---\nuw_version: \"3.0\"\n{front}---\n\
         ```json uw:section={section}\n{{\"_meta\": {meta}, {members}}}\n```\n"
    )
}

const NAMED: &str = "deal_id: d\ndeal_name: Elm\nasset_class: multifamily\n";

fn deal() -> String {
    file(NAMED, "property", "\"total_units\": 2")
}

fn profiled(profile: &str, section: &str) -> String {
    file(&format!("{NAMED}document_profile: {profile}\n"), section, "\"a\": 1")
}

/// The unstamped envelope.
fn model(text: &str) -> Json {
    let mut model = json!(Envelope::of(&Document::parse(text).unwrap()).unwrap().root());
    model.as_object_mut().unwrap().remove("semantic_digest");
    model
}

/// The verdict and the package's own codes. `listed` are entries of an earlier manifest.
fn verify(files: &[(&str, &str)], listed: &[Json]) -> (Verdict, Vec<String>) {
    let mut files: Contents =
        files.iter().map(|&(path, text)| (path.into(), text.into())).collect();
    let earlier = json!({ "package_version": "1.0", "members": listed });
    files.insert(MANIFEST_PATH.into(), earlier.to_string().into());
    files.insert(MANIFEST_PATH.into(), draft_manifest(&files, Some("p")).unwrap().into());
    let found = Package::new(files, "p").unwrap().verify(&Options::new(), Bounds::new());
    (found.verdict(), found.findings().iter().map(|it| it.code().to_string()).collect())
}

fn json_member(role: &str) -> Json {
    let media_type = "application/vnd.uwmd.document+json";
    json!({ "id": "m", "path": "m.uw.json", "role": role, "media_type": media_type })
}

fn unchecked() -> (Verdict, Vec<String>) {
    (Verdict::Unverifiable, vec!["PKG-UNCHECKED".to_owned()])
}

#[test]
fn another_profile_hides_no_figures() {
    let beside = |other: &str| verify(&[("a.uwx.md", &deal()), ("b.uwx.md", other)], &[]);
    assert_eq!(beside(&profiled("deal-underwriting-v2", "valuation")), unchecked());
    let note = |section| {
        let front = format!("{NAMED}document_profile: source-note-v1\ndocument_id: n\n");
        beside(&file(&front, section, "\"a\": 1"))
    };
    assert_eq!(
        [note("valuation"), note("deal_context")],
        [unchecked(), (Verdict::Verified, vec![])]
    );
    assert_eq!(beside(&profiled("term-sheet-v9", "x_terms")), (Verdict::Verified, vec![]));
}

#[test]
fn a_deal_that_was_not_verified_never_passes() {
    for section in ["valuation", "x_terms"] {
        let text = model(&profiled("5", section)).to_string();
        assert_eq!(verify(&[("m.uw.json", &text)], &[json_member("underwriting")]), unchecked());
    }
}

#[test]
fn a_document_that_markdown_cannot_hold_is_not_passed_over() {
    let with = |model: &Json| {
        let files = [("a.uwx.md", &deal()[..]), ("m.uw.json", &model.to_string())];
        verify(&files, &[json_member("lease_abstract")])
    };
    let mut empty_abstract = model(&profiled("lease-abstract-v1", "deal_context"));
    assert_eq!(with(&empty_abstract).0, Verdict::Failed);
    empty_abstract["extra"] = json!(1);
    assert_eq!(with(&empty_abstract), unchecked());
}

#[test]
fn a_draft_brings_the_digest_of_a_copy_up_to_date() {
    let mut member = json_member("model_encoding");
    member["semantic_digest"] = json!(format!("sha256:{}", "0".repeat(64)));
    let (deal, copy) = (deal(), model(&deal()).to_string());
    let found = verify(&[("a.uwx.md", &deal), ("m.uw.json", &copy)], &[member]);
    assert_eq!(found, (Verdict::Verified, vec![]));
}

#[test]
fn a_deal_is_held_to_the_version_of_market_data_that_it_cites() {
    const FIELD: &str = "market_analysis.market_cap_rate";
    let [old, new] = [("2026-06-30", 0.06), ("2026-09-30", 0.07)].map(|(date, value)| {
        let front = format!(
            "document_profile: market-data-v1\ndocument_id: md\nas_of: \"{date}\"\n\
             provider: Acme\ngeo: Tulsa\n"
        );
        let one = json!({ "field_path": FIELD, "value": value, "unit": "fraction", "basis": "b" });
        file(&front, "market_observations", &format!("\"observations\": [{one}]"))
    });
    let (data, before) = (Document::parse(old.as_str()).unwrap(), Document::parse(deal()).unwrap());
    let editor = Editor::new("manual", "ana", &Timestamp::parse(NOW).unwrap());
    let observation = MarketData::read(&data).unwrap().observation(FIELD).unwrap();
    let deal = observation.promote(&editor, &before, None, None).unwrap();

    let files = [("old.uwx.md", &old[..]), ("new.uwx.md", &new), ("a.uwx.md", deal.text())];
    assert_eq!(verify(&files, &[]), (Verdict::Verified, vec![]));
    assert_eq!(verify(&files[1..], &[]), (Verdict::Unverifiable, vec!["MD-VERSION".to_owned()]));
    let misquoted = deal.text().replace("0.06", "0.07");
    let found = verify(&[files[0], files[1], ("a.uwx.md", &misquoted)], &[]);
    assert_eq!(found, (Verdict::Failed, vec!["MD-MISQUOTED".to_owned()]));
}

#[test]
fn a_connector_handle_is_only_for_the_authority_that_minted_it() {
    let mut files = Contents::from([("lease.txt".into(), "Suite 210".into())]);
    files.insert(MANIFEST_PATH.into(), draft_manifest(&files, Some("p")).unwrap().into());
    let mut view = json!(Package::new(files, "p").unwrap().context().unwrap());
    view["source_evidence"]["lease.txt"] = json!({ "status": "reference", "refs": [
        { "scheme": "uri", "value": "urn:lease" },
        { "scheme": "connector", "authority": "acme", "value": "17" },
        { "scheme": "other", "value": "x" },
    ] });
    let package = Package::from_context(view.to_string(), "p").unwrap();
    let handles = |authority| package.handles(&package.manifest().members()[0], authority);
    assert_eq!(handles(Some("acme")), ["urn:lease", "17"]);
    assert_eq!([handles(Some("other")), handles(None)], [["urn:lease"]; 2]);
}
