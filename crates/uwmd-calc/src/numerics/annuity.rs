//! Level payments, in RFC 0088's order of operations. `rate` is for one period, and a loan and its
//! payment have the same sign, unlike a spreadsheet's.

use super::{log, pow};
use crate::{CalcError, CalcErrorKind};

/// The level payment that repays `principal` over `periods`.
///
/// # Errors
/// `CALC-TYPE-001` for zero periods.
pub fn pmt(rate: f64, periods: f64, principal: f64) -> Result<f64, CalcError> {
    if periods == 0.0 {
        return Err(CalcErrorKind::Type.error("`pmt` has zero periods to pay over"));
    }
    if rate == 0.0 {
        return Ok(principal / periods);
    }
    Ok(principal * rate / (1.0 - pow(1.0 + rate, -periods)))
}

/// What `present` and a level `payment` grow to over `periods`.
pub fn fv(rate: f64, periods: f64, payment: f64, present: f64) -> f64 {
    if rate == 0.0 {
        return present + payment * periods;
    }
    let growth = pow(1.0 + rate, periods);
    present * growth + payment * (growth - 1.0) / rate
}

/// What a level `payment` over `periods`, and `future` at their end, are worth now.
pub fn pv(rate: f64, periods: f64, payment: f64, future: f64) -> f64 {
    if rate == 0.0 {
        return payment * periods + future;
    }
    let discount = pow(1.0 + rate, -periods);
    payment * (1.0 - discount) / rate + future * discount
}

/// The periods in which a level `payment` brings a balance of `present` down to `future`.
///
/// # Errors
/// `CALC-TYPE-001` when the balance never gets there.
pub fn nper(rate: f64, payment: f64, present: f64, future: f64) -> Result<f64, CalcError> {
    let repaid_first = if rate == 0.0 { payment } else { payment - present * rate };
    if repaid_first == 0.0 {
        let message = "the payment of `nper` is exactly the interest, so nothing is repaid";
        return Err(CalcErrorKind::Type.error(message));
    }
    if rate == 0.0 {
        return Ok((present - future) / payment);
    }
    let growth = (payment - future * rate) / repaid_first;
    if growth <= 0.0 {
        return Err(CalcErrorKind::Type.error("the payment of `nper` never repays the balance"));
    }
    Ok(log(growth) / log(1.0 + rate))
}
