//! The value of a formula, as a number and as an interval.

use uwmd_calc::numerics::{fv, pmt};
use uwmd_parse::Span;

use super::expr::{Id, Node, Op, Stated, Tree};
use super::interval::Interval;
use crate::roots::nearest_rate;

/// How widely each stated figure is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Width {
    /// As written.
    Point,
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
        Some(self.interval(id, Width::Point, trial).low).filter(|number| number.is_finite())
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

    /// Roughly the steps that one evaluation takes. A rate of return takes the more, the more
    /// often its flows change sign.
    pub(super) fn cost(&self, id: Id) -> usize {
        let mut steps = 0;
        self.walk(id, &mut |node| {
            steps += 1;
            if let Node::Apply { op: Op::Irr, start, end } = node {
                let signs: Vec<_> = self.operands[start + 1..end]
                    .iter()
                    .map(|&flow| self.point(flow, None) > Some(0.0))
                    .collect();
                let changes = signs.windows(2).filter(|pair| pair[0] != pair[1]).count().min(32);
                steps += 8 * signs.len() * changes * changes;
            }
        });
        steps
    }

    pub(super) fn interval(&self, id: Id, width: Width, trial: Option<Trial>) -> Interval {
        match self.nodes[id] {
            Node::Stated(stated) => read(stated, width, trial, self.rounding),
            Node::Constant(number) => Interval::around(number, 0.0),
            Node::Apply { op, start, end } => {
                let evaluate = || {
                    let operands = self.operands[start..end].iter();
                    let operands = operands.map(|&operand| self.interval(operand, width, trial));
                    apply(op, width, operands).unwrap_or(Interval::UNDEFINED)
                };
                match self.memo.get().and_then(|memo| memo.cell(id, width, trial)) {
                    Some(cell) => *cell.get_or_init(evaluate),
                    None => evaluate(),
                }
            }
        }
    }
}

fn read(stated: Stated<'_>, width: Width, trial: Option<Trial>, habit: Option<f64>) -> Interval {
    let trial = trial.filter(|trial| trial.span == stated.value.span());
    let radius = match (width, trial) {
        (Width::Point, _) => 0.0,
        (_, Some(trial)) => trial.radius,
        (Width::Tight, None) => stated.precision.radius(stated.written),
        (Width::Loose, None) => {
            let habit = habit.filter(|&unit| super::rounding::applies(unit, stated));
            stated.precision.loose_radius(stated.number, stated.written, habit)
        }
    };
    Interval::around(trial.map_or(stated.number, |trial| trial.number), radius)
}

fn apply(op: Op, width: Width, mut rest: impl Iterator<Item = Interval>) -> Option<Interval> {
    let first = rest.next()?;
    Some(match op {
        Op::Sum => rest.fold(first, |sum, term| sum + term),
        Op::Least => rest.fold(first, Interval::min),
        Op::Negate => -first,
        Op::Magnitude => first.abs(),
        Op::Product => first * rest.next()?,
        Op::Quotient => first / rest.next()?,
        Op::Within if width == Width::Point => first,
        Op::Within => first + Interval::around(0.0, rest.next()?.abs().high),
        Op::Payment => {
            let (rate, periods) = (rest.next()?, middle(rest.next()?));
            first * rate.map(|rate| constant(rate, periods))
        }
        Op::Scheduled => {
            let (rate, periods, made) = (rest.next()?, middle(rest.next()?), middle(rest.next()?));
            first * rate.map(|rate| fv(rate, made, -constant(rate, periods), 1.0).max(0.0))
        }
        Op::Accrued => {
            let (rate, payment, made) = (rest.next()?, rest.next()?, middle(rest.next()?));
            let low = fv(rate.low, made, -payment.high, first.low);
            Interval::hull([low, fv(rate.high, made, -payment.low, first.high)])
        }
        Op::Npv => {
            let (lows, highs): (Vec<_>, Vec<_>) = rest.map(|flow| (flow.low, flow.high)).unzip();
            let low = first.map(|rate| npv(rate, &lows)).low;
            Interval::hull([low, first.map(|rate| npv(rate, &highs)).high])
        }
        Op::Irr => {
            let (lows, highs): (Vec<_>, Vec<_>) = rest.map(|flow| (flow.low, flow.high)).unzip();
            let low = nearest_rate(&lows, first.low)?;
            Interval::hull([
                low,
                if lows == highs { low } else { nearest_rate(&highs, first.low)? },
            ])
        }
    })
}

fn middle(interval: Interval) -> f64 {
    interval.low.midpoint(interval.high)
}

/// The payment on one unit of principal.
fn constant(rate: f64, periods: f64) -> f64 {
    pmt(rate, periods, 1.0).unwrap_or(f64::NAN)
}

/// By Horner's rule. The standard's `npv` takes a power for each flow, for the sake of a last bit
/// that no interval can tell.
fn npv(rate: f64, flows: &[f64]) -> f64 {
    flows.iter().rev().copied().reduce(|later, flow| flow + later / (1.0 + rate)).unwrap_or(0.0)
}
