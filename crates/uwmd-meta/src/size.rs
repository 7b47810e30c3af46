//! The size contract: SIZE (Format 5.5).

use uwmd_parse::{Document, Finding, Rule, Value};

use crate::admit::{Admit, Expect};
use crate::mixed_use;

const CONTRACT: Rule = Rule::error("SIZE-01", "Format 5.5")
    .checks("Counts, areas and rents are numbers of zero or more, and counts are whole.")
    .why("Every per-unit and per-foot figure divides by them.")
    .mend("State the true figure as a plain number, or null if it does not apply.");
const MEASUREMENT: Rule = Rule::error("SIZE-02", "Format 5.5")
    .checks("`area_measurement` names a known standard, with at most an edition and a note.")
    .why("The same building measures differently under each standard.")
    .mend(
        "Set `standard` to `boma`, `ipms`, `rebny`, `rics` or `other`; keep `edition` \
         and `note` as text.",
    );

pub(crate) const RULES: &[Rule] = &[CONTRACT, MEASUREMENT];

/// The members of one object that the contract covers.
struct Sizes {
    counts: &'static [&'static str],
    /// Areas, capacities and rents.
    amounts: &'static [&'static str],
}

const PROPERTY: Sizes = Sizes {
    counts: &[
        "total_units",
        "keys",
        "total_beds",
        "total_sites",
        "rentable_units",
        "entitled_units",
        "parking_spaces",
    ],
    amounts: &[
        "total_nra_sqft",
        "rentable_square_feet",
        "gross_leasable_area",
        "net_rentable_square_feet",
        "critical_it_load_kw",
        "gross_acres",
        "usable_acres",
        "land_area_sqft",
        "land_area_acres",
        "site_acres",
    ],
};
const RENT_ROLL: Sizes = Sizes {
    counts: &[
        "total_units",
        "occupied_units",
        "vacant_units",
        "notice_units",
        "model_units",
        "down_units",
        "month_to_month_units",
        "total_sites",
        "occupied_sites",
        "vacant_sites",
        "park_owned_homes",
        "total_beds",
    ],
    amounts: &["total_rentable_sf", "occupied_sf", "vacant_sf", "weighted_avg_rent_psf"],
};
const RENT_ROLL_ROWS: [(&str, Sizes); 5] = [
    ("unit_mix", Sizes { counts: &["units", "beds", "occupied_beds"], amounts: &[] }),
    ("unit_mix_summary", Sizes { counts: &["count"], amounts: &["avg_sqft"] }),
    ("lease_expiration_schedule", Sizes { counts: &["expiring_count"], amounts: &[] }),
    ("tenants", Sizes { counts: &[], amounts: &["leased_sf", "rent_psf"] }),
    ("units", Sizes { counts: &[], amounts: &["sqft", "monthly_rent", "market_rent"] }),
];
const COMPONENT: Sizes = Sizes {
    counts: &["total_units", "total_beds", "total_sites"],
    amounts: &["nra_sqft", "critical_it_load_kw"],
};

pub(crate) fn check(deal: &Document, findings: &mut Vec<Finding>) {
    let admit = &mut Admit::new(CONTRACT, findings);
    for property in deal.current("property").map(|block| block.content()) {
        PROPERTY.check(property, admit);
        measurement(property, &mut admit.under(MEASUREMENT));
    }
    for roll in deal.current("rent_roll").map(|block| block.content()) {
        RENT_ROLL.check(roll, admit);
        for (list, sizes) in &RENT_ROLL_ROWS {
            roll.get(list)
                .into_iter()
                .flat_map(Value::items)
                .for_each(|row| sizes.check(row, admit));
        }
    }
    for (_, component) in deal.current("components").flat_map(mixed_use::components) {
        COMPONENT.check(component, admit);
    }
}

impl Sizes {
    /// SIZE-01.
    fn check(&self, object: Value<'_>, admit: &mut Admit<'_>) {
        for (names, expect) in
            [(self.counts, Expect::Integer(0)), (self.amounts, Expect::NonNegative)]
        {
            for name in names {
                admit.nullable(object, name, expect);
            }
        }
    }
}

/// SIZE-02.
fn measurement(property: Value<'_>, admit: &mut Admit<'_>) {
    let Some(stated) = admit.nullable(property, "area_measurement", Expect::Object) else { return };
    admit.required(stated, "standard", Expect::OneOf(&["boma", "ipms", "rebny", "rics", "other"]));
    admit.optional(stated, "edition", Expect::Text);
    admit.optional(stated, "note", Expect::Text);
    admit.closed(stated, &["standard", "edition", "note"]);
}
