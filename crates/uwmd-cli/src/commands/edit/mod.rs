//! Changing a deal, and seeing what changed.

mod diff;
mod flags;
mod init;
mod operation;
mod set;

use clap::Subcommand;
use uwmd_edit::EditError;

use super::signing::decline;
use crate::exit::{Failure, Outcome};

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Start a new deal
    Init(init::Init),
    /// Change one field of a deal
    Set(set::Set),
    /// Show the fields that differ between two deals, and what that does to the metrics
    Diff(diff::Compare),
    /// Apply an edit operation of the protocol
    Edit(operation::Apply),
}

impl Command {
    pub(crate) fn run(self) -> Outcome {
        match self {
            Self::Init(command) => command.run(),
            Self::Set(command) => command.run(),
            Self::Diff(command) => command.run(),
            Self::Edit(command) => command.run(),
        }
    }
}

/// Shows a refusal to a person.
fn refused(error: EditError) -> Failure {
    decline([error.finding()], "nothing was written")
}
