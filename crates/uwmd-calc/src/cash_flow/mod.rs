//! Dated cash flows: day counts, `xnpv`, `xirr` and totals (Protocol VIII.9).
//!
//! ```
//! use uwmd_calc::cash_flow::{DatedFlow, DayCount, moic, xirr};
//! use uwmd_parse::{Date, quantize};
//!
//! let day = |text| Date::parse(text).ok_or("no such day");
//! let flows = [
//!     DatedFlow::new(day("2026-01-01")?, -1_000_000.0),
//!     DatedFlow::new(day("2028-01-01")?, 1_210_000.0),
//! ];
//! assert_eq!(quantize(xirr(&flows, DayCount::Actual365Fixed)?, 6), 0.1);
//! assert_eq!(moic(&flows), Some(1.21));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod day_count;
mod declaration;
mod discount;
mod metric;
mod series;

use uwmd_parse::Date;

pub use day_count::DayCount;
pub use declaration::Declaration;
pub(crate) use discount::{TimedFlow, rate_of_return};
pub use discount::{xirr, xnpv};
pub use metric::{Metric, moic, total_net};
pub use series::Series;

/// An amount on a day. Cash paid out is negative.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct DatedFlow {
    date: Date,
    amount: f64,
}

impl DatedFlow {
    /// `amount` on `date`.
    pub fn new(date: Date, amount: f64) -> Self {
        Self { date, amount }
    }

    /// The day on which the cash moves.
    pub fn date(self) -> Date {
        self.date
    }

    /// The signed amount.
    pub fn amount(self) -> f64 {
        self.amount
    }
}
