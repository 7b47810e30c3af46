//! Figures outside the usual range: the FV deal flags (Format 5.2).

mod flag;
mod rules;

pub use flag::{Band, DealFlag};
pub(crate) use rules::RULES;
use uwmd_parse::{Document, Figure, Finding, Preference, Role, Rule, Severity, Value};

use crate::Criteria;

/// A warning limit that a lender may move (Format Appendix C.6).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Limit {
    /// Debt service coverage below this is flagged.
    DscrWarningBelow,
    /// Loan to value above this is flagged.
    LtvWarningAbove,
    /// A debt yield below this is flagged.
    DebtYieldWarningBelow,
}

impl Limit {
    /// The standard's value.
    pub fn standard(self) -> f64 {
        self.bound().warning
    }

    /// Whether moving the limit to `value` lets through figures that the standard flags.
    #[doc(hidden)]
    pub fn is_loosened_by(self, value: f64) -> bool {
        self.bound().side.is_past(value, self.standard())
    }

    fn bound(self) -> Bound {
        match self {
            Self::DscrWarningBelow => DSCR_FLOOR,
            Self::LtvWarningAbove => LTV_CEILING,
            Self::DebtYieldWarningBelow => DEBT_YIELD_FLOOR,
        }
    }
}

#[derive(Clone, Copy)]
enum Side {
    Below,
    Above,
}

impl Side {
    /// The bands are strict: a figure at the limit is inside it.
    fn is_past(self, value: f64, limit: f64) -> bool {
        match self {
            Self::Below => value < limit,
            Self::Above => value > limit,
        }
    }
}

/// One side of a metric's usual range.
#[derive(Clone, Copy)]
struct Bound {
    rule: &'static Rule,
    side: Side,
    warning: f64,
    error: Option<f64>,
    movable: Option<Limit>,
}

const fn below(rule: &'static Rule, warning: f64) -> Bound {
    Bound { rule, side: Side::Below, warning, error: None, movable: None }
}

const fn above(rule: &'static Rule, warning: f64) -> Bound {
    Bound { side: Side::Above, ..below(rule, warning) }
}

const DSCR_FLOOR: Bound =
    Bound { error: Some(1.0), movable: Some(Limit::DscrWarningBelow), ..below(&rules::DSCR, 1.2) };
const LTV_CEILING: Bound =
    Bound { error: Some(0.85), movable: Some(Limit::LtvWarningAbove), ..above(&rules::LTV, 0.75) };
const DEBT_YIELD_FLOOR: Bound =
    Bound { movable: Some(Limit::DebtYieldWarningBelow), ..below(&rules::DEBT_YIELD, 0.07) };

#[derive(Clone, Copy)]
enum Unit {
    Percent,
    Times,
}

impl Unit {
    fn show(self, value: f64) -> String {
        match self {
            Self::Percent => format!("{}%", Figure(value * 100.0)),
            Self::Times => format!("{}x", Figure(value)),
        }
    }
}

/// The table of Format 5.2: a metric, its unit, the places where it is stated and its bounds.
#[rustfmt::skip]
const METRICS: [(&str, Unit, &[&str], &[Bound]); 10] = [
    ("debt service coverage", Unit::Times,
        &["quick_metrics.dscr", "debt_structure.sizing_metrics.dscr_underwritten"],
        &[DSCR_FLOOR]),
    ("loan to value", Unit::Percent,
        &["quick_metrics.ltv", "debt_structure.sizing_metrics.ltv"],
        &[LTV_CEILING]),
    ("the debt yield", Unit::Percent,
        &["quick_metrics.debt_yield", "debt_structure.sizing_metrics.debt_yield"],
        &[DEBT_YIELD_FLOOR]),
    ("the going-in cap rate", Unit::Percent,
        &["quick_metrics.cap_rate", "valuation.going_in_cap_rate"],
        &[below(&rules::CAP_LOW, 0.03), above(&rules::CAP_HIGH, 0.15)]),
    ("vacancy", Unit::Percent,
        &["noi_model.income.vacancy_credit_loss.rate_applied"],
        &[below(&rules::VACANCY_LOW, 0.02), above(&rules::VACANCY_HIGH, 0.4)]),
    ("the expense ratio", Unit::Percent,
        &["noi_model.expenses.expense_ratio"],
        &[below(&rules::OPEX_LOW, 0.2), above(&rules::OPEX_HIGH, 0.7)]),
    ("the levered IRR", Unit::Percent,
        &["quick_metrics.irr_projected", "dcf.returns.levered_irr"],
        &[below(&rules::IRR_LOW, 0.05), above(&rules::IRR_HIGH, 0.4)]),
    ("the equity multiple", Unit::Times,
        &["dcf.returns.equity_multiple"],
        &[below(&rules::MULTIPLE_LOW, 1.0), above(&rules::MULTIPLE_HIGH, 5.0)]),
    ("revenue growth", Unit::Percent,
        &["dcf.assumptions.revenue_growth_rate"],
        &[above(&rules::GROWTH, 0.08)]),
    ("loan to cost", Unit::Percent,
        &["quick_metrics.ltc", "sources_uses.equity_metrics.loan_to_cost"],
        &[Bound { error: Some(0.9), ..above(&rules::LTC, 0.8) }]),
];

/// The deal flags. One that the lender escalates goes to `findings` instead.
pub(crate) fn check(
    deal: &Document,
    criteria: &Criteria,
    findings: &mut Vec<Finding>,
) -> Vec<DealFlag> {
    let mut flags = Vec::new();
    for (name, unit, homes, bounds) in METRICS {
        for stated in homes.iter().filter_map(|home| read(deal, home)) {
            for flag in bounds.iter().filter_map(|bound| bound.flag(name, unit, stated, criteria)) {
                if flag.band == Band::Error && criteria.escalates(flag.code().as_str()) {
                    findings.push(flag.finding.with_severity(Severity::Error));
                } else {
                    flags.push(flag);
                }
            }
        }
    }
    flags
}

fn read<'a>(deal: &'a Document, home: &str) -> Option<Value<'a>> {
    match home.split_once('.')? {
        ("quick_metrics", _) => deal.frontmatter().at(home),
        (id @ "debt_structure", path) => {
            let senior = deal.section(id)?.select(Preference::NONE.role(Role::Senior)).ok()?;
            senior.block.content().at(path)
        }
        _ => deal.lookup(home),
    }
}

impl Bound {
    /// The flag of the most severe band that `stated` is in.
    fn flag(
        &self,
        name: &str,
        unit: Unit,
        stated: Value<'_>,
        criteria: &Criteria,
    ) -> Option<DealFlag> {
        let value = stated.as_f64()?;
        let warning = self.movable.and_then(|limit| criteria.moved(limit)).unwrap_or(self.warning);
        let limits = self.error.map(|error| (Band::Error, error)).into_iter();
        let (band, threshold) = limits
            .chain([(Band::Warning, warning)])
            .find(|&(_, limit)| self.side.is_past(value, limit))?;
        let side = match self.side {
            Side::Below => "below",
            Side::Above => "above",
        };
        let message =
            format!("{name} is {}, {side} the limit of {}", unit.show(value), unit.show(threshold));
        let finding = self.rule.finding(message).at(stated);
        Some(DealFlag { finding, location: stated.location(), band, value, threshold })
    }
}
