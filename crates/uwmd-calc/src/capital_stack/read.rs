//! From a block to a stack.

use uwmd_parse::Value;

use super::tranche::Term;
use super::{Accrual, CapitalStack, SizingError, Tranche, TrancheClass};

impl CapitalStack {
    /// Reads the `tranches` of a `capital_stack` block or of a component's stack. A term that is
    /// stated badly stops only the figures that need it.
    ///
    /// # Errors
    /// When there are no tranches, or one lacks a valid `id`, `class`, `position` or `amount`.
    pub fn read(stack: Value<'_>) -> Result<Self, SizingError> {
        let rows = member(stack, "tranches", |rows| rows.items().next().map(|_| rows))?;
        rows.items().map(tranche).collect::<Result<_, _>>().map(Self::new)
    }
}

fn tranche(row: Value<'_>) -> Result<Tranche, SizingError> {
    let mut tranche = Tranche::new(
        member(row, "id", Value::as_str)?,
        member(row, "class", |class| TrancheClass::from_id(class.as_str()?))?,
        member(row, "position", |n| n.as_f64().filter(|n| *n >= 1.0 && n.fract() == 0.0))? as u64,
        member(row, "amount", Value::as_f64)?,
    );
    tranche.rate = row.number_at("rate");
    tranche.accrual = accrual(row);
    if let Some(months) = row.stated("amortization_months") {
        tranche.amortization_months = months.as_f64().ok_or("amortization_months");
    }
    Ok(tranche)
}

fn accrual(row: Value<'_>) -> Term<Accrual> {
    match row.stated("accrual").map(Value::as_str) {
        None | Some(Some("cash")) => Ok(Accrual::Cash),
        Some(Some("accrued")) => Ok(Accrual::Accrued),
        Some(Some("split")) => {
            Ok(Accrual::Split { cash_rate: row.number_at("cash_rate").ok_or("cash_rate")? })
        }
        Some(_) => Err("accrual"),
    }
}

fn member<'a, T>(
    parent: Value<'a>,
    name: &str,
    read: impl FnOnce(Value<'a>) -> Option<T>,
) -> Result<T, SizingError> {
    parent.get(name).and_then(read).ok_or_else(|| {
        SizingError::Unreadable(format!("{}.{name}", parent.path()).trim_start_matches('.').into())
    })
}
