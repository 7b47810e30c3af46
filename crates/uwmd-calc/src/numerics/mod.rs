//! The pinned numerical procedures (Protocol VIII.3 and VIII.5.2), which give the same bits on
//! every platform.
//!
//! ```
//! use uwmd_calc::numerics::{irr, pmt};
//! use uwmd_parse::quantize;
//!
//! assert_eq!(quantize(pmt(0.06 / 12.0, 360.0, 1_000_000.0)?, 2), 5995.51);
//! assert_eq!(quantize(irr(&[-100.0, 10.0, 110.0])?, 6), 0.1);
//! # Ok::<(), uwmd_calc::CalcError>(())
//! ```

mod annuity;
mod fdlibm;
mod rate;

pub use annuity::{fv, nper, pmt, pv};
pub use fdlibm::{exp, log, pow};
pub(crate) use rate::solve_rate;
pub use rate::{irr, npv};
