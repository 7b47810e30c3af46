//! Does the deal foot?

use uwmd_audit::{Prior, audit};
use uwmd_parse::{Document, Figure, Severity, Verdict};

use crate::validation::Validation;
use crate::{Area, Check};

const NAME: &str = "arithmetic";

/// Audits the deal, without repeating what `checks` have found.
pub(crate) fn check(deal: &Document, validation: Option<&Validation>, checks: &mut Vec<Check>) {
    let standard = checks.iter().filter(|check| check.area() == Area::Standard);
    let mut prior = Prior::new().with_findings(standard.flat_map(Check::findings));
    if let Some(validation) = validation {
        prior = prior.with_validation(validation.issues());
    }
    let result = audit(deal, &prior);
    let Some(verdict) = result.verdict() else {
        checks.push(Check::skipped(Area::Audit, NAME, "no stated figure follows from others"));
        return;
    };
    let mut detail = match result.held() {
        1 => "1 identity holds".to_owned(),
        held => format!("{} identities hold", Figure(held as f64)),
    };
    let count = |severity| result.findings().iter().filter(|it| it.severity() == severity).count();
    for severity in [Severity::Error, Severity::Warning] {
        match count(severity) {
            0 => {}
            1 => detail += &format!(", 1 {severity}"),
            count => detail += &format!(", {count} {severity}s"),
        }
    }
    if verdict == Verdict::Failed && count(Severity::Error) == 0 {
        detail += "; what does not is among the standard's findings";
    }
    let findings = result.findings().iter().cloned();
    checks.push(Check::new(Area::Audit, NAME, verdict, detail).with_findings(findings));
}
