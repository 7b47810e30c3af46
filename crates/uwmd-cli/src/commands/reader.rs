//! The Reader tier: `manifest` and `parse`.

use clap::Subcommand;

use super::DealArgs;
use crate::exit::{Exit, Outcome};
use crate::{files, output};

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Print a deal's frontmatter and sections as JSON
    Parse(DealArgs),
}

impl Command {
    pub(crate) fn run(self) -> Outcome {
        match self {
            Self::Parse(deal) => output::json(&files::deal(&deal.file)?.projection())?,
        }
        Ok(Exit::Success)
    }
}
