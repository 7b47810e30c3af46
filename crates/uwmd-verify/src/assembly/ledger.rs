//! Who accounts for each cell and each supplemental row (Protocol VIII.9.6.3 and VIII.9.6.5).

use std::collections::{HashMap, HashSet};

use uwmd_parse::Figure;

use super::cell::{Cell, Slot};
use super::plan::{Cover, Coverage};
use super::sources::Sources;
use super::{Plan, Reason, Refusal};

/// A plan's coverage, known to be complete and free of overlap.
pub(super) struct Ledger<'a> {
    sources: &'a Sources,
    covers: HashMap<Cell, &'a Cover>,
    /// The cell of each supplemental row.
    owners: Vec<Cell>,
}

impl<'a> Ledger<'a> {
    /// Every cell that the lease-up leaves is declared once, and every row covers exactly one.
    /// The first fault in the order of the plan's entries is the one reported.
    pub(super) fn of(plan: &'a Plan, sources: &'a Sources) -> Result<Self, Refusal> {
        let wanted = || Cell::all(&sources.lease_up.periods).filter(|cell| !cell.is_lease_up());
        let legal: HashSet<_> = wanted().collect();
        let mut covers = HashMap::with_capacity(plan.coverage.len());
        let mut owners = vec![None; sources.supplemental.len()];
        for (entry, coverage) in plan.coverage.iter().enumerate() {
            let is_repeat = covers.insert(coverage.cell, &coverage.by).is_some();
            admit_cell(entry, coverage, is_repeat, &legal)?;
            claim_rows(entry, coverage, &mut owners)?;
        }
        if let Some(cell) = wanted().find(|cell| !covers.contains_key(cell)) {
            let message = format!("{cell} has neither rows nor a reason why it is zero");
            return Err(Reason::Coverage.at("plan.coverage", message));
        }
        let unused =
            |row| Reason::Coverage.at(sources.row(row, ""), format!("row {row} covers no cell"));
        let owners =
            owners.into_iter().enumerate().map(|(row, cell)| cell.ok_or_else(|| unused(row)));
        Ok(Self { sources, covers, owners: owners.collect::<Result<_, _>>()? })
    }

    /// What the plan declares for a cell; `None` for one that the lease-up covers.
    pub(super) fn cover(&self, cell: Cell) -> Option<&'a Cover> {
        self.covers.get(&cell).copied()
    }

    /// The supplemental rows that cover a cell.
    pub(super) fn rows_of(&self, cell: Cell) -> &'a [usize] {
        match self.cover(cell) {
            Some(Cover::Rows(rows)) => rows,
            _ => &[],
        }
    }

    pub(super) fn owner(&self, row: usize) -> Cell {
        self.owners[row]
    }

    pub(super) fn amount(&self, row: usize) -> f64 {
        self.sources.supplemental[row].amount.0
    }

    /// The sum of a cell's rows in the series' order, whatever order the plan lists them in.
    pub(super) fn total(&self, cell: Cell) -> f64 {
        let rows = (0..self.owners.len()).filter(|&row| self.owner(row) == cell);
        rows.fold(0.0, |sum, row| sum + self.amount(row))
    }

    /// The cash of a closing moves on its closing date.
    pub(super) fn check_closing_dates(&self, plan: &Plan) -> Result<(), Refusal> {
        for (index, (row, cell)) in self.sources.supplemental.iter().zip(&self.owners).enumerate() {
            let due = match cell.slot {
                Slot::Acquisition => plan.acquisition_date,
                Slot::Disposition => plan.disposition_date,
                Slot::Period(_) => continue,
            };
            if row.date != due {
                let message = format!("{cell} is dated {}, but that closing is on {due}", row.date);
                return Err(Reason::DateHorizon.at(self.sources.row(index, ".date"), message));
            }
        }
        Ok(())
    }

    /// Receipts are positive and payments negative, as written.
    pub(super) fn check_signs(&self) -> Result<(), Refusal> {
        for (index, cell) in self.owners.iter().enumerate() {
            let amount = self.amount(index);
            if let Some(wanted) = cell.sign_wanted(amount) {
                let message = format!("{cell} is {}; it must be {wanted}", Figure(amount));
                return Err(Reason::AmountSign.at(self.sources.row(index, ".amount"), message));
            }
        }
        Ok(())
    }
}

/// An entry of `coverage` declares a cell that is the plan's to declare.
fn admit_cell(
    entry: usize,
    Coverage { cell, by }: &Coverage,
    is_repeat: bool,
    legal: &HashSet<Cell>,
) -> Result<(), Refusal> {
    let fault = if is_repeat {
        "is declared twice"
    } else if cell.is_lease_up() {
        "is the lease-up's to cover"
    } else if !legal.contains(cell) {
        "is not a cell of this hold"
    } else if *cell == Cell::PURCHASE && matches!(by, Cover::Zero(_)) {
        "needs a payment, and cannot be declared zero"
    } else {
        return Ok(());
    };
    Err(Reason::Coverage.at("plan.coverage", format!("entry {entry}: {cell} {fault}")))
}

/// Makes an entry's cell the owner of each of its rows, which must exist and have no other.
fn claim_rows(
    entry: usize,
    Coverage { cell, by }: &Coverage,
    owners: &mut [Option<Cell>],
) -> Result<(), Refusal> {
    let Cover::Rows(rows) = by else { return Ok(()) };
    let count = owners.len();
    for (at, &row) in rows.iter().enumerate() {
        let message = match owners.get_mut(row).map(|owner| owner.replace(*cell)) {
            Some(None) => continue,
            Some(Some(first)) => format!("row {row} covers both {first} and {cell}"),
            None => format!("there is no row {row}: the series has {count}, counted from 0"),
        };
        return Err(Reason::Coverage.at(format!("plan.coverage[{entry}].rows[{at}]"), message));
    }
    Ok(())
}
