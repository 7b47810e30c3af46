//! Present value and the pinned search for a rate of return (Protocol VIII.3).

use super::pow;
use crate::{CalcError, CalcErrorKind};

const LOWEST_RATE: f64 = -0.999;
const HIGHEST_RATE: f64 = 10.0;
const MOST_STEPS: usize = 200;
const VALUE_TOLERANCE: f64 = 1e-9;
const RATE_TOLERANCE: f64 = 1e-12;

/// The net present value of one flow a period. The first is not discounted, unlike a
/// spreadsheet's.
pub fn npv(rate: f64, flows: &[f64]) -> f64 {
    let base = 1.0 + rate;
    flows.iter().enumerate().fold(0.0, |sum, (period, flow)| sum + flow / pow(base, period as f64))
}

/// The internal rate of return of one flow a period, by the standard's bisection.
///
/// # Errors
/// `CALC-IRR-DIVERGE` when the present values at −99.9% and 1,000% have one sign, as they do for
/// flows with two rates, or when either overflows, as it does for more than about 100 flows.
pub fn irr(flows: &[f64]) -> Result<f64, CalcError> {
    solve_rate(|rate| npv(rate, flows))
        .map_err(|cause| CalcErrorKind::IrrDiverges.error(cause.to_string()))
}

/// Why the search has no answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub(crate) enum NoRate {
    #[error("the present value at -99.9% or at 1,000% is too large to hold, so no rate is sought")]
    Overflow,
    #[error("the present value has one sign at -99.9% and at 1,000%, so there is no single rate")]
    SameSign,
    #[error("the search for a rate did not settle")]
    Unsettled,
}

/// The rate at which `present_value` is zero. The products that test signs may underflow: the
/// standard pins that too.
pub(crate) fn solve_rate(present_value: impl Fn(f64) -> f64) -> Result<f64, NoRate> {
    let (mut low, mut high) = (LOWEST_RATE, HIGHEST_RATE);
    let (mut at_low, at_high) = (present_value(low), present_value(high));
    if !at_low.is_finite() || !at_high.is_finite() {
        return Err(NoRate::Overflow);
    }
    if at_low * at_high > 0.0 {
        return Err(NoRate::SameSign);
    }
    if at_low == 0.0 || at_high == 0.0 {
        return Ok(if at_low == 0.0 { low } else { high });
    }
    for _ in 0..MOST_STEPS {
        let middle = (low + high) / 2.0;
        let at_middle = present_value(middle);
        if at_middle.abs() < VALUE_TOLERANCE || (high - low) / 2.0 < RATE_TOLERANCE {
            return Ok(middle);
        }
        if at_low * at_middle < 0.0 {
            high = middle;
        } else {
            (low, at_low) = (middle, at_middle);
        }
    }
    Err(NoRate::Unsettled)
}
