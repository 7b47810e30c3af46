//! Media types and `Accept` values (Protocol I.5).

use uwmd_exchange::convert::Fidelity;
use uwmd_exchange::convert::Representation::{self, CsvBundle, Deal, Json, Lite, Xml};

#[test]
fn the_most_specific_range_gives_a_form_its_quality() {
    for (accept, minimum, expected) in [
        ("", Fidelity::View, Some(Deal)),
        ("application/*", Fidelity::View, Some(Json)),
        ("application/*, application/vnd.uwmd.document+json;q=0", Fidelity::View, Some(Xml)),
        ("*/*;q=0.1, Application/VND.uwmd.csv-bundle+zip; Q=0.2", Fidelity::View, Some(CsvBundle)),
        ("*/*, text/*;q=0.9", Fidelity::View, Some(Json)),
        ("text/vnd.uwmd.lite+markdown, application/*;q=0.1", Fidelity::View, Some(Lite)),
        ("text/vnd.uwmd.lite+markdown, application/*;q=0.1", Fidelity::Model, Some(Json)),
        ("application/*", Fidelity::Source, None),
        ("application/json, application/*+json, application/xml", Fidelity::View, None),
        ("*/*;q=0", Fidelity::View, None),
        ("*/*;q=1.5", Fidelity::View, None),
    ] {
        assert_eq!(Deal.negotiate(accept, minimum).ok(), expected, "{accept}");
    }
}

#[test]
fn a_content_type_names_one_form_in_utf_8() {
    let form = |content_type| Representation::from_content_type(content_type).ok();
    assert_eq!(form("application/vnd.uwmd.document+xml; charset=\"UTF-8\""), Some(Xml));
    assert_eq!(form("application/vnd.uwmd.document+xml; charset=utf-16"), None);
    assert_eq!(form("application/*"), None);
}
