//! What each calculation of a deal reads: the metrics of its class, then its own calculations
//! (Format 4.19).
//!
//! A calculation reads only earlier ones, so the graph has no cycle.
//!
//! ````
//! use uwmd_calc::graph::Graph;
//! use uwmd_parse::Document;
//!
//! let deal = Document::parse("---\nuw_version: \"3.0\"\nasset_class: office\n---\n")?;
//! let graph = Graph::of(&deal);
//! assert!(graph.readers()["debt_structure.annual_debt_service"].contains("dscr"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ````

mod output;
mod provenance;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Serialize, Serializer};
use uwmd_parse::{Document, Value};

pub use output::{Input, Origin, Output};
pub use provenance::Provenance;

use crate::expr::Scalar;
use crate::metrics;

/// The calculations of a deal, worked out.
///
/// It serializes as `outputs` (what each id reads), `inputs` (the ids that read each path or
/// result) and `formulas`. Calculations that share an id are merged there, under the last formula.
#[derive(Debug, Clone)]
pub struct Graph<'a> {
    outputs: Vec<Output<'a>>,
}

impl<'a> Graph<'a> {
    /// The graph of `deal`. A formula that is refused is in it, with its refusal as its result.
    pub fn of(deal: &'a Document) -> Self {
        let metrics = deal.asset_class().into_iter().flat_map(metrics::of);
        let mut outputs: Vec<_> = metrics.map(|metric| Output::of_metric(deal, metric)).collect();
        // A block lists its calculations, or is one itself (Protocol VIII.2a).
        let listed = deal.current("custom_calculations").flat_map(|block| {
            let list = block.content().get("calculations");
            list.into_iter().flat_map(Value::items).chain([block.content()])
        });
        let mut earlier = output::Earlier::new();
        for entry in listed.chain(deal.current("custom_scenarios").map(|block| block.content())) {
            let Some(output) = Output::of_entry(deal, entry, &earlier) else { continue };
            let result = output.result().map_or(Scalar::Null, Scalar::clone);
            earlier.insert(output.id(), (outputs.len(), result));
            outputs.push(output);
        }
        Self { outputs }
    }

    /// Every calculation, each after those that it reads.
    pub fn outputs(&self) -> &[Output<'a>] {
        &self.outputs
    }

    /// The calculations with this id, and all that they rest on, each once and before those that
    /// it reads. Empty if none has the id.
    pub fn trace(&self, id: &str) -> Vec<&Output<'a>> {
        let mut needed: Vec<_> = self.outputs.iter().map(|output| output.id() == id).collect();
        let mut trace = Vec::new();
        for (index, output) in self.outputs.iter().enumerate().rev() {
            if needed[index] {
                trace.push(output);
                for input in output.inputs() {
                    if let Origin::Output(earlier) = input.origin() {
                        needed[*earlier] = true;
                    }
                }
            }
        }
        trace
    }

    /// For each path or result that is read, the ids of the calculations that read it.
    pub fn readers(&self) -> BTreeMap<String, BTreeSet<&'a str>> {
        let mut readers = BTreeMap::<_, BTreeSet<_>>::new();
        for output in &self.outputs {
            for dependency in output.dependencies() {
                readers.entry(dependency).or_default().insert(output.id());
            }
        }
        readers
    }
}

impl Output<'_> {
    /// The paths and earlier results that it reads. A constant is neither.
    pub fn dependencies(&self) -> impl Iterator<Item = String> {
        self.inputs().iter().filter_map(|input| match input.origin() {
            Origin::Field(path) => Some(path.to_string()),
            Origin::Output(_) => Some(input.name().to_string()),
            Origin::Constant => None,
        })
    }
}

impl Serialize for Graph<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Default, Serialize)]
        struct Maps<'a> {
            outputs: BTreeMap<&'a str, BTreeSet<String>>,
            inputs: BTreeMap<String, BTreeSet<&'a str>>,
            formulas: BTreeMap<&'a str, Option<&'a str>>,
        }
        let mut maps = Maps { inputs: self.readers(), ..Maps::default() };
        for output in &self.outputs {
            maps.outputs.entry(output.id()).or_default().extend(output.dependencies());
            maps.formulas.insert(output.id(), output.formula());
        }
        maps.serialize(serializer)
    }
}
