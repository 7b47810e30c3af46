//! `uwmd why`.

use std::path::PathBuf;

use clap::Args;
use serde::Serialize;
use uwmd_calc::expr::Scalar;
use uwmd_calc::graph::{Graph, Input, Origin, Output, Provenance};
use uwmd_parse::{Figure, Value, Verdict};
use uwmd_verify::metrics::{self, Statement};
use uwmd_verify::protocol::{Category, ProtocolError};

use super::{columns, nearest, placed};
use crate::exit::{Exit, Failure, Outcome};
use crate::text::Plain;
use crate::{files, output};

#[derive(Args)]
#[command(after_help = "\
Examples:
  uwmd why deal.uwx.md dscr
  uwmd why deal.uwx.md          (every metric and calculation, with what it reads)")]
pub(crate) struct Why {
    /// The deal
    file: PathBuf,
    /// A metric of the deal's class, or the id of one of its own calculations
    metric: Option<String>,
    /// Print JSON; without a metric, the dependency graph
    #[arg(long)]
    json: bool,
}

impl Why {
    pub(super) fn run(self) -> Outcome {
        let deal = files::deal(&self.file)?;
        let graph = Graph::of(&deal);
        let Some(id) = &self.metric else {
            if self.json { output::json(&graph) } else { output::text(&overview(&graph)) }?;
            return Ok(Exit::Success);
        };
        let trace = graph.trace(id);
        if trace.is_empty() {
            return Err(unknown(&graph, id));
        }
        let stated = metrics::verify(&deal);
        let steps: Vec<_> = trace.iter().map(|it| Step::new(it, stated.statements())).collect();
        if self.json {
            output::json(&Trace { id, steps })?;
        } else {
            output::text(&steps.iter().map(Step::text).collect::<Vec<_>>().join("\n"))?;
        }
        Ok(Exit::Success)
    }
}

fn overview(graph: &Graph<'_>) -> String {
    let row = |output: &Output<'_>| {
        let result = output.result().map_or_else(|error| error.code().to_owned(), shown);
        vec![output.id().to_owned(), result, output.dependencies().collect::<Vec<_>>().join(", ")]
    };
    match graph.outputs() {
        [] => "The deal has no built-in asset class and no calculation of its own.\n".to_owned(),
        outputs => columns(&outputs.iter().map(row).collect::<Vec<_>>(), |at| at == 1),
    }
}

fn unknown(graph: &Graph<'_>, id: &str) -> Failure {
    Failure::Trouble(if let Some(readers) = graph.readers().remove(id) {
        format!("`{id}` is an input, read by {}", Vec::from_iter(readers).join(", "))
    } else {
        let inputs = graph.readers().into_keys().map(|path| path.to_string());
        let outputs = graph.outputs().iter().map(|output| output.id().to_owned());
        let meant = nearest(id, outputs.chain(inputs));
        let hint = if meant.is_empty() { "; leave out the name to list them" } else { &meant };
        format!("the deal has no metric or calculation `{id}`{hint}")
    })
}

/// Every place of a number, where a bare `Figure` would stop at twelve digits.
fn shown(scalar: &Scalar) -> String {
    let Some(number) = scalar.as_f64() else { return scalar.to_string() };
    let places = number.to_string().split_once('.').map_or(0, |(_, digits)| digits.len());
    format!("{:.places$}", Figure(number))
}

#[derive(Serialize)]
struct Trace<'a> {
    id: &'a str,
    steps: Vec<Step<'a>>,
}

#[derive(Serialize)]
struct Step<'a> {
    id: &'a str,
    label: Option<&'a str>,
    /// Where the deal declares it; `None` for a metric of the dictionary.
    line: Option<usize>,
    formula: Option<&'a str>,
    working: Option<&'a str>,
    value: Option<&'a Scalar>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<ProtocolError>,
    inputs: Vec<Leaf<'a>>,
    stated: Vec<Claim>,
    #[serde(skip)]
    output: &'a Output<'a>,
}

#[derive(Serialize)]
struct Leaf<'a> {
    name: String,
    origin: &'static str,
    path: Option<String>,
    value: Option<&'a Scalar>,
    used: bool,
    line: Option<usize>,
    provenance: Option<Provenance<'a>>,
}

/// A place where the deal states the result.
#[derive(Serialize)]
struct Claim {
    path: String,
    value: Scalar,
    /// For a metric of the dictionary.
    #[serde(skip_serializing_if = "Option::is_none")]
    verdict: Option<Verdict>,
}

fn line(value: Value<'_>) -> usize {
    value.location().line()
}

impl<'a> Step<'a> {
    fn new(output: &'a Output<'a>, statements: &[Statement]) -> Self {
        let own = output.entry().and_then(|entry| entry.stated("result")).and_then(|result| {
            let path = format!("{}.{}", result.section()?, result.path());
            Some(Claim { path, value: Scalar::from_value(result)?, verdict: None })
        });
        let statements =
            statements.iter().filter(|it| output.entry().is_none() && it.id() == output.id());
        let statements = statements.map(|it| Claim {
            path: it.path().to_owned(),
            value: Scalar::Number(it.stated()),
            verdict: Some(it.verdict()),
        });
        let error = output.result().err();
        Self {
            id: output.id(),
            label: output.label(),
            line: output.entry().map(line),
            formula: output.formula(),
            working: output.working(),
            value: output.result().ok(),
            error: error.map(|it| ProtocolError::new(Category::Calc, it.code(), it.message())),
            inputs: output.inputs().iter().map(Leaf::new).collect(),
            stated: statements.chain(own).collect(),
            output,
        }
    }

    fn text(&self) -> String {
        let label = self.label.map(|label| format!("{label}; ")).unwrap_or_default();
        let home = self.line.map_or("the standard's formula".to_owned(), |it| format!("line {it}"));
        let result = self.value.map_or("has no value".to_owned(), |it| format!("= {}", shown(it)));
        let mut lines = vec![format!("{} {result}  ({label}{home})", self.id)];
        lines.extend(self.formula.into_iter().chain(self.working).map(|it| format!("  = {it}")));
        lines.extend(self.output.result().err().map(|error| format!("  {}", placed(error))));
        let mut text: String = lines.iter().map(|line| format!("{}\n", Plain(line))).collect();
        let inputs: Vec<_> = self.inputs.iter().map(Leaf::row).collect();
        let claims: Vec<_> = self.stated.iter().map(Claim::row).collect();
        for (title, rows) in [("Inputs", inputs), ("Stated", claims)] {
            if !rows.is_empty() {
                text += &format!("{title}\n{}", columns(&rows, |at| at == 1));
            }
        }
        text
    }
}

impl<'a> Leaf<'a> {
    fn new(input: &'a Input<'a>) -> Self {
        let (origin, path) = match input.origin() {
            Origin::Field(path) => ("field", Some(path.to_string())),
            Origin::Output(_) => ("calculation", None),
            _ => ("constant", None),
        };
        let (name, value, field) = (input.name().to_string(), input.value(), input.field());
        let provenance = field.and_then(Provenance::of);
        Self { name, origin, path, value, used: input.is_used(), line: field.map(line), provenance }
    }

    fn row(&self) -> Vec<String> {
        let alias = self.path.as_ref().filter(|path| **path != self.name);
        let name =
            alias.map_or_else(|| self.name.clone(), |path| format!("{} = {path}", self.name));
        let place = match (self.line, self.value) {
            (Some(line), _) => format!("line {line}"),
            (None, _) if self.origin == "calculation" => "see below".to_owned(),
            (None, Some(_)) => "not stated".to_owned(),
            (None, None) => "does not resolve".to_owned(),
        };
        let source = match self.used {
            true => self.provenance.map(source).unwrap_or_default(),
            false => "not used for this deal".to_owned(),
        };
        vec![name, self.value.map(shown).unwrap_or_default(), place, source]
    }
}

fn source(provenance: Provenance<'_>) -> String {
    let Provenance { source, resolution, confidence, actor, overridden, reason, note, .. } =
        provenance;
    let parts = [
        source.map(str::to_owned),
        resolution.map(str::to_owned),
        confidence.map(|level| format!("{level} confidence")),
        actor.map(|actor| format!("block by {actor}")),
        overridden.then(|| {
            let said: Vec<_> = ["see _overrides"].into_iter().chain(reason).chain(note).collect();
            said.join(": ")
        }),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

impl Claim {
    fn row(&self) -> Vec<String> {
        let verdict = self.verdict.map_or("", |verdict| match verdict {
            Verdict::Verified => "agrees",
            Verdict::Failed => "is wrong",
            Verdict::Unverifiable => "cannot be checked",
        });
        vec![self.path.clone(), shown(&self.value), verdict.to_owned()]
    }
}
