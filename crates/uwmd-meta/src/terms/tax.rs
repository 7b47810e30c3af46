//! TAX-01 to TAX-03 and TAX-08: property tax after a reassessment, going in and at the exit
//! (Format 4.5 and 4.9, RFC 0053).

use uwmd_parse::{Document, Figure, Finding, Mismatch, Rule, Value, quantize};

use super::abatement;
use crate::admit::{Admit, Expect};
use crate::stated::Operation::Times;
use crate::stated::{Amount, CENTS, Group, WHOLE, amount};

pub(super) const RULES: &[Rule] = &[TAX_01, TAX_02, TAX_03, TAX_08];

const FIGURES: [&str; 3] = ["assessed_value", "millage_rate", "indicated_tax"];
const ASSESSMENT: Group = Group(&FIGURES);
const RATIO: [&str; 2] = ["value_basis", "assessment_ratio"];

pub(super) fn check(deal: &Document, findings: &mut Vec<Finding>) {
    let stated =
        |section, path| deal.current(section).filter_map(move |block| block.content().at(path));
    for line in stated("noi_model", "expenses.real_estate_taxes") {
        if let Some(basis) = line.stated("reassessment") {
            reassessment(basis, line.stated("value"), findings);
        }
        abatement::check(line, findings);
    }
    for exit in stated("dcf", "exit_analysis") {
        if let Some(tax) = exit.stated("terminal_tax") {
            reassessment(tax, None, findings);
            terminal_tax(tax, exit, findings);
        }
    }
}

const TAX_01: Rule = Rule::error("TAX-01", "Format 4.5")
    .checks(
        "A reassessment has a known trigger, all its figures or none, and the right assessed \
         value.",
    )
    .why("A sale often resets the tax, and too low an assessed value overstates NOI from day one.")
    .mend(
        "State the three figures together, with `assessed_value` = `value_basis` × \
         `assessment_ratio`.",
    );

const TAX_02: Rule = Rule::error("TAX-02", "Format 4.5")
    .checks("The indicated tax is the assessed value times the millage rate, to the cent.")
    .why("Tax is usually the largest expense, and an error in it is capitalized into the value.")
    .mend("State the product unrounded, and the rate as a fraction: 11.5 mills is 0.0115.");

/// Format 4.5, TAX-01 to TAX-03. `underwritten` is the tax line's `value`, if there is one.
fn reassessment(basis: Value<'_>, underwritten: Option<Value<'_>>, findings: &mut Vec<Finding>) {
    const TRIGGERS: &[&str] = &["sale", "construction_completion", "statutory_cycle", "none"];
    let mut admit = Admit::new(TAX_01, findings);
    if admit.value(basis, Expect::Object).is_none() {
        return;
    }
    admit.required(basis, "trigger", Expect::OneOf(TRIGGERS));
    if !ASSESSMENT.is_begun(basis) {
        let attributes = ["jurisdiction", "value_basis", "assessment_ratio", "round_to_decimals"];
        findings.extend(attributes.iter().filter_map(|n| ASSESSMENT.needed_by(basis, n, TAX_01)));
        return;
    }
    let figures = FIGURES.map(|name| amount(admit.required(basis, name, Expect::Number)));
    let [Some(assessed), Some(millage), Some(indicated)] = figures else { return };
    assessed_value(basis, assessed, findings);
    findings.extend(indicated.equals((assessed, Times, millage), CENTS, TAX_02));
    underwritten_tax(basis, indicated, underwritten, findings);
}

/// Format 4.5, TAX-01: the ratio and what it applies to.
fn assessed_value(basis: Value<'_>, assessed: Amount<'_>, findings: &mut Vec<Finding>) {
    let mut admit = Admit::new(TAX_01, findings);
    if Group(&RATIO).is_begun(basis)
        && let [Some(value), Some(ratio)] =
            RATIO.map(|name| amount(admit.required(basis, name, Expect::Number)))
    {
        findings.extend(assessed.equals((value, Times, ratio), CENTS, TAX_01));
    }
}

const TAX_03: Rule = Rule::error("TAX-03", "Format 4.5")
    .checks("The underwritten tax is the indicated tax, rounded as the deal declares.")
    .why("Otherwise the NOI carries another tax than the one that the deal works out.")
    .mend("Correct `value`, or declare its rounding: `round_to_decimals: -3` is to the thousand.");

/// Format 4.5, TAX-03.
fn underwritten_tax(
    basis: Value<'_>,
    indicated: Amount<'_>,
    underwritten: Option<Value<'_>>,
    findings: &mut Vec<Finding>,
) -> Option<()> {
    let mut admit = Admit::new(TAX_03, findings);
    let places = match basis.stated("round_to_decimals") {
        // The cast saturates, and rounding at either extreme is still defined.
        Some(places) => admit.value(places, WHOLE)?.as_f64()? as i32,
        None => CENTS,
    };
    let value = amount(admit.value(underwritten?, Expect::Number))?;
    let rounded = quantize(indicated.value, places);
    // Rounding `value` as coarsely would let any figure near the result pass.
    if quantize(value.value, places.max(CENTS)) != rounded {
        let working = format!("{} rounded to {places} decimal places", Figure(indicated.value));
        let mismatch = Mismatch::new(value.value, rounded).with_working(working);
        let finding = value.disagrees("the indicated tax, rounded as declared,", mismatch, TAX_03);
        admit.report(indicated.cited_in(finding));
    }
    Some(())
}

const TAX_08: Rule = Rule::error("TAX-08", "Format 4.9")
    .checks(
        "The next buyer's tax rests on the exit price, and says whether the exit NOI includes \
         it.",
    )
    .why("Carrying today's tax to the exit overstates the NOI that is sold, and so the exit value.")
    .mend(
        "State `in_exit_noi`, and base the tax on the exit price or give \
         `value_basis_differs_because`.",
    );

/// Format 4.9, TAX-08.
fn terminal_tax(tax: Value<'_>, exit: Value<'_>, findings: &mut Vec<Finding>) {
    if !tax.is_object() {
        return;
    }
    Admit::new(TAX_08, findings).required(tax, "in_exit_noi", Expect::Bool);
    let reason = tax.get("value_basis_differs_because");
    if tax.str_at("trigger") == Some("sale")
        && !reason.is_some_and(|reason| Expect::NonBlankText.holds(reason))
        && let Some(price) = amount(exit.get("exit_value_gross"))
    {
        findings.extend(rests_on_exit_price(tax, price));
    }
}

/// Format 4.9, TAX-08: the basis. Leaving it out must not be a way to carry today's assessment.
fn rests_on_exit_price(tax: Value<'_>, price: Amount<'_>) -> Option<Finding> {
    if ASSESSMENT.is_whole(tax) && !Group(&RATIO).is_begun(tax) {
        let message = format!("no `value_basis` ties the next buyer's assessment to {price}");
        return Some(price.cited_in(TAX_08.finding(message).at_member(tax, "value_basis")));
    }
    amount(tax.get("value_basis"))?.restates(price, "the price that the next buyer pays", TAX_08)
}
