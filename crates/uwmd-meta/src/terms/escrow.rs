//! ESC-01 and ESC-02: escrow lines (Format 4.8, RFC 0056).

use std::collections::HashMap;

use uwmd_parse::{Finding, Rule, Value};

use crate::admit::{Admit, Expect};
use crate::stated::items;

pub(super) const RULES: &[Rule] = &[ESC_01, ESC_02];

const REPLACEMENT: &str = "rate_cap_replacement";
const NAMES: &[&str] = &[
    "tax",
    "insurance",
    "replacement_reserve",
    "ti_lc",
    "interest",
    "operating",
    REPLACEMENT,
    "other",
];

/// The escrows of a `sources_uses` block that save for a new rate cap, sound or not.
pub(super) fn for_replacement(closing: Value<'_>) -> impl Iterator<Item = Value<'_>> {
    items(closing, "uses.escrows").filter(|escrow| escrow.str_at("name") == Some(REPLACEMENT))
}

const ESC_01: Rule = Rule::error("ESC-01", "Format 4.8")
    .checks("Each escrow has a known name and is funded at closing, monthly or both.")
    .why(
        "Escrows are cash that the borrower must find, and the lender's cushion when things go \
         wrong.",
    )
    .mend(
        "Use a listed `name`, and state `upfront` or `monthly`. With no escrows, leave the list \
         out.",
    );

/// Format 4.8, ESC-01 and ESC-02, on a `sources_uses` block.
pub(super) fn check(closing: Value<'_>, findings: &mut Vec<Finding>) {
    let Some(escrows) = closing.stated("uses.escrows") else { return };
    let mut admit = Admit::new(ESC_01, findings);
    admit.value(escrows, Expect::NonEmptyList);
    let mut seen = HashMap::new();
    for escrow in escrows.items() {
        let Some(escrow) = admit.value(escrow, Expect::Object) else { continue };
        let name = admit.required(escrow, "name", Expect::OneOf(NAMES));
        is_funded(escrow, &mut admit);
        if let Some(name) = name {
            is_distinct(escrow, name, &mut seen, &mut admit.under(ESC_02));
        }
    }
}

/// Format 4.8, ESC-01: the amounts.
fn is_funded(escrow: Value<'_>, admit: &mut Admit<'_>) {
    const AMOUNTS: [&str; 2] = ["upfront", "monthly"];
    for name in AMOUNTS {
        admit.nullable(escrow, name, Expect::NonNegative);
    }
    if AMOUNTS.iter().all(|name| escrow.stated(name).is_none()) {
        let message = "the escrow states neither `upfront` nor `monthly`";
        admit.report(ESC_01.finding(message).at(escrow));
    }
}

const ESC_02: Rule = Rule::error("ESC-02", "Format 4.8")
    .checks(
        "No escrow is listed twice, and an escrow has a label exactly when its name is `other`.",
    )
    .why("A repeated or unnamed escrow may be counted twice, or not at all.")
    .mend("Merge the repeated lines. Give each `other` its own `label`, and no label to the rest.");

/// Format 4.8, ESC-02. `seen` holds each earlier name or label, and where it is written.
fn is_distinct<'a>(
    escrow: Value<'a>,
    name: Value<'a>,
    seen: &mut HashMap<(Option<&'a str>, Option<&'a str>), Value<'a>>,
    admit: &mut Admit<'_>,
) {
    const NO_LABEL: Expect = Expect::That("left out unless `name` is `other`", |_| false);
    let identity = if name.as_str() == Some("other") {
        admit.required(escrow, "label", Expect::NonBlankText)
    } else {
        admit.nullable(escrow, "label", NO_LABEL);
        Some(name)
    };
    if let Some(identity) = identity
        && let Some(earlier) = seen.insert((name.as_str(), identity.as_str()), identity)
    {
        let finding = ESC_02.finding(format!("the escrow {identity} is listed twice")).at(identity);
        admit.report(finding.with_related(earlier.location(), "listed here before"));
    }
}
