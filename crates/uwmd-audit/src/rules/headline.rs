//! The frontmatter's figures against the sections that own them (Format 2.2).

use uwmd_parse::{AssetClass, Rule, Severity};

use super::debt::Metrics;
use super::{sources_uses, valuation};
use crate::engine::Force::{Firm, Usual};
use crate::engine::{Expr, Way};
use crate::scope::{LEVERED_IRR, Scope};

pub(super) const HEADLINE: Rule = Rule::error("AUD-01", "Audit")
    .checks("Each figure of `quick_metrics` agrees with the section that owns it.")
    .why("Pipelines and summaries show these figures, and many readers see no others.")
    .mend("Copy the figure again from its section.");

pub(super) fn check<'a>(scope: Scope<'_, 'a>) {
    let (quick, debt, closing) =
        (scope.own.get("quick_metrics"), scope.peer("debt_structure"), scope.peer("sources_uses"));
    asset_class(scope);
    if !quick.is_present() {
        return;
    }
    quick.exact("purchase_price").equals(&HEADLINE, "the deal's price", scope.price());
    quick.amount("noi_underwritten").equals(&HEADLINE, "the model's NOI", scope.noi());
    let loans: Vec<_> =
        scope.book.blocks("debt_structure").map(|loan| loan.own.exact("loan_amount")).collect();
    let others = loans.iter().map(|&loan| ("one of the loans", loan));
    let mut ways = vec![
        ("the loan", scope.loan_amount()),
        ("the debt among the sources", sources_uses::debt(closing)),
    ];
    ways.extend(others.chain([("all of the loans", quick.ledger.sum(loans.iter().copied()))]));
    quick.exact("loan_amount").fits(&HEADLINE, Firm, &ways);

    let metrics = Metrics::of_deal(scope);
    // Where no section has the amounts, as in a first screening, the headline has its own.
    let (price, loan) = (quick.exact("purchase_price"), quick.exact("loan_amount"));
    let noi = quick.amount("noi_underwritten");
    let or_own = |ways: &[Way<'a>], own: Way<'a>| {
        if ways.iter().any(|way| way.1.is_present()) { ways.to_vec() } else { vec![own] }
    };
    let dscr = debt.ratio("sizing_metrics.dscr_underwritten|dscr");
    ratio(quick.ratio("dscr"), dscr, &metrics.dscr());
    let ways = or_own(&metrics.ltv(), ("the loan over the price", loan / price));
    ratio(quick.ratio("ltv"), debt.ratio("sizing_metrics.ltv|ltv"), &ways);
    ratio(
        quick.ratio("ltc"),
        closing.ratio("equity_metrics.loan_to_cost").or(debt.ratio("ltc")),
        &metrics.ltc(),
    );
    ratio(
        quick.yield_("debt_yield"),
        debt.yield_("sizing_metrics.debt_yield|debt_yield"),
        &or_own(&metrics.debt_yield(), ("NOI over the loan", noi / loan)),
    );
    let going_in = scope.peer("valuation").yield_("going_in_cap_rate|cap_rate");
    let ways =
        or_own(&valuation::cap_rates(scope, scope.price()), ("NOI over the price", noi / price));
    ratio(quick.yield_("cap_rate"), going_in, &ways);

    let dcf = scope.peer("dcf");
    let (levered, unlevered) = (dcf.ratio(LEVERED_IRR), dcf.ratio("returns.unlevered_irr"));
    let ways = [
        ("the DCF's levered IRR", levered),
        ("its unlevered IRR", unlevered.only_if(levered.is_present())),
    ];
    quick.ratio("irr_projected").fits(&HEADLINE, Firm, &ways);
    let total =
        ("the equity in the sources and uses", closing.exact("equity_metrics.equity_total"));
    let ways = [&[total][..], &sources_uses::equity_lines(closing)].concat();
    quick.amount("equity_required").fits(&HEADLINE, Firm, &ways);
}

/// A headline ratio is right if it copies its section, or if it follows from the amounts: when
/// the section's own figure is wrong, that is reported there.
fn ratio<'a>(stated: Expr<'a>, owner: Expr<'a>, computed: &[Way<'a>]) {
    let ways = [&[("its section's figure", owner)], computed].concat();
    stated.fits(&HEADLINE, Firm.when(owner.is_present(), Usual), &ways);
}

fn asset_class(scope: Scope<'_, '_>) {
    let classes = [scope.own, scope.peer("property")].map(|part| part.get("asset_class").value);
    let [Some(declared), Some(described)] = classes else { return };
    if let (Some(class), Some(other)) = (declared.as_str(), described.as_str())
        && AssetClass::from_id(class).and(AssetClass::from_id(other)).is_some()
        && class != other
    {
        let message =
            format!("the frontmatter's asset class is `{class}`, but the property's is `{other}`");
        let finding = HEADLINE.finding(message).at(declared).with_severity(Severity::Warning);
        scope.own.ledger.report(finding.with_related(described.location(), "the property's class"));
    }
}
