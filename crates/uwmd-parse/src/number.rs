//! Rounding, stated precision, and how figures are shown.

use std::fmt;

use serde::{Serialize, Serializer};

/// Rounds to `places` decimal places, halves away from zero (Protocol VIII.5).
///
/// The decimal point moves in the number's shortest spelling, never by multiplication, so the
/// result is a spreadsheet's. A value that is not finite comes back as it is.
///
/// ```
/// assert_eq!(uwmd_parse::quantize(1.005, 2), 1.01);
/// assert_eq!(uwmd_parse::quantize(-2.5, 0), -3.0);
/// assert_eq!(uwmd_parse::quantize(1250.0, -2), 1300.0);
/// ```
pub fn quantize(value: f64, places: i32) -> f64 {
    let places = i64::from(places);
    let rounded = shift(value, places).and_then(|scaled| shift(scaled.round(), -places));
    // Adding zero turns the negative zero of a small loss into zero.
    rounded.map_or(value, |rounded| rounded + 0.0)
}

/// `value` times ten to the power `places`, rounded once; `None` unless that is finite.
fn shift(value: f64, places: i64) -> Option<f64> {
    let spelling = format!("{value:e}");
    let (digits, exponent) = spelling.split_once('e')?;
    let exponent = exponent.parse::<i64>().ok()? + places;
    format!("{digits}e{exponent}").parse().ok().filter(|shifted: &f64| shifted.is_finite())
}

/// The decimal places of a number's spelling (Protocol VIII.5.1).
pub(crate) fn decimals(token: &str) -> u32 {
    let (coefficient, exponent) = token.split_once(['e', 'E']).unwrap_or((token, "0"));
    let fraction = coefficient.split_once('.').map_or(0, |(_, digits)| digits.len());
    // As floats, an exponent of any length is read and the cast saturates at both ends.
    (fraction as f64 - exponent.parse::<f64>().unwrap_or(0.0)) as u32
}

/// A number as people and other programs expect to read it.
///
/// It displays with thousands separators and at most twelve significant digits, or with exactly
/// the precision asked for. It serializes in full, a whole number without a fraction.
///
/// ```
/// use uwmd_parse::Figure;
///
/// assert_eq!(Figure(-6240000.0).to_string(), "-6,240,000");
/// assert_eq!(Figure(0.1 + 0.2).to_string(), "0.3");
/// assert_eq!(format!("{:.2}", Figure(40472.525)), "40,472.53");
/// assert_eq!(Figure(1e308 * 100.0).to_string(), "over 1e308");
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Figure(pub f64);

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size = self.0.abs();
        let tiny = size != 0.0 && size < 1e-12 && f.precision().is_none();
        if size.is_infinite() {
            return f.write_str(if self.0 > 0.0 { "over 1e308" } else { "under -1e308" });
        }
        if size.is_nan() || size >= 1e21 || tiny {
            return write!(f, "{:e}", self.0);
        }
        let digits = match f.precision() {
            Some(places) => format!("{:.places$}", quantize(size, places as i32)),
            None if size >= 1e10 => quantize(size, 2).to_string(),
            None => format!("{size:.11e}").parse().unwrap_or(size).to_string(),
        };
        if self.0 < 0.0 && digits.contains(|c| c != '0' && c != '.') {
            f.write_str("-")?;
        }
        let (whole, fraction) = digits.split_at(digits.find('.').unwrap_or(digits.len()));
        for (at, digit) in whole.char_indices() {
            let separator = if at > 0 && (whole.len() - at) % 3 == 0 { "," } else { "" };
            write!(f, "{separator}{digit}")?;
        }
        f.write_str(fraction)
    }
}

impl Serialize for Figure {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        const EXACT_INTEGERS: f64 = (1u64 << 53) as f64;
        if self.0.fract() == 0.0 && self.0.abs() <= EXACT_INTEGERS {
            serializer.serialize_i64(self.0 as i64)
        } else {
            serializer.serialize_f64(self.0)
        }
    }
}
