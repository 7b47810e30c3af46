//! A property's unlevered cash flow, assembled from a lease-up schedule and a dated series
//! (Protocol VIII.9.6).
//!
//! The caller's [`Plan`] says what each row is and why any kind of cash is absent. Amounts are
//! copied, never derived, and the first fault is a [`Refusal`].
//!
//! ```
//! use uwmd_parse::{Document, JsonFile};
//! use uwmd_verify::assembly::{Plan, Reason, assemble};
//!
//! fn net_cash(deal: &str, plan: &str) -> Result<f64, Box<dyn std::error::Error>> {
//!     let plan = Plan::read(&JsonFile::parse(plan)?)?;
//!     let flows = assemble(&Document::parse(deal)?, &plan)?.flows();
//!     Ok(flows.iter().map(|flow| flow.amount()).sum())
//! }
//!
//! let refusal = Plan::read(&JsonFile::parse(r#"{ "basis": "unlevered" }"#)?).unwrap_err();
//! assert_eq!((refusal.reason(), refusal.message()), (Reason::Plan, "`tax_basis` is missing"));
//! # Ok::<(), uwmd_parse::ParseError>(())
//! ```

mod cell;
mod ledger;
mod output;
mod plan;
mod refusal;
mod report;
mod sale;
mod sources;

use uwmd_parse::{Document, Rule};

use ledger::Ledger;
pub use output::Assembly;
pub use plan::Plan;
use refusal::Evidence;
pub use refusal::{Reason, Refusal};
pub(crate) use report::check;
use sources::Sources;

pub(crate) const RULES: &[Rule] = &[refusal::REFUSED];

/// Assembles the two sources that `plan` names into one dated stream.
///
/// # Errors
/// The first fault, in the standard's order: selection, the series' structure, the lease-up, the
/// series' metrics, the hold, coverage, closing dates, signs, and then the sale.
pub fn assemble(deal: &Document, plan: &Plan) -> Result<Assembly, Refusal> {
    let sources = Sources::of(deal, plan)?;
    sources.check_horizon(plan)?;
    let ledger = Ledger::of(plan, &sources)?;
    ledger.check_closing_dates(plan)?;
    ledger.check_signs()?;
    Assembly::of(plan, &sources, &ledger)
}
