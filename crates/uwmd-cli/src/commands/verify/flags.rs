//! The flags that choose what a deal is held to.

use std::path::Path;
use std::sync::OnceLock;

use clap::Args;
use uwmd_verify::{Options, Report};

use crate::commands::cash::PlanFlags;
use crate::commands::compose::PartFlags;
use crate::commands::criteria::ValidationFlags;
use crate::commands::modules::ModuleFlags;
use crate::commands::receipts::ReceiptFlags;
use crate::commands::signing::KeyFlags;
use crate::exit::{Exit, Failure};

/// What every command takes that runs all checks on a deal.
#[derive(Args)]
#[command(next_help_heading = "Checks")]
pub(crate) struct CheckFlags {
    /// Leave out the audit of whether the deal foots, which the standard does not ask for
    #[arg(long)]
    standard_only: bool,
    /// Check hashes and signatures alone, as the standard grades them, and exit 0 or 1
    #[arg(long, conflicts_with = "standard_only")]
    #[arg(conflicts_with_all = ["institution", "policies", "module", "known_module"])]
    pub(super) integrity: bool,
    #[command(flatten)]
    validation: ValidationFlags,
    #[command(flatten)]
    plans: PlanFlags,
    #[command(flatten, next_help_heading = "Signatures")]
    keys: KeyFlags,
    #[command(flatten, next_help_heading = "Receipts")]
    receipt: ReceiptFlags,
    #[command(flatten, next_help_heading = "Modules")]
    modules: ModuleFlags,
    #[command(flatten)]
    pub(super) parts: PartFlags,
    #[arg(skip)]
    shared: OnceLock<Result<Options, Failure>>,
}

impl CheckFlags {
    /// The options for the deal at `path`, with the files beside it that bear on it.
    pub(crate) fn options(&self, path: &Path) -> Result<Options, Failure> {
        let options = self.keys.beside(path, self.parts.apply(path, self.shared()?)?)?;
        if self.integrity {
            return Ok(options);
        }
        self.receipt.apply(path, self.validation.beside(path, options)?)
    }

    /// What is the same for every deal. Its files, and the clock, are read once.
    pub(super) fn shared(&self) -> Result<Options, Failure> {
        let load = || {
            let keys = self.keys.load()?;
            let options = match (self.integrity, self.standard_only) {
                (true, _) => return Ok(self.keys.apply(keys, Options::new().integrity_only())),
                (_, true) => Options::new().standard_only(),
                _ => Options::new(),
            };
            let options = self.plans.apply(self.keys.apply(keys.clone(), options))?;
            self.modules.apply(keys, self.validation.apply(options)?)
        };
        self.shared.get_or_init(load).clone()
    }

    /// The time that was given in place of the clock's.
    pub(crate) fn now(&self) -> Option<&str> {
        self.validation.now()
    }

    /// The exit code for a report that was made with these flags.
    pub(crate) fn exit(&self, report: &Report) -> Exit {
        match self.integrity {
            true => Exit::failed_if(!report.integrity().is_ok()),
            false => Exit::of(report.verdict()),
        }
    }
}
