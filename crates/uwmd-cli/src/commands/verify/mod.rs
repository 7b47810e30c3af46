//! `uwmd verify`: every check, for people and for programs.

mod flags;

use std::path::{Path, PathBuf};

use clap::Args;
use serde::Serialize;
use uwmd_parse::Verdict;
use uwmd_verify::Report;
use uwmd_verify::protocol::{Category, ProtocolError};

pub(crate) use self::flags::CheckFlags;
use super::compose::{self, Checked};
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
    #[command(flatten)]
    checks: CheckFlags,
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
            let checked = Checked::of(
                path,
                &self.checks.options(path)?,
                &self.checks.parts,
                self.checks.integrity,
            )?;
            if self.json {
                output::json_line(&checked)?
            } else {
                output::text(&checked.text(self.verbose))?
            }
            return Ok(checked.exit);
        }
        let bytes = files::bytes(path)?;
        let report =
            uwmd_verify::verify_bytes(bytes, &files::named(path), &self.checks.options(path)?);
        let exit = self.checks.exit(&report);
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
}
