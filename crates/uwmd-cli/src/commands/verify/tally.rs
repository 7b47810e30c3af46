//! The summary of a run. It holds counts and a few names, however many files there are.

use std::collections::BTreeMap;
use std::path::Path;

use uwmd_parse::{Figure, Severity, Verdict};
use uwmd_verify::Report;

use super::subject::{Body, Subject};
use super::walk::Skip;
use crate::commands::tell::count;
use crate::exit::Exit;
use crate::text::{FAINT, Plain, STRONG, style_of};

/// The most rows of the table, and the most names for each reason to pass a file over.
const ROWS: usize = 40;
const NAMES: usize = 3;
const VERDICTS: [Verdict; 3] = [Verdict::Verified, Verdict::Unverifiable, Verdict::Failed];

pub(super) struct Row {
    file: String,
    is_package: bool,
    /// With `--strict` applied.
    verdict: Verdict,
    exit: Exit,
    /// Errors, warnings and deal flags; `None` for a file that was not checked.
    counts: Option<[usize; 3]>,
}

impl Row {
    pub(super) fn of(subject: &Subject) -> Self {
        let flags = subject.deals().into_iter().map(|(_, report)| deal_flags(report)).sum();
        let counts = [subject.count(Severity::Error), subject.count(Severity::Warning), flags];
        Self {
            file: subject.file.clone(),
            is_package: matches!(subject.body, Body::Package(_)),
            verdict: if subject.fails_strictly { Verdict::Failed } else { subject.verdict() },
            exit: subject.exit,
            counts: (!matches!(subject.body, Body::Unchecked { .. })).then_some(counts),
        }
    }
}

/// A figure that is stated in two places is flagged in both, and counts once.
pub(super) fn deal_flags(report: &Report) -> usize {
    let flags = report.validation().map(|validation| validation.deal_flags());
    flags.unwrap_or_default().chunk_by(|a, b| a.message() == b.message()).count()
}

#[derive(Default)]
pub(super) struct Tally {
    verbose: bool,
    exit: Option<Exit>,
    files: usize,
    packages: usize,
    /// For each of [`VERDICTS`], how many files have it, and the first few of them.
    verdicts: [(usize, Vec<Row>); 3],
    skipped: BTreeMap<Skip, (usize, Vec<String>)>,
}

impl Tally {
    pub(super) fn new(verbose: bool) -> Self {
        Self { verbose, ..Self::default() }
    }

    pub(super) fn add(&mut self, row: Row) {
        self.exit = self.exit.max(Some(row.exit));
        self.files += 1;
        self.packages += usize::from(row.is_package);
        let rank = VERDICTS.into_iter().take_while(|&verdict| verdict != row.verdict).count();
        let (number, rows) = &mut self.verdicts[rank];
        *number += 1;
        if rows.len() < ROWS {
            rows.push(row);
        }
    }

    pub(super) fn pass_over(&mut self, path: &Path, skip: Skip) {
        let (number, names) = self.skipped.entry(skip).or_default();
        *number += 1;
        if self.verbose || names.len() < NAMES {
            names.push(path.to_string_lossy().into_owned());
        }
    }

    /// `None` if nothing was a deal.
    pub(super) fn exit(&self) -> Option<Exit> {
        self.exit
    }

    /// The files, worst first. Of a long run, only those that are not verified.
    pub(super) fn table(&self) -> String {
        let shown = &self.verdicts[usize::from(self.files > ROWS)..];
        let rows = shown.iter().rev().flat_map(|(_, rows)| rows);
        let lines = rows.take(ROWS).map(|row| {
            let cell = |at: usize| row.counts.map_or("-".to_owned(), |it| it[at].to_string());
            let [errors, warnings, flags] = [0, 1, 2].map(cell);
            let (style, verdict) = (style_of(row.verdict), row.verdict.to_string());
            let file = Plain(&row.file);
            format!(
                "{style}{verdict:12}{style:#}  {errors:>6}  {warnings:>8}  {flags:>5}  {file}\n"
            )
        });
        let lines: String = lines.collect();
        if lines.is_empty() {
            return if self.files == 0 { lines } else { "\n".to_owned() };
        }
        let wanted: usize = shown.iter().map(|(number, _)| number).sum();
        let more = match wanted.saturating_sub(ROWS) {
            0 => String::new(),
            more => {
                let more = Figure(more as f64);
                format!("{FAINT}… and {more} more (--format csv lists all){FAINT:#}\n")
            }
        };
        format!("\n{STRONG}Verdict       Errors  Warnings  Flags  File{STRONG:#}\n{lines}{more}\n")
    }

    /// One sentence for each reason, with the first names.
    pub(super) fn skips(&self) -> impl Iterator<Item = String> {
        self.skipped.iter().map(|(skip, (number, names))| {
            let [one, several, why] = skip.words();
            let more = if *number > names.len() { ", … (--verbose names all)" } else { "" };
            format!("Passed over {}{why}: {}{more}", count(*number, one, several), names.join(", "))
        })
    }

    pub(super) fn passed_over(&self) -> String {
        self.skips().map(|line| format!("{FAINT}{}{FAINT:#}\n", Plain(&line))).collect()
    }

    pub(super) fn totals(&self) -> String {
        let kinds =
            [(self.files - self.packages, "deal", "deals"), (self.packages, "package", "packages")];
        let kinds = kinds.into_iter().filter(|kind| kind.0 > 0);
        let kinds: Vec<_> =
            kinds.map(|(number, one, several)| count(number, one, several)).collect();
        let verdicts = VERDICTS.into_iter().zip(&self.verdicts).filter(|(_, given)| given.0 > 0);
        let verdicts = verdicts.map(|(verdict, &(number, _))| {
            format!("{0}{1} {verdict}{0:#}", style_of(verdict), Figure(number as f64))
        });
        match verdicts.collect::<Vec<_>>().join(", ") {
            none if none.is_empty() => none,
            verdicts => format!("{}: {verdicts}\n", kinds.join(" and ")),
        }
    }
}
