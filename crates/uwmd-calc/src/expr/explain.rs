//! How a result comes about, for a person who must check it.

use super::eval::Evaluator;
use super::scalar::Operand;
use super::syntax::{Arithmetic, Form, Operator, Precedence};
use super::{Input, Scalar};

/// The arithmetic behind a result, and the inputs that it rests on.
#[derive(Debug, Clone)]
pub struct Explanation<'a> {
    working: String,
    operands: Vec<Input<'a>>,
    missing: Vec<Input<'a>>,
}

impl<'a> Explanation<'a> {
    /// The expression with figures for its paths, and of each condition only the branch that was
    /// taken: `396,635 ÷ 7,200,000`.
    pub fn working(&self) -> &str {
        &self.working
    }

    /// The inputs whose figures are in [`working`](Self::working), in its order.
    pub fn operands(&self) -> &[Input<'a>] {
        &self.operands
    }

    /// Why the result is `null`: the inputs that are absent or `null`, or else those on which a
    /// condition chose `null`. Empty for any other result.
    pub fn missing(&self) -> &[Input<'a>] {
        &self.missing
    }
}

pub(super) fn explain(mut evaluator: Evaluator<'_>) -> Explanation<'_> {
    evaluator.settle(|_| true);
    let root = evaluator.bound.expression.root();
    let mut tracer = Tracer { evaluator, working: String::new(), seen: Vec::new() };
    tracer.write(root, Precedence::Conditional);
    let operands = tracer.take_seen();
    if tracer.is_null(root) {
        tracer.blame(root);
    }
    let missing = tracer.take_seen();
    Explanation { working: tracer.working, operands, missing }
}

struct Tracer<'a> {
    evaluator: Evaluator<'a>,
    working: String,
    /// The inputs met so far, each once.
    seen: Vec<usize>,
}

impl<'a> Tracer<'a> {
    fn see(&mut self, input: usize) {
        if !self.seen.contains(&input) {
            self.seen.push(input);
        }
    }

    fn take_seen(&mut self) -> Vec<Input<'a>> {
        self.seen.drain(..).map(|input| self.evaluator.bound.inputs[input].clone()).collect()
    }

    fn is_null(&mut self, node: usize) -> bool {
        self.evaluator.value(node).is_ok_and(|value| value.is_null())
    }

    /// The branch that a condition takes, or its test if it takes neither.
    fn taken(&mut self, [test, then, otherwise]: [usize; 3]) -> usize {
        match self.evaluator.condition(test) {
            Ok(Some(true)) => then,
            Ok(Some(false)) => otherwise,
            _ => test,
        }
    }

    /// Writes `node`, in brackets unless it binds more tightly than `floor`.
    fn write(&mut self, node: usize, floor: Precedence) {
        match self.evaluator.form(node) {
            Form::Literal(scalar) => self.write_value(&scalar.into(), floor),
            &Form::Read(index) => {
                self.see(index);
                let input = &self.evaluator.bound.inputs[index];
                match input.found.clone() {
                    Ok(found) => self.write_value(&found.operand, floor),
                    Err(_) => self.working.push_str(&input.reference().to_string()),
                }
            }
            form @ (&Form::Negate(operand) | &Form::Not(operand)) => {
                self.working.push(if matches!(form, Form::Not(_)) { '!' } else { '-' });
                self.write(operand, Precedence::Unary);
            }
            &Form::Binary(operator, operands) => self.write_binary(operator, operands, floor),
            &Form::Conditional(operands) => {
                let branch = self.taken(operands);
                self.write(branch, floor);
            }
            Form::Call(function, operands) => {
                self.working.push_str(function.as_ref().map_or_else(|name| &**name, |f| f.name()));
                self.working.push('(');
                for (index, &operand) in operands.iter().enumerate() {
                    // A comma would be lost among the thousands separators.
                    self.working.push_str(if index == 0 { "" } else { "; " });
                    self.write(operand, Precedence::Conditional);
                }
                self.working.push(')');
            }
        }
    }

    fn write_value(&mut self, value: &Operand<'_>, floor: Precedence) {
        let is_negative = matches!(value, Operand::Number(number) if *number < 0.0);
        let (open, close) = brackets(is_negative && floor == Precedence::Unary);
        self.working.push_str(&format!("{open}{value}{close}"));
    }

    fn write_binary(&mut self, operator: Operator, [left, right]: [usize; 2], floor: Precedence) {
        let own = operator.precedence();
        let sign = match operator {
            Operator::Arithmetic(Arithmetic::Subtract) => "−",
            Operator::Arithmetic(Arithmetic::Multiply) => "×",
            Operator::Arithmetic(Arithmetic::Divide) => "÷",
            other => other.spelling(),
        };
        // A chain needs no brackets on its left, but comparisons do not chain.
        let left_floor = match own {
            Precedence::Product => Precedence::Sum,
            Precedence::Sum | Precedence::Comparison => Precedence::Comparison,
            Precedence::And => Precedence::Or,
            _ => Precedence::Conditional,
        };
        let (open, close) = brackets(own <= floor);
        self.working.push_str(open);
        self.write(left, left_floor);
        self.working.extend([" ", sign, " "]);
        self.write(right, own);
        self.working.push_str(close);
    }

    /// Finds the inputs that make `node` `null`, or that decide it if it is a test.
    fn blame(&mut self, node: usize) {
        match self.evaluator.form(node) {
            &Form::Read(input) => self.see(input),
            &Form::Conditional(operands @ [test, ..]) => {
                let branch = self.taken(operands);
                let gives_up = matches!(self.evaluator.form(branch), Form::Literal(Scalar::Null));
                self.blame(if gives_up { test } else { branch });
            }
            &Form::Binary(Operator::Logical { .. }, operands) if !self.is_null(node) => {
                let outcome = self.evaluator.condition(node).ok();
                for operand in operands {
                    if self.evaluator.condition(operand).ok() == outcome {
                        self.blame(operand);
                    }
                }
            }
            form => {
                let is_null = self.is_null(node);
                for &operand in form.operands() {
                    if !is_null || self.is_null(operand) {
                        self.blame(operand);
                    }
                }
            }
        }
    }
}

fn brackets(are_needed: bool) -> (&'static str, &'static str) {
    if are_needed { ("(", ")") } else { ("", "") }
}
