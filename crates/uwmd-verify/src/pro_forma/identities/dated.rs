//! The four returns of a dated stream (RFC 0092 4b; Protocol VIII.9).

use std::collections::HashMap;

use uwmd_calc::cash_flow::{DayCount, Metric, Series, moic, total_net, xirr, xnpv};
use uwmd_parse::{Block, Figure};

use super::{Identity, Recomputed, Run};
use crate::cash_flows::sound_series;
use crate::pro_forma::reason::{Admitted, Obstacle, Reason};

pub(super) const ALL: &[Identity] = &[
    identity(Metric::TotalNet, &["/stated_metrics/total_net"], |r, s| {
        recompute(r, s, Metric::TotalNet)
    }),
    identity(Metric::Moic, &["/stated_metrics/moic"], |r, s| recompute(r, s, Metric::Moic)),
    Identity {
        roles: &["anchor", "rate"],
        ..identity(Metric::Xnpv, &["/stated_metrics/xnpv/value"], |r, s| {
            recompute(r, s, Metric::Xnpv)
        })
    },
    identity(Metric::Xirr, &["/stated_metrics/xirr"], |r, s| recompute(r, s, Metric::Xirr)),
];

const fn identity(
    metric: Metric,
    homes: &'static [&'static str],
    recompute: super::Recompute,
) -> Identity {
    Identity {
        id: metric.id(),
        unit: metric.unit(),
        subject: ("stream", "cash_flow_series"),
        roles: &["anchor"],
        selectors: &[],
        homes,
        disagrees: Some("CF-METRIC-DISAGREES"),
        recompute,
    }
}

/// By block: its flows, and each figure by identity and the bits of the rate.
pub(super) type Streams =
    HashMap<usize, Admitted<(Series, HashMap<(&'static str, u64), Admitted<f64>>)>>;

fn recompute<'a>(run: &mut Run<'_, 'a>, stream: Block<'a>, metric: Metric) -> Admitted<Recomputed> {
    admit_declarations(run, stream, metric)?;
    let rate = if metric == Metric::Xnpv { Some(discount_rate(run, stream)?) } else { None };
    run.read(stream, "/series");
    let read = run.snapshot.workings.streams.entry(stream.ordinal());
    let read = read.or_insert_with(|| Ok((dated_flows(stream)?, HashMap::new())));
    let (series, figures) = read.as_mut().map_err(|obstacle| obstacle.clone())?;
    let figure = figures.entry((metric.id(), rate.unwrap_or_default().to_bits()));
    let figure = figure.or_insert_with(|| figure_of(metric, series, rate, stream)).clone();
    if figure.as_ref().is_err_and(|obstacle| obstacle.reason.is_failure()) {
        run.outcome.native_code = Some("CF-PROCEDURE-REFUSES");
    }
    let rate = rate.map(|rate| format!(" at {}", Figure(rate))).unwrap_or_default();
    let working = format!("{} of {} dated flows{rate}", metric.id(), series.flows().len());
    Ok(Recomputed { figure: figure?, places: metric.places(), working })
}

fn admit_declarations<'a>(
    run: &mut Run<'_, 'a>,
    stream: Block<'a>,
    metric: Metric,
) -> Admitted<()> {
    let conventions = &run.relationship.conventions;
    conventions.require("cash_flow_timing", "dated", run.origin())?;
    if metric == Metric::Xirr {
        conventions.require("irr_frequency", "xirr", run.origin())?;
    }
    if run.origin().get("currency").is_some() {
        run.admit_currency(Reason::CurrencyMismatch)?;
    }
    match run.relationship.input("anchor") {
        Some(anchor) if anchor.place.id != run.snapshot.within(stream, "/series/0/date").id => {
            let cause = "`anchor` must be the date of the stream's first row";
            Err(Reason::InvalidBinding.at(anchor.origin.value, cause))
        }
        _ => Ok(()),
    }
}

/// A stream's own XNPV is at the rate that is written beside it.
fn discount_rate<'a>(run: &mut Run<'_, 'a>, stream: Block<'a>) -> Admitted<f64> {
    let rate = run.number(run.binding("rate")?)?;
    let beside = run.snapshot.within(stream, "/stated_metrics/xnpv/rate").value;
    match beside.filter(|_| run.identity.has_home(&run.relationship.target.address)) {
        Some(own) if own.as_f64() != Some(rate) => {
            let cause = format!("it is stated at the rate {own}, but bound to {}", Figure(rate));
            Err(Reason::ContextMismatch.at(own, cause))
        }
        _ => Ok(rate),
    }
}

/// The default day count of a series does not serve here: the stream must name it.
fn dated_flows(stream: Block<'_>) -> Admitted<Series> {
    const CAUSE: &str = "the stream's `day_count` must be written as `actual/365f`";
    let content = stream.content();
    let day_count =
        content.stated("day_count").ok_or_else(|| Reason::MissingConvention.at(content, CAUSE))?;
    if day_count.as_str().and_then(DayCount::from_id) != Some(DayCount::Actual365Fixed) {
        return Err(Reason::UnsupportedConvention.at(day_count, CAUSE));
    }
    sound_series(stream).map_err(|fault| Obstacle::of_fault(&fault, content))
}

fn figure_of(
    metric: Metric,
    series: &Series,
    rate: Option<f64>,
    stream: Block<'_>,
) -> Admitted<f64> {
    let (flows, day_count, content) = (series.flows(), series.day_count(), stream.content());
    match (metric, rate) {
        (_, Some(rate)) => xnpv(rate, flows, day_count),
        (Metric::Xirr, _) => xirr(flows, day_count),
        (Metric::Moic, _) => {
            return moic(flows)
                .ok_or_else(|| Reason::InvalidInput.at(content, "the stream has no outflow"));
        }
        _ => Ok(total_net(flows)),
    }
    .map_err(|error| Reason::ProcedureRefuses.at(content, error.message()))
}
