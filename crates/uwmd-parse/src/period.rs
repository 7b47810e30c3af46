//! Period identities and the registered series (Protocol VIII.2a).
//!
//! ```
//! use uwmd_parse::Date;
//! use uwmd_parse::period::Period;
//!
//! let quarter = Period::parse("2027-Q4").ok_or("no period")?;
//! assert_eq!(quarter.last_day(), Date::new(2027, 12, 31));
//! assert_eq!(quarter.successor(), Period::parse("2028-Q1"));
//! # Ok::<(), &str>(())
//! ```

use std::fmt;

use crate::{Block, Date, Value};

/// The greatest integer below which binary64 holds every integer.
const MAX_SAFE_INTEGER: u64 = (1 << 53) - 1;

/// The four kinds of period. Periods of different kinds are never equal.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum PeriodKind {
    /// A year of the hold, such as `Y3`.
    Year,
    /// A calendar quarter, such as `2027-Q1`.
    Quarter,
    /// A calendar month, such as `2027-01`.
    Month,
    /// A day, such as `2027-01-31`.
    Date,
}

impl PeriodKind {
    /// The kind that a `period_granularity` of `monthly` or `quarterly` asks for.
    pub fn from_cadence(cadence: &str) -> Option<Self> {
        match cadence {
            "monthly" => Some(Self::Month),
            "quarterly" => Some(Self::Quarter),
            _ => None,
        }
    }
}

impl fmt::Display for PeriodKind {
    /// The kind with its article, for a message: "a month (YYYY-MM)".
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Year => "a year number from 1",
            Self::Quarter => "a quarter (YYYY-Qn)",
            Self::Month => "a month (YYYY-MM)",
            Self::Date => "a real date (YYYY-MM-DD)",
        })
    }
}

/// The identity of a period. Periods of one kind are ordered in time; it displays as its selector.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Period(Key);

/// A quarter or month is held as its first day.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Key {
    Year(u64),
    Quarter(Date),
    Month(Date),
    Day(Date),
}

impl Period {
    /// Reads exactly `Y3`, `2027-Q1`, `2027-01` or `2027-01-31`.
    pub fn parse(text: &str) -> Option<Self> {
        if let Some(index) = text.strip_prefix('Y') {
            return Self::year(digits(index).filter(|_| !index.starts_with('0'))?);
        }
        let first_of = |month: u64| {
            Date::new(u32::try_from(digits(text.get(..4)?)?).ok()?, u32::try_from(month).ok()?, 1)
        };
        match *text.as_bytes() {
            [_, _, _, _, b'-', b'Q', quarter @ b'1'..=b'4'] => {
                first_of(u64::from(quarter - b'1') * 3 + 1).map(Key::Quarter)
            }
            [_, _, _, _, b'-', _, _] => first_of(digits(text.get(5..)?)?).map(Key::Month),
            _ => Date::parse(text).map(Key::Day),
        }
        .map(Self)
    }

    fn year(index: u64) -> Option<Self> {
        (1..=MAX_SAFE_INTEGER).contains(&index).then_some(Self(Key::Year(index)))
    }

    /// Which kind of period this is.
    pub fn kind(self) -> PeriodKind {
        match self.0 {
            Key::Year(_) => PeriodKind::Year,
            Key::Quarter(_) => PeriodKind::Quarter,
            Key::Month(_) => PeriodKind::Month,
            Key::Day(_) => PeriodKind::Date,
        }
    }

    /// The period's first day. A year of the hold has no place in the calendar.
    pub fn first_day(self) -> Option<Date> {
        match self.0 {
            Key::Year(_) => None,
            Key::Quarter(day) | Key::Month(day) | Key::Day(day) => Some(day),
        }
    }

    /// The period's last day. A year of the hold has no place in the calendar.
    pub fn last_day(self) -> Option<Date> {
        let month = match self.0 {
            Key::Quarter(first) => Date::new(first.year(), first.month() + 2, 1)?,
            Key::Month(first) => first,
            Key::Year(_) | Key::Day(_) => return self.first_day(),
        };
        Date::new(month.year(), month.month(), month.days_in_month())
    }

    /// The next period of the same kind; `None` past the year 9999.
    pub fn successor(self) -> Option<Self> {
        let key = match self.0 {
            Key::Year(index) => return Self::year(index + 1),
            Key::Quarter(_) => Key::Quarter,
            Key::Month(_) => Key::Month,
            Key::Day(_) => Key::Day,
        };
        self.last_day()?.add_days(1).map(key).map(Self)
    }
}

impl fmt::Display for Period {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Key::Year(index) => write!(f, "Y{index}"),
            Key::Quarter(first) => write!(f, "{:04}-Q{}", first.year(), first.month().div_ceil(3)),
            Key::Month(first) => write!(f, "{:04}-{:02}", first.year(), first.month()),
            Key::Day(day) => day.fmt(f),
        }
    }
}

/// The number that `text` spells in ASCII digits alone.
fn digits(text: &str) -> Option<u64> {
    text.bytes().all(|byte| byte.is_ascii_digit()).then(|| text.parse().ok())?
}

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
    pub fn allows_repeats(self) -> bool {
        self == Self::DatedFlows
    }

    /// The kind of period that the rows have. A lease-up's depends on the cadence that `block`
    /// states, and is `None` without one.
    pub fn kind(self, block: Option<Block<'_>>) -> Option<PeriodKind> {
        match self {
            Self::AnnualCashFlows | Self::Projections => Some(PeriodKind::Year),
            Self::LeaseUp => PeriodKind::from_cadence(block?.content().str_at(CADENCE)?),
            Self::DatedFlows | Self::Distributions => Some(PeriodKind::Date),
        }
    }

    /// Each row of the series in `block`, or what is wrong with it; nothing when the series is
    /// absent or `null`. A series of the wrong shape, or without its cadence, gives one fault.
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

const CADENCE: &str = "period_granularity";
