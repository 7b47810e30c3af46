//! Mixed use: the whole property, and each of its components.

use super::common::{CAP_RATE, CASH_ON_CASH, DEBT_YIELD, DSCR, LTV, NOI};
use super::metric::{Metric, Scale};

/// A component's share of the property's NOI.
macro_rules! noi_share {
    ($class:literal) => {
        Scale::SHARE.ratio(
            concat!($class, "_noi_share"),
            concat!("NOI share of `", $class, "`"),
            concat!("components.", $class, ".net_operating_income"),
            NOI,
        )
    };
}

/// The price allocated to a component, over its size.
macro_rules! unit_price {
    ($scale:ident, $class:literal, $per:literal, $size:literal) => {
        Scale::$scale.ratio(
            concat!($class, "_price_", $per),
            concat!("unit price of `", $class, "`"),
            concat!("valuation.purchase_price * components.", $class, ".allocation_pct"),
            concat!("components.", $class, ".", $size),
        )
    };
}

#[rustfmt::skip]
pub(super) const MIXED_USE: &[Metric] = &[
    CAP_RATE, LTV, DSCR, DEBT_YIELD, CASH_ON_CASH,
    noi_share!("multifamily"),
    noi_share!("retail"),
    noi_share!("office"),
    noi_share!("industrial"),
    noi_share!("self_storage"),
    noi_share!("hospitality"),
    noi_share!("senior_housing"),
    noi_share!("student_housing"),
    unit_price!(MONEY, "multifamily", "per_unit", "total_units"),
    unit_price!(MONEY_PER_FOOT, "retail", "psf", "nra_sqft"),
    unit_price!(MONEY_PER_FOOT, "office", "psf", "nra_sqft"),
    unit_price!(MONEY_PER_FOOT, "industrial", "psf", "nra_sqft"),
    unit_price!(MONEY_PER_FOOT, "self_storage", "psf", "nra_sqft"),
    unit_price!(MONEY, "student_housing", "per_bed", "total_beds"),
    Scale::MONEY.of("hospitality_gross_operating_profit", "gross operating profit of the hotel",
        "components.hospitality.gross_operating_profit"),
    Scale::MONEY.of("senior_housing_total_labor_expense", "labor expense of the senior housing",
        "components.senior_housing.total_labor_expense"),
    noi_share!("data_center"),
    unit_price!(MONEY, "data_center", "per_kw", "critical_it_load_kw"),
    noi_share!("manufactured_housing"),
    unit_price!(MONEY, "manufactured_housing", "per_site", "total_sites"),
];
