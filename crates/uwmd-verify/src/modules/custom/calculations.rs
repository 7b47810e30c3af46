//! Custom calculations (Format 4.19).

use std::collections::HashMap;
use std::ops::RangeInclusive;

use uwmd_calc::CalcError;
use uwmd_calc::expr::{Calculation, Context, Expression, Reference, Scalar};
use uwmd_calc::graph::{Input, Origin};
use uwmd_parse::{Document, Figure, Finding, Location, Value};

use super::{Comparison, DISAGREES, Tally, title};
use crate::metrics::why_no_value;
use crate::values::entries;

/// A block lists its calculations, or is one itself, declared as a module would declare it. A
/// `custom_scenarios` block may be one too (Protocol VIII.2a).
pub(super) fn check(deal: &Document) -> Tally {
    let mut sheet = Sheet { deal, results: HashMap::new(), tally: Tally::default() };
    for content in deal.current("custom_calculations").map(|block| block.content()) {
        for entry in sheet.tally.entries(content, "calculations").into_iter().chain([content]) {
            sheet.calculation(entry);
        }
    }
    deal.current("custom_scenarios").for_each(|block| sheet.calculation(block.content()));
    sheet.tally
}

struct Sheet<'a> {
    deal: &'a Document,
    /// The results so far by id, which a later formula may read.
    results: HashMap<&'a str, Scalar>,
    tally: Tally,
}

impl<'a> Sheet<'a> {
    fn calculation(&mut self, entry: Value<'a>) {
        let (subject, stated) = (title(entry), entry.stated("result"));
        let outcome = self.recompute(entry, &subject);
        let computed = outcome.as_ref().ok().and_then(|it| it.0.as_f64());
        let figure = stated.and_then(Value::as_f64).or(computed);
        let false_pass = figure.and_then(|figure| false_pass(entry, figure, &subject));
        if let Some((at, cause)) = unreadable_pass(entry) {
            self.tally.unchecked(1, at, &format!("whether {subject} passes"), &cause);
        }
        match (outcome, stated) {
            (Ok((_, disagreement)), Some(_)) => self.tally.recomputed(disagreement),
            (Ok(_), None) if false_pass.is_some() => self.tally.recomputed(None),
            (Ok((value, _)), None) => {
                self.tally.facts.push(format!("{subject} works out to {value}"))
            }
            (Err(cause), Some(stated)) => self.tally.unchecked(1, stated, &subject, &cause),
            (Err(cause), None) => {
                if let Some(claim) = pass_claim(entry) {
                    self.tally.unchecked(1, claim, &subject, &cause);
                }
            }
        }
        self.tally.findings.extend(false_pass);
    }

    /// The result, with a finding if the deal states another; or why there is none to compare.
    fn recompute(
        &mut self,
        entry: Value<'a>,
        subject: &str,
    ) -> Result<(Scalar, Option<Finding>), String> {
        let calculation = read(entry)?;
        let (mut context, mut supplied) = (Context::new(self.deal), Vec::new());
        let variables: HashMap<_, _> =
            entries(entry, "inputs").filter_map(|it| Some((it.str_at("variable")?, it))).collect();
        let mut lacks = Vec::new();
        for path in calculation.expression().references() {
            if let Some(input) = variables.get(path.to_string().as_str()) {
                let (value, place) = self.input(path, *input).unwrap_or_else(|lack| {
                    lacks.push(lack);
                    (Scalar::Null, input.location())
                });
                context.set_override(path.clone(), value);
                supplied.push((path.clone(), place));
                continue;
            }
            lacks.extend(self.unhidden(path).err());
            if let Some(result) = self.results.get(path.head()) {
                context.set_result(path.head(), result.clone());
            }
        }
        let bound = calculation.expression().bind(&context);
        let exact = match bound.evaluate() {
            // A function may pass over an absent input, but Format 4.19 then leaves the result open.
            _ if !lacks.is_empty() => return Err(lacks.join(" and ")),
            Ok(Scalar::Null) | Err(_) => {
                let cause = Some(why_no_value(&bound)).filter(|cause| !cause.is_empty());
                return Err(cause.unwrap_or_else(|| "its formula gives null".to_owned()));
            }
            Ok(exact) => exact,
        };
        let result = exact.clone().quantized(calculation.round_to());
        if let Some(id) = entry.str_at("calc_id").or_else(|| entry.str_at("id")) {
            self.results.insert(id, result.clone());
        }
        let Some(stated) = entry.stated("result") else { return Ok((result, None)) };
        let disagreement = match (&exact, Scalar::from_value(stated)) {
            (Scalar::Number(_), Some(claim)) if claim == result => None,
            (Scalar::Number(exact), Some(Scalar::Number(_))) => {
                let places = places(entry, &calculation);
                Comparison { subject, stated, places, bound: &bound, supplied: &supplied }
                    .disagreement(*exact)
            }
            (Scalar::Bool(_), Some(claim @ Scalar::Bool(_)))
            | (Scalar::Text(_), Some(claim @ Scalar::Text(_))) => (claim != exact).then(|| {
                let message =
                    format!("{subject} is stated as {claim}, but its inputs give {exact}");
                DISAGREES.finding(message).at(stated)
            }),
            _ => {
                return Err(format!(
                    "it is stated as {}, and its formula gives {result}",
                    stated.kind()
                ));
            }
        };
        Ok((result, disagreement))
    }

    /// A path starts in the frontmatter if it can, where a reader would not look for it.
    fn unhidden(&self, path: &Reference) -> Result<(), String> {
        let name = path.head();
        let has_namesake = self.deal.section(name).is_some() || self.results.contains_key(name);
        if has_namesake && self.deal.frontmatter().get(name).is_some() {
            return Err(format!("a frontmatter key hides `{name}` from its formula"));
        }
        Ok(())
    }

    /// The value of a declared input and its place; or why it has none.
    fn input(&self, name: &Reference, entry: Value<'a>) -> Result<(Scalar, Location), String> {
        let cause = |error: CalcError| error.message().to_owned();
        let input = Input::declared(self.deal, name, entry).map_err(cause)?;
        if let Origin::Field(path) = input.origin() {
            self.unhidden(path)?;
        }
        match (input.value(), input.field(), input.origin()) {
            (Some(scalar), Some(field), _) if *scalar != Scalar::Null => {
                Ok((scalar.clone(), field.location()))
            }
            (.., Origin::Field(path)) => {
                let path = Expression::parse(&path.to_string()).map_err(cause)?;
                Err(why_no_value(&path.bind(&Context::new(self.deal))))
            }
            _ => Err(format!("the input `{name}` has no single value")),
        }
    }
}

fn read(entry: Value<'_>) -> Result<Calculation, String> {
    let calculation = Calculation::read_custom(entry).ok_or("it has no `formula_expression`")?;
    calculation.map_err(|error| format!("its formula cannot be read: {}", error.message()))
}

/// A rate or a ratio is compared at two places or more, so that `0` or `1` does not pass for any.
/// The deal's own `round_to` never coarsens the comparison: with 0, 0.45 would pass for 0.075.
fn places(entry: Value<'_>, calculation: &Calculation) -> RangeInclusive<u8> {
    let unit = entry.str_at("result_unit").or_else(|| entry.str_at("unit"));
    let least = if matches!(unit, Some("pct" | "ratio" | "%" | "x")) { 2 } else { 0 };
    let usual = Calculation::new(calculation.expression().clone(), entry.str_at("unit"), None);
    least..=usual.map_or(0, |usual| usual.round_to()).max(calculation.round_to())
}

fn pass_claim(entry: Value<'_>) -> Option<Value<'_>> {
    entry.get("passes_threshold").filter(|claim| claim.as_bool() == Some(true))
}

/// The value that keeps a claim to pass from being held to its thresholds, and why.
fn unreadable_pass(entry: Value<'_>) -> Option<(Value<'_>, String)> {
    let unless = |path: &str, wanted: &str, holds: fn(Value<'_>) -> bool| {
        let value = entry.stated(path).filter(|&value| !holds(value))?;
        Some((value, format!("`{path}` is {value}, not {wanted}")))
    };
    if pass_claim(entry).is_none() {
        return unless("passes_threshold", "true or false", |it| it.as_bool().is_some());
    }
    let limit = |path| unless(path, "a number", |it| it.as_f64().is_some());
    unless("thresholds", "an object", |it| it.is_object())
        .or_else(|| limit("thresholds.minimum"))
        .or_else(|| limit("thresholds.maximum"))
}

/// A result said to pass is within its own minimum and maximum. The standard does not say what
/// part `target` plays, so a result said to fail is never wrong.
fn false_pass(entry: Value<'_>, figure: f64, subject: &str) -> Option<Finding> {
    let (claim, result) = (pass_claim(entry)?, Figure(figure));
    let past = |path: &str, is_past: fn(f64, f64) -> bool| {
        entry.at(path).filter(|limit| limit.as_f64().is_some_and(|limit| is_past(figure, limit)))
    };
    let limit = past("thresholds.minimum", |figure, least| figure < least)
        .or_else(|| past("thresholds.maximum", |figure, most| figure > most))?;
    let message =
        format!("{subject} is said to pass, but {result} is past its {} of {limit}", limit.key()?);
    Some(DISAGREES.finding(message).at(claim).with_related(limit.location(), "the threshold"))
}
