//! A rent roll's totals against each other and the property (Format 4.3).

use uwmd_parse::{Rule, Severity};

use super::{MONTHLY, RATIO, REPEATED, roll_rows, tenants};
use crate::engine::Force::{Firm, Hint, Partial, Usual};
use crate::engine::{Expr, Part};
use crate::scope::{AREA, GPR, Scope, UNITS};

pub(super) const ROLL: Rule = Rule::error("AUD-11", "Audit")
    .checks("A rent roll's rows agree with its totals, its occupancy and the property's size.")
    .why("The roll is the evidence for the income; totals that outrun it are not evidence.")
    .mend("Add the rows again, and correct the row or the total.");

pub(super) const OCCUPIED: &str = "occupied_units|occupied_sites";
pub(super) const LEASED: &str = "leased_sqft|occupied_sf|occupied_gla";
pub(super) const VACANT_AREA: &str = "vacant_sqft|vacant_sf|vacant_gla";

pub(super) fn check(scope: Scope<'_, '_>) {
    let (own, property) = (scope.own, scope.peer("property"));
    // One of several rolls may cover a part of the property.
    let force = Firm.when(scope.is_chosen, Hint);
    for field in UNITS.split('|').chain(["total_beds", "occupied_units"]) {
        let force = force.when(field != "occupied_units", Hint);
        own.count(field).fits(&ROLL, force, &[("the property's count", property.count(field))]);
    }
    let areas: Vec<_> =
        AREA.split('|').map(|field| ("the property's area", property.exact(field))).collect();
    own.exact(AREA).fits(&ROLL, Usual.when(scope.is_chosen, Hint), &areas);
    let whole = property.only_if(scope.is_chosen);
    let (units, area) =
        (own.count(UNITS).or(whole.count(UNITS)), own.exact(AREA).or(whole.exact(AREA)));
    occupancy(own, whole, units, area);
    rents(scope);
    hotel(scope);
    roll_rows::check(own, units, area, own.count("total_beds").or(whole.count("total_beds")));
    tenants::check(own, area);
}

fn occupancy<'a>(own: Part<'a>, property: Part<'a>, units: Expr<'a>, area: Expr<'a>) {
    let (occupied, vacant) = (own.count(OCCUPIED), own.count("vacant_units|vacant_sites"));
    let (notice, idle) = (
        own.count("notice_units"),
        own.ledger.sum_any(["model_units", "down_units"].map(|it| own.count(it))),
    );
    let counted = occupied + vacant;
    let ways = [
        ("occupied and vacant together", counted),
        ("counting model and down units apart", counted + idle),
        ("counting units on notice apart", counted + notice),
        ("counting all of those apart", counted + notice + idle),
    ];
    // Units of a status that has no count of its own, such as an office, explain a shortfall.
    own.count(UNITS).fits(&ROLL, Partial(Some(Severity::Warning)), &ways);
    let leased = own.exact(LEASED);
    let (most, largest) =
        (units.only_if(!vacant.is_present()), area.only_if(!own.get(VACANT_AREA).is_present()));
    for (part, whole) in [(occupied, most), (leased, largest)] {
        part.only_if(part.exceeds(whole)).equals(&ROLL, "the whole", whole);
    }
    own.exact(AREA).equals(
        &ROLL,
        "leased and vacant area together",
        leased + own.exact(VACANT_AREA),
    );

    let beds = own.count("total_beds").or(property.count("total_beds"));
    let ways = [
        ("occupied over all units", occupied / units),
        ("counting units on notice", (occupied + notice) / units),
        ("leaving out model and down units", occupied / (units - idle)),
        ("all but the vacant units", ((units - vacant) / units).only_if(!occupied.is_present())),
        ("leased over all area", leased / area),
        ("occupied over all beds", own.count("occupied_beds") / beds),
        (
            "nights sold over nights available",
            own.count("occupied_room_nights") / own.count("available_room_nights"),
        ),
    ];
    let may_be_by_bed = beds.is_present() && !own.get("occupied_beds").is_present();
    for field in ["physical_occupancy_pct", "physical_occupancy", "occupancy_pct", "occupancy"] {
        own.ratio(field).fits(&ROLL, Usual.when(may_be_by_bed, Firm), &ways);
    }
    let stated = own.ratio("physical_occupancy_pct|physical_occupancy|occupancy_pct|occupancy");
    own.ratio("vacancy_pct").fits(
        &ROLL,
        Usual,
        &[("what is not occupied", own.ledger.constant(1.0) - stated)],
    );
    own.ratio("pre_lease_rate").equals(
        &RATIO,
        "preleased over all beds",
        own.count("preleased_beds") / beds,
    );
    let monthly = own.count("month_to_month_units");
    let ways =
        [("those units over all", monthly / units), ("over the occupied ones", monthly / occupied)];
    own.ratio("month_to_month_pct").fits(&RATIO, Firm, &ways);
}

fn rents(scope: Scope<'_, '_>) {
    let own = scope.own;
    let pairs = [
        ("gross_potential_rent_annual", "gross_potential_rent_monthly"),
        ("in_place_rent_annual", "in_place_rent_monthly"),
        ("concessions_annual", "concessions_monthly"),
    ];
    for (annual, monthly) in pairs {
        own.amount(annual).equals(
            &MONTHLY,
            "twelve times the monthly figure",
            own.amount(monthly) * 12.0,
        );
    }
    let (potential, in_place) =
        (own.amount("gross_potential_rent_monthly"), own.amount("in_place_rent_monthly"));
    let loss = own.amount("loss_to_lease_monthly");
    let ways = [
        ("the loss over potential rent", loss / potential),
        ("over the market rent of the let units", loss / (in_place + loss)),
        ("over rent in place", loss / in_place),
    ];
    own.ratio("loss_to_lease_pct").fits(&RATIO, Firm, &ways);
    let net = in_place.less(own.amount("concessions_monthly"));
    own.amount("net_effective_rent_monthly").equals(&ROLL, "rent in place less concessions", net);

    // CC-01 allows 3%, but does not read the template's own name for the roll's figure.
    let (actual, annual) =
        (scope.trailing().amount(GPR), own.amount("gross_potential_rent_annual"));
    let ways = [("the T-12's, which should be within 3% of it,", actual.within(actual * 0.03))];
    annual.only_if(!own.get("gross_potential_rent").is_present()).fits(&REPEATED, Usual, &ways);
}

fn hotel(scope: Scope<'_, '_>) {
    let own = scope.own;
    let (rate, available) = (own.amount("adr"), own.count("available_room_nights"));
    let sold = own.count("occupied_room_nights");
    let ways = [
        ("the daily rate at this occupancy", rate * (sold / available).or(own.ratio("occupancy"))),
        (
            "room revenue over nights available",
            scope.peer("noi_model").amount("income.rooms_revenue") / available,
        ),
    ];
    own.amount("revpar").fits(&RATIO, Firm, &ways);
    let segments = own.rows("segmentation");
    let nights = own.ledger.sum(segments.iter().map(|row| row.count("room_nights")));
    sold.fits(
        &ROLL,
        super::lines::by_coverage(nights, sold),
        &[("the sum of the segments", nights)],
    );
    let revenue =
        own.ledger.sum(segments.iter().map(|row| row.count("room_nights") * row.amount("adr")));
    let average = (revenue / nights).only_if(nights.agrees_with(sold));
    rate.fits(&ROLL, Usual, &[("the segments' average rate", average)]);
}
