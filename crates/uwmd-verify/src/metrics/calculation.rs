//! The protocol's `calc` operation (Protocol II.6a.1 and VIII).

use serde::Serialize;
use uwmd_calc::cash_flow::Declaration;
use uwmd_calc::expr::{Calculation, Context, Reference, Scalar};
use uwmd_calc::{CalcError, CalcErrorKind};
use uwmd_parse::{Document, Value};

use crate::protocol::{Category, ProtocolError};

/// The outcome of one calculation. It serializes as the standard's `CalcResult`.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct CalcResult {
    calc_id: String,
    ok: bool,
    value: Scalar,
    #[serde(skip_serializing_if = "Option::is_none")]
    unit: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    round_to: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<ProtocolError>,
}

impl CalcResult {
    /// Evaluates a calculation, or reports why there is none.
    #[doc(hidden)]
    pub fn new(
        id: &str,
        unit: Option<&str>,
        calculation: Result<Calculation, CalcError>,
        context: &Context<'_>,
    ) -> Self {
        let round_to = calculation.as_ref().ok().map(Calculation::round_to);
        Self::of(id, unit, round_to, calculation.and_then(|formula| formula.evaluate(context)))
    }

    /// A declaration with a `metric` asks about a dated cash flow (Protocol VIII.9.4).
    fn declared(id: &str, declaration: Value<'_>, context: &Context<'_>) -> Self {
        let unit = declaration.str_at("unit");
        if declaration.get("metric").is_none() || declaration.get("formula").is_some() {
            return Self::new(id, unit, Calculation::read(declaration), context);
        }
        match Declaration::read(declaration) {
            Ok(request) => {
                let outcome = context.cash_flow_metric(&request).map(Scalar::Number);
                Self::of(id, Some(request.unit()), Some(request.round_to()), outcome)
            }
            Err(error) => Self::of(id, unit, None, Err(error)),
        }
    }

    fn of(
        id: &str,
        unit: Option<&str>,
        round_to: Option<u8>,
        outcome: Result<Scalar, CalcError>,
    ) -> Self {
        let (value, error) = match outcome {
            Ok(value) => (value, None),
            Err(error) => (Scalar::Null, Some(refusal(error.kind(), error.message()))),
        };
        let unit = unit.map(str::to_owned);
        Self { calc_id: id.to_owned(), ok: error.is_none(), value, unit, round_to, error }
    }

    /// The declaration's id.
    pub fn id(&self) -> &str {
        &self.calc_id
    }

    /// The rounded value.
    ///
    /// # Errors
    /// Gives the refusal, if the calculation was refused.
    pub fn value(&self) -> Result<&Scalar, &ProtocolError> {
        self.error.as_ref().map_or(Ok(&self.value), Err)
    }
}

/// Evaluates a declaration, or each of a list of them in order. Each can read the rounded results
/// of the earlier ones by id; one that was refused reads as `null`.
///
/// # Errors
/// Refuses the whole request if a declaration has no `id` to report its result under.
pub fn calculate(
    declarations: Value<'_>,
    mut context: Context<'_>,
) -> Result<Vec<CalcResult>, ProtocolError> {
    let only = (!declarations.is_array()).then_some(declarations);
    let evaluate = |declaration: Value<'_>| {
        let id = declaration.str_at("id").filter(|id| !id.is_empty());
        let id =
            id.ok_or_else(|| malformed(declaration, "an object with an `id` and a `formula`"))?;
        let result = CalcResult::declared(id, declaration, &context);
        context.set_result(id, result.value.clone());
        Ok(result)
    };
    only.into_iter().chain(declarations.items()).map(evaluate).collect()
}

/// The context that `settings` asks for: `sectionVariants` by section, `overrides` by path and
/// `prior_results` by id.
///
/// # Errors
/// Refuses any other member, and an entry that is not what it must be.
#[doc(hidden)]
pub fn read_context<'a>(
    deal: &'a Document,
    settings: Value<'_>,
) -> Result<Context<'a>, ProtocolError> {
    let scalar =
        |entry| Scalar::from_value(entry).ok_or_else(|| malformed(entry, "a single value"));
    let mut context = Context::new(deal);
    for (name, table) in object(settings)?.members() {
        let mut entries = object(table)?.members();
        match name {
            "sectionVariants" => entries.try_for_each(|(section, entry)| {
                let variant = entry.as_str().ok_or_else(|| malformed(entry, "a variant's name"));
                variant.map(|variant| context.set_variant(section, variant))
            }),
            "overrides" => entries.try_for_each(|(path, entry)| {
                let path = override_path(path).map_err(|_| malformed(entry, "keyed by a path"))?;
                scalar(entry).map(|value| context.set_override(path, value))
            }),
            "prior_results" => {
                entries.try_for_each(|(id, entry)| scalar(entry).map(|v| context.set_result(id, v)))
            }
            _ => Err(malformed(table, "`sectionVariants`, `overrides` or `prior_results`")),
        }?;
    }
    Ok(context)
}

/// An override may name a row as `series[7]`, which a formula must write `series['7']`.
fn override_path(key: &str) -> Result<Reference, CalcError> {
    let quoted = || Reference::parse(&key.replace('[', "['").replace(']', "']"));
    Reference::parse(key).or_else(|_| quoted())
}

fn object(value: Value<'_>) -> Result<Value<'_>, ProtocolError> {
    if value.is_object() { Ok(value) } else { Err(malformed(value, "an object")) }
}

fn malformed(value: Value<'_>, wanted: &str) -> ProtocolError {
    let path = value.path();
    let subject = if path.is_empty() { "the file".to_owned() } else { format!("`{path}`") };
    let message = format!("{}: {subject} must be {wanted}", value.location());
    let error = refusal(CalcErrorKind::Type, &message);
    if path.is_empty() { error } else { error.with_pointer(path) }
}

fn refusal(kind: CalcErrorKind, message: &str) -> ProtocolError {
    ProtocolError::new(Category::Calc, kind.code(), message)
}
