//! Named costs of sale, and the stated net proceeds (Protocol VIII.9.6.5a).

use std::collections::BTreeSet;

use serde::Serialize;
use uwmd_parse::{Figure, Value, quantize};

use super::cell::Cell;
use super::ledger::Ledger;
use super::plan::row_index;
use super::{Reason, Refusal};
use crate::plans::shape::{self, Shaped};

const OTHER: &str = "other";
const UNLEVERED: [&str; 7] = [
    "broker_commission",
    "transfer_tax",
    "title_and_escrow",
    "legal_and_closing",
    "seller_credits",
    "survey_and_diligence",
    OTHER,
];
/// Costs of the debt: known names, so that their refusal can say why.
const LEVERED: [&str; 3] = ["prepayment_penalty", "defeasance", "loan_payoff"];

/// The name that a plan gives a supplemental row.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub(super) struct Deduction {
    row: usize,
    #[serde(flatten)]
    naming: Naming,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
struct Naming {
    name: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<String>,
}

impl Deduction {
    pub(super) fn read(entry: Value<'_>) -> Shaped<Self> {
        let ([row, name], [label]) = shape::members(entry, ["row", "name"], ["label"])?;
        let row = row_index(row)?;
        let name = shape::read(name, "one of the standard's names for a cost of sale", |name| {
            UNLEVERED.into_iter().chain(LEVERED).find(|&known| name.as_str() == Some(known))
        })?;
        let label = label.map(|label| shape::read(label, "text", Value::as_str)).transpose()?;
        Ok(Self { row, naming: Naming { name, label: label.map(str::to_owned) } })
    }
}

impl Naming {
    /// The member at fault, and what is wrong with it.
    fn fault(&self) -> Option<(&'static str, String)> {
        let name = self.name;
        match self.label.as_deref().map(str::trim) {
            _ if LEVERED.contains(&name) => Some((
                "name",
                format!("`{name}` is a cost of the debt, and this stream is unlevered"),
            )),
            None | Some("") if name == OTHER => {
                Some(("label", "`other` needs a label that says what the cost is".into()))
            }
            Some(_) if name != OTHER => {
                Some(("label", format!("`{name}` says what the cost is, so it takes no label")))
            }
            _ => None,
        }
    }
}

/// A named cost of sale, and where it is in the output.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub(super) struct NamedCost {
    output_row_index: usize,
    #[serde(flatten)]
    naming: Naming,
    amount: Figure,
}

/// Holds the names to the rows of the costs of sale, one for one. `placed` gives the output index
/// of each supplemental row.
pub(super) fn name_costs(
    deductions: &[Deduction],
    ledger: &Ledger<'_>,
    placed: &[usize],
) -> Result<Vec<NamedCost>, Refusal> {
    let mut unnamed: BTreeSet<_> = ledger.rows_of(Cell::SALE_COSTS).iter().copied().collect();
    let mut named = Vec::with_capacity(deductions.len());
    for (entry, Deduction { row, naming }) in deductions.iter().enumerate() {
        let fault = naming.fault().or_else(|| {
            let message = || format!("row {row} is not a cost of sale, or is named twice");
            (!unnamed.remove(row)).then(|| ("row", message()))
        });
        if let Some((member, message)) = fault {
            let pointer = format!("plan.sale_deductions[{entry}].{member}");
            return Err(Reason::SaleDeduction.at(pointer, message));
        }
        let (output_row_index, amount) = (placed[*row], Figure(ledger.amount(*row)));
        named.push(NamedCost { output_row_index, naming: naming.clone(), amount });
    }
    unnamed.first().map_or(Ok(named), |row| {
        let message = format!("row {row} is a cost of sale with no name; name all or none");
        Err(Reason::SaleDeduction.at("plan.sale_deductions", message))
    })
}

/// Whether the plan states net proceeds. A figure that does not verify is a refusal.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(tag = "status", rename_all = "snake_case")]
pub(super) enum NetProceeds {
    Verified { stated: Figure, computed: Figure },
    NotStated,
}

/// The gross sale less all its costs, to the cent. A returned reserve is not proceeds.
pub(super) fn net_proceeds(
    stated: Option<Figure>,
    ledger: &Ledger<'_>,
) -> Result<NetProceeds, Refusal> {
    let Some(stated) = stated else { return Ok(NetProceeds::NotStated) };
    let refuse = |message| Err(Reason::SaleDeduction.at("plan.net_sale_proceeds", message));
    if ledger.rows_of(Cell::SALE).is_empty() {
        return refuse("net proceeds are stated, but no row is a `gross_sale`".into());
    }
    let (gross, costs) = (ledger.total(Cell::SALE), ledger.total(Cell::SALE_COSTS));
    let computed = Figure(quantize(gross + costs, 2));
    if quantize(stated.0, 2) != computed.0 {
        return refuse(format!(
            "net proceeds are stated as {stated:.2}, but a sale of {:.2} less costs of {:.2} \
             leaves {computed:.2}",
            Figure(gross),
            Figure(-costs),
        ));
    }
    Ok(NetProceeds::Verified { stated, computed })
}
