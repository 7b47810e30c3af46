//! The yearly rows of the DCF (Format 4.9).

use uwmd_parse::{Rule, Severity};

use super::lines::has_word;
use super::loan::{BALANCE, Loan};
use super::operations::NET_INCOME;
use super::{RATIO, REPEATED, alike, exit, interest_only, returns};
use crate::engine::Force::{Firm, Hint, Usual};
use crate::engine::{Expr, Part, Precision};
use crate::scope::{EGI, GPR, NOI, OPEX, Scope};

pub(super) const PROJECTION: Rule = Rule::error("AUD-15", "Audit")
    .checks("Each projected year follows from its own lines, the loan and the stated growth.")
    .why("The returns are only as good as the cash flows under them.")
    .mend("Recompute the year, and then the returns.");

/// One row of `annual_cash_flows`.
#[derive(Clone, Copy)]
pub(super) struct Year<'a> {
    pub(super) row: Part<'a>,
    /// The year of the hold, from 1; 0 is the purchase.
    pub(super) number: f64,
    pub(super) egi: Expr<'a>,
    pub(super) opex: Expr<'a>,
    pub(super) noi: Expr<'a>,
    pub(super) unlevered: Expr<'a>,
    pub(super) levered: Expr<'a>,
    pub(super) equity: Expr<'a>,
}

/// A DCF block, read once for the rules on its rows, its exit and its returns.
pub(super) struct Dcf<'b, 'a> {
    pub(super) scope: Scope<'b, 'a>,
    pub(super) loan: Loan<'a>,
    /// In the order of their years.
    pub(super) years: Vec<Year<'a>>,
    /// Whether each row has a year of its own. If not, only its own arithmetic is checked.
    is_numbered: bool,
    /// The year of the sale.
    pub(super) hold: Option<f64>,
    /// Whether one loan is all of the financing, and lasts to the sale.
    pub(super) is_simple: bool,
}

impl<'b, 'a> Dcf<'b, 'a> {
    fn read(scope: Scope<'b, 'a>) -> Self {
        let rows = scope.own.rows("annual_cash_flows");
        let earliest = rows.iter().filter_map(|row| row.count("year").number()).reduce(f64::min);
        // Some deals number their rows by the calendar.
        let offset = earliest.filter(|&year| year > 1000.0).map_or(0.0, |year| year - 1.0);
        let year = |row: Part<'a>| {
            Some(Year {
                row,
                number: row.count("year").number()? - offset,
                egi: row.amount(EGI),
                opex: row.amount(OPEX),
                noi: row.amount(NOI),
                unlevered: row.amount("net_cash_flow_unlevered"),
                levered: row.amount("net_cash_flow_levered"),
                equity: row.amount("cumulative_equity_invested"),
            })
        };
        let mut years: Vec<_> = rows.into_iter().filter_map(year).collect();
        years.sort_by(|a, b| a.number.total_cmp(&b.number));
        let stated = ["hold_period_years|assumptions.hold_period_years", "exit_analysis.exit_year"];
        let [period, exit] = stated.map(|field| scope.own.count(field).number());
        let exit = exit.map(|year| if year > 1000.0 { year - offset } else { year });
        let is_agreed = period.zip(exit).is_none_or(|(period, exit)| period == exit);
        let hold = period.or(exit).or(years.last().map(|year| year.number)).filter(|_| is_agreed);
        let is_numbered = check_numbering(&years, hold);
        let loan = Loan::read(scope.peer("debt_structure"));
        let is_simple = scope.has_one_loan() && loan.lasts(hold.unwrap_or(0.0) * 12.0);
        Self { scope, loan, years, is_numbered, hold, is_simple }
    }

    pub(super) fn year(&self, number: f64) -> Option<Year<'a>> {
        let index = self.years.binary_search_by(|year| year.number.total_cmp(&number)).ok()?;
        self.years.get(index).copied().filter(|_| self.is_numbered)
    }

    /// The equity put in at closing.
    pub(super) fn equity(&self) -> Expr<'a> {
        let closing = self.scope.peer("sources_uses");
        closing
            .exact("equity_metrics.equity_total")
            .or(super::sources_uses::equity_lines(closing)[0].1)
    }

    fn rows(&self) {
        let (own, equity) = (self.scope.own, self.equity());
        let sale = (
            own.amount("exit_analysis.exit_value_net"),
            own.amount("exit_analysis.net_proceeds_to_equity"),
        );
        let mut invested = equity;
        for &year in self.years.iter().filter(|year| year.number >= 1.0) {
            let Year { row, noi, unlevered, levered, .. } = year;
            alike(row, NOI, Precision::Amount);
            noi.equals(&NET_INCOME, "income less expenses", year.egi.less(year.opex));
            let is_last = Some(year.number) == self.hold;
            let (value, proceeds) = (sale.0.only_if(is_last), sale.1.only_if(is_last));
            let (property, financing) = other_flows(row);
            let before_debt = noi.plus_any(property);
            let ways = [
                ("NOI less capital costs", before_debt),
                ("NOI", noi),
                ("with the sale", before_debt + value),
            ];
            // The template has no line for capital costs, so less than NOI may well be right.
            unlevered.fits(&PROJECTION, Usual.when(unlevered.exceeds(noi), Hint), &ways);

            let service = row.amount("annual_debt_service|debt_service");
            let after_debt = unlevered.or(before_debt).less(service);
            let ways = [
                ("the cash flow less debt service", after_debt.plus_any(financing)),
                ("before other financing", after_debt.only_if(financing.is_present())),
                ("less capital costs", (after_debt + property).only_if(unlevered.is_present())),
                ("with the sale", after_debt + proceeds),
                ("with the loan repaid from the sale", after_debt - value + proceeds),
                ("without the sale", after_debt - value),
            ];
            let is_plain = self.is_simple && self.loan.is_plain() && !financing.is_present();
            levered.fits(&PROJECTION, Firm.when(is_plain && unlevered.is_present(), Usual), &ways);

            let base = year.equity.or(equity);
            let ways = [
                ("the cash flow over equity", levered / base),
                ("without the sale", (levered - proceeds) / base),
                ("over the equity at closing", levered / equity),
            ];
            let force = Firm.when(year.equity.is_present() && self.is_simple, Usual);
            row.yield_("cash_on_cash_return").fits(&RATIO, force, &ways);
            let ways = [
                ("the equity put in so far", invested),
                ("with this year's shortfall", invested - levered),
            ];
            year.equity.fits(&REPEATED, Usual.when(is_plain, Hint), &ways);
            invested = year.equity.or(invested);
            if self.is_numbered {
                self.debt(year, service);
            }
        }
    }

    fn debt(&self, year: Year<'a>, service: Expr<'a>) {
        let months = year.number * 12.0;
        let force = self.loan.force(months, Usual.when(self.is_simple, Hint));
        if service.is_present() {
            let is_negative = service.number().is_some_and(|amount| amount < 0.0);
            let mut ways = self.loan.payments_in(year.number);
            ways.iter_mut().filter(|_| is_negative).for_each(|way| way.1 = -way.1);
            service.fits(&PROJECTION, force, &ways);
        }
        let balance = year.row.estimate("loan_balance_eoy");
        let is_repaid = Some(year.number) == self.hold && balance.number() == Some(0.0);
        if balance.is_present() && !is_repaid {
            balance.fits(&BALANCE, force, &self.loan.balances(months));
        }
    }

    /// Growth is a pattern and no identity: a lease-up or a rollover breaks it by design. Only
    /// potential rent is held to it, once it has settled; the other columns are hints.
    fn growth(&self) {
        let assumptions = self.scope.own.get("assumptions");
        let revenue = assumptions.rate("revenue_growth_rate|annual_rent_growth");
        let model = self.scope.peer("noi_model");
        for (column, rate) in
            [(GPR, revenue), (EGI, revenue), (OPEX, assumptions.rate("expense_growth_rate"))]
        {
            let years = self.years.iter().filter(|year| year.number >= 1.0);
            let figures: Vec<_> =
                years.map(|year| (year.number, year.row.amount(column))).collect();
            let mut is_settled = false;
            for (n, pair) in
                figures.windows(2).enumerate().filter(|(_, pair)| pair[1].0 - pair[0].0 == 1.0)
            {
                let (before, stated) = (pair[0].1, pair[1].1);
                let grown = before.grown(rate);
                is_settled |=
                    figures.get(n + 2).is_some_and(|next| next.1.agrees_with(grown.grown(rate)));
                let force = Usual.when(is_settled && column == GPR, Hint);
                stated.fits(&PROJECTION, force, &[("the year before with a year's growth", grown)]);
                is_settled |= stated.agrees_with(grown);
            }
            if let [(1.0, first), (2.0, second), (3.0, third), ..] = figures[..] {
                let steady =
                    (second / first - 1.0).only_if(third.agrees_with(second * (second / first)));
                let is_gross = column != EGI || !self.years[0].row.get(GPR).is_present();
                rate.fits(
                    &PROJECTION,
                    Usual.when(is_gross, Hint),
                    &[("the steady growth of the rows", steady)],
                );
                let base = model.amount(column);
                let follows = second.agrees_with(base.grown(rate));
                first.fits(
                    &PROJECTION,
                    Usual.when(follows, Hint),
                    &[("the model's figure", base), ("with a year's growth", base.grown(rate))],
                );
            }
        }
    }
}

/// Whether the rows can be told by their years. A year that is repeated is the standard's PS-02.
fn check_numbering(years: &[Year<'_>], hold: Option<f64>) -> bool {
    let count = years.len() as f64;
    // As many rows as years of the hold are those years.
    let stray =
        years.iter().find(|year| hold == Some(count) && !(0.0..=count).contains(&year.number));
    if let Some(Part { value: Some(place), ledger }) = stray.map(|year| year.row.get("year")) {
        let message =
            format!("the hold is {count} years and has as many rows, but one is for year {place}");
        let finding = PROJECTION.finding(message).at(place).with_severity(Severity::Warning);
        ledger.report(finding.with_remedy("Number the rows by the years of the hold."));
    }
    stray.is_none() && years.windows(2).all(|pair| pair[0].number < pair[1].number)
}

/// The net of a row's flows that the template does not name: those of the property, and those of
/// its financing.
fn other_flows(row: Part<'_>) -> (Expr<'_>, Expr<'_>) {
    let (mut property, mut financing) = (Vec::new(), Vec::new());
    for (name, member) in row.members() {
        let amount = || member.figure(Precision::Amount).magnitude();
        if has_word(
            name,
            &[
                "capex",
                "capital",
                "ti",
                "lc",
                "improvements",
                "commissions",
                "reserves",
                "renovation",
            ],
        ) {
            property.extend(super::is_line(name).then(|| -amount()));
        } else if has_word(name, &["proceeds", "draw", "draws", "funding", "release"]) {
            financing.extend(super::is_line(name).then(amount));
        } else if has_word(
            name,
            &["mezzanine", "mezz", "preferred", "pref", "payoff", "repayment", "fee", "fees"],
        ) {
            financing.extend(super::is_line(name).then(|| -amount()));
        }
    }
    (row.ledger.sum_any(property), row.ledger.sum_any(financing))
}

pub(super) fn check(scope: Scope<'_, '_>) {
    let dcf = Dcf::read(scope);
    dcf.rows();
    if dcf.is_numbered {
        dcf.growth();
        interest_only::check(&dcf);
    }
    exit::check(&dcf);
    returns::check(&dcf);
}
