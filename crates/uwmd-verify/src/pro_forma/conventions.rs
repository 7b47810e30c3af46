//! The closed registry of conventions (RFC 0092 3).

use std::collections::BTreeMap;

use uwmd_parse::Value;

use super::reason::{Admitted, Reason};

pub(super) const REGISTRY: &str = "uwmd.pro-forma.l1.1";

const LOSS_BASES: &[&str] = &["gross-potential-rent", "gross-potential-revenue"];
const INCOMES: &[&str] = &["noi", "ncf"];

const CHOICES: &[(&str, &[&str])] = &[
    ("period_basis", &["monthly", "annual"]),
    ("first_period", &["full", "stub"]),
    ("cash_flow_timing", &["end", "dated", "mid", "beginning"]),
    ("growth_application", &["anniversary-step", "calendar-step", "monthly-compound"]),
    ("growth_start", &["period-1", "year-2"]),
    ("vacancy_base", LOSS_BASES),
    ("credit_loss_base", LOSS_BASES),
    ("occupancy_method", &["percent-of-base", "stated-occupancy-path"]),
    ("line_class", &["fixed", "per-unit", "per-occupied-unit", "per-sf", "percent-of-egi"]),
    ("management_fee_base", &["egi", "egi-excluding-reimbursements"]),
    ("reserves_placement", &["below-noi", "above-noi"]),
    ("payment_frequency", &["monthly", "annual"]),
    ("interest_accrual", &["30/360us", "actual/360", "actual/365f"]),
    ("amortization_after_io", &["full-term", "remaining-term"]),
    ("dscr_basis", INCOMES),
    ("dscr_debt_service", &["actual", "amortizing-constant"]),
    ("ltv_basis", &["purchase-price", "underwritten-value", "total-project-cost"]),
    ("exit_noi_basis", &["forward-12", "trailing-12"]),
    ("exit_noi_measure", INCOMES),
    ("disposition_cost_base", &["gross-sale-price"]),
    ("irr_frequency", &["annual-periodic", "monthly-compounded", "xirr"]),
    ("cash_on_cash_numerator", &["before-capex", "after-capex"]),
];

/// What is wrong with the convention `name`, if the registry lacks it or its value.
pub(super) fn fault(name: &str, value: Value<'_>) -> Option<String> {
    let is_among = |value: Option<&str>, all: &[&str]| value.is_some_and(|it| all.contains(&it));
    if name == "debt_yield_basis" {
        let is_sound = value.members().count() == 2
            && is_among(value.str_at("income"), INCOMES)
            && is_among(value.str_at("balance"), &["loan-at-close", "balance-at-period"]);
        return (!is_sound)
            .then(|| format!("`{name}` must be a registered `income` and `balance`"));
    }
    let Some((_, choices)) = CHOICES.iter().find(|known| known.0 == name) else {
        return Some(format!("`{name}` is not a registered convention"));
    };
    (!is_among(value.as_str(), choices))
        .then(|| format!("`{name}` is {value:#}; it must be `{}`", choices.join("` or `")))
}

/// The conventions in force.
#[derive(Clone, Default)]
pub(super) struct Conventions<'a> {
    declared: BTreeMap<&'a str, Value<'a>>,
}

impl<'a> Conventions<'a> {
    /// Those of the claim. One unregistered name stops every relationship, so no more are kept.
    pub(super) fn global(claim: Value<'a>) -> Self {
        let all = claim.get("conventions").into_iter().flat_map(Value::members);
        let is_known = |name| name == "debt_yield_basis" || CHOICES.iter().any(|c| c.0 == name);
        let unknown = all.clone().find(|member| !is_known(member.0));
        Self { declared: all.filter(|member| is_known(member.0)).chain(unknown).collect() }
    }

    /// These, with a relationship's own in their place where it has them.
    pub(super) fn overridden(&self, relationship: Value<'a>) -> Self {
        let mut merged = self.clone();
        merged
            .declared
            .extend(relationship.get("conventions").into_iter().flat_map(Value::members));
        merged
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (&'a str, Value<'a>)> {
        self.declared.iter().map(|(&name, &value)| (name, value))
    }

    pub(super) fn get(&self, name: &str) -> Option<Value<'a>> {
        self.declared.get(name).copied()
    }

    pub(super) fn all_registered(&self) -> Admitted<()> {
        let obstacle =
            |(name, value)| Some(Reason::UnsupportedConvention.at(value, fault(name, value)?));
        self.iter().find_map(obstacle).map_or(Ok(()), Err)
    }

    /// An identity never assumes the convention that it needs.
    pub(super) fn require(&self, name: &str, choice: &str, origin: Value<'_>) -> Admitted<()> {
        let needs = || format!("it needs the convention `{name}` to be `{choice}`");
        match self.get(name) {
            Some(value) if value.as_str() == Some(choice) => Ok(()),
            Some(value) => Err(Reason::UnsupportedConvention.at(value, needs())),
            None => Err(Reason::MissingConvention.at(origin, needs())),
        }
    }
}
