//! The cross-checks on the property, its class and its components (Format 5.3).

use uwmd_parse::{AssetClass, Block, Document, Figure, Mismatch, Rule, quantize};

use super::coverage::Skip;
use super::figures::NOI;
use super::run::Tolerance::Absolute;
use super::run::{Home, Outcome, Run};
use crate::{blocks, mixed_use};

pub(super) const MIXED_USE: Rule = Rule::error("CC-11", "Format 4.23")
    .checks("Only a mixed-use deal has a `components` section.")
    .why("No metric of another class reads it, so its figures would go unchecked.")
    .mend("Set `asset_class: mixed_use`, or remove the section.");
pub(super) const FOOTING: Rule = Rule::error("CC-12", "Format 4.23")
    .checks("A mixed-use property's NOI is the sum of its components' NOI, within 1.")
    .why("Any more is income that no part of the property earns.")
    .mend("Correct the component that changed, or the total.");
pub(super) const SIZE: Rule = Rule::warning("CC-13", "Format 5.3")
    .checks("`property` states the size that its class is measured by.")
    .why("Without it no per-unit or per-foot figure can be checked.")
    .mend("State the field named, as a number.");
pub(super) const PRESENCE: Rule = Rule::warning("CC-14", "Format 5.3")
    .checks("A deal has a `property` section.")
    .why("It describes the collateral.")
    .mend("Add a `property` block with the address, class and size.");

pub(super) const RULES: &[Rule] = &[MIXED_USE, FOOTING, SIZE, PRESENCE];

fn components<'a>(run: &mut Run<'a>) -> Result<Block<'a>, Skip> {
    if run.deal.section("components").is_none() {
        return Err(Skip::not_applicable("the deal has no `components`"));
    }
    run.block(Home::new("components", &["_role"]))
}

/// CC-11, and the MU rules once it holds.
pub(super) fn mixed_use(run: &mut Run<'_>) -> Outcome {
    let block = components(run)?;
    if run.deal.asset_class() == Some(AssetClass::MixedUse) {
        mixed_use::check(block, &mut run.findings);
        for (_, part) in mixed_use::components(block) {
            // MU-05 passes over a share that is no number; reading it notes that.
            _ = run.figure(part, &["allocation_pct"]);
        }
        return Ok(());
    }
    let finding = run.rule.finding("the deal has `components`, but its class is not `mixed_use`");
    let class = run.deal.frontmatter().get("asset_class").into_iter();
    run.findings.push(
        class.fold(finding.at_block(block).with_field("asset_class"), |finding, class| {
            finding.with_related(class.location(), "the class")
        }),
    );
    Ok(())
}

/// CC-12.
pub(super) fn footing(run: &mut Run<'_>) -> Outcome {
    let block = components(run)?;
    if run.deal.asset_class() != Some(AssetClass::MixedUse) {
        return Err(Skip::not_applicable("the deal is not `mixed_use`"));
    }
    let model = run.block(NOI)?;
    let total = run.figure(model.content(), NOI.paths)?;
    let parts = mixed_use::components(block).map(|(_, part)| run.figure(part, NOI.paths));
    let parts = parts.collect::<Result<Vec<_>, _>>()?;
    if parts.is_empty() {
        return Err(Skip::no_field("components".to_owned(), "without an admitted component"));
    }
    let sum = parts.iter().map(|part| part.number).sum();
    let words = ["the property's NOI", "the sum of its components"];
    let finding = run.disagreement(total, sum, Absolute(1.0), words).map(|finding| {
        let terms: Vec<_> = parts.iter().map(|part| Figure(part.number).to_string()).collect();
        let mismatch =
            Mismatch::new(total.number, quantize(sum, 2)).with_working(terms.join(" + "));
        parts.iter().fold(finding.with_mismatch(mismatch), |finding, part| {
            finding.with_related(part.value.location(), "a component's NOI")
        })
    });
    run.findings.extend(finding);
    Ok(())
}

/// Only a full deal owes a `property` section.
fn owes_property(deal: &Document) -> Outcome {
    if deal.section("x_uw_lite_source").is_some() {
        Err(Skip::not_applicable("the deal was compiled from a Lite summary"))
    } else if !blocks::is_deal_record(deal) {
        Err(Skip::not_applicable("the document is not a deal record"))
    } else {
        Ok(())
    }
}

/// Whether CC-14 fires.
pub(crate) fn lacks_property(deal: &Document) -> bool {
    owes_property(deal).is_ok() && deal.section("property").is_none()
}

/// CC-13.
pub(super) fn size(run: &mut Run<'_>) -> Outcome {
    owes_property(run.deal)?;
    let no_size = || Skip::not_applicable("the asset class has no primary size");
    let class = run.deal.asset_class().ok_or_else(no_size)?;
    let field = class.primary_size().ok_or_else(no_size)?;
    let block = run.block(Home::new("property", &["_role"]))?;
    if block.is_external() {
        return Err(Skip::not_applicable("`property` is kept in another file"));
    }
    if block.content().number_at(field).is_none() {
        let message =
            format!("`{class}` is measured by `{field}`, which is not stated as a number");
        let finding = run.rule.finding(message).at_member(block.content(), field);
        run.findings.push(finding.with_remedy(format!("State `{field}` in the `property` block.")));
    }
    Ok(())
}

/// CC-14.
pub(super) fn presence(run: &mut Run<'_>) -> Outcome {
    owes_property(run.deal)?;
    if lacks_property(run.deal) {
        let finding = run.rule.finding("the deal has no `property` section");
        run.findings.push(finding.at(run.deal.frontmatter()).with_section("property"));
    }
    Ok(())
}
