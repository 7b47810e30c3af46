//! Each code fires on a deal, and holds on the same deal with one figure changed.

use crate::{findings, summary};

/// What is reported, a deal with `@` for a figure, a figure that holds, and one that does not.
const CASES: &[(&str, &str, &str, &str)] = &[
    (
        "AUD-01 error quick_metrics.noi_underwritten",
        r#"quick noi_underwritten: @;
        noi_model {"net_operating_income": 402812}"#,
        "402812",
        "402813",
    ),
    (
        "AUD-02 error sources.senior_loan",
        r#"debt_structure {"loan_amount": 4190000};
        sources_uses {"sources": {"senior_loan": @}}"#,
        "4190000",
        "4190001",
    ),
    (
        "AUD-03 error income.effective_gross_income",
        r#"noi_model {"income": {"gross_potential_rent": 120011, "vacancy_loss": 6003, "other_income": 2507, "effective_gross_income": @}}"#,
        "116516",
        "116517",
    ),
    (
        "AUD-04 error expenses.total_operating_expenses",
        r#"operating_statement {"expenses": {"insurance": 10101, "utilities": 20202, "total_operating_expenses": @}}"#,
        "30302",
        "30301",
    ),
    (
        "AUD-05 error net_operating_income",
        r#"noi_model {"effective_gross_income": 114001, "operating_expenses": 40002, "net_operating_income": @}"#,
        "73998",
        "73997",
    ),
    (
        "AUD-06 error noi_per_unit",
        r#"property {"total_units": 48};
        noi_model {"net_operating_income": 396635, "noi_per_unit": @}"#,
        "8263",
        "8264",
    ),
    (
        "AUD-07 error annual_debt_service",
        r#"debt_structure {"loan_amount": 1000000, "interest_rate": 0.06, "amortization_years": 30, "annual_debt_service": @}"#,
        "71946",
        "75946",
    ),
    (
        "AUD-08 error annual_debt_service",
        r#"debt_structure {"monthly_debt_service": 5995.51, "annual_debt_service": @}"#,
        "71946",
        "71947",
    ),
    (
        "AUD-09 warning balloon_payment_est",
        r#"debt_structure {"loan_amount": 1000000, "interest_rate": 0.06, "amortization_years": 30, "loan_term_years": 10, "balloon_payment_est": @}"#,
        "836857",
        "801234",
    ),
    (
        "AUD-10 error sizing_metrics.binding_constraint",
        r#"debt_structure {"sizing_metrics": {"max_loan_at_ltv": 700001, "max_loan_at_dscr": 650001, "binding_constraint": @}}"#,
        "\"dscr\"",
        "\"ltv\"",
    ),
    (
        "AUD-11 error in_place_rent_monthly",
        r#"rent_roll {"total_units": 2, "in_place_rent_monthly": @, "units": [{"monthly_rent": 1211}, {"monthly_rent": 1322}]}"#,
        "2533",
        "2535",
    ),
    (
        "AUD-12 error units[1].unit_id",
        r#"rent_roll {"units": [{"unit_id": "A1"}, {"unit_id": @}]}"#,
        "\"A2\"",
        "\"A1\"",
    ),
    (
        "AUD-13 error uses.total",
        r#"sources_uses {"uses": {"purchase_price": 1000000, "renovation": {"budget": 50000, "contingency": 5000}, "total": @}}"#,
        "1055000",
        "1050000",
    ),
    (
        "AUD-14 error sources.total",
        r#"sources_uses {"sources": {"total": @}, "uses": {"total": 9800000}}"#,
        "9800000",
        "9800001",
    ),
    (
        "AUD-15 error annual_cash_flows[0].net_cash_flow_levered",
        r#"dcf {"annual_cash_flows": [{"year": 1, "net_cash_flow_unlevered": 74001, "annual_debt_service": 40002, "net_cash_flow_levered": @}]}"#,
        "33999",
        "33997",
    ),
    (
        "AUD-16 error exit_analysis.net_proceeds_to_common_equity",
        r#"dcf {"exit_analysis": {"net_proceeds_to_equity": 3800001, "preferred_equity_redemption_at_exit": 1500002, "net_proceeds_to_common_equity": @}}"#,
        "2299999",
        "2399999",
    ),
    (
        "AUD-17 error returns.levered_irr",
        r#"dcf {"annual_cash_flows": [{"year": 1, "net_cash_flow_levered": 6120, "cumulative_equity_invested": 100001}, {"year": 2, "net_cash_flow_levered": 7230}], "exit_analysis": {"net_proceeds_to_equity": 112345}, "returns": {"levered_irr": @}}"#,
        "0.125",
        "0.127",
    ),
    (
        "AUD-18 warning scenarios[0].resulting_egi",
        r#"noi_model {"effective_gross_income": 630936};
        stress_tests {"scenarios": [{"revenue_shock_pct": -0.1, "resulting_egi": @}]}"#,
        "567842",
        "599389",
    ),
    (
        "AUD-19 error income_approach.indicated_value",
        r#"valuation {"income_approach": {"noi_used": 396635, "cap_rate_applied": 0.055, "indicated_value": @}}"#,
        "7210000",
        "7250000",
    ),
    (
        "AUD-20 error loan_amount",
        r#"debt_structure {"loan_amount": @}"#,
        "6240000",
        "\"$6,240,000\"",
    ),
    ("AUD-21 error interest_rate", r#"debt_structure {"interest_rate": @}"#, "0.065", "6.5"),
    (
        "AUD-22 warning amortisation_years",
        r#"debt_structure {@: 30}"#,
        "\"amortization_years\"",
        "\"amortisation_years\"",
    ),
    (
        "AUD-23 warning financial_validity[0].value",
        r#"noi_model {"net_operating_income": 74001};
        debt_structure {"annual_debt_service": 40001};
        validation {"financial_validity": [{"metric": "dscr", "value": @}]}"#,
        "1.85",
        "1.86",
    ),
    (
        "AUD-24 warning series",
        r#"cash_flow_series {"series": [{"date": "2026-01-01", "amount": -100}, {"date": "2027-01-01", "amount": 230}, {"date": "2028-01-01", "amount": @}], "stated_metrics": {"xirr": 0.1}}"#,
        "0",
        "-132",
    ),
    (
        "AUD-25 warning composite_score",
        r#"risk_assessment {"component_scores": {"property": {"score": 7, "weight": 0.6}, "market": {"score": 5, "weight": 0.4}}, "composite_score": @}"#,
        "6.2",
        "6.5",
    ),
];

#[test]
fn every_code_fires() {
    for (expected, sketch, _, wrong) in CASES {
        assert_eq!(summary(&findings(&sketch.replace('@', wrong))), [*expected]);
    }
}

#[test]
fn every_code_holds() {
    for (name, sketch, right, _) in CASES {
        assert_eq!(findings(&sketch.replace('@', right)), [], "{name}");
    }
}

#[test]
fn every_rule_has_a_case() {
    let tested: Vec<_> = CASES.iter().map(|case| &case.0[..6]).collect();
    assert_eq!(tested, uwmd_audit::rules().map(|rule| rule.code()).collect::<Vec<_>>());
}
