//! The caller's statement of when a schedule's cash moves (Protocol VIII.9.5).

use uwmd_calc::cash_flow::DayCount;
use uwmd_parse::period::{Period, PeriodKind};
use uwmd_parse::{Date, JsonFile, Value};

use super::ProjectionRefusal;
use crate::plans::shape::{self, Shaped};

/// Which schedule to project, and the date on which the cash of each of its periods moves.
#[derive(Debug, Clone, PartialEq)]
pub struct ProjectionPlan {
    pub(crate) source_variant: String,
    pub(crate) day_count: DayCount,
    pub(crate) cash_dates: Vec<(Period, Date)>,
}

impl ProjectionPlan {
    /// A plan for the schedule with exactly this variant key.
    pub fn new(
        source_variant: impl Into<String>,
        day_count: DayCount,
        cash_dates: impl IntoIterator<Item = (Period, Date)>,
    ) -> Self {
        let cash_dates = cash_dates.into_iter().collect();
        Self { source_variant: source_variant.into(), day_count, cash_dates }
    }

    /// Reads a plan in the standard's JSON form.
    ///
    /// # Errors
    /// When a member is missing, unknown or of the wrong form.
    pub fn read(file: &JsonFile) -> Result<Self, ProjectionRefusal> {
        let names = ["source_variant", "day_count", "cash_dates"];
        let ([variant, day_count, dates], []) = shape::members(file.root(), names, [])?;
        Ok(Self::new(shape::variant(variant)?, shape::day_count(day_count)?, cash_dates(dates)?))
    }
}

pub(crate) fn cash_dates(map: Value<'_>) -> Shaped<Vec<(Period, Date)>> {
    shape::list(map, |entry| {
        let ([period, date], []) = shape::members(entry, ["period", "date"], [])?;
        let wanted = "a month (YYYY-MM) or a quarter (YYYY-Qn)";
        Ok((shape::read(period, wanted, schedule_period)?, shape::date(date)?))
    })
}

/// The month or quarter that a value names.
pub(crate) fn schedule_period(value: Value<'_>) -> Option<Period> {
    Period::parse(value.as_str()?)
        .filter(|period| matches!(period.kind(), PeriodKind::Month | PeriodKind::Quarter))
}
