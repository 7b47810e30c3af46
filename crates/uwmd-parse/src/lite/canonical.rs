//! The financial canonical form (Lite 6).

use std::collections::BTreeMap;

use serde::Serialize;

use super::display::Scalar;
use super::field::Field;

/// The name that receipts give a summary's [`CanonicalForm`].
pub const CANONICALIZATION: &str = "uw-lite-financial";
/// The version of the rules that give the [`CanonicalForm`], as receipts state it.
pub const CANONICALIZATION_VERSION: &str = "1.1";

/// The `version` member of the form itself. Canonicalization 1.1 changed how percentages are
/// scaled and no other byte (RFC 0025): with "1.1" here, no published digest would reproduce.
const LAYOUT_VERSION: &str = "1.0";

/// A summary's fields in a fixed order, without labels, prose or the spelling of numbers.
///
/// Serialized as RFC 8785 prescribes, it gives the bytes that a receipt's digest covers. The
/// frontmatter is no part of it.
#[derive(Debug, Serialize)]
pub struct CanonicalForm<'a> {
    canonicalization: &'static str,
    fields: Vec<CanonicalField<'a>>,
    version: &'static str,
}

#[derive(Debug, Serialize)]
struct CanonicalField<'a> {
    attributes: &'a BTreeMap<String, String>,
    path: &'a str,
    period: &'a Option<String>,
    scenario: &'a Option<String>,
    unit: &'a Option<String>,
    value: &'a Scalar,
}

impl<'a> CanonicalForm<'a> {
    pub(super) fn of(fields: &'a [Field]) -> Self {
        let mut sorted: Vec<_> = fields.iter().collect();
        // UTF-16 code units are the order of RFC 8785.
        sorted.sort_by_cached_key(|field| {
            field.identity().map(|part| part.map(|text| text.encode_utf16().collect::<Vec<_>>()))
        });
        let fields = sorted.into_iter().map(|field| {
            let Field { attributes, path, period, scenario, unit, value, .. } = field;
            CanonicalField { attributes, path, period, scenario, unit, value }
        });
        Self {
            canonicalization: CANONICALIZATION,
            fields: fields.collect(),
            version: LAYOUT_VERSION,
        }
    }
}
