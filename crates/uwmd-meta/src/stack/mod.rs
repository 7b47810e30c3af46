//! Rules on the capital stack and the lease-up schedule (Format 4.24 and 4.25).
//!
//! [`assess`](crate::assess) runs them all. The functions here serve a caller
//! that works on one block.
//!
//! ````
//! use uwmd_meta::stack::schedule_findings;
//!
//! let deal = uwmd_parse::Document::parse(
//!     r#"---
//! uw_version: "3.0"
//! ---
//! ```json uw:section=lease_up_schedule
//! { "period_granularity": "quarterly",
//!   "schedule": [{ "period": "2027-Q1" }, { "period": "2027-Q3" }] }
//! ```
//! "#,
//! )?;
//! let findings: Vec<_> = deal.current("lease_up_schedule").flat_map(schedule_findings).collect();
//! assert_eq!(findings[0].code(), "LU-02");
//! # Ok::<(), uwmd_parse::ParseError>(())
//! ````

mod lease_up;
mod lease_up_payload;
mod sizing;
mod tranches;

use uwmd_parse::{Block, Document, Finding, Rule, Value};

use crate::blocks::{by_variant, is_written_out};
pub use lease_up::schedule_findings;
pub(crate) use lease_up_payload::admit_lease_up;
pub use lease_up_payload::model_findings;
pub(crate) use sizing::admit_sizing;

pub(crate) const RULES: &[&[Rule]] =
    &[tranches::RULES, sizing::RULES, lease_up::RULES, lease_up_payload::RULES];

pub(crate) fn check(deal: &Document, findings: &mut Vec<Finding>) {
    let own = written_out(deal, "capital_stack", "tranches").into_iter().map(Block::content);
    for stack in own.chain(deal.current("components").flat_map(component_stacks)) {
        tranches::check(stack, findings);
    }
    lease_up::check(deal, findings);
}

/// The `capital_stack` of each use in a `components` block that has one (Format 4.23), in the
/// order of the uses' names. A member that is not named for an income-producing class is no use.
pub fn component_stacks(components: Block<'_>) -> Vec<Value<'_>> {
    let mut uses: Vec<_> = crate::mixed_use::components(components).collect();
    uses.sort_by_key(|(class, _)| class.id());
    uses.into_iter().filter_map(|(_, part)| part.stated("capital_stack")).collect()
}

/// A section's current blocks in the order of the payload pass, but for those that leave their
/// `rows` to other files: a part that is not at hand is no fault of structure (Protocol III.6a).
fn written_out<'a>(deal: &'a Document, section: &str, rows: &str) -> Vec<Block<'a>> {
    let mut blocks = by_variant(deal, section);
    blocks.retain(|&block| is_written_out(block, rows));
    blocks
}
