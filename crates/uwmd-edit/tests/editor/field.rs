//! Setting one field, and the starter deal.

use uwmd_edit::{Notice, Stamping, Starter};
use uwmd_integrity::{Algorithm, BlockSignature, KeyStore, SigningKey, Timestamp};
use uwmd_meta::{Criteria, assess};
use uwmd_parse::{AssetClass, Document, Severity, Verdict};

use crate::{NOW, block, deal, editor, manual, set};

#[test]
fn only_the_value_and_the_stamps_change() {
    let payload = r#""rates": [ 0.050,0.060 ],   "price":7.2e6"#;
    let before = deal("", &manual("valuation v=1\tnote=x", payload));
    let after = set(&editor("manual"), &before, "valuation.rates[1]", "0.0650").unwrap();
    let expected = before
        .text()
        .replace("0.060", "0.0650")
        .replace("2027-01-01T00:00:00Z", NOW)
        .replace("\"bo\"", "\"ana\"")
        .replace("v=1", "v=2")
        .replace("\"revision\": 1", "\"revision\": 2");
    assert_eq!(after.text(), expected);
}

#[test]
fn new_members_and_items_follow_the_layout() {
    let before = deal("", &manual("dcf", "\"rows\": [1, 2], \"none\": [],\n  \"exit\": null"));
    for (path, written) in [
        ("dcf.rows[2]", r#""rows": [1, 2, 3]"#),
        ("dcf.none[0]", r#""none": [3]"#),
        ("dcf.exit.year", "\"exit\": {\n    \"year\": 3\n  }"),
        ("dcf.hold", "\"exit\": null,\n  \"hold\": 3\n}"),
    ] {
        let after = set(&editor("manual"), &before, path, "3").unwrap();
        assert!(after.text().contains(written), "{}", after.text());
    }
}

#[test]
fn a_refusal_names_its_cause() {
    let variants = manual("stress_tests variant=a", r#""n": 1"#)
        + &manual("stress_tests variant=b", r#""n": 1"#);
    let body = manual("dcf", r#""rows": [1], "n": 1"#) + &variants;
    let before = deal("deal_id: D\ncity: Mesa\n", &body);
    for (path, cause) in [
        ("dcf.rows[5]", "the next item of `rows` is [1]"),
        ("dcf.n.m", "`n` is 1, not an object"),
        ("dcf.rows[x]", "not a field path"),
        ("dcf", "is a section"),
        ("dfc.n", "neither a section nor"),
        ("dcf._meta.lifecycle.revision", "only the members of its provenance and quality"),
        ("dcf._meta.provenance.source", "cannot give its source"),
        ("dcf._meta.quality.confidence", "META-04"),
        ("dcf._role", "ROLE-01"),
        ("stress_tests.n", "it has `a`, `b`"),
        ("pipeline_log.entries[0]", "only appended to"),
        ("deal_id", "never changes"),
        ("city.ward", "`city` is Mesa"),
    ] {
        let error = set(&editor("manual"), &before, path, "3").unwrap_err();
        assert!(error.to_string().contains(cause), "{path}: {error}");
    }
}

#[test]
fn a_correction_of_an_extracted_figure_is_attributed_to_the_person() {
    let provenance = r#""source": "agent/x", "agent_id": "x", "resolution": "ai_extracted",
        "notes": "page 2; capability:job-1""#;
    let before = deal("", &block("valuation", provenance, r#""price": 1"#));
    let after = set(&editor("manual"), &before, "valuation.price", "2").unwrap();
    let raw = |path| after.deal().lookup(path).unwrap().raw();
    assert_eq!(raw("valuation._overrides[0].resolution"), "\"user_override\"");
    assert_eq!(raw("valuation._meta.provenance.agent_id"), "null");
    assert_eq!(raw("valuation._meta.provenance.notes"), "\"page 2\"");
    assert_eq!(after.notices(), [Notice::Superseded("valuation".to_owned())]);
}

#[test]
fn a_signed_revision_is_kept_and_a_tampered_one_is_not_laundered() {
    let key = SigningKey::generate(Algorithm::Ed25519, &[7; 48]).unwrap();
    let unsigned = deal("", &manual("valuation", r#""price": 100"#));
    let signed = Stamping::new().sign(&key, &Timestamp::parse(NOW).unwrap()).apply(&unsigned);
    let signed = Document::parse(signed.unwrap().text()).unwrap();

    let after = set(&editor("manual"), &signed, "valuation.price", "2").unwrap();
    assert!(matches!(after.notices()[1], Notice::Unsigned { kept: true, .. }));
    let keys = KeyStore::from(key.public_key());
    let verdict = |block| BlockSignature::of(block).map(|it| it.verify(Some(&keys)).0);
    let verdicts: Vec<_> = after.deal().blocks().map(verdict).collect();
    assert_eq!(verdicts, [Some(Verdict::Verified), None]);

    let tampered = Document::parse(signed.text().replace(": 100", ": 900")).unwrap();
    let error = set(&editor("manual"), &tampered, "valuation.other", "2").unwrap_err();
    assert!(error.to_string().contains("changed since it was hashed"));
}

#[test]
fn the_starter_of_every_class_validates() {
    for &class in AssetClass::ALL {
        let name = "A\n```json uw:section=dcf";
        let deal = Starter::new("D-1", class).name(name).write(&editor("manual")).unwrap();
        let findings = assess(deal.deal(), &Criteria::new()).findings;
        assert!(findings.iter().all(|f| f.severity() != Severity::Error), "{class}: {findings:?}");
        assert_eq!(deal.deal().asset_class(), Some(class));
        assert_eq!(deal.deal().frontmatter().str_at("deal_name"), Some(name));
        assert!(deal.deal().section("dcf").is_none());
    }
}

#[test]
fn only_a_person_clears_a_blocking_flag_that_is_not_in_a_list() {
    let before = deal("blocking_flags: fraud\n", "");
    let refusal = set(&editor("agent/x"), &before, "blocking_flags", "[]").unwrap_err();
    assert_eq!(refusal.code(), "PROTO-EDIT-001");
    assert!(set(&editor("agent/x"), &before, "blocking_flags", r#"["fraud", "lien"]"#).is_ok());
    assert!(set(&editor("manual"), &before, "blocking_flags", "[]").is_ok());
}

#[test]
fn keeping_up_the_gaps_does_not_hash_over_a_change_to_them() {
    let items = r#""items": [{ "section": "dcf", "reason": "missing", "owner": "bo" }]"#;
    let plain = deal("", &block("gaps", r#""source": "system/gaps-maintainer""#, items));
    let hashed = Stamping::new().apply(&plain).unwrap();
    let edit = |text: &str| {
        set(&editor("manual").maintain_gaps(), &Document::parse(text).unwrap(), "city", "\"Mesa\"")
    };
    assert!(edit(hashed.text()).is_ok());
    let refusal = edit(&hashed.text().replace("missing", "deferred")).unwrap_err();
    assert!(refusal.to_string().contains("changed since it was hashed"), "{refusal}");
}

#[test]
fn a_directive_needs_no_mark_on_its_fence_except_in_an_extension() {
    let directive = r#""external": { "parts": ["a"], "part_count": 1 }"#;
    let before = deal("", &(manual("rent_roll", directive) + &manual("x_car", directive)));
    let refusal = set(&editor("manual"), &before, "rent_roll.total_units", "3").unwrap_err();
    assert!(refusal.to_string().contains("in other files"), "{refusal}");
    assert!(set(&editor("manual"), &before, "x_car.doors", "3").is_ok());
}

#[test]
fn the_frontmatter_has_no_bare_character_that_yaml_forbids_or_folds() {
    let starter = Starter::new("d", AssetClass::Office).name("a\u{7f}\u{2028}\u{ffff}");
    let written = starter.write(&editor("manual")).unwrap();
    assert!(written.text().contains(r#"deal_name: "a\u007f\u2028\uffff""#));
    let edited = set(&editor("manual"), written.deal(), "city", "\"\u{fffe}\"").unwrap();
    assert!(edited.text().contains(r#"city: "\ufffe""#));
}
