//! One entry of the dictionary.

use uwmd_parse::{Document, Role};

use super::homes;
use crate::CalcError;
use crate::expr::{Context, Expression, Scalar};

/// A metric of one class.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Metric {
    id: &'static str,
    label: &'static str,
    formula: Formula,
    scale: Scale,
    prefers_senior_loan: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Formula {
    Quotient(&'static str, &'static str),
    Other(&'static str),
}

/// A unit, the decimals that a result is reported to, and the fewest that a statement is compared
/// at.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Scale(&'static str, u8, u8);

impl Scale {
    pub(super) const YIELD: Self = Self("%", 6, 3);
    pub(super) const SHARE: Self = Self("%", 6, 2);
    pub(super) const SHORT_SHARE: Self = Self("%", 4, 2);
    pub(super) const MULTIPLE: Self = Self("x", 4, 2);
    pub(super) const MONEY: Self = Self("$", 2, 0);
    pub(super) const MONEY_PER_FOOT: Self = Self("$", 2, 2);
    pub(super) const POWER: Self = Self("kW", 2, 0);
    pub(super) const ENERGY: Self = Self("kWh", 0, 0);

    /// A metric on this scale.
    pub(super) const fn of(
        self,
        id: &'static str,
        label: &'static str,
        text: &'static str,
    ) -> Metric {
        Metric { id, label, formula: Formula::Other(text), scale: self, prefers_senior_loan: true }
    }

    /// A metric on this scale that divides one term by another.
    pub(super) const fn ratio(
        self,
        id: &'static str,
        label: &'static str,
        dividend: &'static str,
        divisor: &'static str,
    ) -> Metric {
        Metric { formula: Formula::Quotient(dividend, divisor), ..self.of(id, label, "") }
    }
}

impl Metric {
    /// Reads `debt_structure` by the generic order alone.
    pub(super) const fn without_loan_role(self) -> Self {
        Self { prefers_senior_loan: false, ..self }
    }

    /// The id, such as `dscr`.
    pub fn id(&self) -> &'static str {
        self.id
    }

    /// The name for use in a sentence, such as `cap rate`.
    pub fn label(&self) -> &'static str {
        self.label
    }

    /// The unit: `%` for a fraction, `x` for a multiple, `$`, `kW` or `kWh`.
    pub fn unit(&self) -> &'static str {
        self.scale.0
    }

    /// The decimal places that a result is reported to.
    pub fn round_to(&self) -> u8 {
        self.scale.1
    }

    /// The decimal places at which a statement written with `stated` places is compared.
    pub fn comparison_places(&self, stated: u32) -> u8 {
        let Scale(_, most, least) = self.scale;
        u8::try_from(stated).map_or(most, |stated| stated.clamp(least, most))
    }

    /// The formula, with the roles that it prefers.
    ///
    /// # Errors
    /// None for an entry of the dictionary: they all parse.
    pub fn expression(&self) -> Result<Expression, CalcError> {
        let expression = match self.formula {
            Formula::Quotient(dividend, divisor) => {
                Expression::parse(&format!("{dividend} / {divisor}"))
            }
            Formula::Other(text) => Expression::parse(text),
        }?;
        Ok(if self.prefers_senior_loan {
            expression.with_role("debt_structure", Role::Senior)
        } else {
            expression
        })
    }

    /// The metric of a deal, rounded to [`round_to`](Self::round_to); `null` without an input.
    ///
    /// # Errors
    /// As [`Bound::evaluate`](crate::expr::Bound::evaluate).
    pub fn evaluate(&self, deal: &Document) -> Result<Scalar, CalcError> {
        Ok(self.expression()?.bind(&Context::new(deal)).evaluate()?.quantized(self.round_to()))
    }

    /// The path of the registered size that the metric divides by, if it does. No statement is
    /// confirmed against a size below zero.
    #[doc(hidden)]
    pub fn size_divisor(&self) -> Option<&'static str> {
        let Formula::Quotient(_, divisor) = self.formula else { return None };
        (divisor.starts_with("property.") || divisor.starts_with("components.")).then_some(divisor)
    }

    /// The sections and field paths at which a number states this metric, besides
    /// `quick_metrics.<id>` in the frontmatter.
    pub fn homes(&self) -> impl Iterator<Item = (&'static str, &'static str)> + use<> {
        homes::of(self.id)
    }
}
