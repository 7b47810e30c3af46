//! The meaning of each operator (Protocol VIII.1 and VIII.2).

use std::cmp::Ordering;

use super::functions::{Function, Refusal};
use super::scalar::Operand;
use super::syntax::{Arithmetic, Form, Operator, Order};
use super::{Bound, Scalar};
use crate::{CalcError, CalcErrorKind};

/// Chained calculations could otherwise double a text until memory runs out.
const MOST_TEXT_BYTES: usize = 65_536;

type Outcome<'a> = Result<Operand<'a>, CalcError>;

#[derive(Debug, Clone)]
pub(super) struct Evaluator<'a> {
    pub(super) bound: Bound<'a>,
    /// The values of the nodes that [`settle`](Self::settle) worked out.
    settled: Vec<Option<Operand<'a>>>,
    /// The arguments of the calls under way, kept so that a sweep does not allocate.
    arguments: Vec<Operand<'a>>,
}

impl<'a> Evaluator<'a> {
    pub(super) fn new(bound: Bound<'a>) -> Self {
        Self { bound, settled: Vec::new(), arguments: Vec::new() }
    }

    pub(super) fn form(&self, node: usize) -> &'a Form {
        &self.bound.expression.nodes[node].form
    }

    /// Works out, once, every node that reads only inputs that are fixed.
    pub(super) fn settle(&mut self, is_fixed: impl Fn(usize) -> bool) {
        for node in 0..self.bound.expression.nodes.len() {
            let is_ready = match self.form(node) {
                Form::Read(input) => is_fixed(*input),
                form => form.operands().iter().all(|&operand| self.settled[operand].is_some()),
            };
            let value = if is_ready { self.value(node).ok() } else { None };
            self.settled.push(value);
        }
    }

    /// Marks the inputs under `node`, but for those in a branch that a settled test rules out.
    pub(super) fn mark_reads(&self, node: usize, is_read: &mut [bool]) {
        let form = self.form(node);
        let test = form.operands().first().and_then(|&first| self.settled[first].as_ref());
        let reached = match (form, test) {
            (&Form::Read(input), _) => return is_read[input] = true,
            (&Form::Conditional([test, then, otherwise]), Some(&Operand::Bool(holds))) => {
                &[test, if holds { then } else { otherwise }]
            }
            (Form::Conditional(operands), Some(_)) => &operands[..1],
            (Form::Binary(Operator::Logical { settled_by }, operands), Some(left))
                if *left != Operand::Bool(!settled_by) =>
            {
                &operands[..1]
            }
            _ => form.operands(),
        };
        reached.iter().for_each(|&operand| self.mark_reads(operand, is_read));
    }

    pub(super) fn result(&mut self) -> Result<Scalar, CalcError> {
        let root = self.bound.expression.root();
        match self.value(root)? {
            Operand::Number(number) if number.is_finite() => Ok(Scalar::Number(number)),
            Operand::Number(_) => Err(CalcErrorKind::Type.error("the result is no finite number")),
            other => (other.clone().into_scalar())
                .ok_or_else(|| self.mistyped(root, &other, "a single value")),
        }
    }

    pub(super) fn value(&mut self, node: usize) -> Outcome<'a> {
        if let Some(Some(value)) = self.settled.get(node) {
            return Ok(value.clone());
        }
        match self.form(node) {
            Form::Literal(scalar) => Ok(scalar.into()),
            Form::Read(input) => match &self.bound.inputs[*input].found {
                Ok(found) => Ok(found.operand.clone()),
                Err(refusal) => Err(refusal.clone()),
            },
            &Form::Negate(operand) => match self.value(operand)? {
                Operand::Number(number) => Ok(Operand::Number(-number)),
                Operand::Null => Ok(Operand::Null),
                other => Err(self.mistyped(operand, &other, "a number")),
            },
            &Form::Not(operand) => Ok(truth(self.condition(operand)?.map(|holds| !holds))),
            &Form::Binary(operator, operands) => self.binary(operator, operands),
            &Form::Conditional([test, then, otherwise]) => match self.condition(test)? {
                Some(holds) => self.value(if holds { then } else { otherwise }),
                None => Ok(Operand::Null),
            },
            Form::Call(Ok(function), operands) => self.call(*function, operands),
            Form::Call(Err(name), _) => Err(Function::unknown(name)),
        }
    }

    /// The value of a node that is plain numbers throughout, which spares a sweep the cost of
    /// passing operands about. `None` for anything else, which [`value`](Self::value) then decides.
    pub(super) fn number(&mut self, node: usize) -> Option<f64> {
        if let Some(Some(value)) = self.settled.get(node) {
            return value.as_f64();
        }
        match self.form(node) {
            Form::Read(input) => self.bound.inputs[*input].found.as_ref().ok()?.operand.as_f64(),
            &Form::Binary(Operator::Arithmetic(operation), [left, right]) => {
                arithmetic(operation, self.number(left)?, self.number(right)?)
            }
            Form::Call(Ok(function), operands) => {
                let base = self.arguments.len();
                let pushed = operands.iter().try_for_each(|&operand| {
                    self.number(operand).map(|number| self.arguments.push(Operand::Number(number)))
                });
                let result = pushed.and_then(|()| function.apply(&self.arguments[base..]).ok());
                self.arguments.truncate(base);
                result?.as_f64()
            }
            _ => self.value(node).ok()?.as_f64(),
        }
    }

    /// A boolean, or `None` for `null`.
    pub(super) fn condition(&mut self, node: usize) -> Result<Option<bool>, CalcError> {
        match self.value(node)? {
            Operand::Bool(holds) => Ok(Some(holds)),
            Operand::Null => Ok(None),
            other => Err(self.mistyped(node, &other, "true or false")),
        }
    }

    fn binary(&mut self, operator: Operator, nodes @ [left, right]: [usize; 2]) -> Outcome<'a> {
        match operator {
            Operator::Logical { settled_by } => Ok(truth(match self.condition(left)? {
                Some(holds) if holds != settled_by => self.condition(right)?,
                settled => settled,
            })),
            Operator::Equality { if_equal } => {
                Ok(Operand::Bool((self.value(left)? == self.value(right)?) == if_equal))
            }
            Operator::Order(order) => match [self.value(left)?, self.value(right)?] {
                [Operand::Number(a), Operand::Number(b)] => Ok(ordered(order, a.partial_cmp(&b))),
                [Operand::Text(a), Operand::Text(b)] => {
                    Ok(ordered(order, Some(a.encode_utf16().cmp(b.encode_utf16()))))
                }
                others => self.not_numbers(nodes, &others),
            },
            Operator::Arithmetic(operation) => match [self.value(left)?, self.value(right)?] {
                [Operand::Number(a), Operand::Number(b)] => {
                    arithmetic(operation, a, b).map(Operand::Number).ok_or_else(|| {
                        self.refuse(
                            CalcErrorKind::DivisionByZero,
                            right,
                            "is zero, so nothing can be divided by it",
                        )
                    })
                }
                [Operand::Text(a), Operand::Text(b)] if operation == Arithmetic::Add => {
                    join(&a, &b)
                }
                others => self.not_numbers(nodes, &others),
            },
        }
    }

    /// `null` if either operand is; else the refusal of the first that is no number.
    #[cold]
    fn not_numbers(&self, nodes: [usize; 2], operands: &[Operand<'a>; 2]) -> Outcome<'a> {
        if operands.iter().any(Operand::is_null) {
            return Ok(Operand::Null);
        }
        let side = usize::from(matches!(operands[0], Operand::Number(_)));
        Err(self.mistyped(nodes[side], &operands[side], "a number"))
    }

    /// Every argument is evaluated before the function sees any, even for `if`.
    fn call(&mut self, function: Function, operands: &[usize]) -> Outcome<'a> {
        let base = self.arguments.len();
        let evaluated = operands.iter().try_for_each(|&operand| {
            self.value(operand).map(|argument| self.arguments.push(argument))
        });
        let outcome = evaluated.and_then(|()| {
            let arguments = &self.arguments[base..];
            function.apply(arguments).map_err(|refusal| match refusal {
                Refusal::Argument(at, wanted) => {
                    self.mistyped(operands[at], &arguments[at], wanted)
                }
                Refusal::Whole(error) => error,
            })
        });
        self.arguments.truncate(base);
        outcome
    }

    #[cold]
    fn mistyped(&self, node: usize, found: &Operand<'_>, wanted: &str) -> CalcError {
        let found = match found {
            Operand::Text(_) => "text".to_owned(),
            other => other.to_string(),
        };
        self.refuse(CalcErrorKind::Type, node, &format!("is {found}, where {wanted} is needed"))
    }

    /// An error that quotes `node`, placed at the first value of the deal that it reads.
    #[cold]
    fn refuse(&self, kind: CalcErrorKind, node: usize, fault: &str) -> CalcError {
        let expression = self.bound.expression;
        let span = &expression.nodes[node].span;
        let within = expression.nodes[..=node].iter().filter(|n| n.span.start >= span.start);
        let values = within.filter_map(|node| match node.form {
            Form::Read(input) => self.bound.inputs[input].value(),
            _ => None,
        });
        let error = kind.error(format!("`{}` {fault}", &expression.text[span.clone()]));
        values.take(1).fold(error, |error, value| error.at(value.location()))
    }
}

fn truth<'a>(holds: Option<bool>) -> Operand<'a> {
    holds.map_or(Operand::Null, Operand::Bool)
}

/// `None` for a divisor of zero.
fn arithmetic(operation: Arithmetic, a: f64, b: f64) -> Option<f64> {
    match operation {
        Arithmetic::Add => Some(a + b),
        Arithmetic::Subtract => Some(a - b),
        Arithmetic::Multiply => Some(a * b),
        Arithmetic::Divide => (b != 0.0).then(|| a / b),
        Arithmetic::Remainder => (b != 0.0).then(|| a % b),
    }
}

fn ordered<'a>(order: Order, ordering: Option<Ordering>) -> Operand<'a> {
    Operand::Bool(ordering.is_some_and(match order {
        Order::Less => Ordering::is_lt,
        Order::AtMost => Ordering::is_le,
        Order::Greater => Ordering::is_gt,
        Order::AtLeast => Ordering::is_ge,
    }))
}

fn join<'a>(a: &str, b: &str) -> Outcome<'a> {
    if a.len() + b.len() > MOST_TEXT_BYTES {
        let message = format!("joined text has more than {MOST_TEXT_BYTES} bytes");
        return Err(CalcErrorKind::Limit.error(message));
    }
    Ok(Operand::Text([a, b].concat().into()))
}
