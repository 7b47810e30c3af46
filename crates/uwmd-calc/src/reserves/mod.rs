//! The balance of a reserve account (Protocol VIII.11).
//!
//! ```
//! use uwmd_calc::reserves::{Movement, roll_forward};
//!
//! let january = [Movement::Contribution(8_000.0), Movement::InternalDraw(3_250.5)];
//! assert_eq!(roll_forward(10_000.0, january), Some(14_749.5));
//! ```

/// Cash that enters or leaves an account (Format 4.28). The amount itself is never negative.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Movement {
    /// Cash paid in from outside.
    Contribution(f64),
    /// Cash spent on the property.
    InternalDraw(f64),
    /// Cash handed back to the owner.
    ExternalRelease(f64),
}

impl Movement {
    /// The movement whose `kind` has exactly this spelling.
    #[doc(hidden)]
    pub fn of_kind(kind: &str, amount: f64) -> Option<Self> {
        match kind {
            "contribution" => Some(Self::Contribution(amount)),
            "internal_draw" => Some(Self::InternalDraw(amount)),
            "external_release" => Some(Self::ExternalRelease(amount)),
            _ => None,
        }
    }

    /// What the movement adds to the balance.
    pub fn change(self) -> f64 {
        match self {
            Self::Contribution(amount) => amount,
            Self::InternalDraw(amount) | Self::ExternalRelease(amount) => -amount,
        }
    }
}

/// The balance after `movements`, taken in order and never rounded; `None` if it overflows.
pub fn roll_forward(opening: f64, movements: impl IntoIterator<Item = Movement>) -> Option<f64> {
    let balance = movements.into_iter().fold(opening, |balance, next| balance + next.change());
    balance.is_finite().then_some(balance)
}
