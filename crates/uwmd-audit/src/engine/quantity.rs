//! What a formula is worked out in: a number, or an interval.

use std::cell::OnceCell;
use std::ops::{Add, Mul, Neg};

use super::interval::Interval;
use super::memo::Kept;

/// One of the two bounds.
#[derive(Clone, Copy)]
pub(super) enum Side {
    Low,
    High,
}

/// A number is the interval of no width, and takes a third of the work.
pub(super) trait Quantity:
    Copy + Add<Output = Self> + Mul<Output = Self> + Neg<Output = Self>
{
    fn near(middle: f64, radius: impl FnOnce() -> f64) -> Self;

    /// What lies between the values that `bound` gives for the two sides, in either order.
    fn between(bound: impl Fn(Side) -> f64) -> Self;

    fn bound(self, side: Side) -> f64;

    /// The image under a function that only rises or only falls.
    fn map(self, function: impl Fn(f64) -> f64) -> Self {
        Self::between(|side| function(self.bound(side)))
    }

    fn middle(self) -> f64 {
        self.bound(Side::Low).midpoint(self.bound(Side::High))
    }

    fn magnitude(self) -> Self;

    fn least(self, other: Self) -> Self;

    /// The quotient, which has no value if `divisor` may be zero.
    fn over(self, divisor: Self) -> Self;

    fn cell(kept: &Kept) -> &OnceCell<Self>;
}

impl Quantity for f64 {
    fn near(middle: f64, _: impl FnOnce() -> f64) -> Self {
        middle
    }

    fn between(bound: impl Fn(Side) -> f64) -> Self {
        bound(Side::Low)
    }

    fn bound(self, _: Side) -> f64 {
        self
    }

    fn magnitude(self) -> Self {
        self.abs()
    }

    fn least(self, other: Self) -> Self {
        self.min(other)
    }

    fn over(self, divisor: Self) -> Self {
        if divisor == 0.0 { Self::NAN } else { self / divisor }
    }

    fn cell(kept: &Kept) -> &OnceCell<Self> {
        &kept.point
    }
}

impl Quantity for Interval {
    fn near(middle: f64, radius: impl FnOnce() -> f64) -> Self {
        Self::around(middle, radius())
    }

    fn between(bound: impl Fn(Side) -> f64) -> Self {
        Self::hull([bound(Side::Low), bound(Side::High)])
    }

    fn bound(self, side: Side) -> f64 {
        match side {
            Side::Low => self.low,
            Side::High => self.high,
        }
    }

    fn magnitude(self) -> Self {
        let image = self.map(f64::abs);
        if self.low < 0.0 && self.high > 0.0 { Self { low: 0.0, ..image } } else { image }
    }

    fn least(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.min(other.high) }
    }

    fn over(self, divisor: Self) -> Self {
        self / divisor
    }

    fn cell(kept: &Kept) -> &OnceCell<Self> {
        &kept.loose
    }
}
