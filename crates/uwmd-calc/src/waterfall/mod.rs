//! Distribution waterfalls: who gets each dollar of a deal's equity cash (Protocol VIII.10).
//!
//! ```
//! use uwmd_calc::cash_flow::{DatedFlow, DayCount, Series};
//! use uwmd_calc::waterfall::{Accrual, Parties, Waterfall, allocate};
//! use uwmd_parse::{Date, quantize};
//!
//! let day = |text| Date::parse(text).ok_or("no such day");
//! let flows = vec![
//!     DatedFlow::new(day("2026-01-01")?, -1_000_000.0),
//!     DatedFlow::new(day("2027-01-01")?, 1_500_000.0),
//! ];
//! let terms = Waterfall::new(Parties::new(1.0, 0.0), Parties::new(0.8, 0.2))
//!     .return_of_capital()
//!     .preferred_return(0.08, Accrual::Simple)
//!     .catch_up(1.0, 0.2);
//!
//! let allocation = allocate(&terms, &Series::new(flows, DayCount::default())?)?;
//! assert_eq!(quantize(allocation.promote(), 2), 100_000.0);
//! assert_eq!(quantize(allocation.parties().lp.xirr()?, 6), 0.4);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod allocation;
mod terms;
mod walk;

pub use allocation::{Account, Allocation, Payment};
pub use terms::{Accrual, Floor, Hurdle, Waterfall};
pub use walk::allocate;

/// Something for each side of a partnership.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Parties<T> {
    /// For the limited partners together.
    pub lp: T,
    /// For the general partner.
    pub gp: T,
}

impl<T> Parties<T> {
    /// The LP's, then the GP's.
    pub fn new(lp: T, gp: T) -> Self {
        Self { lp, gp }
    }
}

impl Parties<f64> {
    /// Each party's part of `amount`, where these are the shares.
    fn of(self, amount: f64) -> Self {
        Self::new(amount * self.lp, amount * self.gp)
    }
}
