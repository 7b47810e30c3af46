//! The cells of the coverage ledger: each kind of cash in each part of the hold
//! (Protocol VIII.9.6.3).

use std::fmt;

use serde::{Serialize, Serializer};
use uwmd_parse::Value;
use uwmd_parse::period::Period;

use crate::lease_up::plan::schedule_period;

/// A part of the hold.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Slot {
    Acquisition,
    Period(Period),
    Disposition,
}

impl Slot {
    pub(super) fn read(value: Value<'_>) -> Option<Self> {
        match value.as_str()? {
            "acquisition" => Some(Self::Acquisition),
            "disposition" => Some(Self::Disposition),
            _ => schedule_period(value).map(Self::Period),
        }
    }

    /// The slot's cells, in the standard's order.
    pub(super) fn cells(self) -> impl Iterator<Item = Cell> {
        let categories: &[_] = match self {
            Self::Acquisition => &[PURCHASE_PRICE, TRANSACTION_COSTS, RESERVE_NET],
            Self::Period(_) => &[
                RENT,
                CONCESSIONS,
                TI_LC,
                OTHER_INCOME,
                OPERATING_EXPENSES,
                OTHER_CAPEX,
                RESERVE_NET,
            ],
            Self::Disposition => &[GROSS_SALE, TRANSACTION_COSTS, RESERVE_NET],
        };
        categories.iter().map(move |&category| Cell { slot: self, category })
    }
}

impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Acquisition => f.write_str("acquisition"),
            Self::Period(period) => period.fmt(f),
            Self::Disposition => f.write_str("disposition"),
        }
    }
}

impl Serialize for Slot {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// A kind of cash.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(transparent)]
pub(super) struct Category {
    id: &'static str,
    #[serde(skip)]
    rows: Rows,
}

/// Which rows may cover a kind of cash.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Rows {
    /// Only the lease-up's own row for the period.
    LeaseUp,
    Negative,
    NotPositive,
    NotNegative,
    EitherSign,
}

const RENT: Category = Category::new("rent", Rows::LeaseUp);
const CONCESSIONS: Category = Category::new("concessions", Rows::LeaseUp);
const TI_LC: Category = Category::new("ti_lc", Rows::LeaseUp);
const OTHER_INCOME: Category = Category::new("other_income", Rows::NotNegative);
const OPERATING_EXPENSES: Category = Category::new("operating_expenses", Rows::NotPositive);
const OTHER_CAPEX: Category = Category::new("other_capex", Rows::NotPositive);
const RESERVE_NET: Category = Category::new("reserve_net", Rows::EitherSign);
const PURCHASE_PRICE: Category = Category::new("purchase_price", Rows::Negative);
const TRANSACTION_COSTS: Category = Category::new("transaction_costs", Rows::NotPositive);
const GROSS_SALE: Category = Category::new("gross_sale", Rows::NotNegative);

impl Category {
    const ALL: [Self; 10] = [
        RENT,
        CONCESSIONS,
        TI_LC,
        OTHER_INCOME,
        OPERATING_EXPENSES,
        OTHER_CAPEX,
        RESERVE_NET,
        PURCHASE_PRICE,
        TRANSACTION_COSTS,
        GROSS_SALE,
    ];

    const fn new(id: &'static str, rows: Rows) -> Self {
        Self { id, rows }
    }

    pub(super) fn read(value: Value<'_>) -> Option<Self> {
        Self::ALL.into_iter().find(|category| value.as_str() == Some(category.id))
    }
}

/// One kind of cash in one part of the hold.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
pub(super) struct Cell {
    pub(super) slot: Slot,
    pub(super) category: Category,
}

impl Cell {
    pub(super) const PURCHASE: Self = Self { slot: Slot::Acquisition, category: PURCHASE_PRICE };
    pub(super) const SALE: Self = Self { slot: Slot::Disposition, category: GROSS_SALE };
    pub(super) const SALE_COSTS: Self =
        Self { slot: Slot::Disposition, category: TRANSACTION_COSTS };

    /// Every cell of a hold with these periods, in the standard's order.
    pub(super) fn all(periods: &[Period]) -> impl Iterator<Item = Self> {
        let during = periods.iter().copied().map(Slot::Period);
        [Slot::Acquisition]
            .into_iter()
            .chain(during)
            .chain([Slot::Disposition])
            .flat_map(Slot::cells)
    }

    /// Whether the lease-up's row covers the cell, so that the plan may not.
    pub(super) fn is_lease_up(self) -> bool {
        self.category.rows == Rows::LeaseUp
    }

    /// What an amount in this cell must be, if `amount` is not that.
    pub(super) fn sign_wanted(self, amount: f64) -> Option<&'static str> {
        match self.category.rows {
            Rows::Negative if amount >= 0.0 => Some("below zero"),
            Rows::NotPositive if amount > 0.0 => Some("zero or less"),
            Rows::NotNegative if amount < 0.0 => Some("zero or more"),
            _ => None,
        }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` at {}", self.category.id, self.slot)
    }
}
