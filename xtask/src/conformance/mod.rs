//! `cargo xtask conformance`: drives an implementation through cases (Protocol II.6a).

mod case;
mod compare;
mod figures;
mod judge;
mod mask;
mod old;
mod project;
mod report;
mod select;
mod update;

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

use clap::Args;

use self::case::Case;
use self::judge::{Engine, Failure, Fault};
use self::report::{Difference, Outcome, Report};
use self::select::{Claims, Selection};
use crate::error::{self, Error, Result};
use crate::implementation::{Implementation, Response};
use crate::rules;

const DEFAULT_CORPUS: &str = "../shared/corpus-3.0";
const OLD_CORPUS: &str = "../shared/corpus-1.1";
const KNOWN_DIFFERENCES: &str = "conformance/known-differences.json";

#[derive(Args)]
pub(crate) struct Options {
    #[command(flatten)]
    selection: Selection,
    /// A copy of the standard's repository or corpus [default: ../shared/corpus-3.0, if present]
    #[arg(long, value_name = "DIR")]
    corpus: Option<PathBuf>,
    /// The corpus of Format 1.1, to run through migration [default: ../shared/corpus-1.1, if present]
    #[arg(long, value_name = "DIR")]
    old_corpus: Option<PathBuf>,
    /// Run the cases on this command, not on this workspace's uwmd
    #[arg(long = "impl", value_name = "COMMAND")]
    implementation: Option<String>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    /// Rewrite the baselines of our own failing cases from the output
    #[arg(long)]
    update: bool,
    /// Fail when a case is skipped
    #[arg(long)]
    no_skip: bool,
    /// Stop and fail a case after this long
    #[arg(long, value_name = "SECONDS", default_value_t = Implementation::DEFAULT_TIMEOUT_SECONDS)]
    timeout: u64,
    /// The implementation's engine, as its receipts name it
    #[arg(long, value_name = "NAME", requires = "receipt_engine_version")]
    receipt_engine: Option<String>,
    /// That engine's version
    #[arg(long, value_name = "VERSION", requires = "receipt_engine")]
    receipt_engine_version: Option<String>,
}

/// Whether every selected case held.
pub(crate) fn run(options: &Options) -> Result<bool> {
    let root = crate::workspace();
    let mut notes = Vec::new();
    let scratch = error::scratch()?;
    let cases = options.selection.apply(load(&root, options, scratch.path(), &mut notes)?)?;
    let implementation = match &options.implementation {
        Some(command) => Implementation::from_command(command)?,
        None => Implementation::build()?,
    }
    .with_timeout(Duration::from_secs(options.timeout));
    let claims = match implementation.ask("manifest", &[]) {
        Err(Error::Other(why)) => {
            notes.push(format!("Every capability is taken as claimed, because {why}"));
            Claims::default()
        }
        claims => claims?,
    };
    let runner = Runner {
        options,
        implementation: &implementation,
        claims: &claims,
        differences: error::read_json(&root.join(KNOWN_DIFFERENCES))?,
    };

    let mut report = Report::new(&claims);
    (report.notes, report.receipt_engine) = (notes, runner.engine());
    let mut scenarios = Vec::new();
    for (case, (outcome, response)) in cases.iter().zip(in_parallel(&cases, |c| runner.run(c))) {
        scenarios.extend(case.scenario.as_deref().zip(response));
        report.add(case, outcome);
    }
    if options.selection.is_everything() && options.implementation.is_none() {
        report.add_coverage(rules::coverage(&implementation, &scenarios)?);
    }
    crate::print(&if options.json {
        let json = serde_json::to_string_pretty(&report);
        json.map_err(|cause| Error::Other(format!("cannot write the report: {cause}")))? + "\n"
    } else {
        report.to_string()
    })?;
    Ok(report.holds(options.no_skip))
}

fn load(
    root: &Path,
    options: &Options,
    scratch: &Path,
    notes: &mut Vec<String>,
) -> Result<Vec<Case>> {
    let mut cases = case::ours(root)?;
    let default = root.join(DEFAULT_CORPUS);
    match options.corpus.as_deref().or(default.is_dir().then_some(&default)) {
        Some(corpus) => cases.extend(case::public(corpus)?),
        None => notes.push(format!(
            "The public suites were skipped: there is no {DEFAULT_CORPUS}; --corpus names another."
        )),
    }
    let default = root.join(OLD_CORPUS);
    match options.old_corpus.as_deref().or(default.is_dir().then_some(&default)) {
        Some(corpus) => cases.extend(old::cases(corpus, scratch)?),
        None => notes.push(format!(
            "The Format 1.1 suites were skipped: there is no {OLD_CORPUS}; --old-corpus names another."
        )),
    }
    Ok(cases)
}

struct Runner<'a> {
    options: &'a Options,
    implementation: &'a Implementation,
    claims: &'a Claims,
    /// By case id.
    differences: BTreeMap<String, Difference>,
}

impl<'a> Runner<'a> {
    fn engine(&self) -> Engine<'a> {
        let Options { receipt_engine: name, receipt_engine_version: version, .. } = self.options;
        name.as_deref().zip(version.as_deref()).or(self.claims.own_engine())
    }

    fn run(&self, case: &Case) -> (Outcome, Option<Response>) {
        if let Some(reason) = self.claims.excuse(case) {
            return (Outcome::Skipped { reason }, None);
        }
        match self.respond(case) {
            Ok(response) => (self.outcome(case, &response), Some(response)),
            // A refusal to migrate is an answer too.
            Err(failure) => match self.differences.get(&case.id) {
                Some(difference) if failure.fault == Fault::WrongAnswer => {
                    (Outcome::KnownDifference(difference.clone()), None)
                }
                _ => (Outcome::Failed(failure), None),
            },
        }
    }

    fn respond(&self, case: &Case) -> std::result::Result<Response, Failure> {
        if let Some(defect) = &case.defect {
            return Err(Failure::new(
                Fault::BrokenCase,
                format!("its `expect` is malformed: {defect}"),
            ));
        }
        let args =
            case.old.as_ref().map(|run| run.set_out(case, self.implementation)).transpose()?;
        let (folder, args) = (case.folder(), args.as_ref().unwrap_or(&case.args));
        if !folder.is_dir() {
            return Err(Failure::new(Fault::BrokenCase, "its `fixture_dir` is not a folder"));
        }
        self.implementation.run(&folder, &case.command, args)?.ok_or_else(|| {
            Failure::new(Fault::TimedOut, format!("no answer in {} s", self.options.timeout))
        })
    }

    fn outcome(&self, case: &Case, response: &Response) -> Outcome {
        let judge = || judge::judge(case, response, self.engine());
        let difference = self.differences.get(&case.id).filter(|_| !case.is_ours());
        let mut failure = match (judge(), difference) {
            (Ok(()), Some(_)) if self.options.implementation.is_none() => {
                Failure::new(Fault::StaleDifference, format!("remove it from {KNOWN_DIFFERENCES}"))
            }
            (Ok(()), _) => return Outcome::Passed,
            (Err(Failure { fault: Fault::WrongAnswer, .. }), Some(difference)) => {
                return Outcome::KnownDifference(difference.clone());
            }
            (Err(_), _) if self.options.update => {
                match update::baseline(case, response).and_then(|()| judge()) {
                    Ok(()) => return Outcome::Updated,
                    Err(failure) => failure,
                }
            }
            (Err(failure), _) => failure,
        };
        if !response.stderr.trim().is_empty() {
            failure.details.push(format!("stderr: {}", compare::brief(&response.stderr.trim())));
        }
        Outcome::Failed(failure)
    }
}

/// `work` for each item, on every core, in the items' order.
fn in_parallel<T: Sync, R: Send + Sync>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let slots: Vec<_> = items.iter().map(|item| (item, OnceLock::new())).collect();
    let next = AtomicUsize::new(0);
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, NonZeroUsize::get) {
            scope.spawn(|| {
                while let Some((item, slot)) = slots.get(next.fetch_add(1, Ordering::Relaxed)) {
                    slot.get_or_init(|| work(item));
                }
            });
        }
    });
    slots.into_iter().filter_map(|(_, slot)| slot.into_inner()).collect()
}
