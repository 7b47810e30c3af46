//! How figures are shown.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::quantize;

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
