//! What holds after any run of edits.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value as Json, json};
use uwmd_edit::{EditError, Edited};
use uwmd_integrity::{Digest, chains, content_hash, stated_hash};
use uwmd_meta::policy::Policies;
use uwmd_meta::{Criteria, assess};
use uwmd_parse::{Block, BlockStatus, Document, JsonFile, Value};

use crate::{apply, deal, editor, manual};

const PLACES: [(&str, Option<&str>); 6] = [
    ("property", None),
    ("valuation", None),
    ("stress_tests", Some("base")),
    ("stress_tests", Some("down")),
    ("custom_scenarios", None),
    ("x_memo", None),
];
const SOURCES: [&str; 4] = ["manual", "manual", "agent/a", "system/s"];
const PROSE: [&str; 3] = ["# Title  ", "Between\tblocks.", "The end, with no line end"];

#[derive(Debug, Clone)]
struct Step {
    kind: u8,
    place: (&'static str, Option<&'static str>),
    source: &'static str,
    text: String,
    hash: bool,
    gaps: bool,
}

fn step() -> impl Strategy<Value = Step> {
    let pieces =
        ["\n", "\r\n", "```", "\n```json uw:section=dcf\n", "\n---\n", "\"", "\\", ": ", " #"];
    let piece = prop_oneof![3 => prop::sample::select(pieces.to_vec()).prop_map(String::from),
                            1 => any::<char>().prop_map(String::from)];
    let text = prop::collection::vec(piece, 0..5).prop_map(|pieces| pieces.concat());
    let (place, source) = (prop::sample::select(&PLACES), prop::sample::select(&SOURCES));
    (0..5u8, place, source, text, prop::bool::weighted(0.3), prop::bool::weighted(0.2)).prop_map(
        |(kind, place, source, text, hash, gaps)| Step { kind, place, source, text, hash, gaps },
    )
}

impl Step {
    fn head<'a>(&self, deal: &'a Document) -> Option<Block<'a>> {
        deal.current(self.place.0).find(|block| block.variant() == self.place.1)
    }

    fn take(&self, deal: &Document) -> Result<Edited, EditError> {
        let (Self { text, place: (section, variant), .. }, mut editor) =
            (self, editor(self.source));
        editor = if self.hash { editor.hash() } else { editor };
        editor = if self.gaps { editor.maintain_gaps() } else { editor };
        let hash = self.head(deal).and_then(stated_hash).and_then(Value::as_str);
        editor = hash.and_then(Digest::from_hex).into_iter().fold(editor, |e, h| e.parent_hash(h));
        let mut operation = match self.kind {
            0 => json!({ "kind": "frontmatter_set", "path": "deal_name", "value": text }),
            1 => json!({ "kind": "pipeline_log_append", "entry": { "notes": text } }),
            2 => {
                let value = JsonFile::parse(json!(text).to_string()).unwrap();
                return editor.set(deal, &format!("{section}.text"), *variant, value.root());
            }
            kind => json!({
                "kind": if kind == 3 { "section_replace" } else { "section_supersede" },
                "section_id": section,
                "content": { "text": text, format!("key{text}"): [text] },
                "meta": { "provenance": { "notes": text } },
            }),
        };
        if let Some(variant) = variant.filter(|_| self.kind > 2) {
            operation["variant"] = Json::from(variant);
        }
        apply(&editor, deal, &operation.to_string())
    }

    fn written<'a>(&self, deal: &'a Document) -> Option<&'a str> {
        match self.kind {
            0 => deal.frontmatter().str_at("deal_name"),
            1 => deal.current("pipeline_log").last()?.content().str_at("entries[0].notes"),
            _ => self.head(deal)?.content().str_at("text"),
        }
    }
}

fn check(step: &Step, before: &Document, after: &Document) {
    assert_eq!(step.written(after), Some(step.text.as_str()));
    assert!(after.section("dcf").is_none());
    assert!(chains(after).iter().all(|chain| chain.findings().is_empty()));
    assert!(Policies::standard().findings(after).is_empty());
    let findings = assess(after, &Criteria::new()).findings;
    assert!(!findings.iter().any(|f| f.code().as_str().starts_with("META")), "{findings:?}");
    assert!(PROSE.iter().all(|prose| after.text().contains(prose)));
    for block in before.blocks() {
        let is_target = step.kind >= 2 && step.head(before) == Some(block);
        let is_upkeep = block.section() == "gaps" && block.status() == BlockStatus::Current;
        if is_target && step.kind == 4 {
            let mut history = after.blocks().filter(|b| b.status() == BlockStatus::Superseded);
            assert!(history.any(|kept| content_hash(kept) == content_hash(block)));
        } else if !is_target && !is_upkeep {
            assert!(after.text().contains(&before.text()[block.span().range()]));
        }
    }
}

proptest! {
    #![proptest_config(Config {
        rng_seed: RngSeed::Fixed(7), failure_persistence: None, cases: 128, ..Config::default()
    })]

    #[test]
    fn edits_keep_values_history_chains_and_every_other_byte(
        steps in prop::collection::vec(step(), 1..12), windows: bool,
    ) {
        let (first, second) = (manual("property", r#""n": 1.0"#), manual("x_memo", r#""n": 2"#));
        let body = format!("{}\n{first}{}\n{second}{}", PROSE[0], PROSE[1], PROSE[2]);
        let mut text = deal("deal_stage: screening\n", &body).text().to_owned();
        if windows {
            text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        }
        for step in &steps {
            let before = Document::parse(text.as_str()).unwrap();
            match step.take(&before) {
                Ok(after) => {
                    check(step, &before, after.deal());
                    text = after.text().to_owned();
                }
                // Only a policy may stand in the way of these edits.
                Err(e) => prop_assert!(e.code() == "PROTO-EDIT-001" || e.code() == "PROTO-EDIT-004", "{}", e),
            }
        }
        let expected = if windows { text.matches('\n').count() } else { 0 };
        prop_assert_eq!(text.matches("\r\n").count(), expected);
        prop_assert_eq!(text.starts_with('\u{feff}'), windows);
    }
}

#[test]
fn an_overwritten_block_takes_its_place_in_the_chain() {
    let before = deal("", &(manual("dcf", r#""n": 1"#) + &manual("dcf", r#""n": 2"#)));
    let operation =
        r#"{ "kind": "section_supersede", "section_id": "dcf", "content": { "n": 3 } }"#;
    let after = apply(&editor("manual"), &before, operation).unwrap();
    let chain = &chains(after.deal())[0];
    let order: Vec<_> = chain.blocks().iter().map(|b| b.content().number_at("n")).collect();
    assert_eq!(order, [Some(1.0), Some(2.0), Some(3.0)]);
}

#[test]
fn nothing_is_smuggled_onto_a_fence() {
    let before = deal("", "");
    for smuggled in [
        r#""variant": "a superseded=true""#,
        r#""meta": { "quality": { "confidence": "high\n{}\n```" } }"#,
    ] {
        let operation = format!(
            r#"{{ "kind": "section_replace", "section_id": "dcf", "content": {{}}, {smuggled} }}"#
        );
        let error = apply(&editor("manual"), &before, &operation).unwrap_err();
        assert!(error.to_string().contains("must be one word"), "{error}");
    }
}
