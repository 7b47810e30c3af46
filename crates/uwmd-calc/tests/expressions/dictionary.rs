use std::collections::BTreeSet;

use uwmd_calc::metrics;
use uwmd_parse::AssetClass;

#[test]
fn each_class_has_its_entries_once_and_they_parse() {
    let counts: Vec<_> = AssetClass::ALL.iter().map(|&class| metrics::of(class).len()).collect();
    assert_eq!(counts, [8, 11, 12, 12, 12, 18, 25, 14, 14, 13, 21, 13]);
    for &class in AssetClass::ALL {
        let ids: BTreeSet<_> = metrics::of(class).map(|metric| metric.id()).collect();
        assert_eq!(ids.len(), metrics::of(class).len(), "{class}");
        assert!(metrics::of(class).all(|metric| metric.expression().is_ok()), "{class}");
    }
}

/// The groups of the dictionary's README.
#[test]
fn the_least_precision_follows_the_unit() {
    for metric in AssetClass::ALL.iter().flat_map(|&class| metrics::of(class)) {
        let id = metric.id();
        let least = match metric.unit() {
            "%" if ["cap_rate", "debt_yield", "cash_on_cash"].contains(&id) => 3,
            "%" | "x" => 2,
            "$" if ["sqft", "psf", "nrsf"].iter().any(|area| id.contains(area)) => 2,
            _ => 0,
        };
        assert_eq!(metric.comparison_places(0), least, "{id}");
        assert_eq!(metric.comparison_places(u32::MAX), metric.round_to(), "{id}");
    }
}

#[test]
fn a_guarded_divisor_is_a_registered_size_of_its_class() {
    const SECONDARY: [(AssetClass, &str); 5] = [
        (AssetClass::Multifamily, "total_nra_sqft"),
        (AssetClass::SelfStorage, "rentable_units"),
        (AssetClass::DataCenter, "rentable_square_feet"),
        (AssetClass::Land, "usable_acres"),
        (AssetClass::Land, "entitled_units"),
    ];
    let mut guarded = 0;
    for &class in AssetClass::ALL {
        for path in metrics::of(class).filter_map(|metric| metric.size_divisor()) {
            guarded += 1;
            match path.strip_prefix("property.") {
                Some(size) if class.primary_size() == Some(size) => {}
                Some(size) => assert!(SECONDARY.contains(&(class, size)), "{path}"),
                None => assert_eq!(class, AssetClass::MixedUse),
            }
        }
    }
    // By class, in the dictionary's entries marked `positive_size_denominator`.
    assert_eq!(guarded, 3 + 3 + 3 + 3 + 4 + 4 + 8 + 4 + 6 + 8 + 4 + 3);
}
