//! Other containers for UW Markdown deals: envelope, XML, CSV, packages, market data and portfolios.

mod archive;
pub mod convert;
pub mod facts;
pub mod market;
pub mod package;
pub mod portfolio;

use uwmd_parse::Rule;

/// Every rule that this crate can report.
pub fn rules() -> impl Iterator<Item = &'static Rule> {
    [convert::RULES, facts::RULES, market::RULES, package::RULES, portfolio::RULES].into_iter().flatten()
}
