//! CAPX: the renovation budget, its draw, and projects that buy a saving (Format 4.8, RFC 0057).

use std::cell::LazyCell;
use std::collections::HashSet;

use uwmd_parse::{Block, Document, Figure, Finding, Rule, Value, quantize};

use crate::admit::{Admit, Expect};
use crate::stated::Operation::{Less, Over};
use crate::stated::{Amount, CENTS, Group, PERIOD, amount};

pub(super) const RULES: &[Rule] = &[CAPX_01, CAPX_02, CAPX_03, CAPX_04, CAPX_06, CAPX_07, CAPX_08];

const SIZES: [&str; 2] = ["budget", "contingency"];
const DRAW: Group = Group(&["contingency_used", "drawn_to_date", "as_of_date"]);

pub(super) fn check(deal: &Document, findings: &mut Vec<Finding>) {
    let expenses = LazyCell::new(|| expense_lines(deal));
    for closing in deal.current("sources_uses") {
        let Some(renovation) = closing.content().stated("uses.renovation") else { continue };
        if Admit::new(CAPX_01, findings).value(renovation, Expect::Object).is_none() {
            continue;
        }
        findings.extend(DRAW.needed_by(renovation, "contingency_remaining", CAPX_01));
        if DRAW.is_begun(renovation) {
            draw(renovation, findings);
        } else {
            budget_alone(renovation, findings);
        }
        let mut admit = Admit::new(CAPX_06, findings);
        let projects = admit.nullable(renovation, "expense_targeted", Expect::List);
        for project in projects.into_iter().flat_map(Value::items) {
            if Admit::new(CAPX_06, findings).value(project, Expect::Object).is_some() {
                targeted_project(project, expenses.as_ref(), findings);
            }
        }
    }
}

const CAPX_01: Rule = Rule::error("CAPX-01", "Format 4.8")
    .checks(
        "A renovation has a budget or a contingency, and a draw has all its figures and its \
         date.",
    )
    .why("A draw without its budget or its date does not show how far the work has come.")
    .mend(
        "With a draw, state `budget`, `contingency`, `contingency_used`, `drawn_to_date` and \
         `as_of_date`.",
    );

/// Format 4.8, CAPX-01, before anything is drawn.
fn budget_alone(renovation: Value<'_>, findings: &mut Vec<Finding>) {
    let mut admit = Admit::new(CAPX_01, findings);
    for name in SIZES {
        admit.nullable(renovation, name, Expect::NonNegative);
    }
    if !Group(&SIZES).is_begun(renovation) {
        let message = "the renovation states neither `budget` nor `contingency`";
        admit.report(CAPX_01.finding(message).at(renovation));
    }
}

const CAPX_02: Rule = Rule::error("CAPX-02", "Format 4.8")
    .checks("No more of the contingency is used than there is.")
    .why("Spending past the contingency is an overrun that someone still has to fund.")
    .mend("Correct `contingency_used`, or state the larger contingency that was agreed.");

/// Format 4.8, CAPX-01 with a draw, then CAPX-02 to CAPX-04 on the figures that it admits.
fn draw(renovation: Value<'_>, findings: &mut Vec<Finding>) {
    findings.extend(DRAW.all_or_none(renovation, CAPX_01));
    let mut admit = Admit::new(CAPX_01, findings);
    let [budget, contingency, used, drawn] =
        ["budget", "contingency", "contingency_used", "drawn_to_date"]
            .map(|name| amount(admit.required(renovation, name, Expect::NonNegative)));
    admit.required(renovation, "as_of_date", Expect::Date);
    if !DRAW.is_whole(renovation) {
        return;
    }
    if let (Some(contingency), Some(used)) = (contingency, used) {
        findings.extend(used.at_most(contingency, CAPX_02));
        remaining(renovation, contingency, used, findings);
    }
    if let Some(drawn) = drawn {
        findings.extend(budget.zip(contingency).and_then(|sizes| within_budget(drawn, sizes)));
        findings.extend(used.and_then(|used| covers_contingency(drawn, used)));
    }
}

const CAPX_03: Rule = Rule::error("CAPX-03", "Format 4.8")
    .checks("The total drawn includes the contingency used, and is within budget plus contingency.")
    .why("A draw above both is money that the sources and uses never provided for.")
    .mend(
        "State `drawn_to_date` as everything drawn, contingency included, or correct the budget.",
    );

/// Format 4.8, CAPX-03: the ceiling. A sum is compared to the cent, as binary64 may land below it.
fn within_budget(drawn: Amount<'_>, (budget, spare): (Amount<'_>, Amount<'_>)) -> Option<Finding> {
    let ceiling = quantize(budget.value + spare.value, CENTS);
    (quantize(drawn.value, CENTS) > ceiling).then(|| {
        let message = format!("{drawn} is more than budget and contingency ({})", Figure(ceiling));
        spare.cited_in(budget.cited_in(CAPX_03.finding(message).at(drawn.at)))
    })
}

/// Format 4.8, CAPX-03: the floor.
fn covers_contingency(drawn: Amount<'_>, used: Amount<'_>) -> Option<Finding> {
    (drawn.value < used.value).then(|| {
        drawn.against(used, CAPX_03.finding(format!("{drawn} is less than {used}, a part of it")))
    })
}

const CAPX_04: Rule = Rule::error("CAPX-04", "Format 4.8")
    .checks("The contingency remaining is the contingency less what is used, to the cent.")
    .why("It is the cushion that is left against the next surprise.")
    .mend("Correct `contingency_remaining` or `contingency_used`.");

/// Format 4.8, CAPX-04.
fn remaining(
    renovation: Value<'_>,
    all: Amount<'_>,
    used: Amount<'_>,
    findings: &mut Vec<Finding>,
) {
    let mut admit = Admit::new(CAPX_04, findings);
    let left = amount(admit.nullable(renovation, "contingency_remaining", Expect::Number));
    findings.extend(left.and_then(|left| left.equals((all, Less, used), CENTS, CAPX_04)));
}

/// The expense lines of the current NOI models; `None` if the deal does not hold one to look in.
fn expense_lines(deal: &Document) -> Option<HashSet<&str>> {
    let models = deal.section("noi_model")?.blocks();
    let is_here = !models.clone().any(Block::is_external);
    let lines = models.filter_map(|model| model.content().get("expenses")).flat_map(Value::members);
    is_here.then(|| lines.map(|line| line.0).collect())
}

const CAPX_06: Rule = Rule::error("CAPX-06", "Format 4.8")
    .checks(
        "A project that cuts an expense has a name, a cost, a saving, a start and a real target.",
    )
    .why("A saving on an expense that the NOI model does not have cannot be tested or achieved.")
    .mend(
        "State `label`, `amount`, `annual_savings`, `savings_begin`, and a `noi_model` line in \
         `targets`.",
    );

const CAPX_07: Rule = Rule::error("CAPX-07", "Format 4.8")
    .checks("A project says whether its saving is already in the NOI model.")
    .why("Otherwise the sponsor takes the saving once and the reader takes it again.")
    .mend("State `in_noi_model` as true or false.");

/// Format 4.8, CAPX-06 and CAPX-07.
fn targeted_project(
    project: Value<'_>,
    expenses: Option<&HashSet<&str>>,
    findings: &mut Vec<Finding>,
) {
    let mut admit = Admit::new(CAPX_06, findings);
    admit.required(project, "label", Expect::NonBlankText);
    let [cost, savings] = ["amount", "annual_savings"]
        .map(|name| amount(admit.required(project, name, Expect::NonNegative)));
    admit.required(project, "savings_begin", PERIOD);
    if let Some(target) = admit.required(project, "targets", Expect::NonEmptyText)
        && expenses.zip(target.as_str()).is_some_and(|(lines, name)| !lines.contains(name))
    {
        let message = format!("`noi_model.expenses` has no line {target} for the project to cut");
        admit.report(CAPX_06.finding(message).at(target));
    }
    admit.under(CAPX_07).required(project, "in_noi_model", Expect::Bool);
    let years =
        amount(admit.under(CAPX_08).nullable(project, "simple_payback_years", Expect::Number));
    if let (Some(years), Some(cost), Some(savings)) = (years, cost, savings) {
        findings.extend(payback(years, cost, savings));
    }
}

const CAPX_08: Rule = Rule::error("CAPX-08", "Format 4.8")
    .checks("A project's payback is its cost over its annual saving, to four decimal places.")
    .why("The payback is the case for spending the money.")
    .mend("State `amount` ÷ `annual_savings` to four places, or no payback if nothing is saved.");

/// Format 4.8, CAPX-08.
fn payback(years: Amount<'_>, cost: Amount<'_>, savings: Amount<'_>) -> Option<Finding> {
    const PLACES: i32 = 4;
    if savings.value == 0.0 {
        let finding =
            CAPX_08.finding(format!("{years} is stated for a project that saves nothing"));
        return Some(years.against(savings, finding));
    }
    years.equals((cost, Over, savings), PLACES, CAPX_08)
}
