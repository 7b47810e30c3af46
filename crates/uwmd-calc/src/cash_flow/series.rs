//! A `cash_flow_series` block as typed flows (Format 4.26).

use uwmd_parse::{Date, Value};

use super::{DatedFlow, DayCount};
use crate::{CalcError, CalcErrorKind};

/// At least one flow, in date order, with the day count that they are measured by.
#[derive(Debug, Clone, PartialEq)]
pub struct Series {
    flows: Vec<DatedFlow>,
    day_count: DayCount,
}

impl Series {
    /// A series of these flows. Several may share a day.
    ///
    /// # Errors
    /// `CALC-CF-SERIES` if there are no flows, an amount is not finite or the dates go backwards.
    pub fn new(flows: Vec<DatedFlow>, day_count: DayCount) -> Result<Self, CalcError> {
        anchor(&flows).map(|_| Self { flows, day_count })
    }

    /// Reads the content of a `cash_flow_series` block.
    ///
    /// # Errors
    /// `CALC-CF-SERIES`, with the place, for an unknown day count or a row without a real date
    /// and a numeric amount; and as [`new`](Self::new).
    pub fn read(content: Value<'_>) -> Result<Self, CalcError> {
        let day_count = match content.stated("day_count") {
            None => DayCount::default(),
            Some(id) => (id.as_str().and_then(DayCount::from_id))
                .ok_or_else(|| unreadable(id, "is not a day count of the standard"))?,
        };
        let rows = content.get("series");
        let flows = rows.into_iter().flat_map(Value::items).map(flow).collect::<Result<_, _>>()?;
        Self::new(flows, day_count).map_err(|error| error.at(rows.unwrap_or(content).location()))
    }

    /// The flows, as they were given.
    pub fn flows(&self) -> &[DatedFlow] {
        &self.flows
    }

    /// The day count.
    pub fn day_count(&self) -> DayCount {
        self.day_count
    }
}

fn flow(row: Value<'_>) -> Result<DatedFlow, CalcError> {
    let date = row.str_at("date").and_then(Date::parse);
    let date = date.ok_or_else(|| unreadable(row, "has no real date"))?;
    let amount = row.number_at("amount").ok_or_else(|| unreadable(row, "has no numeric amount"))?;
    Ok(DatedFlow { date, amount })
}

fn unreadable(value: Value<'_>, fault: &str) -> CalcError {
    CalcErrorKind::Series.error(format!("`{}` {fault}", value.path())).at(value.location())
}

/// The day that sound flows are discounted to.
pub(super) fn anchor(flows: &[DatedFlow]) -> Result<Date, CalcError> {
    let refuse = |message: String| Err(CalcErrorKind::Series.error(message));
    if let Some(flow) = flows.iter().find(|flow| !flow.amount.is_finite()) {
        return refuse(format!("the amount on {} is not a finite number", flow.date));
    }
    if let Some([before, flow]) = flows.windows(2).find(|pair| pair[1].date < pair[0].date) {
        return refuse(format!("the flow on {} is listed after one on {}", flow.date, before.date));
    }
    flows.first().map_or_else(|| refuse("the series has no flows".into()), |first| Ok(first.date))
}
