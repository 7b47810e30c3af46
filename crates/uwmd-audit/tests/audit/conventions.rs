//! Sound deals that are written in other ways raise nothing, and doubt is never an error.

use crate::{findings, summary};

const SOUND: &[(&str, &str)] = &[
    (
        "interest only",
        r#"debt_structure {"loan_amount": 1000000, "interest_rate": 0.06, "amortization_years": 30, "io_period_months": 24, "annual_debt_service": 60000}"#,
    ),
    (
        "interest only at actual/360",
        r#"debt_structure {"loan_amount": 1000000, "interest_rate": 0.06, "amortization_years": 30, "io_period_months": 24, "annual_debt_service": 60833}"#,
    ),
    (
        "six months of interest only",
        r#"debt_structure {"loan_amount": 1000000, "interest_rate": 0.06, "amortization_years": 30, "io_period_months": 6, "annual_debt_service": 65973}"#,
    ),
    (
        "a payment set at actual/360",
        r#"debt_structure {"loan_amount": 1000000, "interest_rate": 0.06, "amortization_years": 30, "annual_debt_service": 72590}"#,
    ),
    (
        "a rate of zero",
        r#"debt_structure {"loan_amount": 1800000, "interest_rate": 0, "amortization_months": 240, "monthly_debt_service": 7500}"#,
    ),
    (
        "no amortization stated",
        r#"debt_structure {"loan_amount": 1000000, "interest_rate": 0.06, "annual_debt_service": 77316}"#,
    ),
    (
        "a balance that accrues by the calendar",
        r#"debt_structure {"loan_amount": 1000000, "interest_rate": 0.06, "amortization_years": 30, "loan_term_years": 10, "balloon_payment_est": 848060}"#,
    ),
    (
        "a junior loan's combined coverage",
        r#"noi_model {"net_operating_income": 150001};
        debt_structure variant=a {"_role": "senior", "annual_debt_service": 100001, "dscr": 1.5};
        debt_structure variant=b {"_role": "junior", "annual_debt_service": 25001, "dscr": 1.2}"#,
    ),
    (
        "a takeout that is not a source",
        r#"debt_structure variant=a {"_role": "senior", "point_in_time": "closing", "loan_amount": 700001};
        debt_structure variant=b {"_role": "senior", "point_in_time": "stabilization", "loan_amount": 900001};
        sources_uses {"sources": {"senior_loan": 700001}}"#,
    ),
    (
        "a downside case with figures of its own",
        r#"noi_model {"net_operating_income": 150001};
        stress_tests variant=base {"base_noi": 150001};
        stress_tests variant=downside {"base_noi": 120001}"#,
    ),
    (
        "a component's roll",
        r#"property {"total_units": 120};
        rent_roll variant=tower {"_role": "component", "total_units": 80}"#,
    ),
    (
        "deductions with a minus sign",
        r#"noi_model {"income": {"gross_potential_rent": 120011, "vacancy_loss": -6003, "concessions": -1001, "other_income": 2507, "effective_gross_income": 115514}}"#,
    ),
    (
        "a gain to lease",
        r#"noi_model {"income": {"gross_potential_rent": 120011, "vacancy_loss": 6003, "loss_to_lease": -1001, "other_income": 2507, "effective_gross_income": 117516}}"#,
    ),
    (
        "a subtotal among the lines",
        r#"noi_model {"income": {"gross_potential_rent": 120011, "vacancy_loss": 6003, "net_rental_income": 114008, "other_income": 2507, "effective_gross_income": 116515}}"#,
    ),
    (
        "reserves below the line",
        r#"noi_model {"expenses": {"insurance": 10101, "utilities": 20202, "replacement_reserves": 3003, "total_operating_expenses": 30303}}"#,
    ),
    (
        "expenses with a minus sign",
        r#"noi_model {"effective_gross_income": 50001, "expenses": {"insurance": -10101, "utilities": -20202, "total_operating_expenses": -30303}, "net_operating_income": 19698}"#,
    ),
    (
        "land that costs more than it earns",
        r#"noi_model {"effective_gross_income": 18000, "operating_expenses": 290000, "net_operating_income": -272000, "expense_ratio": 16.11}"#,
    ),
    (
        "escrows and a rate cap among the uses",
        r#"debt_structure {"rate_hedge": {"premium": 41000}};
        sources_uses {"uses": {"purchase_price": 1000000, "closing_costs": 20000, "escrows": [{"name": "interest", "upfront": 30000}, {"name": "tax", "upfront": 7000}], "total": 1091000}}"#,
    ),
    (
        "one loan under two names",
        r#"sources_uses {"sources": {"loan_amount": 600000, "debt_proceeds": 600000, "equity_sponsor": 400000, "total": 1000000}}"#,
    ),
    (
        "units on notice counted as occupied",
        r#"rent_roll {"total_units": 3, "occupied_units": 2, "vacant_units": 1, "notice_units": 1, "physical_occupancy_pct": 0.67, "units": [{"status": "occupied"}, {"status": "notice"}, {"status": "vacant"}]}"#,
    ),
    (
        "one number in two buildings",
        r#"rent_roll {"units": [{"unit_id": "101", "building": "A"}, {"unit_id": "101", "building": "B"}]}"#,
    ),
    (
        "last year's NOI, and next year's value",
        r#"dcf {"assumptions": {"revenue_growth_rate": 0.03}, "exit_analysis": {"exit_noi": 451499, "exit_cap_rate": 0.06, "exit_value_gross": 7750733}}"#,
    ),
    (
        "a sale that is in the last row already",
        r#"dcf {"annual_cash_flows": [{"year": 1, "net_cash_flow_levered": 6120, "cumulative_equity_invested": 100000}, {"year": 2, "net_cash_flow_levered": 119575}], "exit_analysis": {"net_proceeds_to_equity": 112345}, "returns": {"levered_irr": 0.1245}}"#,
    ),
    (
        "returns after tax",
        r#"dcf {"annual_cash_flows": [{"year": 1, "net_cash_flow_levered": 6120, "cumulative_equity_invested": 100000}, {"year": 2, "net_cash_flow_levered": 7230}], "exit_analysis": {"net_proceeds_to_equity": 112345}, "returns": {"tax_basis": "after_tax", "levered_irr": 0.09}}"#,
    ),
    (
        "a row for each bed",
        r#"rent_roll {"total_units": 1, "total_beds": 2, "units": [{"unit_id": "1"}, {"unit_id": "1"}]}"#,
    ),
    (
        "a unit's tenant",
        r#"rent_roll {"county": "Pima", "units": [{"tenant": "T1", "unit": "1"}]}"#,
    ),
    (
        "a half that rounds up",
        r#"property {"total_units": 8};
        noi_model {"net_operating_income": 100004, "noi_per_unit": 12501}"#,
    ),
    (
        "names that only resemble the standard's",
        r#"debt_structure {"sizing_metrics": {"max_loan_at_ltc": 1}, "stress_dscr": {"plus_150bps": 1.1}};
        sources_uses {"sources": {"equity_gp": 1}, "uses": {"closing_cost": 1}}"#,
    ),
];

#[test]
fn usual_conventions_raise_nothing() {
    for (name, sketch) in SOUND {
        assert_eq!(findings(sketch), [], "{name}");
    }
}

#[test]
fn a_partial_list_is_no_error() {
    let sketch = r#"noi_model {"expenses": {"insurance": 10101, "total_operating_expenses": @}}"#;
    let of = |total| summary(&findings(&sketch.replace('@', total)));
    assert_eq!(of("40001"), ["AUD-04 info expenses.total_operating_expenses"]);
    assert_eq!(of("10501"), ["AUD-04 warning expenses.total_operating_expenses"]);
    assert_eq!(of("10001"), ["AUD-04 error expenses.total_operating_expenses"]);
}

#[test]
fn a_payment_between_conventions_is_a_warning_that_names_the_nearest() {
    let found = findings(
        r#"debt_structure {"loan_amount": 1000000, "interest_rate": 0.06, "amortization_years": 30, "io_period_months": 24, "annual_debt_service": 62001}"#,
    );
    assert_eq!(summary(&found), ["AUD-07 warning annual_debt_service"]);
    assert!(
        found[0]
            .message()
            .ends_with("the nearest convention, interest at actual/360, comes to 60,833")
    );
}

#[test]
fn a_floating_rate_makes_no_error() {
    let floating = r#"debt_structure {"loan_amount": 1000000, "interest_rate": 0.06, "amortization_years": 30, "rate_type": "floating", "annual_debt_service": 85001}"#;
    assert_eq!(summary(&findings(floating)), ["AUD-07 warning annual_debt_service"]);
}

/// 1,000,000 at 6% pays 60,000 of interest, or 71,946 over 30 years.
#[test]
fn a_loan_that_matures_before_it_amortizes_may_be_sized_as_if_it_did() {
    let with = |service: u32, balloon: u32| {
        crate::summary(&crate::findings(&format!(
            r#"debt_structure {{"loan_amount": 1000000, "interest_rate": 0.06, "rate_type": "floating",
            "amortization_years": 30, "io_period_months": 36, "loan_term_years": 3,
            "annual_debt_service": {service}, "balloon_payment_est": {balloon}}}"#
        )))
    };
    assert!(with(60_000, 1_000_000).is_empty() && with(71_946, 1_000_000).is_empty());
    assert_eq!(with(66_001, 1_000_000), ["AUD-07 warning annual_debt_service"]);
    assert_eq!(with(60_000, 1_080_000), ["AUD-09 warning balloon_payment_est"]);
}

/// The lines are 312,417, 48,391, 187,245, 96,472, 88,163, 71,489 and 23,418: 827,595 in all.
#[test]
fn a_deal_in_thousands_may_round_its_small_lines_too() {
    let with = |total: u32| {
        let text = crate::deal(&format!(
            r#"noi_model {{"expenses": {{"real_estate_taxes": 312000, "insurance": 48000,
            "utilities": 187000, "repairs": 96000, "janitorial": 88000, "payroll": 71000,
            "other": 23000, "total_operating_expenses": {total}}}}}"#
        ));
        uwmd_audit::audit(&uwmd_parse::Document::parse(text).unwrap(), &uwmd_audit::Prior::new())
    };
    let (rounded, wrong) = (with(828_000), with(830_000));
    assert_eq!((rounded.findings(), rounded.rounded().len()), (&[][..], 1));
    assert_eq!(
        crate::summary(wrong.findings()),
        ["AUD-04 error expenses.total_operating_expenses"]
    );
    assert_eq!((wrong.held(), wrong.broken(), wrong.in_doubt()), (0, 1, 0));
    assert!(with(825_000).rounded().is_empty());
}
