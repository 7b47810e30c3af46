//! Field contracts of the built-in classes (Format 4.3 and 4.29 to 4.35).

use uwmd_parse::{AssetClass, Block, Document, Finding, Rule, Value};

use crate::admit::{Admit, Expect};

pub(crate) const RULES: &[Rule] = &[CLS_04];

const CLS_04: Rule = Rule::error("CLS-04", "Format 4.3, 4.29 to 4.35")
    .checks(
        "The sections of a hotel, a data centre or a manufactured-housing community have their \
         required fields, and each field has its type and range.",
    )
    .why(
        "The metrics of the class are worked out from these fields. An occupancy of 72 for 0.72, \
         or a load written as text, gives a wrong figure or none.",
    )
    .mend("Correct the field. Write numbers without quotes, and rates as fractions.");

#[derive(Clone, Copy)]
enum Field {
    Required(&'static str, Expect),
    /// May be absent, but not `null`.
    Optional(&'static str, Expect),
    Nullable(&'static str, Expect),
}

use Field::{Nullable, Optional, Required};

const AMOUNT: Expect = Expect::NonNegative;
const COUNT: Expect = Expect::Integer(0);
const PUE: Expect = Expect::That("a number of 1 or more", |v| is_within(v, 1.0, f64::MAX));
const UP_TO_A_FIFTH: Expect = Expect::That("a fraction from 0 to 0.2", |v| is_within(v, 0.0, 0.2));
const UP_TO_A_TENTH: Expect = Expect::That("a fraction from 0 to 0.1", |v| is_within(v, 0.0, 0.1));

fn is_within(value: Value<'_>, least: f64, most: f64) -> bool {
    value.as_f64().is_some_and(|number| (least..=most).contains(&number))
}

/// A section's id and its fields. Any other field is free.
type Contract = (&'static str, &'static [Field]);

#[rustfmt::skip]
const DATA_CENTER: &[Contract] = &[
    ("dc_capacity", &[
        Required("critical_it_load_kw", AMOUNT),
        Required("planned_it_load_kw", AMOUNT),
        Required("contracted_it_load_kw", AMOUNT),
        Required("utility_feed_kw", AMOUNT),
        Required("design_pue", PUE),
        Nullable("measured_pue", PUE),
        Required("redundancy", Expect::OneOf(&["n", "n_plus_1", "n_plus_2", "2n", "2n_plus_1"])),
        Nullable("raised_floor_sf", COUNT),
        Nullable("design_density_kw_per_rack", AMOUNT),
    ]),
    ("dc_power", &[
        Required("utility_rate_per_kwh", AMOUNT),
        Required("billing", Expect::OneOf(&["metered_pass_through", "all_in", "breakered"])),
        Nullable("power_margin", AMOUNT),
        Nullable("stated_annual_power_cost", AMOUNT),
        Nullable("metered_annual_kwh", AMOUNT),
        Nullable("draw_factor", Expect::Fraction),
    ]),
    ("dc_revenue", &[
        Required("lease_type", Expect::OneOf(&[
            "powered_shell", "wholesale_turnkey", "retail_colocation", "hyperscale_build_to_suit",
        ])),
        Required("rent_per_kw_month", AMOUNT),
        Optional("interconnection_revenue_annual", AMOUNT),
        Optional("services_revenue_annual", AMOUNT),
        Nullable("market_rent_per_kw_month", AMOUNT),
    ]),
];

#[rustfmt::skip]
const HOSPITALITY: &[Contract] = &[
    ("property", &[Nullable("keys", COUNT)]),
    ("rent_roll", &[
        Required("available_room_nights", COUNT),
        Optional("occupied_room_nights", COUNT),
        Optional("complimentary_room_nights", COUNT),
        Optional("adr", AMOUNT),
        Optional("occupancy", Expect::Fraction),
        Optional("keys", Expect::That("left out: the count belongs in `property.keys`", |_| false)),
    ]),
    ("hotel_metrics", &[Nullable("market_revpar", Expect::Number)]),
    ("hotel_brand", &[
        Nullable("flag", Expect::Text),
        Optional("franchise_fee_pct_of_rooms", UP_TO_A_FIFTH),
        Optional("marketing_fund_pct", UP_TO_A_TENTH),
        Optional("loyalty_program_pct", UP_TO_A_TENTH),
        Nullable("term_years", COUNT),
    ]),
    ("hotel_food_beverage", &[
        Optional("fb_revenue", AMOUNT),
        Optional("fb_cogs", AMOUNT),
        Optional("fb_labor", AMOUNT),
        Optional("complimentary_breakfast_cost_per_occupied_room", AMOUNT),
    ]),
];

/// Whether home rent goes with the homes is for CC-MH-06 and CC-MH-07.
#[rustfmt::skip]
const MANUFACTURED_HOUSING: &[Contract] = &[
    ("mhc_sites", &[
        Required("total_sites", Expect::Integer(1)),
        Required("occupied_sites", COUNT),
        Required("park_owned_homes", COUNT),
        Required("weighted_pad_rent_monthly", AMOUNT),
        Nullable("poh_home_rent_monthly", AMOUNT),
        Required("as_of_date", Expect::That("the date of the count", |date| !date.is_null())),
    ]),
];

/// CLS-04: every current block of the class's sections keeps its contract.
pub(crate) fn check(deal: &Document, findings: &mut Vec<Finding>) {
    let contracts = match deal.asset_class() {
        Some(AssetClass::DataCenter) => DATA_CENTER,
        Some(AssetClass::Hospitality) => HOSPITALITY,
        Some(AssetClass::ManufacturedHousing) => MANUFACTURED_HOUSING,
        _ => return,
    };
    let mut admit = Admit::new(CLS_04, findings);
    for &(section, fields) in contracts {
        // The fields of an externalized section are in its parts.
        let inline = deal.current(section).filter(|block| !block.is_external());
        for content in inline.map(Block::content) {
            for &field in fields {
                match field {
                    Required(name, expect) => admit.required(content, name, expect),
                    Optional(name, expect) => admit.optional(content, name, expect),
                    Nullable(name, expect) => admit.nullable(content, name, expect),
                };
            }
        }
    }
}
