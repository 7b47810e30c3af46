//! Bit-exact expressions, metrics and financial procedures of UW Markdown.

pub mod capital_stack;
pub mod cash_flow;
mod error;
pub mod expr;
pub mod lease_up;
pub mod metrics;
pub mod numerics;
pub mod reserves;
pub mod waterfall;

pub use error::{CalcError, CalcErrorKind};
