//! Validation.

use clap::Subcommand;

use crate::exit::{Exit, Outcome};
use crate::{files, output};

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Apply the standard's validation rules to a deal
    Validate(super::DealArgs),
}

impl Command {
    pub(crate) fn run(self) -> Outcome {
        let Self::Validate(args) = self;
        let deal = files::deal(&args.file)?;
        let validation = uwmd_verify::validation::validate(&deal, &uwmd_verify::Options::new());
        output::json(&validation)?;
        Ok(Exit::failed_if(validation.count(uwmd_parse::Severity::Error) > 0))
    }
}

/// The flags that `uwmd verify` takes for this.
#[derive(clap::Args)]
pub(crate) struct ValidationFlags {}

impl ValidationFlags {
    /// Adds what the flags name to the options for the deal at `_deal`.
    pub(crate) fn apply(
        &self,
        _deal: &std::path::Path,
        options: uwmd_verify::Options,
    ) -> Result<uwmd_verify::Options, crate::exit::Failure> {
        Ok(options)
    }
}
