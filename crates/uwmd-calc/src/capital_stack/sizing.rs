//! The six sizing functions.

use std::collections::HashMap;

use super::{SizingError, Tranche, TrancheClass};

/// A sizing figure, as the division that gives it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Ratio {
    numerator: f64,
    denominator: f64,
}

impl Ratio {
    fn new(numerator: f64, denominator: f64, divisor: &'static str) -> Result<Self, SizingError> {
        if denominator == 0.0 {
            return Err(SizingError::ZeroDivisor(divisor));
        }
        Ok(Self { numerator, denominator })
    }

    /// The figure, unrounded.
    pub fn value(self) -> f64 {
        self.numerator / self.denominator
    }

    /// What is divided.
    pub fn numerator(self) -> f64 {
        self.numerator
    }

    /// What it is divided by; never zero.
    pub fn denominator(self) -> f64 {
        self.denominator
    }
}

/// The capital of a deal at one point in time. Totals are taken once, from the most senior tranche
/// down, so a figure costs the same however many tranches there are.
#[derive(Debug, Clone, PartialEq)]
pub struct CapitalStack {
    tranches: Vec<Tranche>,
    /// The index of each id; `None` for an id that several tranches have.
    by_id: HashMap<String, Option<usize>>,
    /// By seniority.
    layers: Vec<Layer>,
    weighted_cost: Result<Ratio, SizingError>,
}

/// The totals down to and including a position.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Layer {
    position: u64,
    debt: f64,
    /// The cash service, or the index of the first tranche whose own is unknown.
    service: Result<f64, usize>,
}

impl Layer {
    const TOP: Self = Self { position: 0, debt: 0.0, service: Ok(0.0) };

    fn over(self, index: usize, tranche: &Tranche) -> Self {
        let own = tranche.annual_debt_service().or(Err(index));
        Self {
            position: tranche.position(),
            debt: if tranche.class().is_debt() { self.debt + tranche.amount() } else { self.debt },
            service: self.service.and_then(|ahead| Ok(ahead + own?)),
        }
    }
}

impl CapitalStack {
    /// A stack of these tranches, given in any order.
    pub fn new(tranches: Vec<Tranche>) -> Self {
        let mut by_id = HashMap::with_capacity(tranches.len());
        for (index, tranche) in tranches.iter().enumerate() {
            by_id.entry(tranche.id().to_owned()).and_modify(|i| *i = None).or_insert(Some(index));
        }
        let mut ranked: Vec<_> = tranches.iter().enumerate().collect();
        ranked.sort_by_key(|(_, tranche)| tranche.position());
        let layers = ranked.into_iter().scan(Layer::TOP, |layer, (index, tranche)| {
            *layer = layer.over(index, tranche);
            Some(*layer)
        });
        Self { by_id, layers: layers.collect(), weighted_cost: weighted_cost(&tranches), tranches }
    }

    /// The tranches, in the order given.
    pub fn tranches(&self) -> &[Tranche] {
        &self.tranches
    }

    /// The index in [`tranches`](Self::tranches) of the one with this id.
    ///
    /// # Errors
    /// When no tranche has the id, or several have.
    #[doc(hidden)]
    pub fn index_of(&self, id: &str) -> Result<usize, SizingError> {
        self.by_id.get(id).copied().flatten().ok_or_else(|| SizingError::UnknownTranche(id.into()))
    }

    fn through(&self, position: u64) -> Layer {
        let ahead = self.layers.partition_point(|layer| layer.position <= position);
        self.layers[..ahead].last().copied().unwrap_or(Layer::TOP)
    }

    /// Net operating income over the cash debt service of one tranche.
    ///
    /// # Errors
    /// When the tranche is unknown, lacks a term, or takes no cash.
    pub fn coverage(&self, noi: f64, id: &str) -> Result<Ratio, SizingError> {
        let service = self.tranches[self.index_of(id)?].annual_debt_service()?;
        Ratio::new(noi, service, "the tranche's cash debt service")
    }

    /// Net operating income over the cash service of every tranche down to a position, preferred
    /// equity included.
    ///
    /// # Errors
    /// When one of those tranches lacks a term, or none takes cash.
    pub fn blended_coverage(&self, noi: f64, through: u64) -> Result<Ratio, SizingError> {
        let service = self.through(through).service;
        let service = service.or_else(|index| self.tranches[index].annual_debt_service())?;
        Ratio::new(noi, service, "the cash debt service down to that position")
    }

    /// Net operating income over the debt down to a position, accruing debt included.
    ///
    /// # Errors
    /// When there is no debt down to that position.
    pub fn debt_yield_through(&self, noi: f64, through: u64) -> Result<Ratio, SizingError> {
        Ratio::new(noi, self.through(through).debt, "the debt down to that position")
    }

    /// The debt down to a position over the total cost.
    ///
    /// # Errors
    /// When the cost is zero.
    pub fn ltc_through(&self, total_cost: f64, through: u64) -> Result<Ratio, SizingError> {
        Ratio::new(self.through(through).debt, total_cost, "the total cost")
    }

    /// The debt down to a position over the property's value.
    ///
    /// # Errors
    /// When the value is zero.
    pub fn ltv_through(&self, value: f64, through: u64) -> Result<Ratio, SizingError> {
        Ratio::new(self.through(through).debt, value, "the value")
    }

    /// The mean rate of the tranches that bear one, weighted by amount. A split coupon counts in
    /// full.
    ///
    /// # Errors
    /// When debt or preferred equity has no rate, or no amount bears one.
    pub fn weighted_cost(&self) -> Result<Ratio, SizingError> {
        self.weighted_cost.clone()
    }
}

fn weighted_cost(tranches: &[Tranche]) -> Result<Ratio, SizingError> {
    let (mut cost, mut capital) = (0.0, 0.0);
    for tranche in tranches {
        match tranche.rate() {
            Some(rate) => {
                cost += tranche.amount() * rate;
                capital += tranche.amount();
            }
            None if tranche.class() == TrancheClass::CommonEquity => {}
            None => return Err(tranche.lacks("rate")),
        }
    }
    Ratio::new(cost, capital, "the capital that bears a rate")
}
