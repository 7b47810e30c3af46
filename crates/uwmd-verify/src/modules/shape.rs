//! What a manifest may hold: `module-manifest.schema.json` as tables (Protocol VII.2, step 2).

use uwmd_meta::{Stage, is_custom_class};
use uwmd_parse::{AssetClass, Finding, Role, Rule, Value};

use super::codes::*;
use super::form::Form::{
    AnyObject, Bool, FilledText, List, Object, OneOf, Spelt, Text, That, UpTo,
};
use super::form::{Form, Items, Member, optional, required};

/// Everything that is wrong with the form of a manifest, but for its signature.
pub(super) fn check(manifest: Value<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    Object(MANIFEST).check(manifest, ROOT, &mut findings);
    for (name, least, most) in [("id", 3, 128), ("name", 1, 200), ("description", 1, 2000)] {
        let length = manifest.str_at(name).map(|text| text.chars().count());
        if let Some(length) = length.filter(|length| !(least..=most).contains(length)) {
            let message =
                format!("`{name}` has {length} characters; it may have {least} to {most}");
            findings.push(LENGTH.finding(message).at_member(manifest, name));
        }
    }
    findings
}

const fn each(form: Form, rule: Rule) -> Items {
    Items { form, rule, twice: None }
}

const fn distinct(form: Form, rule: Rule, twice: Rule) -> Items {
    Items { form, rule, twice: Some(twice) }
}

/// The profiles of Protocol II.3.
const PROFILES: &[&str] = &[
    "module",
    "integrity",
    "representations",
    "portfolio",
    "sensitivity",
    "stochastic",
    "pro-forma",
    "document-facts",
];

const BUILT_IN: Form = Spelt("a built-in asset class", |id| AssetClass::from_id(id).is_some());
const SEMANTIC: Form = Spelt("like \"1.2.0\"", |text| semver::Version::parse(text).is_ok());

#[rustfmt::skip]
const MANIFEST: &[Member] = &[
    required("manifest_version", FilledText, REQUIRED_TEXT),
    required("id", FilledText, REQUIRED_TEXT),
    required("name", FilledText, REQUIRED_TEXT),
    required("version", FilledText, REQUIRED_TEXT),
    required("description", FilledText, REQUIRED_TEXT),
    required("license", FilledText, REQUIRED_TEXT),
    required("requires_protocol", FilledText, REQUIRED_TEXT),
    required("requires_format", FilledText, REQUIRED_TEXT),
    required("requires_conformance", FilledText, REQUIRED_TEXT),
    required("manifest_version", Spelt("\"1\", in quotes", |text| text == "1"), MANIFEST_VERSION),
    required("id", Spelt("lower-case words, like `com.example.marinas`", is_module_id), ID),
    required("version", SEMANTIC, VERSION),
    required("authors", That("a list of one or more names", names_authors), AUTHORS),
    required("requires_conformance", OneOf(&["reader", "verifier"]), NEEDS),
    optional("requires_profiles", List(&distinct(OneOf(PROFILES), NEEDS, NEEDS)), NEEDS),
    optional("asset_classes", List(&distinct(BUILT_IN, CLASS, CLASS_TWICE)), CLASSES),
    optional("deal_stages", List(&distinct(OneOf(&Stage::IDS), STAGE, STAGE)), STAGES),
    optional("sections", List(&distinct(Object(OF_SECTION), SECTION, SECTION_TWICE)), SECTIONS),
    optional("calculations", List(&CALCULATION_ITEMS), CALCULATIONS),
    optional("validations", List(&each(Object(OF_VALIDATION), VALIDATION)), VALIDATIONS),
    optional("thresholds", AnyObject, THRESHOLDS),
    optional("view_models", List(&each(Object(OF_VIEW), VIEW)), VIEWS),
    optional("ui", AnyObject, UI),
    optional("depends_on", List(&each(Object(OF_DEPENDENCY), DEPENDENCY)), DEPENDENCIES),
    optional("declares_asset_classes", List(&DECLARATION_ITEMS), DECLARATIONS),
    optional("signature", AnyObject, MALFORMED_SIGNATURE),
];

const OF_SECTION: &[Member] = &[
    required("id", FilledText, SECTION_ID),
    required("display_name", FilledText, SECTION_NAME),
    required("schema", AnyObject, SCHEMA),
    optional("required", Bool, SECTION_REQUIRED),
];

const CALCULATION_ITEMS: Items = distinct(Object(OF_CALCULATION), CALCULATION, CALCULATION_TWICE);
const OF_CALCULATION: &[Member] = &[
    required("id", Spelt("a lower-case name, like `rent_per_slip`", is_name), CALCULATION_ID),
    required("label", FilledText, LABEL),
    required("formula", FilledText, FORMULA),
    required("deterministic", That("true", |value| value.as_bool() == Some(true)), DETERMINISTIC),
    optional("unit", Text, LABEL),
    optional("round_to", UpTo(12), ROUND_TO),
    optional(
        "section_roles",
        That("a map from sections to roles but `component`", is_roles),
        ROLES,
    ),
];

const OF_VALIDATION: &[Member] = &[
    required("code", Spelt("2 to 8 capitals, `-` and more, like `BANK-01`", is_code), CODE),
    required("severity", OneOf(&["error", "warning", "info"]), SEVERITY),
    required("message", FilledText, MESSAGE),
    required("rule", FilledText, RULE),
];

const HINT_LIST: Form = List(&each(Object(OF_HINT), HINT));
const OF_VIEW: &[Member] = &[
    required("section_id", FilledText, VIEW_TEXT),
    required("display_name", FilledText, VIEW_TEXT),
    required("description", FilledText, VIEW_TEXT),
    required("display_order", UpTo(u32::MAX), VIEW_ORDER),
    required("primary_fields", That("a list of fields", |_| true), VIEW_PRIMARY),
    optional("primary_fields", HINT_LIST, HINTS),
    optional("detail_fields", HINT_LIST, HINTS),
    optional("multi_variant", Bool, VIEW_VARIANTS),
];

const KINDS: &[&str] = &["currency", "percent", "ratio", "count", "date", "string", "enum", "list"];
const OF_HINT: &[Member] = &[
    required("path", FilledText, HINT_TEXT),
    required("label", FilledText, HINT_TEXT),
    required("kind", OneOf(KINDS), HINT_KIND),
    optional("primary", Bool, HINT_PRIMARY),
    optional("unit", Text, HINT_TEXT),
    optional("decimals", UpTo(10), HINT_DECIMALS),
    optional("enum", List(&each(Text, HINT_ENUM)), HINT_ENUM),
];

const OF_DEPENDENCY: &[Member] = &[
    required("id", FilledText, DEPENDENCY_TEXT),
    required("version", FilledText, DEPENDENCY_TEXT),
];

const CUSTOM: Form = Spelt(
    "three or more lower-case names with dots between, the last not a built-in class",
    is_custom_class,
);
const SECTION_LIST: Form = List(&each(FilledText, DECLARED_SECTIONS));
const DECLARATION_ITEMS: Items = distinct(Object(OF_DECLARATION), DECLARATIONS, DECLARED_TWICE);
const OF_DECLARATION: &[Member] = &[
    required("id", CUSTOM, DECLARED_ID),
    required("display_name", FilledText, DECLARED_NAME),
    optional("fallback", BUILT_IN, FALLBACK),
    optional("required_sections", SECTION_LIST, DECLARED_SECTIONS),
    optional("optional_sections", SECTION_LIST, DECLARED_SECTIONS),
];

fn is_lower(byte: u8) -> bool {
    byte.is_ascii_lowercase() || byte.is_ascii_digit()
}

fn is_module_id(id: &str) -> bool {
    id.split(['.', '_', '-']).all(|word| !word.is_empty() && word.bytes().all(is_lower))
}

fn is_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_lowercase())
        && name.bytes().all(|byte| is_lower(byte) || byte == b'_')
}

fn is_code(code: &str) -> bool {
    code.split_once('-').is_some_and(|(prefix, rest)| {
        (2..=8).contains(&prefix.len())
            && prefix.bytes().all(|byte| byte.is_ascii_uppercase())
            && !rest.is_empty()
            && rest.bytes().all(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'-'))
    })
}

fn names_authors(authors: Value<'_>) -> bool {
    let is_named = |author: Value<'_>| author.as_str().is_some_and(|name| !name.is_empty());
    authors.items().next().is_some() && authors.items().all(is_named)
}

fn is_roles(roles: Value<'_>) -> bool {
    let is_choice = |role: Value<'_>| {
        role.as_str().and_then(Role::from_id).is_some_and(|role| role != Role::Component)
    };
    roles.is_object() && roles.members().all(|(section, role)| is_name(section) && is_choice(role))
}
