//! The pinned numerics, the expression language and the metric dictionary.
#![cfg(test)]

mod dictionary;
mod language;
mod numerics;

use proptest::test_runner::{Config, RngSeed};

fn seeded() -> Config {
    Config {
        rng_seed: RngSeed::Fixed(88),
        failure_persistence: None,
        cases: 256,
        ..Config::default()
    }
}
