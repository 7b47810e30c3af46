//! Why a calculation has no result.

use std::fmt;

use uwmd_parse::{Location, Value};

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
    /// `CALC-SENS-001`: an axis of a grid is missing, or names no path.
    NoAxis,
    /// `CALC-SENS-002`: an axis has fewer than two values, or one that is no finite number.
    AxisValues,
    /// `CALC-SENS-003`: a grid or one of its axes is too large.
    GridSize,
    /// `CALC-SENS-004`: both axes vary one path.
    SameAxes,
    /// `CALC-SENS-005`: a grid's `round_to` is out of range.
    GridPlaces,
    /// `CALC-STOCH-001`: a simulation has no whole number for a seed.
    Seed,
    /// `CALC-STOCH-002`: a simulation asks for too few or too many samples.
    SampleCount,
    /// `CALC-STOCH-003`: a random input is malformed, or is drawn twice.
    RandomInput,
    /// `CALC-STOCH-004`: a simulation asks for no statistic, or for an unknown one.
    Statistics,
    /// `CALC-STOCH-005`: a simulation has no random input.
    NoRandomInput,
    /// `CALC-STOCH-006`: a simulation's `round_to` is out of range.
    SamplePlaces,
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
            Self::NoAxis => "CALC-SENS-001",
            Self::AxisValues => "CALC-SENS-002",
            Self::GridSize => "CALC-SENS-003",
            Self::SameAxes => "CALC-SENS-004",
            Self::GridPlaces => "CALC-SENS-005",
            Self::Seed => "CALC-STOCH-001",
            Self::SampleCount => "CALC-STOCH-002",
            Self::RandomInput => "CALC-STOCH-003",
            Self::Statistics => "CALC-STOCH-004",
            Self::NoRandomInput => "CALC-STOCH-005",
            Self::SamplePlaces => "CALC-STOCH-006",
        }
    }

    /// An error of this kind. `message` starts in lower case and has no full stop.
    #[doc(hidden)]
    pub fn error(self, message: impl Into<String>) -> CalcError {
        CalcError(Box::new(Details { kind: self, message: message.into(), location: None }))
    }

    /// What `read` makes of the member `name` of a declaration; else an error of this kind, at
    /// the member, saying that it must be `wanted`.
    pub(crate) fn require<'a, T>(
        self,
        parent: Value<'a>,
        name: &str,
        wanted: &str,
        read: impl FnOnce(Value<'a>) -> Option<T>,
    ) -> Result<T, CalcError> {
        let Some(member) = parent.get(name) else {
            let message = format!("`{name}` is missing; it must be {wanted}");
            return Err(self.error(message).at(parent.location()));
        };
        read(member).ok_or_else(|| self.mistyped(member, wanted))
    }

    /// As [`require`](Self::require), for a member that may be absent or `null`.
    pub(crate) fn allow<'a, T>(
        self,
        parent: Value<'a>,
        name: &str,
        wanted: &str,
        read: impl FnOnce(Value<'a>) -> Option<T>,
    ) -> Result<Option<T>, CalcError> {
        parent.stated(name).map(|_| self.require(parent, name, wanted, read)).transpose()
    }

    /// An error of this kind at `value`, saying that it must be `wanted`.
    pub(crate) fn mistyped(self, value: Value<'_>, wanted: &str) -> CalcError {
        self.error(format!("`{}` is {value:#}; it must be {wanted}", value.path()))
            .at(value.location())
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
