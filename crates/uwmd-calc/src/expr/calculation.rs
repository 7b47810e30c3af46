//! A declared calculation: a formula and the precision of its result (Protocol VIII.5 and X).

use uwmd_parse::{Role, Value};

use super::{Context, Expression, Scalar};
use crate::{CalcError, CalcErrorKind};

/// A formula, and the decimal places that its result is reported to.
#[derive(Debug, Clone)]
pub struct Calculation {
    expression: Expression,
    round_to: u8,
}

impl Calculation {
    /// The most decimal places that a result can be reported to.
    pub const MOST_PLACES: u8 = 12;

    /// A calculation reported to `round_to` places, or else to the default of its unit: 2 for `$`,
    /// 4 for `x`, and 6 for any other.
    ///
    /// # Errors
    /// `CALC-TYPE-001` for more than [`MOST_PLACES`](Self::MOST_PLACES).
    pub fn new(
        expression: Expression,
        unit: Option<&str>,
        round_to: Option<u8>,
    ) -> Result<Self, CalcError> {
        let round_to = round_to.unwrap_or(Self::usual_places(unit));
        if round_to > Self::MOST_PLACES {
            return Err(bad_places(CalcErrorKind::Type, round_to));
        }
        Ok(Self { expression, round_to })
    }

    /// Reads the `formula`, `unit`, `round_to` and `section_roles` of a declaration.
    ///
    /// # Errors
    /// As [`Expression::parse`]; `CALC-PARSE-001` without a formula, and `CALC-TYPE-001` for
    /// another member that is not what it must be.
    pub fn read(declaration: Value<'_>) -> Result<Self, CalcError> {
        Self::read_as(declaration, "formula", CalcErrorKind::Type)
    }

    /// Reads a deal's own calculation: its `formula_expression` (Format 4.19), or else as
    /// [`read`](Self::read) does. `None` if it has no formula.
    #[doc(hidden)]
    pub fn read_custom(entry: Value<'_>) -> Option<Result<Self, CalcError>> {
        match entry.str_at("formula_expression") {
            Some(text) => Some(Expression::parse(text).and_then(|it| Self::new(it, None, None))),
            None => entry.get("formula").map(|_| Self::read(entry)),
        }
    }

    /// As [`read`](Self::read), with the formula under `name`, and a bad `round_to` refused as
    /// `places_fault`.
    pub(crate) fn read_as(
        declaration: Value<'_>,
        name: &str,
        places_fault: CalcErrorKind,
    ) -> Result<Self, CalcError> {
        let no_formula =
            || CalcErrorKind::Parse.error(format!("the declaration has no `{name}` text"));
        let mut expression = Expression::parse(declaration.str_at(name).ok_or_else(no_formula)?)?;
        let mistyped = |value, wanted| CalcErrorKind::Type.mistyped(value, wanted);
        if let Some(roles) = declaration.stated("section_roles") {
            if !roles.is_object() {
                return Err(mistyped(roles, "an object"));
            }
            for (section, role) in roles.members() {
                let known = role.as_str().and_then(Role::from_id);
                expression =
                    expression.with_role(section, known.ok_or_else(|| mistyped(role, "a role"))?);
            }
        }
        let unit = CalcErrorKind::Type.allow(declaration, "unit", "text", Value::as_str)?;
        Self::new(expression, unit, Self::read_places(declaration, places_fault)?)
    }

    /// A declaration's `round_to`; one that is out of range is refused as `fault`.
    pub(crate) fn read_places(
        declaration: Value<'_>,
        fault: CalcErrorKind,
    ) -> Result<Option<u8>, CalcError> {
        let Some(places) = declaration.stated("round_to") else { return Ok(None) };
        let whole = (0..=Self::MOST_PLACES).find(|&whole| places.as_f64() == Some(whole.into()));
        whole.map(Some).ok_or_else(|| bad_places(fault, places).at(places.location()))
    }

    pub(crate) fn usual_places(unit: Option<&str>) -> u8 {
        match unit {
            Some("$") => 2,
            Some("x") => 4,
            _ => 6,
        }
    }

    /// The formula.
    pub fn expression(&self) -> &Expression {
        &self.expression
    }

    /// The decimal places that a result is reported to.
    pub fn round_to(&self) -> u8 {
        self.round_to
    }

    /// The result, rounded once.
    ///
    /// # Errors
    /// As [`Bound::evaluate`](super::Bound::evaluate).
    pub fn evaluate(&self, context: &Context<'_>) -> Result<Scalar, CalcError> {
        Ok(self.expression.bind(context).evaluate()?.quantized(self.round_to))
    }
}

fn bad_places(kind: CalcErrorKind, found: impl std::fmt::Display) -> CalcError {
    let most = Calculation::MOST_PLACES;
    let message = format!("`round_to` is {found}; it must be a whole number from 0 to {most}");
    kind.error(message)
}
