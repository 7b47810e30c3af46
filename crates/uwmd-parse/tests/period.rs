//! Period identities.
#![cfg(test)]

use uwmd_parse::period::Period;

#[test]
fn a_period_has_its_days_and_its_successor() {
    for (text, first, last, next) in [
        ("2028-02", "2028-02-01", "2028-02-29", "2028-03"),
        ("2100-02", "2100-02-01", "2100-02-28", "2100-03"),
        ("2027-12", "2027-12-01", "2027-12-31", "2028-01"),
        ("2027-Q2", "2027-04-01", "2027-06-30", "2027-Q3"),
        ("0000-Q4", "0000-10-01", "0000-12-31", "0001-Q1"),
        ("2027-06-30", "2027-06-30", "2027-06-30", "2027-07-01"),
    ] {
        let period = Period::parse(text).unwrap();
        assert_eq!(period.to_string(), text);
        assert_eq!(period.first_day().unwrap().to_string(), first);
        assert_eq!(period.last_day().unwrap().to_string(), last);
        assert_eq!(period.successor().unwrap().to_string(), next);
    }
}

#[test]
fn a_year_of_the_hold_has_no_days_and_the_calendar_ends() {
    let year = Period::parse("Y9").unwrap();
    assert_eq!((year.first_day(), year.last_day()), (None, None));
    assert_eq!(year.successor(), Period::parse("Y10"));
    assert_eq!(Period::parse("9999-Q4").unwrap().successor(), None);
}

#[test]
fn periods_that_start_on_one_day_differ_by_kind() {
    let [quarter, month, day] = ["2027-Q1", "2027-01", "2027-01-01"].map(Period::parse);
    assert!(quarter != month && month != day && day != quarter);
}

#[test]
fn only_the_exact_spellings_are_periods() {
    let years = ["Y", "Y0", "Y01", "Y+1", "y1", "Y9007199254740992"];
    let others = ["2027-Q0", "2027-Q5", "2027-00", "2027-13", "2027-+1", "+027-01", "20é-01", ""];
    for text in years.into_iter().chain(others) {
        assert_eq!(Period::parse(text), None, "{text}");
    }
}
