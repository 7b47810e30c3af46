//! Interval arithmetic.

use std::ops::{Add, Div, Mul, Neg};

/// The numbers from `low` to `high`. A bound that is not a number means that there is no value.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Interval {
    pub(super) low: f64,
    pub(super) high: f64,
}

impl Interval {
    pub(super) const UNDEFINED: Self = Self::around(f64::NAN, 0.0);

    pub(super) const fn around(middle: f64, radius: f64) -> Self {
        Self { low: middle - radius, high: middle + radius }
    }

    /// The narrowest interval that holds all of `values`.
    pub(super) fn hull<const N: usize>(values: [f64; N]) -> Self {
        if values.iter().any(|value| value.is_nan()) {
            return Self::UNDEFINED;
        }
        // Not `min` and `max`, which would look for what is not a number again.
        let low = values.into_iter().fold(values[0], |low, it| if it < low { it } else { low });
        Self {
            low,
            high: values.into_iter().fold(low, |high, it| if it > high { it } else { high }),
        }
    }

    /// Whether `value` is inside or on a bound, as a half that may round either way is.
    pub(super) fn admits(self, value: f64) -> bool {
        let noise = self.noise();
        self.low - noise <= value && value <= self.high + noise
    }

    /// Whether the two share more than a bound: what rounds to 100 never rounds to 101.
    pub(super) fn overlaps(self, other: Self) -> bool {
        let noise = self.noise();
        other.low + noise < self.high && self.low + noise < other.high
    }

    /// More than binary64 loses over a long sum, and far less than any stated digit.
    fn noise(self) -> f64 {
        self.low.abs().max(self.high.abs()) * 1e-13
    }
}

impl Add for Interval {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { low: self.low + other.low, high: self.high + other.high }
    }
}

impl Neg for Interval {
    type Output = Self;

    fn neg(self) -> Self {
        Self { low: -self.high, high: -self.low }
    }
}

impl Mul for Interval {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let (Self { low: a, high: b }, Self { low: c, high: d }) = (self, other);
        Self::hull([a * c, a * d, b * c, b * d])
    }
}

impl Div for Interval {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        let (Self { low: a, high: b }, Self { low: c, high: d }) = (self, other);
        if c <= 0.0 && d >= 0.0 {
            Self::UNDEFINED
        } else {
            Self::hull([a / c, a / d, b / c, b / d])
        }
    }
}
