//! IRR, equity multiple and NPV, from the DCF's own flows (Format 4.9).

use uwmd_parse::Rule;

use super::dcf::{Dcf, Year};
use super::{REPEATED, alike, rates};
use crate::engine::Force::{Conventional, Firm, Hint, Usual};
use crate::engine::{Expr, Precision, Way};
use crate::scope::{COST, LEVERED_IRR, MULTIPLE};

pub(super) const RETURNS: Rule = Rule::error("AUD-17", "Audit")
    .checks("IRR, equity multiple, NPV and cash return follow from the DCF's own cash flows.")
    .why("These are the figures on which equity is raised, and the standard takes them on trust.")
    .mend("Recompute the return from the equity, the yearly flows and the proceeds of sale.");

/// An outlay and a flow for each year, under one reading of the block.
type Stream<'a> = (&'static str, Vec<Expr<'a>>);

fn stream<'a>(
    label: &'static str,
    outlay: Expr<'a>,
    flows: &[Expr<'a>],
    sale: Expr<'a>,
) -> Stream<'a> {
    let mut stream = [&[-outlay], flows].concat();
    if let Some(last) = stream.last_mut() {
        *last = *last + sale;
    }
    (label, stream)
}

pub(super) fn check(dcf: &Dcf<'_, '_>) {
    let (own, ledger) = (dcf.scope.own, dcf.scope.own.ledger);
    let returns = own.get("returns");
    let (used, assumed) =
        (returns.rate("discount_rate_used"), own.rate("assumptions.discount_rate"));
    used.fits(&REPEATED, Usual, &[("the assumed discount rate", assumed)]);
    alike(own, LEVERED_IRR, Precision::Ratio);
    alike(own, MULTIPLE, Precision::Multiple);
    let Some(years) = held(dcf) else { return };
    let (levered, unlevered) = (levered(dcf, years), unlevered(dcf, years));
    // The rows are before tax, so they cannot give returns after it.
    let is_before_tax = returns.text("tax_basis") != Some("after_tax");
    let force = Firm.when(dcf.is_simple, Usual).when(is_before_tax, Hint);

    let stated = own.ratio(LEVERED_IRR);
    let ways = irr(stated, &levered);
    stated.fits(&RETURNS, force, &ways);
    let is_refuted = force == Firm && ways.iter().all(|way| way.1.number().is_none());
    rates::yearly(stated, &levered[0].1, is_refuted);
    let stated = returns.ratio("unlevered_irr");
    stated.fits(&RETURNS, Usual.when(is_before_tax, Hint), &irr(stated, &unlevered));

    let received = |flows: &[_]| ledger.sum(flows[1..].iter().copied());
    let mut ways: Vec<_> = levered
        .iter()
        .map(|(_, flows)| ("the cash returned over the equity", received(flows) / -flows[0]))
        .collect();
    let side = |is_in| {
        ledger.sum(
            levered[0]
                .1
                .iter()
                .copied()
                .filter(|flow: &Expr<'_>| (flow.number() > Some(0.0)) == is_in),
        )
    };
    ways.push(("counting shortfalls as equity", side(true) / -side(false)));
    own.multiple(MULTIPLE).fits(&RETURNS, force, &ways);

    let operating = ledger.sum(years.iter().map(|year| year.levered));
    let ways = [
        ("the cash returned", received(&levered[0].1)),
        ("without the sale", operating),
        ("without shortfalls", side(true).only_if(operating.is_present())),
    ];
    returns.amount("total_equity_distributions").fits(
        &RETURNS,
        Usual.when(is_before_tax, Hint),
        &ways,
    );
    let count = years.len() as f64;
    let yields = ledger.sum(years.iter().map(|year| year.row.yield_("cash_on_cash_return")));
    let ways = [
        ("the average flow over the equity", operating / count / -levered[0].1[0]),
        ("the average of the years", yields / count),
    ];
    returns.yield_("avg_cash_on_cash").fits(&RETURNS, force, &ways);

    let (stated, rate) = (returns.estimate("npv"), used.or(assumed));
    if stated.is_present() {
        let mut ways: Vec<_> = levered
            .iter()
            .map(|(_, flows)| ("the NPV of the equity's flows", rate.npv(flows)))
            .collect();
        ways.extend(unlevered.iter().map(|(_, flows)| ("the NPV before debt", rate.npv(flows))));
        ways.push((
            "a spreadsheet's NPV, which discounts the outlay too",
            ways[0].1 / (ledger.constant(1.0) + rate),
        ));
        stated.fits(&RETURNS, Conventional.when(is_before_tax, Hint), &ways);
    }
}

fn irr<'a>(stated: Expr<'a>, streams: &[Stream<'a>]) -> Vec<Way<'a>> {
    streams.iter().map(|(label, flows)| (*label, stated.irr(flows))).collect()
}

/// The rows of the hold, if every year has one. There is at least one.
fn held<'d, 'a>(dcf: &'d Dcf<'_, 'a>) -> Option<&'d [Year<'a>]> {
    let start = dcf.years.iter().position(|year| year.number == 1.0)?;
    let count = dcf.years[start..]
        .iter()
        .zip(1_u32..)
        .take_while(|&(year, n)| year.number == f64::from(n) && Some(year.number) <= dcf.hold)
        .count();
    (count > 0 && dcf.hold == Some(count as f64)).then(|| &dcf.years[start..start + count])
}

/// The equity's flows. The first reading is the usual one.
fn levered<'a>(dcf: &Dcf<'_, 'a>, years: &[Year<'a>]) -> Vec<Stream<'a>> {
    let (own, ledger) = (dcf.scope.own, dcf.scope.own.ledger);
    let opening = dcf.year(0.0).map_or(ledger.absent(), |year| year.levered.magnitude());
    let equity = opening.or(years[0].equity).or(dcf.equity());
    let flows: Vec<_> = years.iter().map(|year| year.levered).collect();
    let proceeds = own.amount("exit_analysis.net_proceeds_to_equity");
    let label = "the IRR of the deal's own cash flows";
    let last = flows[flows.len() - 1];
    // A last flow that is more than the year's NOI and most of the proceeds has the sale in it.
    let has_sale = proceeds.number() > Some(0.0)
        && (last * 2.0).exceeds(proceeds)
        && !years[years.len() - 1].noi.exceeds(last);
    let sale = if has_sale { ledger.constant(0.0) } else { proceeds };
    let mut streams = vec![stream(label, equity, &flows, sale)];
    if has_sale {
        streams.push(stream("adding the sale", equity, &flows, proceeds));
    }
    if !dcf.equity().agrees_with(equity) {
        streams.push(stream("the equity at closing", dcf.equity(), &flows, sale));
    }
    if years.iter().any(|year| year.equity.exceeds(years[0].equity)) {
        let before = [years[0]].into_iter().chain(years.iter().copied());
        let net: Vec<_> = years
            .iter()
            .zip(before)
            .map(|(year, before)| year.levered - (year.equity - before.equity))
            .collect();
        streams.push(stream("counting later calls for equity", equity, &net, sale));
    }
    let common = own.amount("exit_analysis.net_proceeds_to_common_equity");
    if common.is_present() {
        let closing = dcf.scope.peer("sources_uses");
        for equity in [super::sources_uses::equity_lines(closing)[1].1, equity] {
            streams.push(stream("the common equity alone", equity, &flows, common));
        }
    }
    streams
}

/// The property's flows, from each of the things that people call its cost.
fn unlevered<'a>(dcf: &Dcf<'_, 'a>, years: &[Year<'a>]) -> Vec<Stream<'a>> {
    let (closing, price) = (dcf.scope.peer("sources_uses"), dcf.scope.price());
    let flows: Vec<_> = years.iter().map(|year| year.unlevered.or(year.noi)).collect();
    let value = dcf.scope.own.estimate("exit_analysis.exit_value_net");
    let has_sale = flows[flows.len() - 1].exceeds(value * 0.5);
    let sale = if has_sale { closing.ledger.constant(0.0) } else { value };
    let opening = dcf.year(0.0).map_or(closing.ledger.absent(), |year| year.unlevered.magnitude());
    let cost = closing.exact(COST);
    let outlays = [
        ("the IRR of the flows on the total cost", opening.or(cost)),
        ("on the price", price),
        ("on the price and closing costs", price + closing.exact("uses.closing_costs")),
        (
            "on the cost less the loan's fee",
            cost - closing.exact("uses.closing_costs.loan_origination_fee"),
        ),
    ];
    outlays.into_iter().map(|(label, outlay)| stream(label, outlay, &flows, sale)).collect()
}
