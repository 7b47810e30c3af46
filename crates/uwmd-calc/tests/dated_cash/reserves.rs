use proptest::prelude::*;
use uwmd_calc::reserves::{Movement, roll_forward};
use uwmd_parse::quantize;

use crate::seeded;

const KINDS: &[(&str, i64)] =
    &[("contribution", 1), ("internal_draw", -1), ("external_release", -1)];

#[test]
fn an_overflow_is_not_undone_by_a_later_draw() {
    let movements = [Movement::Contribution(1e308), Movement::InternalDraw(1e308)];
    assert_eq!(roll_forward(1e308, movements), None);
    assert_eq!(roll_forward(1e308, movements.into_iter().rev()), Some(1e308));
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn balances_roll_forward_as_whole_cents_do(
        opening in 0..10_000_000_000_i64,
        entries in prop::collection::vec((prop::sample::select(KINDS), 0..1_000_000_000_i64), 0..60),
        cut in any::<prop::sample::Index>(),
    ) {
        let dollars = |cents: i64| cents as f64 / 100.0;
        let movements: Vec<_> =
            entries.iter().map(|&((kind, _), cents)| Movement::of_kind(kind, dollars(cents)).unwrap()).collect();
        let exact = opening + entries.iter().map(|((_, sign), cents)| sign * cents).sum::<i64>();
        let stated = |opening, period: &[Movement]| {
            quantize(roll_forward(opening, period.iter().copied()).unwrap(), 2)
        };
        prop_assert_eq!(stated(dollars(opening), &movements), dollars(exact));
        // Closing a statement part of the way through changes nothing.
        let (first, second) = movements.split_at(cut.index(movements.len() + 1));
        prop_assert_eq!(stated(stated(dollars(opening), first), second), dollars(exact));
    }
}
