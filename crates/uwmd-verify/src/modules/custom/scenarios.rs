//! Custom scenarios and their sweeps (Format 4.20).
//!
//! The standard does not say how a change to one figure carries into others: a new interest rate
//! into the debt service, say. So a result is recomputed only when each of its inputs is
//! overridden, stated by the scenario, or out of the reach of every override.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use uwmd_calc::expr::{Context, Expression, Reference, Scalar};
use uwmd_calc::metrics;
use uwmd_parse::{Document, Finding, Location, Value};

use super::{Comparison, DISAGREES, Tally, title};
use crate::metrics::why_no_value;
use crate::values::entries;

const NOI: &str = "noi_model.net_operating_income";
const EGI: &str = "noi_model.income.effective_gross_income";

const OPERATIONS: &[&str] = &["noi_model.", "rent_roll.", "operating_statement.", "dcf."];
const LOAN_AND_EXIT: &[&str] = &["debt_structure.", "dcf.exit_", "dcf.assumptions.exit_"];
const LOAN_TERMS: &[&str] = &[
    "debt_structure.interest_rate",
    "debt_structure.io_period_months",
    "debt_structure.amortization_years",
    "debt_structure.loan_term_years",
    "debt_structure.annual_debt_service",
];

/// For an input, how the paths start whose overrides leave it as it is. Any override may move an
/// input that is not listed.
const UNMOVED_BY: &[(&str, &[&[&str]])] = &[
    (NOI, &[LOAN_AND_EXIT]),
    (EGI, &[LOAN_AND_EXIT, &["noi_model.expenses."]]),
    ("debt_structure.loan_amount", &[OPERATIONS, LOAN_TERMS]),
    ("debt_structure.annual_debt_service", &[OPERATIONS]),
    ("valuation.purchase_price", &[LOAN_AND_EXIT]),
    ("valuation.underwritten_value", &[&["debt_structure."]]),
];

pub(super) fn check(deal: &Document) -> Tally {
    let mut tally = Tally::default();
    for content in deal.current("custom_scenarios").map(|block| block.content()) {
        for entry in tally.entries(content, "scenarios") {
            scenario(deal, entry, &mut tally);
        }
        for entry in tally.entries(content, "sensitivity_sweeps") {
            sweep(deal, entry, &mut tally);
        }
    }
    tally
}

/// A figure that a scenario sets.
struct Change<'a> {
    /// The path; `None` for an assumption that is named by its key alone.
    path: Option<Reference>,
    /// How a message names it, and how it is matched against [`UNMOVED_BY`].
    name: String,
    /// The new figure; `None` if it cannot be told.
    figure: Option<f64>,
    at: Value<'a>,
}

impl<'a> Change<'a> {
    fn new(name: &str, figure: Option<f64>, at: Value<'a>) -> Self {
        let path = Reference::parse_field(name).ok().filter(|_| name.contains('.'));
        Self { path, name: name.to_owned(), figure, at }
    }

    /// A `pct_change` is a fraction; a number of 1 or more could be a percentage or the new figure.
    fn of_override(deal: &Document, entry: Value<'a>) -> Self {
        let name = match (entry.str_at("section_ref"), entry.str_at("field_ref")) {
            (Some(section), Some(field)) if !field.starts_with(&format!("{section}.")) => {
                format!("{section}.{field}")
            }
            (_, field) => {
                field.or(entry.str_at("assumption_key")).unwrap_or("an override").to_owned()
            }
        };
        let figure =
            entry.number_at("override_value").and_then(|by| match entry.str_at("override_type") {
                None | Some("absolute") => Some(by),
                Some("pct_change") if by.abs() < 1.0 => {
                    Some(deal.lookup(&name)?.as_f64()? * (1.0 + by))
                }
                _ => None,
            });
        Self::new(&name, figure, entry.get("override_value").unwrap_or(entry))
    }

    fn may_move(&self, input: &str) -> bool {
        let listed = UNMOVED_BY.iter().filter(|row| row.0 == input).flat_map(|row| row.1);
        !listed.copied().flatten().any(|start| self.name.starts_with(start))
    }
}

fn scenario(deal: &Document, entry: Value<'_>, tally: &mut Tally) {
    let Some(results) = entry.stated("results") else { return };
    let name = title(entry);
    if !results.is_object() {
        return tally.unchecked(1, results, &name, &format!("`results` is {results}"));
    }
    let changes: Vec<_> =
        entries(entry, "overrides").map(|it| Change::of_override(deal, it)).collect();
    let baseline = entry.stated("based_on").filter(|base| base.as_str() != Some("base_case"));
    let extra = results.get("additional_metrics").into_iter().flat_map(Value::members);
    let has_stray_overrides = entry.stated("overrides").is_some_and(|it| !it.is_array());
    let own_noi = results.stated("noi");
    let mut unchecked: BTreeMap<String, Vec<(&str, Value<'_>)>> = BTreeMap::new();
    for (metric, stated) in results.members().chain(extra).filter(|result| !result.1.is_null()) {
        let subject = format!("`{metric}` of {name}");
        let outcome = match (metric, baseline) {
            ("additional_metrics", _) if hides_figures(stated) => {
                Err(format!("it is {stated}, not an object"))
            }
            ("additional_metrics" | "min_dscr_threshold", _) => continue,
            ("passes_min_dscr", _) => passes(results, stated, &name),
            (_, Some(base)) => {
                Err(format!("the scenario starts from {base}, not from the deal as it stands"))
            }
            _ if has_stray_overrides => Err("`overrides` is not a list".to_owned()),
            _ => recompute(deal, &changes, own_noi, metric, stated, &subject),
        };
        match outcome {
            Ok(disagreement) => tally.recomputed(disagreement),
            Err(cause) => unchecked.entry(cause).or_default().push((metric, stated)),
        }
    }
    for (cause, results) in unchecked {
        let metrics: Vec<_> = results.iter().map(|result| result.0).collect();
        let subject = format!("`{}` of {name}", metrics.join("`, `"));
        results
            .first()
            .into_iter()
            .for_each(|first| tally.unchecked(results.len(), first.1, &subject, &cause));
    }
}

/// Whether `additional_metrics` holds something, in a shape whose members cannot be listed.
fn hides_figures(metrics: Value<'_>) -> bool {
    !metrics.is_object() && (!metrics.is_array() || metrics.items().next().is_some())
}

/// Each point of a sweep is a scenario with one override.
fn sweep(deal: &Document, entry: Value<'_>, tally: &mut Tally) {
    let Some(results) = entry.stated("results") else { return };
    let name = title(entry);
    if !results.is_array() || results.items().count() > entries(entry, "variable_values").count() {
        return tally.unchecked(
            1,
            results,
            &name,
            "its results do not pair with `variable_values`",
        );
    }
    let key = entry.str_at("variable_key").unwrap_or("its variable");
    let metric = entry.str_at("output_metric").unwrap_or_default();
    let mut unchecked: BTreeMap<String, usize> = BTreeMap::new();
    let points = entries(entry, "variable_values").zip(results.items());
    for (point, stated) in points.filter(|point| !point.1.is_null()) {
        let change = [Change::new(key, point.as_f64(), point)];
        match recompute(deal, &change, None, metric, stated, &format!("{name} at {point}")) {
            Ok(disagreement) => tally.recomputed(disagreement),
            Err(cause) => *unchecked.entry(cause).or_default() += 1,
        }
    }
    unchecked
        .into_iter()
        .for_each(|(cause, points)| tally.unchecked(points, results, &name, &cause));
}

/// The formula of a result, and the places that it is compared at.
fn formula(deal: &Document, metric: &str) -> Option<(Expression, RangeInclusive<u8>)> {
    match metric {
        "noi" => Some((Expression::parse(NOI).ok()?, 0..=2)),
        "egi" => Some((Expression::parse(EGI).ok()?, 0..=2)),
        "dscr" | "ltv" | "debt_yield" => {
            let metric = metrics::find(deal.asset_class()?, metric)?;
            Some((metric.expression().ok()?, metric.comparison_places(0)..=metric.round_to()))
        }
        _ => None,
    }
}

/// A finding if `stated` is not what the deal gives under `changes`; or why nobody can say.
fn recompute(
    deal: &Document,
    changes: &[Change<'_>],
    own_noi: Option<Value<'_>>,
    metric: &str,
    stated: Value<'_>,
    subject: &str,
) -> Result<Option<Finding>, String> {
    let (formula, places) = formula(deal, metric)
        .ok_or("the standard gives no formula that leads there from an override")?;
    if stated.as_f64().is_none() {
        return Err(format!("the result is {}", stated.kind()));
    }
    // A ratio is held to the scenario's own NOI, which is a result in its turn.
    let own_noi =
        own_noi.filter(|_| metric != "noi").map(|noi| Change::new(NOI, noi.as_f64(), noi));
    let (mut context, mut supplied) = (Context::new(deal), Vec::<(Reference, Location)>::new());
    for change in own_noi.iter().chain(changes) {
        if let (Some(path), Some(figure)) = (&change.path, change.figure) {
            context.set_override(path.clone(), Scalar::Number(figure));
            supplied.push((path.clone(), change.at.location()));
        }
    }
    let bound = formula.bind(&context);
    for input in bound.explain().operands().iter().map(|input| input.reference()) {
        let name = input.to_string();
        let is_set = supplied.iter().any(|(path, _)| path == input);
        if let Some(change) = changes.iter().find(|change| !is_set && change.may_move(&name)) {
            return Err(format!(
                "the standard does not say what `{}` does to `{name}`",
                change.name
            ));
        }
    }
    let exact =
        bound.evaluate().ok().and_then(|it| it.as_f64()).ok_or_else(|| why_no_value(&bound))?;
    Ok(Comparison { subject, stated, places, bound: &bound, supplied: &supplied }
        .disagreement(exact))
}

/// A DSCR that is written equal to the threshold may have been rounded from either side.
fn passes(results: Value<'_>, claim: Value<'_>, name: &str) -> Result<Option<Finding>, String> {
    let figures = (results.number_at("dscr"), results.number_at("min_dscr_threshold"));
    let ((Some(dscr), Some(least)), Some(passes)) = (figures, claim.as_bool()) else {
        return Err("it needs true or false, beside a `dscr` and a `min_dscr_threshold`".to_owned());
    };
    Ok((dscr != least && passes != (dscr > least)).then(|| {
        let said = if passes { "pass" } else { "fail" };
        let message = format!("{name} is said to {said} a DSCR of {least}, but its DSCR is {dscr}");
        DISAGREES.finding(message).at(claim)
    }))
}
