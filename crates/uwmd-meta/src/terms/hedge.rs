//! HDG-01 to HDG-03 and HDG-06: the facts of a rate cap (Format 4.7, RFC 0056).

use uwmd_parse::{Finding, Rule, Value};

use crate::admit::{Admit, Expect};
use crate::stated::{Group, day};

pub(super) const RULES: &[Rule] = &[HDG_01, HDG_02, HDG_03, HDG_06];

/// A hedge without any of these states only its strike.
pub(super) const TERMS: Group = Group(&[
    "notional",
    "index",
    "effective_date",
    "expiration_date",
    "post_expiration_assumption",
]);

const HDG_01: Rule = Rule::error("HDG-01", "Format 4.7")
    .checks("A rate cap has a strike as a fraction, and all its terms or none, each of them sound.")
    .why(
        "The strike, the notional and the dates say how much of the loan is protected, and how \
         long.",
    )
    .mend(
        "Write a 3.5% strike as 0.035. State the five terms together, or only the strike and \
         premium.",
    );

/// Checks the hedge of a `debt_structure` block, if it has one.
pub(super) fn check(loan: Value<'_>, findings: &mut Vec<Finding>) {
    let mut admit = Admit::new(HDG_01, findings);
    let Some(hedge) = admit.nullable(loan, "rate_hedge", Expect::Object) else { return };
    admit.required(hedge, "strike_rate", Expect::OPEN_FRACTION);
    admit.nullable(hedge, "premium", Expect::NonNegative);
    instrument(hedge, findings);
    loan_floats(loan, findings);
    if TERMS.is_begun(hedge) {
        terms(hedge, findings);
        after_expiry(hedge, findings);
    } else {
        findings.extend(TERMS.needed_by(hedge, "replacement_funding", HDG_01));
    }
}

/// Format 4.7, HDG-01: the terms group.
fn terms(hedge: Value<'_>, findings: &mut Vec<Finding>) {
    const INDEXES: &[&str] = &["sofr", "prime", "treasury_5yr", "treasury_10yr"];
    findings.extend(TERMS.all_or_none(hedge, HDG_01));
    let mut admit = Admit::new(HDG_01, findings);
    admit.required(hedge, "notional", Expect::NonNegative);
    admit.required(hedge, "index", Expect::OneOf(INDEXES));
    let dates =
        ["effective_date", "expiration_date"].map(|n| day(admit.required(hedge, n, Expect::Date)));
    if let [Some(start), Some(end)] = dates
        && end.value <= start.value
    {
        admit.report(end.against(start, HDG_01.finding(format!("{end} is not after {start}"))));
    }
}

const HDG_02: Rule = Rule::error("HDG-02", "Format 4.7")
    .checks("The hedge is not a swap or a collar, which the standard cannot describe yet.")
    .why("Unlike a cap, either can turn into a liability of the borrower when rates fall.")
    .mend("Leave `rate_hedge` out and describe the swap or collar in the notes.");

/// Format 4.7, HDG-02, and HDG-01's closed set of instruments.
fn instrument(hedge: Value<'_>, findings: &mut Vec<Finding>) {
    const RESERVED: Expect = Expect::OneOf(&["rate_swap", "rate_collar"]);
    if let Some(reserved) = hedge.get("instrument").filter(|&name| RESERVED.holds(name)) {
        let message = format!("the instrument {reserved} is reserved; only a cap can be stated");
        findings.push(HDG_02.finding(message).at(reserved));
    } else {
        Admit::new(HDG_01, findings).required(hedge, "instrument", Expect::OneOf(&["rate_cap"]));
    }
}

const HDG_03: Rule = Rule::error("HDG-03", "Format 4.7")
    .checks("A loan with a rate cap has a floating or hybrid rate.")
    .why("A cap on a fixed-rate loan suggests that the loan's rate risk is misstated.")
    .mend("State `rate_type` as `floating` or `hybrid`, or remove `rate_hedge`.");

/// Format 4.7, HDG-03.
fn loan_floats(loan: Value<'_>, findings: &mut Vec<Finding>) {
    const FLOATS: Expect = Expect::That("`floating` or `hybrid` on a loan with a rate cap", |v| {
        matches!(v.as_str(), Some("floating" | "hybrid"))
    });
    Admit::new(HDG_03, findings).required(loan, "rate_type", FLOATS);
}

const HDG_06: Rule = Rule::error("HDG-06", "Format 4.7")
    .checks("A cap with terms says what happens when it expires.")
    .why(
        "A cap that ends before the loan does leaves the borrower with the whole rate, or a new \
         premium.",
    )
    .mend("Set `post_expiration_assumption` to `replace`, `unhedged` or `loan_matures_first`.");

/// Format 4.7, HDG-06.
fn after_expiry(hedge: Value<'_>, findings: &mut Vec<Finding>) {
    const ASSUMPTION: Expect = Expect::OneOf(&["replace", "unhedged", "loan_matures_first"]);
    Admit::new(HDG_06, findings).required(hedge, "post_expiration_assumption", ASSUMPTION);
}
