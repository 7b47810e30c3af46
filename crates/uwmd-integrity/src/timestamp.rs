//! Instants, as signatures state them.

use std::fmt;

use serde::{Serialize, Serializer};
use uwmd_parse::Date;

const DAY: i64 = 86_400;

/// An instant in the spelling of Protocol V.13.1, kept as it was written.
///
/// ```
/// use uwmd_integrity::Timestamp;
///
/// let phoenix = Timestamp::parse("2027-03-01T02:30:00-07:00").ok_or("not an instant")?;
/// let utc = Timestamp::from_unix(phoenix.unix()).ok_or("out of range")?;
/// assert_eq!(utc.as_str(), "2027-03-01T09:30:00Z");
/// assert_eq!(Timestamp::parse("2027-02-29T00:00:00Z"), None);
/// # Ok::<(), &str>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Timestamp {
    text: String,
    unix: i64,
}

impl Timestamp {
    /// Reads a real date, `T`, a time without a leap second, an optional fraction, and `Z` or an
    /// offset such as `-07:00`.
    pub fn parse(text: &str) -> Option<Self> {
        let (date, time) = text.split_once('T')?;
        let (time, zone) = time.split_at(time.find(['Z', '+', '-'])?);
        let (time, fraction) = time.split_once('.').unwrap_or((time, "0"));
        if fraction.is_empty() || !fraction.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let offset = match zone.split_at(1) {
            ("Z", "") => 0,
            ("+", offset) => minutes(offset)?,
            ("-", offset) => -minutes(offset)?,
            _ => return None,
        };
        let (clock, second) = time.rsplit_once(':')?;
        let seconds = (minutes(clock)? - offset) * 60 + two_digits(second, 59)?;
        let unix = Date::parse(date)?.days_since(epoch()?) * DAY + seconds;
        Some(Self { text: text.to_owned(), unix })
    }

    /// The instant this many seconds after 1970 began, in UTC; `None` outside the years 0 to 9999.
    pub fn from_unix(unix: i64) -> Option<Self> {
        let (date, time) = (epoch()?.add_days(unix.div_euclid(DAY))?, unix.rem_euclid(DAY));
        let text = format!("{date}T{:02}:{:02}:{:02}Z", time / 3600, time / 60 % 60, time % 60);
        Some(Self { text, unix })
    }

    /// The whole seconds since 1970 began, in UTC.
    pub fn unix(&self) -> i64 {
        self.unix
    }

    /// The instant as written.
    pub fn as_str(&self) -> &str {
        &self.text
    }
}

fn epoch() -> Option<Date> {
    Date::new(1970, 1, 1)
}

/// `HH:MM` in minutes.
fn minutes(text: &str) -> Option<i64> {
    let (hour, minute) = text.split_once(':')?;
    Some(two_digits(hour, 23)? * 60 + two_digits(minute, 59)?)
}

fn two_digits(text: &str, greatest: i64) -> Option<i64> {
    let &[tens @ b'0'..=b'9', ones @ b'0'..=b'9'] = text.as_bytes() else { return None };
    Some(i64::from((tens - b'0') * 10 + (ones - b'0'))).filter(|&number| number <= greatest)
}

impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

impl Serialize for Timestamp {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text)
    }
}
