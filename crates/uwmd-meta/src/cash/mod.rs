//! Rules on dated cash: series, waterfalls and reserve accounts (Format 4.26 to 4.28).
//!
//! Validation runs all of them. The functions here give the findings of one block, for a verifier
//! that must know whether that block is sound before it does any arithmetic.
//!
//! ````
//! use uwmd_parse::Document;
//!
//! let deal = Document::parse(
//!     r#"---
//! uw_version: "3.0"
//! ---
//! ```json uw:section=cash_flow_series variant=base
//! { "series": [{ "date": "2027-02-29", "amount": -100 }] }
//! ```
//! "#,
//! )?;
//! let series = uwmd_meta::cash::referenced_series(&deal, "base").ok_or("no series")?;
//! let findings = uwmd_meta::cash::series_findings(series);
//! assert_eq!(findings[0].code(), "CF-01");
//! assert_eq!(findings[0].field(), Some("series[0].date"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ````

mod clawback;
mod draw_plan;
mod ladder;
mod reserves;
mod series;
mod waterfall;
mod waterfall_claims;

use uwmd_parse::{Document, Finding, Rule};

pub use clawback::clawback_findings;
pub use draw_plan::draw_plan_findings;
pub use ladder::ladder_findings;
pub use reserves::reserve_findings;
pub use series::{closed_series_findings, referenced_series, row_findings, series_findings};
pub(crate) use waterfall_claims::admit_waterfall_claims;
pub use waterfall_claims::stated_figure_findings;

use crate::admit::Admit;
use crate::blocks::is_written_out;

pub(crate) const RULES: &[&[Rule]] = &[
    series::RULES,
    ladder::RULES,
    waterfall::RULES,
    clawback::RULES,
    waterfall_claims::RULES,
    reserves::RULES,
    draw_plan::RULES,
];

pub(crate) fn check(deal: &Document, findings: &mut Vec<Finding>) {
    let present = |id, body| deal.current(id).filter(move |&block| is_written_out(block, body));
    findings.extend(present(series::SECTION, "series").flat_map(series_findings));
    waterfall::check(deal, findings);
    findings
        .extend(present("reserve_accounts", "accounts").flat_map(|b| reserve_findings(deal, b)));
}

/// The findings of `check`, which starts under `rule`.
fn findings_of(rule: Rule, check: impl FnOnce(&mut Admit<'_>)) -> Vec<Finding> {
    let mut findings = Vec::new();
    check(&mut Admit::new(rule, &mut findings));
    findings
}
