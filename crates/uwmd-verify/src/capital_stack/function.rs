//! The six sizing functions: what each reads, and how a finding shows it (Format 4.24).

use std::iter;

use uwmd_calc::capital_stack::{CapitalStack, Ratio, SizingError, Tranche};
use uwmd_parse::Value;

use super::inputs::{Input, Inputs};
use crate::claims::money;

pub(super) struct Function {
    pub(super) id: &'static str,
    pub(super) scope: Scope,
    /// The decimal places at which a stated figure is compared.
    pub(super) places: i32,
    /// What is divided, and what it is divided by.
    ratio: [&'static str; 2],
    reads: Reads,
}

/// The tranches that a function selects.
pub(super) enum Scope {
    OneTranche,
    /// Those down to a position, held against a figure from outside the stack.
    Through(Outside, fn(&CapitalStack, f64, u64) -> Result<Ratio, SizingError>),
    WholeStack,
}

type Outside = for<'i, 'a> fn(&'i Inputs<'a>) -> &'i Input<'a>;

/// What a function takes from each tranche.
#[derive(Clone, Copy)]
enum Reads {
    Service,
    Balance,
    Cost,
}

const COVERAGE: Function = Function {
    id: "coverage",
    scope: Scope::OneTranche,
    places: 2,
    ratio: ["NOI", "cash debt service"],
    reads: Reads::Service,
};

pub(super) const FUNCTIONS: &[Function] = &[
    COVERAGE,
    Function {
        id: "blended_coverage",
        scope: Scope::Through(|inputs| &inputs.noi, CapitalStack::blended_coverage),
        ..COVERAGE
    },
    Function::on_debt(
        "debt_yield_through",
        ["NOI", "debt"],
        Scope::Through(|inputs| &inputs.noi, CapitalStack::debt_yield_through),
    ),
    Function::on_debt(
        "ltc_through",
        ["debt", "total cost"],
        Scope::Through(|inputs| &inputs.cost, CapitalStack::ltc_through),
    ),
    Function::on_debt(
        "ltv_through",
        ["debt", "value"],
        Scope::Through(|inputs| &inputs.value, CapitalStack::ltv_through),
    ),
    Function {
        id: "weighted_cost",
        scope: Scope::WholeStack,
        places: 4,
        ratio: ["a year", "of capital that bears a rate"],
        reads: Reads::Cost,
    },
];

impl Function {
    const fn on_debt(id: &'static str, ratio: [&'static str; 2], scope: Scope) -> Self {
        Self { id, scope, places: 4, ratio, reads: Reads::Balance }
    }

    pub(super) fn working(&self, ratio: Ratio) -> String {
        let [over, under] = self.ratio;
        format!("{} {over} ÷ {} {under}", money(ratio.numerator()), money(ratio.denominator()))
    }

    /// The members of a tranche's `row` that go into the figure, labelled, the main one first.
    pub(super) fn terms_of<'a>(
        &self,
        tranche: &Tranche,
        row: Value<'a>,
    ) -> Vec<(Value<'a>, String)> {
        let rate = match row.str_at("accrual") {
            Some("split") => "cash_rate",
            Some("accrued") => "accrual",
            _ => "rate",
        };
        let (role, names): (_, &[_]) = match (self.reads, tranche.annual_debt_service()) {
            (Reads::Service, Ok(cash)) if tranche.rate().is_some() => {
                let role = format!("takes {} a year in cash", money(cash));
                (role, &["amount", rate, "amortization_months"])
            }
            (Reads::Balance, _) if tranche.class().is_debt() => ("is debt".into(), &["amount"]),
            (Reads::Cost, _) if tranche.rate().is_some() => {
                (format!("bears this on {}", money(tranche.amount())), &["rate", "amount"])
            }
            _ => return Vec::new(),
        };
        let id = tranche.id();
        let labels = iter::once(format!("`{id}` {role}")).chain(iter::repeat(format!("of `{id}`")));
        let terms = names.iter().zip(labels);
        terms.filter_map(|(name, label)| Some((row.stated(name)?, label))).collect()
    }
}
