//! How far along the pipeline the file's content reaches: DQ-04 and DQ-06 (Format 5.1).

use serde::{Serialize, Serializer};
use uwmd_parse::{AssetClass, Block, Document, Finding, Rule, Value};

use crate::{Stage, cross, mixed_use};

const SCOPE: Rule = Rule::error("DQ-04", "Format 2.2, Protocol III.6a")
    .checks("A deal at `scope` states its address, its class, and its size or price.")
    .why("With less there is nothing to size the deal from, even roughly.")
    .mend("State the missing field.");
const GAP: Rule = Rule::info("DQ-06", "Format 5.1")
    .checks("The file states every section that its declared stage calls for.")
    .why("The stage promises a depth of underwriting that the file has not reached yet.")
    .mend("Add the section, or declare an earlier `deal_stage`.");

pub(crate) const RULES: &[Rule] = &[SCOPE, GAP];

/// The stages that the file's content is enough for. It says nothing of the deal's merit.
///
/// It serializes as the `stage_readiness` of Format 5.6.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Readiness {
    declared: Option<Stage>,
    furthest: Option<Stage>,
    lacking: Vec<String>,
}

impl Readiness {
    /// The stage that the frontmatter declares, if it declares a valid one.
    pub fn declared(&self) -> Option<Stage> {
        self.declared
    }

    /// The last stage that the file is ready for, if it is ready for any.
    pub fn furthest(&self) -> Option<Stage> {
        self.furthest
    }

    /// The first stage that the file is not ready for, and the sections or fields that it lacks.
    pub fn next(&self) -> Option<(Stage, &[String])> {
        Some((Stage::ALL.into_iter().find(|&stage| !self.is_ready(stage))?, &self.lacking))
    }

    /// Whether the file has what `stage` and every stage before it call for.
    pub fn is_ready(&self, stage: Stage) -> bool {
        Some(stage) <= self.furthest
    }
}

impl Serialize for Readiness {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(Stage::ALL.map(|stage| (stage.id(), self.is_ready(stage))))
    }
}

pub(crate) fn check(deal: &Document, findings: &mut Vec<Finding>) -> Readiness {
    let class = deal.asset_class();
    let missing = |stage: Stage| stage.adds(class).iter().filter(|id| !is_stated(deal, id));
    let scope = scope_gaps(deal);
    let lacking = |stage| -> Vec<String> {
        let fields =
            scope.iter().filter(|_| stage == Stage::Scope).map(|(wanted, _)| wanted.clone());
        missing(stage).map(|&id| id.to_owned()).chain(fields).collect()
    };
    let furthest = Stage::ALL.into_iter().take_while(|&stage| lacking(stage).is_empty()).last();
    let lacking = Stage::ALL
        .into_iter()
        .find(|&stage| Some(stage) > furthest)
        .map(lacking)
        .unwrap_or_default();
    let declared = Stage::declared(deal);
    if declared == Some(Stage::Scope) {
        let known = scope.iter().filter(|(_, field)| !may_be_in_parts(deal, *field));
        findings.extend(known.map(|(wanted, field)| scope_gap(deal, wanted, *field)));
    }
    if let Some(declared) = declared {
        let due = Stage::ALL.into_iter().filter(|&stage| stage <= declared).flat_map(missing);
        let due = due.filter(|&&id| id != "property" || !cross::lacks_property(deal));
        findings.extend(due.map(|id| gap(deal, declared, id)));
    }
    Readiness { declared, furthest, lacking }
}

/// Whether a current block of the section holds anything but annotations and nulls.
fn is_stated(deal: &Document, id: &str) -> bool {
    let mut members = deal.current(id).flat_map(|block| block.content().members());
    members.any(|(name, value)| !matches!(name, "_meta" | "_notes" | "_role") && has_leaf(value))
}

fn has_leaf(value: Value<'_>) -> bool {
    if value.is_object() || value.is_array() {
        value.children().any(has_leaf)
    } else {
        !value.is_null()
    }
}

/// DQ-06. It points at a blank block if there is one, and else at the declared stage.
fn gap(deal: &Document, stage: Stage, id: &str) -> Finding {
    let finding =
        |state| GAP.finding(format!("the stage `{stage}` calls for `{id}`, which is {state}"));
    match deal.current(id).next() {
        Some(blank) => finding("blank").at_block(blank),
        None => at_stage(deal, finding("missing"), id),
    }
}

/// What `scope` calls for and the deal lacks: its address, and its field if it has just one.
fn scope_gaps(deal: &Document) -> Vec<(String, Option<&'static str>)> {
    let property = deal.lookup("property");
    let member = |name| property?.get(name);
    let unstated =
        ["address", "asset_class"].into_iter().filter(|name| !member(name).is_some_and(has_leaf));
    let mut gaps: Vec<_> = unstated.map(|name| (format!("property.{name}"), Some(name))).collect();
    let size = deal.asset_class().and_then(AssetClass::primary_size);
    let is_mixed = deal.asset_class() == Some(AssetClass::MixedUse);
    let figures = [size.and_then(member), deal.lookup("valuation.purchase_price")];
    let is_sized = figures.into_iter().flatten().any(|figure| figure.as_f64().is_some())
        || (is_mixed && mixed_use::has_sized_component(deal));
    if !is_sized {
        let size = match size {
            Some(size) => format!("property.{size} or "),
            None if is_mixed => "a component's size or ".to_owned(),
            None => String::new(),
        };
        gaps.push((format!("{size}valuation.purchase_price"), None));
    }
    gaps
}

/// Whether parts that were not read could hold this field of `property`, or else a size or price.
fn may_be_in_parts(deal: &Document, field: Option<&str>) -> bool {
    let is_external = |id| deal.current(id).any(Block::is_external);
    is_external("property")
        || (field.is_none() && (is_external("valuation") || is_external("components")))
}

/// DQ-04.
fn scope_gap(deal: &Document, wanted: &str, field: Option<&str>) -> Finding {
    let finding = SCOPE.finding(format!("a deal at `scope` must state {wanted}"));
    match (deal.lookup("property"), field) {
        (Some(property), Some(field)) => finding.at_member(property, field),
        (Some(property), None) => finding.at(property),
        (None, _) => {
            field.into_iter().fold(at_stage(deal, finding, "property"), Finding::with_field)
        }
    }
}

/// Files a finding under a section that the deal lacks, and points at the stage that wants it.
fn at_stage(deal: &Document, finding: Finding, section: &str) -> Finding {
    finding.at_member(deal.frontmatter(), "deal_stage").with_section(section).without_field()
}
