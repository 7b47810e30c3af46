//! The shape of a plan that binds reserve draws to expenditure (Protocol VIII.12, step 1).

use std::collections::HashMap;
use std::hash::Hash;

use uwmd_parse::{Finding, Rule, Value, quantize};

use super::findings_of;
use super::reserves::source;
use crate::admit::{Admit, Expect};
use crate::stated::items;

pub(super) const RULES: &[Rule] = &[SHAPE, REPEAT];

const SHAPE: Rule = Rule::error("RDB-01", "Protocol VIII.12")
    .checks(
        "A draw plan has its digest, currency, draws, expenditures and bindings, with no other \
         members and no amount that rounds to less than a cent.",
    )
    .why("A plan with a gap in it cannot show which invoice each draw paid.")
    .mend("Complete the plan, and remove any member that the standard does not list.");

const REPEAT: Rule = Rule::error("RDB-05", "Protocol VIII.12")
    .checks("A draw plan lists each draw, each expenditure and each pairing of the two once.")
    .why("An entry that is listed twice lets one invoice justify two payments.")
    .mend("Remove the repeat, adding its amount to the first entry if both are real.");

const AMOUNT: Expect = Expect::That("an amount that rounds to a cent or more", |value| {
    value.as_f64().is_some_and(|amount| quantize(amount, 2) > 0.0)
});
const VARIANT: Expect =
    Expect::That("a variant's name, or null for a block without one", |value| {
        value.is_null() || Expect::NonBlankText.holds(value)
    });

/// The members of a closed object, all required.
type Members = &'static [(&'static str, Expect)];

const PLAN: Members = &[
    ("source_digest", Expect::DIGEST),
    ("currency_code", Expect::CURRENCY),
    ("coverage", Expect::OneOf(&["declared_complete"])),
    ("selected_draws", Expect::NonEmptyList),
    ("expenditures", Expect::NonEmptyList),
    ("bindings", Expect::NonEmptyList),
];
const DRAW: Members = &[
    ("variant", VARIANT),
    ("account_id", Expect::NonBlankText),
    ("period_id", Expect::NonBlankText),
    ("movement_id", Expect::NonBlankText),
];
const EXPENDITURE: Members = &[
    ("expenditure_id", Expect::NonBlankText),
    ("ref", Expect::Object),
    ("category", Expect::OneOf(&["ti_lc", "other_capex", "operating_expenses"])),
    ("gross", Expect::That("true", |value| value.as_bool() == Some(true))),
    ("currency_code", Expect::CURRENCY),
    ("funded_amount", AMOUNT),
];
const SECTION: Expect = Expect::OneOf(&["cash_flow_series", "lease_up_schedule"]);
const CASH_ROW: Members =
    &[("section", SECTION), ("variant", VARIANT), ("row_index", Expect::ROW_INDEX)];
const LEASE_UP_CELL: Members = &[
    ("section", SECTION),
    ("variant", VARIANT),
    ("period", Expect::NonBlankText),
    ("field", Expect::OneOf(&["ti_lc_capex"])),
];
const BINDING: Members = &[
    ("draw", Expect::Object),
    ("expenditure_id", Expect::NonBlankText),
    ("funded_amount", AMOUNT),
];

/// The findings on a reserve-draw binding plan by itself: RDB-01 if it is malformed, else RDB-05
/// for each repeated entry. Their field paths start at the plan's root.
pub fn draw_plan_findings(plan: Value<'_>) -> Vec<Finding> {
    if !plan.is_object() {
        return vec![SHAPE.finding(format!("the plan is {plan}; it must be an object")).at(plan)];
    }
    let findings = findings_of(SHAPE, |admit| shape(plan, admit));
    if findings.is_empty() { findings_of(REPEAT, |admit| repeats(plan, admit)) } else { findings }
}

/// Protocol VIII.12, "Plan".
fn shape(plan: Value<'_>, admit: &mut Admit<'_>) {
    object(plan, PLAN, None, admit);
    for draw in items(plan, "selected_draws") {
        object(draw, DRAW, None, admit);
    }
    for expenditure in items(plan, "expenditures") {
        if object(expenditure, EXPENDITURE, Some("source"), admit) {
            source(expenditure, admit);
        }
        if let Some(place) = expenditure.get("ref").filter(|place| place.is_object())
            && let Some(section) = admit.required(place, "section", SECTION)
        {
            let is_cash = section.as_str() == Some("cash_flow_series");
            object(place, if is_cash { CASH_ROW } else { LEASE_UP_CELL }, None, admit);
        }
    }
    for binding in items(plan, "bindings") {
        object(binding, BINDING, None, admit);
        if let Some(draw) = binding.get("draw").filter(|draw| draw.is_object()) {
            object(draw, DRAW, None, admit);
        }
    }
}

/// Checks an object that has `members` and may have `extra`. False if it is no object.
fn object(value: Value<'_>, members: Members, extra: Option<&str>, admit: &mut Admit<'_>) -> bool {
    let Some(value) = admit.value(value, Expect::Object) else { return false };
    for &(name, expect) in members {
        admit.required(value, name, expect);
    }
    let known: Vec<_> = members.iter().map(|member| member.0).chain(extra).collect();
    admit.closed(value, &known);
    true
}

/// Protocol VIII.12, step 1: inventories and edges.
fn repeats<'a>(plan: Value<'a>, admit: &mut Admit<'_>) {
    let texts = |entry: Option<Value<'a>>, members: Members| -> Vec<_> {
        members.iter().map(|member| entry?.str_at(member.0)).collect()
    };
    let id = |entry: Value<'a>| entry.str_at("expenditure_id");
    let address = |entry: Value<'a>| {
        let row = entry.number_at("ref.row_index").map(|index| index as u64);
        (texts(entry.get("ref"), LEASE_UP_CELL), row)
    };
    let (mut draws, mut ids, mut addresses, mut edges) = Default::default();
    for draw in items(plan, "selected_draws") {
        once(&mut draws, texts(Some(draw), DRAW), draw, "this draw is already selected", admit);
    }
    for entry in items(plan, "expenditures") {
        if once(&mut ids, id(entry), entry, "another expenditure has this id", admit) {
            let message = "another expenditure points at the same amount in the deal";
            once(&mut addresses, address(entry), entry, message, admit);
        }
    }
    for binding in items(plan, "bindings") {
        let edge = (texts(binding.get("draw"), DRAW), id(binding));
        once(&mut edges, edge, binding, "this draw is already bound to this expenditure", admit);
    }
}

/// Reports `entry` if its key has been seen. True if it has not.
fn once<'a, K: Eq + Hash>(
    seen: &mut HashMap<K, Value<'a>>,
    key: K,
    entry: Value<'a>,
    message: &str,
    admit: &mut Admit<'_>,
) -> bool {
    let Some(other) = seen.insert(key, entry) else { return true };
    admit.report(REPEAT.finding(message).at(entry).with_related(other.location(), "the other"));
    false
}
