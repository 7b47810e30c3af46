//! Verifies UW Markdown deals: well formed, consistent, reproducible and untampered.
//!
//! [`verify`] runs every check and gives one [`Report`]. Each module holds one check on its own.
//!
//! ````
//! use uwmd_parse::{Document, Verdict};
//! use uwmd_verify::{Options, verify};
//!
//! let deal = Document::parse(
//!     r#"---
//! uw_version: "3.0"
//! asset_class: office
//! ---
//! ```json uw:section=noi_model
//! { "net_operating_income": 450000 }
//! ```
//! ```json uw:section=valuation
//! { "purchase_price": 7200000, "going_in_cap_rate": 0.0700 }
//! ```
//! "#,
//! )?;
//! let report = verify(&deal, &Options::new());
//! assert_eq!(report.verdict(), Verdict::Failed);
//!
//! let fault = report.findings().find(|it| it.code() == "METRIC-01").ok_or("no fault")?;
//! assert_eq!(fault.location().map(|place| place.line()), Some(9));
//! assert_eq!(fault.mismatch().map(|it| it.recomputed()), Some(0.0625));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ````

pub mod assembly;
mod audit;
pub mod capital_stack;
pub mod cash_flows;
mod catalogue;
mod check;
mod claims;
mod classes;
pub mod composition;
pub mod funding;
pub mod integrity;
pub mod lease_up;
pub mod metrics;
pub mod modules;
mod options;
mod plans;
pub mod pro_forma;
pub mod protocol;
mod reading;
pub mod receipt;
mod report;
pub mod reserves;
mod unread;
mod unselected;
pub mod validation;
mod values;
pub mod waterfall;
mod what_if;

pub use catalogue::{rule, rules};
pub use check::{Area, Check};
pub use options::Options;
pub use report::{Report, verify, verify_bytes};
pub use uwmd_calc;
pub use uwmd_integrity;
pub use uwmd_meta;
pub use uwmd_parse;

/// `number` and `noun`, in the plural unless there is one: "3 blocks".
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", uwmd_parse::Figure(number as f64), if number == 1 { "" } else { "s" })
}
