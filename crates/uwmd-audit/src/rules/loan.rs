//! A loan's terms, and the payments and balances that they give (Format 4.7).

use uwmd_parse::Rule;

use crate::engine::{Expr, Force, Part, Way};

pub(super) const BALANCE: Rule = Rule::error("AUD-09", "Audit")
    .checks("A loan's balance at a year's end, at exit or at maturity follows from its terms.")
    .why("An understated balance overstates the proceeds of sale and hides the refinancing risk.")
    .mend("Run the amortization again, allowing for any interest-only months.");

#[derive(Clone, Copy)]
pub(super) struct Loan<'a> {
    terms: Part<'a>,
    pub(super) amount: Expr<'a>,
    pub(super) rate: Expr<'a>,
    /// The months of amortization; absent if there is none, or it is not stated.
    pub(super) amortization: Expr<'a>,
    /// The months of interest only: infinite if the loan never amortizes.
    interest_only: f64,
    pub(super) term: Expr<'a>,
    /// The stated annual debt service.
    pub(super) service: Expr<'a>,
}

impl<'a> Loan<'a> {
    pub(super) fn read(terms: Part<'a>) -> Self {
        let months = |months, years| terms.count(months).or(terms.count(years) * 12.0);
        let amortization = months("amortization_months", "amortization_years");
        let term = months("term_months|loan_term_months", "loan_term_years|term_years");
        let interest_only = months("io_period_months|io_months", "io_period_years|io_years");
        let interest_only = interest_only.number().unwrap_or(0.0);
        let never_amortizes = amortization.number() == Some(0.0)
            || terms.text("amortization") == Some("interest_only")
            || terms.get("interest_only").value.and_then(|flag| flag.as_bool()) == Some(true);
        let loan = Self {
            terms,
            amount: terms.exact("loan_amount"),
            rate: terms.rate("interest_rate|all_in_rate_at_close|note_rate_at_close|rate_pct"),
            amortization,
            interest_only: interest_only.max(0.0),
            term,
            service: terms
                .amount("annual_debt_service")
                .or(terms.amount("monthly_debt_service") * 12.0),
        };
        // Lenders size even a loan that matures before it amortizes on the amortizing payment.
        let is_sized_so = || loan.payments(0.0).iter().any(|way| loan.service.agrees_with(way.1));
        let matures_first = term.number().is_some_and(|term| term > 0.0 && interest_only >= term);
        if never_amortizes || (matures_first && !is_sized_so()) {
            Self { amortization: amortization.only_if(false), interest_only: f64::INFINITY, ..loan }
        } else {
            loan
        }
    }

    /// The same loan, with another number of months of interest only.
    pub(super) fn with_interest_only(self, months: f64) -> Self {
        Self { interest_only: months, ..self }
    }

    /// The stated balloon, and the months after which it falls due.
    pub(super) fn balloon(self) -> Option<(Expr<'a>, f64)> {
        let months = (self.terms.count("balloon_year") * 12.0).or(self.term).number()?;
        Some((self.terms.estimate("balloon_payment_est"), months))
    }

    /// The same loan, `basis_points` dearer.
    pub(super) fn shocked(self, basis_points: Expr<'a>) -> Self {
        Self { rate: self.rate + basis_points / 10_000.0, ..self }
    }

    /// Whether the terms say how the loan is repaid.
    pub(super) fn is_scheduled(self) -> bool {
        self.amortization.is_present() || self.interest_only.is_infinite()
    }

    /// Whether the terms are all that decide the payments: the rate is fixed, the loan is drawn at
    /// once, and no insurance premium rides on it.
    pub(super) fn is_plain(self) -> bool {
        let kinds = ["loan_type", "loan_purpose"].map(|field| self.terms.text(field).unwrap_or(""));
        let is_special = |kind: &&str| {
            matches!(*kind, "construction" | "bridge")
                || kind.starts_with("hud")
                || kind.starts_with("sba")
        };
        !matches!(self.terms.text("rate_type|interest_rate_type"), Some("floating" | "hybrid"))
            && !kinds.iter().any(is_special)
    }

    /// Whether a cap limits how far the rate can rise.
    pub(super) fn is_hedged(self) -> bool {
        self.terms.get("rate_hedge|rate_cap_pct").is_present()
    }

    /// Whether the loan is still there after `months`.
    pub(super) fn lasts(self, months: f64) -> bool {
        self.term.number().is_none_or(|term| term >= months)
    }

    pub(super) fn interest(self) -> Expr<'a> {
        self.amount * self.rate
    }

    /// The yearly rate when 365 days accrue, or 366, and each is a 360th.
    fn actual_360(self) -> Expr<'a> {
        let ledger = self.terms.ledger;
        self.rate * ledger.constant(365.0).within(ledger.constant(1.0)) / 360.0
    }

    fn monthly(self, rate: Expr<'a>, months: Expr<'a>) -> Expr<'a> {
        // A note states its payment to the cent, and people often to the whole unit.
        self.amount.payment(rate / 12.0, months).within(self.terms.ledger.constant(0.5))
    }

    /// The months left to amortize over, if the interest-only months count towards them.
    fn shortened(self) -> Expr<'a> {
        (self.amortization - self.interest_only).only_if(self.interest_only > 0.0)
    }

    /// A year's payments, when the first `interest_months` of them are of interest only.
    fn payments(self, interest_months: f64) -> Vec<Way<'a>> {
        let (rate, actual, months) = (self.rate, self.actual_360(), self.amortization);
        if interest_months >= 12.0 {
            return vec![
                ("interest only", self.interest()),
                ("interest at actual/360", self.amount * actual),
            ];
        }
        let year = |rate, months| {
            let level = self.monthly(rate, months) * (12.0 - interest_months);
            level.plus_any(
                (self.amount * rate / 12.0 * interest_months).only_if(interest_months > 0.0),
            )
        };
        if interest_months > 0.0 {
            let label = "part interest only and part amortizing";
            return vec![
                (label, year(rate, months)),
                ("the same at actual/360", year(actual, months)),
            ];
        }
        vec![
            ("the amortizing payment", year(rate, months)),
            ("actual/360", year(actual, months)),
            ("one payment a year", self.amount.payment(rate, months / 12.0)),
            ("amortizing over the months left", year(rate, self.shortened())),
        ]
    }

    /// The figures that people call the annual debt service.
    pub(super) fn annual_payments(self) -> Vec<Way<'a>> {
        let mut ways = self.payments(0.0);
        if self.interest_only > 0.0 && self.is_scheduled() {
            ways.extend(self.payments(12.0));
        }
        if self.interest_only > 0.0 && self.interest_only < 12.0 {
            ways.extend(self.payments(self.interest_only));
        }
        ways
    }

    /// The payments of a year of the loan, counted from 1.
    pub(super) fn payments_in(self, year: f64) -> Vec<Way<'a>> {
        let interest_months = (self.interest_only - (year - 1.0) * 12.0).clamp(0.0, 12.0);
        let mut ways = self.payments(interest_months);
        // A wrong debt service is reported where it is stated, and not again in each year.
        let is_carried = match interest_months {
            0.0 => self.interest_only == 0.0 || self.amortizes_as_stated(),
            12.0 => !self.amortizes_as_stated(),
            _ => false,
        };
        ways.insert(0, ("the loan's debt service", self.service.only_if(is_carried)));
        ways
    }

    /// Whether the stated debt service is the amortizing payment, and not the interest.
    fn amortizes_as_stated(self) -> bool {
        self.interest_only.is_finite() && self.service.exceeds(self.amount * self.actual_360())
    }

    /// What is owed after `months`.
    pub(super) fn balances(self, months: f64) -> Vec<Way<'a>> {
        if months <= self.interest_only {
            return vec![("the loan, on which only interest is paid,", self.amount)];
        }
        let made = self.terms.ledger.constant(months - self.interest_only);
        let (rate, periods, amount) = (self.rate / 12.0, self.amortization, self.amount);
        let stated = (self.service / 12.0).only_if(self.amortizes_as_stated());
        let (level, actual) = (self.monthly(self.rate, periods), self.actual_360() / 12.0);
        vec![
            ("the amortized balance", amount.scheduled_balance(rate, periods, made)),
            ("the stated payment", amount.accrued_balance(rate, stated, made)),
            ("interest accruing at actual/360", amount.accrued_balance(actual, level, made)),
            ("payments set at actual/360", amount.scheduled_balance(actual, periods, made)),
            (
                "one payment a year",
                amount.scheduled_balance(self.rate, periods / 12.0, made / 12.0),
            ),
            (
                "amortizing over the months left",
                amount.scheduled_balance(rate, self.shortened(), made),
            ),
        ]
    }

    /// How hard to hold a figure `months` into the loan to these terms.
    pub(super) fn force(self, months: f64, force: Force) -> Force {
        force.when(self.is_plain() && self.lasts(months), Force::Hint)
    }
}
