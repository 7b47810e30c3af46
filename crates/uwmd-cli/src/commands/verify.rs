//! `uwmd verify`: every check, for people and for programs.

use std::path::{Path, PathBuf};

use clap::Args;
use serde::Serialize;
use uwmd_parse::Verdict;
use uwmd_verify::protocol::{Category, ProtocolError};
use uwmd_verify::{Options, Report};

use super::cash::PlanFlags;
use super::compose::{self, Checked, PartFlags};
use super::modules::ModuleFlags;
use super::receipts::ReceiptFlags;
use super::signing::KeyFlags;
use super::validate::ValidationFlags;
use crate::exit::{Exit, Failure, Outcome};
use crate::{files, output, text};

#[derive(Args)]
#[command(after_help = "\
Exit codes:
  0  verified
  1  failed, or not readable as a deal
  2  wrong usage, or a file could not be opened
  3  unverifiable: nothing is wrong, but a claim could not be checked")]
pub(crate) struct Verify {
    /// The deals, or packages of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print one JSON object for each deal, a line each
    #[arg(long)]
    json: bool,
    /// Show notes, repeats and every check that had nothing to work on
    #[arg(short, long)]
    verbose: bool,
    /// Leave out the audit of whether the deal foots, which the standard does not ask for
    #[arg(long)]
    standard_only: bool,
    /// Check hashes and signatures alone, as the standard grades them, and exit 0 or 1
    #[arg(long, conflicts_with = "standard_only")]
    integrity: bool,
    #[command(flatten)]
    validation: ValidationFlags,
    #[command(flatten)]
    plans: PlanFlags,
    #[command(flatten)]
    keys: KeyFlags,
    #[command(flatten)]
    receipt: ReceiptFlags,
    #[command(flatten)]
    modules: ModuleFlags,
    #[command(flatten)]
    parts: PartFlags,
}

#[derive(Serialize)]
struct Line<'a> {
    file: &'a str,
    ok: bool,
    #[serde(flatten)]
    report: &'a Report,
}

/// The line for a file that was never checked.
#[derive(Serialize)]
struct Unchecked<'a> {
    file: &'a str,
    ok: bool,
    verdict: Verdict,
    findings: [(); 0],
    integrity: (),
    error: &'a ProtocolError,
}

impl Verify {
    pub(crate) fn run(self) -> Outcome {
        let exits =
            self.paths.iter().map(|path| self.one(path).unwrap_or_else(|f| self.abandon(path, f)));
        Ok(exits.max().unwrap_or(Exit::Success))
    }

    fn one(&self, path: &Path) -> Outcome {
        if compose::is_package(path) {
            let checked = Checked::of(path, &self.options(path)?, &self.parts, self.integrity)?;
            if self.json {
                output::json_line(&checked)?
            } else {
                output::text(&checked.text(self.verbose))?
            }
            return Ok(checked.exit);
        }
        let bytes = files::bytes(path)?;
        let report = uwmd_verify::verify_bytes(bytes, &files::named(path), &self.options(path)?);
        let exit = match report.verdict() {
            _ if self.integrity => Exit::failed_if(!report.integrity().is_ok()),
            Verdict::Verified => Exit::Success,
            Verdict::Unverifiable => Exit::Unverifiable,
            Verdict::Failed => Exit::Failed,
        };
        let file = path.to_string_lossy();
        if self.json {
            output::json_line(&Line { file: &file, ok: exit == Exit::Success, report: &report })?;
        } else {
            output::text(&text::report(&file, &report, self.verbose))?;
            if exit == Exit::Success && report.verdict() != Verdict::Verified {
                output::text("To the standard this is no error, so --integrity exits 0.\n")?;
            }
            if self.paths.len() > 1 {
                output::text("\n")?;
            }
        }
        Ok(exit)
    }

    /// Says why `path` was not checked, and lets the other files go on.
    fn abandon(&self, path: &Path, failure: Failure) -> Exit {
        let refusal = match &failure {
            Failure::Refused(error) => Some(error.clone()),
            _ => None,
        };
        let (reason, exit) = failure.into_parts();
        output::complain(&reason);
        let error = &refusal.unwrap_or_else(|| {
            ProtocolError::new(Category::Parse, "PROTO-INPUT-UNAVAILABLE", reason)
        });
        let (file, verdict) = (&path.to_string_lossy(), Verdict::Unverifiable);
        let line = Unchecked { file, ok: false, verdict, findings: [], integrity: (), error };
        match self.json.then(|| output::json_line(&line)) {
            Some(Err(failure)) => failure.report(),
            _ => exit,
        }
    }

    fn options(&self, path: &Path) -> Result<Options, Failure> {
        let options = self.parts.apply(path, Options::new())?;
        let options = match (self.integrity, self.standard_only) {
            (true, _) => return self.keys.apply(path, options.integrity_only()),
            (_, true) => options.standard_only(),
            _ => options,
        };
        let options = self.plans.apply(options)?;
        let options = self.keys.apply(path, self.validation.apply(path, options)?)?;
        self.receipt.apply(path, self.modules.apply(self.keys.keys(), options)?)
    }
}
