//! What was checked, and what was not.

use askama::Template;
use uwmd_parse::{Severity, Verdict};
use uwmd_verify::{Area, Check, Report};

use super::MOST_ROWS;
use super::text::{Badge, Prose, Tone};
use crate::facts;

#[derive(Template)]
#[template(path = "checks.html")]
pub(super) struct Checks {
    lines: Vec<Line>,
    left_out: Option<String>,
}

struct Line {
    badge: Badge,
    name: Prose,
    detail: Prose,
    facts: Vec<Prose>,
}

impl Checks {
    /// Those that came to an answer, with failures first.
    pub(super) fn made(report: &Report) -> Self {
        Self::new(with(report, Some(Verdict::Failed)).chain(with(report, Some(Verdict::Verified))))
    }

    /// Those that could not be made, were not asked for, or had nothing to work on.
    pub(super) fn not_made(report: &Report) -> Self {
        let areas = [
            (Area::Standard, "the standard’s rules and formulas"),
            (Area::Audit, "arithmetic"),
            (Area::Integrity, "hashes and signatures"),
        ];
        let ran = |area| report.checks().iter().any(|check| check.area() == area);
        let unasked = areas.into_iter().filter(|it| !ran(it.0)).map(|(_, name)| Line {
            badge: Badge::new(Tone::Doubt, "Not run"),
            name: Prose::sentence(name),
            detail: Prose::new("Left out of this verification"),
            facts: Vec::new(),
        });
        Self::new(
            with(report, Some(Verdict::Unverifiable)).chain(unasked).chain(with(report, None)),
        )
    }

    fn new(mut all: impl Iterator<Item = Line>) -> Self {
        let lines = all.by_ref().take(MOST_ROWS).collect();
        let rest = all.count();
        Self { lines, left_out: (rest > 0).then(|| facts::count(rest, "more check")) }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }
}

fn with(report: &Report, verdict: Option<Verdict>) -> impl Iterator<Item = Line> {
    report.checks().iter().filter(move |check| check.verdict() == verdict).map(line)
}

fn line(check: &Check) -> Line {
    let warns = check.findings().iter().any(|finding| finding.severity() == Severity::Warning);
    let badge = match check.verdict() {
        Some(Verdict::Verified) if warns => Badge::new(Tone::Doubt, "Warns"),
        Some(Verdict::Verified) => Badge::new(Tone::Good, "Holds"),
        Some(Verdict::Failed) => Badge::new(Tone::Bad, "Fails"),
        Some(Verdict::Unverifiable) => Badge::new(Tone::Doubt, "Cannot tell"),
        None => Badge::new(Tone::Quiet, "No data"),
    };
    // A fact that starts with a space carries on the one before it.
    let facts = check.facts().chunk_by(|_, next| next.starts_with(' '));
    Line {
        badge,
        name: Prose::sentence(check.name()),
        detail: Prose::sentence(check.detail()),
        facts: facts.take(MOST_ROWS).map(|lines| Prose::sentence(&lines.concat())).collect(),
    }
}
