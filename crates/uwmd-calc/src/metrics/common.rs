//! The inputs and metrics that several classes share.

use super::metric::{Metric, Scale};

pub(super) const PRICE: &str = "valuation.purchase_price";
pub(super) const LOAN: &str = "debt_structure.loan_amount";
pub(super) const COST: &str = "sources_uses.uses.total";
pub(super) const NOI: &str = "noi_model.net_operating_income";
pub(super) const EGI: &str = "noi_model.income.effective_gross_income";
pub(super) const EXPENSES: &str = "noi_model.expenses.total_operating_expenses";
pub(super) const POTENTIAL_RENT: &str = "noi_model.income.gross_potential_rent.value";
pub(super) const UNITS: &str = "property.total_units";
pub(super) const RENTABLE_AREA: &str = "property.rentable_square_feet";

pub(super) const CAP_RATE: Metric = Scale::YIELD.ratio("cap_rate", "cap rate", NOI, PRICE);

pub(super) const LTV: Metric = Scale::SHARE.ratio(
    "ltv",
    "LTV",
    LOAN,
    "(debt_structure.ltv_basis == 'purchase-price' ? valuation.purchase_price \
     : debt_structure.ltv_basis == 'underwritten-value' ? valuation.underwritten_value \
     : debt_structure.ltv_basis == 'total-project-cost' ? sources_uses.total_project_cost \
     : null)",
);

pub(super) const LTC: Metric = Scale::SHARE.ratio("ltc", "LTC", LOAN, COST);

pub(super) const DSCR: Metric =
    Scale::MULTIPLE.ratio("dscr", "DSCR", NOI, "debt_structure.annual_debt_service");

pub(super) const DEBT_YIELD: Metric = Scale::YIELD.ratio("debt_yield", "debt yield", NOI, LOAN);

/// The dictionary writes `.Y1`, which names a member, and RFC 0079 has it select the row for year 1,
/// which is `@Y1`. Both are read.
pub(super) const CASH_ON_CASH: Metric = Scale::YIELD
    .of(
        "cash_on_cash",
        "cash-on-cash return",
        "sources_uses.equity_metrics.equity_total == null ? null \
         : (dcf.annual_cash_flows.Y1.net_cash_flow_levered != null \
            ? dcf.annual_cash_flows.Y1.net_cash_flow_levered \
            : dcf.annual_cash_flows@Y1.net_cash_flow_levered != null \
            ? dcf.annual_cash_flows@Y1.net_cash_flow_levered \
            : noi_model.net_operating_income - debt_structure.annual_debt_service) \
         / sources_uses.equity_metrics.equity_total",
    )
    .without_loan_role();

pub(super) const EXPENSE_RATIO: Metric =
    Scale::SHARE.ratio("expense_ratio", "expense ratio", EXPENSES, EGI);

pub(super) const PRICE_PER_UNIT: Metric =
    Scale::MONEY.ratio("price_per_unit", "price per unit", PRICE, UNITS);

pub(super) const LOAN_PER_UNIT: Metric =
    Scale::MONEY.ratio("loan_per_unit", "loan per unit", LOAN, UNITS);

pub(super) const fn price_per_foot(area: &'static str) -> Metric {
    Scale::MONEY_PER_FOOT.ratio("price_per_sqft", "price per square foot", PRICE, area)
}

pub(super) const fn occupancy(occupied: &'static str, available: &'static str) -> Metric {
    Scale::SHARE.ratio("occupancy", "occupancy", occupied, available)
}
