//! The arithmetic of a lease-up schedule that the standard's verifier leaves out (Format 4.25).

use super::dcf::PROJECTION;
use super::{RATIO, REPEATED};
use crate::engine::Force::{Hint, Usual};
use crate::scope::{AREA, EGI, Scope};

pub(super) fn check(scope: Scope<'_, '_>) {
    let (own, one) = (scope.own, scope.own.ledger.constant(1.0));
    let (rows, area) = (own.rows("schedule"), scope.peer("property").exact(AREA));
    let periods = match own.text("period_granularity") {
        Some("monthly") => 12.0,
        Some("quarterly") => 4.0,
        _ => return,
    };
    let mut rents = Vec::with_capacity(rows.len());
    let mut before = own.ledger.absent();
    for row in rows {
        let occupied = row.exact("occupied_sf");
        row.ratio("vacancy_rate").fits(
            &RATIO,
            Usual,
            &[("the area that is not occupied", one - occupied / area)],
        );
        let rate = row.exact("in_place_rent_psf") / periods;
        let ways = [
            ("the occupied area at the rent in place", occupied * rate),
            ("the period's average area", (before + occupied) / 2.0 * rate),
            ("the area at its start", before * rate),
        ];
        rents.push((row.amount("rent_revenue"), ways));
        before = occupied;
    }
    // Revenue may hold more than rent. If most periods show that it does not, all should.
    let plain = rents.iter().filter(|(stated, ways)| stated.agrees_with(ways[0].1)).count();
    let force = Usual.when(plain * 2 > rents.len(), Hint);
    rents.iter().for_each(|(stated, ways)| stated.fits(&PROJECTION, force, ways));

    // CC-15 holds the stabilized NOI to the model's within 2%; its income gets the same room.
    let (stated, modeled) =
        (own.amount("stabilized_summary.annualized_egi"), scope.peer("noi_model").amount(EGI));
    let ways =
        [("the model's income, which should be within 2% of it,", modeled.within(modeled * 0.02))];
    stated.fits(&REPEATED, Usual, &ways);
}
