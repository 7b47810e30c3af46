//! The rules of a data centre.

use uwmd_parse::Rule;

use super::assertion::{Assertion, Form};
use super::{Class, REFERENCE};

pub(super) const CLASS: Class = Class {
    metrics: &[
        "utilization",
        "commissioned_share",
        "facility_load_kw",
        "annual_facility_kwh",
        "annual_power_cost",
        "power_cost_per_kw_month",
        "annual_rent_revenue",
        "blended_revenue_per_kw_month",
        "mark_to_market",
        "price_per_commissioned_kw",
        "noi_per_commissioned_kw",
    ],
    reports_refusals: true,
    assertions: &[DC_01, DC_02, DC_03, DC_04, DC_05, DC_06, DC_07, DC_08],
};

pub(super) const DC_01: Assertion = Assertion {
    rule: Rule::error("CC-DC-01", REFERENCE)
        .checks("The design PUE is at least 1.")
        .why(
            "PUE is the whole facility's power over the IT load, which is part of it. A figure \
             below 1 is impossible, and understates the power that the site needs.",
        )
        .mend("Correct `design_pue`; it may have been entered upside down."),
    holds: "dc_capacity.design_pue >= 1",
    at: ("dc_capacity", "design_pue"),
    message: "the design PUE is {design_pue}, and no facility can be below 1",
    form: Form::Expression,
};

pub(super) const DC_02: Assertion = Assertion {
    rule: Rule::warning("CC-DC-02", REFERENCE)
        .checks("The design PUE is at most 1.6.")
        .why(
            "An inefficient building costs its tenants more for power, and is harder to let \
             again.",
        )
        .mend("Confirm the PUE, and allow for an upgrade or a lower rent."),
    holds: "dc_capacity.design_pue <= 1.6",
    at: ("dc_capacity", "design_pue"),
    message: "the design PUE is {design_pue}, above 1.6",
    form: Form::Expression,
};

pub(super) const DC_03: Assertion = Assertion {
    rule: Rule::error("CC-DC-03", REFERENCE)
        .checks("The commissioned IT load is no more than the planned load.")
        .why(
            "The plan is the full build-out. If more is built than planned, one figure is \
             wrong.",
        )
        .mend("Correct one of the two. With no later phase, they are equal."),
    holds: "dc_capacity.critical_it_load_kw <= dc_capacity.planned_it_load_kw",
    at: ("dc_capacity", "critical_it_load_kw"),
    message: "{critical_it_load_kw} kW are commissioned, more than the {planned_it_load_kw} kW \
              planned",
    form: Form::Expression,
};

pub(super) const DC_04: Assertion = Assertion {
    rule: Rule::warning("CC-DC-04", REFERENCE)
        .checks("The contracted IT load is no more than the commissioned load.")
        .why("Rent on capacity that is not built yet carries construction risk.")
        .mend("Confirm that the excess is let in a later phase, and underwrite its delivery."),
    holds: "dc_capacity.contracted_it_load_kw <= dc_capacity.critical_it_load_kw",
    at: ("dc_capacity", "contracted_it_load_kw"),
    message: "{contracted_it_load_kw} kW are under contract, but only {critical_it_load_kw} kW \
              are commissioned",
    form: Form::Expression,
};

pub(super) const DC_05: Assertion = Assertion {
    rule: Rule::warning("CC-DC-05", REFERENCE)
        .checks("The utility feed covers the commissioned IT load at the design PUE.")
        .why("Capacity that cannot be powered cannot be sold.")
        .mend("Confirm the feed with the utility, or reduce the commissioned load."),
    holds: "facility_load_kw <= dc_capacity.utility_feed_kw",
    at: ("dc_capacity", "utility_feed_kw"),
    message: "the utility feed is {utility_feed_kw} kW, but the facility needs \
              {facility_load_kw} kW at its design PUE",
    form: Form::Expression,
};

pub(super) const DC_06: Assertion = Assertion {
    rule: Rule::warning("CC-DC-06", REFERENCE)
        .checks("The measured PUE is no more than 15% above the design PUE.")
        .why("A site that runs well above its design uses more power than was underwritten.")
        .mend("Find the cause, and underwrite power at the measured figure."),
    holds: "dc_capacity.measured_pue == null || dc_capacity.measured_pue <= \
            dc_capacity.design_pue * 1.15",
    at: ("dc_capacity", "measured_pue"),
    message: "the measured PUE is {measured_pue}, more than 15% above the design PUE of \
              {design_pue}",
    form: Form::Expression,
};

pub(super) const DC_07: Assertion = Assertion {
    rule: Rule::warning("CC-DC-07", REFERENCE)
        .checks("The rent in place is no more than 15% below the market rent.")
        .why(
            "A value that rests on marking rents to market depends on the leases and the \
             comparables.",
        )
        .mend("Check the comparables, and when the leases let the rent reset."),
    holds: "dc_revenue.market_rent_per_kw_month == null || mark_to_market <= round(1 / 0.85 - \
            1, 4)",
    at: ("dc_revenue", "rent_per_kw_month"),
    message: "the rent in place is more than 15% below the market rent of \
              {market_rent_per_kw_month} a kW-month",
    form: Form::Expression,
};

pub(super) const DC_08: Assertion = Assertion {
    rule: Rule::error("CC-DC-08", REFERENCE)
        .checks("`property` and `dc_capacity` state the same critical IT load.")
        .why("Figures per kW are worked out from both, and would disagree.")
        .mend("Make the two equal."),
    holds: "abs(property.critical_it_load_kw - dc_capacity.critical_it_load_kw) <= 0",
    at: ("property", "critical_it_load_kw"),
    message: "the critical IT load is {property.critical_it_load_kw} kW here, but \
              {dc_capacity.critical_it_load_kw} kW in `dc_capacity`",
    form: Form::Comparison,
};
