//! The `deal-summary-v1` bridge (Lite 8): where each field goes in a full deal.

use super::catalogue::{self, Alias};
use super::field::Field;
use super::outline::Outline;
use crate::{Finding, Rule, STANDARD_SECTIONS, SectionKind, Value};

pub(super) const IDENTITY: Rule = Rule::error("LITE_COMPILE_FRONTMATTER_REQUIRED", "Lite 8")
    .checks("A Lite summary states `deal_id`, `deal_name` and `created`, each as text.")
    .why("A deal without them cannot be filed or dated, and no reader may invent them.")
    .mend("Add the entry to the frontmatter, in quotes if it looks like a number.");
pub(super) const PERIOD: Rule = Rule::error("LITE_COMPILE_PERIOD_UNSUPPORTED", "Lite 8")
    .checks("No field of a Lite summary is tied to a period.")
    .why("One year's figure would otherwise be taken for the underwritten one.")
    .mend("Remove `period=` if this is the underwritten figure; a schedule needs a full deal.");
pub(super) const SCENARIO: Rule = Rule::error("LITE_COMPILE_SCENARIO_UNSUPPORTED", "Lite 8")
    .checks("Every field of a Lite summary belongs to the base scenario.")
    .why("An upside figure would otherwise be taken for the base case.")
    .mend("Remove the anchor from this line; other scenarios need a full deal.");
pub(super) const UNKNOWN: Rule = Rule::error("LITE_COMPILE_FIELD_UNKNOWN", "Lite 8")
    .checks("Each anchor names a Lite field, or a field under a standard section.")
    .why("A figure under a misspelt path would be left out of every check.")
    .mend("Use a path such as `debt.loan_amount`, or `section.field` of a standard section.");
pub(super) const UNIT: Rule = Rule::error("LITE_COMPILE_UNIT_MISMATCH", "Lite 8")
    .checks(
        "Lite's amounts are written in dollars, its rates as percentages, and sizes as neither.",
    )
    .why("A bare `6.25` might be a rate of 625%, and `12.5` might be millions.")
    .mend("Write an amount in full, as `$12,500,000`, and a rate as `6.25%`.");
pub(super) const CONFLICT: Rule = Rule::error("LITE_COMPILE_TARGET_CONFLICT", "Lite 8")
    .checks("No two lines of a Lite summary fill the same field of the deal.")
    .why("One of the two figures would overwrite the other unseen.")
    .mend("Keep the anchor on one of the two lines.");

pub(super) const VIEW: Rule = Rule::error("LITE_COMPILE_VIEW", "uwmd; RFC 0129, 4")
    .checks("A Lite summary is not the view of a quote, an offering memorandum or an appraisal.")
    .why("What a source says would pass for what was underwritten.")
    .mend("Check the facts themselves with `uwmd facts validate`.");

/// Far more steps than any field of the standard has. It bounds the recursion of the writer.
const MOST_STEPS: usize = 32;

/// The deal's sections, or everything that keeps the summary from being a deal.
pub(super) fn place<'a>(
    frontmatter: Value<'_>,
    fields: &'a [Field],
) -> Result<Outline<'a>, Vec<Finding>> {
    let views = ["loan-quote-v1", "offering-memorandum-v1", "appraisal-abstract-v1"];
    if let Some(profile) = frontmatter.str_at("document_profile").filter(|it| views.contains(it)) {
        let fault = VIEW.finding(format!("a view of `{profile}` does not compile to a deal"));
        return Err(vec![fault.at_member(frontmatter, "document_profile")]);
    }
    let mut faults: Vec<_> = ["deal_id", "deal_name", "created"]
        .into_iter()
        .filter_map(|key| check_identity(frontmatter, key))
        .collect();
    let mut outline = Outline::default();
    for field in fields {
        let placed = target(field).and_then(|target| {
            outline.insert(target, field).map_err(|earlier| conflict(field, earlier))
        });
        faults.extend(placed.err());
    }
    if faults.is_empty() { Ok(outline) } else { Err(faults) }
}

fn check_identity(frontmatter: Value<'_>, key: &str) -> Option<Finding> {
    let message = match frontmatter.stated(key).map(|value| (value, value.as_str())) {
        Some((_, Some(text))) if !text.trim().is_empty() => return None,
        Some((value, None)) => format!("`{key}` is {}, not text", value.kind()),
        _ => format!("the frontmatter states no `{key}`"),
    };
    Some(IDENTITY.finding(message).at_member(frontmatter, key))
}

/// The field's path in the full deal.
fn target(field: &Field) -> Result<&str, Finding> {
    let path = field.path.as_str();
    let refuse =
        |rule: Rule, message| Err(rule.finding(message).with_location(field.anchor.clone()));
    if let Some(period) = &field.period {
        return refuse(PERIOD, format!("`{path}` is stated for the period {period}"));
    }
    if let Some(scenario) = field.scenario.as_ref().filter(|scenario| *scenario != "base") {
        return refuse(SCENARIO, format!("`{path}` is stated for the scenario `{scenario}`"));
    }
    match catalogue::find(path) {
        Some(&Alias { unit: Some(unit), .. }) if field.unit.as_deref() != Some(unit) => {
            let stated =
                field.unit.as_ref().map_or("has no unit".to_owned(), |u| format!("is in `{u}`"));
            let message = format!("`{path}` takes `{unit}`, but {} {stated}", field.display.text());
            Err(UNIT.finding(message).with_location(field.display.clone()))
        }
        // A size may name its own unit, such as `unit=sqft`.
        Some(Alias { unit: None, .. })
            if matches!(field.unit.as_deref(), Some("USD" | "fraction" | "ratio")) =>
        {
            let message = format!("`{path}` takes a plain number, not {}", field.display.text());
            let fault = UNIT.finding(message).with_location(field.display.clone());
            Err(fault.with_remedy("Write a size without `$`, `%` or `x`."))
        }
        Some(alias) => Ok(alias.deal_path),
        None if is_direct(path) => Ok(path),
        None => refuse(UNKNOWN, format!("`{path}` is not a field that a Lite summary can state")),
    }
}

/// A field under a standard section. The bridge alone writes `_meta`.
pub(super) fn is_direct(path: &str) -> bool {
    let steps: Vec<_> = path.split('.').collect();
    matches!(steps[..], [section, member, ..] if STANDARD_SECTIONS.contains(&section)
        && SectionKind::of(section) == SectionKind::Ordinary
        && member != "_meta")
        && steps.len() <= MOST_STEPS
        && !steps.contains(&"")
}

fn conflict(field: &Field, earlier: &Field) -> Finding {
    CONFLICT
        .finding(format!("`{}` and `{}` fill the same place in the deal", field.path, earlier.path))
        .with_location(field.anchor.clone())
        .with_related(earlier.anchor.clone(), "the earlier field")
}
