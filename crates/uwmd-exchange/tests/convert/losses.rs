//! A copy that lacks something says so, or is not made.

use serde_json::{Value, json};
use uwmd_exchange::convert::Representation::{self, CsvBundle, Deal, Json, Lite, Xml};

use crate::{HEAD, assert_refused, block, convert, deal, envelope};

#[track_caller]
fn assert_warns(text: &str, from: Representation, to: Representation, expected: &[&str]) {
    let copy = convert(text, from, to).unwrap();
    let messages: Vec<_> = copy.findings().iter().map(|finding| finding.message()).collect();
    assert_eq!(messages.len(), expected.len(), "{messages:?}");
    for (message, words) in messages.iter().zip(expected) {
        assert!(message.contains(words), "{messages:?}");
    }
}

/// The JSON of a small deal, unstamped, with a member set in the object at `pointer`.
fn model(pointer: &str, name: &str, value: Value) -> String {
    let mut model: Value = serde_json::from_str(&envelope("\"a\": 1").to_json()).unwrap();
    model.as_object_mut().unwrap().remove("semantic_digest");
    model.pointer_mut(pointer).unwrap()[name] = value;
    model.to_string()
}

#[test]
fn a_carrier_names_what_it_lacks() {
    let plain = deal("\"a\": 1");
    let commented = plain.replace("deal_id: d", "deal_id: d # working title");
    let last_comment = plain.replace("Z\"\n---", "Z\"\n# draft\n---");
    let quoted_mark = plain.replace("deal_id: d", "deal_id: \"d #1\"\n\"#\": a#b");
    let directive = r#""external": {"parts": ["a"], "part_count": 1}"#;
    let in_parts = HEAD.to_owned() + &block("rent_roll", " external=true", false, directive);
    for to in [Json, Xml, CsvBundle] {
        assert_warns(&plain, Deal, to, &[]);
        assert_warns(&quoted_mark, Deal, to, &[]);
        assert_warns(&commented, Deal, to, &["comments"]);
        assert_warns(&last_comment, Deal, to, &["comments"]);
        assert_warns(&in_parts, Deal, to, &["the parts of `rent_roll`"]);
        assert_warns(&format!("{plain}\nThe end.\n"), Deal, to, &["after the last block"]);
        let places: &[&str] = if to == Json { &[] } else { &["0.0550, which the copy writes"] };
        assert_warns(&deal("\"a\": 0.0550"), Deal, to, places);
    }
}

#[test]
fn a_summary_always_names_what_it_lacks() {
    assert_warns(&deal("\"purchase_price\": 1"), Deal, Lite, &["all prose and metadata"]);
    assert_warns(&deal("\"a\": 1"), Deal, Lite, &["`valuation.a`"]);
    assert_warns(&deal("\"a\": [1, 2]"), Deal, Lite, &["2 values of valuation"]);
}

#[test]
fn markdown_names_the_generator_that_it_lacks() {
    let json = model("", "generator", json!("acme 1.0"));
    assert_warns(&json, Json, Deal, &["`generator`"]);
    assert_warns(&json, Json, Xml, &[]);
}

#[test]
fn what_markdown_cannot_hold_is_refused_there_and_kept_elsewhere() {
    for (pointer, name, value) in [
        ("", "vendor", json!({ "a/b": [null, {}] })),
        ("/sections/valuation", "review", json!([])),
        ("/sections/valuation", "prose", json!("")),
        ("/superseded", "dcf", json!([])),
    ] {
        let json = model(pointer, name, value.clone());
        assert_refused(convert(&*json, Json, Deal), "CONVERT-03", name);
        for form in [Xml, CsvBundle] {
            let copy = convert(&*json, Json, form).unwrap();
            let again = convert(copy.bytes(), form, Json).unwrap();
            let again: Value = serde_json::from_slice(again.bytes()).unwrap();
            assert_eq!(again.pointer(pointer).unwrap()[name], value);
        }
    }
}

#[test]
fn an_extension_has_parts_only_if_its_fence_says_so() {
    let of =
        |fence| HEAD.to_owned() + &block("x_car", fence, false, r#""external": {"parts": ["a"]}"#);
    let left_out = |fence| {
        let copy = convert(of(fence), Deal, Json).unwrap();
        copy.findings().iter().any(|it| it.message().contains("in other files"))
    };
    assert!(!left_out("") && left_out(" external=true"));
}

#[test]
fn paths_that_outgrow_their_deal_are_refused_as_they_are_written() {
    let text = deal(&format!(r#""{}": [{}0]"#, "k".repeat(1 << 20), "0,".repeat(20_000)));
    assert_refused(convert(text.as_str(), Deal, CsvBundle), "CONVERT-05", "expands to more than");
    assert_refused(convert(text, Deal, Lite), "PROTO-INPUT-LIMIT", "256 MiB");
}
