//! The lines that validation adds to a report.

use std::collections::HashSet;

use uwmd_meta::beyond;
use uwmd_meta::policy::Policies;
use uwmd_parse::{Document, FORMAT_VERSION, Finding, Severity, Verdict};

use super::{Coverage, Settings, Validation, without_modules};
use crate::{Area, Check, Options};

pub(crate) fn check(deal: &Document, options: &Options, checks: &mut Vec<Check>) -> Validation {
    let (mut validation, settings) = (without_modules(deal, options), &options.validation);
    let is_cross_check = |issue: &Finding| {
        issue.code() == "CC-16"
            || validation.coverage().iter().any(|check| issue.code() == check.code())
    };
    let (disagreements, issues) = validation.issues().iter().cloned().partition(is_cross_check);
    checks.push(rules(deal, settings, validation.moved_limits(), issues));
    checks.push(cross_checks(validation.coverage(), disagreements));
    checks.extend(not_compared(validation.coverage()));
    checks.push(edit_policy(deal, settings));
    if settings.now.is_none() && deal.section("gaps").is_some() {
        checks.push(Check::skipped(Area::Standard, "age of gaps", "no present time was given"));
    }
    let unknown_class =
        beyond::unknown_class(deal).filter(|_| !options.modules.resolves_class(deal));
    let exceptions = [
        ("blocking flags", Verdict::Failed, "a person must clear them", validation.gates.clone()),
        (
            "asset class",
            Verdict::Unverifiable,
            "its rules are not known",
            unknown_class.into_iter().collect(),
        ),
        (
            "external sections",
            Verdict::Unverifiable,
            "their parts were not read",
            beyond::external_sections(deal),
        ),
    ];
    for (name, verdict, detail, findings) in exceptions.into_iter().filter(|it| !it.3.is_empty()) {
        checks.push(Check::new(Area::Standard, name, verdict, detail).with_findings(findings));
    }
    validation.assessment.findings.extend(options.modules.run(deal, checks));
    validation
}

/// `detail`, followed by the number of errors if there are any.
fn standard(name: &str, detail: &str, findings: Vec<Finding>) -> Check {
    let detail = match findings.iter().filter(|it| it.severity() == Severity::Error).count() {
        0 => detail.to_owned(),
        1 => format!("{detail}, 1 error"),
        errors => format!("{detail}, {errors} errors"),
    };
    Check::new(Area::Standard, name, Verdict::Verified, detail).with_findings(findings)
}

fn rules(
    deal: &Document,
    settings: &Settings,
    moved: Option<&str>,
    mut issues: Vec<Finding>,
) -> Check {
    issues.append(&mut beyond::reserved_names(deal));
    issues.append(&mut beyond::unadmitted_values(deal));
    issues.extend(settings.institution.iter().flat_map(|it| it.warnings()).cloned());
    let limits = match moved {
        Some(movers) => format!("limits from {movers}"),
        None => "the standard's limits; no institution configuration".to_owned(),
    };
    standard("validation rules", &format!("rule set {FORMAT_VERSION}"), issues).with_facts([limits])
}

fn cross_checks(coverage: &[Coverage], disagreements: Vec<Finding>) -> Check {
    let compared = coverage.iter().filter(|check| check.skip().is_none()).count();
    let mut detail = format!("{compared} of {} compared", coverage.len());
    if compared == 0 {
        return Check::skipped(Area::Standard, "cross-checks", detail).with_findings(disagreements);
    }
    match disagreements.iter().filter(|it| it.severity() == Severity::Warning).count() {
        0 => {}
        1 => detail.push_str(", 1 warning"),
        warnings => detail.push_str(&format!(", {warnings} warnings")),
    }
    standard("cross-checks", &detail, disagreements)
}

/// A line for each cross-check that had nothing to compare, or met something that it could not.
fn not_compared(coverage: &[Coverage]) -> impl Iterator<Item = Check> {
    let mut reported = HashSet::new();
    coverage.iter().filter_map(move |check| {
        let name = format!("{} ({})", check.subject(), check.code());
        let reason = check.skip().map(ToString::to_string);
        let Some(obstacle) = check.obstacle() else {
            return reason.map(|reason| Check::skipped(Area::Standard, name, reason));
        };
        let reason =
            reason.unwrap_or_else(|| "only some of its figures could be compared".to_owned());
        let is_new = reported.insert(obstacle.location().map(|place| place.span()));
        let check = Check::new(Area::Standard, name, Verdict::Unverifiable, reason);
        Some(check.with_findings(is_new.then(|| obstacle.clone())))
    })
}

fn edit_policy(deal: &Document, settings: &Settings) -> Check {
    let (findings, detail) = match &settings.policies {
        Some(policies) => (policies.findings(deal), "writers and history, by the policies given"),
        None => (Policies::standard().findings(deal), "writers and history"),
    };
    standard("edit policy", detail, findings)
}
