//! How two dates become a fraction of a year (Protocol VIII.9.1).

use std::fmt;

use serde::{Serialize, Serializer};
use uwmd_parse::Date;

/// A day-count convention.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DayCount {
    /// `actual/365f`: calendar days over 365, in leap years too.
    #[default]
    Actual365Fixed,
    /// `actual/360`: calendar days over 360.
    Actual360,
    /// `30/360us`: months of 30 days over 360. The end of February gets no special treatment.
    Thirty360Us,
}

impl DayCount {
    /// The convention with exactly this spelling.
    pub fn from_id(id: &str) -> Option<Self> {
        [Self::Actual365Fixed, Self::Actual360, Self::Thirty360Us]
            .into_iter()
            .find(|c| c.id() == id)
    }

    /// The spelling in `day_count`.
    pub fn id(self) -> &'static str {
        match self {
            Self::Actual365Fixed => "actual/365f",
            Self::Actual360 => "actual/360",
            Self::Thirty360Us => "30/360us",
        }
    }

    /// The days that the convention counts from `start` to `end`.
    ///
    /// ```
    /// use uwmd_calc::cash_flow::DayCount;
    /// use uwmd_parse::Date;
    ///
    /// let (start, end) = Date::new(2027, 1, 31).zip(Date::new(2027, 3, 31)).ok_or("no such day")?;
    /// assert_eq!(DayCount::Actual360.days(start, end), 59);
    /// assert_eq!(DayCount::Thirty360Us.days(start, end), 60);
    /// # Ok::<(), &str>(())
    /// ```
    pub fn days(self, start: Date, end: Date) -> i64 {
        if self != Self::Thirty360Us {
            return end.days_since(start);
        }
        let first = start.day().min(30);
        let last = if first == 30 { end.day().min(30) } else { end.day() };
        let count = |date: Date, day| i64::from(date.year() * 360 + date.month() * 30 + day);
        count(end, last) - count(start, first)
    }

    /// The years from `start` to `end`.
    pub fn year_fraction(self, start: Date, end: Date) -> f64 {
        self.days(start, end) as f64 / if self == Self::Actual365Fixed { 365.0 } else { 360.0 }
    }
}

impl fmt::Display for DayCount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.id())
    }
}

impl Serialize for DayCount {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.id())
    }
}
