//! Capital terms and allocations come from a person (Format 4.23 and 4.24). The standard requires
//! it but gives it no code, so validation cannot report it.

use std::collections::HashMap;
use std::iter;

use uwmd_meta::stack::component_stacks;
use uwmd_parse::{Block, Document, Finding, Rule, Value, Verdict};

use super::SECTION;
use crate::values::entries;
use crate::{Area, Check};

pub(super) const NOT_BY_HAND: Rule = Rule::warning("TERMS-01", "uwmd; Format 4.23 and 4.24")
    .checks("Tranches, sizing figures and a component's share of the price are stated by a person.")
    .why("They are agreed terms and judgments, which a program could only have guessed or copied.")
    .mend("Have someone confirm the figures and restate the block with the source `manual`.");

const PEOPLE: [&str; 3] = ["manual", "user", "wizard"];

/// A check only when some block breaks the rule: its terms may add up, but nobody vouches for them.
pub(super) fn check(deal: &Document) -> Option<Check> {
    let stacks = deal.current(SECTION).filter_map(|block| fault(block, terms(block.content())));
    let components = deal.current("components").filter_map(|block| {
        let shares = block.content().children().filter_map(|part| part.stated("allocation_pct"));
        fault(block, shares.chain(component_stacks(block).into_iter().flat_map(terms)))
    });
    let findings: Vec<_> = stacks.chain(components).collect();
    (!findings.is_empty()).then(|| {
        let detail = "their source is not a person";
        Check::new(Area::Standard, "capital terms", Verdict::Unverifiable, detail)
            .with_findings(findings)
    })
}

fn terms(stack: Value<'_>) -> impl Iterator<Item = Value<'_>> {
    let tranches = entries(stack, "tranches").flat_map(|t| [t.stated("amount"), t.stated("rate")]);
    tranches.chain(entries(stack, "sizing").map(|entry| entry.stated("value"))).flatten()
}

/// The first of a block's `terms` that no person stated. An entry of `_overrides` names the source
/// of what its path covers, in place of the block's (Format 2.5f).
fn fault<'a>(block: Block<'a>, mut terms: impl Iterator<Item = Value<'a>>) -> Option<Finding> {
    let own = block.meta().and_then(|meta| meta.at("provenance.source"));
    let overrides: HashMap<_, _> = entries(block.content(), "_overrides")
        .filter_map(|entry| entry.str_at("path").zip(entry.stated("source")))
        .collect();
    terms.find_map(|term| {
        let holders = iter::successors(Some(term), |value| value.parent());
        let mut covering = holders.take_while(|_| !overrides.is_empty()).map(Value::path);
        let source = covering.find_map(|path| overrides.get(path.as_str()).copied()).or(own)?;
        (!PEOPLE.contains(&source.as_str()?)).then(|| {
            let message =
                format!("`{}` comes from {source}, but only a person may state it", term.path());
            NOT_BY_HAND.finding(message).at(term).with_related(source.location(), "its source")
        })
    })
}
