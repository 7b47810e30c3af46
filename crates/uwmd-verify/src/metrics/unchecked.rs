//! Figures that a reader takes to have been checked, but that the standard passes over.

use std::collections::BTreeMap;

use uwmd_calc::metrics::{self, Metric};
use uwmd_parse::{AssetClass, Document, Finding, Rule, Value};

use super::homes::{self, Home};

pub(super) const NOT_A_NUMBER: Rule = Rule::warning("METRIC-03", "uwmd; Protocol II.2")
    .checks("A figure in the place of a metric is a plain number.")
    .why("The standard checks only numbers, so a DSCR of \"1.45x\" would be read but never tested.")
    .mend("Write the figure as a number, without quotes or a unit; a rate as a fraction.");

pub(super) const SHADOWED: Rule = Rule::warning("METRIC-04", "uwmd; Protocol VIII.2")
    .checks("No frontmatter key has the name of a section that the metrics are worked out from.")
    .why(
        "A formula looks in the frontmatter first, so a key such as `noi_model` there replaces \
         the figures that a reader sees in the section.",
    )
    .mend("Remove or rename the frontmatter key.");

/// METRIC-03, for each claim that is no statement.
pub(super) fn not_numbers(deal: &Document, class: AssetClass) -> Vec<Finding> {
    let of_metric = |metric: &'static Metric| {
        homes::of(deal, metric).filter(|home| looks_like_a_figure(home.value)).map(|home| {
            let (label, value) = (metric.label(), home.value);
            let message = format!("the {label} is {value}, not a number, so it was not checked");
            NOT_A_NUMBER.finding(message).at(value)
        })
    };
    metrics::of(class).flat_map(of_metric).collect()
}

/// Text such as `"1.45x"`, or a number wrapped as `{ "value": 1.45 }` or `[1.45]`; not `"n/a"`.
fn looks_like_a_figure(value: Value<'_>) -> bool {
    let has_digit = |text: &str| text.contains(|c: char| c.is_ascii_digit());
    let is_figure = |it: Value<'_>| it.as_f64().is_some() || it.as_str().is_some_and(has_digit);
    value.as_str().is_some_and(has_digit)
        || value.get("value").into_iter().chain(value.items()).any(is_figure)
}

/// METRIC-04, for each frontmatter key that formulas read in place of a section.
pub(super) fn shadows(deal: &Document, class: AssetClass) -> Vec<Finding> {
    let is_read = |id: &str| {
        let mut formulas = metrics::of(class).filter_map(|metric| metric.expression().ok());
        formulas.any(|formula| formula.references().iter().any(|path| path.head() == id))
    };
    let shadow = |(id, key): (&str, Value<'_>)| {
        let block = deal.current(id).next().filter(|_| is_read(id))?;
        let message = format!("formulas read this `{id}` key, and never the section of that name");
        Some(SHADOWED.finding(message).at(key).with_related(block.location(), "the section"))
    };
    deal.frontmatter().members().filter_map(shadow).collect()
}

/// A line that names the numbers at the homes of metrics that only other classes define.
pub(super) fn of_other_classes(deal: &Document, class: AssetClass) -> Option<String> {
    const MOST_NAMED: usize = 12;
    let every = AssetClass::ALL.iter().flat_map(|&class| metrics::of(class));
    let mut by_id: BTreeMap<_, _> = every.map(|metric| (metric.id(), metric)).collect();
    // For any class but land, the home of the carry is the NOI: an input, and no claim.
    for id in metrics::of(class).map(Metric::id).chain(["land_carry_noi"]) {
        by_id.remove(id);
    }
    let homes = by_id.into_values().flat_map(|metric| homes::of(deal, metric));
    let mut numbers = homes.filter(|home| home.value.as_f64().is_some());
    let named: Vec<_> = numbers.by_ref().take(MOST_NAMED).map(Home::address).collect();
    let more = if numbers.next().is_some() { ", …" } else { "" };
    let line = format!("the standard has no {class} formula for {}{more}", named.join(", "));
    (!named.is_empty()).then_some(line)
}
