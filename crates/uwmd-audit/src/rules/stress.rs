//! Stress results from their stated shocks (Format 4.10).

use uwmd_parse::{Figure, Rule};

use super::debt::Metrics;
use super::exit::EXIT_CAP;
use super::loan::Loan;
use super::{REPEATED, valuation};
use crate::engine::Force::{self, Firm, Hint, Usual};
use crate::engine::{Expr, Part, Way};
use crate::scope::{EGI, GPR, OPEX, Scope, UNITS};

pub(super) const STRESS: Rule = Rule::error("AUD-18", "Audit")
    .checks("A stress result follows from its stated shock, and passes or fails as it says.")
    .why("A case that is milder than its label hides how little room the loan has.")
    .mend("Apply the shock to the underwritten figures again.");

/// The underwritten figures that are stressed.
#[derive(Clone, Copy)]
struct Base<'b, 'a> {
    scope: Scope<'b, 'a>,
    egi: Expr<'a>,
    opex: Expr<'a>,
    noi: Expr<'a>,
    loan: Loan<'a>,
    /// Whether the block leaves debt service alone under a rate shock, as a fixed rate would.
    ignores_rates: bool,
}

pub(super) fn check(scope: Scope<'_, '_>) {
    let (own, model) = (scope.own, scope.peer("noi_model"));
    let (stated, loan) = (own.amount("base_noi"), Loan::read(scope.peer("debt_structure")));
    stated.fits(&REPEATED, Usual, &[("the model's NOI", scope.noi())]);
    let (scenarios, sensitivities) = (own.rows("scenarios"), own.rows("rate_sensitivity"));
    let services = scenarios
        .iter()
        .chain(&sensitivities)
        .map(|row| row.amount("resulting_debt_service|resulting_annual_debt_service"));
    let ignores_rates =
        services.filter(|it| it.is_present()).all(|it| it.agrees_with(loan.service))
            && loan.is_plain();
    let base = Base {
        ignores_rates,
        scope,
        egi: model.amount(EGI),
        opex: model.amount(OPEX),
        noi: stated.or(scope.noi()),
        loan,
    };
    let force = Firm.when(scope.has_one_loan(), Usual);
    own.ratio("base_dscr").fits(
        &STRESS,
        force,
        &[("NOI over debt service", base.noi / loan.service)],
    );
    own.yield_("base_debt_yield").fits(
        &STRESS,
        force,
        &[("NOI over the loan", base.noi / loan.amount)],
    );
    scenarios.into_iter().for_each(|row| base.scenario(row));
    for row in sensitivities {
        let (shock, service) =
            (row.count("rate_change_bps"), row.amount("resulting_annual_debt_service"));
        row.rate("resulting_rate_pct").fits(
            &STRESS,
            Usual,
            &[("the loan's rate with the change", loan.shocked(shock).rate)],
        );
        service.fits(&STRESS, base.loan_force(), &base.debt_service(shock));
        row.ratio("resulting_dscr").fits(
            &STRESS,
            Usual,
            &[("NOI over debt service", base.noi / service)],
        );
    }
    base.break_even(own.get("break_even"));
}

impl<'a> Base<'_, 'a> {
    fn scenario(self, row: Part<'a>) {
        let (egi, opex) = (row.amount("resulting_egi"), row.amount("resulting_opex"));
        let (fall, rise) = (row.rate("revenue_shock_pct"), row.rate("expense_shock_pct"));
        // A fall in income is written with either sign.
        let income = [
            ("income after the shock", self.egi.grown(-fall.magnitude())),
            ("a rise", self.egi.grown(fall)),
        ];
        egi.fits(&STRESS, Usual, &income);
        opex.fits(&STRESS, Usual, &[("the expense after the shock", self.opex.grown(rise))]);
        let noi = row.amount("resulting_noi");
        let ways = income.map(|(_, income)| {
            ("income less expenses", egi.or(income).less(opex.or(self.opex.grown(rise))))
        });
        noi.fits(&STRESS, Firm.when(egi.is_present() && opex.is_present(), Usual), &ways);

        let (shock, service) = (row.count("rate_shock_bps"), row.amount("resulting_debt_service"));
        let services = self.debt_service(shock);
        service.fits(&STRESS, self.loan_force(), &services);
        let dscr = row.ratio("resulting_dscr");
        if service.is_present() {
            dscr.equals(&STRESS, "NOI over debt service", noi / service);
        } else {
            let ways: Vec<_> =
                services.iter().map(|way| ("NOI over debt service", noi / way.1)).collect();
            dscr.fits(&STRESS, self.loan_force(), &ways);
        }
        let debt_yield = row.yield_("resulting_debt_yield");
        debt_yield.fits(
            &STRESS,
            Firm.when(self.scope.has_one_loan(), Usual),
            &[("NOI over the loan", noi / self.loan.amount)],
        );
        flag(row.get("passes_dscr_minimum"), &STRESS, dscr, row.rate("minimum_dscr_threshold"));
        flag(
            row.get("passes_debt_yield_minimum"),
            &STRESS,
            debt_yield,
            row.rate("minimum_debt_yield_threshold"),
        );
        if row.get("resulting_ltv|resulting_exit_value").is_present() {
            self.values(row, noi);
        }
    }

    fn values(self, row: Part<'a>, noi: Expr<'a>) {
        let (scope, dcf) = (self.scope, self.scope.peer("dcf"));
        let wider = |cap: Expr<'a>| cap.plus_any(row.count("cap_rate_expansion_bps") / 10_000.0);
        let (exit_cap, exit_noi) =
            (wider(dcf.rate(EXIT_CAP)), dcf.amount("exit_analysis.exit_noi"));
        let applied = scope.peer("valuation").rate("income_approach.cap_rate_applied");
        let mut values = vec![
            ("NOI over the widened exit cap rate", noi / exit_cap),
            ("the exit NOI, stressed in proportion", exit_noi * (noi / self.noi) / exit_cap),
            ("the exit NOI unstressed", exit_noi / exit_cap),
            ("the cap rate of the valuation", noi / wider(applied)),
        ];
        values.extend(
            valuation::values(scope)
                .map(|value| ("the going-in cap rate", noi / wider(self.noi / value))),
        );
        let stated = row.estimate("resulting_exit_value");
        stated.fits(&STRESS, Usual, &values);
        let values = [stated].into_iter().chain(values.iter().map(|way| way.1));
        let mut ways: Vec<_> = values
            .map(|value| ("the loan over the stressed value", self.loan.amount / value))
            .collect();
        ways.extend(Metrics::of_deal(scope).ltv());
        row.ratio("resulting_ltv").fits(&STRESS, Usual, &ways);
    }

    fn loan_force(self) -> Force {
        Usual.when(self.scope.has_one_loan(), Hint)
    }

    /// The debt service after a rise of `shock` basis points.
    fn debt_service(self, shock: Expr<'a>) -> Vec<Way<'a>> {
        let (loan, stated) = (self.loan, ("the loan's debt service", self.loan.service));
        if shock.number().is_none_or(|shock| shock == 0.0) {
            return vec![stated];
        }
        if !loan.is_scheduled() || !loan.rate.is_present() || loan.is_hedged() {
            return Vec::new();
        }
        let mut ways = loan.shocked(shock).annual_payments();
        ways.push(("adding the extra interest", loan.service + loan.amount * shock / 10_000.0));
        ways.extend(self.ignores_rates.then_some(stated));
        ways
    }

    fn break_even(self, stated: Part<'a>) {
        let (model, roll) = (self.scope.peer("noi_model"), self.scope.peer("rent_roll"));
        let (gross, other) = (model.amount(GPR), model.amount("income.other_income"));
        let (costs, vacancy) =
            (self.opex + self.loan.service, model.amount("income.vacancy_credit_loss"));
        let one = stated.ledger.constant(1.0);
        let (physical, underwritten) = (
            roll.ratio("physical_occupancy_pct|physical_occupancy|occupancy_pct|occupancy"),
            one - vacancy.magnitude() / gross,
        );
        let ways = [
            ("expenses and debt service over potential rent", costs / gross),
            ("net of other income", (costs - other) / gross),
            ("over rent and other income", costs / (gross + other)),
            ("after the other deductions", (costs - self.egi + gross).less(vacancy) / gross),
            ("in proportion to effective income", costs / self.egi * underwritten),
            ("in proportion to today's occupancy", costs / self.egi * physical),
            ("over effective income", costs / self.egi),
        ];
        let occupancy = stated.ratio("break_even_occupancy_pct");
        occupancy.fits(&STRESS, self.loan_force().when(gross.is_present(), Hint), &ways);
        let ways = [
            ("occupancy less the break-even", physical - occupancy),
            ("underwritten occupancy", underwritten - occupancy),
        ];
        stated.ratio("current_vs_breakeven_occupancy_cushion").fits(&STRESS, Usual, &ways);
        let months = self.scope.peer("property").count(UNITS) * 12.0;
        let ways = [
            ("expenses and debt service for a unit and a month", costs / months),
            ("net of other income", (costs - other) / months),
            ("at underwritten occupancy", costs / months / underwritten),
            ("net, at underwritten occupancy", (costs - other) / months / underwritten),
            ("at today's occupancy", costs / months / physical),
            ("net, at today's occupancy", (costs - other) / months / physical),
        ];
        stated.amount("break_even_rent_per_unit_monthly").fits(&STRESS, self.loan_force(), &ways);
    }
}

/// A flag that says whether `figure` is at least `least`. Too close to call, either answer holds.
pub(super) fn flag<'a>(flag: Part<'a>, rule: &'static Rule, figure: Expr<'a>, least: Expr<'a>) {
    let Some(place) = flag.value else { return };
    let (Some(passes), Some(a), Some(b)) = (place.as_bool(), figure.number(), least.number())
    else {
        return;
    };
    let is_wrong = if passes { least.exceeds(figure) } else { figure.exceeds(least) };
    flag.ledger.claim(!is_wrong, &[figure, least], || {
        let side = if passes { "below" } else { "above" };
        let message =
            format!("`{}` is {passes}, but {} is {side} {}", place.path(), Figure(a), Figure(b));
        let sides = [figure, least].into_iter().filter_map(Expr::value);
        let finding = rule
            .finding(message)
            .at(place)
            .with_remedy("Correct the flag, or the figure that it judges.");
        sides.fold(finding, |it, side| {
            it.with_related(side.location(), format!("`{}`", side.path()))
        })
    });
}
