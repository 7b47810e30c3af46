//! The input that the benchmarks share.

use std::{env, fs, io};

/// The text of the deal that `UWMD_BENCH_DEAL` names, or else of the multifamily example.
///
/// # Errors
/// When the file cannot be read.
pub fn example_deal() -> io::Result<String> {
    let example = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/examples/multifamily.uwx.md");
    fs::read_to_string(env::var_os("UWMD_BENCH_DEAL").unwrap_or_else(|| example.into()))
}
