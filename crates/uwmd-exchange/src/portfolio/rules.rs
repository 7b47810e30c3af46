//! The codes of portfolio profiles. The numbered ones are the standard's.

use uwmd_parse::Rule;

const EDGES: &str = "Protocol XV.2";

pub(super) const SHAPE: Rule = Rule::error("PORT-SHAPE", "uwmd; Protocol XV.1")
    .checks("A portfolio is of version 1.0, and lists its edges and its entities with their types.")
    .why("A relationship that is written any other way would be missed.")
    .mend("Correct the member shown.");
pub(super) const ID: Rule = Rule::error("PORT-006", "Protocol XV.1")
    .checks("Each entity and edge has an id that no other has.")
    .why("An edge to that id could mean either.")
    .mend("Give each an id of its own.");
pub(super) const EDGE: Rule = Rule::error("PORT-007", EDGES)
    .checks("Each edge has an id, a type and both its ends.")
    .why("Half an edge relates nothing.")
    .mend("State `id`, `type`, `from` and `to`.");
pub(super) const DANGLING: Rule = Rule::error("PORT-008", EDGES)
    .checks("Both ends of each edge are entities of the portfolio.")
    .why("A loan or guarantor that is not listed drops out of every count of exposure.")
    .mend("Add the entity, or correct the id.");
pub(super) const PROVENANCE: Rule = Rule::error("PORT-009", EDGES)
    .checks("Each edge names a document that says so.")
    .why("Ownership and guarantees must not rest on hearsay.")
    .mend("Add an entry with a `source` to `provenance`.");
pub(super) const LAYER: Rule = Rule::error("PORT-010", EDGES)
    .checks("No edge has a type that is only for the files of a package.")
    .why("A borrower does not abstract or amend a property.")
    .mend("State it in the package's manifest, or use `supports` or `related_to`.");
pub(super) const ENDS: Rule = Rule::error("PORT-011", EDGES)
    .checks("A standard edge runs between the kinds of entity that its type is for.")
    .why("An edge that is the wrong way round says the opposite of what was meant.")
    .mend("Swap the ends, or correct the type.");
pub(super) const DEAL: Rule = Rule::error("PORT-DEAL", "uwmd; Protocol XV.1")
    .checks("An entity's `deal_id` is exactly that of the deal that it stands for.")
    .why("It is the portfolio's one tie to the figures.")
    .mend("Copy the `deal_id` from the deal's frontmatter.");
pub(super) const UNBRIDGED: Rule = Rule::warning("PORT-LEFT-OUT", "uwmd; RFC 0018, 5")
    .checks("Each `supports` and `guarantees` link of a package becomes an edge.")
    .why("A link names files, and a guarantee is between a borrower and a loan.")
    .mend("Say which entity each end stands for, with `--entity MEMBER=TYPE:ID`.");

pub(crate) const RULES: &[Rule] =
    &[SHAPE, ID, EDGE, DANGLING, PROVENANCE, LAYER, ENDS, DEAL, UNBRIDGED];
