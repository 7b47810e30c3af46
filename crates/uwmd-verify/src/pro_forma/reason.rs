//! Why a figure is not verified.

use serde::{Serialize, Serializer};
use uwmd_calc::CalcErrorKind;
use uwmd_parse::{Finding, Location, Value};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Reason {
    Disagrees,
    ProcedureRefuses,
    NotClaimed,
    IdentityNotDefined,
    UnsupportedRegistry,
    InvalidRelationship,
    MissingConvention,
    UnsupportedConvention,
    ConventionContradiction,
    UnsupportedSelector,
    UnitMismatch,
    NoAgreedCurrency,
    CurrencyMismatch,
    InvalidBinding,
    MissingTarget,
    MissingInput,
    InvalidInput,
    Selection,
    DivisionByZero,
    ContextMismatch,
    SelfCopy,
    Blocked,
    Cycle,
    AmbiguousFamily,
    AmbiguousContext,
    Conflict,
}

impl Reason {
    pub(super) fn id(self) -> &'static str {
        match self {
            Self::Disagrees => "value_disagrees",
            Self::ProcedureRefuses => "procedure_refuses",
            Self::NotClaimed => "relationship_not_claimed",
            Self::IdentityNotDefined => "identity_not_defined",
            Self::UnsupportedRegistry => "unsupported_registry",
            Self::InvalidRelationship => "invalid_relationship",
            Self::MissingConvention => "missing_convention",
            Self::UnsupportedConvention => "unsupported_convention",
            Self::ConventionContradiction => "convention_contradiction",
            Self::UnsupportedSelector => "unsupported_selector",
            Self::UnitMismatch => "unit_mismatch",
            Self::NoAgreedCurrency => "missing_or_mismatched_currency",
            Self::CurrencyMismatch => "currency_mismatch",
            Self::InvalidBinding => "invalid_binding",
            Self::MissingTarget => "missing_target",
            Self::MissingInput => "missing_or_null_input",
            Self::InvalidInput => "invalid_input",
            Self::Selection => CalcErrorKind::Selection.code(),
            Self::DivisionByZero => CalcErrorKind::DivisionByZero.code(),
            Self::ContextMismatch => "context_mismatch",
            Self::SelfCopy => "self_copy",
            Self::Blocked => "blocked_dependency",
            Self::Cycle => "dependency_cycle",
            Self::AmbiguousFamily => "ambiguous_family",
            Self::AmbiguousContext => "ambiguous_context",
            Self::Conflict => "conflicting_declarations",
        }
    }

    /// The reason with its cause in words, and the value to look at.
    pub(super) fn at(self, value: Value<'_>, cause: impl Into<String>) -> Obstacle {
        Obstacle { reason: self, cause: cause.into(), location: value.location() }
    }

    /// Whether the figure is shown to be false, and not just left open.
    pub(super) fn is_failure(self) -> bool {
        matches!(self, Self::Disagrees | Self::ProcedureRefuses)
    }
}

impl Serialize for Reason {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.id())
    }
}

/// What keeps a figure from being verified.
#[derive(Debug, Clone)]
pub(super) struct Obstacle {
    pub(super) reason: Reason,
    pub(super) cause: String,
    pub(super) location: Location,
}

pub(super) type Admitted<T> = Result<T, Obstacle>;

impl Obstacle {
    /// A structural fault in the block whose payload is `content`.
    pub(super) fn of_fault(fault: &Finding, content: Value<'_>) -> Self {
        Self {
            reason: Reason::InvalidInput,
            cause: format!("{}: {}", fault.code(), fault.message()),
            location: fault.location().cloned().unwrap_or_else(|| content.location()),
        }
    }
}
