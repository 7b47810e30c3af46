//! Figures outside the usual range: the FV deal flags (Format 5.2).

use std::fmt;

use serde::ser::{Serialize, SerializeMap, Serializer};
use uwmd_parse::{
    Code, Document, Figure, Finding, Location, Preference, Role, Rule, Severity, Value,
};

use crate::Criteria;

const fn flag(code: &'static str, checks: &'static str, why: &'static str) -> Rule {
    Rule::warning(code, "Format 5.2")
        .checks(checks)
        .why(why)
        .mend("Confirm the figure (rates are fractions: 0.055 for 5.5%). If it is right, this is a credit question.")
}

const CAP_LOW: Rule = flag(
    "FV-01",
    "The going-in cap rate is 3% or more.",
    "Below that, the price rests on growth and not on income.",
);
const CAP_HIGH: Rule = flag(
    "FV-02",
    "The going-in cap rate is 15% or less.",
    "A higher one suggests distress or overstated income.",
);
const DEBT_YIELD: Rule = flag(
    "FV-03",
    "The debt yield is 7% or more.",
    "It is the lender's return on taking the property back.",
);
const DSCR: Rule = flag(
    "FV-04",
    "Debt service coverage is 1.20x or more; below 1.00x is the error band.",
    "It is the margin by which income can fall before payments are missed.",
);
const MULTIPLE_LOW: Rule = flag(
    "FV-05",
    "The equity multiple is 1.0x or more.",
    "A sponsor who stands to lose money has little reason to stay.",
);
const MULTIPLE_HIGH: Rule = flag(
    "FV-06",
    "The equity multiple is 5.0x or less.",
    "A higher one usually comes from an optimistic exit.",
);
const IRR_LOW: Rule = flag(
    "FV-07",
    "The levered IRR is 5% or more.",
    "A thin return gives the sponsor little reason to support the deal.",
);
const IRR_HIGH: Rule = flag(
    "FV-08",
    "The levered IRR is 40% or less.",
    "A higher one usually comes from aggressive assumptions.",
);
const LTV: Rule = flag(
    "FV-09",
    "Loan to value is 75% or less; above 85% is the error band.",
    "The rest is the equity that absorbs a fall in value first.",
);
const OPEX_LOW: Rule = flag(
    "FV-10",
    "Operating expenses are 20% of income or more.",
    "A lower ratio often means that expenses were left out.",
);
const OPEX_HIGH: Rule = flag(
    "FV-11",
    "Operating expenses are 70% of income or less.",
    "With a thinner margin, a small fall in revenue erases the NOI.",
);
const GROWTH: Rule = flag(
    "FV-12",
    "Revenue is assumed to grow by 8% a year or less.",
    "Growth compounds into the exit value.",
);
const VACANCY_LOW: Rule = flag(
    "FV-13",
    "Underwritten vacancy is 2% or more.",
    "Even a full building loses rent to turnover and bad debt.",
);
const VACANCY_HIGH: Rule = flag(
    "FV-14",
    "Underwritten vacancy is 40% or less.",
    "A property with more is not stabilized.",
);
const LTC: Rule = flag(
    "FV-15",
    "Loan to cost is 80% or less; above 90% is the error band.",
    "The rest is the sponsor's own money in the deal.",
);

pub(crate) const RULES: &[Rule] = &[
    CAP_LOW,
    CAP_HIGH,
    DEBT_YIELD,
    DSCR,
    MULTIPLE_LOW,
    MULTIPLE_HIGH,
    IRR_LOW,
    IRR_HIGH,
    LTV,
    OPEX_LOW,
    OPEX_HIGH,
    GROWTH,
    VACANCY_LOW,
    VACANCY_HIGH,
    LTC,
];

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
    Bound { error: Some(1.0), movable: Some(Limit::DscrWarningBelow), ..below(&DSCR, 1.2) };
const LTV_CEILING: Bound =
    Bound { error: Some(0.85), movable: Some(Limit::LtvWarningAbove), ..above(&LTV, 0.75) };
const DEBT_YIELD_FLOOR: Bound =
    Bound { movable: Some(Limit::DebtYieldWarningBelow), ..below(&DEBT_YIELD, 0.07) };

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
        &[below(&CAP_LOW, 0.03), above(&CAP_HIGH, 0.15)]),
    ("vacancy", Unit::Percent,
        &["noi_model.income.vacancy_credit_loss.rate_applied"],
        &[below(&VACANCY_LOW, 0.02), above(&VACANCY_HIGH, 0.4)]),
    ("the expense ratio", Unit::Percent,
        &["noi_model.expenses.expense_ratio"],
        &[below(&OPEX_LOW, 0.2), above(&OPEX_HIGH, 0.7)]),
    ("the levered IRR", Unit::Percent,
        &["quick_metrics.irr_projected", "dcf.returns.levered_irr"],
        &[below(&IRR_LOW, 0.05), above(&IRR_HIGH, 0.4)]),
    ("the equity multiple", Unit::Times,
        &["dcf.returns.equity_multiple"],
        &[below(&MULTIPLE_LOW, 1.0), above(&MULTIPLE_HIGH, 5.0)]),
    ("revenue growth", Unit::Percent,
        &["dcf.assumptions.revenue_growth_rate"],
        &[above(&GROWTH, 0.08)]),
    ("loan to cost", Unit::Percent,
        &["quick_metrics.ltc", "sources_uses.equity_metrics.loan_to_cost"],
        &[Bound { error: Some(0.9), ..above(&LTC, 0.8) }]),
];

/// Which limit a figure is past.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Band {
    /// The nearer limit.
    Warning,
    /// The farther limit, where the metric has one.
    Error,
}

impl fmt::Display for Band {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

/// A figure outside the usual range. It describes the deal, not the file, and changes no verdict.
#[derive(Debug, Clone, PartialEq)]
pub struct DealFlag {
    finding: Finding,
    location: Location,
    band: Band,
    value: f64,
    threshold: f64,
}

impl DealFlag {
    /// The `FV-NN` code.
    pub fn code(&self) -> &Code {
        self.finding.code()
    }

    /// Which limit the figure is past.
    pub fn band(&self) -> Band {
        self.band
    }

    /// The figure.
    pub fn value(&self) -> f64 {
        self.value
    }

    /// The limit that it is past.
    pub fn threshold(&self) -> f64 {
        self.threshold
    }

    /// The metric, the figure and the limit, in one sentence.
    pub fn message(&self) -> &str {
        self.finding.message()
    }

    /// The section that states the figure, or `frontmatter`.
    pub fn section(&self) -> &str {
        self.finding.section().unwrap_or_default()
    }

    /// The figure's path in that section.
    pub fn field(&self) -> &str {
        self.finding.field().unwrap_or_default()
    }

    /// Where the figure is stated.
    pub fn location(&self) -> &Location {
        &self.location
    }
}

impl Serialize for DealFlag {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("code", self.code())?;
        map.serialize_entry("band", &self.band)?;
        map.serialize_entry("section", self.section())?;
        map.serialize_entry("field", self.field())?;
        map.serialize_entry("message", self.message())?;
        map.serialize_entry("value", &Figure(self.value))?;
        map.serialize_entry("threshold", &Figure(self.threshold))?;
        map.end()
    }
}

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
