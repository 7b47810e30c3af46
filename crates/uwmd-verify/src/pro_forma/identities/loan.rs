//! One loan's LTV, on the basis that the loan itself declares (RFC 0092 3; RFC 0128 T4, T11).

use uwmd_calc::metrics;
use uwmd_parse::{AssetClass, Block, Value, quantize};

use super::{Identity, Recomputed, Run, quotient};
use crate::pro_forma::reason::{Admitted, Reason};

pub(super) const ALL: &[Identity] = &[Identity {
    id: "ltv",
    unit: "%",
    subject: ("loan", "debt_structure"),
    roles: &["denominator"],
    selectors: &[],
    homes: &["/ltv", "/sizing_metrics/ltv"],
    disagrees: None,
    recompute: ltv,
}];

/// Each basis, and the section and pointer of its denominator.
const BASES: [(&str, &str, &str); 3] = [
    ("purchase-price", "valuation", "/purchase_price"),
    ("underwritten-value", "valuation", "/underwritten_value"),
    ("total-project-cost", "sources_uses", "/total_project_cost"),
];

fn ltv<'a>(run: &mut Run<'_, 'a>, loan: Block<'a>) -> Admitted<Recomputed> {
    run.outcome.loan = Some(loan);
    let (section, pointer) = denominator_home(run, loan)?;
    let amount = run.number_in(loan, "/loan_amount")?;
    let binding = run.bound_to("denominator", section, pointer)?;
    let denominator = run.number(binding)?;
    if denominator == 0.0 {
        let cause = format!("{} is zero", binding.place.address);
        return Err(Reason::DivisionByZero.at(binding.place.value.unwrap_or(run.origin()), cause));
    }
    // Every class that has an LTV compares it alike, by the places that it is written with.
    let written = run.relationship.target.value.and_then(Value::decimals).unwrap_or_default();
    let metric = metrics::find(AssetClass::Multifamily, "ltv");
    let places = metric.map_or(written as i32, |ltv| ltv.comparison_places(written).into());
    let figure = quantize(amount / denominator, places);
    Ok(Recomputed { figure, places, working: quotient(amount, denominator) })
}

/// A convention may repeat the loan's basis, but never supplies or replaces it.
fn denominator_home<'a>(
    run: &mut Run<'_, 'a>,
    loan: Block<'a>,
) -> Admitted<(&'static str, &'static str)> {
    let basis = run.snapshot.within(loan, "/ltv_basis").value.filter(|basis| !basis.is_null());
    let basis = basis.ok_or_else(|| {
        Reason::MissingConvention.at(loan.content(), "the loan has no `ltv_basis`")
    })?;
    let &(id, section, pointer) =
        BASES.iter().find(|known| basis.as_str() == Some(known.0)).ok_or_else(|| {
            Reason::UnsupportedConvention
                .at(basis, format!("the loan's `ltv_basis` {basis} is not defined"))
        })?;
    match run.relationship.conventions.get("ltv_basis") {
        Some(declared) if declared.as_str() != Some(id) => {
            let cause = format!("the claim's `ltv_basis` is {declared}, but the loan's is {basis}");
            Err(Reason::ConventionContradiction.at(declared, cause))
        }
        _ => Ok((section, pointer)),
    }
}
