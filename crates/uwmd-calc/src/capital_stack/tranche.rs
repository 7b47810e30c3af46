//! One layer of a stack, and the cash that it takes in a year.

use super::SizingError;
use crate::numerics::pmt;

/// The kind of capital that a tranche is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TrancheClass {
    /// The first mortgage.
    SeniorDebt,
    /// Debt secured on the ownership interest.
    MezzanineDebt,
    /// Equity with a stated return, paid before the common equity's.
    PreferredEquity,
    /// The residual equity.
    CommonEquity,
    /// A short loan until a sale or refinancing.
    Bridge,
    /// A note that the seller carries.
    SellerFinancing,
    /// Any other debt.
    OtherDebt,
}

impl TrancheClass {
    /// The class with exactly this spelling, such as `senior_debt`.
    pub fn from_id(id: &str) -> Option<Self> {
        Some(match id {
            "senior_debt" => Self::SeniorDebt,
            "mezzanine_debt" => Self::MezzanineDebt,
            "preferred_equity" => Self::PreferredEquity,
            "common_equity" => Self::CommonEquity,
            "bridge" => Self::Bridge,
            "seller_financing" => Self::SellerFinancing,
            "other_debt" => Self::OtherDebt,
            _ => return None,
        })
    }

    /// Whether the class counts in a debt balance: all but the two kinds of equity.
    pub fn is_debt(self) -> bool {
        !matches!(self, Self::PreferredEquity | Self::CommonEquity)
    }
}

/// How a tranche's return is paid.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Accrual {
    /// All of it in cash.
    Cash,
    /// None of it in cash: it is added to the balance.
    Accrued,
    /// Part in cash and the rest accrued. Only preferred equity is paid this way.
    Split {
        /// The part of the rate that is paid in cash.
        cash_rate: f64,
    },
}

/// A term of a tranche, or the name of the member that fails to state it.
pub(super) type Term<T> = Result<T, &'static str>;

/// One layer of a capital stack.
#[derive(Debug, Clone, PartialEq)]
#[must_use]
pub struct Tranche {
    id: String,
    class: TrancheClass,
    position: u64,
    amount: f64,
    pub(super) rate: Option<f64>,
    pub(super) accrual: Term<Accrual>,
    pub(super) amortization_months: Term<f64>,
}

impl Tranche {
    /// A tranche without a rate that pays in cash and does not amortize. Position 1 is the most
    /// senior.
    pub fn new(id: impl Into<String>, class: TrancheClass, position: u64, amount: f64) -> Self {
        let (accrual, amortization_months) = (Ok(Accrual::Cash), Ok(0.0));
        Self { id: id.into(), class, position, amount, rate: None, accrual, amortization_months }
    }

    /// Sets the annual coupon or preferred return, cash and accrued together, as a fraction.
    pub fn with_rate(self, rate: f64) -> Self {
        Self { rate: Some(rate), ..self }
    }

    /// Sets how the return is paid.
    pub fn with_accrual(self, accrual: Accrual) -> Self {
        Self { accrual: Ok(accrual), ..self }
    }

    /// Sets the months over which level payments repay the debt; zero is interest only.
    pub fn with_amortization(self, months: u32) -> Self {
        Self { amortization_months: Ok(months.into()), ..self }
    }

    /// The id.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The kind of capital.
    pub fn class(&self) -> TrancheClass {
        self.class
    }

    /// The rank, from 1 for the most senior.
    pub fn position(&self) -> u64 {
        self.position
    }

    /// The committed amount.
    pub fn amount(&self) -> f64 {
        self.amount
    }

    /// The annual coupon or preferred return, if one is stated.
    pub fn rate(&self) -> Option<f64> {
        self.rate
    }

    /// The cash that the tranche takes in a year, unrounded. Amortizing debt is sized on its level
    /// payment, whatever interest-only period comes first.
    ///
    /// # Errors
    /// When a term that decides the payment is missing, or debt has a split coupon.
    pub fn annual_debt_service(&self) -> Result<f64, SizingError> {
        self.cash_service().map_err(|term| self.lacks(term))
    }

    fn cash_service(&self) -> Term<f64> {
        let rate = self.rate.ok_or("rate");
        match (self.accrual?, self.class) {
            (Accrual::Split { cash_rate }, TrancheClass::PreferredEquity) => {
                Ok(self.amount * cash_rate)
            }
            (Accrual::Split { .. }, _) => Err("accrual"),
            (Accrual::Accrued, _) | (_, TrancheClass::CommonEquity) => Ok(0.0),
            (_, TrancheClass::PreferredEquity) => Ok(self.amount * rate?),
            _ => match self.amortization_months? {
                months if months <= 0.0 => Ok(self.amount * rate?),
                months => pmt(rate? / 12.0, months, self.amount)
                    .map(|monthly| monthly * 12.0)
                    .or(Err("amortization_months")),
            },
        }
    }

    pub(super) fn lacks(&self, term: &'static str) -> SizingError {
        SizingError::MissingTerm { tranche: self.id.clone(), term }
    }
}
