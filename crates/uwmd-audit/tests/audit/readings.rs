//! Each second way to read an identity admits its own figure, and no other.

use uwmd_parse::Severity;

use crate::{findings, summary};

/// What is reported, a deal with `@` for a figure, a figure that holds, and one that does not.
const CASES: &[(&str, &str, &str, &str)] = &[
    // The model's 150,001 over 100,001, though the loan was sized on 140,001.
    (
        "AUD-06 error dscr",
        r#"noi_model {"net_operating_income": 150001};
        debt_structure {"underwritten_noi": 140001, "annual_debt_service": 100001, "dscr": @}"#,
        "1.50",
        "1.61",
    ),
    (
        "AUD-06 error debt_yield",
        r#"noi_model {"net_operating_income": 150001};
        debt_structure {"underwritten_noi": 140001, "loan_amount": 1250001, "debt_yield": @}"#,
        "0.120",
        "0.131",
    ),
    // 151.37 a night, for 27,011 of 36,500 nights.
    (
        "AUD-06 error revpar",
        r#"rent_roll {"adr": 151.37, "occupied_room_nights": 27011, "available_room_nights": 36500, "revpar": @}"#,
        "112.02",
        "114.02",
    ),
    // 12 acres may be 12.3, which gives 81,301, but not 13.
    (
        "AUD-06 error price_per_acre",
        r#"property {"gross_acres": 12};
        valuation {"purchase_price": 1000001, "price_per_acre": @}"#,
        "81301",
        "76923",
    ),
    // The roll may be 3% from the T-12's 500,001.
    (
        "AUD-02 warning gross_potential_rent_annual",
        r#"operating_statement variant=t12 {"income": {"gross_potential_rent": 500001}};
        rent_roll {"gross_potential_rent_annual": @}"#,
        "514001",
        "517001",
    ),
    // With a call for 20,001 in the second year: -100,001, 6,120, -13,881 and 142,231.
    (
        "AUD-17 error returns.levered_irr",
        r#"debt_structure {"rate_type": "floating"};
        dcf {"annual_cash_flows": [
            {"year": 1, "net_cash_flow_levered": 6120, "cumulative_equity_invested": 100001},
            {"year": 2, "net_cash_flow_levered": 6120, "cumulative_equity_invested": 120002},
            {"year": 3, "net_cash_flow_levered": 7230, "cumulative_equity_invested": 120002}],
            "exit_analysis": {"net_proceeds_to_equity": 135001}, "returns": {"levered_irr": @}}"#,
        "0.1035",
        "0.131",
    ),
    // The second year of the hold, by the calendar: 100,001 in, 6,120 and 119,575 out.
    (
        "AUD-17 error returns.levered_irr",
        r#"dcf {"annual_cash_flows": [
            {"year": 2027, "net_cash_flow_levered": 6120, "cumulative_equity_invested": 100001},
            {"year": 2028, "net_cash_flow_levered": 7230}],
            "exit_analysis": {"exit_year": 2028, "net_proceeds_to_equity": 112345}, "returns": {"levered_irr": @}}"#,
        "0.125",
        "0.127",
    ),
];

/// The findings that bear on the verdict.
fn faults(sketch: &str) -> Vec<String> {
    let mut found = findings(sketch);
    found.retain(|finding| finding.severity() != Severity::Info);
    summary(&found)
}

#[test]
fn each_reading_holds_for_its_own_figure_only() {
    for (expected, sketch, right, wrong) in CASES {
        assert_eq!(faults(&sketch.replace('@', right)), [""; 0], "{sketch}");
        assert_eq!(faults(&sketch.replace('@', wrong)), [*expected], "{sketch}");
    }
}

/// The six lines come to 21,006.
#[test]
fn a_list_with_a_line_that_may_be_below_the_line_falls_short_only_in_doubt() {
    let with = |name: &str| {
        faults(&format!(
            r#"noi_model {{"expenses": {{"insurance": 1001, "utilities": 2001, "payroll": 3001,
            "repairs": 4001, "other": 5001, "{name}": 6001, "total_operating_expenses": 23456}}}}"#
        ))
    };
    assert_eq!(with("janitorial"), ["AUD-04 error expenses.total_operating_expenses"]);
    for name in ["replacement_reserves", "capital_expenditures"] {
        assert_eq!(with(name), ["AUD-04 warning expenses.total_operating_expenses"], "{name}");
    }
}

/// 10,001 square feet at 24.00 a year bring 20,002 a month.
#[test]
fn revenue_is_held_to_the_rent_only_where_most_periods_show_no_more() {
    let is_doubted = |plain: usize, richer: usize| {
        let row = |revenue| {
            format!(
                r#"{{"occupied_sf": 10001, "in_place_rent_psf": 24.00, "rent_revenue": {revenue}}}"#
            )
        };
        let rows = [vec![row(20_002); plain], vec![row(26_543); richer]].concat().join(", ");
        !faults(&format!(
            r#"lease_up_schedule {{"period_granularity": "monthly", "schedule": [{rows}]}}"#
        ))
        .is_empty()
    };
    assert_eq!([is_doubted(1, 1), is_doubted(2, 2), is_doubted(3, 2)], [false, false, true]);
}
