//! Generated deals keep their digest in every lossless form, and summaries under any display.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::Value as Json;
use uwmd_exchange::convert::Representation::{self, CsvBundle, Deal, Lite, Xml};
use uwmd_integrity::{Digest, envelope_digest};
use uwmd_parse::Document;

use crate::{HEAD, block, convert};

const CARRIERS: [Representation; 3] = [Representation::Json, Xml, CsvBundle];

/// What each form must escape.
fn text() -> impl Strategy<Value = String> {
    let odd = ["annotation", "content", "__proto__", "]]>", "```", "~0", "0", "null", "=1+1"];
    prop_oneof![
        "[a/~<>&\"'\\\\,;=#:. \t\r\n\u{0}\u{7f}\u{85}é\u{2028}\u{feff}\u{ffff}\u{1f3e0}]{0,5}",
        prop::sample::select(odd.to_vec()).prop_map(str::to_owned),
    ]
}

fn scalar() -> impl Strategy<Value = Json> {
    prop_oneof![
        Just(Json::Null),
        any::<bool>().prop_map(Json::from),
        any::<i32>().prop_map(Json::from),
        (prop::num::f64::NORMAL | prop::num::f64::ZERO | prop::num::f64::NEGATIVE)
            .prop_map(Json::from),
        text().prop_map(Json::from),
    ]
}

fn value() -> impl Strategy<Value = Json> {
    scalar().prop_recursive(3, 24, 6, |inner| {
        prop_oneof![
            // More than ten, so that indices do not sort as text.
            prop::collection::vec(inner.clone(), 0..13).prop_map(Json::from),
            prop::collection::vec((text(), inner), 0..4).prop_map(Json::from_iter),
        ]
    })
}

/// Few sections, so that blocks often share one as variants, history or entries of a log.
fn any_block() -> impl Strategy<Value = String> {
    let sections = ["valuation", "operating_statement", "pipeline_log", "x_notes"];
    let variants = ["", "", " variant=default", " variant=b", " variant=content"];
    let prose = ["", "", "\n# Title\n\nA \"remark\", <b> & é.\n", "\n```text\nnot data\n```\n"];
    let [sections, variants, prose] =
        [&sections[..], &variants, &prose].map(|all| prop::sample::select(all.to_vec()));
    let flags = (prop::bool::weighted(0.2), prop::bool::weighted(0.3));
    (sections, variants, prose, flags, value()).prop_map(
        |(section, variant, prose, (is_superseded, has_role), value)| {
            let role = if has_role { "\"_role\": \"primary\", " } else { "" };
            let members = format!("{role}\"figure\": {value}");
            prose.to_owned() + &block(section, variant, is_superseded, &members)
        },
    )
}

fn any_deal() -> impl Strategy<Value = String> {
    let entry = prop_oneof![
        "[a-z:#'é -]{0,6}".prop_map(|text| format!("note: \"{text}\"\n")),
        "[+-]?[0-9]\\.[0-9]{1,4}".prop_map(|number| format!("quick_metrics:\n  dscr: {number}\n")),
        Just("flags:\n  - \"true\"\n  - true\ntags: []\nowner: ~\n".to_owned()),
    ];
    (entry, prop::collection::vec(any_block(), 0..7)).prop_map(|(entry, blocks)| {
        HEAD.replacen("deal_id", &format!("{entry}deal_id"), 1) + &blocks.concat()
    })
}

/// How one line of a summary looks.
#[derive(Debug, Clone)]
struct Look {
    prose: &'static str,
    lead: String,
    gap: String,
    is_grouped: bool,
    zeros: usize,
    rank: u8,
}

fn look() -> impl Strategy<Value = Look> {
    let prose = prop::sample::select(vec!["", "\n", "##   Terms\n", "- A remark: $5\n"]);
    (prose, " {0,3}[-*+] {1,2}[A-Za-zé][a-z ()]{0,8}", "[ \t]{1,3}", any::<bool>(), 0..3_usize)
        .prop_flat_map(|parts| (Just(parts), any::<u8>()))
        .prop_map(|((prose, lead, gap, is_grouped, zeros), rank)| Look {
            prose,
            lead,
            gap,
            is_grouped,
            zeros,
            rank,
        })
}

/// Each figure is in hundredths.
fn summary(figures: [u32; 4], looks: &[Look; 4], line_end: &str) -> String {
    let fields = [
        ("debt.loan_amount", "$", ""),
        ("debt.interest_rate", "", "%"),
        ("dcf.equity_multiple", "", "x"),
        ("property.gross_acres", "", ""),
    ];
    let mut lines: Vec<_> = (fields.iter().zip(figures).zip(looks))
        .map(|((&(path, before, after), figure), look)| {
            let Look { prose, lead, gap, .. } = look;
            let whole = match figure / 100 {
                whole @ 1000.. if look.is_grouped && after.is_empty() => {
                    format!("{},{:03}", whole / 1000, whole % 1000)
                }
                whole => whole.to_string(),
            };
            let shown = format!("{whole}.{:02}{}", figure % 100, "0".repeat(look.zeros));
            let anchor = format!("<!--{gap}uw:{path}{gap}-->");
            (look.rank, format!("{prose}{lead}:{gap}{before}{shown}{after}{gap}{anchor}{gap}\n"))
        })
        .collect();
    lines.sort();
    let head = HEAD.replacen("deal_id", "uw_lite_version: 1.0\ndeal_id", 1);
    lines.into_iter().fold(head, |text, (_, line)| text + &line).replace('\n', line_end)
}

fn lite_digest(text: &str) -> Digest {
    convert(text, Lite, Lite).unwrap().digest()
}

proptest! {
    #![proptest_config(Config {
        rng_seed: RngSeed::Fixed(89), failure_persistence: None, cases: 64, ..Config::default()
    })]

    #[test]
    fn a_deal_keeps_its_digest_through_every_carrier(
        text in any_deal(),
        route in Just(CARRIERS).prop_shuffle(),
    ) {
        let digest = envelope_digest(&Document::parse(&*text).unwrap());
        let (mut bytes, mut from) = (text.into_bytes(), Deal);
        for to in route.into_iter().chain([Deal]) {
            let copy = convert(bytes, from, to).unwrap();
            prop_assert_eq!(copy.digest(), digest);
            (bytes, from) = (copy.bytes().to_vec(), to);
        }
        let again = Document::parse(String::from_utf8(bytes).unwrap()).unwrap();
        prop_assert_eq!(envelope_digest(&again), digest);
    }

    #[test]
    fn xml_and_csv_have_the_same_bytes_by_any_route(text in any_deal()) {
        let [xml, csv] = [Xml, CsvBundle].map(|to| convert(&*text, Deal, to).unwrap());
        prop_assert!(convert(xml.bytes(), Xml, CsvBundle).unwrap().bytes() == csv.bytes());
        prop_assert!(convert(csv.bytes(), CsvBundle, Xml).unwrap().bytes() == xml.bytes());
    }

    #[test]
    fn summaries_that_differ_only_in_display_share_a_digest(
        figures in prop::array::uniform4(0..99_000_000_u32),
        looks in prop::array::uniform2(prop::array::uniform4(look())),
        changed in 0..4_usize,
    ) {
        let text = summary(figures, &looks[0], "\r\n");
        let digest = lite_digest(&text);
        prop_assert_eq!(lite_digest(&summary(figures, &looks[1], "\n")), digest);

        let mut others = figures;
        others[changed] += 1;
        prop_assert_ne!(lite_digest(&summary(others, &looks[0], "\r\n")), digest);
    }

    #[test]
    fn rendering_and_compiling_keep_a_summarys_figures(
        figures in prop::array::uniform4(0..99_000_000_u32),
        looks in prop::array::uniform4(look()),
    ) {
        let text = summary(figures, &looks, "\r\n");
        let rendered = convert(&*text, Lite, Lite).unwrap();
        let again = convert(rendered.bytes(), Lite, Lite).unwrap();
        prop_assert_eq!((again.digest(), again.text()), (lite_digest(&text), rendered.text()));

        // A projection states the bridge's own fields, which the multiple is not one of.
        let lines = text.split_inclusive('\n').filter(|line| !line.contains("uw:dcf."));
        let deal = convert(&*text, Lite, Deal).unwrap();
        let projected = convert(deal.bytes(), Deal, Lite).unwrap();
        prop_assert_eq!(projected.digest(), lite_digest(&String::from_iter(lines)));
        let omitted = projected.projection().unwrap().omitted_paths();
        prop_assert_eq!(omitted, ["dcf.equity_multiple"]);
    }
}
