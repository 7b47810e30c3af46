//! Leases, hedges and escrows in the variants that the standard's validation does not select.
//!
//! The standard reads one rent roll, one loan and one closing statement for these rules, so a
//! second roll or a junior loan's cap could say anything. The same rules are run on them here.

use uwmd_parse::{Document, Verdict};

use crate::{Area, Check, Options};

pub(crate) fn check(deal: &Document, _options: &Options, checks: &mut Vec<Check>) {
    for (block, findings) in uwmd_meta::terms::unselected_findings(deal) {
        let subject = match block.section() {
            "rent_roll" => "lease terms",
            "debt_structure" => "rate cap",
            _ => "escrows",
        };
        let name = format!("{subject} ({})", block.variant_key());
        let detail = "the standard's rules, on a variant that it leaves unread";
        checks
            .push(Check::new(Area::Audit, name, Verdict::Verified, detail).with_findings(findings));
    }
}
