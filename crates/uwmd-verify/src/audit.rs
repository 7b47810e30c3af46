//! Does the deal foot?

use uwmd_audit::{Audit, Prior, audit};
use uwmd_parse::{Document, Figure, Severity, Verdict};

use crate::validation::Validation;
use crate::{Area, Check, waterfall};

const NAME: &str = "arithmetic";

/// Audits the deal, without repeating what `checks` have found.
pub(crate) fn check(deal: &Document, validation: Option<&Validation>, checks: &mut Vec<Check>) {
    let standard = checks.iter().filter(|check| check.area() == Area::Standard);
    let mut prior = Prior::new().with_findings(standard.flat_map(Check::findings));
    if let Some(validation) = validation {
        prior = prior.with_validation(validation.issues());
    }
    let result = audit(deal, &prior);
    let findings = [result.findings(), &waterfall::real_rates(deal, checks)].concat();
    let check = match result.verdict() {
        Some(verdict) => Check::new(Area::Audit, NAME, verdict, detail(&result)),
        None => Check::skipped(Area::Audit, NAME, "no stated figure follows from others"),
    };
    checks.push(check.with_findings(findings).with_facts(rounded(&result)));
}

/// The audit's line for a deal that it cannot be run on.
pub(crate) fn skipped(reason: &str) -> Check {
    Check::skipped(Area::Audit, NAME, reason)
}

fn detail(result: &Audit) -> String {
    let counts = [
        (result.held(), "identity holds", "identities hold"),
        (result.broken(), "does not", "do not"),
        (result.in_doubt(), "is in doubt", "are in doubt"),
    ];
    let shown = counts.into_iter().enumerate().filter(|&(at, (count, ..))| at == 0 || count > 0);
    let phrases = shown.map(|(_, (count, one, many))| {
        format!("{} {}", Figure(count as f64), if count == 1 { one } else { many })
    });
    let has_error = result.findings().iter().any(|it| it.severity() == Severity::Error);
    let tail = match result.verdict() {
        Some(Verdict::Failed) if !has_error => "; the standard's findings show where",
        Some(Verdict::Failed) if result.broken() == 0 => ", but an entry is miswritten",
        _ => "",
    };
    phrases.collect::<Vec<_>>().join(", ") + tail
}

fn rounded(result: &Audit) -> Option<String> {
    const LISTED: usize = 6;
    let mut lines: Vec<_> = result.rounded().iter().map(|it| it.line().to_string()).collect();
    lines.dedup();
    let noun = if lines.len() == 1 { "line" } else { "lines" };
    let more = if lines.len() > LISTED { " and more" } else { "" };
    lines.truncate(LISTED);
    let list = Some(lines.join(", ")).filter(|list| !list.is_empty())?;
    Some(format!("round amounts foot only if they were rounded, at {noun} {list}{more}"))
}
