//! Income, expenses and NOI (Format 4.4, 4.5 and 4.23).

use uwmd_parse::{Rule, Severity};

use super::dcf::PROJECTION;
use super::lines::{Lines, has_word};
use super::rereading::{Term, is_credit, reread};
use super::sizes::per_size;
use super::{RATIO, REPEATED, alike};
use crate::engine::Force::{Conventional, Firm, Hint, Partial, Usual};
use crate::engine::{Expr, Part, Precision, Way};
use crate::scope::{EGI, GPR, NOI, OPEX, Scope};

pub(super) const INCOME: Rule = Rule::error("AUD-03", "Audit")
    .checks("Income lines, less vacancy and other deductions, add up to effective gross income.")
    .why("Income that no line supports flows straight into NOI, value and loan size.")
    .mend("Correct the line or the total, or add the line that is missing.");

pub(super) const EXPENSES: Rule = Rule::error("AUD-04", "Audit")
    .checks("Expense lines add up to their total, with reserves above or below the line.")
    .why("An expense that is listed but not counted overstates NOI.")
    .mend("Correct the line or the total, or add the line that is missing.");

pub(super) const NET_INCOME: Rule = Rule::error("AUD-05", "Audit")
    .checks("Net operating income is effective gross income less operating expenses.")
    .why("Coverage, debt yield and value all rest on NOI.")
    .mend("Recompute NOI, and then everything that uses it.");

const VACANCY: &str =
    "vacancy_credit_loss|less_vacancy_credit_loss|vacancy_loss|economic_vacancy_loss";
const LOSS_TO_LEASE: &str = "loss_to_lease|less_loss_to_lease";
const CONCESSIONS: &str = "concessions|less_concessions";

fn is_deduction(name: &str) -> bool {
    let words = [
        "less",
        "vacancy",
        "vacant",
        "loss",
        "losses",
        "concession",
        "concessions",
        "bad",
        "free",
        "abatement",
        "abatements",
        "discount",
        "discounts",
        "delinquency",
        "uncollectible",
        "uncollected",
        "writeoffs",
        "allowance",
        "allowances",
        "downtime",
        "model",
        "employee",
    ];
    has_word(name, &words) || name.starts_with("non_revenue")
}

/// Whether an income line that is written as a plain amount may be on the other side than its name
/// suggests, as `tax_abatement` and `write_offs` are.
fn is_ambiguous(name: &str) -> bool {
    if is_deduction(name) {
        has_word(name, &["tax", "insurance", "fee", "fees", "parking", "reimbursement"])
            && !has_word(name, &["less", "vacancy"])
    } else {
        let words = ["credit", "credits", "offs", "down", "collection", "refunds", "adjustments"];
        has_word(name, &words) || is_reserve(name)
    }
}

fn is_reserve(name: &str) -> bool {
    has_word(name, &["reserve", "reserves"])
}

/// Costs that a statement may list, though they are not costs of operating.
fn is_capital(name: &str) -> bool {
    let words = ["capital", "capex", "ti", "lc", "improvements", "commissions", "depreciation"];
    has_word(name, &words)
        || has_word(name, &["amortization", "interest", "mortgage"])
        || name.contains("debt_service")
}

/// An operating statement.
pub(super) fn statement(scope: Scope<'_, '_>) {
    let own = scope.own;
    let (egi, opex, noi) = (own.amount(EGI), own.amount(OPEX), own.amount(NOI));
    for spellings in [
        "income.effective_gross_income|effective_gross_income",
        "expenses.total_operating_expenses|total_operating_expenses",
        NOI,
    ] {
        alike(own, spellings, Precision::Amount);
    }
    let earned = income(scope, egi);
    let (reserves, spent) = expenses(scope, egi, opex);
    let ways = [
        ("income less expenses", egi.less(opex)),
        ("the same after reserves", egi.less(opex).less(reserves)),
        ("the same before reserves", egi.less(opex) + reserves.magnitude()),
    ];
    noi.fits(&NET_INCOME, Firm, &ways);
    if !egi.is_present() || !opex.is_present() {
        let net = |cost| ("income less expenses, from their lines,", egi.or(earned).less(cost));
        let ways: Vec<_> = spent.iter().map(|way| net(opex.or(way.1))).collect();
        // Expenses that are not listed can only lower NOI.
        let is_above = ways.iter().all(|way| !way.1.is_present() || noi.exceeds(way.1));
        noi.fits(&NET_INCOME, Firm.when(egi.is_present(), Usual).when(is_above, Hint), &ways);
    }
    let over_income = [
        ("expense_ratio", "expenses over income", opex.magnitude()),
        ("expenses.expense_ratio", "expenses over income", opex.magnitude()),
        ("noi_margin", "NOI over income", noi),
        ("gop_margin", "gross operating profit over income", own.amount("gross_operating_profit")),
        ("labor_ratio", "labor over income", own.amount("total_labor_expense")),
        ("care_revenue_ratio", "care revenue over income", own.amount("income.care_revenue")),
    ];
    for (field, label, amount) in over_income {
        own.ratio(field).equals(&RATIO, label, amount / egi);
    }
    let (gross, carry) = (own.amount(GPR), own.amount("annual_carry_cost"));
    let amounts = [
        ("noi", noi),
        ("expense", opex),
        ("revenue", egi),
        ("revenue", gross),
        ("egi", egi),
        ("carry_cost", carry),
    ];
    for part in [own, own.get("income"), own.get("expenses")] {
        per_size(scope, part, &amounts);
    }
    for (_, line) in own.get("income").members().chain(own.get("expenses").members()) {
        if line.value.is_some_and(|value| value.is_object()) {
            per_size(scope, line, &[("", line.figure(Precision::Amount))]);
        }
    }
}

/// Foots the income, and gives the net of its lines unless they are plainly an extract.
fn income<'a>(scope: Scope<'_, 'a>, egi: Expr<'a>) -> Expr<'a> {
    let (list, ledger) = (scope.own.get("income"), scope.own.ledger);
    let lines = Lines::read(list, egi, Precision::Amount, &INCOME, &[]);
    let signed =
        |(name, it): Term<'a>| (name, if is_deduction(name) { -it.magnitude() } else { it });
    let terms: Vec<_> = lines.iter().map(signed).collect();
    let net = |counts: &dyn Fn(&str) -> bool| {
        ledger.sum(terms.iter().filter(|term| counts(term.0)).map(|term| term.1))
    };
    let usual = net(&|_| true);
    let (vacancy, to_lease) = (list.amount(VACANCY), list.amount(LOSS_TO_LEASE));
    let is_negative = |amount: Expr<'a>| amount.number().is_some_and(|number| number < 0.0);
    let but_to_lease = net(&|name| !name.contains("to_lease")).only_if(to_lease.is_present());
    let is_gain = is_negative(to_lease) != is_negative(vacancy);
    let ways = [
        ("the sum of the lines", usual),
        ("a gain to lease", (but_to_lease + to_lease.magnitude()).only_if(is_gain)),
        ("loss to lease as a memo", but_to_lease),
        ("counting subtotals as lines", usual + lines.subtotals()),
    ];
    // Unlike expenses, a partial list of income can miss its total on either side.
    let additions = lines.iter().filter(|line| !is_deduction(line.0)).count();
    let force = match (additions, lines.has(is_deduction)) {
        (2.., true) if lines.has(|name| name == "other_income") => Conventional,
        // A hotel's revenue is what was sold, with nothing to deduct.
        (_, false) if lines.has(|name| name == "rooms_revenue") => lines.force(egi, 3),
        (1.., true) | (3.., false) => Usual,
        _ => Hint,
    };
    let may_turn = |(name, _): Term<'a>| is_ambiguous(name) && !is_negative(list.amount(name));
    egi.fits(&INCOME, force, &[&ways[..], &[reread(egi, &ways, &terms, may_turn)]].concat());

    let gross = scope.own.amount(GPR).or(list.amount("base_rent"));
    let bases = [
        ("the loss over potential rent", gross),
        ("after loss to lease", gross.less(to_lease)),
        (
            "after loss to lease and concessions",
            gross.less_any(to_lease).less(list.amount(CONCESSIONS)),
        ),
        ("with recoveries", gross + list.amount("expense_reimbursements")),
        ("on all income", lines.sum_without(is_deduction)),
    ];
    let rate = list.yield_("vacancy_credit_loss.rate_applied").or(list.ratio("vacancy_pct"));
    if rate.is_present() {
        rate.fits(
            &RATIO,
            Conventional,
            &bases.map(|(label, base)| (label, vacancy.magnitude() / base)),
        );
    }
    usual.only_if(force != Hint)
}

/// Foots the expenses, and gives the reserves among them and the ways to add them up.
fn expenses<'a>(scope: Scope<'_, 'a>, egi: Expr<'a>, opex: Expr<'a>) -> (Expr<'a>, Vec<Way<'a>>) {
    let list = scope.own.get("expenses");
    let lines = Lines::read(list, opex, Precision::Amount, &EXPENSES, &[]);
    let both = lines.has(is_reserve) && lines.has(is_capital);
    let sums = [
        ("the sum of the lines", lines.sum()),
        ("capital items below the line", lines.sum_without(is_capital)),
        ("reserves below the line", lines.sum_without(is_reserve)),
        (
            "reserves and capital below the line",
            lines.sum_without(|name| is_reserve(name) || is_capital(name)).only_if(both),
        ),
        ("counting subtotals as lines", lines.sum() + lines.subtotals()),
    ];
    let signs_differ = (sums[0].1 * opex).number().is_some_and(|product| product < 0.0);
    let ways = sums.map(|(label, sum)| (label, if signs_differ { -sum } else { sum }));
    // Where some lines may be below the line, a shortfall may be another choice of them.
    let has_choice = lines.has(is_reserve) || lines.has(is_capital);
    let force = match lines.force(opex, 6) {
        Partial(shortfall) if has_choice => Partial(shortfall.min(Some(Severity::Warning))),
        force => force,
    };
    let terms: Vec<_> =
        lines.iter().map(|(name, it)| (name, if signs_differ { -it } else { it })).collect();
    let may_turn = |(name, it): Term<'a>| is_credit(name) && (it * opex).number() > Some(0.0);
    opex.fits(&EXPENSES, force, &[&ways[..], &[reread(opex, &ways, &terms, may_turn)]].concat());
    // Without a total, nothing shows that a line is a credit or a subtotal.
    let is_plain = !lines
        .has(|name| is_credit(name) || has_word(name, &["expenses"]) && name != "other_expenses");
    let spent = ways.map(|(label, sum)| (label, sum.only_if(is_plain))).to_vec();

    let fee = list.get("management_fees|management_fee");
    let (amount, gross) = (fee.figure(Precision::Amount).magnitude(), scope.own.amount(GPR));
    let base = fee.text("applied_to");
    let ways = [
        ("the fee over effective income", (amount / egi).only_if(base != Some("gpr"))),
        ("the fee over potential rent", (amount / gross).only_if(base != Some("egi"))),
    ];
    fee.yield_("rate_pct").fits(&RATIO, Firm, &ways);
    list.yield_("management_fee_pct_egi").equals(
        &RATIO,
        "the fee over effective income",
        amount / egi,
    );
    let (premium, values) = (list.amount("insurance"), super::valuation::values(scope));
    let ways = values.map(|value| ("the premium over the value", premium / value));
    list.rate("insurance.pct_of_estimated_value").fits(&RATIO, Usual, &ways);
    (lines.sum_of(is_reserve), spent)
}

/// The underwritten model: a statement, and its ties to the T-12 and the rent roll.
pub(super) fn model(scope: Scope<'_, '_>) {
    statement(scope);
    let own = scope.own;
    let (noi, actual) = (own.amount(NOI), scope.trailing().amount(NOI));
    let quoted = own.amount("vs_t12_noi");
    quoted.fits(
        &REPEATED,
        Firm,
        &[("the T-12's NOI", actual), ("the change from it", noi - actual)],
    );
    let actual = actual.or(quoted);
    let change = (noi - actual) / actual.magnitude();
    own.ratio("vs_t12_variance_pct").equals(&RATIO, "the change from the T-12's NOI", change);

    let roll = scope.peer("rent_roll");
    let ways = [
        (
            "the rent roll's potential rent",
            roll.amount("gross_potential_rent_annual|gross_potential_rent"),
        ),
        ("its rent in place", roll.amount("in_place_rent_annual")),
    ];
    // A model may start from the roll and then add growth or a renovation premium.
    own.amount(GPR).fits(&REPEATED, Hint, &ways);
    projections(own);
}

fn projections(model: Part<'_>) {
    for (name, year) in model.get("projections").members() {
        let (egi, opex) = (year.amount("projected_egi"), year.amount("projected_opex"));
        year.amount("projected_noi").equals(&NET_INCOME, "income less expenses", egi.less(opex));
        let columns = [(egi, EGI, "revenue_growth_rate"), (opex, OPEX, "expense_growth_rate")];
        for (projected, base, rate) in columns.into_iter().filter(|_| name == "year_1") {
            let (base, rate) = (model.amount(base), year.rate(rate));
            let ways = [
                ("a year's growth", base.grown(rate)),
                ("no growth yet", base.only_if(rate.is_present())),
            ];
            projected.fits(&PROJECTION, Usual, &ways);
        }
    }
}

/// The uses of a mixed-use property. Their sum is the standard's CC-12.
pub(super) fn components(scope: Scope<'_, '_>) {
    for (_, component) in scope.own.members() {
        let net = component.amount(EGI).less(component.amount(OPEX));
        component.amount(NOI).equals(&NET_INCOME, "income less expenses", net);
    }
}
