//! `rent-roll-v1`: an abstract as a tenant of Format 4.3. Nothing is calculated or chosen.

use std::collections::BTreeMap;

use serde::Serialize;
use uwmd_meta::admit::Expect;
use uwmd_parse::Value;

use super::{EXECUTED, LeaseAbstract};
use crate::Absence;

/// Each term that a row has a field for, that field, and its type.
const FIELDS: &[(&str, &str, Expect)] = &[
    ("lease_context.suite", "suite", Expect::NonBlankText),
    ("lease_context.nra_sqft", "nra_sqft", Expect::NonNegative),
    ("lease_term.commencement", "lease_commencement", Expect::Date),
    ("lease_term.expiration", "lease_expiration", Expect::Date),
    ("lease_economics.base_rent_annual", "base_rent_annual", Expect::NonNegative),
    ("lease_economics.base_rent_per_sqft", "base_rent_per_sqft", Expect::NonNegative),
];

/// A rent roll's row, and every term that is not in it.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Row<'a> {
    /// The row's fields by name. Only an executed lease has a row.
    #[serde(rename = "row")]
    pub fields: Option<BTreeMap<&'static str, Value<'a>>>,
    /// The terms that have no value, or no field.
    pub omitted: Vec<LeftOut>,
    /// The terms that a person must settle.
    pub conflicts: Vec<LeftOut>,
}

/// A term that is not in a [`Row`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct LeftOut {
    /// Its group and name.
    pub term: String,
    /// Why, in words.
    pub reason: String,
}

impl<'a> LeaseAbstract<'a> {
    /// The terms that are beyond doubt, as a row for `rent_roll.tenants`.
    pub fn rent_roll_row(&self) -> Row<'a> {
        let mut row = Row::default();
        let left_out = |term: &str, reason| LeftOut { term: term.to_owned(), reason };
        if self.kind != EXECUTED {
            let reason = format!("it is `{}`, and only an executed lease has a row", self.kind);
            row.omitted.push(left_out("artifact_kind", reason));
            return row;
        }
        let fields = row.fields.insert([("tenant_name", self.tenant)].into());
        for (name, term) in self.terms() {
            let (list, reason) = match (term.value(), FIELDS.iter().find(|it| it.0 == name)) {
                (Some(value), Some(&(_, field, expect))) if expect.holds(value) => {
                    fields.insert(field, value);
                    continue;
                }
                (Some(value), Some((.., expect))) => {
                    (&mut row.conflicts, format!("it is {value}, and a row needs {expect}"))
                }
                (Some(_), None) => (&mut row.omitted, "a row has no field for it".to_owned()),
                (None, _) => {
                    let absence = term.absence();
                    let is_open = absence == Some(Absence::Ambiguous);
                    let list = if is_open { &mut row.conflicts } else { &mut row.omitted };
                    (list, format!("its status is {}", absence.map_or("", Absence::id)))
                }
            };
            list.push(left_out(name, reason));
        }
        row
    }
}
