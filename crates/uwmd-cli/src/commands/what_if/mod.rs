//! Sensitivity grids, simulations, and where a figure comes from.

mod sensitivity;
mod simulate;
mod why;

use clap::{Args, Subcommand};
use serde::Serialize;
use unicode_width::UnicodeWidthStr;
use uwmd_calc::CalcError;
use uwmd_calc::expr::{Calculation, Context, Reference, Scalar};
use uwmd_parse::{Document, Figure, Value};
use uwmd_verify::protocol::{Category, ProtocolError};

use super::calc::{self, placed};
use crate::exit::{Failure, Outcome};
use crate::output;
use crate::suggest::{self, nearest};
use crate::text::Plain;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Show a figure's formula, and each input with its line and source
    Why(why::Why),
    /// Work out a formula over a grid of values for two inputs
    Sensitivity(Box<sensitivity::Sensitivity>),
    /// Work out a formula over random draws of its inputs
    Simulate(simulate::Simulate),
}

impl Command {
    pub(crate) fn run(self) -> Outcome {
        match self {
            Self::Why(command) => command.run(),
            Self::Sensitivity(command) => command.run(),
            Self::Simulate(command) => command.run(),
        }
    }
}

/// What a grid and a simulation both take.
#[derive(Args)]
struct Shared {
    /// Read this variant of a section, not the one that the standard's order selects
    #[arg(long, value_name = "SECTION=NAME", value_parser = calc::assignment)]
    variant: Vec<(String, String)>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Shared {
    fn context<'a>(&self, deal: &'a Document) -> Result<Context<'a>, Failure> {
        let mut context = Context::new(deal);
        calc::select(deal, &self.variant, &mut context)?;
        Ok(context)
    }

    fn refuse(&self, error: &CalcError) -> Failure {
        if self.json {
            ProtocolError::new(Category::Calc, error.code(), error.message()).into()
        } else {
            Failure::Declined(placed(error))
        }
    }
}

/// What the result of a grid or a simulation starts with.
#[derive(Serialize)]
struct Heading<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<&'a str>,
    /// Always true: a refusal has a shape of its own.
    ok: bool,
    base_formula: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    unit: Option<&'a str>,
    round_to: u8,
    warnings: Vec<String>,
}

impl<'a> Heading<'a> {
    /// Also warns of what makes a result look steadier or emptier than the deal is.
    fn new(
        deal: &Document,
        declaration: Option<Value<'a>>,
        calculation: &Calculation,
        varied: &[Reference],
        context: &Context<'_>,
    ) -> Self {
        let formula = calculation.expression();
        let reachable = formula.bind(context).reachable(varied);
        let unread = varied.iter().filter(|path| !reachable.contains(path)).map(|path| {
            if formula.references().contains(path) {
                return format!(
                    "for this deal the formula does not use `{path}`, so varying it changes nothing"
                );
            }
            let meant =
                nearest(&path.to_string(), formula.references().iter().map(Reference::to_string));
            format!("the formula never reads `{path}`, so varying it changes nothing{meant}")
        });
        // Any number will do for a varied path: the question is what else is missing.
        let mut filled = context.clone();
        varied.iter().for_each(|path| filled.set_override(path.clone(), Scalar::Number(1.0)));
        let explanation = formula.bind(&filled).explain();
        let missing = explanation.missing().iter().filter(|it| it.scalar() == Some(Scalar::Null));
        let missing = missing.map(|it| it.reference().to_string());
        let missing = missing
            .map(|path| format!("the deal does not state `{path}`{}", suggest::field(deal, &path)));
        let text = |name| declaration?.str_at(name);
        Self {
            id: text("id"),
            label: text("label"),
            ok: true,
            base_formula: formula.to_string(),
            unit: text("unit"),
            round_to: calculation.round_to(),
            warnings: unread.chain(missing).collect(),
        }
    }

    fn title(&self) -> String {
        let name = self.label.or(self.id).map(|name| format!("{name} = ")).unwrap_or_default();
        format!("{}\n\n", Plain(&(name + &self.base_formula)))
    }

    /// A figure to the places that it is rounded to.
    fn figure(&self, number: f64) -> String {
        format!("{:.*}", usize::from(self.round_to), Figure(number))
    }

    fn warn(&self) {
        self.warnings.iter().for_each(|warning| output::complain(&format!("warning: {warning}")));
    }
}

/// Lines of cells in columns, set to the right where `is_figure` says so.
fn columns(rows: &[Vec<String>], is_figure: impl Fn(usize) -> bool) -> String {
    let plain = |row: &Vec<String>| row.iter().map(|cell| Plain(cell).to_string()).collect();
    let rows: Vec<Vec<String>> = rows.iter().map(plain).collect();
    // One long cell does not push every other line out.
    let width = |at: usize| rows.iter().filter_map(|row| Some(row.get(at)?.width().min(72))).max();
    let widths: Vec<_> = (0..).map_while(width).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).enumerate().map(|(at, (cell, width))| {
            let gap = " ".repeat(width.saturating_sub(cell.width()));
            if is_figure(at) { format!("  {gap}{cell}") } else { format!("  {cell}{gap}") }
        });
        format!("{}\n", cells.collect::<String>().trim_end())
    };
    rows.iter().map(line).collect()
}
