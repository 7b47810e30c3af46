//! The values of formulas, kept between trials.
//!
//! The search for a culprit evaluates the same formulas again and again with one figure changed.
//! Most of each, such as a loan's balance or a rate of return, does not depend on that figure.

use std::cell::{Cell, OnceCell};

use uwmd_calc::numerics::pmt;
use uwmd_parse::Span;

use super::expr::{Id, Node, Tree};
use super::interval::Interval;

pub(super) struct Memo {
    /// For each node, its position in `formulas`. Figures and constants have none.
    places: Vec<u32>,
    formulas: Vec<Kept>,
}

/// A set of figures, by the [`mark`] of each. Two figures may share one, which costs only time.
pub(super) type Marks = u128;

/// A formula's figures, and its values as written and read loosely.
pub(super) struct Kept {
    marks: Marks,
    pub(super) point: OnceCell<f64>,
    pub(super) loose: OnceCell<Interval>,
}

pub(super) fn mark(figure: Span) -> Marks {
    1 << ((figure.range().start as u32).wrapping_mul(0x9e37_79b9) >> 25)
}

impl Memo {
    pub(super) fn of(tree: &Tree<'_>) -> Self {
        let mut memo = Self { places: vec![u32::MAX; tree.nodes.len()], formulas: Vec::new() };
        // A node's operands come before it.
        for (id, node) in tree.nodes.iter().enumerate() {
            let Node::Apply { start, end, .. } = *node else { continue };
            let marks = tree.operands[start..end].iter().map(|&it| match tree.stated(it) {
                Some(figure) => mark(figure.value.span()),
                None => memo.formula(it).map_or(0, |formula| formula.marks),
            });
            let marks = marks.fold(0, |all, marks| all | marks);
            memo.places[id] = memo.formulas.len() as u32;
            memo.formulas.push(Kept { marks, point: OnceCell::new(), loose: OnceCell::new() });
        }
        memo
    }

    fn formula(&self, id: Id) -> Option<&Kept> {
        self.formulas.get(*self.places.get(id)? as usize)
    }

    /// Where a formula's values are kept, unless it may hold a `changed` figure.
    pub(super) fn kept(&self, id: Id, changed: Marks) -> Option<&Kept> {
        self.formula(id).filter(|formula| formula.marks & changed == 0)
    }
}

/// The payments on one unit of principal that were last asked for. Each takes a power, and a deal
/// asks for the same few again and again.
#[derive(Default)]
pub(super) struct Constants([Cell<Option<Constant>>; 32]);

/// The bits of a rate and of a number of periods, and their payment.
type Constant = ([u64; 2], f64);

impl Constants {
    pub(super) fn get(&self, rate: f64, periods: f64) -> f64 {
        let key = [rate.to_bits(), periods.to_bits()];
        let hash = (key[0] ^ key[1].rotate_left(32)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let slot = &self.0[(hash >> 59) as usize];
        let known = slot.get().filter(|known| known.0 == key).map(|known| known.1);
        let payment = known.unwrap_or_else(|| pmt(rate, periods, 1.0).unwrap_or(f64::NAN));
        slot.set(Some((key, payment)));
        payment
    }
}
