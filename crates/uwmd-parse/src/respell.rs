//! What a person meant by a number, date or quotation in their own spelling. It is only ever shown
//! in a message: no check reads a guess.

use chrono::{Datelike, NaiveDate, NaiveDateTime};

pub(crate) const CURLY: [char; 5] = ['“', '”', '‘', '’', '„'];
const SIGNS: [char; 4] = ['$', '€', '£', '¥'];

/// The standard's spelling of `text`, if it has another.
pub(crate) fn respell(text: &str) -> Option<String> {
    const LONGEST: usize = 80;
    let text = Some(text.trim()).filter(|text| text.len() <= LONGEST)?;
    let quoted = text.strip_prefix(CURLY).and_then(|rest| rest.strip_suffix(CURLY));
    quoted.map(|inside| format!("\"{inside}\"")).or_else(|| number(text)).or_else(|| date(text))
}

/// `$1,200,000`, `(450)`, `6.5%` or `1.25x` in digits. Commas must group by threes: `1,25` could
/// be a decimal.
pub(crate) fn number(text: &str) -> Option<String> {
    let bracketed = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    let negative = bracketed.or_else(|| text.strip_prefix('-'));
    let bare = negative.unwrap_or(text).trim_matches(SIGNS).trim_end_matches(['%', 'x']).trim();
    let (whole, fraction) = bare.split_once('.').unwrap_or((bare, ""));
    let mut groups = whole.split(',').map(str::len);
    let is_grouped = groups.next().is_some_and(|first| (1..=3).contains(&first));
    let mut digits = whole.replace(',', "") + fraction;
    if digits.is_empty()
        || !digits.bytes().all(|digit| digit.is_ascii_digit())
        || (whole.contains(',') && !(is_grouped && groups.all(|length| length == 3)))
        || (bare == text.trim_start_matches('-') && !whole.contains(','))
    {
        return None;
    }
    let places = fraction.len() + if text.contains('%') { 2 } else { 0 };
    digits = format!("{:0>1$}", digits.trim_start_matches('0'), places + 1);
    if places > 0 {
        digits.insert(digits.len() - places, '.');
    }
    Some(if negative.is_some() { format!("-{digits}") } else { digits })
}

/// Each date that `text` could be, so two for `11/02/2026`.
fn date(text: &str) -> Option<String> {
    const TIMES: [&str; 3] = ["%Y-%m-%d %H:%M:%S", "%Y-%m-%d %H:%M", "%Y-%m-%dT%H:%M:%S"];
    const DAYS: [&str; 13] = [
        "%Y-%m-%d",
        "%Y/%m/%d",
        "%m/%d/%Y",
        "%d/%m/%Y",
        "%m/%d/%y",
        "%d/%m/%y",
        "%m-%d-%Y",
        "%d-%m-%Y",
        "%d.%m.%Y",
        "%B %d, %Y",
        "%d %B %Y",
        "%d-%B-%Y",
        "%d-%B-%y",
    ];
    let bytes = text.as_bytes();
    // The usual cases, a date and a time in the standard's spelling, cost no parsing.
    if matches!(bytes, [_, _, _, _, b'-', _, _, b'-', _, _] | [_, _, _, _, b'-', .., b'Z']) {
        return None;
    }
    if let Some(time) = TIMES.iter().find_map(|it| NaiveDateTime::parse_from_str(text, it).ok()) {
        return Some(format!("\"{}T{}Z\"", time.date(), time.time()));
    }
    let days = DAYS.iter().filter_map(|format| NaiveDate::parse_from_str(text, format).ok());
    let days = days.filter(|day| (1000..=9999).contains(&day.year()));
    let mut days: Vec<_> = days.map(|day| format!("\"{day}\"")).collect();
    days.dedup();
    (!days.is_empty()).then(|| days.join(" or "))
}

#[cfg(test)]
mod tests {
    use super::respell;

    #[test]
    fn each_spelling_has_its_meaning_or_none() {
        for (typed, meant) in [
            ("$1,200,000", "1200000"),
            ("1,200.50 €", "1200.50"),
            ("($450)", "-450"),
            ("-5.7%", "-0.057"),
            ("100%", "1.00"),
            ("0.5 %", "0.005"),
            ("1.25x", "1.25"),
            ("“3.0”", "\"3.0\""),
            ("10/31/2026", "\"2026-10-31\""),
            ("31.10.2026", "\"2026-10-31\""),
            ("Oct 31, 2026", "\"2026-10-31\""),
            ("31-Oct-26", "\"2026-10-31\""),
            ("2026-1-5", "\"2026-01-05\""),
            ("3/3/27", "\"2027-03-03\""),
            ("11/02/2026", "\"2026-11-02\" or \"2026-02-11\""),
            ("2026-11-02 09:00", "\"2026-11-02T09:00:00Z\""),
        ] {
            assert_eq!(respell(typed).as_deref(), Some(meant), "{typed}");
        }
        for other in ["1,25", "1.200,50", "40", "-2.0", "$", "2026-02-30", "2026-Q1", "Suite 1", ""]
        {
            assert_eq!(respell(other), None, "{other}");
        }
    }
}
