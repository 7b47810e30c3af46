//! The unit that a deal's author rounds computed amounts to.

use uwmd_parse::{Document, Value};

use super::expr::Stated;
use super::precision::is_multiple;
use crate::rules::is_line;

/// The sections whose amounts are nearly all computed, and so show the author's habit.
const COMPUTED: [&str; 3] = ["noi_model", "operating_statement", "dcf"];

/// Smaller numbers are years, counts and rents, which nobody rounds to thousands.
const LARGE: f64 = 10_000.0;

/// Fewer round amounts than this may be round by chance.
const EVIDENCE: usize = 8;

/// 1,000, 100 or 10, if at least four in five of the deal's large amounts are multiples of it. In
/// such a deal 23,000 may stand for 23,417, though by itself it has too few digits to show that.
pub(super) fn unit(deal: &Document) -> Option<f64> {
    let mut amounts = Vec::new();
    for block in COMPUTED.into_iter().flat_map(|id| deal.current(id)) {
        gather(block.content(), &mut amounts);
    }
    [1000.0, 100.0, 10.0].into_iter().find(|unit| {
        let round = amounts.iter().filter(|&amount| is_multiple(*amount, *unit)).count();
        round >= EVIDENCE && round * 5 >= amounts.len() * 4
    })
}

/// Whether `figure` may have been rounded to the deal's `unit`. A deal in thousands still means a
/// daily rate of 160, and taxes of 2,000 a unit, as they are written.
pub(super) fn applies(unit: f64, figure: Stated<'_>) -> bool {
    let is_total = || figure.number.abs() >= LARGE || figure.value.key().is_none_or(is_line);
    is_multiple(figure.number, unit) && is_total()
}

fn gather(value: Value<'_>, amounts: &mut Vec<f64>) {
    amounts.extend(value.as_f64().filter(|number| number.abs() >= LARGE));
    value.children().for_each(|child| gather(child, amounts));
}
