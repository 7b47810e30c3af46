//! A deal, put through the loaded modules (Protocol X).

use std::collections::{BTreeSet, HashMap, HashSet};

use uwmd_calc::expr::{Bound, Context, Expression, Scalar};
use uwmd_meta::{Stage, beyond};
use uwmd_parse::{Code, Document, Finding, Location, Rule, STANDARD_SECTIONS, Severity, Value};

use super::manifest::text;
use super::outcome::Outcome;
use super::registry::Space;
use super::{Computed, Module, Registry, Run};
use crate::classes::{CALC_ERROR, RULE_ERROR, evaluate};
use crate::values::entries;

pub(super) const SECTION_MISSING: Rule = Rule::error("MOD-SECTION-MISSING", "Protocol X")
    .checks("The deal has each section that a loaded module requires of it.")
    .why("The module's rules pass when their inputs are absent, so nothing else would object.")
    .mend("Add the section.");
pub(super) const SCHEMA_BROKEN: Rule = Rule::error("MOD-SECTION-SCHEMA", "Protocol X")
    .checks("Each current block of a module's section fits the module's schema for it.")
    .why("A figure that is missing, misspelt or out of range escapes the module's rules.")
    .mend("Correct the value, as the module's schema asks.");
pub(super) const SCHEMA_SKIPPED: Rule = Rule::warning("MODULE-02", "uwmd; Protocol X")
    .checks("The program can apply the schemas of a module's sections.")
    .why("It was built without a schema validator, so the section's form is not checked.")
    .mend("Build `uwmd-verify` with its `modules` feature.");
pub(super) const SHADOWED: Rule = Rule::warning("MODULE-03", "uwmd; Protocol VIII.2")
    .checks("Nothing in the deal has the name of a figure or a section that a module reads.")
    .why("The standard reads such an entry first, so a deal could choose what a rule sees.")
    .mend("Rename or remove the entry.");

/// The most places of the deal that a broken rule points at.
const MOST_PLACES: usize = 8;

impl Registry {
    /// Resolves the deal's class, and runs the modules that apply to it: first every calculation,
    /// then their sections and rules.
    pub fn run(&self, deal: &Document) -> Run {
        let mut runner =
            Runner { registry: self, deal, context: Context::new(deal), sources: HashMap::new() };
        let mut outcomes = vec![None; self.modules.len()];
        for (index, module) in self.applying(deal) {
            runner.calculate(index, module, outcomes[index].insert(Outcome::default()));
        }
        let declared = self.modules.iter().flat_map(Module::names).collect();
        let is_stated =
            |it: &str| deal.frontmatter().get(it).is_some() || deal.section(it).is_some();
        for (index, module) in self.applying(deal) {
            let outcome = outcomes[index].get_or_insert_default();
            outcome.doubts.extend(module.stray_reads(&declared, is_stated));
            runner.require_sections(index, module, outcome);
            runner.apply_schemas(index, module, outcome);
            module.rules().for_each(|(entry, rule)| runner.apply_rule(entry, rule, outcome));
            let mut seen = HashSet::new();
            outcome.doubts.retain(|it| {
                seen.insert((it.location().map(Location::span), it.message().to_owned()))
            });
        }
        Run { class: self.resolve(deal), outcomes, notes: self.notes().to_vec() }
    }

    /// The modules for the deal's class, with their positions.
    pub(super) fn applying(&self, deal: &Document) -> impl Iterator<Item = (usize, &Module)> {
        let class = deal.frontmatter().str_at("asset_class");
        self.modules.iter().enumerate().filter(move |(_, module)| module.applies_to(class))
    }
}

struct Runner<'a> {
    registry: &'a Registry,
    deal: &'a Document,
    context: Context<'a>,
    /// For each calculation so far, the figures of the deal that it rests on.
    sources: HashMap<&'a str, Vec<(Location, String)>>,
}

impl<'a> Runner<'a> {
    fn owns(&self, index: usize, space: Space, entry: Value<'_>) -> bool {
        self.registry.owner_of(space, text(entry, "id")) == Some(index)
    }

    fn calculate(&mut self, index: usize, module: &'a Module, outcome: &mut Outcome) {
        for (entry, calculation) in module.calculations() {
            if !self.owns(index, Space::Calculation, entry) {
                continue;
            }
            let id = text(entry, "id");
            let formula = Ok(calculation.expression().clone());
            let result =
                evaluate(formula, &self.context, CALC_ERROR, &format!("`{id}`"), |bound, value| {
                    outcome.doubts.extend(self.shadows(bound));
                    (value.quantized(calculation.round_to()), self.sources(bound))
                });
            let result =
                result.map_err(|it| outcome.issues.push(declared_at(it, entry, "formula")));
            let (value, sources) = result.ok().unzip();
            self.context.set_result(id, value.clone().unwrap_or(Scalar::Null));
            self.sources.insert(id, sources.unwrap_or_default());
            outcome.figures.push(Computed {
                module: module.id().to_owned(),
                id: id.to_owned(),
                label: text(entry, "label").to_owned(),
                unit: entry.str_at("unit").map(str::to_owned),
                value,
            });
        }
    }

    /// A rule reports only when it is false: `null` means that its inputs are absent.
    fn apply_rule(&self, entry: Value<'_>, rule: &Expression, outcome: &mut Outcome) {
        let code = text(entry, "code");
        let subject = format!("rule {code}");
        let result =
            evaluate(Ok(rule.clone()), &self.context, RULE_ERROR, &subject, |bound, value| {
                outcome.doubts.extend(self.shadows(bound));
                match value {
                    Scalar::Null => outcome.idle.push(code.to_owned()),
                    Scalar::Bool(holds) => {
                        outcome.decided += 1;
                        outcome.issues.extend((!holds).then(|| self.breach(entry, bound)));
                    }
                    other => {
                        let message =
                            format!("{subject} gives {other}, which is neither true nor false");
                        outcome.issues.push(declared_at(
                            RULE_ERROR.finding(message),
                            entry,
                            "rule",
                        ));
                    }
                }
            });
        outcome.issues.extend(result.err().map(|finding| declared_at(finding, entry, "rule")));
    }

    fn breach(&self, entry: Value<'_>, bound: &Bound<'_>) -> Finding {
        let severity = match text(entry, "severity") {
            "info" => Severity::Info,
            "warning" => Severity::Warning,
            _ => Severity::Error,
        };
        let code = Code::new(text(entry, "code").to_owned());
        let finding = Finding::new(code, severity, text(entry, "message"));
        let first = bound.inputs().iter().find_map(|input| input.value());
        let mut sources = self.sources(bound);
        let finding = match (first, sources.first()) {
            (Some(value), _) => finding.at(value),
            (None, Some((place, _))) => finding.with_location(place.clone()),
            (None, None) => finding,
        };
        sources.retain(|(place, _)| Some(place) != finding.location());
        let finding =
            sources.into_iter().fold(finding, |it, (place, path)| it.with_related(place, path));
        let remedy = format!(
            "The rule is `{}`; here that is {}.",
            text(entry, "rule"),
            bound.explain().working()
        );
        declared_at(finding, entry, "rule").with_remedy(remedy)
    }

    /// The figures of the deal that an expression reads, itself or through earlier calculations.
    fn sources(&self, bound: &Bound<'_>) -> Vec<(Location, String)> {
        let mut places = Vec::new();
        for input in bound.inputs() {
            let stated = input.value().map(|it| (it.location(), input.reference().to_string()));
            let behind = self.sources.get(input.reference().head()).into_iter().flatten().cloned();
            for place in stated.into_iter().chain(behind) {
                if places.len() < MOST_PLACES && !places.contains(&place) {
                    places.push(place);
                }
            }
        }
        places
    }

    fn shadows(&self, bound: &Bound<'_>) -> Vec<Finding> {
        let heads: BTreeSet<_> =
            bound.inputs().iter().map(|input| input.reference().head()).collect();
        let shadow = |name: &str| {
            let is_result = self.sources.contains_key(name);
            let is_section = STANDARD_SECTIONS.contains(&name)
                || self.registry.owner_of(Space::Section, name).is_some()
                || self.deal.section(name).is_some();
            let in_front = self.deal.frontmatter().get(name).filter(|_| is_result || is_section);
            let block = || self.deal.current(name).next().filter(|_| is_result);
            let what = if is_result { "calculation" } else { "section" };
            let message = format!("this is read in place of the {what} `{name}`");
            Some(SHADOWED.finding(message).at(in_front.or_else(|| Some(block()?.content()))?))
        };
        heads.into_iter().filter_map(shadow).collect()
    }

    /// A `required` section is needed at the module's `deal_stages`, and by a deal of no known
    /// stage; those of the deal's class are always needed (Protocol X.2.1).
    fn require_sections(&self, index: usize, module: &Module, outcome: &mut Outcome) {
        let frontmatter = self.deal.frontmatter();
        let stage = frontmatter.str_at("deal_stage").filter(|stage| Stage::IDS.contains(stage));
        let is_due = stage.is_none()
            || module.list("deal_stages").next().is_none()
            || module.list("deal_stages").any(|listed| listed.as_str() == stage);
        let is_required = |entry: &Value<'_>| {
            let is_marked = entry.get("required").and_then(Value::as_bool) == Some(true);
            is_due && is_marked && self.owns(index, Space::Section, *entry)
        };
        let marked = module.list("sections").filter(is_required).filter_map(|it| it.get("id"));
        let class = module.declaration(text(frontmatter, "asset_class"));
        let of_class = class.into_iter().flat_map(|class| entries(class, "required_sections"));
        let mut seen = HashSet::new();
        for demand in marked.chain(of_class) {
            let id = demand.as_str().unwrap_or_default();
            if self.deal.section(id).is_none() && seen.insert(id) {
                let message =
                    format!("the deal has no `{id}` section, which `{}` requires", module.id());
                let finding =
                    SECTION_MISSING.finding(message).at_member(frontmatter, "asset_class");
                let finding = finding.with_section(id).without_field();
                outcome.issues.push(finding.with_related(demand.location(), "required here"));
            }
        }
    }

    /// Extension sections are exempt (Format 4.21), and the content of an external one is not here.
    fn apply_schemas(&self, index: usize, module: &Module, outcome: &mut Outcome) {
        let external = beyond::external_sections(self.deal);
        let external: HashSet<_> = external.iter().filter_map(Finding::section).collect();
        for (position, entry) in module.list("sections").enumerate() {
            let id = text(entry, "id");
            if id.starts_with("x_")
                || external.contains(id)
                || !self.owns(index, Space::Section, entry)
            {
                continue;
            }
            for block in self.deal.current(id) {
                match module.violations(position, block, entry.get("schema").unwrap_or(entry)) {
                    Some(violations) => {
                        outcome.blocks += 1;
                        outcome.issues.extend(violations);
                    }
                    None => {
                        let message = format!("`{id}` was not held to its schema");
                        outcome.doubts.push(SCHEMA_SKIPPED.finding(message).at_block(block));
                    }
                }
            }
        }
    }
}

/// Adds the module's own line to a finding: as its place, if the deal offers none.
fn declared_at(finding: Finding, entry: Value<'_>, member: &str) -> Finding {
    let place = entry.get(member).unwrap_or(entry).location();
    match finding.location() {
        Some(_) => finding.with_related(place, format!("the module's {member}")),
        None => finding.with_location(place),
    }
}
