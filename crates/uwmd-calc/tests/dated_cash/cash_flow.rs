use proptest::prelude::*;
use uwmd_calc::cash_flow::{DayCount, Series, moic, total_net, xirr, xnpv};
use uwmd_calc::{CalcError, CalcErrorKind};
use uwmd_parse::quantize;

use crate::{day, flows, seeded, spaced};

const ACTUAL: DayCount = DayCount::Actual365Fixed;

pub(crate) fn day_counts() -> impl Strategy<Value = DayCount> {
    prop::sample::select(&[ACTUAL, DayCount::Actual360, DayCount::Thirty360Us][..])
}

fn kind<T>(result: Result<T, CalcError>) -> Option<CalcErrorKind> {
    result.err().map(|error| error.kind())
}

#[test]
fn thirty_360_moves_only_a_31st() {
    for (start, end, days) in [
        // The end of February stays where it is, at either end.
        ("2026-02-28", "2026-05-31", 93),
        ("2024-02-29", "2025-02-28", 359),
        ("2026-01-31", "2026-02-28", 28),
        // A closing 31st is the 30th only after an opening 30th or 31st.
        ("2026-03-29", "2026-05-31", 62),
        ("2026-03-30", "2026-05-31", 60),
        ("2026-03-31", "2026-05-31", 60),
        ("2026-03-30", "2026-03-31", 0),
        // It is a cap: an earlier closing day is not raised to the 30th.
        ("2026-12-31", "2027-01-02", 2),
        ("2026-04-30", "2026-05-01", 1),
    ] {
        assert_eq!(DayCount::Thirty360Us.days(day(start), day(end)), days, "{start} to {end}");
    }
}

#[test]
fn actual_counts_take_leap_days_but_never_a_leap_year() {
    let years = |count: DayCount, start, end| count.year_fraction(day(start), day(end));
    assert_eq!(years(ACTUAL, "2028-01-01", "2029-01-01"), 366.0 / 365.0);
    assert_eq!(years(ACTUAL, "2100-01-01", "2101-01-01"), 1.0);
    assert_eq!(years(DayCount::Actual360, "2027-01-01", "2028-01-01"), 365.0 / 360.0);
    assert_eq!(ACTUAL.days(day("0000-01-01"), day("9999-12-31")), 25 * 146_097 - 1);
}

#[test]
fn an_unknown_day_count_is_never_the_default() {
    assert_eq!(DayCount::from_id("30/360us"), Some(DayCount::Thirty360Us));
    for id in ["30/360", "Actual/365F", "actual/365", ""] {
        assert_eq!(DayCount::from_id(id), None);
    }
}

#[test]
fn xnpv_multiplies_by_the_negative_power() {
    let rows = flows(&[("2026-01-01", 0.0), ("2027-01-01", 5.0)]);
    assert_ne!(5.0 * (1.0 / 1.5), 5.0 / 1.5);
    assert_eq!(xnpv(0.5, &rows, ACTUAL), Ok(5.0 * (1.0 / 1.5)));
}

#[test]
fn sums_run_from_left_to_right() {
    let rows = flows(&[("2026-01-01", 1e16), ("2026-01-01", 1.0), ("2026-01-01", -1e16)]);
    assert_eq!((total_net(&rows), xnpv(0.1, &rows, ACTUAL)), (0.0, Ok(0.0)));
}

#[test]
fn a_sharp_short_loss_is_found_only_inside_the_bracket() {
    // 0.8 to the power 365/14, less 1, is -0.99702548; with 0.75 it is below -0.999.
    let loss = |back| xirr(&flows(&[("2026-03-02", -1000.0), ("2026-03-16", back)]), ACTUAL);
    assert_eq!(loss(800.0).map(|rate| quantize(rate, 6)), Ok(-0.997025));
    assert_eq!(kind(loss(750.0)), Some(CalcErrorKind::XirrDiverges));
}

#[test]
fn a_hold_of_over_a_century_overflows_at_the_lowest_rate() {
    let rows = flows(&[("2026-01-01", -100.0), ("2131-01-01", 5000.0)]);
    assert_eq!(kind(xirr(&rows, ACTUAL)), Some(CalcErrorKind::XirrDiverges));
}

#[test]
fn unsound_inputs_are_refused() {
    let sound = flows(&[("2026-01-01", -1.0), ("2027-01-01", 2.0)]);
    for rate in [-1.0, -2.0, f64::NAN] {
        assert_eq!(kind(xnpv(rate, &sound, ACTUAL)), Some(CalcErrorKind::Type));
    }
    for rows in [vec![], vec![sound[1], sound[0]], flows(&[("2026-01-01", f64::NAN)])] {
        assert_eq!(kind(xirr(&rows, ACTUAL)), Some(CalcErrorKind::Series));
        assert_eq!(kind(Series::new(rows, ACTUAL)), Some(CalcErrorKind::Series));
    }
    assert_eq!(moic(&sound[1..]), None);
}

#[test]
fn the_known_faults_of_other_libraries_are_absent() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/pitfalls.json");
    let Ok(text) = std::fs::read_to_string(path) else {
        return println!("skipped: the public data is not beside the project");
    };
    let pitfalls: Vec<serde_json::Value> = serde_json::from_str(&text).unwrap();
    let of_kind = |kind: &'static str| pitfalls.iter().filter(move |case| case["kind"] == kind);
    let list = |value: &serde_json::Value| value.as_array().unwrap().clone();
    let date = |value: &serde_json::Value| day(value.as_str().unwrap());
    assert!(of_kind("daycount").count() > 0 && of_kind("xirr").count() > 0);
    for case in of_kind("daycount") {
        for (span, right) in list(&case["input"]).iter().zip(list(&case["right"])) {
            // Without the February rule, the standard's `30/360us` is the bond basis.
            let days = DayCount::Thirty360Us.days(date(&span["start"]), date(&span["end"]));
            assert_eq!(Some(days), right["days_30_360_bond"].as_i64(), "{span}");
        }
    }
    for case in of_kind("xirr") {
        let (dates, amounts) = (list(&case["input"]["dates"]), list(&case["input"]["flows"]));
        let rows =
            dates.iter().zip(amounts).map(|(d, a)| (d.as_str().unwrap(), a.as_f64().unwrap()));
        let found = xirr(&flows(&rows.collect::<Vec<_>>()), ACTUAL).ok();
        let right = case["right"]["roots_in_range"][0].as_f64();
        assert_eq!(found.map(|r| quantize(r, 6)), right.map(|r| quantize(r, 6)), "{}", case["id"]);
    }
}

proptest! {
    #![proptest_config(seeded(34))]

    #[test]
    fn xnpv_changes_sign_across_the_xirr(
        outlay in 50_000_000..100_000_000_i64,
        receipts in prop::collection::vec((200..500_i64, 5_000_000..40_000_000_i64), 1..15),
        day_count in day_counts(),
    ) {
        let rows = spaced([(0, -outlay)].into_iter().chain(receipts));
        match xirr(&rows, day_count) {
            Ok(rate) => {
                prop_assert!(xnpv(rate - 1e-9, &rows, day_count).unwrap() > 0.0);
                prop_assert!(xnpv(rate + 1e-9, &rows, day_count).unwrap() < 0.0);
                prop_assert_eq!(rate > 0.0, total_net(&rows) > 0.0);
            }
            // These flows cannot earn 1,000%, so the only excuse is a rate below the bracket.
            Err(_) => prop_assert!(xnpv(-0.999, &rows, day_count).unwrap() < 0.0),
        }
    }
}
