//! Rates of return that the standard's solver refuses (Protocol VIII.3 and VIII.9.3).

use uwmd_calc::CalcError;
use uwmd_calc::cash_flow::{Series, xirr};
use uwmd_calc::numerics::irr;
use uwmd_parse::{Figure, Finding, Rule, Severity, Value};

use crate::engine::{Expr, Ledger, Part, Precision};
use crate::roots::rates_of_return;
use crate::scope::Scope;

pub(super) const RATES: Rule = Rule::warning("AUD-24", "Audit")
    .checks("Flows with a stated rate of return have just one, and the standard's solver finds it.")
    .why(
        "The solver refuses a very long series, and one whose late outflow gives it a second rate.",
    )
    .mend("Move a small last outflow into the flow before it, or judge these flows by their NPV.");

/// A `cash_flow_series` block that states its `xirr`.
pub(super) fn dated(scope: Scope<'_, '_>) {
    let own = scope.own;
    let stated = own.ratio("stated_metrics.xirr");
    let (Some(content), Some(list), true) =
        (own.value, own.get("series").value, stated.is_present())
    else {
        return;
    };
    let Ok(series) = Series::read(content) else { return };
    let (flows, day_count) = (series.flows(), series.day_count());
    if let (Err(refusal), Some(first)) = (xirr(flows, day_count), flows.first()) {
        let timed = flows
            .iter()
            .map(|flow| (day_count.year_fraction(first.date(), flow.date()), flow.amount()));
        own.ledger.report(explain(stated, &rates_of_return(timed), Some(refusal)).at(list));
    }
}

/// The yearly flows behind a stated IRR. It `is_refuted` if they are known to be its flows, and
/// have no rate however they are read.
pub(super) fn yearly<'a>(stated: Expr<'a>, flows: &[Expr<'a>], is_refuted: bool) {
    let amounts: Option<Vec<_>> = flows.iter().map(|flow| flow.number()).collect();
    let (Some(place), Some(amounts)) = (stated.value(), amounts) else { return };
    let rates = rates_of_return((0_u32..).map(f64::from).zip(amounts.iter().copied()));
    let is_total_loss = rates.is_empty() && stated.number() == Some(-1.0);
    if rates.len() != 1 && !is_total_loss {
        let finding = explain(stated, &rates, irr(&amounts).err()).at(place);
        let severity = if is_refuted { Severity::Error } else { Severity::Warning };
        stated.ledger.report(finding.with_severity(severity));
    }
}

/// An `AUD-24` finding at a `stated` rate that the standard's solver has refused to confirm: what
/// the rates of `flows` really are. Flows are as [`rates_of_return`] takes them.
pub fn explain_refusal(
    stated: Value<'_>,
    flows: impl IntoIterator<Item = (f64, f64)>,
    refusal: CalcError,
) -> Finding {
    let ledger = Ledger::default();
    let figure = Part { ledger: &ledger, value: Some(stated) }.figure(Precision::Ratio);
    explain(figure, &rates_of_return(flows), Some(refusal)).at(stated)
}

fn explain(stated: Expr<'_>, rates: &[f64], refusal: Option<CalcError>) -> Finding {
    let shown: Vec<_> = rates.iter().map(|rate| format!("{:.4}%", Figure(rate * 100.0))).collect();
    let mut message = match shown.as_slice() {
        [] => "these flows have no rate of return".to_owned(),
        [only] => format!("these flows have one rate of return, {only}"),
        [rest @ .., last] => format!(
            "these flows have {} rates of return, {} and {last}",
            shown.len(),
            rest.join(", ")
        ),
    };
    if !rates.is_empty() {
        let is_one = rates.iter().any(|&rate| stated.agrees_with(stated.ledger.constant(rate)));
        message += match (is_one, rates.len()) {
            (true, 1) => ", as stated",
            (true, _) => ", of which one is stated",
            (false, 1) => ", which is not the stated one",
            (false, _) => ", and the stated one is none of them",
        };
    }
    if let Some(refusal) = refusal {
        message += &format!("; the standard's solver refuses them, as {}", refusal.message());
    }
    RATES.finding(message)
}
