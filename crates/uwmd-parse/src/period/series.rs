//! The registered series, and the period of each of their rows.

use std::fmt;

use super::{Period, PeriodKind, digits};
use crate::{Block, Value};

const CADENCE: &str = "period_granularity";

/// A series whose rows an expression can select by period.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Series {
    /// `dcf.annual_cash_flows`, by `year`.
    AnnualCashFlows,
    /// `noi_model.projections`, by the keys `year_1`, `year_2` and so on.
    Projections,
    /// `lease_up_schedule.schedule`, by `period`.
    LeaseUp,
    /// `cash_flow_series.series`, by `date`.
    DatedFlows,
    /// `distribution_waterfall.stated_schedule`, by `date`.
    Distributions,
}

/// A row of a series, with its identity.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Row<'a> {
    /// The period that the row states.
    pub period: Period,
    /// The row: an object.
    pub value: Value<'a>,
    /// What states the period: a member of the row, or the row itself when its key does.
    pub label: Value<'a>,
}

/// A series or row whose period cannot be told.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct Malformed<'a> {
    /// The value at fault, or the one that lacks `member`.
    pub value: Value<'a>,
    /// The member of `value` that is missing or wrong, if one is.
    pub member: Option<&'static str>,
    message: String,
}

impl<'a> Malformed<'a> {
    fn new(value: Value<'a>, wanted: impl fmt::Display) -> Self {
        let message = format!("`{}` is {value:#}; it must be {wanted}", value.path());
        Self { value, member: None, message }
    }

    fn member(parent: Value<'a>, name: &'static str, wanted: impl fmt::Display) -> Self {
        let message = match parent.get(name) {
            Some(member) => Self::new(member, wanted).message,
            None if parent.parent().is_none() => {
                format!("`{name}` is missing; it must be {wanted}")
            }
            None => format!("`{}` has no `{name}`; it must be {wanted}", parent.path()),
        };
        Self { value: parent, member: Some(name), message }
    }
}

impl Series {
    /// Every registered series, in the standard's order.
    pub const ALL: &'static [Self] = &[
        Self::AnnualCashFlows,
        Self::Projections,
        Self::LeaseUp,
        Self::DatedFlows,
        Self::Distributions,
    ];

    /// The section, the member that holds the rows, and the member of a row that holds its period.
    fn address(self) -> (&'static str, &'static str, Option<&'static str>) {
        match self {
            Self::AnnualCashFlows => ("dcf", "annual_cash_flows", Some("year")),
            Self::Projections => ("noi_model", "projections", None),
            Self::LeaseUp => ("lease_up_schedule", "schedule", Some("period")),
            Self::DatedFlows => ("cash_flow_series", "series", Some("date")),
            Self::Distributions => ("distribution_waterfall", "stated_schedule", Some("date")),
        }
    }

    /// The id of the section that holds the series.
    pub fn section(self) -> &'static str {
        self.address().0
    }

    /// The member of the section's block that holds the rows.
    pub fn field(self) -> &'static str {
        self.address().1
    }

    /// Whether two rows may state one period, as two payments on one day do.
    #[doc(hidden)]
    pub fn allows_repeats(self) -> bool {
        self == Self::DatedFlows
    }

    /// The kind of period that the rows have. A lease-up's depends on the cadence that `block`
    /// states, and is `None` without one.
    #[doc(hidden)]
    pub fn kind(self, block: Option<Block<'_>>) -> Option<PeriodKind> {
        match self {
            Self::AnnualCashFlows | Self::Projections => Some(PeriodKind::Year),
            Self::LeaseUp => PeriodKind::from_cadence(block?.content().str_at(CADENCE)?),
            Self::DatedFlows | Self::Distributions => Some(PeriodKind::Date),
        }
    }

    /// Each row of the series in `block`, or what is wrong with it; nothing when the series is
    /// absent or `null`. A series of the wrong shape, or without its cadence, gives one fault.
    #[doc(hidden)]
    pub fn rows<'a>(
        self,
        block: Block<'a>,
    ) -> impl Iterator<Item = Result<Row<'a>, Malformed<'a>>> {
        let admitted = block.content().stated(self.field()).map(|rows| self.admit(block, rows));
        let fault = admitted.clone().and_then(Result::err);
        let rows = admitted.and_then(Result::ok).into_iter();
        let rows =
            rows.flat_map(move |(rows, kind)| rows.children().map(move |r| self.row(r, kind)));
        fault.map(Err).into_iter().chain(rows)
    }

    fn admit<'a>(
        self,
        block: Block<'a>,
        rows: Value<'a>,
    ) -> Result<(Value<'a>, PeriodKind), Malformed<'a>> {
        match self.address().2 {
            Some(_) if !rows.is_array() => Err(Malformed::new(rows, "a list of rows")),
            None if !rows.is_object() => Err(Malformed::new(rows, "an object keyed by `year_N`")),
            _ => self.kind(Some(block)).map(|kind| (rows, kind)).ok_or_else(|| {
                Malformed::member(block.content(), CADENCE, "`monthly` or `quarterly`")
            }),
        }
    }

    fn row(self, value: Value<'_>, kind: PeriodKind) -> Result<Row<'_>, Malformed<'_>> {
        if !value.is_object() {
            return Err(Malformed::new(value, "an object"));
        }
        let Some(name) = self.address().2 else {
            let index = value.key().and_then(|key| digits(key.strip_prefix("year_")?));
            let row =
                index.and_then(Period::year).map(|period| Row { period, value, label: value });
            return row.ok_or_else(|| {
                let message = format!("the key of `{}` must be `year_N`, from 1", value.path());
                Malformed { value, member: None, message }
            });
        };
        let row = value.get(name).and_then(|label| {
            let period = match kind {
                PeriodKind::Year => {
                    Period::year(label.as_f64().filter(|n| n.fract() == 0.0)? as u64)
                }
                _ => Period::parse(label.as_str()?).filter(|period| period.kind() == kind),
            };
            Some(Row { period: period?, value, label })
        });
        row.ok_or_else(|| Malformed::member(value, name, kind))
    }
}
