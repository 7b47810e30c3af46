//! The variants that the standard's validation does not select.
//!
//! The standard reads one block of a section for the rules on leases, hedges, escrows, components
//! and the built-in classes, so a second roll or a junior loan's cap could say anything. The same
//! rules are run on them here.

use uwmd_parse::{Block, Document, Finding, Rule, Verdict};

use crate::{Area, Check, classes};

pub(crate) fn check(deal: &Document, checks: &mut Vec<Check>) {
    let terms = uwmd_meta::beyond::unselected_findings(deal).map(|(block, findings)| {
        let subject = match block.section() {
            "rent_roll" => "lease terms",
            "debt_structure" => "rate cap",
            "sources_uses" => "escrows",
            other => other,
        };
        (subject, block, findings)
    });
    let class = classes::unselected_findings(deal).into_iter();
    for (subject, block, findings) in terms.chain(class.map(|it| ("class rules", it.0, it.1))) {
        let name = format!("{subject} ({})", block.variant_key());
        let detail = "the standard's rules, on a variant that it leaves unread";
        let unchecked = replacement(block);
        let verdict = if unchecked.is_some() { Verdict::Unverifiable } else { Verdict::Verified };
        let check = Check::new(Area::Audit, name, verdict, detail);
        checks.push(check.with_findings(findings.into_iter().chain(unchecked)));
    }
}

pub(crate) const UNFUNDED_CAP: Rule = Rule::warning("UNCHECKED-05", "uwmd; Protocol V.12.1")
    .checks("Only the senior loan says that its rate cap will be replaced.")
    .why("The standard ties one replacement to its funding, so nothing shows who pays for another.")
    .mend("Check this cap's funding by hand, or give its loan the `_role` `senior` if it is that.");

/// The deal's one replacement escrow and one binding belong to the selected loan.
fn replacement(block: Block<'_>) -> Option<Finding> {
    let hedge =
        block.content().get("rate_hedge").filter(|_| block.section() == "debt_structure")?;
    let assumption = hedge.get("post_expiration_assumption");
    let claim = hedge
        .stated("replacement_funding")
        .or(assumption.filter(|assumption| assumption.as_str() == Some("replace")))?;
    let message =
        "the funding of this replacement cap is not checked, as its loan is not the senior";
    Some(UNFUNDED_CAP.finding(message).at(claim))
}
