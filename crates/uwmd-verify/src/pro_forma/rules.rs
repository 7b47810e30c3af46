//! The codes under which `uwmd verify` reports on a pro-forma claim.

use uwmd_parse::Rule;

pub(crate) const RULES: &[Rule] = &[REFUSED, WRONG, UNCHECKED, FAULTY, UNMET, OPTIONAL, EMPTY];

pub(super) const REFUSED: Rule = Rule::error("CALC-PRO-FORMA", "RFC 0092 6a")
    .checks(
        "A pro-forma claim names the profile, level `L1` and a registry, and gives an address for \
         each row and for the target of each relationship.",
    )
    .why("Unless every figure of the claim can be listed, no count of verified ones means anything.")
    .mend("Write the member that the message names. An address has `section`, `variant` and `pointer`.");

pub(super) const WRONG: Rule = Rule::error("PROFORMA-01", "uwmd; RFC 0092 4b")
    .checks(
        "Each figure that a pro forma asserts is what its identity gives from its bound inputs.",
    )
    .why("The author has named the evidence for this figure, and the evidence says otherwise.")
    .mend("Correct the figure, stating it to the identity's precision, or correct its inputs.");

pub(super) const UNCHECKED: Rule = Rule::warning("PROFORMA-02", "uwmd; RFC 0092 6a")
    .checks(
        "Each number of a pro forma is either a declared input or recomputed from inputs that are \
         themselves declared or verified.",
    )
    .why("A figure that nothing independent supports is only the author's word.")
    .mend("Mend what the message names. `docs/pro-forma.md` explains the reason in brackets.");

pub(super) const FAULTY: Rule = Rule::error("PROFORMA-03", "uwmd; RFC 0128")
    .checks(
        "A pro-forma claim uses only the standard's registry, members and conventions, and its \
         ledger binds only events that it lists.",
    )
    .why("A declaration that no verifier understands can change what the figures mean.")
    .mend("Correct or remove the declaration.");

pub(super) const UNMET: Rule = Rule::error("PROFORMA-04", "uwmd; RFC 0092 6a")
    .checks("Each required event of a pro forma's ledger is bound once, under its own role.")
    .why("A cost that is left out, or a receipt that is used twice, overstates the return.")
    .mend("Give the event exactly one entry in `bindings`, and none in `exclusions`.");

pub(super) const OPTIONAL: Rule = Rule::info("PROFORMA-05", "uwmd; RFC 0128")
    .checks("Notes each optional event of a pro forma's ledger that has no sound binding.")
    .why("The author may leave it out, but a reader should know that it was.")
    .mend("Bind the event once under its own role if it belongs in the pro forma.");

pub(super) const EMPTY: Rule = Rule::warning("PROFORMA-06", "uwmd; RFC 0092 6a")
    .checks("A pro-forma claim asserts at least one figure.")
    .why("An empty claim passes, and a reader may take that for a checked pro forma.")
    .mend("Add a relationship for each figure that the deal is sold on, or remove the claim.");
