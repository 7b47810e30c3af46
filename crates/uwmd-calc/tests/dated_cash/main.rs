//! Dated cash flows, waterfalls and reserves, on typed inputs.
#![cfg(test)]

mod cash_flow;
mod declaration;
mod reserves;
mod waterfall;

use proptest::test_runner::{Config, RngSeed};
use uwmd_calc::cash_flow::DatedFlow;
use uwmd_parse::Date;

fn seeded(seed: u64) -> Config {
    Config { rng_seed: RngSeed::Fixed(seed), failure_persistence: None, ..Config::default() }
}

fn day(text: &str) -> Date {
    Date::parse(text).unwrap()
}

fn flows(rows: &[(&str, f64)]) -> Vec<DatedFlow> {
    rows.iter().map(|&(date, amount)| DatedFlow::new(day(date), amount)).collect()
}

/// Flows from pairs of the days since the row before and an amount in cents.
fn spaced(rows: impl IntoIterator<Item = (i64, i64)>) -> Vec<DatedFlow> {
    let mut date = day("2026-01-31");
    let flow = |(gap, cents)| {
        date = date.add_days(gap).unwrap();
        DatedFlow::new(date, cents as f64 / 100.0)
    };
    rows.into_iter().map(flow).collect()
}
