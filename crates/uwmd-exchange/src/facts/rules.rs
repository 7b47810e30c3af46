//! The codes of document facts. The numbered ones are those of the standard's cases.

use uwmd_parse::Rule;

const PAYLOAD: &str = "RFC 0129, 2";
const ALLOWED: &str = "RFC 0129, 3";

pub(super) const CLOSED: Rule = Rule::error("DF-003", PAYLOAD)
    .checks("The facts of a document are one object with only the nine members of the profile.")
    .why("A statement anywhere else would have no source, and no reader would show it.")
    .mend("Move it to `unmapped_facts` or `findings`.");
pub(super) const IDENTITY: Rule = Rule::error("DF-004", PAYLOAD)
    .checks("The facts name their document, its kind, its date and its currency.")
    .why("A figure without them cannot be told from another quote's, or another year's.")
    .mend("State `document_id`, `artifact_kind`, `as_of` and `currency_code`.");
pub(super) const GOVERNING: Rule = Rule::error("DF-005", PAYLOAD)
    .checks("Each governing document is named once, and is among the sources at hand.")
    .why("Nobody could compare the facts with what they were read from.")
    .mend("Send the source in the same package, or name its id with `--source`.");
pub(super) const ALLOWLIST: Rule = Rule::error("DF-006", ALLOWED)
    .checks("`facts` has at least one fact, and only those that the profile allows.")
    .why("An asking price or a quoted ceiling would be taken for an underwritten figure.")
    .mend("Move the statement to `unmapped_facts`.");
pub(super) const TERM: Rule = Rule::error("DF-007", PAYLOAD)
    .checks("A value has a governing source and a place in it; a `null` has a status instead.")
    .why("A figure that cannot be looked up is only an assertion.")
    .mend("State `source_ref` with its `source` and `locator`, or `null` with a `status`.");
pub(super) const TYPE: Rule = Rule::error("DF-008", ALLOWED)
    .checks("A fact has the type of the deal's field that it is for.")
    .why("Nothing is converted on the way into a deal.")
    .mend(
        "Write an amount as a plain number, a date as YYYY-MM-DD, and a word of the field's list.",
    );
pub(super) const PRIOR: Rule = Rule::error("DF-010", PAYLOAD)
    .checks("`supersedes` is the id of another document.")
    .why("A document that replaces itself has no history to read.")
    .mend("State the earlier document's `document_id`, or leave `supersedes` out.");
pub(super) const UNREADABLE: Rule = Rule::error("DF-012", PAYLOAD)
    .checks("The facts are well-formed JSON with no repeated member name.")
    .why("Of a fact that is stated twice, one reader would take the first and another the last.")
    .mend("Correct the JSON at the place shown.");
pub(super) const CARRIER: Rule = Rule::error("DF-CARRIER", "uwmd; RFC 0129, 1")
    .checks("The facts have one of the three profiles, and in Markdown one `document_facts` block.")
    .why("The profile says which facts are allowed, and a second block could contradict the first.")
    .mend("State `document_profile`, or give `--profile` for JSON; keep one live block.");
pub(super) const NOTES: Rule = Rule::error("DF-NOTES", "uwmd; RFC 0129, 2")
    .checks("Each unmapped fact has a label of its own and a term, and each finding is text.")
    .why("Conditions and ceilings are stated there, and a reader must not lose one.")
    .mend("Write `{ \"label\": …, \"term\": … }`, with each label once.");
pub(crate) const HISTORY: Rule = Rule::error("DF-HISTORY", "uwmd; RFC 0129, 4")
    .checks("A package keeps the document that a fact document supersedes, with its sources.")
    .why("A revised quote means little without the one that it replaces.")
    .mend("Add the earlier document, a `supersedes` link to it, and its `abstracts` links.");

pub(crate) const RULES: &[Rule] = &[
    CLOSED, IDENTITY, GOVERNING, ALLOWLIST, TERM, TYPE, PRIOR, UNREADABLE, CARRIER, NOTES, HISTORY,
];
