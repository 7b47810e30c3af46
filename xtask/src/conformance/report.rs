//! What a run found, for people and as JSON.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use serde::{Deserialize, Serialize};

use super::case::Case;
use super::judge::{Failure, Fault};
use super::select::Claims;
use crate::rules::Coverage;

/// A public case that contradicts the specification.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Difference {
    section: String,
    reason: String,
}

#[derive(Debug, Serialize)]
#[serde(tag = "outcome", rename_all = "kebab-case")]
pub(crate) enum Outcome {
    Passed,
    /// Passed, once its baseline was rewritten.
    Updated,
    Failed(Failure),
    Skipped {
        reason: String,
    },
    KnownDifference(Difference),
}

#[derive(Debug, Default, Clone, Copy, Serialize)]
pub(crate) struct Counts {
    passed: usize,
    failed: usize,
    /// Known differences are among these: they are neither passes nor failures.
    skipped: usize,
    known_differences: usize,
}

impl Counts {
    fn add(&mut self, outcome: &Outcome) {
        match outcome {
            Outcome::Passed | Outcome::Updated => self.passed += 1,
            Outcome::Failed(_) => self.failed += 1,
            Outcome::Skipped { .. } => self.skipped += 1,
            Outcome::KnownDifference(_) => {
                self.skipped += 1;
                self.known_differences += 1;
            }
        }
    }
}

impl Display for Counts {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} passed, {} failed, {} skipped", self.passed, self.failed, self.skipped)
    }
}

#[derive(Serialize)]
struct Row<'a> {
    #[serde(skip)]
    case: &'a Case,
    id: &'a str,
    suite: &'a str,
    origin: &'static str,
    target: &'a str,
    format_version: Option<&'a str>,
    #[serde(flatten)]
    outcome: Outcome,
}

#[derive(Default, Serialize)]
pub(crate) struct Report<'a> {
    #[serde(flatten)]
    total: Counts,
    pub(crate) notes: Vec<String>,
    capabilities: &'a [String],
    profiles: &'a [String],
    pub(crate) receipt_engine: Option<(&'a str, &'a str)>,
    /// By origin, then by name.
    suites: BTreeMap<&'static str, BTreeMap<&'a str, Counts>>,
    targets: BTreeMap<&'a str, Counts>,
    rule_coverage: Option<Coverage>,
    cases: Vec<Row<'a>>,
}

impl<'a> Report<'a> {
    pub(crate) fn new(claims: &'a Claims) -> Self {
        Self { capabilities: &claims.capabilities, profiles: &claims.profiles, ..Self::default() }
    }

    pub(crate) fn add(&mut self, case: &'a Case, outcome: Outcome) {
        let origin = match case.old {
            _ if case.is_ours() => "ours",
            Some(_) => "public-1.1",
            None => "public",
        };
        self.total.add(&outcome);
        self.suites.entry(origin).or_default().entry(&case.suite).or_default().add(&outcome);
        self.targets.entry(&case.target).or_default().add(&outcome);
        let (id, suite, target) = (&case.id, &case.suite, &case.target);
        let format_version = case.format_version.as_deref();
        self.cases.push(Row { case, id, suite, origin, target, format_version, outcome });
    }

    /// A gap counts as a failure, so that the last line never reads well when the run failed.
    pub(crate) fn add_coverage(&mut self, coverage: Coverage) {
        self.total.failed += coverage.gaps.len();
        self.rule_coverage = Some(coverage);
    }

    pub(crate) fn holds(&self, no_skip: bool) -> bool {
        self.total.failed == 0 && !(no_skip && self.total.skipped > self.total.known_differences)
    }

    fn write_cases(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut skips = BTreeMap::<&str, usize>::new();
        for Row { case, id, outcome, .. } in &self.cases {
            match outcome {
                Outcome::Passed => {}
                Outcome::Updated => writeln!(f, "updated {id}")?,
                Outcome::Failed(failure) => write_failure(f, case, failure)?,
                Outcome::Skipped { reason } => *skips.entry(reason).or_default() += 1,
                Outcome::KnownDifference(Difference { section, reason }) => {
                    writeln!(f, "known difference {id}\n    {section}: {reason}")?;
                }
            }
        }
        skips.iter().try_for_each(|(reason, count)| writeln!(f, "skipped {count} ({reason})"))
    }
}

fn write_failure(f: &mut Formatter<'_>, case: &Case, failure: &Failure) -> fmt::Result {
    const MOST_DETAILS: usize = 12;
    let fault = match failure.fault {
        Fault::WrongAnswer => "wrong answer",
        Fault::UnparseableOutput => "unparseable output",
        Fault::TimedOut => "timed out",
        Fault::BrokenCase => "broken case",
        Fault::StaleDifference => "no longer a difference",
    };
    writeln!(f, "FAILED {} ({fault})", case.id)?;
    writeln!(f, "    in {}: {} {}", case.folder().display(), case.command, case.args.join(" "))?;
    for line in failure.details.iter().take(MOST_DETAILS).flat_map(|detail| detail.lines()) {
        writeln!(f, "    {line}")?;
    }
    match failure.details.len().saturating_sub(MOST_DETAILS) {
        0 => Ok(()),
        more => writeln!(f, "    and {more} more; --json has them all"),
    }
}

fn write_table(f: &mut Formatter<'_>, title: &str, rows: &BTreeMap<&str, Counts>) -> fmt::Result {
    writeln!(f, "\n{title:<32} passed  failed  skipped")?;
    rows.iter().try_for_each(|(name, Counts { passed, failed, skipped, .. })| {
        writeln!(f, "  {name:<30} {passed:>6}  {failed:>6}  {skipped:>7}")
    })
}

impl Display for Report<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.write_cases(f)?;
        if let Some(coverage) = &self.rule_coverage {
            write!(f, "{coverage}")?;
        }
        for (&origin, suites) in &self.suites {
            let title = match origin {
                "ours" => "Our suites",
                "public" => "Public suites",
                _ => "Format 1.1 suites, migrated",
            };
            write_table(f, title, suites)?;
        }
        write_table(f, "By target", &self.targets)?;
        writeln!(f)?;
        self.notes.iter().try_for_each(|note| writeln!(f, "{note}"))?;
        writeln!(f, "{}", self.total)
    }
}
