//! The codes of Receipt 5.4, and the refusals. An error fails a receipt; a warning leaves it open.

use uwmd_parse::Rule;

const REISSUE: &str = "Ask the sender for a new receipt for this very file.";

pub(super) const CHANGED: Rule = Rule::error("RCP-01", "Receipt 5.1")
    .checks("The deal has the digest that its receipt states, and the receipt's signature is good.")
    .why("Otherwise the deal or the receipt has changed since the receipt was issued.")
    .mend("Find out what changed, and rely on nothing in the receipt until then.");
pub(super) const COVERAGE: Rule = Rule::error("RCP-02", "Receipt 5.1")
    .checks("A receipt lists each result of the pack that it names, once, and no other.")
    .why("A weak ratio could be left out, or a typed-in figure passed off as a computed one.")
    .mend(REISSUE);
pub(super) const RESULT: Rule = Rule::error("RCP-03", "Receipt 5.2")
    .checks("Each result in a receipt is exactly what the deal's figures give, in the same unit.")
    .why("The receipt vouches for a figure that does not follow from the deal.")
    .mend("Use the recomputed figure, and ask the sender for a new receipt.");
pub(super) const RESULTS_DIGEST: Rule = Rule::error("RCP-04", "Receipt 3.2")
    .checks("A receipt's list of results has the digest that the receipt states for it.")
    .why("The receipt was edited or damaged after it was issued.")
    .mend(REISSUE);
pub(super) const UNKNOWN_PACK: Rule = Rule::warning("RCP-05", "Receipt 5.1")
    .checks("The verifier holds the pack of calculations that the receipt names.")
    .why("Without it the standard's metrics are recomputed, but not what else the pack gives.")
    .mend(
        "Give `verify-receipt` the flag `--builtin-packs`, or ask for a built-in pack's receipt.",
    );
pub(super) const PACK_VERSION: Rule = Rule::warning("RCP-06", "Receipt 5.1")
    .checks("The verifier holds the same version of the pack as the receipt names.")
    .why("Another version may have other results, so the list cannot be shown to be complete.")
    .mend("Ask for a receipt from the current pack, or issue one with `uwmd receipt`.");
pub(super) const OTHER_ENGINE: Rule = Rule::warning("RCP-07", "Receipt 5.3")
    .checks("Results that disagree came from the same engine and version as the verifier's.")
    .why("Between two engines, the fault may be in either program and not in the deal.")
    .mend("Work out the disputed results by hand before you rely on them.");
pub(super) const NO_KEY: Rule = Rule::warning("RCP-08", "Receipt 5.1")
    .checks("The verifier holds the public key that signed the receipt.")
    .why("A signature that cannot be checked is neither good nor forged.")
    .mend("Get the signer's public key by a channel that you trust, and pass `--keystore`.");
pub(super) const UNREADABLE: Rule = Rule::warning("RCP-09", "Receipt 5.1")
    .checks("The deal can be read, and in the form that the receipt is about.")
    .why("A file that cannot be read has no digest to compare.")
    .mend("Check that this is the right file; `uwmd verify` shows why one cannot be read.");
pub(super) const OTHER_CANONICAL_FORM: Rule = Rule::warning("RCP-10", "Receipt 5.5")
    .checks("Digests that disagree were computed by the same version of the canonical form.")
    .why("Under another version an unchanged deal has another digest, so this shows no tampering.")
    .mend(REISSUE);
pub(super) const INPUT_MISSING: Rule = Rule::warning("RCP-11", "Receipt 10.3")
    .checks("The verifier holds each outside document that a receipt or a roll-up rests on.")
    .why("Market data or a member deal that is not at hand may have changed.")
    .mend("Get the document, and pass its digest with `--inputs` or the deal with `--member`.");
pub(super) const INPUT_CHANGED: Rule = Rule::error("RCP-12", "Receipt 10.3")
    .checks("Each outside document has the digest that the receipt states for it.")
    .why("The results rest on other market data, or another member deal, than the one you hold.")
    .mend("Get the version that the receipt was issued on, or a new receipt.");
pub(super) const RULE_SET: Rule = Rule::error("RCP-13", "Receipt 5.2.2")
    .checks("A receipt names the rule set that its deal declares in `uw_version`.")
    .why("Results under other rules say nothing about this deal.")
    .mend(REISSUE);
pub(super) const ROLLUP: Rule = Rule::error("COMP-ROLLUP-DISAGREES", "Receipt 11.2")
    .checks("Each portfolio total, count, extreme or average follows from its member deals.")
    .why("A portfolio figure is the one that nobody adds up again by hand.")
    .mend("Correct the aggregate, or its list of members.");

pub(super) const COUNTS: Rule = Rule::warning("SIG-06", "uwmd")
    .checks("A receipt counts as many validation errors and warnings as the deal has.")
    .why("The standard does not compare the counts, so a receipt that holds can understate them.")
    .mend("Go by the findings of `uwmd verify`, and not by the receipt's counts.");
pub(super) const MALFORMED: Rule = Rule::error("RCP_MALFORMED", "Protocol II.6a.1")
    .checks("A receipt is a version 1.1 receipt, with every member that it needs and no other.")
    .why("A verdict on a receipt that was only partly understood would mean nothing.")
    .mend(REISSUE);
pub(super) const PARSE_ERRORS: Rule = Rule::error("RCP_PARSE_ERRORS", "Receipt 4")
    .checks("A receipt is issued only for a file that can be read without error.")
    .why("It would vouch for figures that another reader may take differently.")
    .mend("Mend the faults that `uwmd verify` shows.");
pub(super) const COMPILE_FAILED: Rule = Rule::error("RCP_COMPILE_FAILED", "Receipt 4")
    .checks("A receipt is issued only for a Lite summary that compiles to a deal.")
    .why("Its results would leave out figures that the summary states.")
    .mend("Mend the faults that `uwmd verify` shows.");
pub(super) const PACK_UNRESOLVED: Rule = Rule::error("RCP_PACK_UNRESOLVED", "Receipt 4")
    .checks("A receipt is issued from a named, versioned pack of calculations.")
    .why("Nobody could repeat calculations that have no name.")
    .mend("State a built-in `asset_class` in the deal, or name a pack with `--pack`.");
pub(super) const COMPUTATION_FAILED: Rule = Rule::error("RCP_COMPUTATION_FAILED", "Receipt 4")
    .checks("A receipt is issued only if none of its pack's calculations is refused.")
    .why("A receipt with a caveat would be read as a clean one.")
    .mend("Correct the figure that the calculation stopped at, such as a price of zero.");

pub(crate) const RULES: &[Rule] = &[
    CHANGED,
    COVERAGE,
    RESULT,
    RESULTS_DIGEST,
    UNKNOWN_PACK,
    PACK_VERSION,
    OTHER_ENGINE,
    NO_KEY,
    UNREADABLE,
    OTHER_CANONICAL_FORM,
    INPUT_MISSING,
    INPUT_CHANGED,
    RULE_SET,
    ROLLUP,
    COUNTS,
    MALFORMED,
    PARSE_ERRORS,
    COMPILE_FAILED,
    PACK_UNRESOLVED,
    COMPUTATION_FAILED,
];
