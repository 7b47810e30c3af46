//! The instants of Format 4.22.

use uwmd_meta::{Criteria, Instant, assess};

use crate::deal;

/// The expected values are from Python's `datetime`.
#[test]
fn instants_are_exact_to_the_millisecond() {
    for (text, millis) in [
        ("0001-01-01", -62_135_596_800_000),
        ("1969-12-31T23:59:59.999Z", -1),
        ("2028-02-29T12:00:00.5Z", 1_835_438_400_500),
        ("2027-03-01T00:15:30.05+23:59", 1_803_773_790_050),
        ("9999-12-31T23:59-00:01", 253_402_300_800_000),
    ] {
        assert_eq!(Instant::parse(text), Some(Instant::from_unix_millis(millis)), "{text}");
    }
}

#[test]
fn near_misses_are_not_instants() {
    for text in [
        "",
        " 2027-03-01",
        "2027-03-01 ",
        "2027-3-1",
        "0000-12-31",
        "2027-02-29",
        "2027-03-01Z",
        "2027-03-01T",
        "2027-03-01T09Z",
        "2027-03-01T09:30",
        "2027-03-01T09:30z",
        "2027-03-01 09:30Z",
        "2027-03-01T24:00Z",
        "2027-03-01T09:60Z",
        "2027-03-01T23:59:60Z",
        "2027-03-01T09:30.5Z",
        "2027-03-01T09:30:00.Z",
        "2027-03-01T09:30:00.1234Z",
        "2027-03-01T09:30+24:00",
        "2027-03-01T09:30+0700",
        "2027-03-01T09:30+07",
        "2027-03-01T09:30Z+07:00",
        "2027-03-01T09:30+-7:00",
        "2027-03-0\u{661}",
        "2027-03-01T09:3\u{660}Z",
    ] {
        assert_eq!(Instant::parse(text), None, "{text:?}");
    }
}

#[test]
fn a_gap_is_stale_only_against_the_callers_time_and_threshold() {
    let deal = deal("", &[("gaps", r#"{ "items": [{ "last_checked": "2027-03-01" }] }"#)]);
    let is_stale =
        |criteria| assess(&deal, &criteria).findings.iter().any(|it| it.code() == "DQ-05");
    let on_the_ninth = || Criteria::new().now(Instant::parse("2027-03-09").unwrap());
    assert!(!is_stale(Criteria::new().stale_after_days(0)));
    assert!(!is_stale(on_the_ninth().stale_after_days(8)));
    assert!(is_stale(on_the_ninth().stale_after_days(7)));
}
