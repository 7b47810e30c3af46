//! The forms of the output.

use clap::ValueEnum;
use serde::Serialize;
use uwmd_parse::{Code, Finding, Severity, Verdict};
use uwmd_verify::protocol::ProtocolError;
use uwmd_verify::{Check, Report};

use super::subject::{Body, Subject};
use super::tally::Tally;
use super::{sarif, table};
use crate::exit::Failure;
use crate::output::{self, Ready};
use crate::text::{self, Account, Plain, Standing};

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub(super) enum Format {
    /// Findings with their source lines
    #[default]
    Text,
    /// One line a finding, as a compiler prints them
    Short,
    /// One line of JSON a file
    Json,
    /// One SARIF 2.1.0 log, for code scanning
    Sarif,
    /// One row a deal, with its key metrics
    Csv,
}

/// A file's part of the output.
pub(super) struct Printed {
    text: Result<Ready, Failure>,
    /// The rules that a SARIF log must describe for it.
    codes: Vec<Code>,
}

/// Turns results into output, on any thread.
#[derive(Clone, Copy)]
pub(super) struct Printer {
    format: Format,
    verbose: bool,
    is_many: bool,
    has_colour: bool,
}

#[derive(Serialize)]
struct Line<'a, T> {
    file: &'a str,
    ok: bool,
    #[serde(flatten)]
    result: T,
}

/// The result for a file that was never checked.
#[derive(Serialize)]
struct Unchecked<'a> {
    verdict: Verdict,
    findings: [(); 0],
    integrity: (),
    error: &'a ProtocolError,
}

impl Printer {
    pub(super) fn new(format: Format, verbose: bool, is_many: bool) -> Self {
        Self { format, verbose, is_many, has_colour: output::has_colour() }
    }

    /// Writes what comes before the first file.
    pub(super) fn start(self) -> Result<Stream, Failure> {
        match self.format {
            Format::Sarif => output::text(sarif::START)?,
            Format::Csv => output::text(&table::header()?)?,
            _ => {}
        }
        Ok(Stream { printer: self, log: sarif::Log::default() })
    }

    pub(super) fn print(&self, subject: &Subject) -> Printed {
        let mut codes = Vec::new();
        let styled = |text: &str| Ready::styled(text, self.has_colour);
        let text = match self.format {
            Format::Text => Ok(styled(&self.text(subject))),
            Format::Short => Ok(styled(&self.short(subject))),
            Format::Json => json(subject).map(|line| Ready::plain(line + "\n")),
            Format::Sarif => sarif::results(subject, &mut codes).map(Ready::plain),
            Format::Csv => table::rows(subject).map(Ready::plain),
        };
        Printed { text, codes }
    }

    fn text(&self, subject: &Subject) -> String {
        let is_brief = self.is_many && !self.verbose;
        let mut text = match &subject.body {
            Body::Deal(report) => {
                let account = Account::new(&subject.file, report, self.verbose);
                let account = account.strict(subject.fails_strictly);
                if is_brief { account.brief() } else { account.full() }
            }
            Body::Package(package) if is_brief => {
                let account =
                    |(name, report): (String, _)| Account::new(&name, report, false).brief();
                closing(subject)
                    + &text::findings(package.verification().findings().iter(), false)
                    + &subject.deals().into_iter().map(account).collect::<String>()
            }
            Body::Package(package) if subject.fails_strictly => {
                package.text(self.verbose) + &closing(subject)
            }
            Body::Package(package) => package.text(self.verbose),
            Body::Unchecked { .. } if self.is_many => closing(subject),
            Body::Unchecked { .. } => String::new(),
        };
        if subject.is_ok() && subject.verdict() != Verdict::Verified {
            text += "To the standard this is no error, so --integrity exits 0.\n";
        }
        if self.is_many && !is_brief {
            text.push('\n');
        }
        text
    }

    fn short(&self, subject: &Subject) -> String {
        let least = if self.verbose { Severity::Info } else { Severity::Warning };
        let lines = |file: &str, findings: Vec<&Finding>| {
            let mut shown: Vec<_> =
                findings.into_iter().filter(|f| f.severity() >= least).collect();
            shown.sort_by_cached_key(|f| {
                f.location().map(|at| (at.file(), at.span().range().start))
            });
            shown.into_iter().map(|finding| text::finding_line(file, finding)).collect::<String>()
        };
        let mut text = String::new();
        for (file, report) in subject.deals() {
            text += &lines(&file, report.findings().collect());
            for check in unexplained(report) {
                let verdict = check.verdict().unwrap_or(Verdict::Unverifiable);
                let line = format!("{file}: {verdict}: {}: {}", check.name(), check.detail());
                text += &format!("{}\n", Plain(&line));
            }
        }
        text + &lines(&subject.file, subject.own_findings().iter().collect()) + &closing(subject)
    }
}

/// The checks that stand in the way of "verified" with no error or warning to show for it.
pub(super) fn unexplained(report: &Report) -> impl Iterator<Item = &Check> {
    report.checks().iter().filter(|check| {
        check.verdict().is_some_and(|verdict| verdict != Verdict::Verified)
            && check.findings().iter().all(|finding| finding.severity() == Severity::Info)
    })
}

fn closing(subject: &Subject) -> String {
    let counts = [Severity::Error, Severity::Warning].map(|it| (it, subject.count(it)));
    let standing = Standing { verdict: subject.verdict(), fails_strictly: subject.fails_strictly };
    standing.line(&subject.file, &counts, "")
}

fn json(subject: &Subject) -> Result<String, Failure> {
    let (file, ok) = (subject.file.as_str(), subject.is_ok());
    match &subject.body {
        Body::Deal(report) => output::to_json(&Line { file, ok, result: report }),
        Body::Package(package) => {
            output::to_json(&Line { file, ok, result: package.verification() })
        }
        Body::Unchecked { error, .. } => {
            let verdict = subject.verdict();
            let result = Unchecked { verdict, findings: [], integrity: (), error };
            output::to_json(&Line { file, ok, result })
        }
    }
}

/// Standard output, which takes the files' parts in order.
pub(super) struct Stream {
    printer: Printer,
    log: sarif::Log,
}

impl Stream {
    pub(super) fn write(&mut self, printed: Printed) -> Result<(), Failure> {
        if !printed.codes.is_empty() {
            output::text(self.log.admit(printed.codes))?;
        }
        printed.text?.print()
    }

    /// What programs read has only results, so for them the summary is on standard error.
    pub(super) fn finish(self, tally: &Tally) -> Result<(), Failure> {
        let Printer { format, is_many, .. } = self.printer;
        let summary = tally.passed_over() + &if is_many { tally.totals() } else { String::new() };
        match format {
            Format::Text if is_many => return output::text(&(tally.table() + &summary)),
            Format::Text | Format::Short => return output::text(&summary),
            Format::Sarif => output::text(&self.log.end(tally)?)?,
            Format::Json | Format::Csv => {}
        }
        output::aside(&summary);
        Ok(())
    }
}
