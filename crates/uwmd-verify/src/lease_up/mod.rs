//! Lease-up schedules: stated against recomputed (Format 4.25), and projected onto cash dates
//! (Protocol VIII.9.5).
//!
//! ````
//! use uwmd_parse::{Document, JsonFile, Verdict};
//! use uwmd_verify::lease_up::{ProjectionPlan, project, verify};
//!
//! let deal = Document::parse(
//!     r#"---
//! uw_version: "3.0"
//! ---
//! ```json uw:section=lease_up_schedule variant=base
//! { "period_granularity": "quarterly",
//!   "schedule": [{ "period": "2027-Q1", "rent_revenue": 900, "concessions": -50,
//!                  "ti_lc_capex": -250, "net_cash_flow": 600 }] }
//! ```
//! "#,
//! )?;
//! assert_eq!(verify(&deal, None)?.verdict(), Some(Verdict::Verified));
//!
//! let plan = JsonFile::parse(
//!     r#"{ "source_variant": "base", "day_count": "actual/365f",
//!          "cash_dates": [{ "period": "2027-Q1", "date": "2027-04-05" }] }"#,
//! )?;
//! let flow = project(&deal, &ProjectionPlan::read(&plan)?)?.flows()[0];
//! assert_eq!((flow.date().to_string().as_str(), flow.amount()), ("2027-04-05", 600.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ````

mod figures;
pub(crate) mod plan;
mod projection;

use serde::{Serialize, Serializer};
use uwmd_calc::CalcErrorKind;
use uwmd_parse::{Document, Finding, Rule, Verdict};

pub(crate) use self::figures::area_in;
pub use self::plan::ProjectionPlan;
pub use self::projection::{Projection, ProjectionRefusal, project};
use crate::claims::{self, Issue};
use crate::protocol::{ProtocolError, SectionReport};
use crate::{Check, Options};

pub(crate) const SECTION: &str = "lease_up_schedule";

pub(crate) const RULES: &[Rule] = &[
    figures::CASH_DISAGREES,
    figures::SUMMARY_DISAGREES,
    figures::UNEVALUABLE,
    projection::REFUSED,
];

/// Verifies the schedule called `variant`, or else the one that the standard's order selects.
///
/// # Errors
/// `CALC-RESOLVE-002` if there is no such variant, or none is named and the order selects none.
pub fn verify(
    deal: &Document,
    variant: Option<&str>,
) -> Result<SectionReport<LeaseUpVerification>, ProtocolError> {
    SectionReport::of(deal, SECTION, variant, CalcErrorKind::Selection.code(), |block| {
        let verification = figures::verify(block, figures::area(deal));
        Some((verification.verdict(), verification))
    })
}

/// One check for each schedule that states a net cash flow or an occupancy.
pub(crate) fn check(deal: &Document, _options: &Options, checks: &mut Vec<Check>) {
    let Some(section) = deal.section(SECTION) else { return };
    let area = figures::area(deal);
    for block in section.blocks() {
        let result = figures::verify(block, area);
        if result.figures > 0 {
            let name = claims::check_name("lease-up", block);
            checks.push(claims::summary(name, result.figures, result.findings));
        }
    }
}

/// The result for one schedule. It serializes as the protocol's `LeaseUpVerification`.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct LeaseUpVerification {
    /// How many figures the schedule states for recomputing.
    figures: usize,
    findings: Vec<Finding>,
    /// The period of each finding that is about a row.
    periods: Vec<Option<String>>,
}

impl LeaseUpVerification {
    fn add(&mut self, period: Option<&str>, finding: Option<Finding>) {
        self.figures += 1;
        if let Some(finding) = finding {
            self.findings.push(finding);
            self.periods.push(period.map(str::to_owned));
        }
    }

    /// Failed if a figure is wrong, else unverifiable if one could not be recomputed.
    pub fn verdict(&self) -> Verdict {
        claims::verdict(&self.findings)
    }

    /// An error for each wrong figure, and a warning for each that could not be recomputed.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }
}

impl Serialize for LeaseUpVerification {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct InPeriod<'a> {
            #[serde(flatten)]
            issue: Issue<'a>,
            #[serde(skip_serializing_if = "Option::is_none")]
            period: Option<&'a str>,
        }
        #[derive(Serialize)]
        struct Outcome<'a> {
            verdict: Verdict,
            issues: Vec<InPeriod<'a>>,
        }
        let issues = self.findings.iter().zip(&self.periods);
        let issues =
            issues.map(|(f, period)| InPeriod { issue: f.into(), period: period.as_deref() });
        Outcome { verdict: self.verdict(), issues: issues.collect() }.serialize(serializer)
    }
}
