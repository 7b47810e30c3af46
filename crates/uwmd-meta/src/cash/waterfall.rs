//! A waterfall and the series that it divides (Format 4.27).

use std::collections::HashMap;

use uwmd_parse::{Block, Document, Finding, Rule, Value};

use super::series::{self, Directions};
use super::{clawback_findings, ladder_findings};
use crate::blocks::is_written_out;

pub(super) const SECTION: &str = "distribution_waterfall";

pub(super) const RULES: &[Rule] = &[REFERENCE, CAPITAL, NOTHING_TO_CLAW_BACK];

type SeriesByVariant<'a> = HashMap<&'a str, (Block<'a>, Directions)>;

pub(super) fn check(deal: &Document, findings: &mut Vec<Finding>) {
    let Some(waterfalls) = deal.section(SECTION) else { return };
    let all_series: SeriesByVariant<'_> = (deal.current(series::SECTION))
        .map(|block| (block.variant_key(), (block, Directions::of(block.content()))))
        .collect();
    for waterfall in waterfalls.blocks().filter(|&block| is_written_out(block, "tiers")) {
        findings.extend(ladder_findings(waterfall));
        findings.extend(clawback_findings(waterfall));
        let content = waterfall.content();
        match reference(content, &all_series) {
            Ok((series, _)) if !is_written_out(series, "series") => {}
            Ok((series, cash)) => {
                let faults = [capital(content, cash), nothing_to_claw_back(content, cash)];
                let show_series = |f: Finding| f.with_related(series.location(), "the series");
                findings.extend(faults.into_iter().flatten().map(show_series));
            }
            Err(message) => findings.push(REFERENCE.finding(message).at_member(content, VARIANT)),
        }
    }
}

const VARIANT: &str = "cash_flow_ref.variant";

const REFERENCE: Rule = Rule::error("WF-02", "Format 4.27")
    .checks("A waterfall's `cash_flow_ref.variant` names a current `cash_flow_series` of the deal.")
    .why("Without the cash that it divides, none of a waterfall's figures can be checked.")
    .mend("Name the variant of the series that holds the equity cash flows, or add that series.");

/// Format 4.27, the reference.
fn reference<'a>(
    content: Value<'_>,
    all_series: &SeriesByVariant<'a>,
) -> Result<(Block<'a>, Directions), String> {
    let name = content.stated(VARIANT).ok_or("the waterfall names no cash-flow series")?;
    let found = name.as_str().and_then(|name| all_series.get(name));
    found.copied().ok_or_else(|| format!("the deal has no current cash-flow series called {name}"))
}

const CAPITAL: Rule = Rule::error("WF-03", "Format 4.27")
    .checks("The series that a waterfall divides has at least one contribution.")
    .why("With no capital put in, there is nothing to return and no hurdle to clear.")
    .mend("Enter the capital calls in the series as negative amounts.");

/// Format 4.27, capital.
fn capital(content: Value<'_>, cash: Directions) -> Option<Finding> {
    let message = "the series has no negative amount, so nobody has put capital in";
    (!cash.outflow).then(|| CAPITAL.finding(message).at_member(content, VARIANT))
}

const NOTHING_TO_CLAW_BACK: Rule = Rule::warning("WF-15", "Format 4.27")
    .checks("A waterfall with a clawback divides a series that has a distribution.")
    .why("Until something is distributed the clawback is zero and shows no protection.")
    .mend("Add the distributions when they are known. Before the exit, this may be as intended.");

/// Format 4.27, `clawback`.
fn nothing_to_claw_back(content: Value<'_>, cash: Directions) -> Option<Finding> {
    let clawback = content.get("clawback").filter(|c| c.is_object() && !cash.inflow)?;
    let message = "a clawback is stated, but the series distributes nothing";
    Some(NOTHING_TO_CLAW_BACK.finding(message).at(clawback))
}
