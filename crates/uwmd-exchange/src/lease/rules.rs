//! The codes of lease abstracts. The numbered ones are those that the standard's tools report.

use uwmd_parse::Rule;

const PROFILE: &str = "RFC 0018, 2";
const OURS: &str = "uwmd; RFC 0018, 2";
const UNTRACEABLE: &str = "A term that cannot be looked up in the lease is only an assertion.";

pub(super) const IDENTITY: Rule = Rule::error("LEASE-002", PROFILE)
    .checks("An abstract names itself, its lease, the tenant and the premises.")
    .why("Its terms could otherwise be put against another tenant.")
    .mend("State `document_id`, `lease_id`, `tenant` and `premises`.");
pub(super) const KIND: Rule = Rule::error("LEASE-003", PROFILE)
    .checks("An abstract says whether its source is an executed lease.")
    .why("A proposal binds nobody.")
    .mend("Set `artifact_kind` to one of the six kinds.");
pub(super) const GOVERNING: Rule = Rule::error("LEASE-004", PROFILE)
    .checks("An abstract names the documents that it was read from.")
    .why(UNTRACEABLE)
    .mend("List their ids under `governing_documents`.");
pub(super) const SHAPE: Rule = Rule::error("LEASE-006", PROFILE)
    .checks("Each term is an object with a `value`.")
    .why("A bare figure has no place for its source.")
    .mend("Write `{ \"value\": …, \"source_ref\": … }`.");
pub(super) const UNEXPLAINED: Rule = Rule::error("LEASE-008", PROFILE)
    .checks("A `null` term says why it has no value.")
    .why("It would be taken to mean that the lease has no such obligation.")
    .mend("Set `status` to `not_stated`, `ambiguous` or `not_reviewed`.");
pub(super) const EXPLAINED: Rule = Rule::error("LEASE-009", PROFILE)
    .checks("A term with a value has no `status`.")
    .why("It would be both asserted and in doubt.")
    .mend("Remove the status, or make the value `null`.");
pub(super) const REFERENCE: Rule = Rule::error("LEASE-010", PROFILE)
    .checks("A term with a value has a `source_ref`.")
    .why(UNTRACEABLE)
    .mend("Add `source_ref` with a `source` and a `locator`.");
pub(super) const SOURCE: Rule = Rule::error("LEASE-011", PROFILE)
    .checks("A term's `source_ref` names its document.")
    .why(UNTRACEABLE)
    .mend("Set `source` to the document's id.");
pub(super) const LOCATOR: Rule = Rule::error("LEASE-012", PROFILE)
    .checks("A term's `source_ref` says where in the document it is.")
    .why(UNTRACEABLE)
    .mend("Set `locator` to a clause or page, such as `§3.2, p. 14`.");
pub(super) const LAYOUT: Rule = Rule::error("LEASE-LAYOUT", OURS)
    .checks("Each group of terms is one object, and nothing is stated in two ways.")
    .why("A reader would see one and a program take the other.")
    .mend("Keep the group in one block, and make the frontmatter agree with it.");
pub(super) const FOREIGN: Rule = Rule::warning("LEASE-SOURCE", OURS)
    .checks("Each term is from one of the abstract's `governing_documents`.")
    .why("The term may rest on a paper that does not govern the lease.")
    .mend("Correct the id, or list the document.");

pub(crate) const RULES: &[Rule] = &[
    IDENTITY,
    KIND,
    GOVERNING,
    SHAPE,
    UNEXPLAINED,
    EXPLAINED,
    REFERENCE,
    SOURCE,
    LOCATOR,
    LAYOUT,
    FOREIGN,
];
