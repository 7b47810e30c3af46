//! Waterfall outcomes, stated against recomputed (Format 4.27, Protocol VIII.10).
//!
//! ````
//! use uwmd_parse::{Document, Verdict};
//!
//! let deal = Document::parse(
//!     r#"---
//! uw_version: "3.0"
//! ---
//! ```json uw:section=cash_flow_series variant=equity
//! { "series": [{ "date": "2026-01-01", "amount": -100 }, { "date": "2027-01-01", "amount": 150 }] }
//! ```
//! ```json uw:section=distribution_waterfall
//! {
//!   "cash_flow_ref": { "variant": "equity" },
//!   "equity_split": { "lp": 1, "gp": 0 },
//!   "tiers": [{ "type": "return_of_capital" }, { "type": "split", "lp_share": 0.8, "gp_share": 0.2 }],
//!   "stated_outcomes": { "promote_total": 10 }
//! }
//! ```
//! "#,
//! )?;
//! let report = uwmd_verify::waterfall::verify(&deal, None)?;
//! assert_eq!(report.verdict(), Some(Verdict::Verified));
//! let allocation = report.verification().and_then(|v| v.allocation()).ok_or("no allocation")?;
//! assert_eq!(allocation.parties().lp.distributions(), 140.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ````

mod outcomes;
mod schedule;
mod terms;

use std::collections::HashMap;

use serde::{Serialize, Serializer};
use uwmd_calc::CalcErrorKind;
use uwmd_calc::waterfall::{Allocation, allocate};
use uwmd_meta::cash::{ladder_findings, referenced_series, stated_figure_findings};
use uwmd_parse::{Block, Document, Finding, Rule, Value, Verdict};

use crate::cash_flows::sound_series;
use crate::claims::{self, Issue, Outcomes, Verification, caused_by, money};
use crate::protocol::{ProtocolError, SectionReport};
use crate::values::entries;
use crate::{Area, Check, Options};

const SECTION: &str = "distribution_waterfall";
const REFERENCE: &str = "cash_flow_ref.variant";

pub(crate) const RULES: &[Rule] = &[DISAGREES, schedule::DISAGREES, REFUSED, UNEVALUABLE];

const DISAGREES: Rule = Rule::error("WF-OUTCOME-DISAGREES", "Protocol VIII.10")
    .checks(
        "What a waterfall says each partner pays in, gets back and earns, and the promote, profit \
         and clawback, equal what its tiers give when the cash is run through them.",
    )
    .why("The promote is the sponsor's incentive, and an overstated LP return sells the equity.")
    .mend("Correct the figure, stating it to its full precision, or correct the tiers or flows.");

const REFUSED: Rule = Rule::error("WF-PROCEDURE-REFUSES", "Protocol VIII.10")
    .checks("A partner whose XIRR is stated has cash flows with a single rate of return.")
    .why("A partner who put nothing in, or got nothing back, has no rate of return to quote.")
    .mend("Remove that `xirr`, or correct `equity_split` or the series.");

const UNEVALUABLE: Rule = Rule::warning("WF-UNEVALUABLE", "Protocol VIII.10")
    .checks("A waterfall has the series, tiers and provisions needed to recompute what it states.")
    .why("A share of the profit that cannot be recomputed rests on the sponsor's word alone.")
    .mend("Supply or mend what the message names, or remove the figure.");

const OUTCOMES: Outcomes =
    Outcomes { disagrees: DISAGREES, refused: REFUSED, unevaluable: UNEVALUABLE };

/// Verifies the waterfall called `variant`, or else the one that the standard's order selects.
///
/// # Errors
/// `CALC-RESOLVE-002` if there is no such variant, or none is named and the order selects none.
pub fn verify(
    deal: &Document,
    variant: Option<&str>,
) -> Result<SectionReport<WaterfallVerification>, ProtocolError> {
    SectionReport::of(deal, SECTION, variant, CalcErrorKind::Selection.code(), |waterfall| {
        let verification = verify_block(waterfall, |name| referenced_series(deal, name));
        Some((verification.verdict(), verification))
    })
}

/// One check for each waterfall.
pub(crate) fn check(deal: &Document, _options: &Options, checks: &mut Vec<Check>) {
    let Some(waterfalls) = deal.section(SECTION) else { return };
    let all_series = series_by_name(deal);
    for waterfall in waterfalls.blocks() {
        let mut result = verify_block(waterfall, |name| all_series.get(name).copied());
        result.findings.extend(terms::unread(waterfall.content()));
        let name = claims::check_name("waterfall", waterfall);
        let check = if result.figures == 0 && result.findings.is_empty() {
            Check::skipped(Area::Standard, name, "it states no outcome and no schedule")
        } else {
            claims::summary(name, result.figures, result.findings)
        };
        checks.push(check.with_facts(result.allocation.as_ref().map(headline)));
    }
}

/// For each partner's stated XIRR that `checks` report as refused, what its rates really are.
pub(crate) fn real_rates(deal: &Document, checks: &[Check]) -> Vec<Finding> {
    if !checks.iter().flat_map(Check::findings).any(|it| it.code() == REFUSED.code()) {
        return Vec::new();
    }
    let all_series = series_by_name(deal);
    let runs = deal.current(SECTION).map(|it| run(it, |name| all_series.get(name).copied()));
    runs.flatten().flat_map(|run| outcomes::real_rates(&run)).collect()
}

fn series_by_name(deal: &Document) -> HashMap<&str, Block<'_>> {
    deal.current("cash_flow_series").map(|series| (series.variant_key(), series)).collect()
}

fn headline(allocation: &Allocation) -> String {
    let parties = allocation.parties();
    let [lp, gp] = [&parties.lp, &parties.gp].map(|party| money(party.distributions()));
    let promote = money(allocation.promote());
    let clawback = allocation.clawback().map(|owed| format!("; clawback {}", money(owed)));
    format!("pays the LP {lp} and the GP {gp} (promote {promote}{})", clawback.unwrap_or_default())
}

/// A waterfall that has been run, and the figures of it that have been compared so far.
struct Run<'a> {
    waterfall: Block<'a>,
    series: Block<'a>,
    allocation: Allocation,
    figures: usize,
    findings: Vec<Finding>,
}

/// Protocol VIII.10, step 6.
fn verify_block<'a>(
    waterfall: Block<'a>,
    find_series: impl FnOnce(&str) -> Option<Block<'a>>,
) -> WaterfallVerification {
    let mut run = match run(waterfall, find_series) {
        Ok(run) => run,
        Err(open) => {
            return WaterfallVerification { figures: 0, findings: vec![open], allocation: None };
        }
    };
    let malformed = stated_figure_findings(waterfall);
    outcomes::compare(&mut run);
    // With a cell that cannot be read, every cell that it may stand for would seem to be missing.
    if !malformed.iter().filter_map(Finding::field).any(|f| f.starts_with("stated_schedule")) {
        schedule::compare(&mut run);
    }
    let Run { figures, mut findings, allocation, .. } = run;
    findings.extend(malformed.iter().map(unreadable_figure));
    WaterfallVerification { figures, findings, allocation: Some(allocation) }
}

fn unreadable_figure(fault: &Finding) -> Finding {
    let open = UNEVALUABLE.finding(format!("a figure cannot be checked: {}", fault.message()));
    let open = open.with_section(SECTION).with_field(fault.field().unwrap_or_default());
    fault.location().cloned().into_iter().fold(open, Finding::with_location)
}

/// Runs the waterfall over its series, or says why nothing of it can be checked.
fn run<'a>(
    waterfall: Block<'a>,
    find_series: impl FnOnce(&str) -> Option<Block<'a>>,
) -> Result<Run<'a>, Finding> {
    let content = waterfall.content();
    let open = |path, cause: &str| {
        UNEVALUABLE
            .finding(format!("the waterfall cannot be run: {cause}"))
            .at_member(content, path)
    };
    let series = (content.str_at(REFERENCE).and_then(find_series))
        .ok_or_else(|| open(REFERENCE, "it names no current cash-flow series"))?;
    let flows = sound_series(series)
        .map_err(|f| caused_by(open(REFERENCE, "its series is unsound"), &f))?;
    let unsound = || open("tiers", "its terms are unsound");
    if let Some(fault) = ladder_findings(waterfall).first() {
        return Err(caused_by(unsound(), fault));
    }
    let terms = terms::read(waterfall).ok_or_else(unsound)?;
    let allocation = allocate(&terms, &flows).map_err(|error| open("tiers", error.message()))?;
    Ok(Run { waterfall, series, allocation, figures: 0, findings: Vec::new() })
}

impl<'a> Run<'a> {
    fn tiers(&self) -> impl Iterator<Item = Value<'a>> + use<'a> {
        entries(self.waterfall.content(), "tiers")
    }
}

/// A tier's type in words, such as `return of capital`.
fn tier_name(tier: Value<'_>) -> String {
    tier.str_at("type").unwrap_or("tier").replace("catch_up", "catch-up").replace('_', " ")
}

/// The result for one waterfall. It serializes as the protocol's `WaterfallVerification`.
#[derive(Debug, Clone, PartialEq)]
pub struct WaterfallVerification {
    figures: usize,
    findings: Vec<Finding>,
    allocation: Option<Allocation>,
}

impl WaterfallVerification {
    /// Failed if a figure is wrong, else unverifiable if one could not be recomputed.
    pub fn verdict(&self) -> Verdict {
        claims::verdict(&self.findings)
    }

    /// An error for each wrong figure, and a warning for what could not be recomputed.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// What the tiers really pay; `None` if the waterfall could not be run.
    pub fn allocation(&self) -> Option<&Allocation> {
        self.allocation.as_ref()
    }
}

impl Serialize for WaterfallVerification {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let issues = self.findings.iter().map(|finding| {
            let mut issue = Issue::from(finding);
            issue.field = finding.field();
            issue
        });
        Verification { verdict: self.verdict(), issues: issues.collect() }.serialize(serializer)
    }
}
