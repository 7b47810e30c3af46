//! The classes that are run as businesses: hotels, senior and student housing, data centres and
//! manufactured-housing communities.

use super::common::*;
use super::metric::{Metric, Scale};

const KEYS: &str = "property.keys";
const ROOMS_REVENUE: &str = "noi_model.income.rooms_revenue";
const NIGHTS_SOLD: &str = "rent_roll.occupied_room_nights";
const NIGHTS_AVAILABLE: &str = "rent_roll.available_room_nights";

#[rustfmt::skip]
pub(super) const HOSPITALITY: &[Metric] = &[
    CAP_RATE, LTV, LTC, DSCR, DEBT_YIELD,
    Scale::MONEY.ratio("price_per_key", "price per key", PRICE, KEYS),
    Scale::MONEY.ratio("loan_per_key", "loan per key", LOAN, KEYS),
    Scale::MONEY.ratio("noi_per_key", "NOI per key", NOI, KEYS),
    EXPENSE_RATIO, CASH_ON_CASH, occupancy(NIGHTS_SOLD, NIGHTS_AVAILABLE),
    Scale::MONEY.ratio("adr", "ADR", ROOMS_REVENUE, NIGHTS_SOLD),
    Scale::MONEY.ratio("revpar", "RevPAR", ROOMS_REVENUE, NIGHTS_AVAILABLE),
    Scale::SHARE.ratio("gop_margin", "GOP margin", "noi_model.gross_operating_profit", EGI),
    Scale::MONEY.of("total_room_revenue", "rooms revenue", ROOMS_REVENUE),
    Scale::MONEY.ratio("room_revenue_per_key", "rooms revenue per key", ROOMS_REVENUE, KEYS),
    Scale::MULTIPLE.of("revpar_index", "RevPAR index",
        "noi_model.income.rooms_revenue == null || rent_roll.available_room_nights == null \
         || hotel_metrics.market_revpar == null ? null \
         : round(noi_model.income.rooms_revenue / rent_roll.available_room_nights, 2) \
         / hotel_metrics.market_revpar"),
    Scale::SHORT_SHARE.ratio("fb_gross_margin", "food and beverage margin",
        "(hotel_food_beverage.fb_revenue - hotel_food_beverage.fb_cogs)",
        "hotel_food_beverage.fb_revenue"),
];

#[rustfmt::skip]
pub(super) const SENIOR_HOUSING: &[Metric] = &[
    CAP_RATE, LTV, LTC, DSCR, DEBT_YIELD,
    PRICE_PER_UNIT, LOAN_PER_UNIT, Scale::MONEY.ratio("noi_per_unit", "NOI per unit", NOI, UNITS),
    EXPENSE_RATIO, CASH_ON_CASH, occupancy("rent_roll.occupied_units", UNITS),
    Scale::MONEY.ratio("revpor", "monthly RevPOR", EGI, "(rent_roll.occupied_units * 12)"),
    Scale::SHARE.ratio("labor_ratio", "labor ratio", "noi_model.total_labor_expense", EGI),
    Scale::SHARE.ratio("care_revenue_ratio", "care share of revenue",
        "noi_model.income.care_revenue", EGI),
];

const BEDS: &str = "property.total_beds";

#[rustfmt::skip]
pub(super) const STUDENT_HOUSING: &[Metric] = &[
    CAP_RATE, LTV, LTC, DSCR, DEBT_YIELD,
    Scale::MONEY.ratio("price_per_bed", "price per bed", PRICE, BEDS),
    Scale::MONEY.ratio("loan_per_bed", "loan per bed", LOAN, BEDS),
    Scale::MONEY.ratio("noi_per_bed", "NOI per bed", NOI, BEDS),
    EXPENSE_RATIO, CASH_ON_CASH, occupancy("rent_roll.occupied_beds", BEDS),
    Scale::SHARE.ratio("pre_lease_rate", "pre-lease rate", "rent_roll.preleased_beds", BEDS),
    Scale::MONEY.ratio("revenue_per_bed", "revenue per bed", EGI, BEDS),
    Scale::MONEY.ratio("rent_per_bed_monthly", "monthly rent per bed",
        POTENTIAL_RENT, "(property.total_beds * 12)"),
];

const LOAD: &str = "property.critical_it_load_kw";
const COMMISSIONED: &str = "dc_capacity.critical_it_load_kw";

// Where one data-centre metric builds on another, it takes that one as reported, so rounded.
macro_rules! annual_energy {
    () => {
        "(dc_power.metered_annual_kwh != null ? dc_power.metered_annual_kwh \
         : dc_power.draw_factor == null ? null \
         : dc_capacity.contracted_it_load_kw * dc_power.draw_factor \
         * (dc_capacity.measured_pue != null ? dc_capacity.measured_pue : dc_capacity.design_pue) \
         * 8760)"
    };
}

macro_rules! annual_power_cost {
    () => {
        concat!(
            "(dc_power.billing == 'metered_pass_through' ? 0 \
             : dc_power.stated_annual_power_cost != null ? dc_power.stated_annual_power_cost : ",
            annual_energy!(),
            " == null ? null : round(",
            annual_energy!(),
            ", 0) * dc_power.utility_rate_per_kwh)"
        )
    };
}

macro_rules! annual_rent {
    () => {
        "dc_revenue.rent_per_kw_month * dc_capacity.contracted_it_load_kw * 12"
    };
}

#[rustfmt::skip]
pub(super) const DATA_CENTER: &[Metric] = &[
    price_per_foot(RENTABLE_AREA),
    CAP_RATE, LTV, LTC, DSCR, DEBT_YIELD, CASH_ON_CASH,
    Scale::SHORT_SHARE.ratio("utilization", "utilization",
        "dc_capacity.contracted_it_load_kw", COMMISSIONED),
    Scale::SHORT_SHARE.ratio("commissioned_share", "commissioned share",
        COMMISSIONED, "dc_capacity.planned_it_load_kw"),
    Scale::POWER.of("facility_load_kw", "facility load",
        "dc_capacity.critical_it_load_kw * dc_capacity.design_pue"),
    Scale::ENERGY.of("annual_facility_kwh", "annual energy use", annual_energy!()),
    Scale::MONEY.of("annual_power_cost", "annual power cost", annual_power_cost!()),
    Scale::MONEY.of("power_cost_per_kw_month", "monthly power cost per kW",
        concat!(annual_power_cost!(), " == null ? null : round(", annual_power_cost!(),
            ", 2) / (dc_capacity.contracted_it_load_kw * 12)")),
    Scale::MONEY.of("annual_rent_revenue", "annual rent", annual_rent!()),
    Scale::MONEY.ratio("blended_revenue_per_kw_month", "monthly revenue per kW",
        concat!("(round(", annual_rent!(), ", 2) + dc_revenue.interconnection_revenue_annual \
            + dc_revenue.services_revenue_annual)"),
        "(dc_capacity.contracted_it_load_kw * 12)"),
    Scale::SHORT_SHARE.ratio("mark_to_market", "mark to market",
        "(dc_revenue.market_rent_per_kw_month - dc_revenue.rent_per_kw_month)",
        "dc_revenue.rent_per_kw_month"),
    Scale::MONEY.ratio("price_per_commissioned_kw", "price per commissioned kW",
        PRICE, COMMISSIONED),
    Scale::MONEY.ratio("noi_per_commissioned_kw", "NOI per commissioned kW", NOI, COMMISSIONED),
    Scale::MONEY.ratio("price_per_kw", "price per kW", PRICE, LOAD),
    Scale::MONEY.ratio("noi_per_kw", "NOI per kW", NOI, LOAD),
    Scale::MONEY.ratio("loan_per_kw", "loan per kW", LOAN, LOAD),
];

const SITES: &str = "property.total_sites";

#[rustfmt::skip]
pub(super) const MANUFACTURED_HOUSING: &[Metric] = &[
    CAP_RATE, LTV, LTC, DSCR, DEBT_YIELD, CASH_ON_CASH,
    Scale::SHORT_SHARE.ratio("physical_occupancy", "physical occupancy",
        "mhc_sites.occupied_sites", "mhc_sites.total_sites"),
    Scale::MONEY.of("annual_pad_rent_potential", "potential annual pad rent",
        "mhc_sites.weighted_pad_rent_monthly * mhc_sites.total_sites * 12"),
    Scale::SHORT_SHARE.ratio("poh_share", "share of park-owned homes",
        "mhc_sites.park_owned_homes", "mhc_sites.total_sites"),
    Scale::MONEY.of("annual_poh_home_rent_potential", "potential annual home rent",
        "mhc_sites.poh_home_rent_monthly * mhc_sites.park_owned_homes * 12"),
    Scale::MONEY.ratio("price_per_site", "price per site", PRICE, SITES),
    Scale::MONEY.ratio("noi_per_site", "NOI per site", NOI, SITES),
    Scale::MONEY.ratio("loan_per_site", "loan per site", LOAN, SITES),
];
