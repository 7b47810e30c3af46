//! The terms of a partnership (Format 4.27).

use uwmd_parse::quantize;

use super::Parties;
use crate::{CalcError, CalcErrorKind};

/// How a preferred return grows between two flows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Accrual {
    /// On unreturned capital alone.
    Simple,
    /// On unreturned capital and on unpaid preferred return.
    CompoundAnnual,
}

/// What the LP must reach before a split ends.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Hurdle {
    /// This multiple of its contributions so far.
    Multiple(f64),
    /// This annual rate of return.
    Irr(f64),
    /// Whichever of the two comes later.
    Both {
        /// The multiple.
        multiple: f64,
        /// The rate.
        irr: f64,
    },
    /// Whichever of the two comes first.
    Either {
        /// The multiple.
        multiple: f64,
        /// The rate.
        irr: f64,
    },
}

/// What a clawback makes up to the LP after the last flow.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Floor {
    /// Its capital and its accrued preferred return.
    PreferredReturn,
    /// This multiple of its contributions.
    Multiple(f64),
    /// This annual rate of return.
    Irr(f64),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Tier {
    ReturnOfCapital,
    PreferredReturn,
    CatchUp { gp_share: f64, target: f64 },
    Split { shares: Parties<f64>, until: Option<Hurdle> },
}

/// A ladder of tiers. Whatever the order of the calls that build it, cash fills the return of
/// capital, the preferred return, the catch-up, each split with a hurdle, and then the residual
/// split. Tiers are numbered from 0 in that order. Rates and shares are fractions.
#[derive(Debug, Clone, PartialEq)]
#[must_use]
pub struct Waterfall {
    pub(super) equity: Parties<f64>,
    returns_capital: bool,
    pub(super) preferred: Option<(f64, Accrual)>,
    catch_up: Option<Tier>,
    hurdled: Vec<Tier>,
    residual: Parties<f64>,
    pub(super) clawback: Option<(Floor, f64)>,
}

impl Waterfall {
    /// A partnership that funds each contribution in the shares `equity`, and whose only tier so
    /// far splits cash in the shares `residual`.
    pub fn new(equity: Parties<f64>, residual: Parties<f64>) -> Self {
        let (preferred, catch_up, clawback, hurdled) = (None, None, None, Vec::new());
        Self { equity, returns_capital: false, preferred, catch_up, hurdled, residual, clawback }
    }

    /// Hands back capital first.
    pub fn return_of_capital(self) -> Self {
        Self { returns_capital: true, ..self }
    }

    /// Pays both parties the annual `rate` on their unreturned capital.
    pub fn preferred_return(self, rate: f64, accrual: Accrual) -> Self {
        Self { preferred: Some((rate, accrual)), ..self }
    }

    /// Pays the GP `gp_share` of the cash until it has `target_promote` of all profit.
    pub fn catch_up(self, gp_share: f64, target_promote: f64) -> Self {
        Self { catch_up: Some(Tier::CatchUp { gp_share, target: target_promote }), ..self }
    }

    /// Adds a split that ends at `hurdle`, after those already added.
    pub fn split_until(mut self, shares: Parties<f64>, hurdle: Hurdle) -> Self {
        self.hurdled.push(Tier::Split { shares, until: Some(hurdle) });
        self
    }

    /// Has the GP hand back promote until the LP reaches `floor`, less `net_of_tax_rate` of it.
    pub fn clawback(self, floor: Floor, net_of_tax_rate: f64) -> Self {
        Self { clawback: Some((floor, net_of_tax_rate)), ..self }
    }

    pub(super) fn tiers(&self) -> impl Iterator<Item = Tier> {
        let capital = self.returns_capital.then_some(Tier::ReturnOfCapital);
        let singles = [capital, self.preferred.map(|_| Tier::PreferredReturn), self.catch_up];
        let residual = Tier::Split { shares: self.residual, until: None };
        singles.into_iter().flatten().chain(self.hurdled.iter().copied()).chain([residual])
    }

    /// Refuses terms under which the walk would lose cash, invent it or pay a negative amount.
    pub(super) fn admit(&self) -> Result<(), CalcError> {
        let floor_holds = |floor| match floor {
            Floor::PreferredReturn => true,
            Floor::Multiple(multiple) => is_multiple(multiple),
            Floor::Irr(rate) => is_rate(rate),
        };
        let fault = if !is_whole(self.equity) {
            "the equity shares must be fractions that add up to 1".to_owned()
        } else if self.preferred.is_some_and(|(rate, _)| !is_rate(rate)) {
            "the preferred return must be a fraction above 0 and below 1".to_owned()
        } else if let Some(index) = self.tiers().position(|tier| !tier.holds()) {
            format!("the shares, target or hurdle of tier {index} are out of range")
        } else if self.clawback.is_some_and(|c| !floor_holds(c.0) || !(0.0..1.0).contains(&c.1)) {
            "the floor or the tax rate of the clawback is out of range".to_owned()
        } else {
            return Ok(());
        };
        Err(CalcErrorKind::Type.error(fault))
    }
}

impl Tier {
    fn holds(self) -> bool {
        match self {
            Self::ReturnOfCapital | Self::PreferredReturn => true,
            Self::CatchUp { gp_share, target } => {
                is_rate(target) && gp_share > target && gp_share <= 1.0
            }
            Self::Split { shares, until } => {
                is_whole(shares) && until.is_none_or(|hurdle| shares.lp > 0.0 && hurdle.holds())
            }
        }
    }
}

impl Hurdle {
    fn holds(self) -> bool {
        match self {
            Self::Multiple(multiple) => is_multiple(multiple),
            Self::Irr(irr) => is_rate(irr),
            Self::Both { multiple, irr } | Self::Either { multiple, irr } => {
                is_multiple(multiple) && is_rate(irr)
            }
        }
    }
}

fn is_rate(rate: f64) -> bool {
    rate > 0.0 && rate < 1.0
}

fn is_multiple(multiple: f64) -> bool {
    multiple > 0.0 && multiple.is_finite()
}

fn is_whole(Parties { lp, gp }: Parties<f64>) -> bool {
    [lp, gp].iter().all(|share| (0.0..=1.0).contains(share)) && quantize(lp + gp, 4) == 1.0
}
