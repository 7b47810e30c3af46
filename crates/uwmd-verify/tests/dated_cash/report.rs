use uwmd_parse::{Document, Severity, Verdict};
use uwmd_verify::{Check, Options};

use crate::deal;

// A year at 10% on 1,000, then 400 split 75/25, leaves the LP 50 short of its floor of 1,230.
// Each figure in angle brackets is one that must be recomputed.
const SERIES: &str = r#"{
  "series": [{ "date": "2026-01-01", "amount": -1000 }, { "date": "2027-01-01", "amount": 1500 }],
  "stated_metrics": { "total_net": <500>, "moic": <1.5>, "xirr": <0.5>,
    "xnpv": { "rate": 0.25, "value": <200> } }
}"#;
const WATERFALL: &str = r#"{
  "cash_flow_ref": { "variant": "equity" },
  "equity_split": { "lp": 0.8, "gp": 0.2 },
  "tiers": [
    { "type": "return_of_capital" },
    { "type": "preferred_return", "rate": 0.1, "accrual": "simple" },
    { "type": "split", "lp_share": 0.75, "gp_share": 0.25 }
  ],
  "clawback": { "basis": "lp_em_floor", "floor_multiple": 1.5375, "cap": "promote_received" },
  "stated_outcomes": {
    "lp": { "contributions": <800>, "distributions": <1180>, "moic": <1.475>, "xirr": <0.475> },
    "gp": { "contributions": <200>, "distributions": <320>, "moic": <1.6>, "xirr": <0.6> },
    "promote_total": <100>, "profit_total": <500>, "clawback_amount": <50>
  },
  "stated_schedule": [{ "date": "2027-01-01", "by_tier": [
    { "tier": 0, "lp": <800>, "gp": <200> },
    { "tier": 1, "lp": <80>, "gp": <20> },
    { "tier": 2, "lp": <300>, "gp": <100> }
  ] }]
}"#;
const RESERVES: &str = r#"{ "accounts": [{
  "account_id": "capex", "class": "property_reserve", "purpose": "Roofs", "owner": "Elm LLC",
  "currency_code": "USD", "source": { "document": "bank.pdf", "locator": "1" },
  "periods": [{
    "period_id": "may", "start_date": "2026-05-01", "end_date": "2026-05-31",
    "opening_balance": 900, "ending_balance": <650>,
    "source": { "document": "bank.pdf", "locator": "2" },
    "movements": [{ "movement_id": "1", "date": "2026-05-04", "kind": "internal_draw",
      "amount": 250, "counterparty": "Ace", "source": { "document": "bank.pdf", "locator": "3" } }]
  }]
}] }"#;

fn unmarked(body: &str) -> String {
    body.replace(['<', '>'], "")
}

fn checks(deal: &Document) -> Vec<Check> {
    let report = uwmd_verify::verify(deal, &Options::new().standard_only());
    let is_ours = |check: &&Check| {
        ["cash flows", "waterfall", "reserves"].iter().any(|name| check.name().starts_with(name))
    };
    report.checks().iter().filter(is_ours).cloned().collect()
}

fn verdicts(checks: &[Check]) -> Vec<(&str, Option<Verdict>)> {
    checks.iter().map(|check| (check.name(), check.verdict())).collect()
}

/// The three sound blocks, and `body` as a variant of `section` that no order would select.
fn with_variant(section: &str, body: &str) -> Document {
    deal(&[
        ("cash_flow_series variant=equity", &unmarked(SERIES)),
        ("distribution_waterfall", &unmarked(WATERFALL)),
        ("reserve_accounts variant=base", &unmarked(RESERVES)),
        (&format!("{section} variant=other"), &unmarked(body)),
    ])
}

#[test]
fn every_variant_has_its_own_check() {
    let verified = Some(Verdict::Verified);
    assert_eq!(
        verdicts(&checks(&with_variant("distribution_waterfall", WATERFALL))),
        [
            ("cash flows (equity)", verified),
            ("waterfall", verified),
            ("waterfall (other)", verified),
            ("reserves (base)", verified),
        ]
    );
}

#[test]
fn each_changed_figure_is_caught_at_its_place_with_both_figures() {
    for (section, body) in [
        ("cash_flow_series", SERIES),
        ("distribution_waterfall", WATERFALL),
        ("reserve_accounts", RESERVES),
    ] {
        for ((open, _), factor) in body.match_indices('<').flat_map(|at| [(at, 1.05), (at, 10.0)]) {
            let (figure, rest) = body[open + 1..].split_once('>').unwrap();
            let right: f64 = figure.parse().unwrap();
            let wrong = format!("{:.7}", right * factor);
            let checks = checks(&with_variant(section, &format!("{}{wrong}{rest}", &body[..open])));
            let findings: Vec<_> = checks.iter().flat_map(Check::findings).collect();
            let [finding] = findings[..] else { panic!("{section} {wrong}: {findings:?}") };
            let figures = finding.mismatch().unwrap();
            assert_eq!(finding.severity(), Severity::Error);
            assert_eq!(finding.location().unwrap().text(), wrong);
            assert_eq!((figures.stated(), figures.recomputed()), (wrong.parse().unwrap(), right));
            assert!(!finding.related().is_empty());
        }
    }
}

#[test]
fn a_claim_that_is_not_recomputed_is_never_verified() {
    let series = |metrics| SERIES.replace(r#""xirr": <0.5>"#, metrics);
    for (section, body) in [
        ("cash_flow_series", series(r#""irr": 0.9"#)),
        ("cash_flow_series", series(r#""xirr": "50%""#)),
        ("cash_flow_series", SERIES.replace(r#""rate": 0.25, "#, "")),
        ("distribution_waterfall", WATERFALL.replace(r#""equity" }"#, r#""gone" }"#)),
        ("distribution_waterfall", WATERFALL.replace("<80>", r#""80""#)),
        ("reserve_accounts", RESERVES.replace("internal_draw", "fee")),
        (
            "reserve_accounts",
            RESERVES
                .replace("internal_draw", "contribution")
                .replace("900", "1e308")
                .replace("250", "1e308"),
        ),
    ] {
        let checks = checks(&with_variant(section, &body));
        let other = checks.iter().find(|check| check.name().ends_with("(other)")).unwrap();
        assert_eq!(other.verdict(), Some(Verdict::Unverifiable), "{body}");
    }
}

#[test]
fn what_states_no_figure_is_not_called_verified() {
    let up_to =
        |body: &str, member| format!("{} \"_notes\": null }}", body.split(member).next().unwrap());
    let deal = deal(&[
        ("cash_flow_series variant=equity", &up_to(SERIES, "\"stated_metrics")),
        ("distribution_waterfall", &up_to(WATERFALL, "\"stated_outcomes")),
    ]);
    let checks = checks(&deal);
    assert_eq!(verdicts(&checks), [("waterfall", None)]);
    assert_eq!(checks[0].facts(), ["pays the LP 1,180 and the GP 320 (promote 100; clawback 50)"]);
}

#[test]
fn a_term_that_the_arithmetic_leaves_out_is_never_verified() {
    const CAPITAL: &str = r#""type": "return_of_capital""#;
    let rest = r#"{ "type": "split", "lp_share": 0.75, "gp_share": 0.25 }"#;
    let before =
        |body: &str, member, added| body.replacen(member, &format!("{added}, {member}"), 1);
    let waterfall = |member, added| ("distribution_waterfall", before(WATERFALL, member, added));
    let series = |member, added| ("cash_flow_series", before(SERIES, member, added));
    for ((section, body), field) in [
        (waterfall(CAPITAL, r#""fee": 0.02"#), Some("tiers[0].fee")),
        (waterfall(CAPITAL, r#""fee": "2%""#), Some("tiers[0].fee")),
        (waterfall(CAPITAL, r#""until_lp_irr": 0.1"#), Some("tiers[0].until_lp_irr")),
        (waterfall(r#""lp": 0.8"#, r#""co_gp": 0.3"#), Some("equity_split.co_gp")),
        (waterfall(r#""variant""#, r#""scale": 2"#), Some("cash_flow_ref.scale")),
        (waterfall(r#""tiers""#, r#""outcomes": { "promote_total": 1 }"#), Some("outcomes")),
        (waterfall(rest, rest), Some("tiers[3]")),
        (series(r#""series""#, r#""daycount": "actual/360""#), Some("daycount")),
        (series(r#""amount""#, r#""currency": "JPY""#), Some("series[0].currency")),
        (series(r#""rate""#, r#""as_of": "2020-01-01""#), Some("stated_metrics.xnpv.as_of")),
        (series(r#""amount""#, r#""label": 40"#), Some("series[0].label")),
        (series(r#""amount""#, r#""_role": "senior""#), Some("series[0]._role")),
        (series(r#""amount""#, r#""external": true"#), Some("series[0].external")),
        (series(r#""amount""#, r#""label": "Closing""#), None),
        (waterfall(CAPITAL, r#""name": "Capital back", "fee": null"#), None),
    ] {
        let checks = checks(&with_variant(section, &body));
        let other = checks.iter().find(|check| check.name().ends_with("(other)")).unwrap();
        let found: Vec<_> =
            other.findings().iter().map(|f| (f.code().as_str(), f.field())).collect();
        assert_eq!(found, Vec::from_iter(field.map(|_| ("TERMS-02", field))), "{body}");
        let verdict = field.map_or(Verdict::Verified, |_| Verdict::Unverifiable);
        assert_eq!(other.verdict(), Some(verdict), "{body}");
    }
}
