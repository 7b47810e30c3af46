//! A wrong interest-only period, which throws off every later payment and balance (Format 4.7).
//!
//! The period picks the formula for a year and is no figure in it, so the search for a culprit
//! cannot find it. Other periods are tried here instead.

use uwmd_parse::Mismatch;

use super::dcf::Dcf;
use super::loan::{BALANCE, Loan};
use crate::engine::Expr;

/// The longest period that is tried.
const MOST_MONTHS: u32 = 120;

/// What a stated figure says of the loan.
#[derive(Clone, Copy)]
enum Says {
    DebtService,
    PaymentsInYear(f64),
    BalanceAfterMonths(f64),
}

impl Says {
    /// The month up to which it speaks. All periods of that length or more give the same figure.
    fn horizon(self) -> Option<f64> {
        match self {
            Self::DebtService => None,
            Self::PaymentsInYear(year) => Some(year * 12.0),
            Self::BalanceAfterMonths(months) => Some(months),
        }
    }
}

fn fits<'a>(loan: Loan<'a>, (figure, says): (Expr<'a>, Says)) -> bool {
    figure.ledger.ask(|| {
        let ways = match says {
            Says::DebtService => loan.annual_payments(),
            Says::PaymentsInYear(year) => loan.payments_in(year),
            Says::BalanceAfterMonths(months) => loan.balances(months),
        };
        ways.iter().any(|way| figure.magnitude().agrees_with(way.1))
    })
}

/// The figures that depend on the period.
fn schedule<'a>(dcf: &Dcf<'_, 'a>) -> Vec<(Expr<'a>, Says)> {
    let loan = dcf.loan;
    let mut figures = vec![(loan.service, Says::DebtService)];
    figures.extend(loan.balloon().map(|(it, months)| (it, Says::BalanceAfterMonths(months))));
    for year in dcf.years.iter().filter(|it| it.number >= 1.0 && loan.lasts(it.number * 12.0)) {
        let paid = year.row.amount("annual_debt_service|debt_service").only_if(dcf.is_simple);
        figures.push((paid, Says::PaymentsInYear(year.number)));
        let owed = year.row.estimate("loan_balance_eoy").only_if(dcf.is_simple);
        figures.push((owed, Says::BalanceAfterMonths(year.number * 12.0)));
    }
    let owed = dcf.scope.own.estimate("exit_analysis.loan_balance_at_exit").only_if(dcf.is_simple);
    figures.extend(dcf.hold.map(|hold| (owed, Says::BalanceAfterMonths(hold * 12.0))));
    figures.retain(|(figure, _)| figure.number().is_some_and(|number| number != 0.0));
    figures
}

/// Names the period as the cause, if several figures are off and all fit another period.
pub(super) fn check(dcf: &Dcf<'_, '_>) {
    let (loan, terms) = (dcf.loan, dcf.scope.peer("debt_structure"));
    let period = terms.count("io_period_months|io_months");
    let (Some(place), Some(stated)) = (period.value(), period.number()) else { return };
    if !loan.is_plain() || !loan.amortization.is_present() || !loan.rate.is_present() {
        return;
    }
    let (held, off): (Vec<_>, Vec<_>) = schedule(dcf).into_iter().partition(|&it| fits(loan, it));
    if off.len() < 2 {
        return;
    }
    // A figure that interest alone does not give shows that amortization had begun by its date.
    let begun = |&it: &(_, Says)| {
        it.1.horizon().filter(|&months| !fits(loan.with_interest_only(months), it))
    };
    let limit = off.iter().chain(&held).filter_map(begun).fold(f64::INFINITY, f64::min);
    let mut periods: Vec<_> = (0..=MOST_MONTHS).filter(|&it| f64::from(it) < limit).collect();
    // Where rounding lets several periods fit, the likeliest is of whole years.
    periods.sort_by_key(|months| (months % 12 != 0, months % 6 != 0));
    let mends = |&months: &f64| {
        off.iter().chain(&held).all(|&it| fits(loan.with_interest_only(months), it))
    };
    let Some(months) = periods.into_iter().map(f64::from).find(mends) else { return };

    let effects: Vec<_> = off.iter().map(|it| it.0).collect();
    let message = format!(
        "`{}` is {place}, but {} payments and balances fit {months} months of interest only",
        place.path(),
        effects.len(),
    );
    let finding = (BALANCE.finding(message).at(place))
        .with_mismatch(Mismatch::new(stated, months))
        .with_remedy("Correct the period; or, if it is right, run the amortization again.");
    let shown = effects.iter().filter_map(|figure| figure.value()).take(3);
    let finding = shown.fold(finding, |finding, figure| {
        finding.with_related(figure.location(), format!("follows from {months} months"))
    });
    terms.ledger.cause(finding, &effects);
}
