//! The headline figures of a waterfall (Protocol VIII.10, steps 4 to 6).

use uwmd_calc::cash_flow::Metric;
use uwmd_calc::waterfall::{Account, Payment};
use uwmd_parse::Finding;

use super::{OUTCOMES, Run, tier_name};
use crate::claims::{CENTS, NoFigure, money, relate};

/// Compares each number in `stated_outcomes`.
pub(super) fn compare(run: &mut Run<'_>) {
    party(run, "lp", |run| &run.allocation.parties().lp, |payment| payment.amounts.lp);
    party(run, "gp", |run| &run.allocation.parties().gp, |payment| payment.amounts.gp);
    let promote = |run: &Run<'_>| Ok(run.allocation.promote());
    figure(run, "promote_total", "the promote", CENTS, promote, |run| {
        by_tier(run, |payment| payment.amounts.gp, &["catch_up", "split"])
    });
    let profit = |run: &Run<'_>| Ok(run.allocation.profit());
    figure(run, "profit_total", "the profit", CENTS, profit, |run| {
        let (out, paid_in) = (both(run, Account::distributions), both(run, Account::contributions));
        format!("{} distributed − {} contributed", money(out), money(paid_in))
    });
    figure(run, "clawback_amount", "the clawback", CENTS, clawback, |run| {
        let promote = money(run.allocation.promote());
        format!("the LP's shortfall, up to the promote of {promote}, less any allowance for tax")
    });
}

/// The audit's account of each stated XIRR that the solver refuses, if the party put capital in.
pub(super) fn real_rates(run: &Run<'_>) -> Vec<Finding> {
    let parties = run.allocation.parties();
    let explain = |(path, party): (&str, &Account)| {
        let stated = run.waterfall.content().at(path).filter(|it| it.as_f64().is_some())?;
        let refusal = party.xirr().err().filter(|_| party.contributions() > 0.0)?;
        Some(uwmd_audit::explain_refusal(stated, party.flows(), refusal))
    };
    let claims =
        [("stated_outcomes.lp.xirr", &parties.lp), ("stated_outcomes.gp.xirr", &parties.gp)];
    claims.into_iter().filter_map(explain).collect()
}

fn party(
    run: &mut Run<'_>,
    id: &str,
    account: for<'r> fn(&'r Run<'_>) -> &'r Account,
    share: fn(&Payment) -> f64,
) {
    const EVERY_TIER: &[&str] = &["return_of_capital", "preferred_return", "catch_up", "split"];
    let who = id.to_uppercase();
    let mut check =
        |member, noun, places, value: fn(&Account) -> _, working: &dyn Fn(&Run) -> _| {
            let (path, name) = (format!("{id}.{member}"), format!("the {who}'s {noun}"));
            figure(run, &path, &name, places, |run| value(account(run)), working);
        };
    check("contributions", "capital", CENTS, |party| Ok(party.contributions()), &|run| {
        format!("its share of {} called", money(both(run, Account::contributions)))
    });
    check("distributions", "total received", CENTS, |party| Ok(party.distributions()), &|run| {
        by_tier(run, share, EVERY_TIER)
    });
    let moic =
        |party: &Account| party.moic().ok_or(NoFigure::Undefined("it put no capital in".into()));
    check("moic", "multiple", Metric::Moic.places(), moic, &|run| {
        format!("{} ÷ {}", money(account(run).distributions()), money(account(run).contributions()))
    });
    let xirr = |party: &Account| party.xirr().map_err(NoFigure::Refused);
    check("xirr", "XIRR", Metric::Xirr.places(), xirr, &|_| {
        format!("the rate at which what the {who} pays in and receives is worth zero")
    });
}

/// Compares the number at `path` in `stated_outcomes`, if there is one. Anything else there is
/// reported as unreadable with the other WF-16 faults.
fn figure(
    run: &mut Run<'_>,
    path: &str,
    name: &str,
    places: i32,
    recompute: impl FnOnce(&Run<'_>) -> Result<f64, NoFigure>,
    working: impl FnOnce(&Run<'_>) -> String,
) {
    let content = run.waterfall.content();
    let claim = content.get("stated_outcomes").and_then(|outcomes| outcomes.at(path));
    let Some(claim) = claim.filter(|claim| claim.as_f64().is_some()) else { return };
    let finding = OUTCOMES.judge(claim, name, places, recompute(run), || working(run));
    let terms = if path == "clawback_amount" { "clawback" } else { "tiers" };
    run.figures += 1;
    run.findings.extend(finding.map(|finding| relate(finding, content.get(terms), "the terms")));
}

fn clawback(run: &Run<'_>) -> Result<f64, NoFigure> {
    let cause = match run.waterfall.content().stated("clawback") {
        Some(_) => "its provision is unsound",
        None => "the waterfall has no `clawback` provision",
    };
    run.allocation.clawback().ok_or_else(|| NoFigure::Undefined(cause.to_owned()))
}

fn both(run: &Run<'_>, figure: fn(&Account) -> f64) -> f64 {
    figure(&run.allocation.parties().lp) + figure(&run.allocation.parties().gp)
}

/// What a party has from each tier of these `types`, as a sum to read.
fn by_tier(run: &Run<'_>, share: fn(&Payment) -> f64, types: &[&str]) -> String {
    let mut totals: Vec<_> = run.tiers().map(|tier| (tier, 0.0)).collect();
    for payment in run.allocation.payments() {
        if let Some((_, total)) = totals.get_mut(payment.tier) {
            *total += share(payment);
        }
    }
    totals.retain(|(tier, _)| types.iter().any(|&kind| tier.str_at("type") == Some(kind)));
    let terms =
        totals.into_iter().map(|(tier, total)| format!("{} {}", tier_name(tier), money(total)));
    terms.collect::<Vec<_>>().join(" + ")
}
