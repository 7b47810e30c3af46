//! Figures that a reader takes for stated metrics, but that the standard passes over.

use std::collections::BTreeMap;

use uwmd_calc::metrics::{self, Metric};
use uwmd_parse::{AssetClass, Document, Finding, Rule, Value};

use super::homes::{self, Home};
use super::statement::UNVERIFIABLE;

pub(super) const NOT_A_NUMBER: Rule = Rule::warning("METRIC-03", "Protocol II.2")
    .checks("A figure in the place of a metric is a plain number.")
    .why("The standard checks only numbers, so a DSCR of \"1.45x\" would be read but never tested.")
    .mend("Write the figure as a number, without quotes or a unit; a rate as a fraction.");

/// A warning for each claim that is no statement.
pub(super) fn findings(deal: &Document) -> Vec<Finding> {
    match deal.asset_class() {
        Some(class) => metrics::of(class).flat_map(|metric| not_numbers(deal, metric)).collect(),
        None => foreign(deal).map(|(metric, home)| without_class(metric, home)).collect(),
    }
}

/// A line that names the stated metrics for which the deal's class has no formula.
pub(super) fn of_other_classes(deal: &Document) -> Option<String> {
    let class = deal.asset_class()?;
    let addresses: Vec<_> = foreign(deal).map(|(_, home)| home.address()).collect();
    let list = addresses.join(", ");
    (!addresses.is_empty()).then(|| format!("the standard has no {class} formula for {list}"))
}

fn not_numbers<'a>(deal: &'a Document, metric: &'a Metric) -> impl Iterator<Item = Finding> + 'a {
    homes::of(deal, metric).filter(|home| looks_like_a_figure(home.value)).map(|home| {
        let (label, value) = (metric.label(), home.value);
        let message = format!("the {label} is {value}, not a number, so it was not checked");
        NOT_A_NUMBER.finding(message).at(value)
    })
}

/// Text such as `"1.45x"`, or a number wrapped as `{ "value": 1.45 }`; not `"n/a"`.
fn looks_like_a_figure(value: Value<'_>) -> bool {
    let has_digit = |text: &str| text.contains(|c: char| c.is_ascii_digit());
    value.as_str().is_some_and(has_digit) || value.number_at("value").is_some()
}

fn without_class(metric: &Metric, home: Home<'_>) -> Finding {
    let label = metric.label();
    let message = format!("the {label} cannot be checked: the deal has no built-in asset class");
    let remedy = "Set `asset_class` to a built-in class; it decides which formulas apply.";
    UNVERIFIABLE.finding(message).at(home.value).with_remedy(remedy)
}

/// The numbers at the homes of metrics that only other classes define.
fn foreign(deal: &Document) -> impl Iterator<Item = (&'static Metric, Home<'_>)> {
    let every = AssetClass::ALL.iter().flat_map(|&class| metrics::of(class));
    let mut by_id: BTreeMap<_, _> = every.map(|metric| (metric.id(), metric)).collect();
    for own in deal.asset_class().into_iter().flat_map(metrics::of) {
        by_id.remove(own.id());
    }
    // For any class but land, its one home is the NOI: an input, and no claim.
    by_id.remove("land_carry_noi");
    by_id.into_values().flat_map(move |metric| {
        let numbers = homes::of(deal, metric).filter(|home| home.value.as_f64().is_some());
        numbers.map(move |home| (metric, home))
    })
}
