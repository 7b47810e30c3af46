//! The rules of a hotel.

use uwmd_parse::Rule;

use super::assertion::{Assertion, Form};
use super::{Class, REFERENCE};

pub(super) const CLASS: Class = Class {
    metrics: &["revpar"],
    // A hotel without a restaurant divides by zero for its margin, and is no worse a deal.
    reports_refusals: false,
    assertions: &[HOSP_01, HOSP_02, HOSP_03, HOSP_04, HOSP_05],
};

pub(super) const HOSP_01: Assertion = Assertion {
    rule: Rule::warning("CC-HOSP-01", REFERENCE)
        .checks("RevPAR is at least 85% of the competitive set's.")
        .why("A hotel that trails its market has a problem of place, product or management.")
        .mend("Confirm that both figures cover one period, and explain the gap."),
    holds: "hotel_metrics.market_revpar == null || revpar >= hotel_metrics.market_revpar * 0.85",
    at: ("hotel_metrics", "market_revpar"),
    message: "RevPAR is {revpar}, less than 85% of the competitive set's {market_revpar}",
    form: Form::Expression,
};

pub(super) const HOSP_02: Assertion = Assertion {
    rule: Rule::error("CC-HOSP-02", REFERENCE)
        .checks("A hotel's occupancy is a fraction from 0 to 1.")
        .why(
            "An occupancy of 72 for 0.72 makes whatever is built on it a hundred times too \
             large.",
        )
        .mend("Write 72% as 0.72."),
    holds: "rent_roll.occupancy == null || (rent_roll.occupancy >= 0 && rent_roll.occupancy <= \
            1)",
    at: ("rent_roll", "occupancy"),
    message: "the occupancy is {occupancy}, which is no fraction from 0 to 1",
    form: Form::Expression,
};

pub(super) const HOSP_03: Assertion = Assertion {
    rule: Rule::warning("CC-HOSP-03", REFERENCE)
        .checks("The franchise, marketing and loyalty fees total at most 13% of rooms revenue.")
        .why("Brand fees come off the top, ahead of debt service, for the whole franchise term.")
        .mend("Check the fees against the franchise agreement, and that the NOI bears them all."),
    holds: "hotel_brand.franchise_fee_pct_of_rooms + hotel_brand.marketing_fund_pct + \
            hotel_brand.loyalty_program_pct <= 0.13",
    at: ("hotel_brand", "franchise_fee_pct_of_rooms"),
    message: "the brand fees of {franchise_fee_pct_of_rooms} + {marketing_fund_pct} + \
              {loyalty_program_pct} are more than 0.13 of rooms revenue",
    form: Form::Expression,
};

pub(super) const HOSP_04: Assertion = Assertion {
    rule: Rule::warning("CC-HOSP-04", REFERENCE)
        .checks("Where the competitive set's RevPAR is stated, the hotel's own can be worked out.")
        .why(
            "Without it the hotel is not compared with its market. ADR times occupancy is never \
             used in its place.",
        )
        .mend("State `noi_model.income.rooms_revenue` and `rent_roll.available_room_nights`."),
    holds: "hotel_metrics.market_revpar == null || revpar != null",
    at: ("hotel_metrics", "market_revpar"),
    message: "the hotel has no RevPAR to compare with its competitive set's",
    form: Form::Computable("revpar"),
};

pub(super) const HOSP_05: Assertion = Assertion {
    rule: Rule::warning("CC-HOSP-05", REFERENCE)
        .checks("ADR times occupancy times available room nights is within 1% of rooms revenue.")
        .why("A gap means that the statistics and the revenue cover different periods or rooms.")
        .mend("Put all four on one period, counting paid rooms only."),
    holds: "noi_model.income.rooms_revenue == 0 || abs(rent_roll.adr * rent_roll.occupancy * \
            rent_roll.available_room_nights - noi_model.income.rooms_revenue) <= 0.01 * \
            abs(noi_model.income.rooms_revenue)",
    at: ("noi_model", "income.rooms_revenue"),
    message: "rooms revenue is {rooms_revenue}, more than 1% away from ADR {adr} × occupancy \
              {occupancy} × {available_room_nights} room nights",
    form: Form::Comparison,
};
