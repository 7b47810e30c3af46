//! What a stack states that sizing leaves out. CS-01 covers only a tranche's four required
//! members (RFC 0121), so no code of the standard reports these.

use uwmd_calc::capital_stack::TrancheClass;
use uwmd_parse::{Finding, Value};

use crate::unread::{self, UNREAD};
use crate::values::entries;

const TRANCHE: &[&str] = &[
    "id",
    "class",
    "position",
    "amount",
    "rate",
    "accrual",
    "cash_rate",
    "accrued_rate",
    "amortization_months",
    "io_months",
    "term_months",
];

pub(super) fn unread(stack: Value<'_>) -> Vec<Finding> {
    let mut findings: Vec<_> =
        unread::members(stack, &["point_in_time", "tranches", "sizing"]).collect();
    for tranche in entries(stack, "tranches") {
        findings.extend(unread::members(tranche, TRANCHE));
        findings.extend(tranche.members().filter(|m| !m.1.is_null()).filter_map(|(name, term)| {
            let message = format!("`{name}` is {term}, {}", fault(tranche, name, term)?);
            Some(UNREAD.finding(message).at(term).with_remedy("Correct the term, or remove it."))
        }));
    }
    findings
}

/// Why a term that the standard does list cannot be used.
fn fault(tranche: Value<'_>, name: &str, term: Value<'_>) -> Option<&'static str> {
    let months = term.as_f64().filter(|months| *months >= 0.0 && months.fract() == 0.0);
    let is_equity =
        || tranche.str_at("class").and_then(TrancheClass::from_id).is_some_and(|c| !c.is_debt());
    match name {
        "accrual" if !matches!(term.as_str(), Some("cash" | "accrued" | "split")) => {
            Some("not `cash`, `accrued` or `split`")
        }
        "amortization_months" | "io_months" | "term_months" if months.is_none() => {
            Some("not a whole number of months")
        }
        "amortization_months" if months > Some(0.0) && is_equity() => {
            Some("but coverage counts no repayment of equity")
        }
        _ => None,
    }
}
