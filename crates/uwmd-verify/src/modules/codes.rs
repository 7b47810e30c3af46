//! The codes with which a manifest, or a set of them, is refused.

use uwmd_parse::Rule;

use super::{class, custom, manifest, report, run};

/// A demand of the manifest's schema (Protocol VII.2, step 2).
const fn shape(code: &'static str, checks: &'static str) -> Rule {
    Rule::error(code, "Protocol X")
        .checks(checks)
        .why("A module that was read in part would seem to check what it does not.")
        .mend("Correct the manifest at the place shown, or tell the module's author.")
}

/// Defines a constant for each demand of the schema, and `RULES` with those and the `others`.
macro_rules! catalogue {
    (shape { $($name:ident = $number:literal: $checks:literal,)* } others { $($other:expr,)* }) => {
        $(pub(super) const $name: Rule = shape(concat!("PROTO-MOD-", $number), $checks);)*
        pub(crate) const RULES: &[Rule] = &[$($name,)* $($other,)*];
    };
}

catalogue! {
    shape {
        ROOT = "001": "A module's manifest is one object.",
        MANIFEST_VERSION = "002": "`manifest_version` is the text \"1\".",
        ID = "003": "A module's `id` is lower-case words joined by `.`, `_` or `-`.",
        VERSION = "004": "A module's `version` is a semantic version, such as 1.2.0.",
        AUTHORS = "005": "A module names at least one author.",
        NEEDS = "006": "A module asks for a known tier, and for known profiles once each.",
        CLASSES = "007": "A module's `asset_classes` is a list.",
        CLASS = "008": "Each of a module's `asset_classes` is a built-in class.",
        CLASS_TWICE = "009": "A module's `asset_classes` names no class twice.",
        STAGES = "010": "A module's `deal_stages` is a list.",
        STAGE = "011": "A module's `deal_stages` holds the standard's stages, once each.",
        CALCULATIONS = "012": "A module's `calculations` is a list.",
        CALCULATION = "013": "Each of a module's calculations is an object.",
        CALCULATION_ID = "014": "A calculation's `id` is a lower-case name that a formula can use.",
        CALCULATION_TWICE = "015": "No two calculations of a module share an `id`.",
        LABEL = "016": "A calculation has a `label`, and its `unit` is text.",
        FORMULA = "017": "A calculation has a `formula`.",
        FORMULA_SYNTAX = "018": "A calculation's formula is an expression within the limits.",
        DETERMINISTIC = "019": "A calculation states `deterministic: true`.",
        VALIDATIONS = "020": "A module's `validations` is a list.",
        VALIDATION = "021": "Each of a module's validations is an object.",
        CODE = "022": "A validation's `code` is in capitals with a prefix, such as BANK-01.",
        SEVERITY = "023": "A validation's `severity` is `error`, `warning` or `info`.",
        MESSAGE = "024": "A validation has a `message`.",
        RULE = "025": "A validation has a `rule`.",
        RULE_SYNTAX = "026": "A validation's rule is an expression within the limits.",
        REQUIRED_TEXT = "032": "A manifest states its identity, licence and needs as text.",
        SECTIONS = "033": "A module's `sections` is a list.",
        SECTION = "034": "Each of a module's sections is an object.",
        SECTION_ID = "035": "A module's section has an `id`.",
        SECTION_TWICE = "036": "No two sections of a module share an `id`.",
        SECTION_NAME = "037": "A module's section has a `display_name`.",
        SCHEMA = "038": "A section's `schema` is a self-contained JSON Schema of bounded cost.",
        SECTION_REQUIRED = "039": "A section's `required` is true or false.",
        THRESHOLDS = "040": "A module's `thresholds` is an object.",
        UI = "041": "A module's `ui` is an object.",
        VIEWS = "042": "A module's `view_models` is a list.",
        VIEW = "043": "Each of a module's view models is an object.",
        VIEW_TEXT = "044": "A view model has a section, a name and a description.",
        VIEW_ORDER = "045": "A view model's `display_order` is a whole number of zero or more.",
        VIEW_VARIANTS = "046": "A view model's `multi_variant` is true or false.",
        VIEW_PRIMARY = "047": "A view model has `primary_fields`.",
        HINTS = "048": "A view model's fields are in lists.",
        HINT = "049": "Each field of a view model is an object.",
        HINT_TEXT = "050": "A view model's field has a `path` and a `label`; its `unit` is text.",
        HINT_KIND = "051": "A view model's field is of a known `kind`.",
        HINT_DECIMALS = "052": "A view model's field has from 0 to 10 `decimals`.",
        HINT_PRIMARY = "053": "The `primary` of a view model's field is true or false.",
        HINT_ENUM = "054": "The `enum` of a view model's field is a list of texts.",
        DEPENDENCIES = "061": "A module's `depends_on` is a list.",
        DEPENDENCY = "062": "Each of a module's dependencies is an object.",
        DEPENDENCY_TEXT = "063": "A dependency has an `id` and a `version` range.",
        UNKNOWN_MEMBER = "064": "A manifest has no member that the standard does not define.",
        LENGTH = "065": "A module's `id`, `name` and `description` are of an allowed length.",
        ROUND_TO = "067": "A calculation's `round_to` is a whole number from 0 to 12.",
        MALFORMED_SIGNATURE = "070": "A module's `signature` has the members and forms it must.",
        DECLARATIONS = "073": "A module's `declares_asset_classes` is a list of objects.",
        DECLARED_ID = "074": "A declared class has a dotted id that ends in no built-in name.",
        DECLARED_TWICE = "075": "A module declares no class twice.",
        DECLARED_NAME = "076": "A declared class has a `display_name`.",
        FALLBACK = "077": "A declared class falls back on a built-in class, if on any.",
        DECLARED_SECTIONS = "078": "A declared class lists its sections by id.",
        ROLES = "079": "A calculation's `section_roles` gives sections a role but `component`.",
    }
    others {
        YAML, DEPENDENCY_MISSING, DEPENDENCY_VERSION, HOST, PROTOCOL_RANGE, FORMAT_RANGE,
        LOADED_TWICE, UNSIGNED, SCHEME, UNKNOWN_KEY, FORGED, SECTION_CONFLICT,
        CALCULATION_CONFLICT, VIEW_CONFLICT, READER_STRANDED, SCOPE_NARROWED, CLASS_CONFLICT,
        NAME_CONFLICT, class::DEGRADED, class::UNRESOLVED, run::SECTION_MISSING,
        run::SCHEMA_BROKEN, run::SCHEMA_SKIPPED, run::SHADOWED, report::NOT_LOADED,
        manifest::WITHOUT_EFFECT, custom::DISAGREES, custom::UNVERIFIABLE,
    }
}

pub(super) const YAML: Rule = Rule::error("PROTO-INPUT-YAML", "Protocol VII.2")
    .checks("A manifest in YAML is one document that says only what JSON can, each key once.")
    .why("A signature covers the manifest as JSON, so it must mean one thing to every reader.")
    .mend("Correct the YAML at the place shown.");

pub(super) const DEPENDENCY_MISSING: Rule = Rule::error("PROTO-MOD-027", "Protocol VII.3")
    .checks("Each module that another depends on is loaded before it.")
    .why("Without it, the rules that read its figures would pass for want of inputs.")
    .mend("Load the module that is named, and list it first.");
pub(super) const DEPENDENCY_VERSION: Rule = Rule::error("PROTO-MOD-028", "Protocol VII.3")
    .checks("The version of a loaded dependency is in the range that is asked for.")
    .why("Another version may give the same names to other figures.")
    .mend("Load a version in the range.");
pub(super) const HOST: Rule = Rule::error("PROTO-MOD-029", "Protocol VII.4")
    .checks("This program has every profile that a module needs.")
    .why("The module's author relies on checks that would not run.")
    .mend("Use a program with that profile; `uwmd manifest` lists those of this one.");
pub(super) const PROTOCOL_RANGE: Rule = Rule::error("PROTO-MOD-030", "Protocol XII.4")
    .checks("A module's `requires_protocol` admits Protocol 4.1.0.")
    .why("Its formulas may mean something else under another version.")
    .mend("Get a release of the module for this protocol; its range is such as `^4.0.0`.");
pub(super) const FORMAT_RANGE: Rule = Rule::error("PROTO-MOD-031", "Protocol XII.4")
    .checks("A module's `requires_format` admits Format 3.0.")
    .why("The fields that it reads may have moved, and its rules would pass unseen.")
    .mend("Get a release of the module for this format; its range is such as `^3.0`.");
pub(super) const LOADED_TWICE: Rule = Rule::error("PROTO-MOD-066", "Protocol VII.3")
    .checks("No two loaded modules share an `id`.")
    .why("It would be unclear whose rules a deal was held to.")
    .mend("Load one of them.");

pub(super) const UNSIGNED: Rule = Rule::error("PROTO-MOD-068", "Protocol X.1.3")
    .checks("Where signatures are required, a module has one.")
    .why("Anyone could have loosened the rules of an unsigned module.")
    .mend("Ask the author for a signed manifest.");
pub(super) const SCHEME: Rule = Rule::error("PROTO-MOD-069", "Protocol X.1.3")
    .checks("A module is signed under the scheme `uwmd-keystore`.")
    .why("The standard defines no other, so the signature cannot be checked.")
    .mend("Ask the author to sign with `uwmd sign module`.");
pub(super) const UNKNOWN_KEY: Rule = Rule::error("PROTO-MOD-071", "Protocol X.1.3")
    .checks("The key that signed a module is in your key store.")
    .why("This is no sign of forgery, but nothing is known about who wrote the module.")
    .mend("Get the author's public key by another road, and add it with `uwmd trust`.");
pub(super) const FORGED: Rule = Rule::error("PROTO-MOD-072", "Protocol X.1.3")
    .checks("A module's signature fits the manifest as it now stands.")
    .why("The manifest was changed after signing, or somebody else signed it.")
    .mend("Do not use this copy; get the manifest from its author.");

const fn conflict(code: &'static str, checks: &'static str) -> Rule {
    Rule::error(code, "Protocol VII.3")
        .checks(checks)
        .why("Otherwise the order of loading would decide which declaration holds.")
        .mend("Rename one, or have the later module name the earlier in `depends_on`.")
}

pub(super) const SECTION_CONFLICT: Rule =
    conflict("PROTO-MOD-080", "A module replaces only a section of a module that it depends on.");
pub(super) const CALCULATION_CONFLICT: Rule =
    conflict("PROTO-MOD-081", "A module replaces only a calculation of one that it depends on.");
pub(super) const VIEW_CONFLICT: Rule =
    conflict("PROTO-MOD-082", "A module replaces only a view model of one that it depends on.");
pub(super) const READER_STRANDED: Rule = Rule::error("PROTO-MOD-083", "Protocol VII.3")
    .checks("Whatever reads a replaced calculation is sure to run after the replacement.")
    .why("It would find no value, and the rules that rest on it would pass unseen.")
    .mend("Give the replacement a new id, or have its readers depend on the replacing module.");
pub(super) const SCOPE_NARROWED: Rule = Rule::error("PROTO-MOD-084", "Protocol VII.3")
    .checks("A module that replaces a declaration applies wherever the original did.")
    .why("Deals of the other classes would get neither declaration.")
    .mend("Add the missing classes to the replacing module, or name none.");
pub(super) const CLASS_CONFLICT: Rule =
    Rule::error("MOD-ASSET-CLASS-CONFLICT-001", "Protocol X.2.3")
        .checks("Only one loaded module declares a class.")
        .why("A class's id names its owner, so one of the two is not who it says.")
        .mend("Load only the owner's module.");
pub(super) const NAME_CONFLICT: Rule = Rule::info("MOD-DISPLAY-CONFLICT-001", "Protocol X.2.3")
    .checks("Declared classes have different display names.")
    .why("A reader could take one class for the other.")
    .mend("Tell them apart by their ids.");
