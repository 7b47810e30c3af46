//! Where a deal states a metric (Protocol II.2). The list is closed.

/// The sections at whose root a metric's own id states it.
const SECTIONS: &[&str] = &[
    "valuation",
    "debt_structure",
    "noi_model",
    "rent_roll",
    "property",
    "components",
    "dc_capacity",
    "dc_power",
    "dc_revenue",
    "mhc_sites",
    "hotel_metrics",
    "hotel_food_beverage",
];

/// A metric's id, then a section and field path that state it under another name.
const ALIASES: &[(&str, &str, &str)] = &[
    ("cap_rate", "valuation", "going_in_cap_rate"),
    ("price_per_unit", "valuation", "purchase_price_per_unit"),
    ("price_per_sqft", "valuation", "price_per_sf"),
    ("price_per_sqft", "valuation", "purchase_price_per_sqft"),
    ("noi_per_sqft", "noi_model", "noi_per_sf"),
    ("occupancy", "property", "occupancy_pct"),
    ("occupancy", "rent_roll", "occupancy_pct"),
    ("revpor", "noi_model", "revpor_monthly"),
    ("dscr", "debt_structure", "sizing_metrics.dscr_underwritten"),
    ("ltv", "debt_structure", "sizing_metrics.ltv"),
    ("debt_yield", "debt_structure", "sizing_metrics.debt_yield"),
    ("hospitality_gross_operating_profit", "components", "hospitality.gross_operating_profit"),
    ("senior_housing_total_labor_expense", "components", "senior_housing.total_labor_expense"),
    ("land_carry_noi", "noi_model", "net_operating_income"),
];

pub(super) fn of(id: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    let aliases = ALIASES.iter().filter(move |alias| alias.0 == id);
    let roots = SECTIONS.iter().map(move |&section| (section, id));
    roots.chain(aliases.map(|&(_, section, field)| (section, field)))
}
