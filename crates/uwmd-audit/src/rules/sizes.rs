//! Figures per unit of size, such as `noi_per_sqft`, whatever the asset class.

use super::RATIO;
use crate::engine::{Expr, Force, Part, Precision};
use crate::scope::Scope;

const AREAS: &[&str] =
    &["total_nra_sqft", "rentable_square_feet", "gross_leasable_area", "net_rentable_square_feet"];

/// What follows `per_` in a name, and the fields of `property` that it may mean (Format 4.1).
fn sizes(unit: &str) -> &'static [&'static str] {
    match unit {
        "unit" => &["total_units", "rentable_units", "keys", "total_sites"],
        "sqft" | "sf" | "nrsf" | "rsf" => AREAS,
        "key" | "room" => &["keys"],
        "bed" => &["total_beds"],
        "site" | "pad" => &["total_sites"],
        "acre" => &["gross_acres", "land_area_acres"],
        "usable_acre" => &["usable_acres"],
        "buildable_unit" => &["entitled_units"],
        _ => &[],
    }
}

/// Checks each member of `part` that is named `<stem>_per_<size>`, against the amounts that
/// `amounts` lists under that stem. The stem of a bare `per_unit` is empty.
pub(super) fn per_size<'a>(scope: Scope<'_, 'a>, part: Part<'a>, amounts: &[(&str, Expr<'a>)]) {
    for (name, member) in part.members() {
        let Some((stem, unit)) =
            name.split_once("_per_").or(name.strip_prefix("per_").map(|unit| ("", unit)))
        else {
            continue;
        };
        let monthly = unit.strip_suffix("_monthly");
        let unit = monthly.or(unit.strip_suffix("_annually")).unwrap_or(unit);
        let property = scope.peer("property");
        let amounts = amounts.iter().filter(|amount| amount.0 == stem);
        let quotients = amounts.flat_map(|&(_, amount)| {
            sizes(unit).iter().map(move |size| amount / size_of(property, size))
        });
        let label = "the amount over the property's size";
        let ways: Vec<_> =
            quotients.map(|it| (label, if monthly.is_some() { it / 12.0 } else { it })).collect();
        member.figure(Precision::Amount).fits(&RATIO, Force::Firm, &ways);
    }
}

/// An area may be rounded; a count of units is not.
fn size_of<'a>(property: Part<'a>, field: &str) -> Expr<'a> {
    let is_area = AREAS.contains(&field) || field.ends_with("acres");
    if is_area { property.exact(field) } else { property.count(field) }
}
