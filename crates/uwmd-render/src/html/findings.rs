//! Findings with their source lines, and flags.

use askama::Template;
use uwmd_parse::{Document, Finding, Location, Mismatch, Severity};
use uwmd_verify::Report;
use uwmd_verify::uwmd_meta::Band;

use super::MOST_ROWS;
use super::text::{Badge, Prose, Tone, cut, name};
use crate::facts;
use crate::locale::Style;

/// The most related places of one finding, and characters before, at and after a place.
const RELATED: usize = 8;
const CONTEXT: usize = 80;

#[derive(Template)]
#[template(path = "findings.html")]
pub(super) struct Findings {
    faults: Vec<Fault>,
    notes: Vec<Remark>,
    left_out: Option<String>,
    flags: Vec<Remark>,
    caveat: Option<&'static str>,
}

/// An error or a warning.
struct Fault {
    badge: Badge,
    code: String,
    place: String,
    message: Prose,
    lines: Vec<Line>,
    more_lines: usize,
    sides: Option<[String; 3]>,
    working: Option<Prose>,
    remedy: Option<Prose>,
}

/// A line of the file, with the place in it.
struct Line {
    number: usize,
    before: String,
    at: String,
    after: String,
    /// Why it is shown; `None` for the line at fault.
    label: Option<Prose>,
}

/// A note or a flag.
struct Remark {
    badge: Badge,
    message: Prose,
    place: String,
}

impl Findings {
    pub(super) fn of(deal: Option<&Document>, report: &Report, style: Style<'_>) -> Self {
        let own_file = deal.map(Document::file_name);
        let place = |at: &Location| match at
            .file()
            .filter(|_| own_file.is_some_and(|it| it != at.file()))
        {
            Some(part) => format!("{}, line {}", name(part), at.line()),
            None => format!("line {}", at.line()),
        };
        let all = facts::by_severity(report);
        let (notes, faults): (Vec<_>, Vec<_>) =
            all.iter().copied().take(MOST_ROWS).partition(|it| it.severity() == Severity::Info);
        let note = |finding: &Finding| Remark {
            badge: Badge::new(Tone::Quiet, name(finding.code().as_str())),
            message: Prose::sentence(finding.message()),
            place: finding.location().map(place).unwrap_or_default(),
        };
        let rest = all.len().saturating_sub(MOST_ROWS);
        Self {
            faults: faults.into_iter().map(|it| Fault::of(it, it.location().map(place))).collect(),
            notes: notes.into_iter().map(note).collect(),
            left_out: (rest > 0).then(|| facts::count(rest, "more finding")),
            flags: flags(deal, report, place),
            caveat: style.caveat(report),
        }
    }
}

fn flags(
    deal: Option<&Document>,
    report: &Report,
    place: impl Fn(&Location) -> String,
) -> Vec<Remark> {
    let raised = report.validation().map(|it| it.deal_flags()).unwrap_or_default();
    // A figure that is stated in two places is flagged in both.
    let raised = raised.chunk_by(|a, b| a.message() == b.message()).map(|same| {
        let tone = if same[0].band() == Band::Error { Tone::Bad } else { Tone::Doubt };
        let places: Vec<_> = same.iter().take(RELATED).map(|it| place(it.location())).collect();
        Remark {
            badge: Badge::new(tone, same[0].code().as_str()),
            message: Prose::sentence(same[0].message()),
            place: places.join(", "),
        }
    });
    let own = deal.into_iter().flat_map(facts::own_flags).map(|(is_blocking, flag)| Remark {
        badge: match is_blocking {
            true => Badge::new(Tone::Bad, "Blocking"),
            false => Badge::new(Tone::Quiet, "Author’s"),
        },
        message: Prose::sentence(facts::text(flag).unwrap_or_default()),
        place: place(&flag.location()),
    });
    let mut flags = raised.chain(own);
    let mut shown: Vec<_> = flags.by_ref().take(MOST_ROWS).collect();
    if let rest @ 1.. = flags.count() {
        let message = Prose::new(&format!("And {}.", facts::count(rest, "more flag")));
        shown.push(Remark {
            badge: Badge::new(Tone::Quiet, "More"),
            message,
            place: String::new(),
        });
    }
    shown
}

impl Fault {
    fn of(finding: &Finding, place: Option<String>) -> Self {
        let own_file = finding.location().and_then(Location::file);
        let related = finding.related().iter().take(RELATED).map(|other| {
            let elsewhere = other.location().file().filter(|&file| Some(file) != own_file);
            let elsewhere = elsewhere.map(|file| format!(", in {file}")).unwrap_or_default();
            Line::of(other.location(), Some(Prose::new(&format!("{}{elsewhere}", other.label()))))
        });
        let own = finding.location().filter(|at| !at.source_line().0.is_empty());
        Self {
            badge: Badge::new(finding.severity(), facts::words(&finding.severity().to_string())),
            code: name(finding.code().as_str()),
            place: place.unwrap_or_default(),
            message: Prose::sentence(finding.message()),
            lines: own.map(|at| Line::of(at, None)).into_iter().chain(related).collect(),
            more_lines: finding.related().len().saturating_sub(RELATED),
            sides: finding.mismatch().map(Mismatch::sides),
            working: finding.mismatch().and_then(Mismatch::working).map(Prose::new),
            remedy: finding.remedy().map(Prose::new),
        }
    }
}

impl Line {
    fn of(place: &Location, label: Option<Prose>) -> Self {
        let (line, span) = place.source_line();
        let before = line[..span.start].trim_start();
        let before = match before.char_indices().nth_back(CONTEXT) {
            Some((start, _)) => format!("…{}", &before[start..]),
            None => before.to_owned(),
        };
        let (at, after) = (cut(&line[span.clone()], CONTEXT), cut(&line[span.end..], CONTEXT));
        Self { number: place.line(), before, at, after, label }
    }
}
