//! The subcommands, one file for each group. `args`, `criteria`, `record` and `tell` serve them all.

mod args;
mod calc;
mod cash;
mod compose;
mod convert;
mod criteria;
mod edit;
mod explain;
mod kit;
mod migrate;
mod modules;
mod pro_forma;
mod reader;
mod receipts;
mod record;
mod render;
mod shell;
mod signing;
mod stack;
mod tell;
mod validate;
mod verify;
mod what_if;

use clap::{Parser, Subcommand};

use crate::exit::Outcome;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Run every check on deals and show the lines at fault
    Verify(verify::Verify),
    /// Say what a rule checks, why it matters and how to mend a deal
    Explain(explain::Explain),
    #[command(flatten)]
    Signing(signing::Command),
    #[command(flatten)]
    Receipts(receipts::Command),
    #[command(flatten)]
    Calc(calc::Command),
    #[command(flatten)]
    Modules(modules::Command),
    #[command(flatten)]
    WhatIf(what_if::Command),
    #[command(flatten)]
    ProForma(pro_forma::Command),
    #[command(flatten)]
    Edit(edit::Command),
    #[command(flatten)]
    Migrate(migrate::Command),
    #[command(flatten)]
    Convert(convert::Command),
    #[command(flatten)]
    Compose(compose::Command),
    #[command(flatten)]
    Kit(kit::Command),
    #[command(flatten)]
    Render(render::Command),
    #[command(flatten)]
    Reader(reader::Command),
    #[command(flatten)]
    Validate(validate::Command),
    #[command(flatten)]
    Cash(cash::Command),
    #[command(flatten)]
    Stack(stack::Command),
    #[command(flatten)]
    Shell(shell::Command),
}

impl Command {
    pub(crate) fn run(self) -> Outcome {
        match self {
            Self::Verify(command) => command.run(),
            Self::Explain(command) => command.run(),
            Self::Signing(command) => command.run(),
            Self::Receipts(command) => command.run(),
            Self::Calc(command) => command.run(),
            Self::Modules(command) => command.run(),
            Self::WhatIf(command) => command.run(),
            Self::ProForma(command) => command.run(),
            Self::Edit(command) => command.run(),
            Self::Migrate(command) => command.run(),
            Self::Convert(command) => command.run(),
            Self::Compose(command) => command.run(),
            Self::Kit(command) => command.run(),
            Self::Render(command) => command.run(),
            Self::Reader(command) => command.run(),
            Self::Validate(command) => command.run(),
            Self::Cash(command) => command.run(),
            Self::Stack(command) => command.run(),
            Self::Shell(command) => command.run(),
        }
    }
}

/// `uwmd verify` alone. Setting up every command's options takes as long as checking a deal.
#[derive(Parser)]
pub(crate) enum Common {
    Verify(verify::Verify),
}

impl Common {
    pub(crate) fn run(self) -> Outcome {
        let Self::Verify(command) = self;
        command.run()
    }
}
