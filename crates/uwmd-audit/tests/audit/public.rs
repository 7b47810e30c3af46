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
fn parkview_overstates_its_irr() {
    let Some(found) = example("1.1", "Parkview-Apts-Glendale-AZ") else { return };
    let irr = found.iter().find(|it| it.field() == Some("returns.levered_irr")).unwrap();
    assert!(crate::is_error(irr));
    assert_eq!(recomputed(irr), Some(0.0617));
}
