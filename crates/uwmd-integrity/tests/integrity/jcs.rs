//! RFC 8785.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};
use uwmd_integrity::{Digest, canonical_json, canonical_value};
use uwmd_parse::{Document, JsonFile};

pub(crate) fn canonical(text: &str) -> String {
    canonical_value(JsonFile::parse(text).unwrap().root())
}

#[test]
fn the_example_of_section_3_2_2() {
    let input = r#"{
        "numbers": [333333333.33333329, 1E30, 4.50, 2e-3, 0.000000000000000000000000001],
        "string": "\u20ac$\u000F\u000aA'\u0042\u0022\u005c\\\"\/",
        "literals": [null, true, false]
    }"#;
    let output = concat!(
        r#"{"literals":[null,true,false],"numbers":[333333333.3333333,1e+30,4.5,0.002,1e-27],"#,
        r#""string":"€$\u000f\nA'B\"\\\\\"/"}"#
    );
    assert_eq!(canonical(input), output);
}

#[test]
fn names_sort_by_utf16_units_as_in_section_3_2_3() {
    let input = r#"{"\u20ac":5,"\r":1,"\ufb33":7,"1":2,"\ud83d\ude00":6,"\u0080":3,"\u00f6":4}"#;
    let output = "{\"\\r\":1,\"1\":2,\"\u{80}\":3,\"ö\":4,\"€\":5,\"😀\":6,\"\u{fb33}\":7}";
    assert_eq!(canonical(input), output);
}

#[test]
fn the_numbers_of_appendix_b() {
    for (bits, spelling) in [
        (0x0000_0000_0000_0000, "0"),
        (0x8000_0000_0000_0000, "0"),
        (0x0000_0000_0000_0001, "5e-324"),
        (0xffef_ffff_ffff_ffff, "-1.7976931348623157e+308"),
        (0x4340_0000_0000_0000, "9007199254740992"),
        (0x4430_0000_0000_0000, "295147905179352830000"),
        (0x44b5_2d02_c7e1_4af5, "9.999999999999997e+22"),
        (0x44b5_2d02_c7e1_4af6, "1e+23"),
        (0x444b_1ae4_d6e2_ef4f, "999999999999999900000"),
        (0x444b_1ae4_d6e2_ef50, "1e+21"),
        (0x3eb0_c6f7_a0b5_ed8c, "9.999999999999997e-7"),
        (0x3eb0_c6f7_a0b5_ed8d, "0.000001"),
        (0x41b3_de43_5555_5554, "333333333.33333325"),
        (0xbecb_f647_612f_3696, "-0.0000033333333333333333"),
        (0x4314_3ff3_c1cb_0959, "1424953923781206.2"),
    ] {
        assert_eq!(canonical_json(&f64::from_bits(bits)).unwrap(), spelling);
    }
}

#[test]
fn spellings_at_the_edges_of_copying() {
    let input = "[-0,-0.00,0.0,100,100.0,10.010,0.000001,0.00000090,0.0000000,9007199254740993]";
    assert_eq!(canonical(input), "[0,0,0,100,100,10.01,0.000001,9e-7,0,9007199254740992]");
}

#[test]
fn frontmatter_text_is_escaped_whatever_its_quotes() {
    let deal = "---\nuw_version: \"3.0\"\nb: a 5\" pipe \\ bend\na: 'say \"x\"'\nc: 0.50\n---\n";
    assert_eq!(
        canonical_value(Document::parse(deal).unwrap().frontmatter()),
        r#"{"a":"say \"x\"","b":"a 5\" pipe \\ bend","c":0.5,"uw_version":"3.0"}"#
    );
}

#[test]
fn what_has_no_canonical_form_is_refused() {
    #[derive(serde::Serialize)]
    struct Twice {
        a: u8,
        #[serde(flatten)]
        rest: Value,
    }
    let nested = BTreeMap::from([("rows", vec![(1, Some(f64::NAN))])]);
    assert!(canonical_json(&nested).unwrap_err().to_string().ends_with("it holds NaN"));
    assert!(Digest::of_json(&[f32::INFINITY]).is_err());
    assert!(canonical_json(&Twice { a: 1, rest: json!({ "a": 2 }) }).is_err());
}

#[test]
fn a_digest_has_two_spellings_and_no_more() {
    // FIPS 180-2, B.1.
    let hex = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    assert_eq!(Digest::from_hex(hex), Some(Digest::of_bytes("abc")));
    assert_eq!(json!(Digest::of_bytes("abc")), format!("sha256:{hex}"));
    assert_eq!(Digest::parse(hex), None);
    assert_eq!(Digest::from_hex(&hex.to_uppercase()), None);
    assert_eq!(Digest::from_hex(&hex[1..]), None);
}

/// JSON text, so that spellings and escapes vary and not only values.
fn json_text() -> impl Strategy<Value = String> {
    const TEXT: &str = "(annual_|annual_rent)?[ab\"\\\\/\u{0}-\u{1f}\u{7f}é\u{d7ff}\u{e000}\u{ffee}\u{10000}😀]{0,4}";
    let string = |(text, escaped): (String, bool)| match escaped {
        true => {
            format!(
                "\"{}\"",
                text.encode_utf16().map(|u| format!("\\u{u:04X}")).collect::<String>()
            )
        }
        false => json!(text).to_string(),
    };
    let scalar = prop_oneof![
        "null|true|false",
        "-?(0|[1-9][0-9]{0,22})(\\.0{0,8}[0-9]{1,12}0{0,3})?([eE][+-]?[0-9]{1,2})?",
        "-?(0|[1-9][0-9]{0,8})(\\.0{0,7}[0-9]{1,8})?",
        (TEXT, any::<bool>()).prop_map(string),
    ];
    scalar.prop_recursive(3, 40, 8, move |inner| {
        let items = prop::collection::vec(inner.clone(), 0..8);
        let members = prop::collection::hash_map(TEXT, (any::<bool>(), inner), 0..8);
        prop_oneof![
            items.prop_map(|items| format!("[ {} ]", items.join(" , "))),
            members.prop_map(move |members| {
                let mut members: Vec<_> = (members.into_iter())
                    .map(|(name, (escaped, value))| (value, string((name, escaped))))
                    .collect();
                members.sort();
                let members: Vec<_> =
                    members.iter().map(|(v, name)| format!("{name}: {v}")).collect();
                format!("{{{}}}", members.join(",\n"))
            }),
        ]
    })
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(8785), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_tape_writer_agrees_with_a_general_canonicalizer(text in json_text()) {
        let value: Value = serde_json::from_str(&text).unwrap();
        let expected = serde_json_canonicalizer::to_string(&value).unwrap();
        prop_assert_eq!(&canonical(&text), &expected);
        prop_assert_eq!(&canonical_json(&value).unwrap(), &expected);
    }
}
