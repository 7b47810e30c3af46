//! The pinned numerical procedures (Protocol VIII.5.2).

/// `base` to the power `exponent`, bit for bit as fdlibm gives it.
pub fn pow(base: f64, exponent: f64) -> f64 {
    // C99, which `libm` follows, gives 1 for these.
    if base.abs() == 1.0 && !exponent.is_finite() { f64::NAN } else { libm::pow(base, exponent) }
}
