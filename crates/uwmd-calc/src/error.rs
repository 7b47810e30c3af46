//! Why a calculation has no result.

use std::fmt;

use uwmd_parse::Location;

/// The cause of a [`CalcError`] (Protocol VIII.6, VIII.2a and VIII.9).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CalcErrorKind {
    /// `CALC-PARSE-001`: the text is not an expression.
    Parse,
    /// `CALC-RESOLVE-001`: a name stands for nothing.
    Unknown,
    /// `CALC-RESOLVE-002`: no one block of a section is selected.
    Selection,
    /// `CALC-TYPE-001`: an operand is of the wrong type or outside a function's domain.
    Type,
    /// `CALC-DIV-ZERO`: a divisor is zero.
    DivisionByZero,
    /// `CALC-IRR-DIVERGE`: the pinned search finds no rate.
    IrrDiverges,
    /// `CALC-LIMIT-001`: the expression is too long or too deep.
    Limit,
    /// `CALC-PERIOD-001`: a period reference or the series that it reads is malformed.
    MalformedPeriod,
    /// `CALC-PERIOD-002`: two rows state one period.
    RepeatedPeriod,
    /// `CALC-PERIOD-003`: no one block is selected for a period reference.
    PeriodSelection,
    /// `CALC-XIRR-DIVERGE`: the pinned search finds no rate for dated flows.
    XirrDiverges,
    /// `CALC-CF-SERIES`: a dated series cannot be read.
    Series,
}

impl CalcErrorKind {
    /// The standard's code.
    pub const fn code(self) -> &'static str {
        match self {
            Self::Parse => "CALC-PARSE-001",
            Self::Unknown => "CALC-RESOLVE-001",
            Self::Selection => "CALC-RESOLVE-002",
            Self::Type => "CALC-TYPE-001",
            Self::DivisionByZero => "CALC-DIV-ZERO",
            Self::IrrDiverges => "CALC-IRR-DIVERGE",
            Self::Limit => "CALC-LIMIT-001",
            Self::MalformedPeriod => "CALC-PERIOD-001",
            Self::RepeatedPeriod => "CALC-PERIOD-002",
            Self::PeriodSelection => "CALC-PERIOD-003",
            Self::XirrDiverges => "CALC-XIRR-DIVERGE",
            Self::Series => "CALC-CF-SERIES",
        }
    }

    /// An error of this kind. `message` starts in lower case and has no full stop.
    pub fn error(self, message: impl Into<String>) -> CalcError {
        CalcError(Box::new(Details { kind: self, message: message.into(), location: None }))
    }
}

/// A calculation that was refused.
#[derive(Debug, Clone, PartialEq)]
pub struct CalcError(Box<Details>);

/// Boxed, so that a `Result` of a number stays in registers.
#[derive(Debug, Clone, PartialEq)]
struct Details {
    kind: CalcErrorKind,
    message: String,
    location: Option<Location>,
}

impl CalcError {
    /// Adds the place in the deal that is at fault.
    pub(crate) fn at(mut self, location: Location) -> Self {
        self.0.location = Some(location);
        self
    }

    /// The cause.
    pub fn kind(&self) -> CalcErrorKind {
        self.0.kind
    }

    /// The standard's code, such as `CALC-DIV-ZERO`.
    pub fn code(&self) -> &'static str {
        self.0.kind.code()
    }

    /// What went wrong, in one sentence.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The place in the deal that is at fault, if one is.
    pub fn location(&self) -> Option<&Location> {
        self.0.location.as_ref()
    }
}

impl fmt::Display for CalcError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.code(), self.message())
    }
}

impl std::error::Error for CalcError {}
