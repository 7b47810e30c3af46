//! Dated cash-flow series (Format 4.26).

use uwmd_parse::{Block, Date, Document, Finding, Rule, Value};

use super::findings_of;
use crate::admit::{Admit, Expect};

pub(super) const SECTION: &str = "cash_flow_series";

pub(super) const RULES: &[Rule] = &[ROW_GRAMMAR, ORDER, SIGN_CHANGE];

const DAY_COUNTS: &[&str] = &["actual/365f", "actual/360", "30/360us"];
const KINDS: &[&str] =
    &["acquisition", "operating", "capex", "debt_service", "refinance", "disposition", "other"];

/// The current `cash_flow_series` block that a `cash_flow_ref` names (Format 4.27). A block
/// without a variant answers to `default` and to nothing else.
pub fn referenced_series<'a>(deal: &'a Document, variant: &str) -> Option<Block<'a>> {
    deal.section(SECTION)?.variant(variant)
}

/// Every finding on one `cash_flow_series` block: CF-01, CF-02 and CF-03.
pub fn series_findings(series: Block<'_>) -> Vec<Finding> {
    let mut findings = row_findings(series);
    findings.extend(sign_change(series.content()));
    findings
}

/// The findings on a series' rows and day count, whatever metrics it states: CF-01 and CF-02.
pub fn row_findings(series: Block<'_>) -> Vec<Finding> {
    let content = series.content();
    findings_of(ROW_GRAMMAR, |admit| {
        admit.nullable(content, "day_count", Expect::OneOf(DAY_COUNTS));
        let rows = admit.under(ORDER).required(content, "series", Expect::NonEmptyList);
        let mut previous = None;
        for row in rows.into_iter().flat_map(Value::items) {
            if let Some(date) = row_grammar(row, admit) {
                previous.replace(date).into_iter().for_each(|before| order(before, date, admit));
            }
        }
    })
}

/// As [`row_findings`], and CF-01 for a row with an unknown member or a label that is not text.
/// Validation lets those pass; a binding to a row does not (Protocol V.12.1 and VIII.12).
pub fn closed_series_findings(series: Block<'_>) -> Vec<Finding> {
    let rows = series.content().get("series").into_iter().flat_map(Value::items);
    let mut findings = row_findings(series);
    let mut admit = Admit::new(ROW_GRAMMAR, &mut findings);
    for row in rows {
        admit.nullable(row, "label", Expect::Text);
        admit.closed(row, &["date", "amount", "kind", "label"]);
    }
    findings
}

const ROW_GRAMMAR: Rule = Rule::error("CF-01", "Format 4.26")
    .checks(
        "Each cash flow has a real calendar date and a numeric amount, and any `day_count` or \
         `kind` is one that the standard lists.",
    )
    .why("Returns depend on when each amount moves; a flow that cannot be dated cannot be priced.")
    .mend(
        "Write the date as YYYY-MM-DD and the amount as a plain number, and use a listed day \
         count and kind.",
    );

/// Format 4.26, row grammar. Gives the row's date if it is real.
fn row_grammar<'a>(row: Value<'a>, admit: &mut Admit<'_>) -> Option<Value<'a>> {
    admit.value(row, Expect::Object)?;
    let date = admit.required(row, "date", Expect::Date);
    admit.required(row, "amount", Expect::Number);
    admit.nullable(row, "kind", Expect::OneOf(KINDS));
    date
}

const ORDER: Rule = Rule::error("CF-02", "Format 4.26")
    .checks("A series has at least one flow, and its dates never go backwards.")
    .why("Everything is discounted to the first row, so a misplaced row shifts every return.")
    .mend("List the flows from earliest to latest. Flows on one day stay separate rows.");

/// Format 4.26, ordering.
fn order(before: Value<'_>, date: Value<'_>, admit: &mut Admit<'_>) {
    let day = |value: Value<'_>| value.as_str().and_then(Date::parse);
    if day(date) < day(before) {
        let finding = ORDER.finding(format!("the flow on {date} is listed after one on {before}"));
        admit.report(finding.at(date).with_related(before.location(), "the later date"));
    }
}

const SIGN_CHANGE: Rule = Rule::error("CF-03", "Format 4.26")
    .checks("A series that states an `xirr` has money going both out and in.")
    .why("With cash moving one way only there is no rate of return, whatever figure is quoted.")
    .mend("Enter outflows as negative amounts, add the missing flows, or remove `xirr`.");

/// Format 4.26, a stated `xirr`.
fn sign_change(content: Value<'_>) -> Option<Finding> {
    let xirr = content.stated("stated_metrics.xirr")?;
    let missing = match Directions::of(content) {
        Directions { outflow: true, inflow: true } => return None,
        Directions { outflow: true, .. } => "positive",
        Directions { .. } => "negative",
    };
    let message = format!("an XIRR of {xirr} is stated, but no amount in the series is {missing}");
    Some(SIGN_CHANGE.finding(message).at(xirr))
}

/// Which ways the cash of a series moves.
#[derive(Clone, Copy)]
pub(super) struct Directions {
    pub(super) outflow: bool,
    pub(super) inflow: bool,
}

impl Directions {
    pub(super) fn of(content: Value<'_>) -> Self {
        let rows = content.get("series").into_iter().flat_map(Value::items);
        let mut amounts = rows.filter_map(|row| row.get("amount")?.as_f64());
        let outflow = amounts.clone().any(|amount| amount < 0.0);
        Self { outflow, inflow: amounts.any(|amount| amount > 0.0) }
    }
}
