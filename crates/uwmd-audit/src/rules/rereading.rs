//! Lines that only their total shows the meaning of: a credit written as a plain amount, and a
//! subtotal that is not called one.

use super::lines::has_word;
use crate::engine::{Expr, Way};

/// The most lines that a subtotal is looked for over, and the most that are turned one by one.
const REACH: usize = 32;

/// A line's name, and its amount as the usual sum counts it.
pub(super) type Term<'a> = (&'a str, Expr<'a>);

/// Whether a line among costs may be something that reduces them.
pub(super) fn is_credit(name: &str) -> bool {
    let stems = ["credit", "recover", "reimburse", "rebate", "refund", "abatement", "proration"];
    has_word(name, &["less"]) || stems.iter().any(|stem| name.contains(stem))
}

/// One of `ways` with the subtotals among `terms` left out, or with lines that `may_turn` on the
/// other side, if `total` fits it. Otherwise it is absent, so that it never softens a finding.
pub(super) fn reread<'a>(
    total: Expr<'a>,
    ways: &[Way<'a>],
    terms: &[Term<'a>],
    may_turn: impl Fn(Term<'a>) -> bool,
) -> Way<'a> {
    let (ledger, label) = (total.ledger, "the lines as their total reads them");
    if !total.is_present() || ways.iter().any(|way| total.agrees_with(way.1)) {
        return (label, ledger.absent());
    }
    let turned = terms.iter().filter(|&&term| may_turn(term)).take(REACH).map(|term| term.1 * 2.0);
    let mut excesses: Vec<_> = turned.collect();
    let (credits, subtotals) = (ledger.sum(excesses.clone()), ledger.sum(subtotals(terms)));
    excesses.extend([credits, subtotals, credits + subtotals]);
    let mut sums = ways.iter().flat_map(|way| excesses.iter().map(|&excess| way.1 - excess));
    (label, sums.find(|&sum| total.agrees_with(sum)).unwrap_or(ledger.absent()))
}

/// The lines that are named like a group, and are the sum of the lines just above them.
fn subtotals<'a>(terms: &[Term<'a>]) -> Vec<Expr<'a>> {
    let groups = ["income", "revenue", "rent", "expenses", "costs", "equity", "debt"];
    let (mut found, mut above) = (Vec::new(), Vec::new());
    for &(name, amount) in terms {
        let Some(number) = amount.number().filter(|&number| number != 0.0) else { continue };
        let mut runs = above.iter().rev().take(REACH).scan((0.0, 0.0), |(count, sum), line| {
            (*count, *sum) = (*count + 1.0, *sum + line);
            Some((*count, *sum))
        });
        let is_sum = |(count, sum): (f64, f64)| count >= 2.0 && (sum - number).abs() <= count;
        // These cut across the order of the lines.
        let is_class = name.contains("controllable");
        if is_class || (has_word(name, &groups) && runs.any(is_sum)) {
            found.push(amount);
        } else {
            above.push(number);
        }
    }
    found
}
