//! The shape of a stack's sizing figures (Format 4.24).

use uwmd_parse::{AssetClass, Block, Document, Finding, Rule, Value};

use super::{component_stacks, written_out};
use crate::admit::{Admit, Expect};
use crate::blocks::by_variant;

pub(super) const RULES: &[Rule] = &[SIZING];

const SIZING: Rule = Rule::error("CS-03", "Format 4.24")
    .checks(
        "`sizing` is a list, and each entry has an `id`, a known `fn`, one of `over` and \
         `through`, a numeric `value`, and nothing else.",
    )
    .why("A coverage or leverage figure that is not stated in this form cannot be recomputed.")
    .mend(r#"Write each entry like { "id": "dscr", "fn": "coverage", "over": "senior", "value": 1.35 }."#);

const FUNCTIONS: &[&str] = &[
    "coverage",
    "blended_coverage",
    "debt_yield_through",
    "ltc_through",
    "ltv_through",
    "weighted_cost",
];

/// The CS-03 part of the payload pass (Protocol III.6a).
pub(crate) fn admit_sizing(deal: &Document, findings: &mut Vec<Finding>) {
    let mut stacks: Vec<_> =
        written_out(deal, "capital_stack", "sizing").into_iter().map(Block::content).collect();
    if deal.asset_class() == Some(AssetClass::MixedUse) {
        stacks.extend(by_variant(deal, "components").into_iter().flat_map(component_stacks));
    }
    let mut admit = Admit::new(SIZING, findings);
    for stack in stacks {
        for entry in
            admit.optional(stack, "sizing", Expect::List).into_iter().flat_map(Value::items)
        {
            if admit.value(entry, Expect::Object).is_some() {
                declaration(entry, &mut admit);
            }
        }
    }
}

fn declaration(entry: Value<'_>, admit: &mut Admit<'_>) {
    admit.required(entry, "id", Expect::NonEmptyText);
    admit.required(entry, "fn", Expect::OneOf(FUNCTIONS));
    selector(entry, admit);
    admit.required(entry, "value", Expect::Number);
    admit.closed(entry, &["id", "fn", "over", "through", "value"]);
}

fn selector(entry: Value<'_>, admit: &mut Admit<'_>) {
    let (value, expect) = match (entry.get("over"), entry.get("through")) {
        (Some(over), None) => (over, Expect::NonEmptyText),
        (None, Some(through)) => (through, Expect::Integer(1)),
        (over, _) => {
            let has = if over.is_some() { "both `over` and" } else { "neither `over` nor" };
            let message = format!("`{}` has {has} `through`; it needs exactly one", entry.path());
            return admit.report(SIZING.finding(message).at(entry));
        }
    };
    admit.value(value, expect);
}
