//! The largest loan under each limit, and which limit binds (Format 4.7, `preliminary_sizing`).

use uwmd_parse::{Figure, Rule, Severity};

use super::REPEATED;
use super::loan::Loan;
use crate::engine::Force::{Firm, Hint, Usual};
use crate::engine::{Expr, Part};
use crate::scope::Scope;

pub(super) const SIZING: Rule = Rule::error("AUD-10", "Audit")
    .checks("Each sizing limit follows from its test, and the one said to bind is the lowest.")
    .why("The lowest limit is the most that policy allows; naming another hides an exception.")
    .mend(
        "Recompute the limits and name the lowest. If the loan is above it, record the exception.",
    );

/// A test, by the name that `binding_constraint` gives it, and the largest loan that passes.
type Limit<'a> = (&'a str, Expr<'a>);

/// The test that `max_ltv`, `min_dscr` or `dscr` names.
fn test_of(name: &str) -> &str {
    name.trim_start_matches("max_").trim_start_matches("min_")
}

/// The limits of a loan's `sizing_metrics`.
pub(super) fn limits<'a>(scope: Scope<'_, 'a>, loan: Loan<'a>) {
    let metrics = scope.own.get("sizing_metrics");
    let limit = |(name, _): (&'a str, _)| {
        Some((name.strip_prefix("max_loan_at_")?, metrics.estimate(name)))
    };
    let limits: Vec<_> = metrics.members().filter_map(limit).take(8).collect();
    let earlier = scope.peer("preliminary_sizing");
    let is_same_loan = earlier.exact("proposed_loan").agrees_with(loan.amount);
    for row in earlier.rows("constraints").into_iter().filter(|_| is_same_loan) {
        for (_, limit) in
            limits.iter().filter(|limit| row.text("test").map(test_of) == Some(limit.0))
        {
            limit.fits(
                &SIZING,
                Usual,
                &[("the preliminary sizing's limit", row.estimate("max_loan"))],
            );
        }
    }
    binding(metrics.get("binding_constraint"), &limits);
    if let (Some((test, lowest)), Some(place)) = (lowest(&limits), loan.amount.value()) {
        scope.own.ledger.claim(!loan.amount.exceeds(lowest), &[lowest, loan.amount], || {
            let message = format!(
                "the loan of {} is above its own limit at `{test}`, {}",
                show(loan.amount),
                show(lowest)
            );
            let finding = SIZING.finding(message).at(place).with_severity(Severity::Warning);
            lowest
                .value()
                .into_iter()
                .fold(finding, |it, limit| it.with_related(limit.location(), "the limit"))
        });
    }
}

fn show(figure: Expr<'_>) -> Figure {
    Figure(figure.number().unwrap_or(f64::NAN))
}

fn lowest<'a>(limits: &[Limit<'a>]) -> Option<Limit<'a>> {
    let stated = limits.iter().filter_map(|limit| Some((limit.1.number()?, *limit)));
    stated.min_by(|a, b| a.0.total_cmp(&b.0)).map(|least| least.1)
}

fn binding<'a>(stated: Part<'a>, limits: &[Limit<'a>]) {
    let Some(place) = stated.value else { return };
    let named = limits.iter().find(|limit| place.as_str().map(test_of) == Some(limit.0));
    let (Some(&(name, limit)), Some((test, least))) = (named, lowest(limits)) else { return };
    stated.ledger.claim(!limit.exceeds(least), &[limit, least], || {
        let (limit_is, least_is) = (show(limit), show(least));
        let message =
            format!("`{name}` is said to bind at {limit_is}, but `{test}` allows only {least_is}");
        let finding = SIZING.finding(message).at(place);
        least
            .value()
            .into_iter()
            .fold(finding, |it, least| it.with_related(least.location(), "the lowest limit"))
    });
}

/// A `preliminary_sizing` block. It may predate the rest of the deal, so only its own arithmetic
/// is firm.
pub(super) fn preliminary(scope: Scope<'_, '_>) {
    let (own, ledger) = (scope.own, scope.own.ledger);
    let basis = own.get("sizing_basis");
    let (noi, value) = (basis.amount("noi_underwritten"), basis.exact("value_basis"));
    let (constant, proposed) = (basis.rate("annual_debt_constant"), own.exact("proposed_loan"));
    noi.fits(&REPEATED, Hint, &[("the model's NOI", scope.noi())]);
    proposed.fits(&REPEATED, Hint, &[("the loan", scope.loan_amount())]);
    constant.fits(
        &SIZING,
        Hint,
        &[("debt service over the loan", scope.debt_service() / scope.loan_amount())],
    );
    let mut limits = Vec::new();
    for row in own.rows("constraints") {
        let (test, limit, largest) =
            (row.text("test").map_or("", test_of), row.rate("limit"), row.estimate("max_loan"));
        match test {
            "ltv" => largest.equals(&SIZING, "the value at the limit", value * limit),
            "dscr" => largest.equals(
                &SIZING,
                "NOI over the limit and the constant",
                noi / limit / constant,
            ),
            "debt_yield" => largest.equals(&SIZING, "NOI over the limit", noi / limit),
            _ => {}
        }
        limits.push((test, largest));
    }
    let supportable = own.estimate("max_supportable_loan");
    let least = ledger.least(limits.iter().map(|limit| limit.1));
    // A lender may round the answer down, but not up.
    supportable.fits(
        &SIZING,
        Firm.when(supportable.exceeds(least), Usual),
        &[("the lowest limit", least)],
    );
    binding(own.get("governing_constraint"), &limits);
    own.amount("cushion").equals(
        &SIZING,
        "the largest loan less the proposed one",
        supportable - proposed,
    );
    super::stress::flag(own.get("proposed_within_constraints"), &SIZING, supportable, proposed);
}
