//! Every code that can be reported, gathered from beside the rules.

use uwmd_parse::Rule;

use crate::{
    assembly, capital_stack, cash_flows, classes, composition, funding, integrity, lease_up,
    metrics, modules, pro_forma, reading, receipt, reserves, unread, unselected, validation,
    waterfall, what_if,
};

const RULES: &[&[Rule]] = &[
    assembly::RULES,
    capital_stack::RULES,
    cash_flows::RULES,
    classes::RULES,
    composition::RULES,
    funding::RULES,
    &[unselected::UNFUNDED_CAP],
    integrity::RULES,
    lease_up::RULES,
    metrics::RULES,
    modules::RULES,
    pro_forma::RULES,
    reading::RULES,
    receipt::RULES,
    reserves::RULES,
    &[unread::UNREAD],
    validation::RULES,
    waterfall::RULES,
    what_if::RULES,
];

/// Every rule of every crate, each code once.
pub fn rules() -> impl Iterator<Item = &'static Rule> {
    uwmd_parse::rules()
        .chain(uwmd_meta::rules())
        .chain(uwmd_integrity::rules())
        .chain(RULES.iter().copied().flatten())
        .chain(uwmd_audit::rules())
}

/// The rule with this code, in upper or lower case.
pub fn rule(code: &str) -> Option<&'static Rule> {
    rules().find(|rule| rule.code().eq_ignore_ascii_case(code))
}
