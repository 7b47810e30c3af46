//! A whole report: findings, what was checked and what was not, and the verdict.

use std::fmt::Write;

use anstyle::Style;
use uwmd_parse::{Figure, Severity, Verdict};
use uwmd_verify::validation::{Band, Validation};
use uwmd_verify::{Area, Check, Report};

use super::{BAD, DOUBT, FAINT, GOOD, Plain, STRONG, findings};

/// The report on `file`. Notes, repeats and checks without a subject are folded unless `verbose`.
pub(crate) fn report(file: &str, report: &Report, verbose: bool) -> String {
    let with = |wanted: fn(Option<Verdict>) -> bool| -> Vec<_> {
        report.checks().iter().filter(|check| wanted(check.verdict())).collect()
    };
    let done = with(|verdict| matches!(verdict, Some(Verdict::Verified | Verdict::Failed)));
    let mut undone = with(|verdict| verdict == Some(Verdict::Unverifiable));
    let mut idle = with(|verdict| verdict.is_none());
    // Most deals leave several cross-checks without figures, and that is rarely news.
    let is_routine = |check: &Check| check.area() == Area::Standard && check.facts().is_empty();
    let folds = !verbose && idle.iter().filter(|check| is_routine(check)).count() > 2;
    undone.extend(idle.extract_if(.., |check| !folds || !is_routine(check)));
    let names = done.iter().chain(&undone).map(|check| check.name().chars().count());
    let width = names.max().unwrap_or(0).min(34);

    let mut text = findings(report.findings(), verbose);
    text += &deal_flags(report);
    text += &list("Checked", &done, width, "");
    text += &list("Not checked", &undone, width, &folded(&idle));
    text + &verdict(file, report, verbose)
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

fn style_of(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Verified => GOOD,
        Verdict::Unverifiable => DOUBT,
        Verdict::Failed => BAD,
    }
}

/// The answer to each question apart, then the one word on the deal.
fn verdict(file: &str, report: &Report, verbose: bool) -> String {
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

    let levels =
        [(Severity::Error, "error"), (Severity::Warning, "warning"), (Severity::Info, "note")];
    let tally = levels.into_iter().filter_map(|(severity, noun)| {
        let number = report.findings().filter(|finding| finding.severity() == severity).count();
        let plural = if number == 1 { "" } else { "s" };
        let hint = if severity == Severity::Info && !verbose { " (see --verbose)" } else { "" };
        (number > 0).then(|| format!("{} {noun}{plural}{hint}", Figure(number as f64)))
    });
    let tally = tally.collect::<Vec<_>>().join(", ");

    let (style, word) = (style_of(report.verdict()), report.verdict().to_string().to_uppercase());
    format!(
        "{answers}{}{style}{word}{style:#}  {}{}{tally}\n",
        if answers.is_empty() { "" } else { "\n" },
        Plain(file),
        if tally.is_empty() { "" } else { ": " },
    )
}
