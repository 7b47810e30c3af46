//! The arithmetic of a lease-up schedule (Format 4.25), and its cash dates (Protocol VIII.9.5).
//!
//! ```
//! use uwmd_calc::lease_up::{cash_dates, net_cash_flow};
//! use uwmd_parse::Date;
//! use uwmd_parse::period::Period;
//!
//! assert_eq!(net_cash_flow(150_000.0, -4_000.0, -36_000.0), 110_000.0);
//!
//! let quarter = Period::parse("2027-Q1").ok_or("no period")?;
//! let collected = Date::new(2027, 4, 5).ok_or("no date")?;
//! assert_eq!(cash_dates(&[quarter], &[(quarter, collected)])?, [collected]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::collections::HashMap;

use uwmd_parse::Date;
use uwmd_parse::period::Period;

/// A period's rent after concessions and leasing capital, which are written as negative amounts.
/// Operating expenses are not part of it.
pub fn net_cash_flow(rent_revenue: f64, concessions: f64, ti_lc_capex: f64) -> f64 {
    rent_revenue + concessions + ti_lc_capex
}

/// The share of `area` that is occupied; `None` unless the area is above zero.
pub fn occupancy_rate(occupied: f64, area: f64) -> Option<f64> {
    (area > 0.0).then(|| occupied / area)
}

/// The date on which the cash of each of `periods` moves, by a map that is given in any order.
/// A date may lie outside its period, and two periods may share one.
///
/// # Errors
/// Unless the map has every period exactly once and no other, and its dates never go backwards.
pub fn cash_dates(periods: &[Period], map: &[(Period, Date)]) -> Result<Vec<Date>, DateMapError> {
    let mut entries: HashMap<_, _> = periods.iter().map(|&period| (period, None)).collect();
    for (entry, &(period, date)) in map.iter().enumerate() {
        let slot = entries.get_mut(&period).ok_or(DateMapError::Extra { entry, period })?;
        if slot.replace((entry, date)).is_some() {
            return Err(DateMapError::Repeated { entry, period });
        }
    }
    let mut dates = Vec::with_capacity(periods.len());
    for &period in periods {
        let mapped = entries.get(&period).copied().flatten();
        let (entry, date) = mapped.ok_or(DateMapError::Missing { period })?;
        if dates.last().is_some_and(|&before| date < before) {
            return Err(DateMapError::Backwards { entry, period });
        }
        dates.push(date);
    }
    Ok(dates)
}

/// Why a map of cash dates does not fit a schedule.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DateMapError {
    /// An entry is for a period that the schedule lacks.
    #[error("{period} has a cash date, but is not a period of the schedule")]
    Extra {
        /// The entry's index in the map.
        entry: usize,
        /// Its period.
        period: Period,
    },
    /// An entry is for the same period as an earlier one.
    #[error("{period} has more than one cash date")]
    Repeated {
        /// The later entry's index in the map.
        entry: usize,
        /// Its period.
        period: Period,
    },
    /// A period of the schedule has no entry.
    #[error("{period} has no cash date")]
    Missing {
        /// The period.
        period: Period,
    },
    /// A period's cash moves before that of the period before it.
    #[error("the cash date of {period} is earlier than that of the period before it")]
    Backwards {
        /// The entry's index in the map.
        entry: usize,
        /// Its period.
        period: Period,
    },
}
