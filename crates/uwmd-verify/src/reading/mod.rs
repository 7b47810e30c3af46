//! Where a person would see something other than what the standard reads.
//!
//! The deal is always read as the standard says. These rules are our own: they point out the gap,
//! and where figures on the page went unchecked they keep the deal from being called verified.

mod blocks;
mod markdown;
mod shapes;
mod spellings;

use uwmd_parse::{Document, Finding, Rule, Severity, Verdict};

use crate::values::is_current;
use crate::{Area, Check, Options, count};

const REFERENCE: &str = "uwmd; Format 2.4";

const UNREAD: Rule = Rule::warning("READ-01", REFERENCE)
    .checks("Whatever looks like a data block opens as the standard requires.")
    .why("A block that is indented or misspelt is only prose: nobody checks its figures.")
    .mend(
        "Start the line with three backticks and `json uw:section=<id>`; leave that off a sample.",
    );
const HIDDEN: Rule = Rule::warning("READ-02", REFERENCE)
    .checks("No data block stands inside a comment or another code fence.")
    .why("The standard reads such a block as data, while a person sees a sample or nothing.")
    .mend("Move the block into the open, or remove it.");
const UNCLOSED: Rule = Rule::warning("READ-03", REFERENCE)
    .checks("The last block has a closing fence.")
    .why("The file may have been cut short, and whatever followed is lost.")
    .mend("Check that the file is whole, and close the block with three backticks.");
const OVERWRITTEN: Rule = Rule::warning("READ-04", "uwmd; Format 2.7")
    .checks("A section has one live block for each variant.")
    .why("Only the last is read; a person may rely on the figures of an earlier one.")
    .mend("Mark the earlier block as superseded, or remove it.");
const FENCE_DISAGREES: Rule = Rule::warning("READ-05", REFERENCE)
    .checks("A fence line says each thing once, and agrees with the block's `_meta`.")
    .why("Tools that trust one or the other would read different blocks as current.")
    .mend("Make the fence line and `_meta` say the same.");
const NO_SUCCESSOR: Rule = Rule::warning("READ-06", "uwmd; Format 2.5d")
    .checks("A section or variant with superseded blocks has a current one.")
    .why("Superseded figures stay on the page but are not checked; they count as absent.")
    .mend("Add the newer block, or remove the `superseded` mark.");
const UNKNOWN_SECTION: Rule = Rule::warning("READ-07", "uwmd; Protocol XII.2")
    .checks("A section's id is a standard one for the deal's class, or starts with `x_`.")
    .why("No standard rule reads a section with another id, such as a misspelt one.")
    .mend("Use the standard id, or start the id of a section of your own with `x_`.");
const UNIDENTIFIED: Rule = Rule::warning("READ-08", "uwmd; Format 2.2")
    .checks("The frontmatter states the deal's id, dates, address and asset class.")
    .why("Without them a file cannot be matched to a loan, or its version told from another.")
    .mend("State the missing entries in the frontmatter.");
const OUTDATED: Rule = Rule::warning("READ-09", "uwmd; Format 2.5d")
    .checks("No superseded block has a higher revision than the block that is read.")
    .why("A person relies on the latest revision, while an older one is checked.")
    .mend("Move the `superseded` mark to the older block; to go back to it, add a new revision.");
const MISSHAPEN: Rule = Rule::warning("READ-10", "uwmd; Format Part IV")
    .checks("Tenants and units are lists, and groups such as `uses` are objects.")
    .why("No rule looks inside a group of another shape, so its figures pass unchecked.")
    .mend("Write the member as the standard's template for its section does.");
const SPELLING: Rule = Rule::warning("READ-11", "uwmd; Format Part IV")
    .checks("Dates are written YYYY-MM-DD, and the frontmatter's quotes are straight.")
    .why("No check reads a date in another spelling, and curly quotes become part of the text.")
    .mend("Write the value as shown.");

pub(crate) const RULES: &[Rule] = &[
    UNREAD,
    HIDDEN,
    UNCLOSED,
    OVERWRITTEN,
    FENCE_DISAGREES,
    NO_SUCCESSOR,
    UNKNOWN_SECTION,
    UNIDENTIFIED,
    OUTDATED,
    MISSHAPEN,
    SPELLING,
];

/// The rules whose warnings mean that the figures on the page are not the figures checked.
const LEAVE_DOUBT: [Rule; 7] =
    [UNREAD, HIDDEN, OVERWRITTEN, FENCE_DISAGREES, UNKNOWN_SECTION, OUTDATED, MISSHAPEN];

pub(crate) fn check(deal: &Document, options: &Options, checks: &mut Vec<Check>) {
    let mut findings = Vec::from_iter(unidentified(deal));
    markdown::check(deal, &mut findings);
    blocks::check(deal, &mut findings);
    shapes::check(deal, &mut findings);
    spellings::check(deal, &mut findings);
    let declared = options.modules.sections(deal);
    findings.retain(|finding| {
        finding.code() != UNKNOWN_SECTION.code()
            || !finding.section().is_some_and(|id| declared.contains(id))
    });
    let doubts = findings.iter().filter(|finding| {
        finding.severity() == Severity::Warning
            && LEAVE_DOUBT.iter().any(|rule| finding.code() == rule.code())
    });
    let current = deal.blocks().filter(is_current).count();
    let (verdict, detail) = match (doubts.count(), current, deal.blocks().len() - current) {
        (0, 0, _) => (Verdict::Unverifiable, "the file has no current data block".to_owned()),
        (0, _, 0) => (Verdict::Verified, count(current, "block")),
        (0, _, old) => {
            (Verdict::Verified, format!("{}, and {old} in history", count(current, "block")))
        }
        (doubts, ..) => (
            Verdict::Unverifiable,
            format!(
                "in {} the page shows something other than what is read",
                count(doubts, "place")
            ),
        ),
    };
    checks.push(Check::new(Area::Reading, "well formed", verdict, detail).with_findings(findings));
}

/// The entries that Format 2.2 requires, for which the standard has no code.
fn unidentified(deal: &Document) -> Option<Finding> {
    let frontmatter = deal.frontmatter();
    let required = ["deal_id", "created", "last_modified", "property_address", "asset_class"];
    let missing: Vec<_> =
        required.into_iter().filter(|key| frontmatter.stated(key).is_none()).collect();
    let first = missing.first()?;
    let message = format!("the frontmatter does not state `{}`", missing.join("`, `"));
    Some(UNIDENTIFIED.finding(message).at_member(frontmatter, first))
}
