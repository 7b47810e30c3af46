//! Provisional and partial blocks, and the list of gaps: DQ-01, 02, 03 and 05 (Format 4.22).

use std::collections::HashSet;

use uwmd_parse::{Block, Document, Finding, Rule, Value};

use crate::instant::DAY;
use crate::{Criteria, Instant, Stage, blocks};

const UNLISTED: Rule = Rule::warning("DQ-01", "Format 4.22")
    .checks("Each provisional block has an entry in `gaps`.")
    .why("A placeholder that nobody tracks is easily taken for a real figure.")
    .mend("Add an item for the section to `gaps`, or replace the placeholder.");
const HALTED: Rule = Rule::error("DQ-02", "Format 4.22")
    .checks("No section that the declared stage relies on is provisional.")
    .why("Terms would be set, or credit approved, on defaults instead of documents.")
    .mend("Replace the placeholder with observed data, or declare an earlier stage.");
const UNEXPLAINED: Rule = Rule::warning("DQ-03", "Format 4.22")
    .checks("Each partial block says in `_overrides` which fields it lacks.")
    .why("A reviewer cannot otherwise tell which of its figures to distrust.")
    .mend("List each affected path, with its reason, in `_overrides`.");
const STALE: Rule = Rule::info("DQ-05", "Format 4.22")
    .checks("Each gap that says when it was last checked was checked in the past 14 days.")
    .why("An old entry suggests that nobody is chasing the missing data.")
    .mend("Follow the gap up and set `last_checked`, or close it.");

pub(crate) const RULES: &[Rule] = &[UNLISTED, HALTED, UNEXPLAINED, STALE];

pub(crate) fn check(deal: &Document, criteria: &Criteria, findings: &mut Vec<Finding>) {
    let gaps =
        || deal.current("gaps").filter_map(|b| b.content().get("items")).flat_map(Value::items);
    let listed: HashSet<_> = gaps().filter_map(|gap| gap.str_at("section")).collect();
    let stage = Stage::declared(deal);
    for block in blocks::ordinary(deal) {
        if let Some(mark) = blocks::mark(block, "quality.provisional") {
            findings.extend(unlisted(block, mark, &listed));
            findings.extend(stage.and_then(|stage| halted(block, mark, stage)));
        }
        findings.extend(unexplained(block));
    }
    findings.extend(gaps().filter_map(|gap| stale(gap, criteria)));
}

/// DQ-01.
fn unlisted(block: Block<'_>, mark: Value<'_>, listed: &HashSet<&str>) -> Option<Finding> {
    let id = block.section();
    (!listed.contains(id))
        .then(|| UNLISTED.finding(format!("`{id}` is provisional, but no gap names it")).at(mark))
}

/// DQ-02.
fn halted(block: Block<'_>, mark: Value<'_>, stage: Stage) -> Option<Finding> {
    let id = block.section();
    (Stage::halting(id) == Some(stage)).then(|| {
        let message = format!("`{id}` is provisional, which the stage `{stage}` does not allow");
        HALTED.finding(message).at(mark)
    })
}

/// DQ-03.
fn unexplained(block: Block<'_>) -> Option<Finding> {
    let mark = blocks::mark(block, "quality.partial")?;
    block.content().at("_overrides[0]").is_none().then(|| {
        let message = format!("`{}` is partial, but does not say what it lacks", block.section());
        UNEXPLAINED.finding(message).at(mark).with_field("_overrides")
    })
}

/// DQ-05.
fn stale(gap: Value<'_>, criteria: &Criteria) -> Option<Finding> {
    let checked = gap.get("last_checked")?;
    let age = criteria.now?.millis_since(Instant::parse(checked.as_str()?)?);
    let limit = criteria.stale_after_days;
    (age > i64::from(limit) * DAY).then(|| {
        STALE.finding(format!("this gap was last checked more than {limit} days ago")).at(checked)
    })
}
