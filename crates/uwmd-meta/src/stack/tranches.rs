//! The layers of a capital stack (Format 4.24).

use std::collections::HashMap;
use std::hash::Hash;

use uwmd_parse::{Figure, Finding, Mismatch, Rule, Value, quantize};

use crate::admit::{Admit, Expect};

pub(super) const RULES: &[Rule] = &[IDENTITY, COUPON, SPLIT_COUPON, POINT_IN_TIME, WATERFALL];

const PREFERRED: &str = "preferred_equity";
const COMMON: &str = "common_equity";
const CLASSES: &[&str] = &[
    "senior_debt",
    "mezzanine_debt",
    PREFERRED,
    COMMON,
    "bridge",
    "seller_financing",
    "other_debt",
];

pub(super) fn check(stack: Value<'_>, findings: &mut Vec<Finding>) {
    point_in_time(stack, findings);
    no_waterfall(stack, findings);
    let mut taken = Taken::default();
    for tranche in stack.get("tranches").into_iter().flat_map(Value::items) {
        let class = identity(tranche, &mut taken, findings);
        coupon(tranche, class, findings);
        split_coupon(tranche, class, findings);
        no_waterfall(tranche, findings);
    }
}

const IDENTITY: Rule = Rule::error("CS-01", "Format 4.24")
    .checks(
        "Every tranche has an `id`, a known `class`, a `position` from 1 and an `amount` of zero \
         or more, and shares neither its id nor its position with another.",
    )
    .why("Coverage and attachment points mean nothing until it is clear who ranks ahead of whom.")
    .mend("Give each tranche its own `id` and `position` (1 is most senior), a `class` and an `amount`.");

/// The ids and positions of the tranches so far, each with the value that first stated it.
#[derive(Default)]
struct Taken<'a> {
    ids: HashMap<&'a str, Value<'a>>,
    positions: HashMap<u64, Value<'a>>,
}

/// Format 4.24, as RFC 0121 bounds it. Gives the tranche's class, if that is valid.
fn identity<'a>(
    tranche: Value<'a>,
    taken: &mut Taken<'a>,
    findings: &mut Vec<Finding>,
) -> Option<&'a str> {
    let mut admit = Admit::new(IDENTITY, findings);
    let id = admit.required(tranche, "id", Expect::NonEmptyText);
    let class = admit.required(tranche, "class", Expect::OneOf(CLASSES));
    let position = admit.required(tranche, "position", Expect::Integer(1));
    admit.required(tranche, "amount", Expect::NonNegative);
    findings.extend(id.and_then(|id| repeated(id, id.as_str()?, &mut taken.ids)));
    findings.extend(
        position.and_then(|rank| repeated(rank, rank.as_f64()?.to_bits(), &mut taken.positions)),
    );
    class?.as_str()
}

fn repeated<'a, K: Eq + Hash>(
    value: Value<'a>,
    key: K,
    taken: &mut HashMap<K, Value<'a>>,
) -> Option<Finding> {
    let first = *taken.entry(key).or_insert(value);
    let name = value.key().filter(|_| first.span() != value.span())?;
    let finding = IDENTITY.finding(format!("two tranches have the {name} {value}")).at(value);
    Some(finding.with_related(first.location(), "first used here"))
}

const COUPON: Rule = Rule::error("CS-02", "Format 4.24")
    .checks("Debt and preferred equity state a `rate`, and common equity states none.")
    .why("A layer without a rate drops out of debt service, which flatters every coverage ratio.")
    .mend("State the coupon or preferred return as a fraction; take `rate` off common equity.");

/// Format 4.24.
fn coupon(tranche: Value<'_>, class: Option<&str>, findings: &mut Vec<Finding>) {
    match (class, tranche.stated("rate")) {
        (None, _) | (Some(COMMON), None) => {}
        (Some(COMMON), Some(rate)) => {
            let message = format!("common equity has no coupon, but its `rate` is {rate}");
            findings.push(COUPON.finding(message).at(rate));
        }
        (Some(_), _) => {
            Admit::new(COUPON, findings).required(tranche, "rate", Expect::Number);
        }
    }
}

const SPLIT_COUPON: Rule = Rule::error("CS-02b", "Format 4.24")
    .checks(
        "Only preferred equity has a `split` coupon; its `cash_rate` and `accrued_rate` add up to \
         its `rate`; no other tranche states either part.",
    )
    .why(
        "Only the cash part counts against coverage, so a wrong split hides a claim on the income.",
    )
    .mend("State both parts on the split preferred tranche alone, with `rate` as their sum.");

const PARTS: [&str; 2] = ["cash_rate", "accrued_rate"];

/// What adding two rates in binary64 can be off by, and far below any rate that is quoted.
const ROUNDING: f64 = 1e-12;

/// Format 4.24 and RFC 0050.
fn split_coupon(tranche: Value<'_>, class: Option<&str>, findings: &mut Vec<Finding>) {
    let Some(accrual) = tranche.get("accrual").filter(|mode| mode.as_str() == Some("split")) else {
        findings.extend(PARTS.into_iter().filter_map(|name| {
            let message = format!("`{name}` is stated, but `accrual` is not `split`");
            Some(SPLIT_COUPON.finding(message).at(tranche.stated(name)?))
        }));
        return;
    };
    if class != Some(PREFERRED) {
        let message = "the coupon is `split`, but the tranche is not preferred equity";
        findings.push(SPLIT_COUPON.finding(message).at(accrual));
    }
    let mut admit = Admit::new(SPLIT_COUPON, findings);
    if let [Some(cash), Some(accrued)] = PARTS.map(|n| admit.required(tranche, n, Expect::Number)) {
        findings.extend(tranche.get("rate").and_then(|rate| wrong_total(rate, cash, accrued)));
    }
}

fn wrong_total(rate: Value<'_>, cash: Value<'_>, accrued: Value<'_>) -> Option<Finding> {
    let (stated, sum) = (rate.as_f64()?, cash.as_f64()? + accrued.as_f64()?);
    ((stated - sum).abs() > ROUNDING).then(|| {
        let mismatch = Mismatch::new(stated, quantize(sum, 12));
        SPLIT_COUPON
            .finding(format!("`rate` is {rate}, but its two parts add up to {}", Figure(sum)))
            .at(rate)
            .with_mismatch(mismatch.with_working(format!("{cash} + {accrued}")))
            .with_related(cash.location(), "paid in cash")
            .with_related(accrued.location(), "accrued")
    })
}

const POINT_IN_TIME: Rule = Rule::error("CS-04", "Format 4.24")
    .checks("A stack says whether it is the capital at `closing` or at `stabilization`.")
    .why("A construction loan and its takeout are different senior debt; the date says which is meant.")
    .mend("State `point_in_time` as `closing` or `stabilization`.");

/// Format 4.24 and RFC 0098.
fn point_in_time(stack: Value<'_>, findings: &mut Vec<Finding>) {
    let points = Expect::OneOf(&["closing", "stabilization"]);
    Admit::new(POINT_IN_TIME, findings).required(stack, "point_in_time", points);
}

const WATERFALL: Rule = Rule::error("CS-WATERFALL-UNSUPPORTED", "Format 4.24")
    .checks(
        "Neither a stack nor a tranche holds distribution tiers, hurdles, a catch-up or a promote.",
    )
    .why("Partnership terms written there are never recomputed, yet would look as if they were.")
    .mend(
        "Move the terms to `distribution_waterfall`, where they are verified, or to \
         `x_partnership_structure`.",
    );

/// The members that mark partnership terms.
const PARTNERSHIP_TERMS: &[&str] = &[
    "carried_interest",
    "catch_up",
    "catchup",
    "distribution_tiers",
    "distribution_waterfall",
    "distributions",
    "hurdle",
    "hurdles",
    "irr_hurdle",
    "irr_hurdles",
    "promote",
    "tiers",
    "waterfall",
];

/// Format 4.24.
fn no_waterfall(object: Value<'_>, findings: &mut Vec<Finding>) {
    let terms = object.members().filter(|m| PARTNERSHIP_TERMS.contains(&m.0) && !m.1.is_null());
    findings.extend(terms.map(|(name, term)| {
        let message = format!("`{name}` is a partnership term, which a capital stack cannot hold");
        WATERFALL.finding(message).at(term)
    }));
}
