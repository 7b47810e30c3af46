//! The codes of packages. The numbered ones are the standard's; it names none for the rest.

use uwmd_parse::Rule;

const MANIFEST: &str = "RFC 0018, 3";
const OURS: &str = "uwmd; RFC 0018, 3";

pub(super) const DUPLICATE_ID: Rule = Rule::error("PKG-008", MANIFEST)
    .checks("No two members of a package share an id.")
    .why("A link to that id could mean either file.")
    .mend("Give each member an id of its own.");
pub(super) const UNSAFE_PATH: Rule = Rule::error("PKG-009", MANIFEST)
    .checks("A member's path stays inside the package.")
    .why("Unpacking it could otherwise write over any file of yours.")
    .mend("Use a relative path with `/` between its folders, such as `records/deal.uwx.md`.");
pub(super) const DUPLICATE_PATH: Rule = Rule::error("PKG-010", MANIFEST)
    .checks("No two members of a package share a path.")
    .why("One file cannot be two members.")
    .mend("List the file once, or give each member a file of its own.");
pub(super) const ROLE: Rule = Rule::error("PKG-011", MANIFEST)
    .checks("Each member has one of the five roles.")
    .why("The role decides whether a file is checked as a deal or only kept as evidence.")
    .mend(
        "Use `underwriting`, `lease_abstract`, `source_note`, `source_evidence` or \
         `model_encoding`.",
    );
pub(super) const DIGEST_FORM: Rule = Rule::error("PKG-012", MANIFEST)
    .checks("A member's digests are well formed.")
    .why("The digest is all that ties the manifest to a file.")
    .mend("Write `sha256:` and 64 lower-case hexadecimal digits.");
pub(super) const DANGLING: Rule = Rule::error("PKG-016", MANIFEST)
    .checks("Both ends of each link are members of the package.")
    .why("The link would vouch for a document that is not there.")
    .mend("Add the member, correct the id, or remove the link.");
pub(super) const WRONG_LAYER: Rule = Rule::error("PKG-017", "RFC 0018, 5")
    .checks("No link between files has a type that is only for borrowers, loans and properties.")
    .why("A file does not own or secure another.")
    .mend("State it in a portfolio profile, or use a type for documents, such as `supports`.");
pub(super) const MALFORMED: Rule = Rule::error("PKG-MANIFEST", OURS)
    .checks("A package has a version 1.0 manifest with every entry that it needs.")
    .why("The manifest is the only account of what was sent.")
    .mend("Correct the entry; `uwmd package manifest` drafts a manifest for a folder.");

pub(crate) const RULES: &[Rule] = &[
    DUPLICATE_ID,
    UNSAFE_PATH,
    DUPLICATE_PATH,
    ROLE,
    DIGEST_FORM,
    DANGLING,
    WRONG_LAYER,
    MALFORMED,
];
