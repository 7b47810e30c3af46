//! Why a property's cash flows were not assembled (Protocol VIII.9.6.7).

use serde::Serialize;
use uwmd_parse::{Finding, Rule};

use crate::cash_flows::CashFlowVerification;
use crate::lease_up::ProjectionRefusal;
use crate::plans::shape::Misshapen;
use crate::protocol::{Category, ProtocolError};

pub(super) const REFUSED: Rule = Rule::error("CALC-CF-ASSEMBLY", "Protocol VIII.9.6")
    .checks(
        "A property's unlevered cash flow is assembled only if both sources verify, the plan \
         accounts for every row and every kind of cash in every period, and all of it falls \
         within the hold with the right sign.",
    )
    .why("A return that leaves out a cost, or counts a receipt twice, overstates the deal.")
    .mend("The refusal's `reason` names the step that failed, and its `pointer` the place.");

/// The kind of fault that stopped an assembly.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reason {
    /// The plan has a member that is missing, unknown or of the wrong form.
    Plan,
    /// The basis is not unlevered and pre-tax, or the currencies are not one.
    BasisCurrency,
    /// A variant that the plan names is not in the deal.
    Selection,
    /// The supplemental series is malformed, or has another day count.
    Structure,
    /// The lease-up was not projected, or the supplemental metrics are not verified.
    Verification,
    /// A date lies outside the hold, or closing cash is not on its closing date.
    DateHorizon,
    /// An assertion is not made, or a row or kind of cash is not accounted for exactly once.
    Coverage,
    /// An amount has the wrong sign for its kind.
    AmountSign,
    /// The costs of sale are misnamed, or the net proceeds do not add up.
    SaleDeduction,
}

impl Reason {
    pub(super) fn at(self, pointer: impl Into<String>, message: impl Into<String>) -> Refusal {
        Refusal {
            category: Category::Calc,
            code: REFUSED.code(),
            reason: self,
            message: message.into(),
            pointer: pointer.into(),
            evidence: None,
        }
    }

    pub(super) fn of(self, fault: Misshapen) -> Refusal {
        self.at(fault.pointer, fault.message)
    }
}

/// The first fault in a plan or its sources. It serializes as a `PropertyCashFlowAssemblyIssue`.
#[derive(Debug, Clone, PartialEq, Serialize, thiserror::Error)]
#[error("{code}: {pointer}: {message}")]
pub struct Refusal {
    category: Category,
    code: &'static str,
    reason: Reason,
    message: String,
    pointer: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    evidence: Option<Box<Evidence>>,
}

/// What was found in a source that is at fault.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Evidence {
    /// The variant could not be selected.
    Selection(ProtocolError),
    /// The lease-up was not projected.
    LeaseUp(ProjectionRefusal),
    /// The supplemental series' structural faults.
    Structure(#[serde(serialize_with = "crate::protocol::issues")] Vec<Finding>),
    /// The supplemental metrics' verdict, which is not verified.
    Verification(CashFlowVerification),
}

impl Refusal {
    pub(super) fn with(self, evidence: Evidence) -> Self {
        Self { evidence: Some(Box::new(evidence)), ..self }
    }

    /// The kind of fault.
    pub fn reason(&self) -> Reason {
        self.reason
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

impl From<Misshapen> for Refusal {
    fn from(fault: Misshapen) -> Self {
        Reason::Plan.of(fault)
    }
}
