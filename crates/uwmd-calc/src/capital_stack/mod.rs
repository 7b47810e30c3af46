//! The sizing of a capital stack (Format 4.24): coverage, attachment points and cost of capital.
//!
//! ```
//! use uwmd_calc::capital_stack::{Accrual, CapitalStack, Tranche, TrancheClass};
//! use uwmd_parse::quantize;
//!
//! let stack = CapitalStack::new(vec![
//!     Tranche::new("senior", TrancheClass::SeniorDebt, 1, 10_000_000.0).with_rate(0.06),
//!     Tranche::new("pref", TrancheClass::PreferredEquity, 2, 2_500_000.0)
//!         .with_rate(0.12)
//!         .with_accrual(Accrual::Split { cash_rate: 0.08 }),
//! ]);
//! let noi = 1_000_000.0;
//! assert_eq!(quantize(stack.coverage(noi, "senior")?.value(), 2), 1.67);
//! assert_eq!(stack.blended_coverage(noi, 2)?.value(), 1.25);
//! assert_eq!(stack.debt_yield_through(noi, 2)?.value(), 0.1);
//! # Ok::<(), uwmd_calc::capital_stack::SizingError>(())
//! ```

mod read;
mod sizing;
mod tranche;

pub use sizing::{CapitalStack, Ratio};
pub use tranche::{Accrual, Tranche, TrancheClass};

/// Why a sizing figure cannot be worked out. It is never taken as zero.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SizingError {
    /// The value at this field path is missing or is not what a stack holds there.
    #[error("`{0}` is missing or not valid")]
    Unreadable(String),
    /// No tranche has this id, or several have.
    #[error("no single tranche has the id `{0}`")]
    UnknownTranche(String),
    /// A tranche lacks a term that the figure needs, or states it in a form that has no meaning.
    #[error("the tranche `{tranche}` has no usable `{term}`")]
    MissingTerm {
        /// The tranche's id.
        tranche: String,
        /// The member that states the term, such as `rate`.
        term: &'static str,
    },
    /// The figure divides by this, which is zero.
    #[error("{0} is zero")]
    ZeroDivisor(&'static str),
}
