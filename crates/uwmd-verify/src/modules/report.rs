//! The lines that modules add to a report.

use uwmd_parse::{Document, Finding, Rule, Value, Verdict};

use super::outcome::Outcome;
use super::{Module, Registry, Resolution, Run, SignaturePolicy, class, range};
use crate::{Area, Check, count};

pub(super) const NOT_LOADED: Rule = Rule::warning("MODULE-04", "uwmd; Format 2.2a")
    .checks("Each module that the deal lists is loaded, at a version that the deal asks for.")
    .why("The deal was written to rules that were not applied to it.")
    .mend("Load that module with `--module`.");

/// A line for the deal's custom class, and one for each loaded module.
pub(super) fn of_run(registry: &Registry, run: &Run, checks: &mut Vec<Check>) {
    let line = |verdict, detail: &str| Check::new(Area::Standard, "asset class", verdict, detail);
    if let Some((resolution, finding)) = &run.class {
        let check = match resolution {
            Resolution::Resolved { display_name } => display_name
                .as_ref()
                .map(|name| line(Verdict::Verified, &format!("{name}, from its module"))),
            Resolution::Degraded { .. } => {
                Some(line(Verdict::Unverifiable, "its module is not loaded"))
            }
            Resolution::Unresolved => Some(line(Verdict::Failed, "no loaded module declares it")),
        };
        checks.extend(
            check.map(|it| it.with_findings(finding.iter().chain(registry.notes()).cloned())),
        );
    }
    for (module, outcome) in registry.modules.iter().zip(&run.outcomes) {
        let name = format!("module {} {}", module.id(), module.version());
        checks.push(match outcome {
            Some(outcome) => of_outcome(name, outcome).with_facts(facts(registry, module)),
            None => Check::skipped(Area::Standard, name, "it is for other asset classes"),
        });
    }
}

fn of_outcome(name: String, outcome: &Outcome) -> Check {
    let detail = format!(
        "{}, {}, {} against a schema",
        count(outcome.figures.len(), "calculation"),
        count(outcome.decided, "rule"),
        count(outcome.blocks, "block"),
    );
    let verdict = if outcome.doubts.is_empty() { Verdict::Verified } else { Verdict::Unverifiable };
    let idle = (!outcome.idle.is_empty())
        .then(|| format!("not applied, for want of inputs: {}", outcome.idle.join(", ")));
    let is_idle = outcome.decided + outcome.blocks == 0 && idle.is_some();
    let check = if is_idle && outcome.issues.is_empty() && outcome.doubts.is_empty() {
        Check::skipped(Area::Standard, name, "none of its rules could be applied")
    } else {
        Check::new(Area::Standard, name, verdict, detail)
    };
    check
        .with_findings(outcome.issues.iter().chain(&outcome.doubts).cloned())
        .with_facts(outcome.figures.iter().map(ToString::to_string).chain(idle))
}

/// Who signed the module, and the limits that it moves.
fn facts(registry: &Registry, module: &Module) -> Vec<String> {
    let signer = module.key_id().map(|kid| match registry.policy {
        SignaturePolicy::Ignore => "its signature was not checked".to_owned(),
        _ => format!("signed with the key `{kid}`"),
    });
    let limits = module.limits().map(|(_, value)| format!("sets `{}` to {value}", value.path()));
    signer.into_iter().chain(limits).collect()
}

/// The modules that the deal lists but that did not run as it asks.
pub(super) fn of_listed(registry: Option<&Registry>, deal: &Document) -> Option<Check> {
    let unmet = |(id, entry): (&str, Value<'_>)| -> Option<Finding> {
        let Some((_, module)) = registry.and_then(|registry| registry.find(id)) else {
            let message = format!("the module `{id}` is not loaded, so its rules were not applied");
            return Some(NOT_LOADED.finding(message).at_member(entry, "id"));
        };
        let wanted = entry.stated("version")?;
        // YAML makes a number of `version: 1.2`.
        let range = wanted.as_str().unwrap_or(wanted.raw());
        let objection = range::objection(range, "the loaded", &module.0.version)?;
        Some(
            NOT_LOADED
                .finding(format!("the deal asks for `{id}` at {wanted}, {objection}"))
                .at(wanted),
        )
    };
    let findings: Vec<_> = class::listed(deal).filter_map(unmet).collect();
    let detail = format!("{} not loaded as the deal asks", count(findings.len(), "module"));
    let check = Check::new(Area::Standard, "listed modules", Verdict::Unverifiable, detail);
    (!findings.is_empty()).then(|| check.with_findings(findings))
}
