//! Other containers for UW Markdown deals: envelope, XML, CSV, packages, market data and portfolios.

#[allow(dead_code, reason = "bundles and packages are its callers")]
mod archive;
pub mod facts;
pub mod market;
pub mod package;
pub mod portfolio;

use uwmd_parse::Rule;

/// Every rule that this crate can report.
pub fn rules() -> impl Iterator<Item = &'static Rule> {
    [facts::RULES, market::RULES, package::RULES, portfolio::RULES].into_iter().flatten()
}
