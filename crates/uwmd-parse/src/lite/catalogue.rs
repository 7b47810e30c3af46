//! The field table of the `deal-summary-v1` bridge (Lite 8).

/// The name of the bridge between a summary and a full deal.
pub const PROFILE: &str = "deal-summary-v1";

/// A field that the bridge knows by name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Alias {
    /// What its anchor says.
    pub lite_path: &'static str,
    /// Its section and field in a full deal.
    pub deal_path: &'static str,
    /// The unit that it must have, if any.
    pub unit: Option<&'static str>,
    /// What a summary that is made from a deal calls it.
    pub label: &'static str,
}

const fn figure(label: &'static str, paths: [&'static str; 2], unit: &'static str) -> Alias {
    Alias { lite_path: paths[0], deal_path: paths[1], unit: Some(unit), label }
}

const fn size(label: &'static str, path: &'static str) -> Alias {
    Alias { lite_path: path, deal_path: path, unit: None, label }
}

/// The bridge's fields, in the standard's order.
pub const CATALOGUE: &[Alias] = &[
    figure("Purchase price", ["acquisition.purchase_price", "valuation.purchase_price"], "USD"),
    figure("Going-in cap rate", ["valuation.going_in_cap_rate"; 2], "fraction"),
    figure(
        "Net operating income",
        ["noi.net_operating_income", "noi_model.net_operating_income"],
        "USD",
    ),
    figure("Loan amount", ["debt.loan_amount", "debt_structure.loan_amount"], "USD"),
    figure("Interest rate", ["debt.interest_rate", "debt_structure.interest_rate"], "fraction"),
    figure(
        "Annual debt service",
        ["debt.annual_debt_service", "debt_structure.annual_debt_service"],
        "USD",
    ),
    size("Total units", "property.total_units"),
    size("Total NRA", "property.total_nra_sqft"),
    size("Rentable square feet", "property.rentable_square_feet"),
    size("Gross leasable area", "property.gross_leasable_area"),
    size("Net rentable square feet", "property.net_rentable_square_feet"),
    size("Rentable units", "property.rentable_units"),
    size("Keys", "property.keys"),
    size("Total beds", "property.total_beds"),
    size("Gross acres", "property.gross_acres"),
    size("Usable acres", "property.usable_acres"),
    size("Entitled units", "property.entitled_units"),
];

/// The entry for an anchor's path.
pub(super) fn find(lite_path: &str) -> Option<&'static Alias> {
    CATALOGUE.iter().find(|alias| alias.lite_path == lite_path)
}
