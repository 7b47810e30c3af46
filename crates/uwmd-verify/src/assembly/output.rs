//! The assembled stream, with the evidence for each row and cell (Protocol VIII.9.6.6).

use std::collections::HashMap;

use serde::Serialize;
use uwmd_calc::cash_flow::DatedFlow;
use uwmd_integrity::Digest;

use super::cell::{Cell, Slot};
use super::ledger::Ledger;
use super::plan::Cover;
use super::sale::{self, NamedCost, NetProceeds};
use super::sources::{SUPPLEMENTAL, Sources};
use super::{Plan, Refusal};
use crate::lease_up;
use crate::plans::source::{Candidate, Sourced};

/// A property's unlevered, pre-tax cash flow from purchase to sale. Its author has declared it
/// complete, which no check can prove. It serializes as a `PropertyCashFlowAssembly`.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Assembly {
    source_envelope_digest: Digest,
    plan: Plan,
    coverage: &'static str,
    series: Candidate,
    bindings: Vec<Binding>,
    cells: Vec<CellEvidence>,
    source_verification: SourceVerification,
    #[serde(skip_serializing_if = "Option::is_none")]
    sale_deductions: Option<Vec<NamedCost>>,
    net_sale_proceeds: NetProceeds,
}

/// Where a row of the output came from, and what it covers.
#[derive(Debug, Clone, PartialEq, Serialize)]
struct Binding {
    output_row_index: usize,
    source_section: &'static str,
    source_variant: String,
    #[serde(flatten)]
    row: Sourced,
    cells: Vec<Cell>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
struct CellEvidence {
    #[serde(flatten)]
    cell: Cell,
    #[serde(flatten)]
    by: Covered,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Covered {
    OutputRows(Vec<usize>),
    Zero(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
struct SourceVerification {
    lease_up: &'static str,
    supplemental_metrics: &'static str,
}

impl Assembly {
    pub(super) fn of(plan: &Plan, sources: &Sources, ledger: &Ledger<'_>) -> Result<Self, Refusal> {
        let bindings = bindings(plan, sources, ledger);
        // The series is in date order and the sort is stable, so its rows keep their order.
        let supplemental = bindings.iter().filter(|binding| binding.source_section == SUPPLEMENTAL);
        let placed: Vec<_> = supplemental.map(|binding| binding.output_row_index).collect();
        let deductions = plan.sale_deductions.as_deref();
        Ok(Self {
            source_envelope_digest: sources.lease_up.source_digest(),
            plan: plan.clone(),
            coverage: "declared_complete",
            series: Candidate {
                label: "Unlevered pre-tax property cash flow",
                day_count: plan.day_count,
                series: bindings.iter().map(|binding| binding.row.clone()).collect(),
            },
            cells: cells(&bindings, sources, ledger),
            bindings,
            source_verification: SourceVerification {
                lease_up: "verified",
                supplemental_metrics: if sources.states_metrics {
                    "verified"
                } else {
                    "not_stated"
                },
            },
            sale_deductions: deductions
                .map(|d| sale::name_costs(d, ledger, &placed))
                .transpose()?,
            net_sale_proceeds: sale::net_proceeds(plan.net_sale_proceeds, ledger)?,
        })
    }

    /// Every row of both sources, in date order from the acquisition. Rows of one day stay apart.
    pub fn flows(&self) -> Vec<DatedFlow> {
        self.series.flows()
    }

    /// The digest of the whole deal that the amounts were copied from.
    pub fn source_digest(&self) -> Digest {
        self.source_envelope_digest
    }
}

/// By date; on one date the lease-up's rows come first, and each source keeps its own order.
fn bindings(plan: &Plan, sources: &Sources, ledger: &Ledger<'_>) -> Vec<Binding> {
    let bind = |source_section, variant: &str, row: &Sourced, cells| Binding {
        output_row_index: 0,
        source_section,
        source_variant: variant.to_owned(),
        row: row.clone(),
        cells,
    };
    let (rows, periods) = (&sources.lease_up.bindings, &sources.lease_up.periods);
    let projected = rows.iter().zip(periods).map(|(row, &period)| {
        let cells = Slot::Period(period).cells().filter(|cell| cell.is_lease_up()).collect();
        bind(lease_up::SECTION, &plan.lease_up.source.source_variant, row, cells)
    });
    let supplemental = sources.supplemental.iter().enumerate().map(|(index, row)| {
        bind(SUPPLEMENTAL, &plan.supplemental.source_variant, row, vec![ledger.owner(index)])
    });
    let mut bindings: Vec<_> = projected.chain(supplemental).collect();
    bindings.sort_by_key(|binding| binding.row.date);
    for (index, binding) in bindings.iter_mut().enumerate() {
        binding.output_row_index = index;
    }
    bindings
}

fn cells(bindings: &[Binding], sources: &Sources, ledger: &Ledger<'_>) -> Vec<CellEvidence> {
    let mut rows = HashMap::<_, Vec<_>>::new();
    for binding in bindings {
        for &cell in &binding.cells {
            rows.entry(cell).or_default().push(binding.output_row_index);
        }
    }
    let evidence = |cell| {
        let by = match ledger.cover(cell) {
            Some(Cover::Zero(reason)) => Covered::Zero(reason.clone()),
            _ => Covered::OutputRows(rows.remove(&cell).unwrap_or_default()),
        };
        CellEvidence { cell, by }
    };
    Cell::all(&sources.lease_up.periods).map(evidence).collect()
}
