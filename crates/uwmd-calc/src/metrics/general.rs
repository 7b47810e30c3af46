//! Apartments, commercial space, self-storage and land.

use super::common::*;
use super::metric::{Metric, Scale};

const LEASABLE_AREA: &str = "property.gross_leasable_area";
const STORAGE_AREA: &str = "property.net_rentable_square_feet";
const ACRES: &str = "property.gross_acres";
const USABLE_ACRES: &str = "property.usable_acres";
const ENTITLED_UNITS: &str = "property.entitled_units";

const AREA_OCCUPANCY: Metric = occupancy("rent_roll.occupied_sf", "rent_roll.total_rentable_sf");

const RECOVERY_RATIO: Metric = Scale::SHARE.ratio(
    "expense_recovery_ratio",
    "expense recovery ratio",
    "noi_model.income.expense_reimbursements",
    EXPENSES,
);

const fn loan_per_foot(area: &'static str) -> Metric {
    Scale::MONEY_PER_FOOT.ratio("loan_per_sqft", "loan per square foot", LOAN, area)
}

const fn noi_per_foot(area: &'static str) -> Metric {
    Scale::MONEY_PER_FOOT.ratio("noi_per_sqft", "NOI per square foot", NOI, area)
}

#[rustfmt::skip]
pub(super) const MULTIFAMILY: &[Metric] = &[
    CAP_RATE, LTV, DSCR, DEBT_YIELD,
    PRICE_PER_UNIT, LOAN_PER_UNIT, loan_per_foot("property.total_nra_sqft"),
    CASH_ON_CASH,
];

#[rustfmt::skip]
pub(super) const OFFICE: &[Metric] = &[
    CAP_RATE, LTV, LTC, DSCR, DEBT_YIELD,
    price_per_foot(RENTABLE_AREA), loan_per_foot(RENTABLE_AREA), noi_per_foot(RENTABLE_AREA),
    EXPENSE_RATIO, CASH_ON_CASH, AREA_OCCUPANCY,
];

#[rustfmt::skip]
pub(super) const RETAIL: &[Metric] = &[
    CAP_RATE, LTV, LTC, DSCR, DEBT_YIELD,
    price_per_foot(LEASABLE_AREA), loan_per_foot(LEASABLE_AREA), noi_per_foot(LEASABLE_AREA),
    EXPENSE_RATIO, RECOVERY_RATIO, CASH_ON_CASH,
    occupancy("rent_roll.occupied_gla", "rent_roll.total_gla"),
];

#[rustfmt::skip]
pub(super) const INDUSTRIAL: &[Metric] = &[
    CAP_RATE, LTV, LTC, DSCR, DEBT_YIELD,
    price_per_foot(RENTABLE_AREA), loan_per_foot(RENTABLE_AREA), noi_per_foot(RENTABLE_AREA),
    EXPENSE_RATIO, RECOVERY_RATIO, CASH_ON_CASH, AREA_OCCUPANCY,
];

#[rustfmt::skip]
pub(super) const SELF_STORAGE: &[Metric] = &[
    CAP_RATE, LTV, LTC, DSCR, DEBT_YIELD,
    Scale::MONEY_PER_FOOT.ratio("price_per_nrsf", "price per square foot", PRICE, STORAGE_AREA),
    Scale::MONEY_PER_FOOT.ratio("loan_per_nrsf", "loan per square foot", LOAN, STORAGE_AREA),
    Scale::MONEY_PER_FOOT.ratio("noi_per_nrsf", "NOI per square foot", NOI, STORAGE_AREA),
    EXPENSE_RATIO, CASH_ON_CASH,
    Scale::SHARE.ratio("physical_occupancy", "physical occupancy",
        "rent_roll.occupied_units", "property.rentable_units"),
    Scale::SHARE.ratio("economic_occupancy", "economic occupancy", EGI, POTENTIAL_RENT),
];

#[rustfmt::skip]
pub(super) const LAND: &[Metric] = &[
    Scale::MONEY.of("land_carry_noi", "NOI of the land",
        "noi_model.income.effective_gross_income - noi_model.expenses.total_operating_expenses"),
    Scale::MONEY.ratio("price_per_acre", "price per acre", PRICE, ACRES),
    Scale::MONEY.ratio("price_per_usable_acre", "price per usable acre", PRICE, USABLE_ACRES),
    Scale::MONEY.ratio("price_per_buildable_unit", "price per entitled unit",
        PRICE, ENTITLED_UNITS),
    Scale::SHARE.ratio("usable_land_ratio", "usable share of the land", USABLE_ACRES, ACRES),
    Scale::MULTIPLE.ratio("density_per_usable_acre", "density per usable acre",
        ENTITLED_UNITS, USABLE_ACRES),
    LTV, LTC,
    Scale::MONEY.ratio("loan_per_acre", "loan per acre", LOAN, ACRES),
    Scale::MONEY.ratio("basis_per_buildable_unit", "cost per entitled unit", COST, ENTITLED_UNITS),
    Scale::SHARE.ratio("carry_ratio", "carry ratio", EXPENSES, PRICE),
    Scale::MONEY.ratio("carry_cost_per_acre", "carry cost per acre", EXPENSES, ACRES),
    Scale::SHARE.ratio("land_to_sellout_ratio", "ratio of price to sellout",
        PRICE, "valuation.projected_gross_sellout"),
];
