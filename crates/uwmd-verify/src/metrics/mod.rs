//! Stated metrics against recomputed ones (Protocol II.2), and the results of declared
//! calculations (Protocol VIII).
//!
//! ````
//! use uwmd_parse::{Document, Verdict};
//!
//! let deal = Document::parse(
//!     r#"---
//! uw_version: "3.0"
//! asset_class: multifamily
//! ---
//! ```json uw:section=noi_model
//! { "net_operating_income": 396635 }
//! ```
//! ```json uw:section=valuation
//! { "purchase_price": 7200000, "going_in_cap_rate": 0.0600 }
//! ```
//! "#,
//! )?;
//! let report = uwmd_verify::metrics::verify(&deal);
//! assert_eq!(report.verdict(), Verdict::Failed);
//! assert_eq!(report.statements()[0].computed(), Some(0.0551));
//! # Ok::<(), uwmd_parse::ParseError>(())
//! ````

mod calculation;
mod homes;
mod refusals;
mod statement;
mod unchecked;

use serde::ser::{Serialize, SerializeMap, Serializer};
use uwmd_parse::{Document, FORMAT_VERSION, Rule, Verdict};

pub use calculation::{CalcResult, calculate, read_context};
pub use statement::Statement;
pub(crate) use statement::why_no_value;

use crate::protocol::Counts;
use crate::{Area, Check, Options};

pub(crate) const RULES: &[Rule] = &[
    statement::DISAGREES,
    statement::UNVERIFIABLE,
    unchecked::NOT_A_NUMBER,
    unchecked::SHADOWED,
    refusals::PARSE,
    refusals::UNKNOWN,
    refusals::SELECTION,
    refusals::TYPE,
    refusals::DIVISION_BY_ZERO,
    refusals::IRR_DIVERGES,
    refusals::LIMIT,
    refusals::MALFORMED_PERIOD,
    refusals::REPEATED_PERIOD,
    refusals::PERIOD_SELECTION,
];

/// Checks every statement of a metric of the deal's class, at every address and in every variant.
/// A deal without a built-in class has none.
pub fn verify(deal: &Document) -> StatedMetrics {
    let statements = deal.asset_class().map(|class| statement::all(deal, class));
    StatedMetrics {
        asset_class: deal.frontmatter().str_at("asset_class").unwrap_or_default().to_owned(),
        statements: statements.unwrap_or_default(),
    }
}

/// Every statement of a metric, and its outcome. It serializes as the standard's report.
#[derive(Debug, Clone, PartialEq)]
pub struct StatedMetrics {
    asset_class: String,
    statements: Vec<Statement>,
}

impl StatedMetrics {
    /// The statements, metric by metric in the dictionary's order, and the primary size last.
    pub fn statements(&self) -> &[Statement] {
        &self.statements
    }

    /// Failed if any statement fails, else unverifiable if any could not be checked.
    pub fn verdict(&self) -> Verdict {
        self.statements.iter().map(Statement::verdict).collect()
    }
}

impl Counts {
    fn of<'a>(statements: impl Iterator<Item = &'a Statement>) -> Self {
        let mut counts = Self::default();
        statements.for_each(|statement| counts.add(statement.verdict()));
        counts
    }

    /// Such as "7 agree with their inputs, 2 could not be checked".
    fn summary(&self) -> String {
        let outcomes = [
            (self.verified, "agrees with its inputs", "agree with their inputs"),
            (self.failed, "is wrong", "are wrong"),
            (self.unverifiable, "could not be checked", "could not be checked"),
        ];
        let parts = outcomes.iter().filter(|outcome| outcome.0 > 0);
        let parts = parts.map(|&(n, one, many)| format!("{n} {}", if n == 1 { one } else { many }));
        parts.collect::<Vec<_>>().join(", ")
    }
}

impl Serialize for StatedMetrics {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("rule_set", FORMAT_VERSION)?;
        map.serialize_entry("asset_class", &self.asset_class)?;
        map.serialize_entry("counts", &Counts::of(self.statements.iter()))?;
        map.serialize_entry("evidence", &self.statements)?;
        map.end()
    }
}

pub(crate) fn check(deal: &Document, _options: &Options, checks: &mut Vec<Check>) {
    const NAME: &str = "stated metrics";
    let Some(class) = deal.asset_class() else {
        let reason = "the deal has no built-in asset class";
        return checks.push(Check::skipped(Area::Standard, NAME, reason));
    };
    let report = verify(deal);
    // A figure that is its own input cannot fail, so it is not counted as checked.
    let claims = report.statements.iter().filter(|statement| !statement.is_own_input);
    let mut counts = Counts::of(claims.clone());
    let not_numbers = unchecked::not_numbers(deal, class);
    counts.unverifiable += not_numbers.len();
    let shadows = unchecked::shadows(deal, class);
    let check = match counts {
        _ if !shadows.is_empty() => {
            let detail = "the frontmatter hides a section from the formulas";
            Check::new(Area::Standard, NAME, Verdict::Unverifiable, detail)
        }
        Counts { verified: 0, failed: 0, unverifiable: 0 } => {
            Check::skipped(Area::Standard, NAME, "the deal states none that its class defines")
        }
        Counts { unverifiable: 0, .. } => {
            Check::new(Area::Standard, NAME, Verdict::Verified, counts.summary())
        }
        _ => Check::new(Area::Standard, NAME, Verdict::Unverifiable, counts.summary()),
    };
    let findings = claims.filter_map(Statement::finding).cloned();
    let check = check.with_findings(findings.chain(not_numbers).chain(shadows));
    checks.push(check.with_facts(unchecked::of_other_classes(deal, class)));
}
