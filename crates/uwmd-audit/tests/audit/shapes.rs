//! Deals that depart from the templates: the sound ones raise nothing, and the others do not pass.

use crate::{findings, summary};

/// Each deal foots with the first figure in the place of `@`, and has the finding with the second.
const CASES: &[(&str, &str, &str, &str)] = &[
    (
        r#"noi_model {"income": {"gross_potential_rent": 1000001, "other_income": 20001, "gross_potential_income": 1020002, "vacancy_credit_loss": 50001, "effective_gross_income": @}}"#,
        "970001",
        "1070003",
        "AUD-03 error income.effective_gross_income",
    ),
    (
        r#"noi_model {"income": {"gross_potential_rent": 1000001, "vacancy_credit_loss": 50001, "other_income": 1001, "tax_abatement": 20001, "effective_gross_income": @}}"#,
        "971002",
        "1031002",
        "AUD-03 error income.effective_gross_income",
    ),
    (
        r#"noi_model {"income": {"gross_potential_rent": 1000001, "vacancy_credit_loss": 50001, "other_income": 1001, "write_offs": 9001, "effective_gross_income": @}}"#,
        "942000",
        "945001",
        "AUD-03 error income.effective_gross_income",
    ),
    (
        r#"noi_model {"expenses": {"taxes": 100001, "insurance": 50001, "less_recoveries": 20001, "total_operating_expenses": @}}"#,
        "130001",
        "70001",
        "AUD-04 error expenses.total_operating_expenses",
    ),
    (
        r#"noi_model {"expenses": {"taxes": 100001, "insurance": 50001, "payroll": 20001, "controllable_expenses": 20001, "non_controllable_expenses": 150002, "total_operating_expenses": @}}"#,
        "170003",
        "150002",
        "AUD-04 error expenses.total_operating_expenses",
    ),
    (
        r#"sources_uses {"uses": {"purchase_price": 1000000, "seller_credit": 20000, "total": @}}"#,
        "980000",
        "960000",
        "AUD-13 error uses.total",
    ),
    (
        r#"noi_model {"income": {"effective_gross_income": 1000001}, "expenses": {"taxes": 300001, "insurance": 100001}, "net_operating_income": @}"#,
        "550001",
        "650001",
        "AUD-05 error net_operating_income",
    ),
    (
        r#"noi_model {"income": {"gross_potential_rent": 1000001, "vacancy_credit_loss": 50001}, "expenses": {"total_operating_expenses": 400001}, "net_operating_income": @}"#,
        "549999",
        "900001",
        "AUD-05 warning net_operating_income",
    ),
    (
        r#"noi_model {"net_operating_income": 600001, "noi": @}"#,
        "600001",
        "700001",
        "AUD-02 error noi",
    ),
    (
        r#"dcf {"returns": {"levered_irr": 0.1234}, "summary": {"levered_irr": @}}"#,
        "0.123",
        "0.153",
        "AUD-02 error summary.levered_irr",
    ),
    (
        r#"debt_structure {"amortization_years": 30, "amortization_months": @}"#,
        "360",
        "300",
        "AUD-02 warning amortization_months",
    ),
    (
        r#"dcf {"annual_cash_flows": [{"year": 1, "net_cash_flow_levered": -5001, "cumulative_equity_invested": 100000}], "exit_analysis": {"net_proceeds_to_equity": 0}, "returns": {"levered_irr": @}}"#,
        "-1",
        "0.18",
        "AUD-24 error returns.levered_irr",
    ),
    (
        r#"dcf {"assumptions": {"revenue_growth_rate": 0.03}, "exit_analysis": {"exit_noi": 500001, "exit_cap_rate": 0.05, "exit_value_gross": @}}"#,
        "10300021",
        "11000001",
        "AUD-16 error exit_analysis.exit_value_gross",
    ),
    (
        r#"rent_roll {"total_units": 100, "occupied_units": @}"#,
        "100",
        "101",
        "AUD-11 error occupied_units",
    ),
    (
        r#"rent_roll {"total_units": 3, "in_place_rent_monthly": @, "units": [{"status": "occupied", "monthly_rent": 1011}, {"status": "month_to_month", "monthly_rent": 1202}, {"status": "vacant", "monthly_rent": 1103}]}"#,
        "2213",
        "1011",
        "AUD-11 error in_place_rent_monthly",
    ),
    (
        "quick purchase_price: 1000000, noi_underwritten: 50001, cap_rate: @",
        "0.05",
        "0.06",
        "AUD-01 warning quick_metrics.cap_rate",
    ),
    (
        r#"property {"total_units": 100}; noi_model {"expenses": {"a": 312000, "b": 48000, "c": 187000, "d": 96000, "e": 88000, "f": 71000, "g": 23000, "h": {"value": 231000, "per_unit": @}}}"#,
        "2310",
        "2000",
        "AUD-06 error expenses.h.per_unit",
    ),
];

#[test]
fn each_shape_foots_with_the_right_figure_alone() {
    for (sketch, right, wrong, expected) in CASES {
        let with = |figure| summary(&findings(&sketch.replace('@', figure)));
        assert_eq!(with(right), [""; 0], "{sketch}");
        assert_eq!(with(wrong), [*expected], "{sketch}");
    }
}
