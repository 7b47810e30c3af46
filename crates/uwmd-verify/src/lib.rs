//! Verifies UW Markdown deals: well formed, consistent, reproducible and untampered.
#![allow(dead_code)]

pub mod assembly;
mod audit;
pub mod capital_stack;
pub mod cash_flows;
mod catalogue;
mod check;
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
pub mod waterfall;
mod what_if;

pub use catalogue::{rule, rules};
pub use check::{Area, Check};
pub use options::Options;
pub use report::{Report, verify, verify_bytes};

/// `number` and `noun`, in the plural unless there is one: "3 blocks".
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", uwmd_parse::Figure(number as f64), if number == 1 { "" } else { "s" })
}
