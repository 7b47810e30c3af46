//! Points in time, in the two spellings that the standard admits.

use std::ops::Range;

use uwmd_parse::Date;

pub(crate) const DAY: i64 = 86_400_000;

/// A point in time, to the millisecond (Format 4.22).
///
/// ```
/// use uwmd_meta::Instant;
///
/// assert_eq!(Instant::parse("1970-01-02"), Some(Instant::from_unix_millis(86_400_000)));
/// assert_eq!(Instant::parse("2027-03-01T09:30-07:00"), Instant::parse("2027-03-01T16:30:00Z"));
/// assert_eq!(Instant::parse("2027-03-01T09:30"), None);
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Instant(i64);

impl Instant {
    /// The time this many milliseconds after the start of 1970, UTC.
    pub fn from_unix_millis(millis: i64) -> Self {
        Self(millis)
    }

    /// Reads `YYYY-MM-DD`, taken as midnight UTC, or `YYYY-MM-DDTHH:mm[:ss[.fff]]` with `Z` or an
    /// offset such as `-07:00`.
    pub fn parse(text: &str) -> Option<Self> {
        let (day, rest) = text.split_at_checked(10)?;
        let midnight = common_era_date(day)?.days_since(Date::new(1970, 1, 1)?) * DAY;
        if rest.is_empty() {
            return Some(Self(midnight));
        }
        let rest = rest.strip_prefix('T')?;
        let (time, zone) = rest.split_at(rest.find(['Z', '+', '-'])?);
        let offset = match zone.split_at_checked(1)? {
            ("Z", "") => 0,
            ("+", size) => hours_and_minutes(size)?,
            ("-", size) => -hours_and_minutes(size)?,
            _ => return None,
        };
        let (clock, seconds) = time.split_at_checked(5)?;
        let millis = if seconds.is_empty() { 0 } else { seconds_in_millis(seconds, 3)? };
        Some(Self(midnight + hours_and_minutes(clock)? + millis - offset))
    }

    pub(crate) fn millis_since(self, earlier: Self) -> i64 {
        self.0.saturating_sub(earlier.0)
    }
}

/// A real `YYYY-MM-DD` from the year 1 on.
pub(crate) fn common_era_date(text: &str) -> Option<Date> {
    Date::parse(text).filter(|date| date.year() > 0)
}

/// Whether `text` is exactly `YYYY-MM-DDTHH:mm:ss[.digits]Z` (Format 2.5, T1B).
pub(crate) fn is_utc_timestamp(text: &str) -> bool {
    let read = || {
        let (day, time) = text.strip_suffix('Z')?.split_once('T')?;
        let (clock, seconds) = time.split_at_checked(5)?;
        Date::parse(day).and(hours_and_minutes(clock)).and(seconds_in_millis(seconds, usize::MAX))
    };
    read().is_some()
}

/// `HH:mm` in milliseconds.
fn hours_and_minutes(text: &str) -> Option<i64> {
    let (hours, minutes) = text.split_once(':')?;
    Some((two_digits(hours, 0..24)? * 60 + two_digits(minutes, 0..60)?) * 60_000)
}

/// `:ss`, with a fraction of at most `places` digits, in whole milliseconds.
fn seconds_in_millis(text: &str, places: usize) -> Option<i64> {
    let text = text.strip_prefix(':')?;
    let (whole, fraction) = text.split_once('.').unwrap_or((text, "0"));
    if !(1..=places).contains(&fraction.len()) || !fraction.bytes().all(|b| b.is_ascii_digit()) {
        return None;
    }
    let millis = fraction.bytes().zip([100, 10, 1]).map(|(b, unit)| i64::from(b - b'0') * unit);
    Some(two_digits(whole, 0..60)? * 1000 + millis.sum::<i64>())
}

fn two_digits(text: &str, range: Range<i64>) -> Option<i64> {
    let &[tens @ b'0'..=b'9', ones @ b'0'..=b'9'] = text.as_bytes() else { return None };
    Some(i64::from((tens - b'0') * 10 + ones - b'0')).filter(|number| range.contains(number))
}
