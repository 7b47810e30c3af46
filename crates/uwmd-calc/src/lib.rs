//! Bit-exact expressions, metrics and financial procedures of UW Markdown.
//!
//! Everything is binary64 in the standard's order of operations, so a result has the same bits on
//! every platform. The calculators take typed inputs and need no document.
//!
//! ```
//! use uwmd_calc::expr::{Context, Expression, Scalar};
//!
//! let debt_service = Expression::parse("12 * pmt(0.06 / 12, 360, 1000000)")?;
//! let result = debt_service.bind(&Context::default()).evaluate()?;
//! assert_eq!(result.quantized(2), Scalar::Number(71_946.06));
//! # Ok::<(), uwmd_calc::CalcError>(())
//! ```

pub mod capital_stack;
pub mod cash_flow;
mod error;
pub mod expr;
pub mod graph;
pub mod lease_up;
pub mod metrics;
pub mod numerics;
pub mod reserves;
pub mod sensitivity;
pub mod stochastic;
pub mod waterfall;

pub use error::{CalcError, CalcErrorKind};
pub use uwmd_parse;
