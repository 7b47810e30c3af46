//! Period identities and the registered series (Protocol VIII.2a).
//!
//! ```
//! use uwmd_parse::Date;
//! use uwmd_parse::period::Period;
//!
//! let quarter = Period::parse("2027-Q4").ok_or("no period")?;
//! assert_eq!(quarter.last_day(), Date::new(2027, 12, 31));
//! assert_eq!(quarter.successor(), Period::parse("2028-Q1"));
//! # Ok::<(), &str>(())
//! ```

mod series;

use std::fmt;

pub use self::series::Series;
#[doc(hidden)]
pub use self::series::{Malformed, Row};
use crate::Date;

/// The greatest integer below which binary64 holds every integer.
const MAX_SAFE_INTEGER: u64 = (1 << 53) - 1;

/// The four kinds of period. Periods of different kinds are never equal.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum PeriodKind {
    /// A year of the hold, such as `Y3`.
    Year,
    /// A calendar quarter, such as `2027-Q1`.
    Quarter,
    /// A calendar month, such as `2027-01`.
    Month,
    /// A day, such as `2027-01-31`.
    Date,
}

impl PeriodKind {
    /// The kind that a `period_granularity` of `monthly` or `quarterly` asks for.
    #[doc(hidden)]
    pub fn from_cadence(cadence: &str) -> Option<Self> {
        match cadence {
            "monthly" => Some(Self::Month),
            "quarterly" => Some(Self::Quarter),
            _ => None,
        }
    }
}

impl fmt::Display for PeriodKind {
    /// The kind with its article, for a message: "a month (YYYY-MM)".
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Year => "a year number from 1",
            Self::Quarter => "a quarter (YYYY-Qn)",
            Self::Month => "a month (YYYY-MM)",
            Self::Date => "a real date (YYYY-MM-DD)",
        })
    }
}

/// The identity of a period. Periods of one kind are ordered in time; it displays as its selector.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Period(Key);

/// A quarter or month is held as its first day.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Key {
    Year(u64),
    Quarter(Date),
    Month(Date),
    Day(Date),
}

impl Period {
    /// Reads exactly `Y3`, `2027-Q1`, `2027-01` or `2027-01-31`.
    pub fn parse(text: &str) -> Option<Self> {
        if let Some(index) = text.strip_prefix('Y') {
            return Self::year(digits(index).filter(|_| !index.starts_with('0'))?);
        }
        let first_of = |month: u64| {
            Date::new(u32::try_from(digits(text.get(..4)?)?).ok()?, u32::try_from(month).ok()?, 1)
        };
        match *text.as_bytes() {
            [_, _, _, _, b'-', b'Q', quarter @ b'1'..=b'4'] => {
                first_of(u64::from(quarter - b'1') * 3 + 1).map(Key::Quarter)
            }
            [_, _, _, _, b'-', _, _] => first_of(digits(text.get(5..)?)?).map(Key::Month),
            _ => Date::parse(text).map(Key::Day),
        }
        .map(Self)
    }

    fn year(index: u64) -> Option<Self> {
        (1..=MAX_SAFE_INTEGER).contains(&index).then_some(Self(Key::Year(index)))
    }

    /// Which kind of period this is.
    pub fn kind(self) -> PeriodKind {
        match self.0 {
            Key::Year(_) => PeriodKind::Year,
            Key::Quarter(_) => PeriodKind::Quarter,
            Key::Month(_) => PeriodKind::Month,
            Key::Day(_) => PeriodKind::Date,
        }
    }

    /// The period's first day. A year of the hold has no place in the calendar.
    pub fn first_day(self) -> Option<Date> {
        match self.0 {
            Key::Year(_) => None,
            Key::Quarter(day) | Key::Month(day) | Key::Day(day) => Some(day),
        }
    }

    /// The period's last day. A year of the hold has no place in the calendar.
    pub fn last_day(self) -> Option<Date> {
        let month = match self.0 {
            Key::Quarter(first) => Date::new(first.year(), first.month() + 2, 1)?,
            Key::Month(first) => first,
            Key::Year(_) | Key::Day(_) => return self.first_day(),
        };
        Date::new(month.year(), month.month(), month.days_in_month())
    }

    /// The next period of the same kind; `None` past the year 9999.
    pub fn successor(self) -> Option<Self> {
        let key = match self.0 {
            Key::Year(index) => return Self::year(index + 1),
            Key::Quarter(_) => Key::Quarter,
            Key::Month(_) => Key::Month,
            Key::Day(_) => Key::Day,
        };
        self.last_day()?.add_days(1).map(key).map(Self)
    }
}

impl fmt::Display for Period {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Key::Year(index) => write!(f, "Y{index}"),
            Key::Quarter(first) => write!(f, "{:04}-Q{}", first.year(), first.month().div_ceil(3)),
            Key::Month(first) => write!(f, "{:04}-{:02}", first.year(), first.month()),
            Key::Day(day) => day.fmt(f),
        }
    }
}

/// The number that `text` spells in ASCII digits alone.
fn digits(text: &str) -> Option<u64> {
    text.bytes().all(|byte| byte.is_ascii_digit()).then(|| text.parse().ok())?
}
