//! Period series (Protocol VIII.2a).

use std::collections::HashMap;

use uwmd_parse::period::{Malformed, Row, Series};
use uwmd_parse::{Block, Document, Finding, Rule};

pub(crate) const RULES: &[Rule] = &[PS_01, PS_02];

const PS_01: Rule = Rule::warning("PS-01", "Protocol VIII.2a")
    .checks(
        "Each row of the DCF years, the NOI projections, a lease-up schedule, a dated cash flow \
         or a waterfall's schedule says which period it is for.",
    )
    .why(
        "Formulas pick a row by its period, never by its position. One row without a period \
         stops every formula that reads the series.",
    )
    .mend("State the row's period from the source. Do not number rows just to clear this.");

const PS_02: Rule = Rule::error("PS-02", "Protocol VIII.2a")
    .checks(
        "No two rows of a series are for the same period. Only the payments of a dated cash flow \
         may share a day.",
    )
    .why("With two rows for one year, nobody can tell which figure was underwritten.")
    .mend("Correct the period of one row, or remove the row that is a copy.");

pub(crate) fn check(deal: &Document, findings: &mut Vec<Finding>) {
    for &series in Series::ALL {
        for block in deal.current(series.section()) {
            check_series(series, block, findings);
        }
    }
}

fn check_series(series: Series, block: Block<'_>, findings: &mut Vec<Finding>) {
    let mut firsts = HashMap::new();
    for row in series.rows(block) {
        match row {
            Err(fault) => findings.push(malformed(&fault)),
            Ok(_) if series.allows_repeats() => {}
            Ok(row) => {
                let first = *firsts.entry(row.period).or_insert(row);
                if first.value.span() != row.value.span() {
                    findings.push(repeated(series, first, row));
                }
            }
        }
    }
}

/// PS-01: a series has its shape, and each row a period.
fn malformed(fault: &Malformed<'_>) -> Finding {
    let finding = PS_01.finding(fault.to_string());
    match fault.member {
        Some(member) => finding.at_member(fault.value, member),
        None => finding.at(fault.value),
    }
}

/// PS-02: no period comes twice.
fn repeated(series: Series, first: Row<'_>, again: Row<'_>) -> Finding {
    let message = format!("`{}` already has a row for {}", series.field(), again.period);
    PS_02.finding(message).at(again.label).with_related(first.label.location(), "the first row")
}
