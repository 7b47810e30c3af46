//! The page from top to bottom.

use askama::Template;
use uwmd_parse::{Document, FORMAT_VERSION, Verdict};
use uwmd_verify::Report;
use uwmd_verify::protocol::{self, ProtocolError};

use super::Html;
use super::appendix::Appendix;
use super::checks::Checks;
use super::exhibits::{self, Exhibit};
use super::findings::Findings;
use super::provenance::Provenance;
use super::text::{Badge, Tone, name};
use crate::facts::{self, Fact};
use crate::key_metrics::{self, Line};
use crate::locale::{ABSENT, Style};

#[derive(Template)]
#[template(path = "page.html")]
pub(super) struct Page {
    name: String,
    address: String,
    outline: Vec<Fact>,
    day: Option<String>,
    verdict: Badge,
    meaning: &'static str,
    tally: String,
    answers: Vec<(&'static str, Badge)>,
    metrics: Vec<Metric>,
    /// Lists of terms, each under its heading.
    terms: Vec<(&'static str, Vec<Fact>)>,
    findings: Findings,
    exhibits: Vec<Exhibit>,
    provenance: Option<Provenance>,
    made: Checks,
    not_made: Checks,
    appendix: Option<Appendix>,
    colophon: Vec<Fact>,
}

struct Metric {
    label: String,
    stated: String,
    recomputed: String,
    outcome: Badge,
}

impl Page {
    pub(super) fn of(html: &Html<'_>) -> Result<Self, ProtocolError> {
        let (deal, report) = (html.whole, html.report);
        let style = deal.map(Style::of).transpose()?.unwrap_or_default();
        let verdict = report.verdict();
        let answer = |it: facts::Answer| {
            let tone = if it.has_warnings { Tone::Doubt } else { it.verdict.into() };
            (it.question, Badge::new(tone, facts::capitalized(it.answer)))
        };
        let tone = if facts::is_partial(report) { Tone::Doubt } else { Some(verdict).into() };
        let title = deal.map(facts::name).or(html.file.map(|file| file.0));
        Ok(Self {
            name: name(title.unwrap_or("Unreadable file")),
            address: name(&deal.map(facts::address).unwrap_or_default()),
            outline: short(deal.map(|deal| facts::outline(deal, style)).unwrap_or_default()),
            day: html.day.map(|day| style.date(&day.to_string())),
            verdict: Badge::new(tone, facts::capitalized(&facts::verdict(report))),
            meaning: match verdict {
                _ if deal.is_none() => "The file cannot be read as a deal.",
                _ if facts::is_partial(report) => "Only hashes and signatures were checked.",
                Verdict::Verified => "No check that was made found an error.",
                Verdict::Unverifiable => "No error was found, but a claim could not be checked.",
                Verdict::Failed => "The file has errors. Do not rely on it until they are mended.",
            },
            tally: facts::capitalized(&facts::tally(report)),
            answers: facts::answers(report).map(answer).into(),
            metrics: deal.map(|deal| metrics(deal, report, style)).unwrap_or_default(),
            terms: deal.map(|deal| terms(deal, style)).unwrap_or_default(),
            findings: Findings::of(html.record, report, style),
            exhibits: deal.map(|it| exhibits::all(it, html, style)).unwrap_or_default(),
            provenance: html.record.map(|record| Provenance::of(record, report, style)),
            made: Checks::made(report),
            not_made: Checks::not_made(report),
            appendix: deal.map(Appendix::of),
            colophon: colophon(html),
        })
    }

    fn is_absent(&self, figure: &str) -> bool {
        figure == ABSENT
    }
}

fn short(facts: Vec<Fact>) -> Vec<Fact> {
    facts.into_iter().map(|(label, text)| (label, name(&text))).collect()
}

fn metrics(deal: &Document, report: &Report, style: Style<'_>) -> Vec<Metric> {
    let metric = |Line { label, stated, recomputed, reading }| {
        let outcome = Badge::new(reading.verdict(), facts::capitalized(reading.outcome()));
        Metric { label, stated, recomputed, outcome }
    };
    key_metrics::table(deal, report, style).into_iter().map(metric).collect()
}

fn terms(deal: &Document, style: Style<'_>) -> Vec<(&'static str, Vec<Fact>)> {
    let list = |(section, title)| {
        let facts = short(facts::of_section(section, deal.lookup(section)?, style));
        (!facts.is_empty()).then_some((title, facts))
    };
    let sections = [("debt_structure", "Loan, as stated"), ("dcf", "Hold and exit, as stated")];
    sections.into_iter().filter_map(list).collect()
}

fn colophon(html: &Html<'_>) -> Vec<Fact> {
    let id = html.record.and_then(|deal| facts::text(deal.frontmatter().get("deal_id")?));
    let engine = format!(
        "uwmd {}, by UW Markdown Format {FORMAT_VERSION} and Protocol {}",
        env!("CARGO_PKG_VERSION"),
        protocol::VERSION,
    );
    let facts = [
        id.map(|id| ("Deal", name(id))),
        html.file.map(|file| ("File", name(file.0))),
        html.file.map(|file| ("SHA-256", file.1.to_hex())),
        Some(("Checked with", engine)),
    ];
    facts.into_iter().flatten().collect()
}
