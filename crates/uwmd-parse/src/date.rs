//! Calendar dates.

use std::fmt;

use chrono::{Datelike, NaiveDate, TimeDelta};
use serde::{Serialize, Serializer};

/// A day of the proleptic Gregorian calendar, in the years 0000 to 9999 (Protocol VIII.9.1).
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Date(NaiveDate);

impl Date {
    /// The date with these parts, if the calendar has it.
    pub fn new(year: u32, month: u32, day: u32) -> Option<Self> {
        (year <= 9999).then(|| NaiveDate::from_ymd_opt(year as i32, month, day))?.map(Self)
    }

    /// Reads exactly `YYYY-MM-DD` in ASCII digits, with nothing around it.
    ///
    /// ```
    /// use uwmd_parse::Date;
    ///
    /// assert_eq!(Date::parse("2028-02-29"), Date::new(2028, 2, 29));
    /// assert_eq!(Date::parse("2100-02-29"), None);
    /// assert_eq!(Date::parse("2028-2-9"), None);
    /// ```
    pub fn parse(text: &str) -> Option<Self> {
        let &[y0, y1, y2, y3, b'-', m0, m1, b'-', d0, d1] = text.as_bytes() else { return None };
        let number = |digits: &[u8]| {
            digits.iter().try_fold(0, |sum, &d| Some(sum * 10 + char::from(d).to_digit(10)?))
        };
        Self::new(number(&[y0, y1, y2, y3])?, number(&[m0, m1])?, number(&[d0, d1])?)
    }

    /// The year.
    pub fn year(self) -> u32 {
        self.0.year().unsigned_abs()
    }

    /// The month, from 1 to 12.
    pub fn month(self) -> u32 {
        self.0.month()
    }

    /// The day of the month, from 1.
    pub fn day(self) -> u32 {
        self.0.day()
    }

    /// The number of days in this date's month.
    pub(crate) fn days_in_month(self) -> u32 {
        self.0.num_days_in_month().into()
    }

    /// The days from `earlier` to this date; negative if this date comes first.
    pub fn days_since(self, earlier: Self) -> i64 {
        (self.0 - earlier.0).num_days()
    }

    /// The date `days` later, or earlier if negative; `None` outside the years 0000 to 9999.
    pub fn add_days(self, days: i64) -> Option<Self> {
        let date = self.0.checked_add_signed(TimeDelta::try_days(days)?)?;
        (0..=9999).contains(&date.year()).then_some(Self(date))
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:04}-{:02}-{:02}", self.year(), self.month(), self.day())
    }
}

impl Serialize for Date {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
