//! The sale at the end of the hold (Format 4.9).

use uwmd_parse::Rule;

use super::dcf::Dcf;
use super::loan::BALANCE;
use super::sizes::per_size;
use super::{RATIO, REPEATED, valuation};
use crate::engine::Force::{Conventional, Firm, Hint, Usual};
use crate::engine::{Expr, Part, Way};

pub(super) const EXIT: Rule = Rule::error("AUD-16", "Audit")
    .checks(
        "The exit value follows from NOI and the exit cap rate, and the proceeds from the value.",
    )
    .why("The sale is most of the return, and what repays the loan.")
    .mend("Recompute the sale line by line, and then the returns.");

pub(super) const EXIT_CAP: &str =
    "exit_analysis.exit_cap_rate|exit_analysis.cap_rate|assumptions.exit_cap_rate|exit_cap_rate";

pub(super) fn check(dcf: &Dcf<'_, '_>) {
    let (scope, own) = (dcf.scope, dcf.scope.own);
    let (sale, assumptions) = (own.get("exit_analysis"), own.get("assumptions"));
    let (cap, assumed) = (own.rate(EXIT_CAP), own.rate("assumptions.exit_cap_rate|exit_cap_rate"));
    cap.equals(&REPEATED, "the assumed exit cap rate", assumed);
    let valued = scope.peer("valuation").rate("exit_cap_rate|exit_cap_rate_assumption");
    valued.fits(&REPEATED, Usual, &[("the DCF's exit cap rate", cap)]);
    let going_in = assumptions.yield_("going_in_cap_rate");
    let [underwritten, trailing] = valuation::cap_rates(scope, scope.price());
    let first_year = dcf.year(1.0).map_or(own.ledger.absent(), |year| year.noi) / scope.price();
    going_in.fits(
        &RATIO,
        Usual,
        &[underwritten, trailing, ("the first year's NOI over it", first_year)],
    );
    let spread = (assumed.or(cap) - going_in.or(underwritten.1)) * 10_000.0;
    let stated = assumptions.amount("exit_cap_spread_over_going_in_bps");
    stated.fits(&EXIT, Usual, &[("the exit cap rate less the going-in one", spread)]);
    let year = sale.count("exit_year");
    let hold = own.count("hold_period_years|assumptions.hold_period_years");
    year.only_if(year.number() < Some(1000.0)).fits(&REPEATED, Usual, &[("the hold period", hold)]);

    let gross = value(dcf, sale, cap);
    let (costs, net) = (sale.amount("disposition_costs"), sale.estimate("exit_value_net"));
    let rate = assumptions.rate("disposition_costs_pct");
    costs.fits(
        &EXIT,
        Usual,
        &[("the value at the assumed rate", gross * rate), ("the other sign", -(gross * rate))],
    );
    let force = Firm.when(costs.is_present(), Usual);
    net.fits(
        &EXIT,
        force,
        &[("the value less the costs of sale", gross.less(costs.or(gross * rate)))],
    );
    let (owed, proceeds) =
        (sale.estimate("loan_balance_at_exit"), sale.amount("net_proceeds_to_equity"));
    proceeds.equals(&EXIT, "the net value less the debt", net.or(gross.less(costs)).less(owed));
    let common = proceeds.less(sale.amount("preferred_equity_redemption_at_exit"));
    sale.amount("net_proceeds_to_common_equity").equals(
        &EXIT,
        "the proceeds less the preferred equity",
        common,
    );
    per_size(scope, sale, &[("exit_value", gross), ("exit_value", net)]);
    balance(dcf, owed);
}

/// Checks the NOI that is capitalized and the gross value, and gives the latter.
fn value<'a>(dcf: &Dcf<'_, 'a>, sale: Part<'a>, cap: Expr<'a>) -> Expr<'a> {
    let (stated, gross) = (sale.amount("exit_noi"), sale.estimate("exit_value_gross"));
    let growth =
        dcf.scope.own.rate("assumptions.revenue_growth_rate|assumptions.annual_rent_growth");
    let years = exit_years(dcf, growth);
    // The next buyer's tax changes the NOI by an amount that the block does not state.
    let force = Usual.when(!sale.get("terminal_tax").is_present(), Hint);
    stated.fits(&EXIT, force.when(growth.is_present(), Hint), &years);
    // A deal may state the last year's NOI and capitalize the next one's.
    let is_last_years =
        years.get(1).is_none_or(|last| !last.1.is_present() || stated.agrees_with(last.1));
    let mut incomes = vec![("the exit NOI over the cap rate", stated)];
    if is_last_years || !stated.is_present() {
        incomes.push(("that NOI a year on", stated.grown(growth)));
        incomes.extend(years);
    }
    let tax = sale.amount("terminal_tax.indicated_tax");
    let paid = dcf.scope.peer("noi_model").amount("expenses.real_estate_taxes");
    incomes.extend([
        ("after the next buyer's tax", stated - tax),
        ("after the rise in tax", stated - (tax - paid)),
    ]);
    let ways: Vec<_> = incomes.into_iter().map(|(label, noi)| (label, noi / cap)).collect();
    // Deductions may go unstated. With every year's NOI known, nothing unstated adds to a price.
    let is_above = ways.iter().all(|way| !way.1.is_present() || gross.exceeds(way.1));
    let is_known = growth.is_present() || !is_last_years;
    let force = Conventional.when(is_above && is_known, Usual).when(stated.is_present(), force);
    gross.fits(&EXIT, force, &ways);
    gross
}

/// The years whose NOI may set the price. The second is the last of the hold.
fn exit_years<'a>(dcf: &Dcf<'_, 'a>, growth: Expr<'a>) -> Vec<Way<'a>> {
    let Some(last) = dcf.hold.and_then(|hold| dcf.year(hold)) else { return Vec::new() };
    let noi_of = |number| dcf.year(number).map_or(last.noi.only_if(false), |year| year.noi);
    let costs = dcf.scope.own.rate("assumptions.expense_growth_rate");
    let forward = noi_of(last.number + 1.0).or(last.egi.grown(growth).less(last.opex.grown(costs)));
    let before = noi_of(last.number - 1.0);
    vec![
        ("the NOI of the year after the sale", forward),
        ("the last year's NOI", last.noi),
        ("the last year's NOI at the growth of income", last.noi.grown(growth)),
        ("the last year's NOI at its last growth", last.noi * (last.noi / before)),
    ]
}

fn balance<'a>(dcf: &Dcf<'_, 'a>, owed: Expr<'a>) {
    let Some(hold) = dcf.hold.filter(|_| owed.number() > Some(0.0)) else { return };
    let last = dcf.year(hold).map(|year| year.row.estimate("loan_balance_eoy"));
    match last.filter(|balance| balance.number() > Some(0.0)) {
        Some(last) => owed.fits(
            &BALANCE,
            Firm.when(dcf.is_simple, Hint),
            &[("the last year's balance", last)],
        ),
        None => {
            let force = dcf.loan.force(hold * 12.0, Conventional.when(dcf.is_simple, Hint));
            owed.fits(&BALANCE, force, &dcf.loan.balances(hold * 12.0));
        }
    }
}
