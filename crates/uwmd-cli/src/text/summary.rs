//! A whole report: findings, what was checked and what was not, and the verdict.

use std::fmt::Write;

use anstyle::Style;
use uwmd_parse::{Figure, Severity, Verdict};
use uwmd_verify::uwmd_meta::Band;
use uwmd_verify::validation::Validation;
use uwmd_verify::{Area, Check, Report};

use super::{BAD, DOUBT, FAINT, GOOD, Plain, STRONG, findings};

/// The report on `file`. Notes, repeats and checks without a subject are folded unless `verbose`.
pub(crate) fn report(file: &str, report: &Report, verbose: bool) -> String {
    Account::new(file, report, verbose).full()
}

/// A report, and how it is to be told.
pub(crate) struct Account<'a> {
    file: &'a str,
    report: &'a Report,
    verbose: bool,
    fails_strictly: bool,
}

impl<'a> Account<'a> {
    pub(crate) fn new(file: &'a str, report: &'a Report, verbose: bool) -> Self {
        Self { file, report, verbose, fails_strictly: false }
    }

    pub(crate) fn strict(self, fails_strictly: bool) -> Self {
        Self { fails_strictly, ..self }
    }

    pub(crate) fn full(&self) -> String {
        let Self { report, verbose, .. } = *self;
        let done = self.checks(|it| matches!(it, Some(Verdict::Verified | Verdict::Failed)));
        let mut undone = self.checks(|verdict| verdict == Some(Verdict::Unverifiable));
        let mut idle = self.checks(|verdict| verdict.is_none());
        // Most deals leave several cross-checks without figures, and that is rarely news.
        let is_routine = |check: &Check| check.area() == Area::Standard && check.facts().is_empty();
        let folds = !verbose && idle.iter().filter(|check| is_routine(check)).count() > 2;
        undone.extend(idle.extract_if(.., |check| !folds || !is_routine(check)));
        let width = width(done.iter().chain(&undone));

        let mut text = findings(report.findings(), verbose);
        text += &deal_flags(report);
        text += &list("Checked", &done, width, "");
        text += &list("Not checked", &undone, width, &folded(&idle));
        text + &answers(report) + &self.closing()
    }

    /// For a deal among many: its verdict as a heading, and only what needs attention.
    pub(crate) fn brief(&self) -> String {
        let undone = self.checks(|verdict| verdict == Some(Verdict::Unverifiable));
        self.closing()
            + &findings(self.report.findings(), self.verbose)
            + &list("Not checked", &undone, width(undone.iter()), "")
    }

    fn checks(&self, wanted: fn(Option<Verdict>) -> bool) -> Vec<&'a Check> {
        self.report.checks().iter().filter(|check| wanted(check.verdict())).collect()
    }

    fn closing(&self) -> String {
        let Self { file, report, verbose, fails_strictly } = *self;
        let count = |severity| report.findings().filter(|it| it.severity() == severity).count();
        let counts = [Severity::Error, Severity::Warning, Severity::Info].map(|it| (it, count(it)));
        let hint = if verbose { "" } else { " (see --verbose)" };
        Standing { verdict: report.verdict(), fails_strictly }.line(file, &counts, hint)
    }
}

fn width<'a>(checks: impl Iterator<Item = &'a &'a Check>) -> usize {
    checks.map(|check| check.name().chars().count()).max().unwrap_or(0).min(34)
}

fn list(heading: &str, checks: &[&Check], width: usize, footer: &str) -> String {
    if checks.is_empty() && footer.is_empty() {
        return String::new();
    }
    let mut text = format!("{STRONG}{heading}{STRONG:#}\n");
    for check in checks {
        let (style, mark) = match check.verdict() {
            Some(Verdict::Verified) => (GOOD, '✓'),
            Some(Verdict::Failed) => (BAD, '✗'),
            Some(Verdict::Unverifiable) => (DOUBT, '?'),
            None => (FAINT, '-'),
        };
        let (name, detail) = (Plain(check.name()).to_string(), Plain(check.detail()));
        // Writing to a string cannot fail.
        let _ = writeln!(text, "  {style}{mark}{style:#} {name:width$}  {detail}");
        for fact in check.facts() {
            let _ = writeln!(text, "    {:width$}  {}", "", Plain(fact));
        }
    }
    text + footer + "\n"
}

fn folded(idle: &[&Check]) -> String {
    if idle.is_empty() {
        return String::new();
    }
    let names = idle.iter().map(|check| {
        let code = check.name().strip_suffix(')').and_then(|name| name.rsplit_once('('));
        Plain(code.map_or(check.name(), |(_, code)| code)).to_string()
    });
    let names = names.collect::<Vec<_>>().join(", ");
    format!("  {FAINT}-{FAINT:#} the deal gives nothing to compare for {names} (see --verbose)\n")
}

/// Figures outside the usual range. They describe the deal, not the file, and fail nothing.
fn deal_flags(report: &Report) -> String {
    let flags = report.validation().map_or(&[][..], Validation::deal_flags);
    if flags.is_empty() {
        return String::new();
    }
    let mut text = format!("{STRONG}Deal flags{STRONG:#} (about the deal, not the file)\n");
    // A figure that is stated in two places is flagged in both.
    for same in flags.chunk_by(|a, b| a.message() == b.message()) {
        let lines: Vec<_> = same.iter().map(|flag| flag.location().line().to_string()).collect();
        let style = if same[0].band() == Band::Error { BAD } else { DOUBT };
        let (code, message) = (same[0].code(), Plain(same[0].message()));
        let place = if lines.len() == 1 { "line" } else { "lines" };
        let _ =
            writeln!(text, "  {style}!{style:#} {code}  {message} ({place} {})", lines.join(", "));
    }
    text + "\n"
}

pub(crate) fn style_of(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Verified => GOOD,
        Verdict::Unverifiable => DOUBT,
        Verdict::Failed => BAD,
    }
}

/// The answer to each question apart.
fn answers(report: &Report) -> String {
    let questions = [
        (Area::Standard, "Conforms to the standard"),
        (Area::Audit, "Foots"),
        (Area::Integrity, "Hashes and signatures hold"),
    ];
    let answers = questions.into_iter().filter_map(|(area, question)| {
        let verdict = report.verdict_on(area)?;
        let checks = report.checks().iter().filter(|check| check.area() == area);
        let warns = checks.flat_map(Check::findings).any(|f| f.severity() == Severity::Warning);
        let answer = match verdict {
            Verdict::Verified if warns => "yes, with warnings",
            Verdict::Verified => "yes",
            Verdict::Unverifiable => "cannot tell",
            Verdict::Failed => "no",
        };
        Some(format!("{question}: {0}{answer}{0:#}.", style_of(verdict)))
    });
    let answers = answers.collect::<Vec<_>>().join("  ");
    if answers.is_empty() { answers } else { answers + "\n" }
}

/// The one word on a file.
pub(crate) struct Standing {
    pub(crate) verdict: Verdict,
    /// Whether `--strict` fails it for its warnings.
    pub(crate) fails_strictly: bool,
}

impl Standing {
    /// The word, the file and its `counts` of findings, with `hint` after that of the notes.
    pub(crate) fn line(&self, file: &str, counts: &[(Severity, usize)], hint: &str) -> String {
        let tally = counts.iter().filter(|(_, number)| *number > 0).map(|&(severity, number)| {
            let (noun, hint) = match severity {
                Severity::Error => ("error", ""),
                Severity::Warning if self.fails_strictly => ("warning", " (--strict)"),
                Severity::Warning => ("warning", ""),
                Severity::Info => ("note", hint),
            };
            format!("{} {noun}{}{hint}", Figure(number as f64), if number == 1 { "" } else { "s" })
        });
        let tally = tally.collect::<Vec<_>>().join(", ");
        let verdict = if self.fails_strictly { Verdict::Failed } else { self.verdict };
        let (style, word) = (style_of(verdict), verdict.to_string().to_uppercase());
        let colon = if tally.is_empty() { "" } else { ": " };
        format!("{style}{word}{style:#}  {}{colon}{tally}\n", Plain(file))
    }
}
