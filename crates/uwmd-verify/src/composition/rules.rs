//! The codes of composition. `COMP-ROLLUP-DISAGREES` is with the receipts.

use uwmd_parse::Rule;

pub(super) const PART_MALFORMED: Rule = Rule::error("COMP-PART-MALFORMED", "Composition 2")
    .checks("A fragment names itself and its section, holds a block for it, and is not a deal.")
    .why("A fragment that cannot be read alone cannot be reviewed, or trusted in a deal.")
    .mend(
        "State `uwpart_version`, `part_id` and `section`, leave out `deal_id`, and add the block.",
    );
pub(super) const DIRECTIVE_MALFORMED: Rule =
    Rule::error("COMP-DIRECTIVE-MALFORMED", "Composition 3.1")
        .checks(
            "An `external` entry names one whole-section part, or rows with their key and list.",
        )
        .why("Otherwise there is more than one way to put the section together.")
        .mend(
            "Give `parts` and `part_count`; for rows, add `collection_key` and `collection_path`.",
        );
pub(super) const DUPLICATE: Rule = Rule::error("COMP-DUP-KEY", "Composition 3.4")
    .checks("No part is named twice, and no two rows or fragments claim the same key.")
    .why("A lease would be counted twice, or one of two versions dropped unseen.")
    .mend("Decide which is right, and remove the other.");
pub(super) const UNRESOLVED: Rule = Rule::warning("COMP-UNRESOLVED", "Composition 3.6")
    .checks("Every part and member that a deal names is at hand.")
    .why("A rent roll that lacks a lease still adds up, so the section is not read at all.")
    .mend("Ask the sender for the file; put a fragment in `parts/` beside the deal, or use `--parts`.");
pub(super) const COUNT: Rule = Rule::error("COMP-COUNT-MISMATCH", "Composition 3.1")
    .checks("`part_count` is the number of parts listed.")
    .why("It is the only sign that the list has lost an entry.")
    .mend("Restore the missing parts, or correct the count.");
pub(super) const CYCLE: Rule = Rule::error("COMP-CYCLE", "Composition 4.3")
    .checks("No record contributes to itself, directly or through others.")
    .why("Its figures would rest on its own figures.")
    .mend("Remove the `contributes_to` link that points from the whole to its part.");
pub(super) const DEPTH: Rule = Rule::error("COMP-DEPTH", "Composition 4.2")
    .checks("A composite has at most 8 levels and 4,096 members, or the bounds that you set.")
    .why("Without a bound, a small package could tie up the machine that checks it.")
    .mend("Flatten or split the composite, or raise `--max-depth` or `--max-members`.");
pub(super) const SECTION: Rule = Rule::error("COMP-SECTION-MISMATCH", "Composition 2.2")
    .checks("A fragment's blocks, and the deal that uses it, agree with it on its section.")
    .why("Its figures would be read as something that they are not.")
    .mend("Correct the section, or give each section a fragment of its own.");
pub(super) const AMBIGUOUS: Rule = Rule::error("COMP-AMBIGUOUS-INHERIT", "Composition 7")
    .checks("An inherited assumption comes from one nearest ancestor.")
    .why("Two funds at the same distance may disagree, and neither outranks the other.")
    .mend("State the assumption in the deal itself, or share it from only one of them.");

pub(super) const LEFT_OUT: Rule = Rule::warning("PART-01", "uwmd; Composition 3.3, 3.4")
    .checks("Putting a deal together leaves out nothing that it or its parts state.")
    .why("What is left out stays on the page, where a person may rely on it, and is not checked.")
    .mend("Move it into the block that is used, or remove it.");
pub(crate) const UNCOVERED: Rule = Rule::warning("PART-02", "uwmd; Protocol V.13.2")
    .checks("A signature or receipt for a deal in parts also covers what the parts say.")
    .why("One made over the record alone covers the parts' names; their figures can be changed.")
    .mend("Sign each fragment, or sign the one file that `uwmd compose` makes.");
pub(super) const NOT_A_DEAL: Rule = Rule::warning("PART-03", "uwmd; Composition 2")
    .checks("The file that is verified is a deal, not a fragment of one.")
    .why("A fragment's figures can be checked only with the rest of its deal.")
    .mend("Verify the deal that uses it; `uwmd part` checks a fragment's form alone.");
pub(super) const STALE: Rule = Rule::warning("PART-04", "uwmd; Composition 4.4")
    .checks("A record was made with the present version of each record that it rests on.")
    .why("A correction has not been taken up. That is no sign of tampering.")
    .mend("Review the change, bring the figures up to date and record the new digest.");
pub(super) const MISATTRIBUTED: Rule = Rule::error("PART-05", "uwmd; RFC 0021, 5")
    .checks("A value that is marked as inherited is the one that the nearest ancestor shares.")
    .why("The mark lends the fund's authority to the figure.")
    .mend("Take the ancestor's value, or mark the deal's own as `user_input`.");
pub(crate) const FAILED_MEMBER: Rule = Rule::error("PART-06", "uwmd; Receipt 11.2")
    .checks("Each deal of a package that a roll-up counts passes its own checks.")
    .why("A total over a faulty deal is unsound even when it adds up.")
    .mend("Mend that deal first; its own report shows the faults.");

pub(crate) const RULES: &[Rule] = &[
    PART_MALFORMED,
    DIRECTIVE_MALFORMED,
    DUPLICATE,
    UNRESOLVED,
    COUNT,
    CYCLE,
    DEPTH,
    SECTION,
    AMBIGUOUS,
    LEFT_OUT,
    UNCOVERED,
    NOT_A_DEAL,
    STALE,
    MISATTRIBUTED,
    FAILED_MEMBER,
];

/// A finding that `name` under `parent` is absent or not what it must be.
pub(super) fn refuse(
    rule: Rule,
    parent: uwmd_parse::Value<'_>,
    name: &str,
    expected: &str,
) -> uwmd_parse::Finding {
    let found = parent.get(name).map_or("missing".to_owned(), |value| value.to_string());
    rule.finding(format!("`{name}` is {found}; it must be {expected}")).at_member(parent, name)
}
