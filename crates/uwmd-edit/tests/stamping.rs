//! Stamping changes what it must, in the file's own layout, and hides nothing.
#![cfg(test)]

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use uwmd_edit::{Action, StampError, Stamped, Stamping};
use uwmd_integrity::{Algorithm, BlockSignature, Digest, KeyStore, SigningKey, Timestamp, chains};
use uwmd_parse::{Document, Verdict};

/// `printf '{"n":1}' | sha256sum`
const ONE: &str = "2bfd14f43d17fc7cea24e0917a8879b4b2f880b8baeec1b9d90fbaad655e71bd";
const PROVENANCE: &str = r#""provenance": { "actor": "ana", "timestamp": "2027-01-01T00:00:00Z" }"#;

fn deal(blocks: &[(&str, &str)]) -> String {
    let fences =
        blocks.iter().map(|(fence, body)| format!("```json uw:section={fence}\n{body}\n```\n"));
    format!("---\nuw_version: \"3.0\"\n---\n{}", fences.collect::<String>())
}

fn body(n: u8) -> String {
    format!(r#"{{ "_meta": {{ {PROVENANCE} }}, "n": {n} }}"#)
}

fn key(kid: &str) -> SigningKey {
    SigningKey::generate(Algorithm::Ed25519, &[kid.as_bytes()[0]; 48])
        .unwrap()
        .with_kid(kid)
        .unwrap()
}

fn apply(text: &str, stamping: Stamping<'_>) -> Result<Stamped, StampError> {
    stamping.apply(&Document::parse(text).unwrap())
}

fn sign(text: &str, kid: &str, stamping: Stamping<'_>) -> Result<Stamped, StampError> {
    apply(text, stamping.sign(&key(kid), &Timestamp::from_unix(0).unwrap()))
}

fn actions(stamped: &Stamped) -> Vec<(usize, Action)> {
    stamped.changes().iter().map(|change| (change.ordinal(), change.action().clone())).collect()
}

/// Every chain holds and every signature verifies; gives each block's signer.
fn signers(stamped: &Stamped) -> Vec<String> {
    let deal = Document::parse(stamped.text()).unwrap();
    assert!(chains(&deal).iter().all(|chain| chain.findings().is_empty()), "{}", stamped.text());
    let signer = |signature: BlockSignature<'_>| {
        let kid = signature.kid().unwrap();
        let keys = KeyStore::from(key(kid).public_key());
        assert_eq!(signature.verify(Some(&keys)), (Verdict::Verified, None));
        kid.to_owned()
    };
    deal.blocks().map(|block| BlockSignature::of(block).map(signer).unwrap_or_default()).collect()
}

fn codes(outcome: Result<Stamped, StampError>) -> Vec<String> {
    let Err(StampError::Broken(findings)) = outcome else { panic!("{outcome:?}") };
    findings.iter().map(|finding| finding.code().to_string()).collect()
}

#[test]
fn a_hash_takes_the_layout_around_it() {
    for (before, after) in [
        (r#"{"a":0}"#, r#"{"a":0,"integrity":{"content_hash":"H"}}"#),
        (r#"{ "a": 0 }"#, r#"{ "a": 0, "integrity": { "content_hash": "H" } }"#),
        (r#"{"integrity":null , "a":0}"#, r#"{"integrity":{ "content_hash": "H" } , "a":0}"#),
        (r#"{"integrity":{"content_hash":null}}"#, r#"{"integrity":{"content_hash":"H"}}"#),
        (
            "{\r\n\t\"a\": 0\r\n}",
            "{\r\n\t\"a\": 0,\r\n\t\"integrity\": {\r\n\t\t\"content_hash\": \"H\"\r\n\t}\r\n}",
        ),
    ] {
        let text =
            |meta: &str| deal(&[("property", &format!(r#"{{"_meta": {meta}, "n": 1.00}}"#))]);
        let stamped = apply(&format!("\u{feff}{}", text(before)), Stamping::new()).unwrap();
        assert_eq!(stamped.text(), format!("\u{feff}{}", text(&after.replace('H', ONE))));
    }
}

#[test]
fn history_is_linked_but_not_signed_and_a_second_pass_changes_nothing() {
    let text = deal(&[("property superseded=true", &body(1)), ("property", &body(2))]);
    let signed = sign(&text, "acme", Stamping::new()).unwrap();
    assert_eq!(signers(&signed), ["", "acme"]);
    assert!(signed.text().contains(&format!(r#""parent_hash": "{ONE}""#)));
    assert_eq!(sign(signed.text(), "acme", Stamping::new()).unwrap().text(), signed.text());
}

#[test]
fn a_new_revision_joins_the_chain_and_keeps_the_old_signature() {
    let first = sign(&deal(&[("property", &body(1))]), "acme", Stamping::new()).unwrap();
    let history = first.text().replace("=property", "=property superseded=true");
    let text = format!("{history}```json uw:section=property\n{}\n```\n", body(2));
    let second = sign(&text, "bank", Stamping::new()).unwrap();
    assert!(second.text().starts_with(&history));
    assert_eq!(signers(&second), ["acme", "bank"]);
}

#[test]
fn each_party_signs_its_own_blocks() {
    let theirs = body(3).replace("ana", "bo");
    let text = deal(&[
        ("operating_statement variant=t12", &body(1)),
        ("operating_statement variant=budget", &body(2)),
        ("valuation", &theirs),
    ]);
    let one =
        sign(&text, "acme", Stamping::new().section("operating_statement", Some("t12"))).unwrap();
    let two = sign(one.text(), "bank", Stamping::new().actor("bo")).unwrap();
    assert_eq!(signers(&two), ["acme", "", "bank"]);
    let rest = sign(two.text(), "city", Stamping::new()).unwrap();
    assert_eq!(signers(&rest), ["acme", "city", "bank"]);
    assert_eq!(actions(&rest)[0], (0, Action::SignatureKept("acme".into())));
    let all = sign(two.text(), "city", Stamping::new().replace_signatures()).unwrap();
    assert_eq!(signers(&all), ["city"; 3]);
    assert_eq!(actions(&all)[0], (0, Action::SignatureRemoved("acme".into())));

    let slip = Stamping::new().section("valuation", None).section("valuaton", None);
    assert_eq!(
        apply(&text, slip).unwrap_err().to_string(),
        "the deal has no current block of `valuaton`"
    );
}

#[test]
fn a_changed_block_is_stamped_again_only_when_asked_and_then_it_is_told() {
    let signed = sign(&deal(&[("property", &body(1))]), "acme", Stamping::new()).unwrap();
    let changed = signed.text().replace(r#""n": 1"#, r#""n": 2"#);
    assert_eq!(codes(apply(&changed, Stamping::new())), ["INT-04", "INT-07"]);
    assert_eq!(
        codes(sign(&changed, "bank", Stamping::new().replace_signatures())),
        ["INT-04", "INT-07"]
    );
    let reviewed = Stamping::new().expecting(Digest::from_hex(ONE).unwrap());
    assert_eq!(codes(apply(&changed, reviewed.rehash())), ["INT-04", "INT-07"]);
    let healed = apply(&changed, Stamping::new().rehash()).unwrap();
    assert_eq!(
        actions(&healed),
        [(0, Action::Rehashed), (0, Action::SignatureRemoved("acme".into()))]
    );
    assert_eq!(signers(&healed), [""]);

    let other_actor = signed.text().replace("ana", "bo");
    assert_eq!(codes(sign(&other_actor, "acme", Stamping::new())), ["INT-07"]);
    let no_hash = signed.text().replace(&format!("\"{ONE}\""), "null");
    assert_eq!(codes(apply(&no_hash, Stamping::new())), ["INT-05"]);
}

#[test]
fn a_broken_link_is_mended_only_when_asked() {
    let orphan = |members: &str| {
        let meta =
            format!(r#"{{ "integrity": {{ {members}"parent_hash": "{}" }} }}"#, "0".repeat(64));
        deal(&[("property", &format!(r#"{{ "_meta": {meta}, "n": 1 }}"#))])
    };
    let hashed = orphan(&format!(r#""content_hash": "{ONE}", "#));
    assert_eq!(codes(apply(&hashed, Stamping::new())), ["INT-01"]);
    assert!(matches!(apply(&orphan(""), Stamping::new()), Err(StampError::Dangling(_))));
    let mended = apply(&hashed, Stamping::new().rehash()).unwrap();
    assert_eq!(actions(&mended), [(0, Action::Relinked)]);
    assert_eq!(signers(&mended), [""]);
}

#[test]
fn a_block_without_what_a_stamp_needs_is_refused() {
    for (body, cause) in [
        (r#"{ "n": 1 }"#, "line 4: `_meta` must be an object"),
        (r#"{ "_meta": { "integrity": [] } }"#, "line 5: `_meta.integrity` must be an object"),
    ] {
        let refusal = apply(&deal(&[("property", body)]), Stamping::new()).unwrap_err();
        assert!(refusal.to_string().starts_with(cause), "{refusal}");
    }
    let refusal = sign(&deal(&[("property", r#"{ "_meta": {} }"#)]), "acme", Stamping::new());
    assert!(refusal.unwrap_err().to_string().contains("states no `actor`"));
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(10), failure_persistence: None, ..Config::default() })]

    /// Whatever the layout and the damage, the result holds and differs only inside `integrity`.
    #[test]
    fn rehashing_always_gives_a_sound_deal(
        gap in "[ \t]{0,2}(\r?\n[ \t]{0,4})?",
        members in prop::sample::subsequence(
            vec![r#""signature":{"sig":","}"#, r#""content_hash":7"#, r#""x":[1,2]"#, r#""parent_hash":"p""#],
            0..=4,
        ).prop_shuffle(),
    ) {
        let integrity = format!("{{{gap}{}{gap}}}", members.join(&format!("{gap},{gap}")));
        let block = format!("{{\"_meta\":{{{gap}\"integrity\":{gap}{integrity}{gap}}},{gap}\"n\":1.0}}");
        let text = deal(&[("property superseded=true", &block), ("property", &block)]);
        let stamped = apply(&text, Stamping::new().rehash()).unwrap();
        prop_assert_eq!(signers(&stamped), ["", ""]);
        prop_assert_eq!(stamped.text().matches("[1,2]").count(), text.matches("[1,2]").count());
        let mut restored = stamped.text().to_owned();
        let deal = Document::parse(stamped.text()).unwrap();
        for block in deal.blocks().collect::<Vec<_>>().into_iter().rev() {
            let span = block.content().at("_meta.integrity").unwrap().span();
            restored.replace_range(span.range(), &integrity);
        }
        prop_assert_eq!(restored, text);
    }
}
