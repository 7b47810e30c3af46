//! An expression whose paths have been looked up.

use uwmd_parse::{Block, Value};

use super::context::{Found, Resolver};
use super::eval::Evaluator;
use super::scalar::Operand;
use super::{Context, Explanation, Expression, Reference, Scalar, explain};
use crate::{CalcError, CalcErrorKind};

/// An [`Expression`] with its inputs.
#[derive(Debug, Clone)]
pub struct Bound<'a> {
    pub(super) expression: &'a Expression,
    context: &'a Context<'a>,
    /// One for each of the expression's references.
    pub(super) inputs: Vec<Input<'a>>,
}

/// A path, and what was found there.
#[derive(Debug, Clone)]
pub struct Input<'a> {
    reference: &'a Reference,
    pub(super) found: Result<Found<'a>, CalcError>,
}

impl<'a> Input<'a> {
    /// The path.
    pub fn reference(&self) -> &'a Reference {
        self.reference
    }

    /// The value of the deal that the path leads to, even `null`. `None` when the deal has none,
    /// when the caller supplied one, and when the path is refused.
    pub fn value(&self) -> Option<Value<'a>> {
        self.found.as_ref().ok()?.value
    }

    /// What the expression reads there; `None` for a list, an object or a path that is refused.
    pub fn scalar(&self) -> Option<Scalar> {
        self.found.as_ref().ok()?.operand.clone().into_scalar()
    }
}

impl<'a> Bound<'a> {
    pub(super) fn new(expression: &'a Expression, context: &'a Context<'a>) -> Self {
        let mut resolver = Resolver::new(context, None);
        let inputs = expression.references.iter().map(|reference| {
            let found = resolver.resolve(reference, expression.role(reference.head()));
            Input { reference, found }
        });
        Self { expression, context, inputs: inputs.collect() }
    }

    /// The same, but reading exactly `block` for its section, as naming its variant would. The
    /// paths into other sections are not looked up again.
    #[must_use]
    #[doc(hidden)]
    pub fn within(&self, block: Block<'a>) -> Self {
        let mut resolver = Resolver::new(self.context, Some(block));
        let mut bound = self.clone();
        for input in bound.inputs.iter_mut().filter(|i| i.reference.head() == block.section()) {
            input.found = resolver.resolve(input.reference, None);
        }
        bound
    }

    /// What each of the expression's [`references`](Expression::references) leads to.
    pub fn inputs(&self) -> &[Input<'a>] {
        &self.inputs
    }

    /// The result, not rounded.
    ///
    /// # Errors
    /// The first refusal that the evaluation meets (Protocol VIII.6), or `CALC-TYPE-001` for a
    /// result that is a list, an object or not finite.
    pub fn evaluate(&self) -> Result<Scalar, CalcError> {
        Evaluator::new(self.clone()).result()
    }

    /// How the result comes about.
    pub fn explain(&self) -> Explanation<'a> {
        explain::explain(Evaluator::new(self.clone()))
    }

    /// The paths that an evaluation can come to read, whatever numbers stand in for `open`. The
    /// others lie only in branches that the deal's own figures rule out.
    #[doc(hidden)]
    pub fn reachable(&self, open: &[Reference]) -> Vec<&'a Reference> {
        let evaluator = self.vary(open).evaluator;
        let mut is_read = vec![false; self.inputs.len()];
        evaluator.mark_reads(self.expression.root(), &mut is_read);
        self.inputs.iter().zip(is_read).filter(|it| it.1).map(|it| it.0.reference).collect()
    }

    /// Prepares to evaluate many times with numbers in place of `paths`. Whatever does not depend
    /// on them is worked out now. A path that the expression does not read has no effect.
    pub fn vary(&self, paths: &[Reference]) -> Sweep<'a> {
        let slot = |path: &Reference| {
            // A bad period reference stays refused, as it does under an override.
            self.inputs.iter().position(|input| input.reference == path && path.period().is_ok())
        };
        let slots: Vec<_> = paths.iter().map(slot).collect();
        let mut evaluator = Evaluator::new(self.clone());
        evaluator.settle(|input| !slots.contains(&Some(input)));
        Sweep { evaluator, slots }
    }
}

/// A [`Bound`] expression with some paths left open, for grids and simulations.
#[derive(Debug, Clone)]
pub struct Sweep<'a> {
    evaluator: Evaluator<'a>,
    /// The input that each open path is.
    slots: Vec<Option<usize>>,
}

impl Sweep<'_> {
    /// The result, not rounded, with `values` for the paths given to [`Bound::vary`], in their
    /// order.
    ///
    /// # Errors
    /// As [`Bound::evaluate`], and `CALC-TYPE-001` unless there is one value for each path.
    pub fn evaluate(&mut self, values: &[f64]) -> Result<Scalar, CalcError> {
        if values.len() != self.slots.len() {
            let message = format!("{} values for {} varied paths", values.len(), self.slots.len());
            return Err(CalcErrorKind::Type.error(message));
        }
        for (slot, &value) in self.slots.iter().zip(values) {
            if let Some(input) = slot.and_then(|slot| self.evaluator.bound.inputs.get_mut(slot)) {
                input.found = Ok(Found { operand: Operand::Number(value), value: None });
            }
        }
        match self.evaluator.number(self.evaluator.bound.expression.root()) {
            Some(number) if number.is_finite() => Ok(Scalar::Number(number)),
            _ => self.evaluator.result(),
        }
    }
}
