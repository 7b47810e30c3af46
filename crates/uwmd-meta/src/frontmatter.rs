//! What the frontmatter declares: closed vocabularies, the class, locale, currency and identity.

use uwmd_parse::{AssetClass, Document, Finding, Rule, Value};

use crate::Stage;
use crate::admit::{Admit, Expect};

const STAGE: Rule = Rule::error("INVALID-DEAL-STAGE-001", "Format 2.2")
    .checks("`deal_stage` is one of the seven stages.")
    .why("The stage sets what the file must hold; an unknown one turns those checks off.")
    .mend("Use a listed stage, in lower case.");
const TIER: Rule = Rule::error("INVALID-TIER-001", "Format 2.2")
    .checks("`tier` is `screener` or `analyst`.")
    .why("The tier decides which sections a reader of the report is shown.")
    .mend("Use `screener` or `analyst`, or leave `tier` out.");
const STATUS: Rule = Rule::error("INVALID-STATUS-001", "Format 2.2")
    .checks("`status` is one of the five statuses.")
    .why("Pipelines route deals by status, and lose one whose status they do not know.")
    .mend("Use a listed status; a deal under review is `in_progress`.");
const RECOMMENDATION: Rule = Rule::error("INVALID-RECOMMENDATION-001", "Format 2.2")
    .checks("`recommendation` is one of the four outcomes.")
    .why("A credit decision must not depend on how a reader takes an unknown word.")
    .mend("Use a listed outcome, or null.");
const CLASS: Rule = Rule::error("INVALID-ASSET-CLASS-001", "Format 2.2a")
    .checks("`asset_class` is a built-in class or a name like `com.example.marina`.")
    .why("The class selects the metrics and rules; a misspelt one would skip them all.")
    .mend("Use a built-in class, such as `multifamily` or `self_storage`, in lower case.");
const SHADOW: Rule = Rule::error("INVALID-ASSET-CLASS-002", "Format 2.2a")
    .checks("A custom class does not end in the name of a built-in one.")
    .why("It would look like the built-in class while escaping its rules.")
    .mend("Use the built-in class itself, or end the custom name differently.");
const MODULES: Rule = Rule::warning("MOD-DEPENDENCY-UNDECLARED", "Format 2.2a")
    .checks("A deal of a custom class lists its modules, each with an `id`.")
    .why("A reader cannot otherwise tell what to load to check the deal.")
    .mend("Under `modules:`, list each module as `- id: com.example.module`.");
const LOCALE: Rule = Rule::error("LOC-01", "Format 2.2")
    .checks("`locale` is one of the six registered display locales.")
    .why("Points and commas swap meaning between locales, so none is guessed.")
    .mend("Use a listed locale, or leave `locale` out for `en-US`.");
const CURRENCY: Rule = Rule::error("CUR-01", "Protocol III.1b")
    .checks("`currency_code` is three capital letters.")
    .why("Every amount in the deal is in that currency.")
    .mend("Write the ISO 4217 code, such as `USD`.");
const SCENARIO: Rule = Rule::warning("DQ-07", "Format 2.2b")
    .checks("`scenario` is a standard business plan or a name like `com.example.plan`.")
    .why("Deals are grouped and routed by plan, and any other value names none.")
    .mend("Use a standard plan, such as `value_add`, and describe the rest in prose.");
const SUBTYPES: Rule = Rule::warning("DQ-08", "Format 2.2c")
    .checks("The frontmatter and `property` agree on whether this is build-to-rent.")
    .why("The deal would otherwise be one product in a pipeline and another in its report.")
    .mend("State the same `asset_subtype` in both places; the frontmatter governs.");
const SUBTYPE_CLASS: Rule = Rule::warning("DQ-09", "Format 2.2c")
    .checks("Only a multifamily deal is called `build_to_rent`.")
    .why("Either the class or the subtype is wrong, and the class selects the metrics.")
    .mend("Set `asset_class: multifamily`, or use another subtype.");

pub(crate) const RULES: &[Rule] = &[
    STAGE,
    TIER,
    STATUS,
    RECOMMENDATION,
    CLASS,
    SHADOW,
    MODULES,
    LOCALE,
    CURRENCY,
    SCENARIO,
    SUBTYPES,
    SUBTYPE_CLASS,
];

const VOCABULARIES: [(Rule, &str, &[&str]); 5] = [
    (STAGE, "deal_stage", &Stage::IDS),
    (TIER, "tier", &["screener", "analyst"]),
    (STATUS, "status", &["draft", "in_progress", "complete", "flagged", "archived"]),
    (
        RECOMMENDATION,
        "recommendation",
        &["pending", "approve", "approve_with_conditions", "decline"],
    ),
    (LOCALE, "locale", &["en-US", "en-GB", "de-DE", "fr-FR", "ja-JP", "zh-CN"]),
];

const PLANS: [&str; 8] = [
    "stabilized_acquisition",
    "ground_up_development",
    "value_add",
    "lease_up",
    "house_flip",
    "commercial_flip",
    "property_conversion",
    "land_banking",
];

pub(crate) fn check(deal: &Document, findings: &mut Vec<Finding>) {
    let frontmatter = deal.frontmatter();
    for (rule, name, words) in VOCABULARIES {
        Admit::new(rule, findings).nullable(frontmatter, name, Expect::OneOf(words));
    }
    findings.extend(asset_class(deal));
    modules(deal, findings);
    currency(deal, findings);
    scenario(frontmatter, findings);
    build_to_rent(deal, findings);
}

/// The last segment of a reverse-DNS name of three or more segments (Format 2.2a).
fn final_segment(name: &str) -> Option<&str> {
    let is_segment = |segment: &str| {
        segment.starts_with(|c: char| c.is_ascii_lowercase())
            && segment.bytes().all(|b| matches!(b, b'a'..=b'z' | b'0'..=b'9' | b'_'))
    };
    let well_formed = name.split('.').count() >= 3 && name.split('.').all(is_segment);
    name.rsplit('.').next().filter(|_| well_formed)
}

/// `asset_class`, if it is a lawful name for a class that a module declares.
pub(crate) fn custom_class(deal: &Document) -> Option<Value<'_>> {
    let class = deal.frontmatter().get("asset_class")?;
    is_custom_class(class.as_str()?).then_some(class)
}

/// Whether `id` is a lawful name for a class that a module declares (Format 2.2a).
pub fn is_custom_class(id: &str) -> bool {
    final_segment(id).is_some_and(|last| AssetClass::from_id(last).is_none())
}

/// INVALID-ASSET-CLASS-001 and -002.
fn asset_class(deal: &Document) -> Option<Finding> {
    let class =
        deal.frontmatter().stated("asset_class").filter(|_| deal.asset_class().is_none())?;
    let finding = match class.as_str().and_then(final_segment) {
        Some(last) => {
            let builtin = AssetClass::from_id(last)?;
            SHADOW
                .finding(format!("the custom class {class} ends in the built-in name `{builtin}`"))
        }
        None => {
            let all: Vec<_> = AssetClass::ALL.iter().map(|class| class.id()).collect();
            let finding = CLASS.finding(format!("`asset_class` is {class}, which is not a class"));
            finding.with_remedy(format!("Use one of `{}`.", all.join("`, `")))
        }
    };
    Some(finding.at(class))
}

/// MOD-DEPENDENCY-UNDECLARED.
fn modules(deal: &Document, findings: &mut Vec<Finding>) {
    let entries = || deal.frontmatter().get("modules").into_iter().flat_map(Value::items);
    for entry in entries().filter(|entry| entry.str_at("id").is_none_or(str::is_empty)) {
        findings.push(MODULES.finding("this entry of `modules` has no `id`").at(entry));
    }
    if let Some(class) = custom_class(deal).filter(|_| entries().next().is_none()) {
        let message = format!("no module is listed that could declare the class {class}");
        findings.push(MODULES.finding(message).at(class).with_field("modules"));
    }
}

/// CUR-01.
pub(crate) fn currency(deal: &Document, findings: &mut Vec<Finding>) {
    Admit::new(CURRENCY, findings).nullable(deal.frontmatter(), "currency_code", Expect::CURRENCY);
}

/// DQ-07.
fn scenario(frontmatter: Value<'_>, findings: &mut Vec<Finding>) {
    const PLAN: Expect = Expect::That("a standard business plan or a reverse-DNS name", |value| {
        value.as_str().is_some_and(|plan| PLANS.contains(&plan) || final_segment(plan).is_some())
    });
    Admit::new(SCENARIO, findings).nullable(frontmatter, "scenario", PLAN);
}

/// DQ-08 and DQ-09.
fn build_to_rent(deal: &Document, findings: &mut Vec<Finding>) {
    let declared = deal.frontmatter().stated("asset_subtype");
    let described = deal.lookup("property.asset_subtype").filter(|subtype| !subtype.is_null());
    let mut carriers = declared.into_iter().chain(described);
    let Some(claim) = carriers.find(|it| it.as_str() == Some("build_to_rent")) else { return };
    if let Some((declared, described)) = declared.zip(described)
        && declared.as_str() != described.as_str()
    {
        let message = format!("the subtype is {described} here but {declared} in the frontmatter");
        let finding = SUBTYPES.finding(message).at(described);
        findings.push(finding.with_related(declared.location(), "the frontmatter's subtype"));
    }
    if deal.asset_class() != Some(AssetClass::Multifamily) {
        let message = "the subtype is `build_to_rent`, but the class is not `multifamily`";
        findings.push(SUBTYPE_CLASS.finding(message).at(claim));
    }
}
