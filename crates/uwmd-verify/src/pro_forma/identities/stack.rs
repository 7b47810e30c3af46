//! The six sizing figures of a capital stack (RFC 0092 4b.1; Format 4.24).

use std::collections::HashMap;

use uwmd_calc::capital_stack::{CapitalStack, Ratio, SizingError};
use uwmd_parse::{Block, Value};

use super::{Identity, Recomputed, Run, quotient};
use crate::pro_forma::reason::{Admitted, Reason};

pub(super) type Stacks = HashMap<usize, Result<CapitalStack, SizingError>>;

const COVERAGE: Identity = Identity {
    id: "coverage",
    unit: "x",
    subject: ("stack", "capital_stack"),
    roles: &["figure", "noi"],
    selectors: &["over"],
    homes: &["/sizing/*/value"],
    disagrees: Some("CS-SIZING-DISAGREES"),
    recompute: |run, stack| {
        let (noi, over) = (noi(run)?, run.relationship.selector("over").and_then(Value::as_str));
        size(run, stack, |stack| stack.coverage(noi, over.unwrap_or_default()))
    },
};

const THROUGH: Identity = Identity { unit: "%", selectors: &["through"], ..COVERAGE };

pub(super) const ALL: &[Identity] = &[
    COVERAGE,
    Identity {
        id: "blended_coverage",
        unit: "x",
        recompute: |run, stack| through(run, stack, noi, CapitalStack::blended_coverage),
        ..THROUGH
    },
    Identity {
        id: "debt_yield_through",
        recompute: |run, stack| through(run, stack, noi, CapitalStack::debt_yield_through),
        ..THROUGH
    },
    Identity {
        id: "ltc_through",
        roles: &["figure", "cost"],
        recompute: |run, stack| through(run, stack, cost, CapitalStack::ltc_through),
        ..THROUGH
    },
    Identity {
        id: "ltv_through",
        roles: &["figure", "value"],
        recompute: |run, stack| through(run, stack, value, CapitalStack::ltv_through),
        ..THROUGH
    },
    Identity {
        id: "weighted_cost",
        unit: "%",
        roles: &["figure"],
        recompute: weighted_cost,
        ..COVERAGE
    },
];

fn noi(run: &mut Run<'_, '_>) -> Admitted<f64> {
    run.number(run.bound_to("noi", "noi_model", "/net_operating_income")?)
}

/// No price or cost stands in for a missing value.
fn value(run: &mut Run<'_, '_>) -> Admitted<f64> {
    run.number(run.bound_to("value", "valuation", "/underwritten_value")?)
}

/// `uses.total` where the block has it, and otherwise `total_uses`.
fn cost(run: &mut Run<'_, '_>) -> Admitted<f64> {
    const PREFERRED: &str = "/uses/total";
    let bound = &run.binding("cost")?.place;
    let total = bound.block.and_then(|block| run.snapshot.within(block, PREFERRED).value?.as_f64());
    let is_preferred = total.is_some() || bound.address.pointer == PREFERRED;
    run.number(run.bound_to(
        "cost",
        "sources_uses",
        if is_preferred { PREFERRED } else { "/total_uses" },
    )?)
}

fn through<'a>(
    run: &mut Run<'_, 'a>,
    stack: Block<'a>,
    outside: fn(&mut Run<'_, 'a>) -> Admitted<f64>,
    ratio: fn(&CapitalStack, f64, u64) -> Result<Ratio, SizingError>,
) -> Admitted<Recomputed> {
    let outside = outside(run)?;
    let last = run.relationship.selector("through").and_then(Value::as_f64).unwrap_or_default();
    size(run, stack, |stack| ratio(stack, outside, last as u64))
}

fn weighted_cost<'a>(run: &mut Run<'_, 'a>, stack: Block<'a>) -> Admitted<Recomputed> {
    if let Some(over) = run.relationship.selector("over").filter(|it| it.as_str() != Some("*")) {
        return Err(Reason::UnsupportedSelector.at(over, "`weighted_cost` needs `over` to be `*`"));
    }
    size(run, stack, CapitalStack::weighted_cost)
}

fn size<'a>(
    run: &mut Run<'_, 'a>,
    stack: Block<'a>,
    ratio: impl FnOnce(&CapitalStack) -> Result<Ratio, SizingError>,
) -> Admitted<Recomputed> {
    admit_entry(run, stack)?;
    let tranches = run.read(stack, "/tranches").value.unwrap_or(stack.content());
    let read = run.snapshot.workings.stacks.entry(stack.ordinal());
    let read = read.or_insert_with(|| CapitalStack::read(stack.content()));
    let ratio = read.as_ref().map_err(SizingError::clone).and_then(ratio);
    let ratio = ratio.map_err(|error| Reason::InvalidInput.at(tranches, error.to_string()))?;
    Ok(Recomputed {
        figure: ratio.value(),
        places: if run.identity.unit == "x" { 2 } else { 4 },
        working: quotient(ratio.numerator(), ratio.denominator()),
    })
}

/// The sizing entry that holds the target, or is bound as `figure`, must ask the same question.
fn admit_entry<'a>(run: &mut Run<'_, 'a>, stack: Block<'a>) -> Admitted<()> {
    let (relationship, id) = (run.relationship, run.identity.id);
    let target = &relationship.target;
    let mut entry =
        target.value.filter(|_| run.identity.has_home(&target.address)).and_then(Value::parent);
    if let Some(figure) = relationship.input("figure") {
        let index = figure.place.address.pointer.strip_prefix("/sizing/");
        let is_entry =
            figure.place.block == Some(stack) && index.is_some_and(|it| !it.contains('/'));
        let is_own = |bound: &Value<'_>| entry.is_none_or(|own| own.span() == bound.span());
        let cause = "`figure` must be the target's own entry in the bound stack's `sizing`";
        let bound = figure.place.value.filter(|bound| is_entry && is_own(bound));
        entry = Some(bound.ok_or_else(|| Reason::InvalidBinding.at(figure.origin.value, cause))?);
    }
    let Some(entry) = entry else { return Ok(()) };
    let scalar = |value: Option<Value<'a>>| value.map(|value| (value.as_str(), value.as_f64()));
    let agrees = |name| scalar(entry.stated(name)) == scalar(relationship.selector(name));
    if entry.str_at("fn") == Some(id) && agrees("over") && agrees("through") {
        return Ok(());
    }
    let cause = "the sizing entry has another `fn`, `over` or `through` than the relationship";
    Err(Reason::ContextMismatch.at(entry, cause))
}
