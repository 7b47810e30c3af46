//! Changing a deal, and seeing what changed.

mod agent;
mod context;
mod diff;
mod flags;
mod init;
mod operation;
mod program;
mod set;

use std::path::Path;

use clap::Subcommand;
pub(super) use flags::Terms;
use uwmd_edit::{EditError, Edited};
use uwmd_parse::Document;

use super::record::save;
use super::tell::{decline, say};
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
    /// Have a model write the sections of one layer of the pipeline
    Agent(agent::Agent),
    /// List the layers of the pipeline, and what each reads and writes
    Layers(context::Layers),
    /// Print the part of a deal that a model is shown under a profile
    Context(context::Context),
}

impl Command {
    pub(crate) fn run(self) -> Outcome {
        match self {
            Self::Init(command) => command.run(),
            Self::Set(command) => command.run(),
            Self::Diff(command) => command.run(),
            Self::Edit(command) => command.run(),
            Self::Agent(command) => command.run(),
            Self::Layers(command) => command.run(),
            Self::Context(command) => command.run(),
        }
    }
}

/// Shows a refusal to a person.
pub(super) fn refused(error: EditError) -> Failure {
    decline([error.finding()], "nothing was written")
}

/// Says what an edit changed, and saves it unless this is a dry run.
pub(super) fn finish(path: &Path, deal: &Document, edited: &Edited, dry_run: bool) -> Outcome {
    let mut lines = diff::account(deal, edited);
    if dry_run {
        lines.push("Nothing was written.".to_owned());
    } else {
        lines.extend(save(path, deal, edited.text())?);
    }
    say(lines)
}
