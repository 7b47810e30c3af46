//! A loan's debt service and ratios (Format 4.7).

use uwmd_parse::{Role, Rule};

use super::loan::{BALANCE, Loan};
use super::sizes::per_size;
use super::stress::STRESS;
use super::{MONTHLY, RATIO, REPEATED, sizing, valuation};
use crate::engine::Force::{Conventional, Firm, Hint, Usual};
use crate::engine::{Expr, Part, Precision, Way};
use crate::scope::{COST, NOI, Scope, TOTAL_USES};

pub(super) const DEBT_SERVICE: Rule = Rule::error("AUD-07", "Audit")
    .checks("Debt service follows from the amount, rate, amortization and interest-only period.")
    .why("Coverage is measured on this figure, and the standard takes it on trust.")
    .mend("Recompute the payment, or correct the terms; then recompute the DSCR.");

pub(super) fn check(scope: Scope<'_, '_>) {
    let (own, loan) = (scope.own, Loan::read(scope.own));
    debt_service(own, loan);
    for (months, years) in [
        ("amortization_months", "amortization_years"),
        ("term_months|loan_term_months", "loan_term_years|term_years"),
    ] {
        own.count(months).fits(&REPEATED, Usual, &[("the same in years", own.count(years) * 12.0)]);
    }
    if let Some((balloon, months)) = loan.balloon() {
        // Whatever its rate and its draws, a loan that is paid its interest does not grow.
        let force = Usual.when(balloon.exceeds(loan.amount), loan.force(months, Usual));
        balloon.fits(&BALANCE, force, &loan.balances(months));
    }
    own.count("balloon_year").fits(&REPEATED, Usual, &[("the term", loan.term / 12.0)]);
    // A junior loan's ratios may or may not count the debt ahead of it.
    if scope.role == Some(Role::Junior) {
        return;
    }
    senior_tranche(scope, loan);
    let used = own.amount("underwritten_noi|noi_used_for_dscr");
    used.fits(&REPEATED, Hint, &[("the model's NOI", scope.noi())]);
    let metrics = Metrics { scope, debt: own, loan, noi: used.or(scope.noi()) };
    metrics.check(own);
    metrics.check(own.get("sizing_metrics"));
    sizing::limits(scope, loan);
    for (name, stated) in own.get("stress_dscr").members() {
        let shock =
            name.strip_prefix("plus_").and_then(|rest| rest.strip_suffix("bps")?.parse().ok());
        let shock = shock.map_or(own.ledger.absent(), |shock| own.ledger.constant(shock));
        let ways = loan.shocked(shock).annual_payments().into_iter();
        let ways: Vec<_> =
            ways.map(|(_, it)| ("NOI over the payment at that rate", metrics.noi / it)).collect();
        stated.figure(Precision::Ratio).fits(&STRESS, Usual, &ways);
    }
}

fn debt_service<'a>(own: Part<'a>, loan: Loan<'a>) {
    let (annual, monthly) = (own.amount("annual_debt_service"), own.amount("monthly_debt_service"));
    annual.equals(&MONTHLY, "twelve times the monthly payment", monthly * 12.0);
    let (stated, months) = if annual.is_present() { (annual, None) } else { (monthly, Some(12.0)) };
    let (force, ways) = if loan.is_scheduled() {
        (Conventional.when(loan.is_plain(), Usual), loan.annual_payments())
    } else {
        // Whatever the amortization, a payment covers the interest.
        let falls_short = loan.interest().exceeds(loan.service) && loan.is_plain();
        (Usual.when(falls_short, Hint), vec![("the interest alone", loan.interest())])
    };
    let ways = ways.into_iter().map(|(label, it)| (label, months.map_or(it, |months| it / months)));
    stated.fits(&DEBT_SERVICE, force, &ways.collect::<Vec<_>>());
}

/// CC-03 ties the capital stack's senior tranche to the loan in amount and rate, but not in time.
fn senior_tranche<'a>(scope: Scope<'_, 'a>, loan: Loan<'a>) {
    let tranches = scope.peer("capital_stack").rows("tranches");
    let is_this = |it: &&Part<'a>| {
        it.text("class") == Some("senior_debt") && it.exact("amount").agrees_with(loan.amount)
    };
    let Some(tranche) = tranches.iter().find(is_this) else { return };
    let terms = [
        ("amortization_months", loan.amortization),
        ("io_months", scope.own.count("io_period_months|io_months")),
        ("term_months", loan.term),
    ];
    for (field, months) in terms {
        tranche.count(field).fits(
            &REPEATED,
            Usual,
            &[("the loan's own figure, in months,", months)],
        );
    }
}

/// The ratios of the senior loan, wherever they are stated.
#[derive(Clone, Copy)]
pub(super) struct Metrics<'b, 'a> {
    scope: Scope<'b, 'a>,
    debt: Part<'a>,
    loan: Loan<'a>,
    noi: Expr<'a>,
}

impl<'b, 'a> Metrics<'b, 'a> {
    /// The ratios as another section sees them.
    pub(super) fn of_deal(scope: Scope<'b, 'a>) -> Self {
        let debt = scope.peer("debt_structure");
        Self { scope, debt, loan: Loan::read(debt), noi: scope.noi() }
    }

    pub(super) fn check(self, part: Part<'a>) {
        let actual = self.scope.trailing().amount(NOI);
        let (amount, service) = (self.loan.amount, self.loan.service);
        for field in ["dscr", "dscr_underwritten"] {
            part.ratio(field).fits(&RATIO, Firm, &self.dscr());
        }
        part.yield_("debt_yield").fits(&RATIO, Firm, &self.debt_yield());
        part.ratio("dscr_inplace").fits(
            &RATIO,
            Usual,
            &[("the T-12's NOI over debt service", actual / service)],
        );
        part.yield_("debt_yield_inplace").fits(
            &RATIO,
            Usual,
            &[("the T-12's NOI over the loan", actual / amount)],
        );
        let ltv = part.ratio("ltv");
        if ltv.is_present() {
            ltv.fits(&RATIO, Firm.when(self.ltv_base().is_present(), Usual), &self.ltv());
        }
        part.ratio("ltc").fits(&RATIO, Firm, &self.ltc());
        per_size(self.scope, part, &[("loan", amount)]);
    }

    pub(super) fn dscr(self) -> [Way<'a>; 2] {
        let service = self.loan.service;
        [
            ("NOI over debt service", self.noi / service),
            ("the model's NOI over it", self.scope.noi() / service),
        ]
    }

    pub(super) fn debt_yield(self) -> [Way<'a>; 2] {
        let amount = self.loan.amount;
        [
            ("NOI over the loan", self.noi / amount),
            ("the model's NOI over it", self.scope.noi() / amount),
        ]
    }

    /// The value that the deal says its LTV is taken on.
    fn ltv_base(self) -> Expr<'a> {
        let valuation = self.scope.peer("valuation");
        match self.debt.text("ltv_basis") {
            Some("purchase-price") => self.scope.price(),
            Some("underwritten-value") => valuation.estimate("underwritten_value"),
            Some("total-project-cost") => self.scope.peer("sources_uses").exact(COST),
            _ => valuation.estimate("value_used_for_ltv"),
        }
    }

    pub(super) fn ltv(self) -> Vec<Way<'a>> {
        let base = self.ltv_base();
        let values =
            if base.is_present() { vec![base] } else { valuation::values(self.scope).to_vec() };
        values
            .into_iter()
            .map(|value| ("the loan over the value", self.loan.amount / value))
            .collect()
    }

    pub(super) fn ltc(self) -> [Way<'a>; 3] {
        let (closing, label) = (self.scope.peer("sources_uses"), "the loan over the cost");
        let all_debt = super::sources_uses::debt(closing);
        let amount = self.loan.amount;
        [
            (label, amount / closing.exact(COST)),
            (label, amount / closing.exact(TOTAL_USES)),
            ("all debt over the cost", all_debt / closing.exact(COST)),
        ]
    }
}
