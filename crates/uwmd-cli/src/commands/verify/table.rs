//! `--format csv`: one row a deal.

use std::collections::BTreeSet;

use uwmd_parse::{Finding, Severity, Verdict};
use uwmd_render::{KeyMetric, csv_cell};

use super::subject::{Body, Headline, Subject};
use super::tally::deal_flags;
use crate::commands::tell::csv;
use crate::exit::Failure;

const RESULT: [&str; 7] = ["file", "verdict", "ok", "errors", "warnings", "deal_flags", "codes"];

fn columns() -> Vec<String> {
    let metrics = KeyMetric::ALL.iter().map(|metric| metric.id());
    let named = RESULT.into_iter().chain(Headline::NAMES).chain(metrics).map(str::to_owned);
    named.chain(RECOMPUTED.iter().map(|metric| format!("{}_recomputed", metric.id()))).collect()
}

/// The metrics that the standard has a formula for in most asset classes.
const RECOMPUTED: [KeyMetric; 4] =
    [KeyMetric::CapRate, KeyMetric::Dscr, KeyMetric::Ltv, KeyMetric::DebtYield];

pub(super) fn header() -> Result<String, Failure> {
    csv([columns()])
}

/// A package has a row for each deal, and one of its own unless it is faultless.
pub(super) fn rows(subject: &Subject) -> Result<String, Failure> {
    let (ok, mut rows) = (subject.is_ok(), Vec::new());
    for (at, (file, report)) in subject.deals().into_iter().enumerate() {
        let findings: Vec<_> = report.findings().collect();
        let mut row = result(&file, report.verdict(), ok, &findings, Some(deal_flags(report)));
        row.extend(subject.headlines.get(at).into_iter().flatten().flat_map(headline));
        rows.push(row);
    }
    if let Body::Unchecked { error, .. } = &subject.body {
        let mut row = vec![csv_cell(&subject.file), subject.verdict().to_string(), ok.to_string()];
        row.extend(["", "", "", error.code().as_str()].map(csv_cell));
        rows.push(row);
    } else if rows.is_empty() || !subject.own_findings().is_empty() {
        let findings: Vec<_> = subject.own_findings().iter().collect();
        rows.push(result(&subject.file, subject.verdict(), ok, &findings, None));
    }
    let width = RESULT.len() + Headline::NAMES.len() + KeyMetric::ALL.len() + RECOMPUTED.len();
    rows.iter_mut().for_each(|row| row.resize(width, String::new()));
    csv(rows)
}

fn result(
    file: &str,
    verdict: Verdict,
    ok: bool,
    findings: &[&Finding],
    flags: Option<usize>,
) -> Vec<String> {
    let count = |severity| findings.iter().filter(|it| it.severity() == severity).count();
    let serious = findings.iter().filter(|finding| finding.severity() > Severity::Info);
    let codes: BTreeSet<_> = serious.map(|finding| finding.code().as_str()).collect();
    vec![
        csv_cell(file),
        verdict.to_string(),
        ok.to_string(),
        count(Severity::Error).to_string(),
        count(Severity::Warning).to_string(),
        flags.map(|flags| flags.to_string()).unwrap_or_default(),
        csv_cell(&Vec::from_iter(codes).join(" ")),
    ]
}

fn headline(deal: &Headline) -> impl Iterator<Item = String> {
    let stated = KeyMetric::ALL.iter().map(|&metric| deal.metrics.get(metric).stated());
    let figures = stated.chain(RECOMPUTED.map(|metric| deal.metrics.get(metric).recomputed()));
    let figures = figures.map(|figure| figure.map(|it| it.to_string()).unwrap_or_default());
    deal.names.iter().map(|name| csv_cell(name)).chain(figures)
}
