//! REC-01 to REC-04 and REC-09: the shape of expense recoveries, on every current rent roll
//! (Format 4.3, RFC 0058; Protocol III.6a).

use std::collections::HashSet;

use uwmd_parse::{Block, Document, Finding, Rule, Value};

use super::tenants;
use crate::admit::{Admit, Expect};
use crate::stated::{ABOVE_0_UP_TO_1, day};

pub(super) const RULES: &[Rule] = &[REC_01, REC_02, REC_03, REC_04, REC_09];

pub(super) const ACCUMULATION: Expect =
    Expect::OneOf(&["cumulative", "non_cumulative", "compounding"]);

pub(super) fn check(deal: &Document, findings: &mut Vec<Finding>) {
    let series: HashSet<_> = deal.current("cash_flow_series").map(Block::variant_key).collect();
    for tenant in deal.current("rent_roll").flat_map(|roll| tenants(roll.content())) {
        let terms = Admit::new(REC_02, findings).nullable(tenant, "recovery_terms", Expect::Object);
        if let Some(terms) = terms {
            fractions(terms, findings);
            method(terms, findings);
            cap(terms, findings);
            pool(terms, findings);
        }
        let rows = Admit::new(REC_04, findings).nullable(tenant, "recovery_true_up", Expect::List);
        for row in rows.into_iter().flat_map(Value::items) {
            if Admit::new(REC_04, findings).value(row, Expect::Object).is_some() {
                period_and_settlement(row, findings);
                cash_flow_ref(row, &series, findings);
            }
        }
    }
}

const REC_01: Rule = Rule::error("REC-01", "Format 4.3")
    .checks("A tenant's share of expenses, and the cap on its growth, are fractions.")
    .why("A share written as a percentage makes the recovery income a hundred times too large.")
    .mend("Write 4.12% as 0.0412. A share may be 1; a cap is below 1; neither may be 0.");

/// Format 4.3, REC-01.
fn fractions(terms: Value<'_>, findings: &mut Vec<Finding>) {
    let mut admit = Admit::new(REC_01, findings);
    admit.nullable(terms, "pro_rata_share", ABOVE_0_UP_TO_1);
    if let Some(cap) = terms.get("cap") {
        admit.nullable(cap, "pct", Expect::OPEN_FRACTION);
    }
}

const REC_02: Rule = Rule::error("REC-02", "Format 4.3")
    .checks("Recovery terms name a known method with its input, and say how their cap accumulates.")
    .why(
        "A stop with no base, or a cap with no rule for unused room, gives each reader another \
         income.",
    )
    .mend(
        "State `method`, the stop or amount that it needs, and `cap.accumulation` beside \
         `cap.pct`.",
    );

/// Format 4.3, REC-02: the method and its input. The input's type is REC-11's.
fn method(terms: Value<'_>, findings: &mut Vec<Finding>) {
    const METHOD: Expect =
        Expect::OneOf(&["net", "base_year_stop", "fixed_stop", "fixed_amount", "none"]);
    const INPUTS: [(&str, &str); 3] = [
        ("base_year_stop", "base_year"),
        ("fixed_stop", "expense_stop_per_sqft"),
        ("fixed_amount", "fixed_recovery_annual"),
    ];
    let mut admit = Admit::new(REC_02, findings);
    let method = if terms.members().any(|(name, member)| name != "cap" && !member.is_null()) {
        admit.required(terms, "method", METHOD)
    } else {
        admit.optional(terms, "method", METHOD)
    };
    let method = method.and_then(Value::as_str);
    if let Some((method, input)) = INPUTS.into_iter().find(|pair| Some(pair.0) == method)
        && terms.stated(input).is_none()
    {
        let message = format!("the method `{method}` needs `{input}`, which is not stated");
        admit.report(REC_02.finding(message).at_member(terms, input));
    }
}

/// Whether a method and a cap rate are both stated, rightly or not (M and P of Format 4.3).
pub(super) fn requires_accumulation(terms: Value<'_>) -> bool {
    terms.stated("method").is_some() && terms.stated("cap.pct").is_some()
}

/// Format 4.3, REC-02: the cap.
fn cap(terms: Value<'_>, findings: &mut Vec<Finding>) {
    let mut admit = Admit::new(REC_02, findings);
    if let Some(cap) = admit.nullable(terms, "cap", Expect::Object)
        && requires_accumulation(terms)
    {
        admit.required(cap, "accumulation", ACCUMULATION);
    }
}

const REC_03: Rule = Rule::error("REC-03", "Format 4.3")
    .checks("The recoverable pool names operating expense lines of the operating statement.")
    .why("An unknown line recovers nothing; a total or a capital item recovers too much.")
    .mend("Name single operating lines such as `insurance` or `utilities`, or leave the pool out.");

/// The expense lines of Format 4.4, less its total, its ratio and its two capital items.
const RECOVERABLE: &[&str] = &[
    "real_estate_taxes",
    "insurance",
    "management_fees",
    "payroll_benefits",
    "utilities",
    "repairs_maintenance",
    "contract_services",
    "marketing_advertising",
    "administrative",
    "professional_fees",
    "other_expenses",
];

/// Format 4.3, REC-03.
fn pool(terms: Value<'_>, findings: &mut Vec<Finding>) {
    let mut admit = Admit::new(REC_03, findings);
    let pool = admit.nullable(terms, "recoverable_pool", Expect::NonEmptyList);
    for line in pool.into_iter().flat_map(Value::items) {
        admit.value(line, Expect::OneOf(RECOVERABLE));
    }
}

const REC_04: Rule = Rule::error("REC-04", "Format 4.3")
    .checks("A true-up covers a real period, and its settlement is one of the known states.")
    .why("A reconciliation with no sound period cannot be matched to a year's expenses.")
    .mend("State `period_start` and `period_end` in order, and a listed `settlement` or none.");

/// Format 4.3, REC-04.
fn period_and_settlement(row: Value<'_>, findings: &mut Vec<Finding>) {
    const SETTLEMENTS: &[&str] = &["billed", "credited", "disputed", "unsettled"];
    let mut admit = Admit::new(REC_04, findings);
    let period = ["period_start", "period_end"].map(|n| day(admit.required(row, n, Expect::Date)));
    if let [Some(start), Some(end)] = period
        && end.value < start.value
    {
        admit.report(end.against(start, REC_04.finding(format!("{end} is before {start}"))));
    }
    admit.nullable(row, "settlement", Expect::OneOf(SETTLEMENTS));
}

const REC_09: Rule = Rule::error("REC-09", "Format 4.3")
    .checks("A true-up that points to a cash-flow series names one that the deal has.")
    .why("It claims that the settled amount is in the cash flows, and nothing else tests that.")
    .mend("Set `cash_flow_ref.variant` to a current `cash_flow_series` variant, or leave it out.");

/// Format 4.3, REC-09.
fn cash_flow_ref(row: Value<'_>, series: &HashSet<&str>, findings: &mut Vec<Finding>) {
    let mut admit = Admit::new(REC_09, findings);
    if let Some(reference) = admit.nullable(row, "cash_flow_ref", Expect::Object)
        && let Some(variant) = admit.required(reference, "variant", Expect::Text)
        && !variant.as_str().is_some_and(|name| series.contains(name))
    {
        let message = format!("the deal has no current `cash_flow_series` variant {variant}");
        admit.report(REC_09.finding(message).at(variant));
    }
}
