//! Formulas over a deal's figures.
//!
//! A formula is kept as a tree, so that it can be evaluated again with one figure changed, and
//! written out only if it fails.

use std::cell::OnceCell;
use std::ops::{Add, Div, Mul, Neg, Sub};

use uwmd_parse::Value;

use super::memo::{Constants, Memo};
use super::{Ledger, Precision};

/// The index of a node of a [`Tree`].
pub(super) type Id = usize;

/// A figure that the deal states.
#[derive(Clone, Copy)]
pub(super) struct Stated<'a> {
    pub(super) value: Value<'a>,
    pub(super) number: f64,
    /// The decimal places as written.
    pub(super) written: u32,
    pub(super) precision: Precision,
}

/// An operation, and the operands that it takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Op {
    /// Any number of terms.
    Sum,
    /// Any number of candidates.
    Least,
    Negate,
    Magnitude,
    Product,
    Quotient,
    /// A figure, and how far it may stray.
    Within,
    /// Amount, rate a period, periods.
    Payment,
    /// Amount, rate a period, periods of amortization, payments made.
    Scheduled,
    /// Amount, rate a period, payment, payments made.
    Accrued,
    /// A rate, then a flow a period.
    Npv,
    /// The rate to prefer if there are several, then a flow a period.
    Irr,
}

#[derive(Clone, Copy)]
pub(super) enum Node<'a> {
    Stated(Stated<'a>),
    Constant(f64),
    Apply { op: Op, start: usize, end: usize },
}

/// The nodes of all formulas.
#[derive(Default)]
pub(super) struct Tree<'a> {
    pub(super) nodes: Vec<Node<'a>>,
    pub(super) operands: Vec<Id>,
    /// The unit that the deal rounds its computed amounts to, if it shows one.
    pub(super) rounding: Option<f64>,
    /// Made once the search for a culprit starts, so a deal that foots never pays for it.
    pub(super) memo: OnceCell<Memo>,
    pub(super) constants: Constants,
}

impl<'a> Tree<'a> {
    pub(super) fn push(&mut self, node: Node<'a>) -> Id {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    pub(super) fn stated(&self, id: Id) -> Option<Stated<'a>> {
        match self.nodes[id] {
            Node::Stated(stated) => Some(stated),
            _ => None,
        }
    }

    /// What this node is the negative of, if it is written so.
    pub(super) fn negated(&self, id: Id) -> Option<Id> {
        match self.nodes[id] {
            Node::Apply { op: Op::Negate, start, .. } => Some(self.operands[start]),
            _ => None,
        }
    }

    /// Calls `visit` on every node of a formula.
    pub(super) fn walk(&self, id: Id, visit: &mut impl FnMut(Node<'a>)) {
        visit(self.nodes[id]);
        if let Node::Apply { start, end, .. } = self.nodes[id] {
            self.operands[start..end].iter().for_each(|&operand| self.walk(operand, visit));
        }
    }

    /// The stated figures of a formula, with repeats.
    pub(super) fn figures(&self, id: Id) -> Vec<Stated<'a>> {
        let mut figures = Vec::new();
        self.walk(id, &mut |node| {
            if let Node::Stated(stated) = node {
                figures.push(stated);
            }
        });
        figures
    }
}

/// A figure or a formula. It is absent if anything that it needs is, so rules read as plain
/// arithmetic and say nothing of a deal that leaves an input out.
#[derive(Clone, Copy)]
pub(crate) struct Expr<'a> {
    pub(crate) ledger: &'a Ledger<'a>,
    pub(super) id: Option<Id>,
}

impl<'a> Expr<'a> {
    fn apply(self, op: Op, rest: &[Self]) -> Self {
        if self.id.is_none() || rest.iter().any(|operand| operand.id.is_none()) {
            return self.only_if(false);
        }
        let mut tree = self.ledger.tree.borrow_mut();
        let start = tree.operands.len();
        tree.operands.extend(self.id.into_iter().chain(rest.iter().filter_map(|rest| rest.id)));
        let end = tree.operands.len();
        Self { id: Some(tree.push(Node::Apply { op, start, end })), ..self }
    }

    fn constant(self, number: f64) -> Self {
        if self.is_present() { self.ledger.constant(number) } else { self }
    }

    pub(crate) fn is_present(self) -> bool {
        self.id.is_some()
    }

    /// The value, taking every figure as written.
    pub(crate) fn number(self) -> Option<f64> {
        self.ledger.tree.borrow().point(self.id?, None)
    }

    /// The place in the deal, if this is one stated figure.
    pub(crate) fn value(self) -> Option<Value<'a>> {
        self.ledger.tree.borrow().stated(self.id?).map(|stated| stated.value)
    }

    pub(crate) fn or(self, other: Self) -> Self {
        if self.is_present() { self } else { other }
    }

    pub(crate) fn only_if(self, condition: bool) -> Self {
        Self { id: self.id.filter(|_| condition), ..self }
    }

    /// Adds `term` if the deal states it.
    pub(crate) fn plus_any(self, term: Self) -> Self {
        (self + term).or(self)
    }

    /// Deducts `term`, whichever sign it is written with.
    pub(crate) fn less(self, term: Self) -> Self {
        self - term.magnitude()
    }

    /// As [`less`](Self::less), if the deal states `term`.
    pub(crate) fn less_any(self, term: Self) -> Self {
        self.less(term).or(self)
    }

    pub(crate) fn magnitude(self) -> Self {
        self.apply(Op::Magnitude, &[])
    }

    /// This, give or take `slack`.
    pub(crate) fn within(self, slack: Self) -> Self {
        self.apply(Op::Within, &[slack])
    }

    /// This, grown by `rate`.
    pub(crate) fn grown(self, rate: Self) -> Self {
        self * (self.constant(1.0) + rate)
    }

    /// The level payment that repays this amount.
    pub(crate) fn payment(self, rate: Self, periods: Self) -> Self {
        self.apply(Op::Payment, &[rate, periods])
    }

    /// What is left of this amount after `made` of `periods` level payments.
    pub(crate) fn scheduled_balance(self, rate: Self, periods: Self, made: Self) -> Self {
        self.apply(Op::Scheduled, &[rate, periods, made])
    }

    /// What is left of this amount after `made` payments of `payment`.
    pub(crate) fn accrued_balance(self, rate: Self, payment: Self, made: Self) -> Self {
        self.apply(Op::Accrued, &[rate, payment, made])
    }

    /// The present value of `flows` at this rate. The first is not discounted.
    pub(crate) fn npv(self, flows: &[Self]) -> Self {
        self.apply(Op::Npv, flows)
    }

    /// The rate of return of `flows`; of several, the nearest to this figure.
    pub(crate) fn irr(self, flows: &[Self]) -> Self {
        self.number().map_or(self.only_if(false), |near| self.constant(near).apply(Op::Irr, flows))
    }
}

impl<'a> Ledger<'a> {
    pub(crate) fn absent(&'a self) -> Expr<'a> {
        Expr { ledger: self, id: None }
    }

    /// Answers a question that asserts nothing, and forgets the formulas that it took.
    pub(crate) fn ask(&self, question: impl FnOnce() -> bool) -> bool {
        let sizes = |tree: &Tree<'_>| (tree.nodes.len(), tree.operands.len());
        let (nodes, operands) = sizes(&self.tree.borrow());
        let answer = question();
        let mut tree = self.tree.borrow_mut();
        tree.nodes.truncate(nodes);
        tree.operands.truncate(operands);
        answer
    }

    pub(crate) fn constant(&'a self, number: f64) -> Expr<'a> {
        Expr { ledger: self, id: Some(self.tree.borrow_mut().push(Node::Constant(number))) }
    }

    /// The sum of `terms`; absent if there are none, or any is.
    pub(crate) fn sum(&'a self, terms: impl IntoIterator<Item = Expr<'a>>) -> Expr<'a> {
        self.gather(Op::Sum, terms)
    }

    /// The sum of those of `terms` that are present.
    pub(crate) fn sum_any(&'a self, terms: impl IntoIterator<Item = Expr<'a>>) -> Expr<'a> {
        self.sum(terms.into_iter().filter(|term| term.is_present()))
    }

    /// The least of `candidates`; absent if there are none, or any is.
    pub(crate) fn least(&'a self, candidates: impl IntoIterator<Item = Expr<'a>>) -> Expr<'a> {
        self.gather(Op::Least, candidates)
    }

    fn gather(&'a self, op: Op, operands: impl IntoIterator<Item = Expr<'a>>) -> Expr<'a> {
        match operands.into_iter().collect::<Vec<_>>().as_slice() {
            [] => self.absent(),
            [only] => *only,
            [first, rest @ ..] => first.apply(op, rest),
        }
    }
}

impl Neg for Expr<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        let negated = self.id.and_then(|id| self.ledger.tree.borrow().negated(id));
        negated.map_or_else(|| self.apply(Op::Negate, &[]), |id| Self { id: Some(id), ..self })
    }
}

macro_rules! operator {
    ($name:ident, $method:ident, |$left:ident, $right:ident| $body:expr) => {
        impl $name for Expr<'_> {
            type Output = Self;

            fn $method(self, $right: Self) -> Self {
                let $left = self;
                $body
            }
        }

        impl $name<f64> for Expr<'_> {
            type Output = Self;

            fn $method(self, number: f64) -> Self {
                self.$method(self.constant(number))
            }
        }
    };
}

operator!(Add, add, |left, right| left.apply(Op::Sum, &[right]));
operator!(Sub, sub, |left, right| left.apply(Op::Sum, &[right.neg()]));
operator!(Mul, mul, |left, right| left.apply(Op::Product, &[right]));
operator!(Div, div, |left, right| left.apply(Op::Quotient, &[right]));
