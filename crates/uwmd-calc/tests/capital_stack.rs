//! Properties of sizing, on typed inputs.
#![cfg(test)]

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use uwmd_calc::capital_stack::{Accrual, CapitalStack, SizingError, Tranche, TrancheClass};

const NOI: f64 = 1_000_000.0;

/// One to six tranches in order of seniority, under a senior loan that pays in cash.
fn tranches() -> impl Strategy<Value = Vec<Tranche>> {
    let kinds = prop::sample::select(vec![
        (TrancheClass::MezzanineDebt, Accrual::Cash),
        (TrancheClass::SellerFinancing, Accrual::Accrued),
        (TrancheClass::PreferredEquity, Accrual::Cash),
        (TrancheClass::PreferredEquity, Accrual::Split { cash_rate: 0.01 }),
    ]);
    prop::collection::vec((kinds, 1e4..1e8, 0.01..0.2, 0..480u32), 1..=6).prop_map(|terms| {
        let ranked = terms.into_iter().zip(1..).map(|((kind, amount, rate, months), rank)| {
            let (class, paid) =
                if rank == 1 { (TrancheClass::SeniorDebt, Accrual::Cash) } else { kind };
            let tranche = Tranche::new(rank.to_string(), class, rank, amount);
            tranche.with_rate(rate).with_accrual(paid).with_amortization(months)
        });
        ranked.collect()
    })
}

proptest! {
    #![proptest_config(Config {
        rng_seed: RngSeed::Fixed(424), failure_persistence: None, cases: 128, ..Config::default()
    })]

    #[test]
    fn the_level_payment_repays_the_loan(amount in 1e4..1e8, rate in 0.001..0.2, months in 1..480u32) {
        let loan = Tranche::new("a", TrancheClass::SeniorDebt, 1, amount).with_rate(rate);
        let monthly = loan.with_amortization(months).annual_debt_service()? / 12.0;
        let left = (0..months).fold(amount, |owed: f64, _| owed * (1.0 + rate / 12.0) - monthly);
        prop_assert!(left.abs() < amount * 1e-8, "{left} is left");
    }

    #[test]
    fn a_lower_layer_is_never_safer(tranches in tranches()) {
        let stack = CapitalStack::new(tranches);
        prop_assert_eq!(stack.blended_coverage(NOI, 1)?, stack.coverage(NOI, "1")?);
        for position in 2..=7 {
            for size in [CapitalStack::blended_coverage, CapitalStack::debt_yield_through] {
                prop_assert!(size(&stack, NOI, position)?.value() <= size(&stack, NOI, position - 1)?.value());
            }
        }
    }

    #[test]
    fn the_order_of_the_list_changes_no_attachment_point(tranches in tranches(), through in 1..8u64) {
        let reversed = CapitalStack::new(tranches.iter().rev().cloned().collect());
        let stack = CapitalStack::new(tranches);
        prop_assert_eq!(stack.blended_coverage(NOI, through), reversed.blended_coverage(NOI, through));
        prop_assert_eq!(stack.ltv_through(NOI, through), reversed.ltv_through(NOI, through));
    }
}

#[test]
fn a_missing_rate_stops_only_the_figures_that_need_it() {
    let stack = CapitalStack::new(vec![
        Tranche::new("senior", TrancheClass::SeniorDebt, 1, 8e6).with_rate(0.0625),
        Tranche::new("mezz", TrancheClass::MezzanineDebt, 2, 2e6),
    ]);
    let no_rate = Err(SizingError::MissingTerm { tranche: "mezz".into(), term: "rate" });
    assert_eq!(stack.blended_coverage(NOI, 1).unwrap().value(), 2.0);
    assert_eq!(stack.debt_yield_through(NOI, 2).unwrap().value(), 0.1);
    assert_eq!(stack.blended_coverage(NOI, 2), no_rate);
    assert_eq!(stack.weighted_cost(), no_rate);
}

#[test]
fn an_id_that_two_tranches_share_selects_neither() {
    let note = |rank| Tranche::new("note", TrancheClass::OtherDebt, rank, 1e6).with_rate(0.1);
    let stack = CapitalStack::new(vec![note(1), note(2)]);
    assert_eq!(stack.coverage(NOI, "note"), Err(SizingError::UnknownTranche("note".into())));
}
