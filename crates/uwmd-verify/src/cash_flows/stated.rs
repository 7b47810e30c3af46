//! Each stated metric of a series (Format 4.26, Protocol VIII.9.4).

use uwmd_calc::cash_flow::{Metric, Series, moic, total_net, xirr, xnpv};
use uwmd_parse::{Block, Figure, Finding, Rule, Value};

use super::NO_SERIES;
use crate::claims::{NoFigure, Outcomes, caused_by, relate};
use crate::unread;
use crate::values::{entries, number};

pub(super) const DISAGREES: Rule = Rule::error("CF-METRIC-DISAGREES", "Protocol VIII.9.4")
    .checks(
        "A series' stated total, multiple, XNPV and XIRR equal what its flows give: amounts to the \
         cent, the multiple to 4 decimal places and the rate to 6.",
    )
    .why("These are the returns that the deal is sold on, and the flows are the only evidence.")
    .mend("Correct the figure, stating it to its full precision, or correct the flows.");

pub(super) const REFUSED: Rule = Rule::error("CF-PROCEDURE-REFUSES", "Format 4.26")
    .checks("A metric that a series states is one that the standard's procedure can produce.")
    .why("A return is claimed for flows that have no single return, or at an impossible rate.")
    .mend("Check the signs and dates of the flows and any discount rate, or remove the figure.");

pub(super) const UNEVALUABLE: Rule = Rule::warning("CF-UNEVALUABLE", "Format 4.26")
    .checks("A series has all that is needed to recompute each metric that it states.")
    .why("A figure that cannot be recomputed rests on the author's word alone.")
    .mend("Supply what the message names, or remove the figure.");

const OUTCOMES: Outcomes =
    Outcomes { disagrees: DISAGREES, refused: REFUSED, unevaluable: UNEVALUABLE };

/// A block's flows, or the first fault in its rows.
pub(crate) fn sound_series(block: Block<'_>) -> Result<Series, Finding> {
    if let Some(fault) = uwmd_meta::cash::row_findings(block).into_iter().next() {
        return Err(fault);
    }
    Series::read(block.content()).map_err(|e| NO_SERIES.finding(e.message()).at_block(block))
}

/// The finding, if any, on the metric that `block` states as `claim`.
pub(super) fn judge(
    metric: Metric,
    claim: Value<'_>,
    block: Block<'_>,
    series: &Result<Series, Finding>,
) -> Option<Finding> {
    let name = format!("`{}`", metric.id());
    let (flows, day_count) = match series {
        Ok(series) => (series.flows(), series.day_count()),
        Err(fault) => return Some(caused_by(OUTCOMES.open(claim, &name, fault.message()), fault)),
    };
    let compare = |claim, recomputed, working: &dyn Fn() -> String| {
        let finding = OUTCOMES.judge(claim, &name, metric.places(), recomputed, working)?;
        Some(relate(finding, block.content().get("series"), "the flows"))
    };
    let side = |sign: f64| Figure(flows.iter().map(|flow| (flow.amount() * sign).max(0.0)).sum());
    let undefined = |cause: &str| NoFigure::Undefined(cause.to_owned());
    match metric {
        Metric::TotalNet => compare(claim, Ok(total_net(flows)), &|| {
            format!("{} in − {} out", side(1.0), side(-1.0))
        }),
        Metric::Moic => {
            let multiple = moic(flows).ok_or_else(|| undefined("the series has no outflow"));
            compare(claim, multiple, &|| format!("{} in ÷ {} out", side(1.0), side(-1.0)))
        }
        Metric::Xnpv => {
            let rate = number(claim, "rate");
            let Some(((rate, place), value)) = rate.zip(claim.stated("value")) else {
                return Some(OUTCOMES.open(
                    claim,
                    &name,
                    "it needs a numeric `rate` and a `value`",
                ));
            };
            let present_value = xnpv(rate, flows, day_count).map_err(NoFigure::Refused);
            let finding = compare(value, present_value, &|| {
                format!("{} flows discounted at {}, {day_count}", flows.len(), Figure(rate))
            })?;
            Some(finding.with_related(place.location(), "the discount rate"))
        }
        Metric::Xirr => compare(claim, xirr(flows, day_count).map_err(NoFigure::Refused), &|| {
            format!("the rate at which the {} flows are worth zero, {day_count}", flows.len())
        }),
        _ => Some(OUTCOMES.open(claim, &name, "this version cannot recompute it")),
    }
}

/// What `stated_metrics` holds besides the four metrics. The protocol passes over it, but a reader
/// would take it to have been checked.
pub(super) fn unknown_metrics(block: Block<'_>) -> Vec<Finding> {
    const KNOWN: &str = "the metrics are `total_net`, `moic`, `xnpv` and `xirr`";
    let Some(stated) = block.content().stated("stated_metrics") else { return Vec::new() };
    if !stated.is_object() {
        return vec![OUTCOMES.open(stated, "`stated_metrics`", "it is not an object")];
    }
    let unknown = stated.members().filter(|m| Metric::from_id(m.0).is_none() && !m.1.is_null());
    unknown.map(|(name, claim)| OUTCOMES.open(claim, &format!("`{name}`"), KNOWN)).collect()
}

/// What a series states beyond its schema, other than metrics.
pub(super) fn unread_terms(series: Value<'_>) -> impl Iterator<Item = Finding> {
    let rows = entries(series, "series");
    let xnpv = series.at("stated_metrics.xnpv").into_iter();
    unread::members(series, &["day_count", "series", "stated_metrics"])
        .chain(rows.flat_map(|row| unread::members(row, &["date", "amount", "kind"])))
        .chain(xnpv.flat_map(|xnpv| unread::members(xnpv, &["rate", "value"])))
}
