//! The standard's own example deals. Each expected figure was worked out apart from this crate.

use uwmd_parse::Finding;

use crate::{findings_in, summary};

/// The findings on a public example, read as Format 3.0; `None` without the public data.
fn example(corpus: &str, name: &str) -> Option<Vec<Finding>> {
    let root = env!("CARGO_MANIFEST_DIR");
    let path = format!("{root}/../../../shared/corpus-{corpus}/examples/{name}.uwx.md");
    let text = std::fs::read_to_string(&path);
    let text = text.inspect_err(|_| eprintln!("skipped: the public data is not at {path}")).ok()?;
    Some(findings_in(&text.replace("uw_version: \"1.1\"", "uw_version: \"3.0\"")))
}

fn recomputed(finding: &Finding) -> Option<f64> {
    finding.mismatch().map(|sides| sides.recomputed())
}

#[test]
fn the_examples_raise_only_what_is_true_of_them() {
    let faults = [
        ("3.0", "Sonoran-Self-Storage-Peoria-AZ", "AUD-07 error annual_debt_service", 485_670.0),
        (
            "3.0",
            "Roosevelt-Row-MixedUse-Phoenix-AZ",
            "AUD-07 warning annual_debt_service",
            1_921_038.0,
        ),
        ("3.0", "Saguaro-Select-Hotel-Tempe-AZ", "AUD-11 warning adr", 159.09),
        (
            "1.1",
            "Riverside-Office-Phoenix-AZ",
            "AUD-03 error income.effective_gross_income",
            882_050.0,
        ),
    ];
    for (corpus, name, expected, figure) in faults {
        let Some(found) = example(corpus, name) else { return };
        assert_eq!(
            (summary(&found), recomputed(&found[0])),
            (vec![expected.to_owned()], Some(figure))
        );
    }
    let sound = [
        ("3.0", "quickstart"),
        ("3.0", "Desert-Palms-MHC-Apache-Junction-AZ"),
        ("1.1", "Agave-Court-Apts-Scottsdale-AZ"),
        ("1.1", "Cactus-Crossing-Retail-Mesa-AZ"),
        ("1.1", "Ironwood-Logistics-Industrial-Tolleson-AZ"),
        ("1.1", "Mill-Ave-Commons-Student-Tempe-AZ"),
        ("1.1", "Ocotillo-Senior-Living-Chandler-AZ"),
        ("1.1", "Sundance-Ranch-Land-Buckeye-AZ"),
    ];
    for (corpus, name) in sound {
        assert_eq!(example(corpus, name).unwrap_or_default(), [], "{name}");
    }
}

#[test]
fn parkview_overstates_its_irr_among_other_faults() {
    let expected = [
        ("AUD-04 error expenses.total_operating_expenses", Some(243_744.0)),
        ("AUD-06 warning expenses.expense_ratio", Some(0.3714)),
        ("AUD-06 warning noi_margin", Some(0.6286)),
        ("AUD-06 error vs_t12_variance_pct", Some(-0.0375)),
        ("AUD-06 warning gross_rent_multiplier", Some(10.99)),
        ("AUD-10 warning loan_amount", None),
        ("AUD-09 warning balloon_payment_est", Some(4_762_722.0)),
        ("AUD-07 warning annual_debt_service", Some(357_762.0)),
        ("AUD-06 warning sizing_metrics.dscr_inplace", Some(1.1524)),
        ("AUD-10 error sizing_metrics.binding_constraint", None),
        ("AUD-09 warning annual_cash_flows[1].loan_balance_eoy", Some(4_976_650.0)),
        ("AUD-17 error returns.levered_irr", Some(0.0617)),
        ("AUD-17 warning returns.unlevered_irr", Some(0.0604)),
        ("AUD-17 error returns.equity_multiple", Some(1.33)),
        ("AUD-17 warning returns.npv", Some(-86_097.0)),
        ("AUD-18 warning break_even.break_even_occupancy_pct", Some(0.9034)),
        ("AUD-18 warning break_even.break_even_rent_per_unit_monthly", Some(1028.0)),
        ("AUD-23 info overall_status", None),
    ]
    .map(|(line, figure)| (line.to_owned(), figure));
    for name in ["Parkview-Apts-Glendale-AZ", "parkview-after-L6"] {
        let Some(found) = example("1.1", name) else { return };
        let figures = found.iter().map(recomputed);
        assert_eq!(summary(&found).into_iter().zip(figures).collect::<Vec<_>>(), expected);
    }
}
