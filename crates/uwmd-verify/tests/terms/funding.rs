//! Replacement funding (Protocol V.12).

use serde_json::{Value as Json, json};
use uwmd_parse::{Document, Verdict};
use uwmd_verify::{Options, funding};

use crate::{cap, deal, deal_with, faults, findings, with};

/// The two known answers of Protocol V.12.1.
const IN_USD: &str = "sha256:3add19b25a3adb3d8bfa3f02977ecd14a53ead000abc4ad1ae99cd3d39fdf1fa";
const IN_NONE: &str = "sha256:33072bf8b331730e37176a3fb1b1f80cb3fc1c398bed4746fcffc3d5b74ea63a";
const SERIES: &str = "cash_flow_series variant=cap-cash";

/// The rows that those digests commit to.
fn rows() -> Json {
    let row = |date, amount, label| {
        let kind = "debt_service";
        json!({ "date": date, "amount": amount, "kind": kind, "label": label })
    };
    json!({ "series": [
        row("2026-01-01", -400_000, "rate_cap_premium"),
        row("2028-01-01", -360_000, "rate_cap_replacement_purchase"),
    ] })
}

fn funded(funding: Json) -> (&'static str, Json) {
    let terms = json!({ "post_expiration_assumption": "replace", "replacement_funding": funding });
    ("debt_structure", cap(terms))
}

fn bound(changes: Json) -> (&'static str, Json) {
    let reference = json!({ "variant": "cap-cash", "row_index": 1, "binding_digest": IN_NONE });
    funded(json!({ "mode": "outright", "cash_flow_ref": with(reference, changes) }))
}

fn result(deal: &Document) -> Json {
    json!(funding::verify(deal))
}

#[test]
fn the_known_answers_are_reproduced() {
    for (frontmatter, currency, digest) in [
        ("currency_code: USD\n", json!("USD"), IN_USD),
        ("currency_code: null\n", json!(null), IN_NONE),
        ("", json!(null), IN_NONE),
    ] {
        let blocks = [bound(json!({ "binding_digest": digest })), (SERIES, rows())];
        let context = json!({
            "debt_variant": null, "cash_flow_variant": "cap-cash", "row_index": 1,
            "currency_code": currency,
        });
        let expected = json!({
            "state": "verified", "context": context,
            "stated_digest": digest, "computed_digest": digest, "issues": [],
        });
        assert_eq!(result(&deal_with(frontmatter, &blocks)), expected);
    }
}

#[test]
fn a_stale_binding_fails_verification_and_leaves_the_issues_alone() {
    let deal = deal_with("currency_code: USD\n", &[bound(json!({})), (SERIES, rows())]);
    assert_eq!(findings(&deal), []);
    let verification = funding::verify(&deal);
    assert!(uwmd_verify::validation::validate(&deal, &uwmd_verify::Options::new()).is_refused());
    assert_eq!(verification.computed_digest().unwrap().to_string(), IN_USD);

    let json = result(&deal);
    let digests =
        json!({ "context": json["context"], "stated_digest": IN_NONE, "computed_digest": IN_USD });
    let issue = json!({
        "code": "HDG-09", "severity": "error", "section": "debt_structure",
        "field": "rate_hedge.replacement_funding.cash_flow_ref.binding_digest",
        "message": verification.findings()[0].message(),
    });
    let issues = [with(issue, digests.clone())];
    let failed = json!({ "state": "failed", "reason": "stale_binding", "issues": issues });
    assert_eq!(json, with(failed, digests));

    let report = uwmd_verify::verify(&deal, &Options::new().standard_only());
    let stale: Vec<_> = report.findings().filter(|finding| finding.code() == "HDG-09").collect();
    let [stale] = stale[..] else { panic!("{stale:?}") };
    assert!(deal.text()[stale.location().unwrap().span().range()].contains(IN_NONE));
}

#[test]
fn the_digest_covers_every_row_and_nothing_else_in_the_block() {
    let verdict = |series| funding::verify(&deal(&[bound(json!({})), (SERIES, series)])).verdict();
    let unrelated =
        json!({ "label": "Cap", "day_count": "unknown", "stated_metrics": { "xirr": 1 } });
    assert_eq!(verdict(with(rows(), unrelated)), Some(Verdict::Verified));
    for (pointer, value) in [
        ("/series/0/amount", json!(-400_000.001)),
        ("/series/0/date", json!("2026-01-02")),
        ("/series/0/kind", json!(null)),
        ("/series/1/label", json!("Rate_cap_replacement_purchase")),
    ] {
        let mut series = rows();
        *series.pointer_mut(pointer).unwrap() = value;
        assert_eq!(verdict(series), Some(Verdict::Failed), "{pointer}");
    }
}

#[test]
fn a_member_that_is_there_but_wrong_is_hdg_08() {
    for (member, value) in [
        ("row_index", json!(-1)),
        ("row_index", json!(0.5)),
        ("row_index", json!(1u64 << 53)),
        ("row_index", json!(null)),
        ("variant", json!(7)),
        ("binding_digest", json!(&IN_NONE[7..])),
        ("binding_digest", json!(format!("{IN_NONE}\n"))),
    ] {
        let blocks = [bound(json!({ member: value })), (SERIES, rows())];
        let prefix = "rate_hedge.replacement_funding.cash_flow_ref.";
        assert_eq!(faults(&blocks, prefix), [format!("HDG-08 {member}")], "{value}");
        let deal = deal(&blocks);
        assert_eq!(result(&deal)["reason"], "invalid_structure");
        let verification = funding::verify(&deal);
        assert_eq!(verification.structural_findings(), findings(&deal));
        assert_eq!(verification.findings(), []);
    }
}

#[test]
fn malformed_funding_is_no_path_to_a_replacement() {
    for (funding, field) in [
        (json!("outright"), "replacement_funding"),
        (json!({}), "replacement_funding.mode"),
        (json!({ "mode": "cash", "amount": 1 }), "replacement_funding.mode"),
        (json!({ "mode": "outright", "cash_flow_ref": null }), "replacement_funding.cash_flow_ref"),
    ] {
        let expected = ["ESC-04 uses.escrows".to_owned(), format!("HDG-07 {field}")];
        assert_eq!(faults(&[funded(funding)], "rate_hedge."), expected);
    }
}

#[test]
fn a_source_that_cannot_be_selected_comes_before_other_faults() {
    let blocks = [bound(json!({ "variant": "base", "row_index": -1 })), (SERIES, rows())];
    assert_eq!(result(&deal(&blocks))["reason"], "unresolvable_source");

    let primary = || json!({ "_role": "primary", "uses": { "escrows": [] } });
    let blocks = [
        ("debt_structure", cap(json!({ "strike_rate": 4.5 }))),
        ("sources_uses variant=a", primary()),
        ("sources_uses variant=b", primary()),
    ];
    assert_eq!(faults(&blocks, ""), ["HDG-01 rate_hedge.strike_rate", "HDG-08"]);
    assert_eq!(result(&deal(&blocks))["reason"], "unresolvable_source");
}

#[test]
fn an_unselected_loan_refuses_any_hedge_but_a_lone_strike() {
    let among_two_seniors = |hedge| {
        let loan = json!({ "_role": "senior", "rate_type": "floating", "rate_hedge": hedge });
        let escrows = json!([{ "name": "rate_cap_replacement", "monthly": 1 }]);
        let blocks = [
            ("debt_structure variant=a", loan.clone()),
            ("debt_structure variant=b", loan),
            ("sources_uses", json!({ "uses": { "escrows": escrows } })),
        ];
        (faults(&blocks, "").join(", "), result(&deal(&blocks))["reason"].clone())
    };
    let refused = ("HDG-08 rate_hedge".to_owned(), json!("unresolvable_source"));
    assert_eq!(among_two_seniors(json!("rate_cap")), refused);
    assert_eq!(among_two_seniors(json!({ "index": "sofr" })), refused);
    let strike = json!({ "instrument": "rate_cap", "strike_rate": 0.04 });
    let needless = ("ESC-04 uses.escrows[0]".to_owned(), json!("invalid_structure"));
    assert_eq!(among_two_seniors(strike), needless);
}

#[test]
fn faults_that_do_not_bear_on_the_funding_do_not_stop_it() {
    let escrows = ("sources_uses", json!({ "uses": { "escrows": [{ "name": "tax" }] } }));
    let outright = deal(&[bound(json!({})), (SERIES, rows()), escrows.clone()]);
    assert_eq!(funding::verify(&outright).verdict(), Some(Verdict::Verified));
    let unfunded = deal(&[("debt_structure", cap(json!({ "strike_rate": 4.5 }))), escrows]);
    let not_applicable =
        json!({ "state": "not_checked", "reason": "not_applicable", "issues": [] });
    assert_eq!(result(&unfunded), not_applicable);
}
