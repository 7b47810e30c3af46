//! What holds for any input, with `serde_json` as the independent reader.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value as Json, json};
use uwmd_parse::{Document, JsonFile, Value};

use crate::text_of;

fn any_json() -> impl Strategy<Value = Json> {
    let text = || "[a-c\"\\\\\n\u{1}é🏢 `]{0,12}";
    let leaf = prop_oneof![
        Just(Json::Null),
        any::<bool>().prop_map(Json::from),
        any::<i32>().prop_map(Json::from),
        proptest::num::f64::NORMAL.prop_map(Json::from),
        text().prop_map(Json::from),
    ];
    leaf.prop_recursive(4, 40, 6, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..6).prop_map(Json::from),
            prop::collection::vec((text(), inner), 0..6).prop_map(Json::from_iter),
        ]
    })
}

/// Whether `ours` means `theirs`, and every span under it slices back to text that does too.
fn agrees(ours: Value<'_>, theirs: &Json, text: &str) -> bool {
    let sliced = serde_json::from_str::<Json>(&text[ours.span().range()]);
    sliced.is_ok_and(|sliced| sliced == *theirs)
        && (ours.as_f64(), ours.as_str(), ours.as_bool())
            == (theirs.as_f64(), theirs.as_str(), theirs.as_bool())
        && ours.items().count() == theirs.as_array().map_or(0, Vec::len)
        && ours.members().count() == theirs.as_object().map_or(0, |members| members.len())
        && ours.items().enumerate().all(|(at, item)| agrees(item, &theirs[at], text))
        && ours.members().all(|(name, member)| agrees(member, &theirs[name], text))
}

/// `text` with the character at one point replaced.
fn splice(text: &str, at: prop::sample::Index, patch: &str) -> String {
    let (start, old) = *at.get(&text.char_indices().collect::<Vec<_>>());
    [&text[..start], patch, &text[start + old.len_utf8()..]].concat()
}

const PATCH: &str = "([\"\\\\,:\\[\\]{}\n\r\t 0-2.eEu+`é-]|```|---|\\\\ud83c){0,3}";

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(2), failure_persistence: None, cases: 512, ..Default::default()
    })]

    #[test]
    fn values_and_spans_agree_with_serde_json(value in any_json(), pretty: bool) {
        let block = json!({"a": value});
        let body = if pretty { format!("{block:#}") } else { block.to_string() };
        let deal = Document::parse(text_of(&[("dcf", &body)]))?;
        let root = deal.blocks().next().map(|block| block.content());
        prop_assert!(root.is_some_and(|root| agrees(root, &block, deal.text())));
    }

    #[test]
    fn damaged_json_is_refused_when_serde_json_refuses_it(value in any_json(), at: prop::sample::Index, patch in PATCH) {
        let text = splice(&format!("{value:#}"), at, &patch);
        match (JsonFile::parse(text.as_str()), serde_json::from_str::<Json>(&text)) {
            (Ok(ours), Ok(theirs)) => prop_assert!(agrees(ours.root(), &theirs, &text)),
            // Only a repeated name is JSON but not I-JSON.
            (Err(ours), Ok(_)) => prop_assert!(ours.to_string().contains("twice"), "{}", ours),
            (ours, Err(_)) => prop_assert!(ours.is_err()),
        }
    }

    #[test]
    fn a_damaged_deal_is_read_or_refused_at_a_real_place(value in any_json(), at: prop::sample::Index, patch in PATCH) {
        let body = json!({"a": value}).to_string();
        let text = splice(&text_of(&[("dcf variant=é", &body), ("x_a", "{}")]), at, &patch);
        match Document::parse(text.as_str()) {
            Ok(deal) => prop_assert!(serde_json::to_string(&deal.projection()).is_ok()),
            Err(error) => {
                let place = error.finding().location().cloned();
                let is_real = place.is_some_and(|place| {
                    let (line, bytes) = place.source_line();
                    line.get(bytes).is_some() && place.line() <= text.split('\n').count()
                });
                prop_assert!(is_real);
            }
        }
    }

    #[test]
    fn line_ends_and_a_byte_order_mark_change_nothing(value in any_json()) {
        let text = text_of(&[("dcf v=1", &format!("{:#}", json!({"a": value})))]);
        let read = |text: String| {
            let deal = Document::parse(text).ok()?;
            let place = deal.lookup("dcf.a")?.location();
            Some((serde_json::to_string(&deal.projection()).ok()?, place.line(), place.column()))
        };
        let plain = read(text.clone());
        prop_assert!(plain.is_some());
        prop_assert_eq!(read(format!("\u{feff}{}", text.replace('\n', "\r\n"))), plain);
    }
}
