//! Capital terms and allocations come from a person (Format 4.23 and 4.24). The standard requires
//! it but gives it no code, so validation cannot report it.

use uwmd_meta::stack::component_stacks;
use uwmd_parse::{Block, Document, Finding, Rule, Value, Verdict};

use super::SECTION;
use crate::{Area, Check};

pub(super) const NOT_BY_HAND: Rule = Rule::warning("TERMS-01", "uwmd; Format 4.23 and 4.24")
    .checks("Tranches, sizing figures and a component's share of the price are stated by a person.")
    .why("They are agreed terms and judgments, which a program could only have guessed or copied.")
    .mend("Have someone confirm the figures and restate the block with the source `manual`.");

const PEOPLE: [&str; 3] = ["manual", "user", "wizard"];

/// A check only when some block breaks the rule: its terms may add up, but nobody vouches for them.
pub(super) fn check(deal: &Document) -> Option<Check> {
    let stacks =
        deal.current(SECTION).filter_map(|block| fault(block, first_term(block.content())?));
    let components = deal.current("components").filter_map(|block| {
        let share = block.content().children().find_map(|part| part.stated("allocation_pct"));
        fault(block, share.or_else(|| component_stacks(block).into_iter().find_map(first_term))?)
    });
    let findings: Vec<_> = stacks.chain(components).collect();
    (!findings.is_empty()).then(|| {
        let detail = "their source is not a person";
        Check::new(Area::Standard, "capital terms", Verdict::Unverifiable, detail)
            .with_findings(findings)
    })
}

fn first_term(stack: Value<'_>) -> Option<Value<'_>> {
    let rows = |list| stack.get(list).into_iter().flat_map(Value::items);
    let term = rows("tranches").find_map(|row| row.stated("amount").or_else(|| row.stated("rate")));
    term.or_else(|| rows("sizing").find_map(|entry| entry.stated("value")))
}

fn fault(block: Block<'_>, term: Value<'_>) -> Option<Finding> {
    let source = block.meta()?.at("provenance.source")?;
    (!PEOPLE.contains(&source.as_str()?)).then(|| {
        let message =
            format!("`{}` comes from {source}, but only a person may state it", term.path());
        NOT_BY_HAND.finding(message).at(term).with_related(source.location(), "the block's source")
    })
}
