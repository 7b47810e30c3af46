//! The closing statement (Format 4.8).

use uwmd_parse::{Rule, Severity};

use super::lines::{Lines, has_word};
use super::rereading::{Term, is_credit, reread};
use super::sizes::per_size;
use super::{RATIO, REPEATED};
use crate::engine::Force::{Firm, Hint, Usual};
use crate::engine::{Expr, Part, Precision, Way};
use crate::scope::{COST, Scope, TOTAL_USES};

pub(super) const CLOSING_LINES: Rule = Rule::error("AUD-13", "Audit")
    .checks("The lines of the sources, of the uses and of the equity add up to their totals.")
    .why("A cost that is listed but not counted is a cost that nobody has funded.")
    .mend("Correct the line or the total, or add the line that is missing.");

pub(super) const BALANCED: Rule = Rule::error("AUD-14", "Audit")
    .checks("Sources equal uses, under any of the spellings of their totals.")
    .why("A gap at closing is cash that someone must find.")
    .mend("Size the equity so that the two totals are equal.");

const SENIOR: [&str; 4] = ["loan_amount", "debt_proceeds", "senior_loan", "senior_debt"];

fn is_equity(name: &str) -> bool {
    has_word(name, &["equity"])
}

/// The sum of the sources whose names pass `counts`.
fn sources_of<'a>(closing: Part<'a>, counts: impl Fn(&str) -> bool) -> Expr<'a> {
    let lines = closing.get("sources").members();
    let lines = lines
        .filter(|(name, _)| super::is_line(name) && !has_word(name, &["total"]) && counts(name));
    closing.ledger.sum(lines.map(|line| line.1.figure(Precision::Exact)))
}

/// All of the debt among the sources.
pub(super) fn debt(closing: Part<'_>) -> Expr<'_> {
    sources_of(closing, |name| has_word(name, &["loan", "debt", "financing", "note", "mezzanine"]))
}

/// The figures that people call the equity, from the lines of the sources.
pub(super) fn equity_lines(closing: Part<'_>) -> [Way<'_>; 4] {
    let is_common =
        |name: &str| is_equity(name) && !has_word(name, &["preferred", "pref", "credit"]);
    let all = sources_of(closing, is_equity);
    [
        ("the equity among the sources", all),
        ("the common equity", sources_of(closing, is_common)),
        (
            "all but tax-credit equity",
            sources_of(closing, |name| is_equity(name) && !name.contains("credit")),
        ),
        (
            "the sources less the debt",
            (closing.exact("sources.total|total_sources") - debt(closing))
                .only_if(all.is_present()),
        ),
    ]
}

pub(super) fn check(scope: Scope<'_, '_>) {
    let own = scope.own;
    let (sources, uses) = (own.exact("total_sources|sources.total"), own.exact(TOTAL_USES));
    own.exact("total_sources").equals(&REPEATED, "`sources.total`", own.exact("sources.total"));
    own.exact("total_uses").equals(&REPEATED, "`uses.total`", own.exact("uses.total"));
    sources.equals(&BALANCED, "the total of the uses", uses);
    own.exact("total_project_cost").fits(
        &BALANCED,
        Usual,
        &[("the total of the uses", uses.or(sources))],
    );
    if let Some(flag) =
        own.get("sources_uses_balanced").value.filter(|flag| flag.as_bool() == Some(false))
    {
        own.ledger.claim(!sources.agrees_with(uses), &[], || {
            let message =
                "the sources and uses are said not to balance, but their totals are equal";
            BALANCED.finding(message).at(flag).with_severity(Severity::Warning)
        });
    }

    // The senior loan is one source, under however many of its names it is stated.
    let list = own.get("sources");
    let senior: Vec<_> = SENIOR.into_iter().filter(|name| list.get(name).is_present()).collect();
    for name in &senior {
        list.exact(name).equals(&REPEATED, "the loan", scope.closing_loan().exact("loan_amount"));
    }
    own.exact("uses.purchase_price").equals(
        &REPEATED,
        "the valuation's price",
        scope.peer("valuation").exact("purchase_price"),
    );
    let total = own.exact("sources.total|total_sources").or(uses);
    let lines =
        Lines::read(list, total, Precision::Exact, &CLOSING_LINES, senior.get(1..).unwrap_or(&[]));
    let ways = [
        ("the sum of the sources", lines.sum()),
        ("counting subtotals as lines", lines.sum() + lines.subtotals()),
    ];
    foot(total, &lines, &ways, |name| has_word(name, &["less"]));

    let spent = foot_uses(scope, uses.or(sources));
    if !total.is_present()
        && let Some((name, equity)) = lines.iter().find(|line| is_equity(line.0))
    {
        let others = lines.sum_of(|other| other != name);
        let ways = spent.map(|(_, spent)| ("the uses less the other sources", spent - others));
        equity.fits(&BALANCED, Usual, &ways);
    }
    equity(scope);
    stack(scope, total);
}

fn foot<'a>(total: Expr<'a>, lines: &Lines<'a>, ways: &[Way<'a>], is_credit: fn(&str) -> bool) {
    let may_turn = |(name, amount): Term<'a>| is_credit(name) && amount.number() > Some(0.0);
    let other = reread(total, ways, &lines.iter().collect::<Vec<_>>(), may_turn);
    total.fits(&CLOSING_LINES, lines.force(total, 2), &[ways, &[other]].concat());
}

/// Holds the uses to `total`, and gives the ways to add them. The first is that of Format 4.8.
fn foot_uses<'a>(scope: Scope<'_, 'a>, total: Expr<'a>) -> [Way<'a>; 5] {
    let (list, ledger) = (scope.own.get("uses"), scope.own.ledger);
    let lines =
        Lines::read(list, total, Precision::Exact, &CLOSING_LINES, &["renovation", "escrows"]);
    let works = ledger.sum_any(
        ["renovation", "renovation.budget", "renovation.contingency"].map(|path| list.exact(path)),
    );
    let listed = ledger
        .sum_any([lines.sum(), works, list.exact("escrows")])
        .only_if(lines.sum().is_present());
    let escrows = list.rows("escrows");
    let upfront = |all: bool| {
        let counts = |escrow: &&Part<'a>| {
            all || matches!(escrow.text("name"), Some("interest" | "operating"))
        };
        listed.plus_any(
            ledger.sum_any(escrows.iter().filter(counts).map(|escrow| escrow.exact("upfront"))),
        )
    };
    let loans = scope.book.blocks("debt_structure").take_while(|_| scope.is_chosen);
    let premiums = ledger.sum_any(loans.map(|loan| loan.own.exact("rate_hedge.premium")));
    let premiums = premiums.or(scope.closing_loan().exact("rate_hedge.premium"));
    let has_escrows = !escrows.is_empty();
    let ways = [
        ("the sum of the uses", upfront(false).plus_any(premiums)),
        ("counting every escrow", upfront(true).plus_any(premiums).only_if(has_escrows)),
        ("the hedge's premium among the lines", upfront(false).only_if(premiums.is_present())),
        (
            "every escrow and the premium among the lines",
            upfront(true).only_if(has_escrows && premiums.is_present()),
        ),
        ("counting subtotals as lines", upfront(false).plus_any(premiums) + lines.subtotals()),
    ];
    foot(total, &lines, &ways, is_credit);

    let loan = scope.closing_loan();
    let fee =
        list.amount("closing_costs.loan_origination_fee|loan_origination_fee|origination_fee");
    fee.fits(
        &RATIO,
        Usual,
        &[(
            "the loan at its fee rate",
            loan.exact("loan_amount") * loan.rate("origination_fee_pct"),
        )],
    );
    ways
}

fn equity(scope: Scope<'_, '_>) {
    let (own, metrics) = (scope.own, scope.own.get("equity_metrics"));
    let (stated, cost) = (metrics.exact("equity_total"), own.exact(COST));
    let ways = equity_lines(own);
    stated.fits(&CLOSING_LINES, Firm, &ways);
    let equity = stated.or(ways[0].1);
    let costs = [cost, own.exact(TOTAL_USES)];
    metrics.ratio("equity_pct_of_cost").fits(
        &RATIO,
        Firm,
        &costs.map(|cost| ("equity over the cost", equity / cost)),
    );
    let senior = own.get("sources").exact("loan_amount|debt_proceeds|senior_loan|senior_debt");
    let senior = senior.or(scope.closing_loan().exact("loan_amount"));
    let ways = [senior / cost, senior / costs[1], debt(own) / cost]
        .map(|it| ("the loan over the cost", it));
    metrics.ratio("loan_to_cost").fits(&RATIO, Firm, &ways);
    per_size(scope, metrics, &[("equity", equity)]);
}

/// A capital stack at closing lists the same money as the sources.
fn stack<'a>(scope: Scope<'_, 'a>, total: Expr<'a>) {
    let stack = scope.peer("capital_stack");
    let (tranches, ledger) = (stack.rows("tranches"), stack.ledger);
    let class = |name| {
        let tranches = tranches.iter().filter(|tranche| tranche.text("class") == Some(name));
        ledger.sum(tranches.map(|tranche| tranche.exact("amount")))
    };
    let force = Usual.when(stack.text("point_in_time") == Some("closing"), Hint);
    for name in ["mezzanine_debt", "preferred_equity", "seller_financing"] {
        scope.own.get("sources").exact(name).fits(
            &REPEATED,
            force,
            &[("the capital stack's amount", class(name))],
        );
    }
    let whole = ledger.sum(tranches.iter().map(|tranche| tranche.exact("amount")));
    total.fits(
        &BALANCED,
        force,
        &[("the capital stack", whole.only_if(class("common_equity").is_present()))],
    );
}
