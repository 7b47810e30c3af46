//! `uwmd verify`: every check, for people and for programs.

mod flags;
mod format;
mod pool;
mod progress;
mod sarif;
mod subject;
mod table;
mod tally;
mod walk;

use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;

use clap::Args;

pub(crate) use self::flags::CheckFlags;
use self::format::{Format, Printed, Printer};
use self::progress::Progress;
use self::subject::{Checker, Subject};
use self::tally::{Row, Tally};
use self::walk::{Entry, Skip};
use crate::exit::{Failure, Outcome};
use crate::{files, output};

#[derive(Args)]
#[command(after_help = "\
Examples:
  uwmd verify deal.uwx.md
  uwmd verify pipeline/ --format csv > pipeline.csv
  uwmd verify pipeline/ --strict --institution bank.json --keystore keys.json
  uwmd verify - < deal.uwx.md

Exit codes:
  0  verified
  1  failed, or not readable as a deal
  2  wrong usage, no deal to verify, or a file could not be opened
  3  unverifiable: nothing is wrong, but a claim could not be checked")]
pub(crate) struct Verify {
    /// Deals, packages, or folders of them; `-` is standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Fail a deal that has warnings; deal flags still fail nothing
    #[arg(long)]
    strict: bool,
    /// How many files to check at once [default: the number of cores]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Show notes, repeats, every check, and every file that was passed over
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    checks: CheckFlags,
}

/// All that is kept of a file once it is checked, so that the deal itself can be let go.
struct Done {
    printed: Printed,
    row: Row,
    cause: Option<String>,
    complaint: Option<String>,
}

impl Verify {
    pub(crate) fn run(self) -> Outcome {
        if self.paths.iter().filter(|path| files::is_stdin(path)).count() > 1 {
            return Err(Failure::Trouble("standard input can be read only once".to_owned()));
        }
        let is_many = self.paths.len() > 1 || self.paths.iter().any(|path| walk::is_folder(path));
        // A fault in the user's own files is said once, not held against each deal.
        if is_many && let Err(failure) = self.checks.shared() {
            return Err(failure.in_words());
        }
        let format = if self.json { Format::Json } else { self.format };
        let printer = Printer::new(format, self.verbose, is_many);
        let checker =
            Checker { flags: &self.checks, strict: self.strict, metrics: format == Format::Csv };
        let entries = walk::entries(&self.paths);

        let (mut stream, mut tally) = (printer.start()?, Tally::new(self.verbose));
        let mut progress = Progress::new(entries.len());
        let mut causes = HashSet::new();
        let work = |entry: &Entry| finish(entry, &checker, &printer);
        pool::in_order(&entries, self.jobs, work, |entry, done| {
            progress.advance();
            let done = match done {
                Ok(done) => done,
                Err(skip) => {
                    tally.pass_over(&entry.path, skip);
                    return Ok(());
                }
            };
            let cause = done.cause.filter(|cause| causes.insert(cause.clone()));
            for reason in cause.iter().chain(&done.complaint) {
                progress.aside(|| output::complain(reason));
            }
            tally.add(done.row);
            progress.print(|| stream.write(done.printed))
        })?;
        drop(progress);
        stream.finish(&tally)?;
        tally.exit().ok_or_else(|| {
            let kinds = "a deal's name ends in .uwx.md or .uw.md, a package's in .uwpkg.zip";
            Failure::Trouble(format!("no deal to verify; {kinds}"))
        })
    }
}

/// Checks one entry and writes out its result, which is the work that the cores share.
fn finish(entry: &Entry, checker: &Checker<'_>, printer: &Printer) -> Result<Done, Skip> {
    let done = |subject: Subject| Done {
        printed: printer.print(&subject),
        row: Row::of(&subject),
        complaint: subject.complaint(),
        cause: subject.cause,
    };
    // Even a defect of ours that one file sets off must not cost the verdicts on the others.
    panic::catch_unwind(AssertUnwindSafe(|| checker.check(entry).map(done))).unwrap_or_else(|_| {
        let reason = format!("uwmd broke down on {}", entry.path.display());
        Ok(done(Subject::unchecked(&entry.path, Failure::Trouble(reason))))
    })
}
