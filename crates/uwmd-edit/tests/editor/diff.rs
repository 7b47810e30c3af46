//! Comparing two deals.

use serde_json::json;
use uwmd_edit::Diff;

use crate::{block, deal, manual};

#[test]
fn absent_null_and_spelling_are_told_apart_and_layout_is_not() {
    let old = r#""same": { "a": 1, "b": "\u0041" }, "gone": null, "rate": 0.05, "rows": [1, 2, 4]"#;
    let new = r#""same": {"b":"A","a":1}, "rate": 0.050, "rows": [1, 2, 3, 4], "new": null"#;
    let before = deal("city: Mesa\n", &manual("dcf", old));
    let body = block("dcf", r#""source": "system/x""#, new) + &manual("x_memo", r#""n": 1"#);
    let after = deal("city: \"Mesa\"\n", &body);
    let diff = Diff::between(&before, &after);
    let rows = diff.fields.iter().map(|change| {
        (change.section, change.path.as_str(), change.before.is_some(), change.after.is_some())
    });
    let expected = [
        ("dcf", "gone", true, false),
        ("dcf", "rate", true, true),
        ("dcf", "rows[2]", false, true),
        ("dcf", "new", false, true),
        ("x_memo", "", false, true),
    ];
    assert_eq!(rows.collect::<Vec<_>>(), expected);
}

#[test]
fn only_the_metrics_that_move_are_listed() {
    let of = |service: &str| {
        let debt = format!(r#""loan_amount": 5000, "annual_debt_service": {service}"#);
        let income = manual("noi_model", r#""net_operating_income": 600"#);
        deal("asset_class: office\n", &(income + &manual("debt_structure", &debt)))
    };
    let (before, after) = (of("null"), of("480"));
    let expected = json!({
        "fields": [{ "section": "debt_structure", "variant": null, "path": "annual_debt_service",
                     "before": null, "after": 480 }],
        "metrics": [{ "id": "dscr", "label": "DSCR", "unit": "x", "before": null, "after": 1.25 }],
    });
    assert_eq!(json!(Diff::between(&before, &after)), expected);
}

#[test]
fn a_long_name_is_not_copied_for_each_item_under_it() {
    let (name, zeros) = ("k".repeat(1 << 20), "0,".repeat(300_000));
    let of = |last| {
        deal("", &manual("x_a", &format!(r#""{name}": [{zeros}{{"a": {last}}}], "z": {last}"#)))
    };
    let (before, after) = (of(1), of(2));
    let paths: Vec<_> =
        Diff::between(&before, &after).fields.into_iter().map(|it| it.path).collect();
    assert!(paths == [name + "[300000].a", "z".to_owned()]);
}
