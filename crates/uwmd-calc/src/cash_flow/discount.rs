//! Present value and rate of return of dated flows (Protocol VIII.9.2 and VIII.9.3).

use uwmd_parse::Figure;

use super::{DatedFlow, DayCount};
use crate::numerics::{pow, solve_rate};
use crate::{CalcError, CalcErrorKind};

/// An amount, and its distance in years from the first row of its series.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct TimedFlow {
    pub(crate) years: f64,
    pub(crate) amount: f64,
}

impl TimedFlow {
    /// `sum` plus the present values of `flows`, from left to right. RFC 0088 pins a product with
    /// the negative power, which differs in the last place from a quotient.
    pub(crate) fn add_present_values(sum: f64, rate: f64, flows: &[Self]) -> f64 {
        let base = 1.0 + rate;
        flows.iter().fold(sum, |sum, flow| sum + flow.amount * pow(base, -flow.years))
    }
}

fn timed(flows: &[DatedFlow], day_count: DayCount) -> Result<Vec<TimedFlow>, CalcError> {
    let anchor = super::series::anchor(flows)?;
    let years = |flow: &DatedFlow| day_count.year_fraction(anchor, flow.date);
    Ok(flows.iter().map(|flow| TimedFlow { years: years(flow), amount: flow.amount }).collect())
}

/// The value of `flows` on the day of the first, at the annual `rate`.
///
/// # Errors
/// `CALC-TYPE-001` unless `rate` is above −1. `CALC-CF-SERIES` if there are no flows, an amount
/// is not finite or the dates go backwards.
pub fn xnpv(rate: f64, flows: &[DatedFlow], day_count: DayCount) -> Result<f64, CalcError> {
    if rate > -1.0 {
        return Ok(TimedFlow::add_present_values(0.0, rate, &timed(flows, day_count)?));
    }
    let message = format!("the discount rate is {}; it must be above -1", Figure(rate));
    Err(CalcErrorKind::Type.error(message))
}

/// The annual rate at which [`xnpv`] is zero, by the standard's bisection.
///
/// # Errors
/// `CALC-XIRR-DIVERGE` when the present values at −99.9% and 1,000% have one sign, as they do for
/// flows with two rates or none, or when either overflows, as it does for a hold of about a
/// hundred years. `CALC-CF-SERIES` as for [`xnpv`].
pub fn xirr(flows: &[DatedFlow], day_count: DayCount) -> Result<f64, CalcError> {
    rate_of_return(&timed(flows, day_count)?)
}

pub(crate) fn rate_of_return(flows: &[TimedFlow]) -> Result<f64, CalcError> {
    solve_rate(|rate| TimedFlow::add_present_values(0.0, rate, flows))
        .map_err(|cause| CalcErrorKind::XirrDiverges.error(cause.to_string()))
}
