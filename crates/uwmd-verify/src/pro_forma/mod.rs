//! The `pro-forma` profile: the figures that `dcf.pro_forma` asserts, each recomputed from the
//! inputs that the claim binds to it (RFC 0092 and RFC 0128).
//!
//! ````
//! use uwmd_parse::{Document, Verdict};
//! use uwmd_verify::{Options, pro_forma};
//!
//! let deal = Document::parse(
//!     r#"---
//! uw_version: "3.0"
//! ---
//! ```json uw:section=dcf
//! { "returns": { "equity_multiple": 1.4 },
//!   "pro_forma": {
//!     "profile": "pro-forma", "level": "L1", "convention_registry": "uwmd.pro-forma.l1.1",
//!     "conventions": { "cash_flow_timing": "dated" },
//!     "rows": [],
//!     "relationships": [{
//!       "identity": "moic", "procedure_version": "1", "unit": "x",
//!       "target": { "section": "dcf", "variant": null, "pointer": "/returns/equity_multiple" },
//!       "inputs": [{ "role": "stream",
//!         "address": { "section": "cash_flow_series", "variant": null, "pointer": "" } }] }] } }
//! ```
//! ```json uw:section=cash_flow_series
//! { "day_count": "actual/365f",
//!   "series": [{ "date": "2026-01-01", "amount": -100 }, { "date": "2028-01-01", "amount": 125 }] }
//! ```
//! "#,
//! )?;
//! let report = pro_forma::verify(&deal, &Options::new())?;
//! assert_eq!(report.verdict(), Some(Verdict::Failed));
//! assert_eq!(report.findings()[0].mismatch().map(|figures| figures.recomputed()), Some(1.25));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ````

mod address;
mod assess;
mod claim;
mod conventions;
mod identities;
mod inventory;
mod ledger;
mod reason;
mod relationship;
mod report;
mod rules;

use uwmd_calc::CalcErrorKind;
use uwmd_parse::{Document, Finding, Verdict};

use self::address::Snapshot;
use self::assess::assess;
use self::claim::Claim;
pub use self::report::{Assertion, ProFormaReport};
pub(crate) use self::rules::RULES;
use crate::claims::check_name;
use crate::protocol::{Category, ProtocolError};
use crate::{Area, Check, Options, validation};

const SECTION: &str = "dcf";
const MEMBER: &str = "pro_forma";

/// Assesses the claim of the `dcf` block that the standard's order selects, and validates the deal
/// under `options`.
///
/// # Errors
/// `CALC-PRO-FORMA` if there is no claim or its figures cannot be listed, and `CALC-RESOLVE-002`
/// if `dcf` has variants of which the order selects none.
pub fn verify(deal: &Document, options: &Options) -> Result<ProFormaReport, ProtocolError> {
    let at_claim = |message: String| refusal(message).with_pointer(format!("{SECTION}.{MEMBER}"));
    let absent = || at_claim("the deal makes no pro-forma claim".to_owned());
    let blocks = deal.section(SECTION).filter(|section| section.blocks().len() > 0);
    let block = blocks.ok_or_else(absent)?.select_input(None, None).map_err(|cause| {
        let message = format!("`{SECTION}` does not resolve: {cause}");
        ProtocolError::new(Category::Calc, CalcErrorKind::Selection.code(), message)
            .with_pointer(SECTION)
    })?;
    let claim = Claim::read(block).ok_or_else(absent)?;
    let assessment = claim.and_then(|claim| assess(claim, &mut Snapshot::new(deal)));
    let assessment = assessment.map_err(|fault| {
        let line = fault.location().map(|place| format!("line {}: ", place.line()));
        at_claim(line.unwrap_or_default() + fault.message())
    })?;
    Ok(ProFormaReport::new(assessment, validation::validate(deal, options).issues().to_vec()))
}

/// The profile's refusal of a request, for a host that cannot read the file or its own arguments.
#[doc(hidden)]
pub fn refusal(message: impl Into<String>) -> ProtocolError {
    ProtocolError::new(Category::Calc, rules::REFUSED.code(), message)
}

/// One check for each current `dcf` block that makes a claim.
pub(crate) fn check(deal: &Document, _options: &Options, checks: &mut Vec<Check>) {
    let mut snapshot = None;
    for block in deal.current(SECTION) {
        let Some(claim) = Claim::read(block) else { continue };
        let name = check_name("pro forma", block);
        let snapshot = snapshot.get_or_insert_with(|| Snapshot::new(deal));
        checks.push(match claim.and_then(|claim| assess(claim, snapshot)) {
            Ok(assessment) => {
                let check = match assessment.verdict() {
                    Some(verdict) => {
                        Check::new(Area::Standard, name, verdict, assessment.summary())
                    }
                    None => Check::skipped(Area::Standard, name, assessment.summary()),
                };
                check.with_facts(assessment.facts()).with_findings(assessment.findings)
            }
            Err(fault) => unreadable(name, fault),
        });
    }
}

fn unreadable(name: String, fault: Finding) -> Check {
    Check::new(Area::Standard, name, Verdict::Failed, "the claim cannot be read")
        .with_findings([fault])
}
