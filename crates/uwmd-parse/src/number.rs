//! A number's value, rounding and stated precision.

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
