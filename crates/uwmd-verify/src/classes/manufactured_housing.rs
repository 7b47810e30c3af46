//! The rules of a manufactured-housing community.

use uwmd_parse::Rule;

use super::assertion::{Assertion, Form};
use super::{Class, REFERENCE};

pub(super) const CLASS: Class = Class {
    metrics: &[
        "physical_occupancy",
        "annual_pad_rent_potential",
        "poh_share",
        "annual_poh_home_rent_potential",
        "price_per_site",
        "noi_per_site",
    ],
    reports_refusals: true,
    assertions: &[MH_01, MH_02, MH_03, MH_04, MH_05, MH_06, MH_07, MH_08],
};

pub(super) const MH_01: Assertion = Assertion {
    rule: Rule::error("CC-MH-01", REFERENCE)
        .checks("The community has a whole number of sites, at least one.")
        .why("Every figure per site divides by it.")
        .mend("State `total_sites`, counting vacant sites too."),
    holds: "mhc_sites == null || (mhc_sites.total_sites != null && mhc_sites.total_sites >= 1 \
            && round(mhc_sites.total_sites, 0) == mhc_sites.total_sites)",
    at: ("mhc_sites", "total_sites"),
    message: "`total_sites` is {total_sites}; it must be a whole number of 1 or more",
    form: Form::Expression,
};

pub(super) const MH_02: Assertion = Assertion {
    rule: Rule::error("CC-MH-02", REFERENCE)
        .checks("The occupied sites are a whole number from zero to the total.")
        .why("Occupancy is worked out from it, and cannot exceed 100%.")
        .mend("Correct `occupied_sites` or `total_sites`."),
    holds: "mhc_sites == null || (mhc_sites.occupied_sites != null && mhc_sites.occupied_sites \
            >= 0 && round(mhc_sites.occupied_sites, 0) == mhc_sites.occupied_sites && \
            mhc_sites.occupied_sites <= mhc_sites.total_sites)",
    at: ("mhc_sites", "occupied_sites"),
    message: "`occupied_sites` is {occupied_sites}; it must be a whole number from 0 to \
              `total_sites` ({total_sites})",
    form: Form::Expression,
};

pub(super) const MH_03: Assertion = Assertion {
    rule: Rule::error("CC-MH-03", REFERENCE)
        .checks("The park-owned homes are a whole number from zero to the total of sites.")
        .why("Home rent is riskier than pad rent, and lenders cap its share.")
        .mend("Correct `park_owned_homes`; write 0 if there are none."),
    holds: "mhc_sites == null || (mhc_sites.park_owned_homes != null && \
            mhc_sites.park_owned_homes >= 0 && round(mhc_sites.park_owned_homes, 0) == \
            mhc_sites.park_owned_homes && mhc_sites.park_owned_homes <= mhc_sites.total_sites)",
    at: ("mhc_sites", "park_owned_homes"),
    message: "`park_owned_homes` is {park_owned_homes}; it must be a whole number from 0 to \
              `total_sites` ({total_sites})",
    form: Form::Expression,
};

pub(super) const MH_04: Assertion = Assertion {
    rule: Rule::error("CC-MH-04", REFERENCE)
        .checks("The average pad rent is stated, and is zero or more.")
        .why("Pad rent is the income that a community is lent against.")
        .mend("State `weighted_pad_rent_monthly`, without home rent or fees."),
    holds: "mhc_sites == null || (mhc_sites.weighted_pad_rent_monthly != null && \
            mhc_sites.weighted_pad_rent_monthly >= 0)",
    at: ("mhc_sites", "weighted_pad_rent_monthly"),
    message: "the monthly pad rent is {weighted_pad_rent_monthly}; it must be zero or more",
    form: Form::Expression,
};

pub(super) const MH_05: Assertion = Assertion {
    rule: Rule::error("CC-MH-05", REFERENCE)
        .checks("The site count says when it was taken.")
        .why("An undated count may be stale.")
        .mend("State `as_of_date`."),
    holds: "mhc_sites == null || mhc_sites.as_of_date != null",
    at: ("mhc_sites", "as_of_date"),
    message: "the site count has no `as_of_date`",
    form: Form::Expression,
};

pub(super) const MH_06: Assertion = Assertion {
    rule: Rule::error("CC-MH-06", REFERENCE)
        .checks("A community that owns no homes states no home rent.")
        .why("One of the two is wrong, and the income may be overstated.")
        .mend("Remove `poh_home_rent_monthly`, or correct `park_owned_homes`."),
    holds: "mhc_sites == null || mhc_sites.park_owned_homes != 0 || \
            mhc_sites.poh_home_rent_monthly == null",
    at: ("mhc_sites", "poh_home_rent_monthly"),
    message: "the monthly home rent is {poh_home_rent_monthly}, but the park owns no homes",
    form: Form::Expression,
};

pub(super) const MH_07: Assertion = Assertion {
    rule: Rule::error("CC-MH-07", REFERENCE)
        .checks("A community that owns homes states their rent, as zero or more.")
        .why("Without it, home rent cannot be told from pad rent.")
        .mend("State `poh_home_rent_monthly`, without the pad rent."),
    holds: "mhc_sites == null || mhc_sites.park_owned_homes == null || \
            mhc_sites.park_owned_homes <= 0 || (mhc_sites.poh_home_rent_monthly != null && \
            mhc_sites.poh_home_rent_monthly >= 0)",
    at: ("mhc_sites", "poh_home_rent_monthly"),
    message: "the park owns {park_owned_homes} homes, but their monthly rent is \
              {poh_home_rent_monthly}; it must be zero or more",
    form: Form::Expression,
};

pub(super) const MH_08: Assertion = Assertion {
    rule: Rule::error("CC-MH-08", REFERENCE)
        .checks("`property` and `mhc_sites` state the same number of sites.")
        .why("Price per site uses one and occupancy the other.")
        .mend("Make the two equal."),
    holds: "abs(property.total_sites - mhc_sites.total_sites) <= 0",
    at: ("property", "total_sites"),
    message: "there are {property.total_sites} sites here, but {mhc_sites.total_sites} in \
              `mhc_sites`",
    form: Form::Comparison,
};
