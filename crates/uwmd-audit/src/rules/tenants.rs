//! The leases of a commercial rent roll, and the schedule of expirations (Format 4.3).

use uwmd_parse::Severity;

use super::RATIO;
use super::lines::by_coverage;
use super::rent_roll::{LEASED, ROLL};
use super::roll_rows::repeats;
use crate::engine::Force::{Conventional, Firm, Hint, Partial, Usual};
use crate::engine::{Expr, Part};

pub(super) fn check<'a>(roll: Part<'a>, area: Expr<'a>) {
    expirations(roll, area);
    let (rows, ledger) = (roll.rows("tenants"), roll.ledger);
    // One tenant may rent several suites.
    repeats(&rows, "tenant_id", "suite", Severity::Warning);
    let space = |row: &Part<'a>| row.exact("nra_sqft|leased_sf");
    let rent = |row: &Part<'a>| row.amount("base_rent_annual|annual_base_rent");
    for row in &rows {
        let stated = row.exact("base_rent_per_sqft|rent_psf");
        stated.fits(
            &RATIO,
            Firm,
            &[
                ("the rent over the area", rent(row) / space(row)),
                ("a month's", rent(row) / space(row) / 12.0),
            ],
        );
        row.ratio("pct_of_nra").equals(&RATIO, "its area over the whole", space(row) / area);
    }
    let is_let = |row: &&Part<'a>| row.text("status") != Some("vacant");
    let is_paying = |row: &&Part<'a>| is_let(row) && row.text("status") != Some("pending");
    let is_open = |row: &&Part<'a>| is_paying(row) && row.text("status") != Some("dark");
    let spaces = [
        ("the sum of the tenants' areas", ledger.sum(rows.iter().filter(is_let).map(space))),
        ("without pending leases", ledger.sum(rows.iter().filter(is_paying).map(space))),
        ("without dark space", ledger.sum(rows.iter().filter(is_open).map(space))),
    ];
    let (leased, listed) = (roll.exact(LEASED), spaces[0].1);
    leased.fits(&ROLL, by_coverage(listed, leased), &spaces);
    area.only_if(!leased.is_present()).fits(&ROLL, Partial(None), &spaces[..1]);
    let is_whole = spaces.iter().any(|way| leased.or(area).agrees_with(way.1));
    let rents = [
        ("the sum of the tenants' rents", ledger.sum(rows.iter().filter(is_let).map(rent))),
        ("without pending leases", ledger.sum(rows.iter().filter(is_paying).map(rent))),
    ];
    let in_place = roll.amount("in_place_rent_annual");
    in_place.fits(&ROLL, Conventional.when(is_whole, Partial(None)), &rents);
    let total = in_place.or(rents[0].1.only_if(is_whole));
    let ways = [
        ("rent over the leased area", total / leased.or(listed.only_if(is_whole))),
        ("over the whole area", total / area),
    ];
    roll.exact("in_place_rent_per_sqft|weighted_avg_rent_psf").fits(
        &RATIO,
        Firm.when(ways[0].1.is_present(), Hint),
        &ways,
    );
}

fn expirations<'a>(roll: Part<'a>, area: Expr<'a>) {
    for row in roll.rows("lease_expiration_schedule") {
        let expiring = row.exact("expiring_sf");
        let ways = [
            ("its area over the whole", expiring / area),
            ("over the leased area", expiring / roll.exact(LEASED)),
        ];
        row.ratio("expiring_pct_of_nra").fits(&RATIO, Firm, &ways);
        let rent = row.amount("expiring_rent_monthly");
        let totals = [
            ("its rent over the rent in place", "in_place_rent_monthly"),
            ("over potential rent", "gross_potential_rent_monthly"),
        ];
        row.ratio("pct_of_total_income").fits(
            &RATIO,
            Usual,
            &totals.map(|(label, total)| (label, rent / roll.amount(total))),
        );
    }
}
