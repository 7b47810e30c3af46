//! Tasks for working on uwmd: conformance, the rule reference, packaging and timing.

mod conformance;
mod embed;
mod error;
mod implementation;
mod rules;
mod speed;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;

/// Tasks for working on uwmd.
#[derive(Parser)]
#[command(name = "cargo xtask", bin_name = "cargo xtask")]
enum Task {
    /// Run our conformance cases, and the public ones when they are present
    Conformance(conformance::Options),
    /// Write docs/rules.md from the rule catalogue
    Rules(rules::Options),
    /// Package the libraries, and run the programs of docs/embedding.md against them
    Embed,
    /// Time `uwmd verify` as a whole process; needs GNU time
    Speed(speed::Options),
}

fn main() -> ExitCode {
    let held = match Task::parse() {
        Task::Conformance(options) => conformance::run(&options),
        Task::Rules(options) => rules::run(&options),
        Task::Embed => embed::run(),
        Task::Speed(options) => speed::run(&options),
    };
    match held {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("xtask: {error}");
            ExitCode::from(2)
        }
    }
}

/// The workspace. Cargo's run-time answer comes first, as a checkout may move after it is built.
fn workspace() -> PathBuf {
    let xtask = std::env::var_os("CARGO_MANIFEST_DIR")
        .map_or_else(|| PathBuf::from(env!("CARGO_MANIFEST_DIR")), PathBuf::from);
    xtask.parent().map_or_else(PathBuf::new, Path::to_path_buf)
}

/// Prints a report. A reader that has gone, such as `head`, does not change the exit code.
fn print(text: &str) -> error::Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(error::Error::io("write", Path::new("standard output"), cause))
        }
        _ => Ok(()),
    }
}
