use proptest::prelude::*;
use uwmd_calc::CalcErrorKind;
use uwmd_calc::cash_flow::{DatedFlow, DayCount, Series};
use uwmd_calc::waterfall::{Accrual, Floor, Hurdle, Parties, Waterfall, allocate};
use uwmd_parse::quantize;

use crate::cash_flow::day_counts;
use crate::{flows, seeded, spaced};

fn lp_gets(percent: u32) -> Parties<f64> {
    Parties::new(f64::from(percent) / 100.0, f64::from(100 - percent) / 100.0)
}

fn series(rows: Vec<DatedFlow>) -> Series {
    Series::new(rows, DayCount::default()).unwrap()
}

#[test]
fn tiers_fill_in_the_ladders_order_however_they_were_added() {
    let terms = Waterfall::new(lp_gets(90), lp_gets(50))
        .split_until(lp_gets(80), Hurdle::Multiple(1.5))
        .catch_up(1.0, 0.2)
        .preferred_return(0.1, Accrual::Simple)
        .return_of_capital();
    let cash = series(flows(&[("2026-01-01", -1000.0), ("2027-01-01", 2000.0)]));
    let allocation = allocate(&terms, &cash).unwrap();
    let paid = allocation.payments().iter();
    let paid: Vec<_> =
        paid.map(|p| (p.tier, quantize(p.amounts.lp, 2), quantize(p.amounts.gp, 2))).collect();
    // The catch-up is (0.2 × 100 − 10) ÷ 0.8, and the LP then lacks 1,350 − 990.
    let by_hand =
        [(0, 900.0, 100.0), (1, 90.0, 10.0), (2, 0.0, 12.5), (3, 360.0, 90.0), (4, 218.75, 218.75)];
    assert_eq!(paid, by_hand);
    assert_eq!((allocation.promote(), allocation.clawback()), (321.25, None));
}

#[test]
fn terms_that_would_lose_or_invent_cash_are_refused() {
    let plain = || Waterfall::new(lp_gets(90), lp_gets(80));
    let cash = series(flows(&[("2026-01-01", -1000.0), ("2027-01-01", 2000.0)]));
    for terms in [
        Waterfall::new(Parties::new(0.9, 0.2), lp_gets(80)),
        Waterfall::new(lp_gets(90), Parties::new(1.2, -0.2)),
        plain().preferred_return(8.0, Accrual::Simple),
        plain().catch_up(0.2, 0.2),
        plain().split_until(lp_gets(0), Hurdle::Multiple(2.0)),
        plain().split_until(lp_gets(80), Hurdle::Irr(f64::NAN)),
        plain().clawback(Floor::PreferredReturn, 1.0),
    ] {
        let refusal = allocate(&terms, &cash).err().map(|error| error.kind());
        assert_eq!(refusal, Some(CalcErrorKind::Type), "{terms:?}");
    }
}

#[test]
fn a_hurdle_balance_that_overflows_is_not_read_as_met() {
    let terms =
        Waterfall::new(lp_gets(100), lp_gets(50)).split_until(lp_gets(80), Hurdle::Irr(0.9));
    let cash = series(flows(&[("0001-01-01", -1.0), ("9999-01-01", 2.0)]));
    assert!(allocate(&terms, &cash).is_err());
}

fn hurdles() -> impl Strategy<Value = Hurdle> {
    (1.0..3.0, 0.01..0.4, 0..4).prop_map(|(multiple, irr, kind)| match kind {
        0 => Hurdle::Multiple(multiple),
        1 => Hurdle::Irr(irr),
        2 => Hurdle::Both { multiple, irr },
        _ => Hurdle::Either { multiple, irr },
    })
}

prop_compose! {
    fn ladders()(
        (equity, residual) in (0..=100_u32, 0..=100_u32),
        returns_capital in prop::bool::weighted(0.8),
        preferred in prop::option::of((0.01..0.2, any::<bool>())),
        catch_up in prop::option::of((0.5..=1.0, 0.05..0.45)),
        splits in prop::collection::vec((1..=100_u32, hurdles()), 0..4),
        floor in prop_oneof![
            Just(Floor::PreferredReturn),
            (1.01..3.0).prop_map(Floor::Multiple),
            (0.01..0.4).prop_map(Floor::Irr),
        ],
        tax in 0.0..0.5,
    ) -> Waterfall {
        let mut terms = Waterfall::new(lp_gets(equity), lp_gets(residual)).clawback(floor, tax);
        if returns_capital {
            terms = terms.return_of_capital();
        }
        if let Some((rate, compounds)) = preferred {
            let accrual = if compounds { Accrual::CompoundAnnual } else { Accrual::Simple };
            terms = terms.preferred_return(rate, accrual);
        }
        if let Some((gp_share, target)) = catch_up {
            terms = terms.catch_up(gp_share, target);
        }
        splits.into_iter().fold(terms, |terms, (lp, hurdle)| terms.split_until(lp_gets(lp), hurdle))
    }
}

prop_compose! {
    fn equity_cash()(
        call in 1..5_000_000_000_i64,
        rows in prop::collection::vec((0..400_i64, -1_000_000_000..4_000_000_000_i64), 0..20),
        day_count in day_counts(),
    ) -> Series {
        Series::new(spaced([(0, -call)].into_iter().chain(rows)), day_count).unwrap()
    }
}

proptest! {
    #![proptest_config(seeded(35))]

    #[test]
    fn what_comes_in_is_paid_out_and_no_share_is_negative(terms in ladders(), cash in equity_cash()) {
        let allocation = allocate(&terms, &cash).unwrap();
        let mut paid = vec![0.0; cash.flows().len()];
        for payment in allocation.payments() {
            prop_assert!(payment.amounts.lp >= 0.0 && payment.amounts.gp >= 0.0, "{payment:?}");
            paid[payment.row] += payment.amounts.lp + payment.amounts.gp;
        }
        for (flow, paid) in cash.flows().iter().zip(paid) {
            prop_assert_eq!(quantize(paid, 2), flow.amount().max(0.0));
        }
        let net = uwmd_calc::cash_flow::total_net(cash.flows());
        prop_assert_eq!(quantize(allocation.profit(), 2), quantize(net, 2));
        let clawback = allocation.clawback().unwrap();
        prop_assert!(clawback >= 0.0 && clawback <= allocation.promote().max(0.0));
    }

    #[test]
    fn a_filled_irr_hurdle_leaves_the_lp_at_that_rate(
        basis_points in 100..3000_u32,
        lp in 10..=100_u32,
        early in prop::collection::vec((30..400_i64, 0..5_000_000_i64), 0..8),
    ) {
        let rate = f64::from(basis_points) / 10_000.0;
        let terms = Waterfall::new(lp_gets(90), lp_gets(0)).split_until(lp_gets(lp), Hurdle::Irr(rate));
        let rows = [(0, -100_000_000)].into_iter().chain(early).chain([(365, 90_000_000_000)]);
        let allocation = allocate(&terms, &series(spaced(rows))).unwrap();
        prop_assert_eq!(quantize(allocation.parties().lp.xirr().unwrap(), 6), rate);
    }

    #[test]
    fn a_filled_catch_up_gives_the_gp_its_share_of_the_profit(
        (rate, gp_share, target) in (0.01..0.2, 0.5..=1.0, 0.11..0.45),
        days in 30..3000_i64,
    ) {
        let terms = Waterfall::new(lp_gets(90), Parties::new(1.0 - target, target))
            .return_of_capital()
            .preferred_return(rate, Accrual::CompoundAnnual)
            .catch_up(gp_share, target);
        let cash = series(spaced([(0, -100_000_000), (days, 9_000_000_000)]));
        let allocation = allocate(&terms, &cash).unwrap();
        let gp = &allocation.parties().gp;
        let share = (gp.distributions() - gp.contributions()) / allocation.profit();
        prop_assert!((share - target).abs() < 1e-12);
    }
}
