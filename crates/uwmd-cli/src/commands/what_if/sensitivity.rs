//! `uwmd sensitivity`.

use std::collections::BTreeMap;
use std::iter;
use std::path::PathBuf;

use clap::{ArgGroup, Args};
use serde::Serialize;
use uwmd_calc::expr::{Calculation, Expression, Reference, Scalar};
use uwmd_calc::sensitivity::{Axis, Grid, Table};
use uwmd_calc::{CalcError, metrics};
use uwmd_parse::{Document, Figure, JsonFile, Value};

use super::{Heading, Shared, calc, columns, nearest};
use crate::commands::tell;
use crate::exit::{Exit, Failure, Outcome};
use crate::text::Plain;
use crate::{files, output};

type Steps = (Reference, Vec<f64>);

#[derive(Args)]
#[command(group = ArgGroup::new("formula").required(true))]
#[command(after_help = "\
Examples:
  uwmd sensitivity deal.uwx.md --metric dscr \\
      --rows noi_model.net_operating_income=380000,400000,420000 \\
      --columns debt_structure.annual_debt_service=300000,330000
  uwmd sensitivity deal.uwx.md grid.json --csv")]
pub(crate) struct Sensitivity {
    /// The deal, which is never changed
    file: PathBuf,
    /// A JSON file with a `base_formula`, a `row_axis` and a `col_axis`
    #[arg(group = "formula", conflicts_with_all = ["rows", "columns", "round"])]
    declaration: Option<PathBuf>,
    /// The formula of each cell
    #[arg(long, value_name = "FORMULA", group = "formula", allow_hyphen_values = true)]
    #[arg(requires_all = ["rows", "columns"])]
    expr: Option<String>,
    /// A metric of the deal's class, such as dscr, as the formula
    #[arg(long, value_name = "ID", group = "formula", requires_all = ["rows", "columns"])]
    metric: Option<String>,
    /// The path to vary down the page, and its values
    #[arg(long, value_name = "PATH=A,B,…", value_parser = steps)]
    rows: Option<Steps>,
    /// The path to vary across the page, and its values
    #[arg(long, value_name = "PATH=A,B,…", value_parser = steps)]
    columns: Option<Steps>,
    /// The decimal places of a cell [default: the metric's own, else 6]
    #[arg(long, value_name = "PLACES")]
    #[arg(value_parser = clap::value_parser!(u8).range(..=i64::from(Calculation::MOST_PLACES)))]
    round: Option<u8>,
    /// Print CSV for a spreadsheet
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    #[command(flatten)]
    shared: Shared,
}

fn steps(text: &str) -> Result<Steps, String> {
    let (path, values) = calc::assignment(text)?;
    let path = Reference::parse_field(&path).map_err(|error| error.message().to_owned())?;
    let number = |text: &str| match text.trim().as_bytes() {
        [b'0', b'0'..=b'9', ..] => Err("write numbers without thousands separators".to_owned()),
        _ => text.trim().parse().map_err(|_| format!("`{text}` is no number; write 5.5% as 0.055")),
    };
    Ok((path, values.split(',').map(number).collect::<Result<_, _>>()?))
}

impl Sensitivity {
    pub(super) fn run(self) -> Outcome {
        let deal = files::deal(&self.file)?;
        let file = self.declaration.as_deref().map(files::json).transpose()?;
        let declaration = file.as_ref().map(JsonFile::root);
        let table = match declaration {
            Some(declaration) => Table::read(declaration).map_err(|it| self.shared.refuse(&it))?,
            None => self.table(&deal)?,
        };
        let context = self.shared.context(&deal)?;
        let varied = table.axes().map(|axis| axis.variable().clone());
        let mut heading = Heading::new(&deal, declaration, table.calculation(), &varied, &context);
        heading.id = heading.id.or(self.metric.as_deref());
        let grid = table.evaluate(&context);
        let report = Report::new(heading, declaration, &table, &grid);
        if self.shared.json {
            output::json(&report)?;
        } else {
            let printed = if self.csv { report.csv(&grid)? } else { report.text(&grid) };
            output::text(&printed)?;
            report.heading.warn();
        }
        let has_value = |cell: &Result<_, _>| cell.as_ref().is_ok_and(|it| *it != Scalar::Null);
        Ok(Exit::failed_if(!grid.rows().iter().flatten().any(has_value)))
    }

    fn table(&self, deal: &Document) -> Result<Table, Failure> {
        let (formula, places) = match &self.metric {
            Some(id) => {
                let metric = metric(deal, id)?;
                (metric.expression(), self.round.or(Some(metric.round_to())))
            }
            None => (Expression::parse(self.expr.as_deref().unwrap_or_default()), self.round),
        };
        let (Some(rows), Some(columns)) = (self.rows.clone(), self.columns.clone()) else {
            return Err(Failure::Trouble("a grid needs --rows and --columns".to_owned()));
        };
        let table = formula.and_then(|formula| {
            let (rows, columns) = (Axis::new(rows.0, rows.1)?, Axis::new(columns.0, columns.1)?);
            Table::new(Calculation::new(formula, None, places)?, rows, columns)
        });
        table.map_err(|error| self.shared.refuse(&error))
    }
}

fn metric(deal: &Document, id: &str) -> Result<&'static metrics::Metric, Failure> {
    let known = deal.asset_class().into_iter().flat_map(metrics::of);
    known.clone().find(|metric| metric.id() == id).ok_or_else(|| {
        let meant = nearest(id, known.map(|metric| metric.id().to_owned()));
        Failure::Trouble(format!("the deal's asset class has no metric `{id}`{meant}"))
    })
}

#[derive(Serialize)]
struct Report<'a> {
    #[serde(flatten)]
    heading: Heading<'a>,
    row_axis: Side<'a>,
    col_axis: Side<'a>,
    /// `null` where a cell failed.
    grid: Vec<Vec<Option<&'a Scalar>>>,
    failed_cells: usize,
    cell_errors: Vec<CellError<'a>>,
}

#[derive(Serialize)]
struct Side<'a> {
    variable: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<&'a str>,
    values: Vec<Figure>,
}

impl Side<'_> {
    fn name(&self) -> &str {
        self.label.unwrap_or(&self.variable)
    }
}

#[derive(Serialize)]
struct CellError<'a> {
    row: usize,
    col: usize,
    code: &'a str,
    message: &'a str,
}

impl<'a> Report<'a> {
    fn new(heading: Heading<'a>, stated: Option<Value<'a>>, table: &Table, grid: &'a Grid) -> Self {
        let side = |axis: &Axis, label| Side {
            variable: axis.variable().to_string(),
            label: stated.and_then(|declaration| declaration.str_at(label)),
            values: axis.values().iter().copied().map(Figure).collect(),
        };
        let error = |(row, col, error): (_, _, &'a CalcError)| CellError {
            row,
            col,
            code: error.code(),
            message: error.message(),
        };
        let cell_errors: Vec<_> = grid.failures().map(error).collect();
        let [rows, columns] = table.axes();
        let values = grid.rows().iter().map(|row| row.iter().map(|it| it.as_ref().ok()).collect());
        Self {
            heading,
            row_axis: side(rows, "row_axis.label"),
            col_axis: side(columns, "col_axis.label"),
            grid: values.collect(),
            failed_cells: cell_errors.len(),
            cell_errors,
        }
    }

    /// The cells under the columns' values, each row after its own. A failed cell has its code.
    fn cells(
        &self,
        grid: &Grid,
        corner: String,
        step: impl Fn(&Figure) -> String,
        value: impl Fn(&Scalar) -> String,
    ) -> Vec<Vec<String>> {
        let top = iter::once(corner).chain(self.col_axis.values.iter().map(&step)).collect();
        let cell = |cell: &Result<_, CalcError>| {
            cell.as_ref().map_or_else(|error| error.code().to_owned(), &value)
        };
        let rows = self.row_axis.values.iter().zip(grid.rows());
        let rows = rows.map(|(at, row)| iter::once(step(at)).chain(row.iter().map(cell)).collect());
        iter::once(top).chain(rows).collect()
    }

    fn text(&self, grid: &Grid) -> String {
        let value =
            |it: &Scalar| it.as_f64().map_or_else(|| it.to_string(), |n| self.heading.figure(n));
        let cells = self.cells(grid, String::new(), Figure::to_string, value);
        let (down, across) = (Plain(self.row_axis.name()), Plain(self.col_axis.name()));
        let mut text = format!("{}Rows: {down}\nColumns: {across}\n\n", self.heading.title());
        text += &columns(&cells, |_| true);
        let mut causes = BTreeMap::<_, usize>::new();
        grid.failures().for_each(|it| *causes.entry(it.2.to_string()).or_default() += 1);
        let total: usize = grid.rows().iter().map(Vec::len).sum();
        for (cause, count) in causes {
            text += &format!("\n{count} of {total} cells failed. {}\n", Plain(&cause));
        }
        text
    }

    fn csv(&self, grid: &Grid) -> Result<String, Failure> {
        let value = |scalar: &Scalar| match scalar {
            Scalar::Null => String::new(),
            Scalar::Number(number) => number.to_string(),
            Scalar::Text(text) => inert(text),
            Scalar::Bool(truth) => truth.to_string(),
        };
        let corner = inert(&format!("{} \\ {}", self.row_axis.name(), self.col_axis.name()));
        tell::csv(self.cells(grid, corner, |step| step.0.to_string(), value))
    }
}

/// Text that a spreadsheet will take for neither a formula nor a number.
fn inert(text: &str) -> String {
    let guard = if text.starts_with(char::is_alphabetic) { "" } else { "'" };
    format!("{guard}{}", Plain(text))
}
