//! Value against NOI and cap rate (Format 4.6).

use uwmd_parse::Rule;

use super::debt::Metrics;
use super::sizes::per_size;
use super::{RATIO, REPEATED};
use crate::engine::Force::{Firm, Hint, Usual};
use crate::engine::{Expr, Way};
use crate::scope::{EGI, GPR, NOI, Scope};

pub(super) const VALUE: Rule = Rule::error("AUD-19", "Audit")
    .checks("A value is its NOI over its cap rate, and the value used for LTV is the one named.")
    .why("A value that the income does not support understates leverage.")
    .mend("Recompute the value, or correct the NOI or the cap rate beside it.");

/// The values that a deal states for its property.
pub(super) fn values<'a>(scope: Scope<'_, 'a>) -> [Expr<'a>; 5] {
    let valuation = scope.peer("valuation");
    [
        scope.price(),
        valuation.estimate("underwritten_value"),
        valuation.estimate("appraised_value"),
        valuation.estimate("income_approach.indicated_value"),
        valuation.estimate("stabilized_value_estimate"),
    ]
}

/// The ways to a going-in cap rate on `price`.
pub(super) fn cap_rates<'a>(scope: Scope<'_, 'a>, price: Expr<'a>) -> [Way<'a>; 2] {
    [
        ("NOI over the price", scope.noi() / price),
        ("the T-12's NOI over it", scope.trailing().amount(NOI) / price),
    ]
}

pub(super) fn check(scope: Scope<'_, '_>) {
    let (own, approach) = (scope.own, scope.own.get("income_approach"));
    let (price, appraised) = (own.exact("purchase_price"), own.estimate("appraised_value"));
    let (used, indicated) = (approach.amount("noi_used"), approach.estimate("indicated_value"));
    let source = match approach.text("noi_source") {
        Some("underwritten") => ("the model's NOI", scope.noi()),
        Some("t12") => ("the T-12's NOI", scope.trailing().amount(NOI)),
        _ => ("", own.ledger.absent()),
    };
    used.equals(&REPEATED, source.0, source.1);
    let capitalized = used.or(source.1).or(scope.noi()) / approach.rate("cap_rate_applied");
    let force = Firm.when(used.or(source.1).is_present(), Usual);
    indicated.fits(&VALUE, force, &[("NOI over the cap rate", capitalized)]);
    own.yield_("going_in_cap_rate").fits(&RATIO, Firm, &cap_rates(scope, price));
    let bare = own.yield_("cap_rate");
    if bare.is_present() {
        bare.fits(
            &RATIO,
            Usual,
            &values(scope).map(|value| ("NOI over the value", scope.noi() / value)),
        );
    }

    let concluded = own.estimate("underwritten_value");
    concluded.fits(&VALUE, Hint, &[("the income approach's value", indicated)]);
    let underwritten = concluded.or(indicated);
    let force = Usual.when(concluded.is_present() && indicated.is_present(), Firm);
    for (field, base) in
        [("uw_value_vs_purchase_price_pct", price), ("uw_value_vs_appraised_pct", appraised)]
    {
        own.ratio(field).fits(
            &RATIO,
            force,
            &[("the difference between the two values", underwritten / base - 1.0)],
        );
    }
    let least = |a, b| own.ledger.least([a, b]);
    let ways = match own.text("value_used_for_ltv_basis") {
        Some("purchase_price") => vec![("the price", price)],
        Some("appraised") => vec![("the appraised value", appraised)],
        Some("underwritten") => {
            vec![("the underwritten value", concluded), ("the indicated value", indicated)]
        }
        Some("lesser_of") => {
            [least(price, appraised), least(underwritten, appraised), least(price, underwritten)]
                .map(|value| ("the lesser value", value))
                .to_vec()
        }
        _ => Vec::new(),
    };
    own.estimate("value_used_for_ltv").fits(&VALUE, Firm, &ways);

    let (model, roll) = (scope.peer("noi_model"), scope.peer("rent_roll"));
    let rents = [
        ("the price over potential rent", model.amount(GPR)),
        ("the rent roll's potential rent", roll.amount("gross_potential_rent_annual")),
        ("rent in place", roll.amount("in_place_rent_annual")),
        ("the T-12's potential rent", scope.trailing().amount(GPR)),
        ("effective income", model.amount(EGI)),
    ];
    own.multiple("gross_rent_multiplier").fits(
        &RATIO,
        Usual,
        &rents.map(|(label, rent)| (label, price / rent)),
    );
    per_size(scope, own, &[("purchase_price", price), ("price", price), ("noi", scope.noi())]);
    per_size(scope, approach, &[("value", indicated), ("value", capitalized)]);
    Metrics::of_deal(scope).check(own);
}
