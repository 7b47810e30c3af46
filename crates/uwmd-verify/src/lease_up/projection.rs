//! A verified schedule's amounts on stated cash dates (Protocol VIII.9.5).

use serde::Serialize;
use uwmd_calc::cash_flow::DatedFlow;
use uwmd_calc::lease_up::{DateMapError, cash_dates};
use uwmd_integrity::{Digest, envelope_digest};
use uwmd_meta::stack::schedule_findings;
use uwmd_parse::period::{Period, Series};
use uwmd_parse::{Block, Document, Figure, Finding, Rule, Verdict};

use super::{LeaseUpVerification, ProjectionPlan, SECTION, figures};
use crate::plans::shape::Misshapen;
use crate::plans::source::{self, Candidate, Sourced};
use crate::protocol::{Category, ProtocolError};

pub(super) const REFUSED: Rule = Rule::error("CALC-LU-PROJECTION", "Protocol VIII.9.5")
    .checks(
        "A lease-up is put on cash dates only if its figures verify and the plan dates each of \
         its periods once, in order.",
    )
    .why("A return worked out from guessed dates or unchecked amounts only looks precise.")
    .mend("Go to the `pointer` in the refusal: mend the schedule, or the plan's `cash_dates`.");

/// Copies each period's `net_cash_flow` onto its cash date. Nothing is rounded, merged or inferred.
///
/// # Errors
/// When the variant is absent, its structure is at fault, its figures are not verified, a period
/// has no amount, or the plan's dates do not fit it.
pub fn project(deal: &Document, plan: &ProjectionPlan) -> Result<Projection, ProjectionRefusal> {
    let origin = source::source_pointer(SECTION, &plan.source_variant);
    let block = verified_schedule(deal, &plan.source_variant, &origin)?;
    let (mut periods, mut amounts) = (Vec::new(), Vec::new());
    // The schedule's structure is sound, so every row has its period.
    for row in Series::LeaseUp.rows(block).flatten() {
        amounts.push(row.value.number_at("net_cash_flow").ok_or_else(|| {
            let pointer = format!("{origin}.{}.net_cash_flow", row.value.path());
            ProjectionRefusal::new(pointer, format!("{} states no net cash flow", row.period))
        })?);
        periods.push(row.period);
    }
    let dates = cash_dates(&periods, &plan.cash_dates).map_err(misdated)?;
    let rows = periods.iter().zip(dates).zip(amounts).map(|((period, date), amount)| Sourced {
        source_path: format!("{SECTION}.schedule@{period}.net_cash_flow"),
        date,
        amount: Figure(amount),
    });
    let bindings: Vec<_> = rows.collect();
    let label = "Lease-up receipts and TI/LC only";
    Ok(Projection {
        source_envelope_digest: envelope_digest(deal),
        source_variant: plan.source_variant.clone(),
        series: Candidate { label, day_count: plan.day_count, series: bindings.clone() },
        bindings,
        periods,
    })
}

fn verified_schedule<'a>(
    deal: &'a Document,
    variant: &str,
    origin: &str,
) -> Result<Block<'a>, ProjectionRefusal> {
    let refuse = |message: String, evidence| ProjectionRefusal {
        evidence: Some(Box::new(evidence)),
        ..ProjectionRefusal::new(origin.to_owned(), message)
    };
    let block = source::exact_variant(deal, SECTION, variant).map_err(|error| {
        refuse(error.message().to_owned(), ProjectionEvidence::Selection(error))
    })?;
    let faults = schedule_findings(block);
    if let Some(first) = faults.first() {
        let message = format!("the schedule is malformed: {}", first.message());
        return Err(refuse(message, ProjectionEvidence::Structure(faults)));
    }
    let verification = figures::verify(block, figures::area(deal));
    if verification.verdict() != Verdict::Verified {
        let cause = verification.findings().first().map_or("", Finding::message);
        let message = format!("the schedule's verdict is {}: {cause}", verification.verdict());
        return Err(refuse(message, ProjectionEvidence::Verification(verification)));
    }
    Ok(block)
}

/// Rent, concessions and leasing capital on cash dates. It holds no operating expenses, purchase
/// or sale, so it is no measure of a return. It serializes as a `LeaseUpCashFlowProjection`.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Projection {
    source_envelope_digest: Digest,
    source_variant: String,
    series: Candidate,
    pub(crate) bindings: Vec<Sourced>,
    #[serde(skip)]
    pub(crate) periods: Vec<Period>,
}

impl Projection {
    /// One flow for each period, in the schedule's order.
    pub fn flows(&self) -> Vec<DatedFlow> {
        self.series.flows()
    }

    /// The digest of the whole deal that the amounts were copied from.
    pub fn source_digest(&self) -> Digest {
        self.source_envelope_digest
    }
}

/// Why a schedule was not projected. It serializes as a `LeaseUpCashFlowProjectionIssue`.
#[derive(Debug, Clone, PartialEq, Serialize, thiserror::Error)]
#[error("{code}: {pointer}: {message}")]
pub struct ProjectionRefusal {
    category: Category,
    code: &'static str,
    message: String,
    pointer: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    evidence: Option<Box<ProjectionEvidence>>,
}

/// What the step that refused a projection found.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum ProjectionEvidence {
    /// The variant could not be selected.
    Selection(ProtocolError),
    /// The schedule's structural faults.
    Structure(#[serde(serialize_with = "crate::protocol::issues")] Vec<Finding>),
    /// A verdict other than verified.
    Verification(LeaseUpVerification),
}

impl ProjectionRefusal {
    fn new(pointer: String, message: String) -> Self {
        Self { category: Category::Calc, code: REFUSED.code(), message, pointer, evidence: None }
    }

    /// The cause, in one sentence.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The place at fault, under `plan` or `sections`.
    pub fn pointer(&self) -> &str {
        &self.pointer
    }
}

impl From<Misshapen> for ProjectionRefusal {
    fn from(fault: Misshapen) -> Self {
        Self::new(fault.pointer, fault.message)
    }
}

fn misdated(error: DateMapError) -> ProjectionRefusal {
    let within = match error {
        DateMapError::Extra { entry, .. } | DateMapError::Repeated { entry, .. } => {
            format!("[{entry}].period")
        }
        DateMapError::Backwards { entry, .. } => format!("[{entry}].date"),
        _ => String::new(),
    };
    ProjectionRefusal::new(format!("plan.cash_dates{within}"), error.to_string())
}
