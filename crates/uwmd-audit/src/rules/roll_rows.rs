//! The rows of a rent roll against its totals (Format 4.3).

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use uwmd_parse::{Rule, Severity};

use super::RATIO;
use super::lines::by_coverage;
use super::rent_roll::{OCCUPIED, ROLL};
use crate::engine::Force::{self, Firm, Hint, Partial, Usual};
use crate::engine::{Expr, Part, Way};

pub(super) const REPEATED_ID: Rule = Rule::error("AUD-12", "Audit")
    .checks("No unit is listed twice in a rent roll.")
    .why("A repeated row counts one rent twice.")
    .mend("Remove the repeat, or give each row its own id or building.");

pub(super) fn check<'a>(roll: Part<'a>, units: Expr<'a>, area: Expr<'a>, beds: Expr<'a>) {
    let rows = roll.rows("units");
    // A property that is let by the bed may have a row for each, under its unit's id.
    let is_by_bed = beds.is_present() && units.number() != Some(rows.len() as f64);
    if !is_by_bed {
        repeats(&rows, "unit_id", "building", Severity::Error);
    }
    let rows: Vec<_> = rows.into_iter().map(Unit::read).collect();
    let is_whole = !is_by_bed && unit_rows(roll, &rows, units, area);
    unit_mix(roll, if is_whole { &rows } else { &[] }, units, area);
}

/// Reports each row whose `id` an earlier row has, in the same `place`.
pub(super) fn repeats(rows: &[Part<'_>], id: &str, place: &str, severity: Severity) {
    let mut seen = HashMap::with_capacity(rows.len());
    for row in rows {
        let Some(value) = row.get(id).value.filter(|id| id.as_str() != Some("")) else { continue };
        let key =
            (value.as_str().unwrap_or(value.raw()).trim(), row.get(place).value.map(|it| it.raw()));
        match seen.entry(key) {
            Entry::Vacant(slot) => drop(slot.insert(value)),
            Entry::Occupied(first) => {
                let finding =
                    REPEATED_ID.finding(format!("`{id}` {value} is listed twice")).at(value);
                let first = first.get().location();
                row.ledger.report(
                    finding.with_severity(severity).with_related(first, "listed first here"),
                );
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Unit<'a> {
    kind: Option<&'a str>,
    status: Option<&'a str>,
    area: Expr<'a>,
    rent: Expr<'a>,
    market: Expr<'a>,
    loss: Expr<'a>,
    concession: Expr<'a>,
}

impl<'a> Unit<'a> {
    /// Reads a row, and checks its own arithmetic.
    fn read(row: Part<'a>) -> Self {
        let unit = Self {
            kind: row.text("unit_type"),
            status: row.text("status"),
            area: row.exact("sqft"),
            rent: row.exact("monthly_rent|current_rent"),
            market: row.exact("market_rent"),
            loss: row.exact("loss_to_lease"),
            concession: row.exact("concession_monthly_equiv"),
        };
        let Self { rent, market, area, .. } = unit;
        if unit.is_let() {
            // A formula takes memory on every row, so none is made for a figure that is not stated.
            if unit.loss.is_present() {
                let (loss, gain) = (market - rent, rent - market);
                let ways = [("market rent less rent", loss), ("rent less market rent", gain)];
                unit.loss.fits(&ROLL, Firm, &ways);
            }
            row.exact("net_effective_rent").equals(
                &ROLL,
                "rent less concessions",
                rent.less(unit.concession),
            );
            let stated = row.exact("rent_per_sqft");
            if stated.is_present() {
                let ways = [rent / area, rent * 12.0 / area, market / area];
                stated.fits(&RATIO, Firm, &ways.map(|it| ("the rent over the area", it)));
            }
        }
        unit
    }

    fn is_let(self) -> bool {
        match self.status {
            Some("occupied" | "notice") => true,
            Some("model" | "down" | "admin") => false,
            Some(status) if status.to_ascii_lowercase().starts_with("vacant") => false,
            _ => self.rent.number().is_some_and(|rent| rent > 0.0),
        }
    }
}

/// The sum of a column over the rows that `counts` accepts; absent if one of them lacks it.
fn column<'a>(
    roll: Part<'a>,
    rows: &[Unit<'a>],
    counts: impl Fn(Unit<'a>) -> bool,
    cell: impl Fn(Unit<'a>) -> Expr<'a>,
) -> Expr<'a> {
    roll.ledger.sum(rows.iter().filter(|&&unit| counts(unit)).map(|&unit| cell(unit)))
}

fn tally<'a>(roll: Part<'a>, rows: &[Unit<'a>], counts: impl Fn(Unit<'a>) -> bool) -> Expr<'a> {
    let count = rows.iter().filter(|&&unit| counts(unit)).count();
    roll.ledger.constant(count as f64).only_if(!rows.is_empty())
}

/// Holds the unit rows to the roll's totals, and says whether they are all of the units.
fn unit_rows<'a>(roll: Part<'a>, rows: &[Unit<'a>], units: Expr<'a>, area: Expr<'a>) -> bool {
    if rows.is_empty() {
        return false;
    }
    let listed = tally(roll, rows, |_| true);
    units.fits(&ROLL, by_coverage(listed, units), &[("the number of rows", listed)]);
    let is_whole = units.agrees_with(listed);
    let force = Firm.when(is_whole, Partial(None));
    let is =
        |unit: Unit<'a>, statuses: &[&str]| unit.status.is_some_and(|it| statuses.contains(&it));
    let statuses: [(&str, &[&[&str]]); 5] = [
        (
            OCCUPIED,
            &[&["occupied"], &["occupied", "notice"], &["occupied", "notice", "model", "admin"]],
        ),
        (
            "vacant_units",
            &[&["vacant"], &["vacant", "down"], &["vacant", "down", "model", "admin"]],
        ),
        ("notice_units", &[&["notice"]]),
        ("model_units", &[&["model"], &["model", "admin"]]),
        ("down_units", &[&["down"]]),
    ];
    let known = ["occupied", "vacant", "notice", "model", "down", "admin"];
    for (field, readings) in
        statuses.into_iter().filter(|_| rows.iter().all(|&unit| is(unit, &known)))
    {
        let count = |statuses: &&[&str]| {
            ("the number of such rows", tally(roll, rows, |unit| is(unit, statuses)))
        };
        roll.count(field).fits(&ROLL, force, &readings.iter().map(count).collect::<Vec<_>>());
    }

    let all = |cell: fn(Unit<'a>) -> Expr<'a>| column(roll, rows, |_| true, cell);
    let stated =
        |cell: fn(Unit<'a>) -> Expr<'a>| column(roll, rows, |unit| cell(unit).is_present(), cell);
    let in_place = [
        ("the sum of the rents", column(roll, rows, Unit::is_let, |unit| unit.rent)),
        ("the rents of all rows", stated(|unit| unit.rent)),
    ];
    let in_place = in_place.map(|(label, sum)| (label, sum.only_if(in_place[0].1.is_present())));
    let potential = [
        ("the sum of the market rents", all(|unit| unit.market)),
        (
            "rents in place and vacant units at market",
            all(|unit| if unit.is_let() { unit.rent } else { unit.market.or(unit.rent) }),
        ),
    ];
    // Without market rents, what the potential rent is made of is not known.
    let known = force.when(potential[0].1.is_present(), Hint);
    monthly(roll, "in_place_rent_monthly", "in_place_rent_annual", force, &in_place);
    monthly(roll, "gross_potential_rent_monthly", "gross_potential_rent_annual", known, &potential);
    monthly(
        roll,
        "concessions_monthly",
        "concessions_annual",
        Usual.when(is_whole, Hint),
        &[("the sum of the concessions", stated(|unit| unit.concession))],
    );
    let loss = roll.amount("loss_to_lease_monthly");
    let counts = |unit: Unit<'a>| loss.is_present() && unit.is_let();
    let gap = column(roll, rows, counts, |unit| unit.loss.or(unit.market - unit.rent));
    let ways = [
        ("the sum of the rows' losses", gap),
        ("the other sign", -gap),
        ("counting vacant units", potential[0].1 - in_place[0].1),
    ];
    loss.fits(&ROLL, Firm.when(is_whole, Hint), &ways);
    area.fits(
        &ROLL,
        Usual.when(is_whole, Hint),
        &[("the sum of the units' areas", all(|unit| unit.area))],
    );
    is_whole
}

/// Holds a monthly total to `ways`; or the annual one, if only that is stated.
fn monthly<'a>(roll: Part<'a>, monthly: &str, annual: &str, force: Force, ways: &[Way<'a>]) {
    let stated = roll.amount(monthly);
    stated.fits(&ROLL, force, ways);
    if !stated.is_present() {
        let ways: Vec<_> = ways.iter().map(|&(label, sum)| (label, sum * 12.0)).collect();
        roll.amount(annual).fits(&ROLL, force, &ways);
    }
}

/// A summary by unit type, against the totals and against `units`, if those are all listed.
fn unit_mix<'a>(roll: Part<'a>, units: &[Unit<'a>], total: Expr<'a>, area: Expr<'a>) {
    let (mix, ledger) = (roll.rows("unit_mix_summary|unit_mix|site_mix_summary"), roll.ledger);
    let sum = |cell: &dyn Fn(Part<'a>) -> Expr<'a>| ledger.sum(mix.iter().map(|&row| cell(row)));
    let listed = sum(&|row| row.count("count|units"));
    total.fits(&ROLL, by_coverage(listed, total), &[("the sum of the mix", listed)]);
    let is_whole = total.agrees_with(listed);
    for (field, cell) in
        [(OCCUPIED, "occupied_units"), ("total_beds", "beds"), ("occupied_beds", "occupied_beds")]
    {
        roll.count(field).fits(
            &ROLL,
            Firm.when(is_whole, Hint),
            &[("the sum of the mix", sum(&|row| row.count(cell)))],
        );
    }
    let weighted = |cell| sum(&|row| row.count("count|units") * row.amount(cell));
    let force = Usual.when(is_whole && units.is_empty(), Hint);
    area.fits(
        &ROLL,
        force,
        &[("the area of the mix", sum(&|row| row.exact("nrsf")).or(weighted("avg_sqft")))],
    );
    if units.is_empty() {
        let (market, in_place) = (weighted("avg_rent_market"), weighted("avg_rent_inplace"));
        let let_rents = sum(&|row| {
            row.count("count") * row.ratio("occupancy_pct") * row.amount("avg_rent_inplace")
        });
        let vacant_at_market = sum(&|row| {
            row.count("count")
                * (ledger.constant(1.0) - row.ratio("occupancy_pct"))
                * row.amount("avg_rent_market")
        });
        let ways = [
            ("the mix at market rents", market),
            ("at rents in place", in_place),
            ("vacant units at market", let_rents + vacant_at_market),
        ];
        roll.amount("gross_potential_rent_monthly").fits(
            &ROLL,
            force.when(market.is_present(), Hint),
            &ways,
        );
        let ways = [
            ("the mix at its occupancy", let_rents),
            ("fully let", in_place.only_if(let_rents.is_present())),
        ];
        roll.amount("in_place_rent_monthly").fits(&ROLL, force, &ways);
    }

    let mut by_kind: HashMap<_, Vec<_>> = HashMap::new();
    for &unit in units.iter().filter(|_| !mix.is_empty()) {
        by_kind.entry(unit.kind).or_default().push(unit);
    }
    // Rows of the mix that share a type divide its units in a way that is not stated.
    let mut kinds = HashSet::new();
    for kind in mix.iter().map(|row| row.text("unit_type")).filter(|&kind| !kinds.insert(kind)) {
        by_kind.remove(&kind);
    }
    for row in &mix {
        let count = row.count("count|units");
        row.ratio("pct_of_total").fits(&RATIO, Usual, &[("its units over all", count / total)]);
        let (market, rent) = (row.amount("avg_rent_market"), row.amount("avg_rent_inplace"));
        row.amount("loss_to_lease_avg").fits(
            &ROLL,
            Usual,
            &[("market rent less rent", market - rent), ("rent less market rent", rent - market)],
        );
        let Some(units) = row.text("unit_type").and_then(|kind| by_kind.remove(&Some(kind))) else {
            continue;
        };
        let (all, occupied) = (tally(roll, &units, |_| true), tally(roll, &units, Unit::is_let));
        count.equals(&ROLL, "the number of such rows", all);
        let label = "the average of its rows";
        row.amount("avg_sqft").equals(
            &ROLL,
            label,
            column(roll, &units, |_| true, |unit| unit.area) / all,
        );
        market.equals(&ROLL, label, column(roll, &units, |_| true, |unit| unit.market) / all);
        let rents = column(roll, &units, Unit::is_let, |unit| unit.rent);
        let filled = column(
            roll,
            &units,
            |_| true,
            |unit| if unit.is_let() { unit.rent } else { unit.market },
        );
        rent.fits(
            &ROLL,
            Firm,
            &[(label, rents / occupied), (label, rents / all), (label, filled / all)],
        );
        let staying = tally(roll, &units, |unit| unit.is_let() && unit.status != Some("notice"));
        row.ratio("occupancy_pct").fits(
            &ROLL,
            Firm,
            &[
                ("the share of its rows that are let", occupied / all),
                ("without those on notice", staying / all),
            ],
        );
    }
}
