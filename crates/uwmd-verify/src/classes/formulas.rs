//! The period selectors in a deal's own formulas (Protocol VIII.2a).

use std::collections::HashMap;

use uwmd_calc::expr::Expression;
use uwmd_parse::period::{PeriodKind, Series};
use uwmd_parse::{Document, Finding, Preference, Rule, Value};

pub(super) const PS_03: Rule = Rule::warning("PS-03", "Protocol VIII.2a")
    .checks(
        "A custom calculation or scenario asks a series for the kind of period that it has: a \
         year of the hold, a quarter, a month or a day.",
    )
    .why("Periods are never converted, so the formula finds no row and quietly gives nothing.")
    .mend("Write the period after `@` the way the rows of that series do.");

pub(super) fn check(deal: &Document, findings: &mut Vec<Finding>) {
    let blocks = ["custom_calculations", "custom_scenarios"].map(|id| deal.current(id));
    let mut formulas = Vec::new();
    for block in blocks.into_iter().flatten() {
        gather(block.content(), &mut formulas);
    }
    let mut kinds = HashMap::new();
    for formula in formulas {
        let kind_of = |series| *kinds.entry(series).or_insert_with(|| kind(deal, series));
        mismatches(formula, kind_of, findings);
    }
}

/// Every `formula` and `base_formula` outside the annotations.
fn gather<'a>(value: Value<'a>, formulas: &mut Vec<Value<'a>>) {
    for child in value.children() {
        match child.key() {
            Some("_meta" | "_notes") => {}
            Some("formula" | "base_formula") => formulas.push(child),
            _ => gather(child, formulas),
        }
    }
}

/// The kind of period in the block that a formula would read; `None` if that is a guess.
fn kind(deal: &Document, series: Series) -> Option<PeriodKind> {
    let selected = deal.section(series.section()).and_then(|s| s.select(Preference::NONE).ok());
    series.kind(selected.map(|selected| selected.block))
}

/// PS-03: each selector is of its series' kind. A formula that does not parse has no selectors.
fn mismatches(
    formula: Value<'_>,
    mut kind_of: impl FnMut(Series) -> Option<PeriodKind>,
    findings: &mut Vec<Finding>,
) {
    let Some(Ok(expression)) = formula.as_str().map(Expression::parse) else { return };
    for reference in expression.references() {
        let Ok(Some((series, period))) = reference.period() else { continue };
        if let Some(kind) = kind_of(series).filter(|kind| *kind != period.kind()) {
            let wanted = match kind {
                PeriodKind::Year => "a year of the hold, such as `Y3`".to_owned(),
                other => other.to_string(),
            };
            let message = format!("`{reference}` can find no row: after `@` it needs {wanted}");
            findings.push(PS_03.finding(message).at(formula));
        }
    }
}
