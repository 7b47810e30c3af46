//! The `uwmd` command: arguments, files and exit codes.
#![allow(dead_code)]

mod commands;
mod disk;
mod exit;
mod files;
mod output;
mod text;

use std::process::ExitCode;

use clap::Parser;

/// Verify UW Markdown deals, and see the line at fault.
#[derive(Parser)]
#[command(name = "uwmd", version, after_help = "Start with: uwmd verify deal.uwx.md")]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    Cli::parse().command.run().unwrap_or_else(exit::Failure::report).into()
}
