//! Calculations and stated metrics.

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use uwmd_calc::CalcError;
use uwmd_calc::expr::{Calculation, Context, Expression, Input, Reference, Scalar};
use uwmd_calc::metrics::find;
use uwmd_parse::Document;
use uwmd_verify::metrics::{self, CalcResult};

use super::args::DealArgs;
use crate::exit::{Exit, Failure, Outcome};
use crate::text::Plain;
use crate::{files, output, suggest};

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Work out a formula from a deal's figures
    Calc(Calc),
    /// Check each stated metric against its formula, and print the standard's report
    VerifyMetrics(DealArgs),
}

impl Command {
    pub(crate) fn run(self) -> Outcome {
        match self {
            Self::Calc(command) => command.run(),
            Self::VerifyMetrics(deal) => {
                let report = metrics::verify(&files::deal(&deal.file)?);
                output::json(&report)?;
                Ok(Exit::of_protocol(report.verdict()))
            }
        }
    }
}

#[derive(Args)]
#[command(after_help = "\
Examples:
  uwmd calc deal.uwx.md --expr 'noi_model.net_operating_income / 0.06'
  uwmd calc deal.uwx.md --expr 'dcf.annual_cash_flows@Y3.net_operating_income'
  uwmd calc deal.uwx.md calc.json --json")]
pub(crate) struct Calc {
    /// The deal
    file: PathBuf,
    /// A JSON file of one calculation, or of a list in which each can read the earlier ones by id
    #[arg(required_unless_present = "expr", conflicts_with_all = ["expr", "round"])]
    declarations: Option<PathBuf>,
    /// A formula to work out and explain
    #[arg(long, value_name = "FORMULA", allow_hyphen_values = true)]
    expr: Option<String>,
    /// The decimal places of the formula's result [default: 6]
    #[arg(long, value_name = "PLACES")]
    #[arg(value_parser = clap::value_parser!(u8).range(..=i64::from(Calculation::MOST_PLACES)))]
    round: Option<u8>,
    /// Read this number, or null, in place of a path; the deal is not changed
    #[arg(long, value_name = "PATH=NUMBER", value_parser = shadow)]
    set: Vec<(Reference, Scalar)>,
    /// Read this variant of a section, not the one that the standard's order selects
    #[arg(long, value_name = "SECTION=NAME", value_parser = assignment)]
    variant: Vec<(String, String)>,
    /// A JSON file of `sectionVariants`, `overrides` and `prior_results`
    #[arg(long, value_name = "FILE")]
    calc_context: Option<PathBuf>,
    /// Print JSON, as a file of calculations always does
    #[arg(long)]
    json: bool,
}

pub(super) fn assignment(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.rsplit_once('=').ok_or("there is no `=`")?;
    Ok((name.to_owned(), value.to_owned()))
}

/// Applies `--variant`.
pub(super) fn select(
    deal: &Document,
    variants: &[(String, String)],
    context: &mut Context<'_>,
) -> Result<(), Failure> {
    for (section, variant) in variants {
        if deal.section(section).is_none() {
            let meant = suggest::nearest(section, deal.sections().map(|it| it.id().to_owned()));
            return Err(Failure::Trouble(format!("the deal has no section `{section}`{meant}")));
        }
        context.set_variant(section, variant);
    }
    Ok(())
}

/// A refusal, after its place if it has one.
pub(super) fn placed(error: &CalcError) -> String {
    error.location().map_or_else(|| error.to_string(), |place| format!("{place}: {error}"))
}

fn shadow(text: &str) -> Result<(Reference, Scalar), String> {
    let (path, value) = assignment(text)?;
    let path = Reference::parse_field(&path).map_err(|error| error.message().to_owned())?;
    match value.parse::<f64>() {
        Ok(number) if number.is_finite() => Ok((path, Scalar::Number(number))),
        _ if value == "null" => Ok((path, Scalar::Null)),
        _ => Err(format!("`{value}` is no number")),
    }
}

impl Calc {
    fn run(self) -> Outcome {
        let deal = files::deal(&self.file)?;
        let context = self.context(&deal)?;
        if let Some(declarations) = &self.declarations {
            return declared(declarations, context);
        }
        let calculation = Expression::parse(self.expr.as_deref().unwrap_or_default())
            .and_then(|expression| Calculation::new(expression, None, self.round));
        if let Ok(calculation) = &calculation {
            self.require_read(calculation.expression())?;
            warn_of_slips(&deal, calculation.expression(), &context);
        }
        if self.json {
            let result = CalcResult::new("expr", None, calculation, &context);
            output::json(&result)?;
            return Ok(Exit::failed_if(result.value().is_err()));
        }
        let answer = calculation.and_then(|calculation| answer(&deal, &calculation, &context));
        output::text(&answer.map_err(|error| Failure::Declined(placed(&error)))?)?;
        Ok(Exit::Success)
    }

    fn context<'a>(&self, deal: &'a Document) -> Result<Context<'a>, Failure> {
        let mut context = match &self.calc_context {
            Some(path) => metrics::read_context(deal, files::json(path)?.root())?,
            None => Context::new(deal),
        };
        select(deal, &self.variant, &mut context)?;
        for (path, value) in &self.set {
            context.set_override(path.clone(), value.clone());
        }
        Ok(context)
    }

    /// A misspelt `--set` would otherwise give the unchanged answer as if it were the what-if.
    fn require_read(&self, expression: &Expression) -> Result<(), Failure> {
        let unread = self.set.iter().find(|(path, _)| !expression.references().contains(path));
        unread.map_or(Ok(()), |(path, _)| {
            let read = expression.references().iter().map(Reference::to_string);
            let meant = suggest::nearest(&path.to_string(), read);
            let reason = format!("--set names `{path}`, which the formula does not read{meant}");
            Err(Failure::Trouble(reason))
        })
    }
}

/// A misspelt path reads as null, like any other that the deal does not state.
fn warn_of_slips(deal: &Document, expression: &Expression, context: &Context<'_>) {
    let bound = expression.bind(context);
    let is_absent = |it: &&Input<'_>| it.value().is_none() && it.scalar() == Some(Scalar::Null);
    for path in bound.inputs().iter().filter(is_absent).map(|it| it.reference().to_string()) {
        let meant = suggest::field(deal, &path);
        if !meant.is_empty() {
            output::complain(&format!("warning: the deal does not state `{path}`{meant}"));
        }
    }
}

fn declared(path: &Path, context: Context<'_>) -> Outcome {
    let file = files::json(path)?;
    let results = metrics::calculate(file.root(), context)?;
    match results.as_slice() {
        [only] if !file.root().is_array() => output::json(only)?,
        all => output::json(&all)?,
    }
    Ok(Exit::failed_if(results.iter().any(|result| result.value().is_err())))
}

/// The result, its arithmetic, and each input with its place.
fn answer(
    deal: &Document,
    calculation: &Calculation,
    context: &Context<'_>,
) -> Result<String, CalcError> {
    let bound = calculation.expression().bind(context);
    let result = match bound.evaluate()?.quantized(calculation.round_to()) {
        // Every place that was asked for, where a `Figure` would stop at twelve digits.
        Scalar::Number(number) => number.to_string(),
        other => other.to_string(),
    };
    let explanation = bound.explain();
    let mut lines = vec![result.clone()];
    if !bound.inputs().is_empty() && explanation.working().replace(',', "") != result {
        lines.push(format!("  = {}", explanation.working()));
    }
    let rows: Vec<_> = bound.inputs().iter().map(row).collect();
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    let (paths, figures) = (width(0).unwrap_or(0), width(1).unwrap_or(0));
    for [path, figure, source] in &rows {
        lines.push(format!("  {path:paths$}  {figure:>figures$}  {source}"));
    }
    let absent = bound.inputs().iter().filter(|input| input.scalar() == Some(Scalar::Null));
    let names = absent.map(|input| input.reference().to_string());
    for id in names.filter(|name| deal.asset_class().is_some_and(|it| find(it, name).is_some())) {
        lines.push(format!("A formula cannot read the metric `{id}`; `uwmd why` works it out."));
    }
    Ok(lines.iter().map(|line| format!("{}\n", Plain(line))).collect())
}

fn row(input: &Input<'_>) -> [String; 3] {
    let (figure, source) = match (input.scalar(), input.value()) {
        (Some(scalar), Some(value)) => (scalar.to_string(), value.location().to_string()),
        (None, Some(value)) => (value.to_string(), value.location().to_string()),
        (Some(Scalar::Null), None) => ("null".to_owned(), "not stated".to_owned()),
        (Some(scalar), None) => (scalar.to_string(), "supplied".to_owned()),
        (None, None) => (String::new(), "not needed".to_owned()),
    };
    [input.reference().to_string(), figure, source]
}
