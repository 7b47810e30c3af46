//! Modules.

use clap::Subcommand;

use crate::exit::Outcome;

#[derive(Subcommand)]
pub(crate) enum Command {}

impl Command {
    pub(crate) fn run(self) -> Outcome {
        match self {}
    }
}

/// The flags that `uwmd verify` takes for this.
#[derive(clap::Args)]
pub(crate) struct ModuleFlags {}

impl ModuleFlags {
    pub(crate) fn apply(
        &self,
        _deal: &std::path::Path,
        options: uwmd_verify::Options,
    ) -> Result<uwmd_verify::Options, crate::exit::Failure> {
        Ok(options)
    }
}
