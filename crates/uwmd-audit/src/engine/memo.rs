//! The values of formulas, kept between trials.
//!
//! The search for a culprit evaluates the same formulas again and again with one figure changed.
//! Most of each, such as a loan's balance or a rate of return, does not depend on that figure.

use std::cell::OnceCell;

use uwmd_parse::Span;

use super::evaluate::{Trial, Width};
use super::expr::{Id, Node, Tree};
use super::interval::Interval;

pub(super) struct Memo {
    /// For each node, its position in `formulas`. Figures and constants have none.
    places: Vec<u32>,
    formulas: Vec<Formula>,
}

struct Formula {
    /// The [`mark`] of each figure in it. Two figures may share one, which costs only time.
    marks: u128,
    /// As written, and read loosely.
    values: [OnceCell<Interval>; 2],
}

fn mark(figure: Span) -> u128 {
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
            memo.formulas.push(Formula { marks, values: Default::default() });
        }
        memo
    }

    fn formula(&self, id: Id) -> Option<&Formula> {
        self.formulas.get(*self.places.get(id)? as usize)
    }

    /// Where a formula's value is kept, unless the trial may change it.
    pub(super) fn cell(
        &self,
        id: Id,
        width: Width,
        trial: Option<Trial>,
    ) -> Option<&OnceCell<Interval>> {
        let formula = self.formula(id).filter(|_| width != Width::Tight)?;
        let is_unchanged = trial.is_none_or(|trial| formula.marks & mark(trial.span) == 0);
        is_unchanged.then(|| &formula.values[usize::from(width == Width::Loose)])
    }
}
