//! Rounding, stated precision, and how figures are shown.

use std::fmt;

use serde::{Serialize, Serializer};

/// Each is exact in binary64, so dividing a whole number by one rounds only once.
const POWERS_OF_TEN: [f64; 16] =
    [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];

/// The value of a well-formed number's spelling.
#[inline]
pub(crate) fn parse(token: &str) -> Option<f64> {
    // Up to fifteen digits are a whole number that binary64 holds exactly.
    if token.len() > 15 {
        return token.parse().ok();
    }
    let (mut whole, mut places) = (0, 0);
    for (at, byte) in token.bytes().enumerate() {
        match byte {
            b'0'..=b'9' => whole = whole * 10 + i64::from(byte - b'0'),
            b'.' => places = token.len() - at - 1,
            _ => return token.parse().ok(),
        }
    }
    Some(whole as f64 / POWERS_OF_TEN[places])
}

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
    if let Some(&scale) = POWERS_OF_TEN.get(places as usize) {
        // The product is off by far less than 0.01, so clear of a half it rounds the same way.
        let (scaled, whole) = (value * scale, (value * scale).round());
        if scaled.abs() < 1e12 && (scaled - whole).abs() < 0.49 {
            return whole / scale + 0.0;
        }
    }
    quantize_by_spelling(value, places.into())
}

fn quantize_by_spelling(value: f64, places: i64) -> f64 {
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
    let digits = token.bytes().rev().take_while(u8::is_ascii_digit).count();
    match token.as_bytes()[..token.len() - digits] {
        [] | [b'-'] => return 0,
        [.., b'.'] => return digits as u32,
        _ => {}
    }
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
            None if size < 1e10 && size == size as u64 as f64 => (size as u64).to_string(),
            None if size >= 1e10 => quantize(size, 2).to_string(),
            None => format!("{size:.11e}").parse().unwrap_or(size).to_string(),
        };
        if self.0 < 0.0 && digits.contains(|c| c != '0' && c != '.') {
            f.write_str("-")?;
        }
        let (whole, fraction) = digits.split_at(digits.find('.').unwrap_or(digits.len()));
        let (lead, groups) = whole.split_at((whole.len() + 2) % 3 + 1);
        f.write_str(lead)?;
        for start in (0..groups.len()).step_by(3) {
            f.write_str(",")?;
            f.write_str(&groups[start..start + 3])?;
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_short_cuts_give_the_same_bits() {
        let mut state = 1_u64;
        for round in 0..60_000 {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            let digits = (state >> 8) % 10_u64.pow(1 + round % 16);
            // Every other spelling ends in a 5, where a multiplication would round wrongly.
            let mut token = format!("{digits:02}{}", if round % 2 == 0 { "5" } else { "" });
            token.insert(1 + (state >> 60) as usize % (token.len() - 1), '.');
            let value: f64 = token.parse().unwrap();
            assert_eq!(parse(&token), Some(value), "{token}");
            for places in [0, 2, decimals(&token) as i32 - 1] {
                let [fast, slow] =
                    [quantize(-value, places), quantize_by_spelling(-value, places.into())];
                assert_eq!(fast.to_bits(), slow.to_bits(), "{token} to {places}");
            }
        }
    }
}
