//! A formula written out with its figures.

use uwmd_parse::Figure;

use super::expr::{Id, Node, Op, Stated, Tree};

/// The most terms of a list that are written out.
const MOST_TERMS: usize = 16;

/// How tightly a piece of arithmetic holds together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Binding {
    Phrase,
    Sum,
    Product,
    Figure,
}

impl Stated<'_> {
    /// The figure with thousands separators and the places that it is written with.
    pub(super) fn text(self) -> String {
        show(self.number, self.written)
    }
}

/// `number` to `places`, or to as many as can matter.
pub(super) fn show(number: f64, places: u32) -> String {
    format!("{:.*}", places.min(12) as usize, Figure(number))
}

impl Tree<'_> {
    /// The arithmetic, such as `(396,635 − 357,612) ÷ 2,400,000`.
    pub(super) fn working(&self, id: Id) -> String {
        self.write(id, Binding::Phrase)
    }

    fn write(&self, id: Id, least: Binding) -> String {
        let (op, operands) = match self.nodes[id] {
            Node::Stated(stated) => return stated.text(),
            Node::Constant(number) => return Figure(number).to_string(),
            Node::Apply { op, start, end } => (op, &self.operands[start..end]),
        };
        let part = |n: usize, least| operands.get(n).map(|&id| self.write(id, least));
        let term = |n| part(n, Binding::Figure).unwrap_or_default();
        let factor = || part(0, Binding::Product).unwrap_or_default();
        let (binding, text) = match op {
            Op::Within => return part(0, least).unwrap_or_default(),
            Op::Magnitude if self.point(operands[0], None).is_some_and(|number| number >= 0.0) => {
                return part(0, least).unwrap_or_default();
            }
            Op::Magnitude => (Binding::Figure, format!("|{}|", self.working(operands[0]))),
            Op::Sum => (Binding::Sum, self.terms(operands)),
            Op::Negate => (Binding::Product, format!("-{}", term(0))),
            Op::Product => (Binding::Product, format!("{} × {}", factor(), term(1))),
            Op::Quotient => (Binding::Product, format!("{} ÷ {}", factor(), term(1))),
            Op::Least => (Binding::Phrase, format!("least of {}", self.list(operands))),
            Op::Payment => {
                let text =
                    format!("payment on {} at {} over {} periods", term(0), term(1), term(2));
                (Binding::Phrase, text)
            }
            Op::Scheduled => {
                let (amount, rate, periods, made) = (term(0), term(1), term(2), term(3));
                (Binding::Phrase, format!("{amount} at {rate} after {made} of {periods} payments"))
            }
            Op::Accrued => {
                let (amount, rate, made) = (term(0), term(1), term(3));
                let payment = show(self.point(operands[2], None).unwrap_or(f64::NAN), 2);
                (Binding::Phrase, format!("{amount} at {rate} after {made} payments of {payment}"))
            }
            Op::Npv => {
                (Binding::Phrase, format!("NPV at {} of {}", term(0), self.list(&operands[1..])))
            }
            Op::Irr => (Binding::Phrase, format!("IRR of {}", self.list(&operands[1..]))),
        };
        if binding < least { format!("({text})") } else { text }
    }

    fn terms(&self, terms: &[Id]) -> String {
        let signed = terms.iter().enumerate().map(|(n, &id)| match self.negated(id) {
            _ if n == 0 => self.write(id, Binding::Sum),
            Some(deduction) => format!(" − {}", self.write(deduction, Binding::Product)),
            None => format!(" + {}", self.write(id, Binding::Sum)),
        });
        match terms.len() {
            ..=MOST_TERMS => signed.collect(),
            count => format!("{} + … ({count} figures)", signed.take(4).collect::<String>()),
        }
    }

    fn list(&self, items: &[Id]) -> String {
        let shown = items.iter().take(MOST_TERMS).map(|&id| self.write(id, Binding::Sum));
        let more = if items.len() > MOST_TERMS { "; …" } else { "" };
        shown.collect::<Vec<_>>().join("; ") + more
    }
}
