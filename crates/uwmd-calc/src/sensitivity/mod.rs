//! Sensitivity grids: one formula over every pair of values of two paths (Protocol VIII.7).
//!
//! The values shadow the deal's own, which never change.
//!
//! ```
//! use uwmd_calc::expr::{Calculation, Context, Expression, Reference, Scalar};
//! use uwmd_calc::sensitivity::{Axis, Table};
//!
//! let value = Calculation::new(Expression::parse("noi / cap_rate")?, Some("$"), None)?;
//! let rows = Axis::new(Reference::parse("cap_rate")?, vec![0.05, 0.0])?;
//! let columns = Axis::new(Reference::parse("noi")?, vec![600_000.0, 660_000.0])?;
//! let grid = Table::new(value, rows, columns)?.evaluate(&Context::default());
//! assert_eq!(grid.rows()[0][1], Ok(Scalar::Number(13_200_000.0)));
//! assert_eq!(grid.failures().count(), 2);
//! # Ok::<(), uwmd_calc::CalcError>(())
//! ```

use uwmd_parse::Value;

use crate::CalcError;
use crate::CalcErrorKind::{AxisValues, GridPlaces, GridSize, NoAxis, SameAxes};
use crate::expr::{Calculation, Context, Reference, Scalar};

const MOST_VALUES: usize = 64;
const MOST_CELLS: usize = 256;

/// A path, and the values that it takes.
#[derive(Debug, Clone, PartialEq)]
pub struct Axis {
    variable: Reference,
    values: Vec<f64>,
}

impl Axis {
    /// An axis with `values` in this order.
    ///
    /// # Errors
    /// `CALC-SENS-002` for fewer than two values or one that is not finite; `CALC-SENS-003` for
    /// more than 64.
    pub fn new(variable: Reference, values: Vec<f64>) -> Result<Self, CalcError> {
        let refuse = |kind: crate::CalcErrorKind, fault: &str| {
            Err(kind.error(format!("the axis of `{variable}` {fault}")))
        };
        match values.len() {
            0 | 1 => refuse(AxisValues, "needs at least two values"),
            _ if !values.iter().all(|value| value.is_finite()) => {
                refuse(AxisValues, "has a value that is not finite")
            }
            count if count > MOST_VALUES => {
                refuse(GridSize, &format!("has {count} values; the most is {MOST_VALUES}"))
            }
            _ => Ok(Self { variable, values }),
        }
    }

    fn read(declaration: Value<'_>, name: &str) -> Result<Self, CalcError> {
        let wanted = "an object with a `variable` and its `values`";
        let axis = NoAxis.require(declaration, name, wanted, |it| it.is_object().then_some(it))?;
        let variable = Reference::variable(axis, NoAxis)?;
        let list =
            AxisValues.require(axis, "values", "a list", |it| it.is_array().then_some(it))?;
        let number = |it: Value<'_>| it.as_f64().ok_or_else(|| AxisValues.mistyped(it, "a number"));
        let values = list.items().map(number).collect::<Result<_, _>>()?;
        Self::new(variable, values).map_err(|error| error.at(list.location()))
    }

    /// The path that is varied.
    pub fn variable(&self) -> &Reference {
        &self.variable
    }

    /// Its values.
    pub fn values(&self) -> &[f64] {
        &self.values
    }
}

/// A calculation and the two axes to work it out over.
#[derive(Debug, Clone)]
pub struct Table {
    calculation: Calculation,
    rows: Axis,
    columns: Axis,
}

impl Table {
    /// A table with a row for each value of `rows`.
    ///
    /// # Errors
    /// `CALC-SENS-003` for more than 256 cells; `CALC-SENS-004` if the axes vary one path.
    pub fn new(calculation: Calculation, rows: Axis, columns: Axis) -> Result<Self, CalcError> {
        let cells = rows.values.len() * columns.values.len();
        if cells > MOST_CELLS {
            let message = format!("the grid has {cells} cells; the most is {MOST_CELLS}");
            return Err(GridSize.error(message));
        }
        if rows.variable == columns.variable {
            return Err(SameAxes.error(format!("both axes vary `{}`", rows.variable)));
        }
        Ok(Self { calculation, rows, columns })
    }

    /// Reads a declaration (Protocol VIII.7.1).
    ///
    /// # Errors
    /// The refusals of Protocol VIII.7.4, and those of [`Calculation::read`] for the formula.
    pub fn read(declaration: Value<'_>) -> Result<Self, CalcError> {
        let rows = Axis::read(declaration, "row_axis")?;
        let columns = Axis::read(declaration, "col_axis")?;
        Self::new(Calculation::read_as(declaration, "base_formula", GridPlaces)?, rows, columns)
    }

    /// The formula, and the places that a cell is rounded to.
    pub fn calculation(&self) -> &Calculation {
        &self.calculation
    }

    /// The axis of the rows, then that of the columns.
    pub fn axes(&self) -> [&Axis; 2] {
        [&self.rows, &self.columns]
    }

    /// Works out every cell. One that fails does not stop the others (Protocol VIII.7.3).
    pub fn evaluate(&self, context: &Context<'_>) -> Grid {
        let paths = self.axes().map(|axis| axis.variable.clone());
        let mut sweep = self.calculation.expression().bind(context).vary(&paths);
        let places = self.calculation.round_to();
        let row = |&row: &f64| {
            let cell = |&column: &f64| Ok(sweep.evaluate(&[row, column])?.quantized(places));
            self.columns.values.iter().map(cell).collect()
        };
        Grid { rows: self.rows.values.iter().map(row).collect() }
    }
}

/// The cells of a [`Table`].
#[derive(Debug, Clone, PartialEq)]
pub struct Grid {
    rows: Vec<Vec<Result<Scalar, CalcError>>>,
}

impl Grid {
    /// Each cell's rounded value, or the error that stopped it, in the order of the axes.
    pub fn rows(&self) -> &[Vec<Result<Scalar, CalcError>>] {
        &self.rows
    }

    /// The row, column and error of each cell that failed.
    pub fn failures(&self) -> impl Iterator<Item = (usize, usize, &CalcError)> {
        self.rows.iter().enumerate().flat_map(|(row, cells)| {
            let cells = cells.iter().enumerate();
            cells.filter_map(move |(column, cell)| Some((row, column, cell.as_ref().err()?)))
        })
    }
}
