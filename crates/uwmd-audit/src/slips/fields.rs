//! The fields of the sections that are audited: those of the Format's templates, and the other
//! spellings that the standard's checks and example deals use.

/// What a field holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Field {
    /// A fraction that is always below 1, such as an interest rate.
    Rate,
    /// A fraction that is rarely much above 1, such as an LTV.
    Share,
    /// Any other number.
    Number,
    /// Text, a flag, or more fields.
    Other,
    /// Something whose members have rules of their own in the standard.
    Closed,
}

/// The fields of one section, at any depth.
pub(super) struct Vocabulary {
    pub(super) section: &'static str,
    pub(super) names: &'static [&'static str],
    pub(super) field: fn(&str) -> Option<Field>,
}

macro_rules! vocabulary {
    ($section:literal $($field:ident: [$($name:ident)*])*) => {
        Vocabulary {
            section: $section,
            names: &[$($(stringify!($name),)*)*],
            field: |name| match name {
                $($(stringify!($name))|* => Some(Field::$field),)*
                _ => None,
            },
        }
    };
}

const STATEMENT: Vocabulary = vocabulary! { "operating_statement"
    Rate: [rate_pct management_fee_pct_egi pct_of_estimated_value revenue_growth_rate
        expense_growth_rate]
    Share: [vacancy_pct rate_applied expense_ratio noi_margin gop_margin vs_t12_variance_pct]
    Number: [value total gross_potential_rent vacancy_credit_loss less_vacancy_credit_loss
        concessions less_concessions loss_to_lease less_loss_to_lease other_income
        effective_gross_income rooms_revenue real_estate_taxes insurance management_fees
        management_fee payroll_benefits utilities repairs_maintenance contract_services
        marketing_advertising administrative professional_fees capital_expenditures_actual
        replacement_reserves other_expenses total_operating_expenses operating_expenses
        net_operating_income gross_operating_profit per_unit per_unit_monthly expense_per_unit
        expense_per_sqft noi_per_unit noi_per_sqft vs_t12_noi projected_egi projected_opex
        projected_noi]
    Other: [income expenses breakdown projections period_type period_start period_end annualized
        underwriting_basis applied_to]
    Closed: [reassessment abatement]
};

pub(super) const VOCABULARIES: &[Vocabulary] = &[
    vocabulary! { "frontmatter"
        Share: [ltv ltc debt_yield cap_rate irr_projected]
        Number: [purchase_price loan_amount noi_underwritten dscr equity_required]
        Other: [quick_metrics uw_version deal_id deal_name created last_modified locale
            currency_code property_address asset_class asset_subtype loan_type scenario status
            deal_stage recommendation flags blocking_flags institution_config_id created_by
            source_documents]
        Closed: [modules]
    },
    vocabulary! { "property"
        Share: [occupancy_pct]
        Number: [total_units total_nra_sqft rentable_square_feet gross_leasable_area
            net_rentable_square_feet rentable_units keys total_beds total_sites gross_acres
            usable_acres entitled_units land_area_sqft land_area_acres parking_spaces
            deferred_maintenance_est recent_capex_amount]
        Other: [asset_class asset_subtype year_built year_renovated building_class construction_type
            parking_ratio parking_type condition]
        Closed: [address area_measurement]
    },
    vocabulary! { "rent_roll"
        Rate: [escalation_rate_pct]
        Share: [physical_occupancy_pct economic_occupancy_pct physical_occupancy economic_occupancy
            occupancy_pct occupancy vacancy_pct loss_to_lease_pct month_to_month_pct pct_of_total
            pct_of_total_income pct_of_nra pct_of_income expiring_pct_of_nra pre_lease_rate]
        Number: [total_units occupied_units vacant_units notice_units model_units down_units
            gross_potential_rent gross_potential_rent_monthly gross_potential_rent_annual
            in_place_rent_monthly in_place_rent_annual loss_to_lease_monthly concessions_monthly
            concessions_annual net_effective_rent_monthly month_to_month_units occupied_beds
            preleased_beds sqft monthly_rent current_rent market_rent loss_to_lease rent_per_sqft
            concession_monthly_equiv net_effective_rent count avg_sqft avg_rent_inplace
            avg_rent_market loss_to_lease_avg expiring_count expiring_rent_monthly total_nra_sqft
            leased_sqft vacant_sqft in_place_rent_per_sqft market_rent_per_sqft nra_sqft
            base_rent_annual base_rent_per_sqft expiring_sf expiring_rent_annual total_rentable_sf
            occupied_sf total_gla occupied_gla leased_sf annual_base_rent rent_psf
            available_room_nights occupied_room_nights adr revpar total_sites occupied_sites]
        Other: [rent_roll_type as_of_date units unit_id unit_type tenant_id tenant_name lease_start
            lease_end lease_commencement lease_expiration status unit_mix_summary unit_mix
            lease_expiration_schedule tenants tenant_concentration]
        Closed: [recovery_terms recovery_true_up escalation_schedule termination_option
            co_tenancy_details renewal_options]
    },
    STATEMENT,
    Vocabulary { section: "noi_model", ..STATEMENT },
    vocabulary! { "valuation"
        Rate: [going_in_cap_rate cap_rate cap_rate_applied appraisal_cap_rate exit_cap_rate]
        Share: [uw_value_vs_purchase_price_pct uw_value_vs_appraised_pct]
        Number: [purchase_price purchase_price_per_unit purchase_price_per_sqft
            gross_rent_multiplier noi_used indicated_value value_per_unit value_per_sqft
            appraised_value underwritten_value value_used_for_ltv]
        Other: [income_approach noi_source value_used_for_ltv_basis sales_comparison]
    },
    vocabulary! { "debt_structure"
        Rate: [interest_rate all_in_rate_at_close note_rate_at_close rate_floor_pct
            origination_fee_pct exit_fee_pct]
        Share: [ltv ltc debt_yield debt_yield_inplace]
        Number: [loan_amount rate_spread_bps amortization_years amortization_months loan_term_years
            term_months io_period_months io_months balloon_year balloon_payment_est
            annual_debt_service monthly_debt_service underwritten_noi noi_used_for_dscr dscr
            dscr_underwritten dscr_inplace max_loan_at_ltv max_loan_at_dscr max_loan_at_debt_yield
            plus_100bps plus_200bps plus_300bps]
        Other: [loan_purpose loan_type rate_type rate_index ltv_basis point_in_time recourse
            sizing_metrics binding_constraint stress_dscr]
        Closed: [rate_hedge covenants]
    },
    vocabulary! { "preliminary_sizing"
        Rate: [annual_debt_constant]
        Number: [noi_underwritten value_basis limit max_loan max_supportable_loan proposed_loan
            cushion]
        Other: [sizing_basis constraints governing_constraint]
    },
    vocabulary! { "sources_uses"
        Share: [equity_pct_of_cost loan_to_cost]
        Number: [total_project_cost total_sources total_uses total loan_amount debt_proceeds
            senior_loan senior_debt mezzanine_debt preferred_equity equity_sponsor sponsor_equity
            seller_financing purchase_price closing_costs loan_origination_fee other_reserves
            equity_total equity_per_unit equity_per_sqft]
        Other: [sources uses equity_metrics sources_uses_balanced]
        Closed: [renovation escrows]
    },
    vocabulary! { "dcf"
        Rate: [revenue_growth_rate expense_growth_rate exit_cap_rate disposition_costs_pct
            discount_rate discount_rate_used going_in_cap_rate]
        Share: [cash_on_cash_return levered_irr unlevered_irr avg_cash_on_cash]
        Number: [hold_period_years exit_cap_spread_over_going_in_bps year gross_potential_rent
            effective_gross_income total_expenses net_operating_income noi annual_debt_service
            net_cash_flow_levered net_cash_flow_unlevered cumulative_equity_invested
            loan_balance_eoy exit_year exit_noi exit_value_gross disposition_costs exit_value_net
            loan_balance_at_exit net_proceeds_to_equity preferred_equity_redemption_at_exit
            net_proceeds_to_common_equity exit_value_per_unit exit_value_per_sqft equity_multiple
            total_equity_distributions npv]
        Other: [assumptions annual_cash_flows exit_analysis returns summary tax_basis]
        Closed: [terminal_tax sensitivity_matrix pro_forma]
    },
    vocabulary! { "stress_tests"
        Rate: [resulting_rate_pct minimum_debt_yield_threshold exit_cap_rate]
        Share: [base_debt_yield revenue_shock_pct expense_shock_pct resulting_debt_yield
            resulting_ltv break_even_occupancy_pct current_vs_breakeven_occupancy_cushion]
        Number: [base_dscr base_noi rate_shock_bps cap_rate_expansion_bps resulting_egi
            resulting_opex resulting_noi resulting_debt_service resulting_dscr resulting_exit_value
            minimum_dscr_threshold break_even_rent_per_unit_monthly rate_change_bps
            resulting_annual_debt_service annual_debt_service]
        Other: [scenarios base_case break_even rate_sensitivity passes_dscr_minimum
            passes_debt_yield_minimum]
    },
];
