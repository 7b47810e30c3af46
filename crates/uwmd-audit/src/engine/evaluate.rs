//! The value of a formula, as a number and as an interval.

use uwmd_calc::numerics::fv;
use uwmd_parse::Span;

use super::expr::{Id, Node, Op, Stated, Tree};
use super::interval::Interval;
use super::memo::{self, Constants, Marks, Memo};
use super::quantity::{Quantity, Side};
use crate::roots::nearest_rate;

/// How widely each stated figure is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Width {
    /// Rounded in its last digit.
    Tight,
    /// With trailing zeros taken for rounding too.
    Loose,
}

/// A figure of the deal, supposed to be another number.
#[derive(Clone, Copy)]
pub(super) struct Trial {
    pub(super) span: Span,
    pub(super) number: f64,
    pub(super) radius: f64,
}

impl Tree<'_> {
    /// The value with every figure as written; `None` if it has none, as after a division by zero.
    pub(super) fn point(&self, id: Id, trial: Option<Trial>) -> Option<f64> {
        let number: f64 = Reading::new(self, Width::Loose, trial).value(id);
        number.is_finite().then_some(number)
    }

    /// Whether a stated figure and a formula can stand for the same number; `None` if the formula
    /// has no value.
    pub(super) fn agree(
        &self,
        [a, b]: [Id; 2],
        width: Width,
        trial: Option<Trial>,
    ) -> Option<bool> {
        let computed = self.point(b, trial)?;
        let stated = self.interval(a, width, trial);
        Some(stated.admits(computed) || stated.overlaps(self.interval(b, width, trial)))
    }

    /// Roughly the steps that one node takes by itself. A rate of return takes the more, the more
    /// often its flows change sign.
    pub(super) fn cost(&self, node: Node<'_>) -> usize {
        let Node::Apply { op: Op::Irr, start, end } = node else { return 1 };
        let flows = self.operands[start + 1..end].iter();
        let signs: Vec<_> = flows.map(|&flow| self.point(flow, None) > Some(0.0)).collect();
        let changes = signs.windows(2).filter(|pair| pair[0] != pair[1]).count().min(32);
        1 + 8 * signs.len() * changes * changes
    }

    fn interval(&self, id: Id, width: Width, trial: Option<Trial>) -> Interval {
        Reading::new(self, width, trial).value(id)
    }
}

/// One evaluation of a formula. A plain number takes no notice of `width`.
struct Reading<'t, 'a> {
    tree: &'t Tree<'a>,
    width: Width,
    trial: Option<Trial>,
    memo: Option<(&'t Memo, Marks)>,
}

impl<'t, 'a> Reading<'t, 'a> {
    fn new(tree: &'t Tree<'a>, width: Width, trial: Option<Trial>) -> Self {
        let memo = tree.memo.get().filter(|_| width == Width::Loose);
        let changed = trial.map_or(0, |trial| memo::mark(trial.span));
        Self { tree, width, trial, memo: memo.map(|memo| (memo, changed)) }
    }

    #[inline(always)]
    fn value<Q: Quantity>(&self, id: Id) -> Q {
        match &self.tree.nodes[id] {
            Node::Stated(stated) => match &self.trial {
                Some(trial) if trial.span == stated.value.span() => {
                    Q::near(trial.number, || trial.radius)
                }
                _ => Q::near(stated.number, || self.radius(stated)),
            },
            &Node::Constant(number) => Q::near(number, || 0.0),
            &Node::Apply { op, start, end } => {
                let operands = &self.tree.operands[start..end];
                match self.memo.and_then(|(memo, changed)| memo.kept(id, changed)) {
                    Some(kept) => *Q::cell(kept).get_or_init(|| self.apply(op, operands)),
                    None => self.apply(op, operands),
                }
            }
        }
    }

    fn radius(&self, stated: &Stated<'_>) -> f64 {
        if self.width == Width::Tight {
            return stated.precision.radius(stated.written);
        }
        let habit = self.tree.rounding.filter(|&unit| super::rounding::applies(unit, *stated));
        stated.precision.loose_radius(stated.number, stated.written, habit)
    }

    fn apply<Q: Quantity>(&self, op: Op, operands: &[Id]) -> Q {
        let undefined = Q::near(f64::NAN, || 0.0);
        let Some((&first, rest)) = operands.split_first() else { return undefined };
        let first: Q = self.value(first);
        let values = rest.iter().map(|&id| self.value::<Q>(id));
        match (op, rest) {
            (Op::Sum, _) => rest.iter().fold(first, |sum, &term| sum + self.value(term)),
            (Op::Least, _) => values.fold(first, Q::least),
            (Op::Negate, _) => -first,
            (Op::Magnitude, _) => first.magnitude(),
            (Op::Product, &[factor]) => first * self.value(factor),
            (Op::Quotient, &[divisor]) => first.over(self.value(divisor)),
            (Op::Within, &[slack]) => {
                first + Q::near(0.0, || self.value::<Q>(slack).magnitude().bound(Side::High))
            }
            _ => finance(op, first, &values.collect::<Vec<_>>(), &self.tree.constants)
                .unwrap_or(undefined),
        }
    }
}

/// The operations on loans and flows. Each only rises or only falls with each of its operands.
fn finance<Q: Quantity>(op: Op, first: Q, rest: &[Q], constants: &Constants) -> Option<Q> {
    let flows = |side| rest.iter().map(move |flow| flow.bound(side));
    Some(match (op, rest) {
        (Op::Payment, &[rate, periods]) => {
            first * rate.map(|rate| constants.get(rate, periods.middle()))
        }
        (Op::Scheduled, &[rate, periods, made]) => {
            let payment = |rate| constants.get(rate, periods.middle());
            first * rate.map(|rate| fv(rate, made.middle(), -payment(rate), 1.0).max(0.0))
        }
        (Op::Accrued, &[rate, payment, made]) => Q::between(|side| {
            fv(rate.bound(side), made.middle(), (-payment).bound(side), first.bound(side))
        }),
        (Op::Npv, _) => Q::between(|side| first.map(|rate| npv(rate, flows(side))).bound(side)),
        (Op::Irr, _) => Q::between(|side| {
            let flows: Vec<_> = flows(side).collect();
            nearest_rate(&flows, first.bound(Side::Low)).unwrap_or(f64::NAN)
        }),
        _ => return None,
    })
}

/// By Horner's rule. The standard's `npv` takes a power for each flow, for the sake of a last bit
/// that no interval can tell.
fn npv(rate: f64, flows: impl DoubleEndedIterator<Item = f64>) -> f64 {
    flows.rev().reduce(|later, flow| flow + later / (1.0 + rate)).unwrap_or(0.0)
}
