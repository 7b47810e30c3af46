//! Every figure of a claim, once, whether or not anything can check it (RFC 0092 6a).

use std::collections::HashMap;

use uwmd_parse::Value;

use super::MEMBER;
use super::address::{Place, Snapshot, steps};
use super::claim::{Claim, Origin};
use crate::values::RESERVED;

const UNCLASSIFIED: &str = "unclassified";
const FAMILIES: [&str; 18] = [
    "growth",
    "revenue",
    "expenses",
    "noi",
    "ncf",
    "debt_service",
    "interest_principal",
    "balance_balloon",
    "dscr",
    "debt_yield",
    "ltv",
    "exit",
    "equity_sale_proceeds",
    "cash_flows",
    "irr",
    "equity_multiple",
    "cash_on_cash",
    "npv",
];

/// One place, with all that the claim says of it.
pub(super) struct Row<'a> {
    pub(super) place: Place<'a>,
    /// Where to show it: at the figure, or at its first declaration if there is none.
    pub(super) shown: Value<'a>,
    pub(super) origins: Vec<String>,
    family: Option<&'a str>,
    /// A family that differs from the first.
    pub(super) other_family: Option<Value<'a>>,
    /// Whether its home, a relationship or a row makes it a result.
    pub(super) is_computed: bool,
    /// `input` or `assumption`, if a row calls it so.
    label: Option<&'static str>,
    /// Its relationships, as positions in the report.
    pub(super) relationships: Vec<usize>,
}

impl Row<'_> {
    pub(super) fn family(&self) -> &'static str {
        let known = FAMILIES.iter().find(|&&family| self.family == Some(family));
        known.filter(|_| self.other_family.is_none()).unwrap_or(&UNCLASSIFIED)
    }

    /// `input` or `assumption` for a row that is only that. No label makes a result an input.
    pub(super) fn input_kind(&self) -> Option<&'static str> {
        self.label.filter(|_| !self.is_computed)
    }
}

#[derive(Default)]
pub(super) struct Inventory<'a> {
    rows: Vec<Row<'a>>,
    positions: HashMap<String, usize>,
}

impl<'a> Inventory<'a> {
    /// The numbers of the claim's own block, and its rows.
    pub(super) fn of(claim: &Claim<'a>, snapshot: &mut Snapshot<'a>) -> Self {
        let mut inventory = Self::default();
        let own = steps(claim.block.content()).filter(|(name, _)| !is_reserved(name));
        let mut pending: Vec<_> = own.map(|(name, value)| (format!("/{name}"), value)).collect();
        while let Some((pointer, value)) = pending.pop() {
            pending.extend(steps(value).map(|(step, child)| (format!("{pointer}/{step}"), child)));
            if value.as_f64().is_some() {
                let place = snapshot.within(claim.block, pointer.as_str());
                inventory.add(&place, &Origin { pointer, value }, snapshot);
            }
        }
        for (origin, address) in &claim.rows {
            let row = inventory.add(&snapshot.resolve(address.clone()), origin, snapshot);
            if let Some(family) = origin.value.get("family").filter(|it| it.as_str().is_some()) {
                row.family = row.family.or(family.as_str());
                row.other_family =
                    row.other_family.or((row.family != family.as_str()).then_some(family));
            }
            match origin.value.str_at("kind") {
                Some("computed") => row.is_computed = true,
                Some("input") => row.label = Some("input"),
                Some("assumption") => row.label = row.label.or(Some("assumption")),
                _ => {}
            }
        }
        inventory
    }

    /// The row of `place`, which `origin` now names too.
    pub(super) fn add(
        &mut self,
        place: &Place<'a>,
        origin: &Origin<'a>,
        snapshot: &Snapshot<'a>,
    ) -> &mut Row<'a> {
        let position = *self.positions.entry(place.id.clone()).or_insert(self.rows.len());
        if position == self.rows.len() {
            self.rows.push(Row {
                place: place.clone(),
                shown: place.value.unwrap_or(origin.value),
                origins: Vec::new(),
                family: None,
                other_family: None,
                is_computed: snapshot.is_result(&place.address),
                label: None,
                relationships: Vec::new(),
            });
        }
        let row = &mut self.rows[position];
        if row.origins.last() != Some(&origin.pointer) {
            row.origins.push(origin.pointer.clone());
        }
        row
    }

    /// The assertions and the inputs, each in the file's order, and then what the file lacks in
    /// the order declared.
    pub(super) fn classified(mut self) -> (Vec<Row<'a>>, Vec<Row<'a>>) {
        self.rows
            .sort_by_key(|row| row.place.value.map_or(usize::MAX, |it| it.span().range().start));
        self.rows.into_iter().partition(|row| row.input_kind().is_none())
    }
}

fn is_reserved(name: &str) -> bool {
    name == MEMBER || RESERVED.contains(&name)
}
