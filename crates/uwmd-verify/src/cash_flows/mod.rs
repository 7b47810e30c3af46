//! Cash-flow metrics, stated against recomputed (Format 4.26, Protocol VIII.9).
//!
//! ````
//! use uwmd_parse::{Document, Verdict};
//!
//! let deal = Document::parse(
//!     r#"---
//! uw_version: "3.0"
//! ---
//! ```json uw:section=cash_flow_series variant=base
//! {
//!   "series": [{ "date": "2026-01-01", "amount": -100 }, { "date": "2027-01-01", "amount": 112 }],
//!   "stated_metrics": { "moic": 1.12, "xirr": 0.15 }
//! }
//! ```
//! "#,
//! )?;
//! let report = uwmd_verify::cash_flows::verify(&deal, None)?;
//! assert_eq!(report.section().verdict(), Some(Verdict::Failed));
//! let xirr = &report.section().verification().ok_or("no metrics")?.findings()[0];
//! assert_eq!(xirr.mismatch().map(|figures| figures.recomputed()), Some(0.12));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ````

mod stated;

use serde::{Serialize, Serializer};
use uwmd_calc::CalcErrorKind;
use uwmd_calc::cash_flow::Metric;
use uwmd_parse::{Block, Document, Finding, Rule, Verdict};

pub(crate) use self::stated::sound_series;
use crate::claims::{self, Issue, Verification};
use crate::protocol::{ProtocolError, SectionReport};
use crate::{Check, Options};

const SECTION: &str = "cash_flow_series";

pub(crate) const RULES: &[Rule] =
    &[stated::DISAGREES, stated::REFUSED, stated::UNEVALUABLE, NO_RATE, NO_SERIES];

const NO_RATE: Rule = Rule::error(CalcErrorKind::XirrDiverges.code(), "Protocol VIII.9.3")
    .checks("Dated flows whose XIRR is asked for have one rate between -99.9% and 1,000%.")
    .why("Flows with two rates or none have no single return, and any figure would mislead.")
    .mend("Check the signs and dates. Where late outflows are real, use `xnpv` at a chosen rate.");

const NO_SERIES: Rule = Rule::error(CalcErrorKind::Series.code(), "Protocol VIII.9.4")
    .checks("A cash-flow metric that is asked for names a current, well-formed series.")
    .why("A return worked out from another scenario's cash would pass for this one's.")
    .mend("Name a variant that the deal has, and mend any CF-01 or CF-02 finding on it.");

/// Verifies the series called `variant`, or else the one that the standard's order selects.
///
/// # Errors
/// `CALC-PERIOD-003` if there is no such variant, or none is named and the order selects none.
pub fn verify(deal: &Document, variant: Option<&str>) -> Result<CashFlowReport, ProtocolError> {
    let refusal = CalcErrorKind::PeriodSelection.code();
    let section = SectionReport::of(deal, SECTION, variant, refusal, |block| {
        verify_series(block).map(|verification| (verification.verdict(), verification))
    })?;
    let checked_metrics = section.verification().map(|v| v.metrics.clone()).unwrap_or_default();
    Ok(CashFlowReport { section, checked_metrics })
}

/// Recomputes each metric that one `cash_flow_series` block states; `None` if it states none.
pub(crate) fn verify_series(series: Block<'_>) -> Option<CashFlowVerification> {
    let stated = series.content().get("stated_metrics")?;
    let claims: Vec<_> = Metric::ALL
        .iter()
        .filter_map(|&metric| Some((metric, stated.stated(metric.id())?)))
        .collect();
    if claims.is_empty() {
        return None;
    }
    let flows = sound_series(series);
    let judge = |&(metric, claim)| Some((metric, stated::judge(metric, claim, series, &flows)?));
    let (faulted, findings) = claims.iter().filter_map(judge).unzip();
    let metrics = claims.into_iter().map(|claim| claim.0).collect();
    Some(CashFlowVerification { metrics, findings, faulted })
}

/// One check for each series that states a metric, or something that no metric reads.
pub(crate) fn check(deal: &Document, _options: &Options, checks: &mut Vec<Check>) {
    for series in deal.current(SECTION) {
        let (figures, mut findings) =
            verify_series(series).map(|v| (v.metrics.len(), v.findings)).unwrap_or_default();
        findings.extend(stated::unknown_metrics(series));
        findings.extend(stated::unread_terms(series.content()));
        if figures > 0 || !findings.is_empty() {
            checks.push(claims::summary(
                claims::check_name("cash flows", series),
                figures,
                findings,
            ));
        }
    }
}

/// What `verify-cash-flows` prints (Protocol II.6a.1).
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct CashFlowReport {
    #[serde(flatten)]
    section: SectionReport<CashFlowVerification>,
    checked_metrics: Vec<Metric>,
}

impl CashFlowReport {
    /// The block that was checked, and the result.
    pub fn section(&self) -> &SectionReport<CashFlowVerification> {
        &self.section
    }
}

/// The result for one series. It serializes as the protocol's `CashFlowVerification`.
#[derive(Debug, Clone, PartialEq)]
pub struct CashFlowVerification {
    metrics: Vec<Metric>,
    findings: Vec<Finding>,
    /// The metric of each finding.
    faulted: Vec<Metric>,
}

impl CashFlowVerification {
    /// Failed if a metric is wrong, else unverifiable if one could not be recomputed.
    pub fn verdict(&self) -> Verdict {
        claims::verdict(&self.findings)
    }

    /// The metrics that the series states.
    pub fn metrics(&self) -> &[Metric] {
        &self.metrics
    }

    /// An error for each wrong metric, and a warning for each that could not be recomputed.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }
}

impl Serialize for CashFlowVerification {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let issue = |(finding, metric): (_, &Metric)| {
            let mut issue = Issue::from(finding);
            issue.metric = Some(metric.id());
            issue
        };
        let issues = self.findings.iter().zip(&self.faulted).map(issue).collect();
        Verification { verdict: self.verdict(), issues }.serialize(serializer)
    }
}
