//! An assembly as one line of a deal's report, with a refusal shown at the line that it means.

use uwmd_parse::{Document, Finding, JsonFile, Severity, Value, Verdict};

use super::refusal::REFUSED;
use super::sources::SUPPLEMENTAL;
use super::{Plan, Reason, Refusal, assemble};
use crate::plans::source::source_pointer;
use crate::{Area, Check, count, lease_up};

const NAME: &str = "property cash flows";

/// The check of one plan.
pub(crate) fn check(deal: &Document, plan: &JsonFile) -> Check {
    let refusal = match Plan::read(plan).and_then(|plan| assemble(deal, &plan)) {
        Ok(assembly) => {
            let detail = format!("{} accounted for", count(assembly.flows().len(), "flow"));
            return Check::new(Area::Standard, NAME, Verdict::Verified, detail)
                .with_facts(["only the plan's author can say that none is missing".to_owned()]);
        }
        Err(refusal) => refusal,
    };
    let finding = place(&refusal, deal, plan.root());
    let (verdict, detail, severity) = match refusal.reason() {
        Reason::DateHorizon | Reason::Coverage | Reason::AmountSign | Reason::SaleDeduction => {
            (Verdict::Failed, "the cash is not as the plan says", Severity::Error)
        }
        // A source that is itself wrong fails its own check.
        _ => (Verdict::Unverifiable, "the plan cannot be applied to the deal", Severity::Warning),
    };
    Check::new(Area::Standard, NAME, verdict, detail)
        .with_findings([finding.with_severity(severity)])
}

/// Follows a refusal's pointer into the plan, or into one of the two blocks that the plan names.
fn place(refusal: &Refusal, deal: &Document, plan: Value<'_>) -> Finding {
    let finding = REFUSED.finding(refusal.message()).with_remedy("Correct the plan, or the deal.");
    let (root, path) = [(lease_up::SECTION, "lease_up"), (SUPPLEMENTAL, "supplemental")]
        .into_iter()
        .find_map(|(section, member)| {
            let name = plan.get(member)?.get("source_variant")?;
            let path = refusal.pointer().strip_prefix(&source_pointer(section, name.as_str()?))?;
            let block = deal.section(section).and_then(|all| all.variant(name.as_str()?));
            Some(block.map_or((name, ""), |block| (block.content(), path)))
        })
        .unwrap_or((plan, refusal.pointer().strip_prefix("plan").unwrap_or_default()));
    match path.strip_prefix('.') {
        Some(path) => finding.at_member(root, path),
        None => finding.at(root),
    }
}
