//! Values, their spellings and their places.

use uwmd_parse::{Date, Document, Figure, JsonFile, Kind, Mismatch, Rule, quantize};

use crate::text_of;

#[test]
fn absent_null_zero_and_wrong_type_stay_apart() {
    let file = JsonFile::parse(r#"{"null": null, "zero": 0, "text": "0"}"#).unwrap();
    let kind = |name| file.root().get(name).map(|value| value.kind());
    assert_eq!(kind("absent"), None);
    assert_eq!(kind("null"), Some(Kind::Null));
    assert!(file.root().stated("null").is_none());
    assert_eq!(file.root().number_at("zero"), Some(0.0));
    assert_eq!((kind("text"), file.root().number_at("text")), (Some(Kind::String), None));
}

#[test]
fn a_number_keeps_its_stated_decimals() {
    let cases = [
        ("0.0550", 4),
        ("0.73", 2),
        ("1.200e-2", 5),
        ("12", 0),
        ("1.5E3", 0),
        ("1.2345e+2", 2),
        ("0e-99999999999999999999", u32::MAX),
    ];
    for (token, decimals) in cases {
        assert_eq!(JsonFile::parse(token).unwrap().root().decimals(), Some(decimals), "{token}");
    }
}

#[test]
fn frontmatter_numbers_keep_their_spelling_too() {
    let deal =
        Document::parse("---\nuw_version: '3.0'\nq:\n  ltv: 0.70 # note\nzip: 07302\n---").unwrap();
    let ltv = deal.frontmatter().at("q.ltv").unwrap();
    assert_eq!((ltv.raw(), ltv.decimals(), ltv.section()), ("0.70", Some(2), Some("frontmatter")));
    assert_eq!((ltv.location().line(), ltv.location().column()), (4, 8));
    assert_eq!(deal.frontmatter().str_at("zip"), Some("07302"));
}

#[test]
fn escaped_and_long_names_are_found() {
    let long = "k".repeat(70_000);
    let file = JsonFile::parse(format!(r#"{{"\u0061": "\ud83c\udfe2\n", "{long}": 2}}"#)).unwrap();
    assert_eq!(file.root().str_at("a"), Some("🏢\n"));
    assert_eq!(file.root().number_at(&long), Some(2.0));
}

#[test]
fn a_finding_takes_its_section_field_and_place_from_the_value() {
    let body = "{\"é\": 1, \"rows\": [\n  {\"a\": 1},\n  {\"a\": [7, 8]}\n]}";
    let deal = Document::parse(text_of(&[("dcf", body)])).unwrap();
    let root = deal.lookup("dcf").unwrap();
    let place = |path| {
        let finding = Rule::error("T-01", "").finding("").at_member(root, path);
        let at = finding.location().unwrap();
        assert_eq!((finding.section(), finding.field()), (Some("dcf"), Some(path)));
        (at.line(), at.column(), at.text().to_owned())
    };
    assert_eq!(place("rows[1].a[1]"), (7, 13, "8".to_owned()));
    assert_eq!(place("rows"), (5, 10, "\"rows\"".to_owned()));
    assert_eq!(place("rows[0].b.c"), (6, 3, "{\"a\": 1}".to_owned()));
    assert_eq!(place("absent"), (4, 1, "```json uw:section=dcf".to_owned()));
}

#[test]
fn halves_round_away_from_zero_on_the_written_digits() {
    let cases = [
        (-3126.5, 0, -3127.0),
        (-0.125, 2, -0.13),
        (2.675, 2, 2.68),
        (1.005, 2, 1.01),
        (0.499_999_999_999_999_94, 0, 0.0),
        (1.5e-7, 7, 2e-7),
        (1e308, 12, 1e308),
    ];
    for (value, places, rounded) in cases {
        assert_eq!(quantize(value, places), rounded, "{value} to {places}");
    }
    assert!(quantize(-0.001, 2).is_sign_positive());
    assert!(quantize(f64::NAN, 2).is_nan());
}

#[test]
fn figures_are_grouped_and_free_of_binary_noise() {
    let cases = [
        (999.0, "999"),
        (1000.0, "1,000"),
        (-485_670.25, "-485,670.25"),
        (12_345_678_901.25, "12,345,678,901.25"),
        (0.055_099_999_999_999_996, "0.0551"),
        (-0.0, "0"),
        (1e30, "1e30"),
    ];
    for (value, shown) in cases {
        assert_eq!(Figure(value).to_string(), shown);
    }
    assert_eq!(format!("{:.2}", Figure(-0.001)), "0.00");
    assert_eq!(Mismatch::new(9_000_000.3, 9_000_000.1).difference(), 0.2);
}

#[test]
fn dates_follow_the_proleptic_gregorian_calendar() {
    for real in ["0000-02-29", "2000-02-29", "9999-12-31"] {
        assert_eq!(Date::parse(real).unwrap().to_string(), real);
    }
    for unreal in ["1900-02-29", "2026-04-31", "2026-00-10", "+026-01-01", "2026-01-01 "] {
        assert_eq!(Date::parse(unreal), None, "{unreal}");
    }
    let [early, late] = ["2027-12-31", "2028-12-31"].map(|text| Date::parse(text).unwrap());
    assert_eq!((late.days_since(early), early.add_days(366)), (366, Some(late)));
    assert_eq!(late.add_days(3_000_000), None);
}

#[test]
fn every_member_of_a_very_large_object_is_found_and_no_other() {
    let object = |first: usize| {
        let members = (first..first + 1000).map(|n| format!("\"k{}\": {n}", n * 7 % 1000));
        format!("{{{}, \"\\u00e9\": {first}}}", members.collect::<Vec<_>>().join(","))
    };
    let file = JsonFile::parse(format!("[{}, {}]", object(0), object(1000))).unwrap();
    for (first, object) in [0, 1000].into_iter().zip(file.root().items()) {
        for n in first..first + 1000 {
            assert_eq!(object.number_at(&format!("k{}", n * 7 % 1000)), Some(f64::from(n)));
        }
        assert_eq!(object.number_at("é"), Some(f64::from(first)));
        assert!(["", "k", "k1000", "ü"].iter().all(|name| object.get(name).is_none()));
    }
}
