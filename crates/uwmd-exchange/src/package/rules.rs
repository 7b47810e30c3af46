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
pub(super) const ARCHIVE: Rule = Rule::error("PKG-ARCHIVE", OURS)
    .checks("A package is a plain ZIP archive within the limits, with no link or unsafe path.")
    .why("Opening any other could fill the machine's memory or reach files outside the package.")
    .mend("Ask the sender to make it again with `uwmd package pack`, or to split it.");
pub(super) const MISSING: Rule = Rule::error("PKG-MISSING", OURS)
    .checks("Every file that the manifest lists is in the package.")
    .why("The package would vouch for a document that nobody can read.")
    .mend("Ask the sender for the whole package.");
pub(super) const CHANGED: Rule = Rule::error("PKG-CHANGED", OURS)
    .checks("Each file has the digests that the manifest lists.")
    .why("It is not the file that was packed.")
    .mend("Ask the sender again; if the change is yours, run `uwmd package manifest`.");
pub(super) const UNLISTED: Rule = Rule::warning("PKG-UNLISTED", OURS)
    .checks("The manifest lists every file in the package.")
    .why("Nothing checks an unlisted file, though a reader may take it for part of the deal.")
    .mend("Remove the file, or list it with `uwmd package manifest`.");
pub(super) const UNCHECKED: Rule = Rule::warning("PKG-UNCHECKED", OURS)
    .checks("A package holds a deal, and each deal, fragment and digest in it is checked.")
    .why("Files that match their digests say nothing about the figures.")
    .mend("Ask the sender for the file itself, and for a record as `.uwx.md`.");
pub(super) const CONTEXT: Rule = Rule::error("PKG-CONTEXT", "uwmd; RFC 0018, 4")
    .checks("A context view has listed records unchanged, and names evidence without embedding it.")
    .why("A program that reads the view would take altered text, or a lease, as checked.")
    .mend("Make the view again with `uwmd package context`.");

pub(crate) const RULES: &[Rule] = &[
    DUPLICATE_ID,
    UNSAFE_PATH,
    DUPLICATE_PATH,
    ROLE,
    DIGEST_FORM,
    DANGLING,
    WRONG_LAYER,
    MALFORMED,
    ARCHIVE,
    MISSING,
    CHANGED,
    UNLISTED,
    UNCHECKED,
    CONTEXT,
];
