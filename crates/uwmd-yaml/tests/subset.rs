//! Format Appendix D: what is read, and what is refused.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use uwmd_yaml::{Data, Entry, Feature, parse};

/// The entries in a compact, JSON-like spelling.
fn show(entries: &[Entry<'_>]) -> String {
    fn data(value: &Data<'_>) -> String {
        match value {
            Data::Null => "null".to_owned(),
            Data::Bool(value) => value.to_string(),
            Data::Number(value) => value.to_string(),
            Data::String(text) => format!("<{text}>"),
            Data::Sequence(items) => {
                format!("[{}]", items.iter().map(|i| data(i.data())).collect::<Vec<_>>().join(" "))
            }
            Data::Mapping(entries) => format!("{{{}}}", show(entries)),
        }
    }
    let pairs = entries.iter().map(|e| format!("{}={}", e.key(), data(e.value().data())));
    pairs.collect::<Vec<_>>().join(" ")
}

#[test]
fn scalars_have_their_yaml_meaning() {
    let cases = [
        ("AZ", "<AZ>"),
        ("no", "<no>"),
        ("2026-10-03", "<2026-10-03>"),
        ("2026-10-03T09:00:00Z", "<2026-10-03T09:00:00Z>"),
        ("Smith & Co *North* #2", "<Smith & Co *North*>"),
        ("Suite#4", "<Suite#4>"),
        ("O'Brien \"Plaza\"", "<O'Brien \"Plaza\">"),
        ("a [b] {c}", "<a [b] {c}>"),
        ("1,200,000", "<1,200,000>"),
        ("1.2.3", "<1.2.3>"),
        ("inf", "<inf>"),
        ("07302", "<07302>"),
        ("0", "0"),
        ("-12", "-12"),
        ("+12", "12"),
        ("0.0550", "0.055"),
        (".5", "0.5"),
        ("1e3", "1000"),
        ("true", "true"),
        ("FALSE", "false"),
        ("null", "null"),
        ("~", "null"),
        ("", "null"),
        ("# only a comment", "null"),
        ("[]", "[]"),
        ("[] # none", "[]"),
        ("'3.0'", "<3.0>"),
        (r"'it''s \n' # c", r"<it's \n>"),
        (r#""a: &b *c !d #e {f} [g]""#, "<a: &b *c !d #e {f} [g]>"),
        (r#""\"\\\/\t\n\x41\u00e9\U0001F3E2\ud83c\udfe2\_""#, "<\"\\/\t\nAé🏢🏢\u{a0}>"),
    ];
    for (written, read) in cases {
        assert_eq!(show(&parse(&format!("k: {written}")).unwrap()), format!("k={read}"));
    }
}

#[test]
fn collections_keep_their_order() {
    let cases = [
        ("z: 1\n\n# note\na: 2\r\n", "z=1 a=2"),
        ("m: # note\n  b: 1\n  # note\n  a:\nn: 2", "m={b=1 a=null} n=2"),
        ("s:\n  - a\n  - 'b: c'\n  -\nn: 2", "s=[<a> <b: c> null] n=2"),
        ("s:\n- a\n- 1\nn: 2", "s=[<a> 1] n=2"),
        ("\"a b\": 1\n'c' : 2", "a b=1 c=2"),
        (
            "modules:\n  - id: a.b.c\n    version: \">=1 <2\"\n  - bare\n  -\n    id: d\nn: 2",
            "modules=[{id=<a.b.c> version=<>=1 <2>} <bare> {id=<d>}] n=2",
        ),
    ];
    for (written, read) in cases {
        assert_eq!(show(&parse(written).unwrap()), read);
    }
}

#[test]
fn each_feature_outside_the_subset_is_refused_at_its_place() {
    let cases = [
        ("a: &x 1", Feature::Anchor, "&x 1"),
        ("&x a: 1", Feature::Anchor, "&x a: 1"),
        ("a:\n  - *x", Feature::Alias, "*x"),
        ("a: !!str 1", Feature::Tag, "!!str 1"),
        ("a: |\n  text", Feature::BlockScalar, "|"),
        ("a: >-\n  text", Feature::BlockScalar, ">-"),
        ("a: {b: 1} # c", Feature::FlowMapping, "{b: 1}"),
        ("a: {}", Feature::FlowMapping, "{}"),
        ("a: [1]", Feature::FlowSequence, "[1]"),
        ("? a\n: 1", Feature::ComplexKey, "? a"),
        ("%YAML 1.2\na: 1", Feature::Directive, "%YAML 1.2"),
        ("a: \"one\n  two\"", Feature::UnclosedQuote, "\"one"),
        ("a: 'one''", Feature::UnclosedQuote, "'one''"),
        (r#"a: "C:\deals""#, Feature::UnknownEscape, r"\d"),
        (r#"a: "\ud83c""#, Feature::UnknownEscape, r#"\ud83c""#),
        ("a: \"b\" c", Feature::TextAfterQuote, "c"),
        ("a: \"b\"#c", Feature::TextAfterQuote, "#c"),
        ("a: Phase 2: North", Feature::AmbiguousText, "Phase 2: North"),
        ("a: @home", Feature::AmbiguousText, "@home"),
        ("a: 0x1F", Feature::NonDecimalNumber, "0x1F"),
        ("a: -.inf", Feature::NonDecimalNumber, "-.inf"),
        ("a: 1e999", Feature::NonDecimalNumber, "1e999"),
        ("a: []\n  - b", Feature::ContinuedValue, "- b"),
        ("a: one\n  two", Feature::ContinuedValue, "two"),
        ("a:\n  b:\n    c: 1", Feature::DeepNesting, "c: 1"),
        ("a:\n  - b: 1", Feature::DeepNesting, "b: 1"),
        ("a:\n  - - b", Feature::DeepNesting, "- b"),
        ("modules:\n  - id:\n      a: 1", Feature::DeepNesting, "a: 1"),
        ("a:\n    b: 1\n  c: 2", Feature::UnevenIndentation, "c: 2"),
        ("a:\n  - b\n  c: 2", Feature::UnevenIndentation, "c: 2"),
        ("a:\n\tb: 1", Feature::TabIndentation, "\t"),
        ("a: 1\n\"a\": 2", Feature::DuplicateKey, "\"a\""),
        ("a:\n  b: 1\n  b: 2", Feature::DuplicateKey, "b"),
        ("a: 1\rb: 2", Feature::ControlCharacter, "\r"),
        ("a:1", Feature::NotAnEntry, "a:1"),
        ("a: 1\n- b", Feature::NotAnEntry, "- b"),
    ];
    for (written, feature, place) in cases {
        let refusal = parse(written).unwrap_err();
        assert_eq!((refusal.feature(), &written[refusal.span()]), (feature, place), "{written:?}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 2048, ..Default::default()
    })]

    #[test]
    fn any_text_is_read_or_refused_with_places_inside_it(
        text in r#"(modules:\n|[ab]: |\n {0,4}|- |[ "'#:\\\[\]é🏢ux0-9\t\r]){0,24}"#
    ) {
        match parse(&text) {
            Ok(entries) => for entry in entries {
                prop_assert!(text.get(entry.key_span()).is_some());
                prop_assert!(text.get(entry.value().span()).is_some());
            },
            Err(refusal) => prop_assert!(text.get(refusal.span()).is_some()),
        }
    }

    #[test]
    fn quoted_text_reads_back_and_its_span_is_its_spelling(value in "[ -~é🏢]{0,20}") {
        let single = format!("'{}'", value.replace('\'', "''"));
        let double = format!("\"{}\"", value.replace('\\', r"\\").replace('"', "\\\""));
        for spelling in [single, double] {
            let text = format!("key:  {spelling} # comment");
            let entries = parse(&text)?;
            prop_assert_eq!(entries[0].value().data(), &Data::String(value.as_str().into()));
            prop_assert_eq!(&text[entries[0].value().span()], spelling);
        }
    }
}
