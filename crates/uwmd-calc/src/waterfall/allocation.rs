//! What a waterfall pays. Nothing here is rounded.

use uwmd_parse::Date;

use super::Parties;
use crate::cash_flow::{TimedFlow, rate_of_return};
use crate::{CalcError, CalcErrorKind};

/// The result of [`allocate`](super::allocate).
#[derive(Debug, Clone, PartialEq)]
pub struct Allocation {
    pub(super) payments: Vec<Payment>,
    pub(super) parties: Parties<Account>,
    pub(super) clawback: Option<f64>,
}

impl Allocation {
    /// What each tier pays out of each distribution, by row and then by tier. A tier that pays
    /// nothing has no entry.
    pub fn payments(&self) -> &[Payment] {
        &self.payments
    }

    /// What each party put in and got back, before any clawback.
    pub fn parties(&self) -> &Parties<Account> {
        &self.parties
    }

    /// What the GP receives beyond its capital and its preferred return, before any clawback.
    pub fn promote(&self) -> f64 {
        let gp = &self.parties.gp;
        gp.profit_received() - gp.preferred_received
    }

    /// All distributions less all contributions.
    pub fn profit(&self) -> f64 {
        let Parties { lp, gp } = &self.parties;
        (lp.distributions + gp.distributions) - (lp.contributions + gp.contributions)
    }

    /// What the GP must hand back at the end. `None` means that the terms have no clawback, zero
    /// that nothing is owed under it.
    pub fn clawback(&self) -> Option<f64> {
        self.clawback
    }
}

/// What one tier pays out of one distribution.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Payment {
    /// The distribution's index in the series.
    pub row: usize,
    /// The distribution's date.
    pub date: Date,
    /// The tier's index in the ladder.
    pub tier: usize,
    /// What each party receives.
    pub amounts: Parties<f64>,
}

/// One party's dealings with the partnership.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Account {
    pub(super) contributions: f64,
    pub(super) distributions: f64,
    pub(super) unreturned: f64,
    pub(super) accrued_preferred: f64,
    pub(super) capital_received: f64,
    pub(super) preferred_received: f64,
    pub(super) flows: Vec<TimedFlow>,
}

impl Account {
    /// All that the party paid in.
    pub fn contributions(&self) -> f64 {
        self.contributions
    }

    /// All that the party received.
    pub fn distributions(&self) -> f64 {
        self.distributions
    }

    /// Distributions over contributions; `None` if the party paid nothing in.
    pub fn moic(&self) -> Option<f64> {
        (self.contributions > 0.0).then(|| self.distributions / self.contributions)
    }

    /// The party's annual rate of return.
    ///
    /// # Errors
    /// `CALC-XIRR-DIVERGE` if the party paid nothing in, and as [`xirr`](crate::cash_flow::xirr).
    pub fn xirr(&self) -> Result<f64, CalcError> {
        if self.contributions == 0.0 {
            return Err(CalcErrorKind::XirrDiverges.error("the party put no capital in"));
        }
        rate_of_return(&self.flows)
    }

    /// The flows behind [`xirr`](Self::xirr): years from the series' first row, and the amount.
    #[doc(hidden)]
    pub fn flows(&self) -> impl Iterator<Item = (f64, f64)> {
        self.flows.iter().map(|flow| (flow.years, flow.amount))
    }

    /// Everything received but returned capital: a preferred return counts as profit.
    pub(super) fn profit_received(&self) -> f64 {
        self.distributions - self.capital_received
    }

    /// What the party still lacks of `multiple` times its contributions.
    pub(super) fn short_of_multiple(&self, multiple: f64) -> f64 {
        multiple * self.contributions - self.distributions
    }
}
