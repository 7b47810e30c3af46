//! The few figures that a committee asks for first.

use serde::ser::{Serialize, Serializer};
use uwmd_calc::metrics;
use uwmd_parse::{AssetClass, Document, Figure, Finding, Location, Severity, Verdict};
use uwmd_verify::Report;
use uwmd_verify::metrics::{StatedMetrics, Statement};

use crate::facts::words;
use crate::locale::{Style, Unit};

/// One of a deal's headline figures.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum KeyMetric {
    /// The purchase price.
    PurchasePrice,
    /// The loan.
    LoanAmount,
    /// The equity that is required.
    Equity,
    /// The underwritten net operating income.
    Noi,
    /// The going-in cap rate, as a fraction.
    CapRate,
    /// The debt service coverage ratio.
    Dscr,
    /// The loan to value, as a fraction.
    Ltv,
    /// The debt yield, as a fraction.
    DebtYield,
    /// The projected internal rate of return, as a fraction.
    Irr,
    /// The equity multiple.
    EquityMultiple,
}

/// Its id, its label, its unit, its name among the `quick_metrics`, and its homes in the sections.
type Row = (&'static str, &'static str, Unit, &'static str, &'static [&'static str]);

/// In the order of [`KeyMetric`].
#[rustfmt::skip]
const ROWS: [Row; 10] = [
    ("purchase_price", "Purchase price", Unit::Money, "purchase_price",
        &["valuation.purchase_price", "sources_uses.uses.purchase_price"]),
    ("loan_amount", "Loan", Unit::Money, "loan_amount", &["debt_structure.loan_amount"]),
    ("equity", "Equity", Unit::Money, "equity_required",
        &["sources_uses.equity_metrics.equity_total"]),
    ("noi", "NOI", Unit::Money, "noi_underwritten", &["noi_model.net_operating_income"]),
    ("cap_rate", "Cap rate", Unit::Percent, "cap_rate", &["valuation.going_in_cap_rate"]),
    ("dscr", "DSCR", Unit::Ratio, "dscr", &["debt_structure.sizing_metrics.dscr_underwritten"]),
    ("ltv", "LTV", Unit::Percent, "ltv", &["debt_structure.sizing_metrics.ltv"]),
    ("debt_yield", "Debt yield", Unit::Percent, "debt_yield",
        &["debt_structure.sizing_metrics.debt_yield"]),
    ("irr", "Projected IRR", Unit::Percent, "irr_projected", &["dcf.returns.levered_irr"]),
    ("equity_multiple", "Equity multiple", Unit::Ratio, "equity_multiple",
        &["dcf.returns.equity_multiple"]),
];

impl KeyMetric {
    /// All of them, in the order in which they are shown.
    pub const ALL: &[Self] = &[
        Self::PurchasePrice,
        Self::LoanAmount,
        Self::Equity,
        Self::Noi,
        Self::CapRate,
        Self::Dscr,
        Self::Ltv,
        Self::DebtYield,
        Self::Irr,
        Self::EquityMultiple,
    ];

    /// Its name in CSV and JSON, such as `debt_yield`.
    pub fn id(self) -> &'static str {
        ROWS[self as usize].0
    }

    /// Its name for people.
    pub fn label(self) -> &'static str {
        ROWS[self as usize].1
    }

    /// Whether the metric dictionary has a formula for it, in any class.
    pub(crate) fn has_formula(self) -> bool {
        AssetClass::ALL.iter().any(|&class| metrics::find(class, self.id()).is_some())
    }

    fn unit(self) -> Unit {
        ROWS[self as usize].2
    }
}

/// What a deal states of one figure, beside what its inputs give.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize)]
pub struct Reading {
    stated: Option<Figure>,
    recomputed: Option<Figure>,
    verdict: Option<Verdict>,
}

impl Reading {
    /// The deal's own figure.
    pub fn stated(self) -> Option<f64> {
        self.stated.map(|figure| figure.0)
    }

    /// What the standard's formula gives, stated or not; `None` without a formula or its inputs.
    pub fn recomputed(self) -> Option<f64> {
        self.recomputed.map(|figure| figure.0)
    }

    /// Whether the two agree; `None` if nothing is stated or the standard has no formula for it.
    pub fn verdict(self) -> Option<Verdict> {
        self.verdict
    }

    /// A statement beside `exact`, the metric of the deal as a whole. A statement in a variant has
    /// inputs of its own.
    fn of_statement(statement: &Statement, exact: Option<f64>) -> Self {
        let exact = exact.filter(|_| !is_in_variant(statement));
        Self {
            stated: Some(Figure(statement.stated())),
            recomputed: statement.computed().map(|rounded| Figure(exact.unwrap_or(rounded))),
            verdict: Some(statement.verdict()),
        }
    }

    fn is_empty(self) -> bool {
        self.stated.is_none() && self.recomputed.is_none()
    }

    /// The stated and the recomputed figure as text.
    fn shown(self, style: Style<'_>, unit: Unit) -> [String; 2] {
        match (self.stated(), self.recomputed(), self.verdict) {
            (Some(stated), Some(recomputed), Some(Verdict::Failed)) => {
                style.contrast(unit, [stated, recomputed])
            }
            (stated, recomputed, _) => [stated, recomputed].map(|value| style.show(unit, value)),
        }
    }

    /// The verdict in a word or two.
    pub(crate) fn outcome(self) -> &'static str {
        match (self.verdict, self.stated) {
            (Some(Verdict::Verified), _) => "agrees",
            (Some(Verdict::Failed), _) => "disagrees",
            (Some(Verdict::Unverifiable), _) => "unconfirmed",
            (None, Some(_)) => "as stated",
            (None, None) => "not stated",
        }
    }
}

/// A deal's headline figures. No locale bears on them.
#[derive(Debug, Clone, PartialEq)]
pub struct KeyMetrics([Reading; ROWS.len()]);

impl KeyMetrics {
    /// Reads them, from the `quick_metrics` first, and recomputes those that the standard has a
    /// formula for. Of a metric that is stated twice, a statement that does not hold is the one
    /// that is given.
    pub fn of(deal: &Document) -> Self {
        Self::read(deal, &uwmd_verify::metrics::verify(deal))
    }

    fn read(deal: &Document, stated: &StatedMetrics) -> Self {
        Self(ROWS.map(|row| {
            let exact = evaluate(deal, row.0);
            match weakest(stated, row.0) {
                Some(statement) => Reading::of_statement(statement, exact),
                None => Reading {
                    stated: homes(deal, row).next().map(|home| Figure(home.0)),
                    recomputed: exact.map(Figure),
                    verdict: None,
                },
            }
        }))
    }

    /// What the deal gives for one of them.
    pub fn get(&self, metric: KeyMetric) -> Reading {
        self.0[metric as usize]
    }

    /// Marks each figure that another check has faulted.
    fn checked(mut self, deal: &Document, report: &Report) -> Self {
        for (reading, row) in self.0.iter_mut().zip(ROWS) {
            let homes: Vec<_> = homes(deal, row).collect();
            let faults = report.findings().filter_map(|finding| {
                let home = homes.iter().find(|home| is_at(finding, &home.1))?;
                Some((home.0, finding.mismatch()?.recomputed(), finding.severity()))
            });
            let error = faults.clone().find(|fault| fault.2 == Severity::Error);
            let fault = error.or_else(|| faults.clone().find(|it| it.2 == Severity::Warning));
            if let Some((stated, recomputed, _)) = fault
                && reading.verdict != Some(Verdict::Failed)
                && (error.is_some() || reading.verdict.is_none())
            {
                *reading = Reading {
                    stated: Some(Figure(stated)),
                    recomputed: Some(Figure(recomputed)),
                    verdict: Some(error.map_or(Verdict::Unverifiable, |_| Verdict::Failed)),
                };
            }
        }
        self
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (KeyMetric, Reading)> {
        KeyMetric::ALL.iter().copied().zip(self.0)
    }
}

impl Serialize for KeyMetrics {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter().map(|(metric, reading)| (metric.id(), reading)))
    }
}

/// A line of the table of metrics, as people read it.
pub(crate) struct Line {
    pub(crate) label: String,
    pub(crate) stated: String,
    pub(crate) recomputed: String,
    pub(crate) reading: Reading,
}

/// The key metrics and then those by size, but for any that is neither stated nor recomputed.
pub(crate) fn table(deal: &Document, report: &Report, style: Style<'_>) -> Vec<Line> {
    let stated = uwmd_verify::metrics::verify(deal);
    let key = KeyMetrics::read(deal, &stated).checked(deal, report);
    let key = key.iter().map(|(metric, reading)| (metric.label().into(), metric.unit(), reading));
    let line = |(label, unit, reading): (String, Unit, Reading)| {
        let [stated, recomputed] = reading.shown(style, unit);
        Line { label, stated, recomputed, reading }
    };
    key.chain(by_size(deal, &stated)).filter(|row| !row.2.is_empty()).map(line).collect()
}

/// The price, loan and income for each unit of the class's size, with their labels.
fn by_size(deal: &Document, stated: &StatedMetrics) -> Vec<(String, Unit, Reading)> {
    let all = deal.asset_class().into_iter().flat_map(metrics::of);
    let rows = all.filter(|metric| metric.size_divisor().is_some()).filter_map(|metric| {
        let exact = evaluate(deal, metric.id());
        let reading = match weakest(stated, metric.id()) {
            Some(statement) => Reading::of_statement(statement, exact),
            None => Reading { stated: None, recomputed: Some(Figure(exact?)), verdict: None },
        };
        Some((words(metric.label()), Unit::from_symbol(metric.unit()), reading))
    });
    rows.collect()
}

/// The first statement of the metric `id` that fails, or else that cannot be checked, or else
/// that holds. One in a variant counts only if it is the first of all.
fn weakest<'a>(stated: &'a StatedMetrics, id: &str) -> Option<&'a Statement> {
    let mut all = stated.statements().iter().filter(|it| it.id() == id && !it.is_own_input());
    let first = all.next()?;
    let weaker = |a: &'a Statement, b: &'a Statement| {
        if a.verdict().and(b.verdict()) == a.verdict() { a } else { b }
    };
    Some(all.filter(|it| !is_in_variant(it)).fold(first, weaker))
}

/// The dictionary's metric `id` of the deal, if its class has one and the deal its inputs.
fn evaluate(deal: &Document, id: &str) -> Option<f64> {
    metrics::find(deal.asset_class()?, id)?.evaluate(deal).ok()?.as_f64()
}

fn homes(deal: &Document, row: Row) -> impl Iterator<Item = (f64, Location)> {
    let quick = deal.frontmatter().get("quick_metrics").and_then(|quick| quick.get(row.3));
    let homes = quick.into_iter().chain(row.4.iter().filter_map(|path| deal.lookup(path)));
    homes.filter_map(|value| Some((value.as_f64()?, value.location())))
}

fn is_at(finding: &Finding, place: &Location) -> bool {
    finding.location().is_some_and(|at| at.span() == place.span() && at.file() == place.file())
}

fn is_in_variant(statement: &Statement) -> bool {
    statement.path().contains('[')
}
