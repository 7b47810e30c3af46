//! What a lender should be told although the standard's validation result has no code for it.
//!
//! ```
//! use uwmd_parse::Document;
//!
//! let deal = Document::parse("---\nuw_version: \"3.0\"\nblocking_flags:\n  - ofac_match\n---\n")?;
//! let gates = uwmd_meta::beyond::blocking_flags(&deal);
//! assert_eq!(gates[0].location().map(|place| place.line()), Some(4));
//! # Ok::<(), uwmd_parse::ParseError>(())
//! ```

use uwmd_parse::{
    AssetClass, Block, Document, Finding, Role, Rule, STANDARD_SECTIONS, Section, Value,
};

use crate::admit::{Admit, Expect};
use crate::{blocks, frontmatter, mixed_use, terms};

const BLOCKED: Rule = Rule::error("GATE-01", "uwmd; Format 3.3")
    .checks("`blocking_flags` is empty.")
    .why("Each entry is a hard stop, such as a sanctions match, that only a person may lift.")
    .mend("Resolve the matter, then have the reviewer remove the flag.");
const EXTERNAL: Rule = Rule::warning("UNCHECKED-03", "uwmd; Composition 3.6")
    .checks("The content of every current block is in the deal's own file.")
    .why("Parts kept in other files are not read, so nothing in them is checked.")
    .mend("Ask the sender for the deal with its parts inlined.");
const CLASS: Rule = Rule::warning("UNCHECKED-04", "uwmd; Protocol X.2.2")
    .checks("The deal declares one of the built-in asset classes.")
    .why("The class selects the metrics and rules; those of a custom class are in its module.")
    .mend(
        "Declare a built-in `asset_class`, or check the deal with the module that \
         declares its class.",
    );
const RESERVED: Rule = Rule::warning("FIELD-01", "uwmd; Format Appendix C.1")
    .checks("The names in a standard section's `extensions` start with `x_`.")
    .why("Other names are kept for the standard, which may give them a meaning of its own.")
    .mend("Put `x_` before the name.");

const UNADMITTED: Rule = Rule::error("FIELD-02", "uwmd; Format 2.5e and 4.23")
    .checks("A block's hash algorithm is `sha256`, and a component's share is from 0 to 1.")
    .why(
        "Shares of 1.5 and -0.5 total 1 but misprice both uses, and a hash in another algorithm \
         is not the one that was checked.",
    )
    .mend("Correct the member shown, or remove it.");

pub(crate) const RULES: &[Rule] = &[BLOCKED, EXTERNAL, CLASS, RESERVED, UNADMITTED];

/// An error for each hard gate in the frontmatter (Format 3.3). One that is not in a list counts.
pub fn blocking_flags(deal: &Document) -> Vec<Finding> {
    let gate = |flag: Value<'_>| BLOCKED.finding(format!("the deal is blocked by {flag}")).at(flag);
    match deal.frontmatter().stated("blocking_flags") {
        Some(flags) if flags.is_array() => flags.items().map(gate).collect(),
        Some(flag) if flag.as_str() != Some("") && flag.as_bool() != Some(false) => {
            vec![gate(flag)]
        }
        _ => Vec::new(),
    }
}

/// A warning for each current block whose content is in other files (Composition 3).
pub fn external_sections(deal: &Document) -> Vec<Finding> {
    let warn = |block: Block<'_>| {
        let (id, content) = (block.section(), block.content());
        let directive = content.get("external").filter(|it| it.get("parts").is_some());
        let message = format!("`{id}` is kept in other files, which were not read");
        EXTERNAL.finding(message).at(directive.unwrap_or(content))
    };
    blocks::ordinary(deal).filter(|block| block.is_external()).map(warn).collect()
}

/// A warning if the deal declares no class, or one that only a module could declare.
pub fn unknown_class(deal: &Document) -> Option<Finding> {
    let message = match frontmatter::custom_class(deal) {
        Some(class) => {
            format!("no loaded module declares the class {class}, so its rules were not applied")
        }
        None if deal.frontmatter().stated("asset_class").is_none()
            && (blocks::is_deal_record(deal) || could_state_metrics(deal)) =>
        {
            "the deal declares no `asset_class`, so no class's rules were applied".to_owned()
        }
        None => return None,
    };
    Some(CLASS.finding(message).at_member(deal.frontmatter(), "asset_class"))
}

/// Naming another `document_profile` must not take a deal's figures out of the checks.
fn could_state_metrics(deal: &Document) -> bool {
    deal.frontmatter().stated("quick_metrics").is_some()
        || ["valuation", "debt_structure", "noi_model"].iter().any(|id| deal.section(id).is_some())
}

/// Each current block whose lease clauses, true-ups, hedge, escrows or components validation leaves
/// unread, because it selects another variant or none, with what the same rules find there.
pub fn unselected_findings(deal: &Document) -> impl Iterator<Item = (Block<'_>, Vec<Finding>)> {
    let read = deal.lookup("components").map(Value::span);
    let is_mixed = deal.asset_class() == Some(AssetClass::MixedUse);
    let unread = deal.current("components").filter(move |block| {
        let is_whole = block.role().ok() != Some(Some(Role::Component));
        is_mixed && is_whole && Some(block.content().span()) != read
    });
    terms::unselected_findings(deal).chain(unread.map(|block| {
        let mut findings = Vec::new();
        mixed_use::check(block, &mut findings);
        (block, findings)
    }))
}

/// A warning for each name in a standard section's `extensions` that lacks the prefix `x_`
/// (Format Appendix C.1).
pub fn reserved_names(deal: &Document) -> Vec<Finding> {
    let standard = deal.sections().filter(|section| STANDARD_SECTIONS.contains(&section.id()));
    let bags =
        standard.flat_map(Section::blocks).filter_map(|block| block.content().get("extensions"));
    let reserved = bags.flat_map(Value::members).filter(|(name, _)| !name.starts_with("x_"));
    let warn = |(name, member): (&str, Value<'_>)| {
        let finding = RESERVED.finding(format!("the extension `{name}` lacks the prefix `x_`"));
        member.key_location().into_iter().fold(finding.at(member), Finding::with_location)
    };
    reserved.map(warn).collect()
}

/// An error for each hash algorithm and component's share that the standard does not admit.
pub fn unadmitted_values(deal: &Document) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut admit = Admit::new(UNADMITTED, &mut findings);
    for integrity in deal.blocks().filter_map(|block| block.meta()?.get("integrity")) {
        admit.nullable(integrity, "algorithm", Expect::OneOf(&["sha256"]));
    }
    for (_, component) in deal.current("components").flat_map(mixed_use::components) {
        // A share that is no number is UNCHECKED-01's.
        if let Some(share) = component.get("allocation_pct").filter(|it| it.as_f64().is_some()) {
            admit.value(share, Expect::Fraction);
        }
    }
    findings
}
