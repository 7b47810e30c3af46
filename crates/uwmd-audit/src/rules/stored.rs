//! A stored `validation` block against the deal as it now is (Format 4.17).

use uwmd_parse::{Rule, Severity};

use super::debt::Metrics;
use super::valuation;
use crate::Prior;
use crate::engine::Force::Usual;
use crate::scope::{EGI, LEVERED_IRR, MULTIPLE, OPEX, Scope};

pub(super) const STORED: Rule = Rule::warning("AUD-23", "Audit")
    .checks("A stored `validation` block says what validation of the deal says now.")
    .why("A reader who sees `clean` will not check again, and the standard never reads the block.")
    .mend("Validate the deal again, and store the new result.");

/// The statuses from best to worst, with the spellings that they used to have.
const STATUSES: [(&str, &str); 4] = [
    ("clean", "clean"),
    ("warnings", "warnings_only"),
    ("errors", "errors_present"),
    ("blocking", "blocking"),
];

pub(super) fn check(scope: Scope<'_, '_>, prior: &Prior) {
    status(scope, prior);
    let (metrics, model, dcf) =
        (Metrics::of_deal(scope), scope.peer("noi_model"), scope.peer("dcf"));
    for entry in scope.own.rows("financial_validity") {
        let ways = match entry.text("metric") {
            Some("dscr") => metrics.dscr().to_vec(),
            Some("ltv") => metrics.ltv(),
            Some("ltc") => metrics.ltc().to_vec(),
            Some("debt_yield") => metrics.debt_yield().to_vec(),
            Some("cap_rate") => valuation::cap_rates(scope, scope.price()).to_vec(),
            Some("noi") => vec![("the model's NOI", scope.noi())],
            Some("opex_ratio") => {
                vec![("expenses over income", model.amount(OPEX) / model.amount(EGI))]
            }
            Some("vacancy_rate") => {
                vec![("the model's rate", model.rate("income.vacancy_credit_loss.rate_applied"))]
            }
            Some("rent_growth") => {
                vec![("the DCF's growth", dcf.rate("assumptions.revenue_growth_rate"))]
            }
            Some("irr") => vec![("the DCF's levered IRR", dcf.ratio(LEVERED_IRR))],
            Some("equity_multiple") => vec![("the DCF's multiple", dcf.multiple(MULTIPLE))],
            _ => continue,
        };
        entry.ratio("value").fits(&STORED, Usual, &ways);
    }
}

fn status(scope: Scope<'_, '_>, prior: &Prior) {
    let (Some(worst), Some(place)) = (prior.issues, scope.own.get("overall_status").value) else {
        return;
    };
    let is_named = |&(name, former): &(&str, &str)| {
        place.as_str().is_some_and(|it| it == name || it == former)
    };
    let Some(stored) = STATUSES.iter().position(is_named) else { return };
    let is_blocked = scope.book.frontmatter().own.get("blocking_flags").items().next().is_some();
    let actual = match worst {
        _ if is_blocked => 3,
        Some(Severity::Error) => 2,
        Some(Severity::Warning) => 1,
        _ => 0,
    };
    scope.own.ledger.claim(stored == actual, &[], || {
        let message = format!(
            "the stored status is {place}, but validation now gives \"{}\"",
            STATUSES[actual].0
        );
        // A stricter status may come from an institution's own rules.
        let severity = if stored < actual { Severity::Warning } else { Severity::Info };
        STORED.finding(message).at(place).with_severity(severity)
    });
}
