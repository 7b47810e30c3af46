//! Findings with their source lines.

use std::cmp::Reverse;
use std::collections::HashMap;

use anstyle::Style;
use unicode_width::UnicodeWidthStr;
use uwmd_parse::{Figure, Finding, Location, Mismatch, Related, Severity};

use super::{BAD, DOUBT, FAINT, Plain, STRONG};

/// How many findings of one code, and related places of one finding, are shown unless verbose.
const REPEATS: usize = 3;
const RELATED: usize = 4;
/// The most characters of a source line that are shown before, at and after the place.
const CONTEXT: usize = 60;

/// Errors, then warnings, each in the file's order. Notes and repeats are folded unless `verbose`.
pub(crate) fn findings<'a>(findings: impl Iterator<Item = &'a Finding>, verbose: bool) -> String {
    let mut findings: Vec<_> =
        findings.filter(|finding| verbose || finding.severity() > Severity::Info).collect();
    findings.sort_by_cached_key(|f| (Reverse(f.severity()), f.location().map(Location::line)));
    let mut by_code = HashMap::<_, Vec<_>>::new();
    for finding in &findings {
        by_code.entry((finding.code(), finding.severity())).or_default().push(*finding);
    }
    let mut text = String::new();
    let mut seen = HashMap::new();
    for finding in findings {
        let key = (finding.code(), finding.severity());
        let (same, nth) = (&by_code[&key], seen.entry(key).or_insert(0));
        *nth += 1;
        if verbose || *nth <= REPEATS {
            text += &one(finding, if verbose { usize::MAX } else { RELATED });
            if !verbose && *nth == REPEATS && same.len() > REPEATS {
                text += &folded(&same[REPEATS..]);
            }
            text.push('\n');
        }
    }
    text
}

fn folded(rest: &[&Finding]) -> String {
    const LISTED: usize = 8;
    let lines =
        rest.iter().filter_map(|finding| finding.location()).map(|at| at.line().to_string());
    let mut lines: Vec<_> = lines.take(LISTED).collect();
    lines.dedup();
    let place = match (lines.len(), rest.len() > LISTED) {
        (0, _) => String::new(),
        (1, false) => format!(", on line {}", lines[0]),
        (_, more) => format!(", on lines {}{}", lines.join(", "), if more { ", …" } else { "" }),
    };
    let (number, code) = (Figure(rest.len() as f64), Plain(rest[0].code().as_str()));
    format!("{FAINT}… and {number} more {code}{place} (--verbose shows them){FAINT:#}\n")
}

/// A finding as `file:line:column: level[code]: message`, which editors can jump to.
pub(crate) fn finding_line(file: &str, finding: &Finding) -> String {
    let place = finding.location().map_or_else(|| file.to_owned(), Location::to_string);
    let ((style, level), code) = (level(finding), Plain(finding.code().as_str()));
    format!("{}: {style}{level}[{code}]{style:#}: {}\n", Plain(&place), Plain(finding.message()))
}

/// A finding's message, and both sides of its mismatch if it has one.
pub(crate) fn with_figures(finding: &Finding) -> String {
    let figures = finding.mismatch().map(|mismatch| format!(" ({})", sides(mismatch)));
    format!("{}{}", finding.message(), figures.unwrap_or_default())
}

fn level(finding: &Finding) -> (Style, &'static str) {
    match finding.severity() {
        Severity::Error => (BAD, "error"),
        Severity::Warning => (DOUBT, "warning"),
        Severity::Info => (STRONG, "note"),
    }
}

fn one(finding: &Finding, most_related: usize) -> String {
    let (style, level) = level(finding);
    let (code, message) = (Plain(finding.code().as_str()), Plain(finding.message()));
    let mut lines = vec![format!("{style}{level}[{code}]{style:#}: {STRONG}{message}{STRONG:#}")];

    let related = &finding.related()[..finding.related().len().min(most_related)];
    let places = finding.location().into_iter().chain(related.iter().map(Related::location));
    let width = places.map(|place| place.line().to_string().len()).max().unwrap_or(0).max(3);
    let gutter = |left: &str, mark| format!("{FAINT}{left:>width$} {mark}{FAINT:#}");
    let mut figures = finding.mismatch().map(sides);
    if let Some(place) = finding.location() {
        lines.push(format!("{FAINT}{:width$}-->{FAINT:#} {}", "", Plain(&place.to_string())));
        let [before, at, after] = excerpt(place);
        if !place.source_line().0.is_empty() {
            let (indent, carets) = (" ".repeat(before.width()), "^".repeat(at.width().max(1)));
            let label = figures.take().map(|figures| format!(" {figures}")).unwrap_or_default();
            lines.push(format!("{} {before}{at}{after}", gutter(&place.line().to_string(), '|')));
            lines.push(format!("{} {indent}{style}{carets}{label}{style:#}", gutter("", '|')));
        }
    }
    for other in related {
        let place = other.location();
        let [before, at, after] = excerpt(place);
        let own_file = finding.location().and_then(Location::file);
        let elsewhere = place.file().filter(|&file| Some(file) != own_file);
        lines.push(format!(
            "{} {before}{STRONG}{at}{STRONG:#}{after}  {FAINT}← {}{}{FAINT:#}",
            gutter(&place.line().to_string(), '|'),
            Plain(other.label()),
            elsewhere.map(|file| format!(", in {}", Plain(file))).unwrap_or_default(),
        ));
    }
    let hidden = finding.related().len() - related.len();
    if hidden > 0 {
        lines.push(format!(
            "{} {FAINT}… and {hidden} more (see --verbose){FAINT:#}",
            gutter("", '|')
        ));
    }
    let notes = [
        ("figures", figures.as_deref()),
        ("working", finding.mismatch().and_then(Mismatch::working)),
        ("remedy", finding.remedy()),
    ];
    for (name, text) in notes {
        lines.extend(text.map(|text| format!("{} {name}: {}", gutter("", '='), Plain(text))));
    }
    lines.join("\n") + "\n"
}

fn sides(mismatch: &Mismatch) -> String {
    let [stated, recomputed, difference] = mismatch.sides();
    format!("stated {stated}, recomputed {recomputed}, difference {difference}")
}

/// The place's line before, at and after the place, each cut to a readable width.
fn excerpt(place: &Location) -> [String; 3] {
    let (line, span) = place.source_line();
    let head = |text: &str| match text.char_indices().nth(CONTEXT) {
        Some((cut, _)) => format!("{}…", Plain(&text[..cut])),
        None => Plain(text).to_string(),
    };
    let before = match line[..span.start].char_indices().nth_back(CONTEXT) {
        Some((cut, _)) => format!("…{}", Plain(&line[cut..span.start])),
        None => Plain(&line[..span.start]).to_string(),
    };
    [before, head(&line[span.clone()]), head(&line[span.end..])]
}
