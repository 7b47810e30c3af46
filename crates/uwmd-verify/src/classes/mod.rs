//! The validation rules that need the expression language: those of the built-in classes (Format,
//! "Class verification rules"), and PS-03.

mod assertion;
mod data_center;
mod formulas;
mod hospitality;
mod manufactured_housing;

use std::collections::BTreeMap;

use uwmd_calc::expr::{Bound, Context, Expression, Input, Scalar};
use uwmd_calc::{CalcError, metrics};
use uwmd_parse::{AssetClass, Block, Document, Finding, Rule};

use assertion::Assertion;
use {data_center as dc, hospitality as hosp, manufactured_housing as mh};

#[rustfmt::skip]
pub(crate) const RULES: &[Rule] = &[
    dc::DC_01.rule, dc::DC_02.rule, dc::DC_03.rule, dc::DC_04.rule,
    dc::DC_05.rule, dc::DC_06.rule, dc::DC_07.rule, dc::DC_08.rule,
    hosp::HOSP_01.rule, hosp::HOSP_02.rule, hosp::HOSP_03.rule, hosp::HOSP_04.rule,
    hosp::HOSP_05.rule,
    mh::MH_01.rule, mh::MH_02.rule, mh::MH_03.rule, mh::MH_04.rule,
    mh::MH_05.rule, mh::MH_06.rule, mh::MH_07.rule, mh::MH_08.rule,
    RULE_ERROR, CALC_ERROR, formulas::PS_03,
];

const REFERENCE: &str = "Format 4.35, class rules";

pub(crate) const RULE_ERROR: Rule = Rule::error("MOD-RULE-ERROR", REFERENCE)
    .checks("Each rule of the deal's class, or of a module, can be worked out from its fields.")
    .why("A rule that cannot run has not passed; it would hide the fault that it looks for.")
    .mend("Write the field as a number without quotes, or mark one variant as `primary`.");

pub(crate) const CALC_ERROR: Rule = Rule::error("MOD-CALC-ERROR", "Protocol III.6a")
    .checks(
        "The calculations of a module, a data centre or a manufactured-housing community can be \
         worked out, where their inputs are stated.",
    )
    .why("A size of zero or a number written as text leaves the deal without its unit figures.")
    .mend("Correct the input that the finding points at.");

/// What validation does for one class.
struct Class {
    /// The metrics that are evaluated first; the assertions can read them by id.
    metrics: &'static [&'static str],
    /// Whether a refusal among them is a finding.
    reports_refusals: bool,
    assertions: &'static [Assertion],
}

fn class_of(deal: &Document) -> Option<(AssetClass, Class)> {
    match deal.asset_class()? {
        id @ AssetClass::DataCenter => Some((id, data_center::CLASS)),
        id @ AssetClass::Hospitality => Some((id, hospitality::CLASS)),
        id @ AssetClass::ManufacturedHousing => Some((id, manufactured_housing::CLASS)),
        _ => None,
    }
}

/// Each variant that the class's rules leave unread, with the errors that they find there.
pub(crate) fn unselected_findings(deal: &Document) -> Vec<(Block<'_>, Vec<Finding>)> {
    let context = Context::new(deal);
    let assertions = class_of(deal).into_iter().flat_map(|(_, class)| class.assertions);
    let mut blocks = BTreeMap::new();
    for (block, finding) in assertions.flat_map(|rule| rule.check_unselected(deal, &context)) {
        blocks.entry(block.ordinal()).or_insert((block, Vec::new())).1.extend(finding);
    }
    blocks.into_values().collect()
}

pub(crate) fn check(deal: &Document, findings: &mut Vec<Finding>) {
    formulas::check(deal, findings);
    let Some((id, class)) = class_of(deal) else { return };
    let mut context = Context::new(deal);
    for metric in metrics::of(id).filter(|metric| class.metrics.contains(&metric.id())) {
        let subject = format!("the {}", metric.label());
        match evaluate(metric.expression(), &context, CALC_ERROR, &subject, |_, value| value) {
            Ok(value) => context.set_result(metric.id(), value.quantized(metric.round_to())),
            Err(finding) if class.reports_refusals => findings.push(finding),
            Err(_) => {}
        }
    }
    findings.extend(class.assertions.iter().filter_map(|rule| rule.check(deal, &context)));
}

/// Gives `then` the value of `expression`. A refusal becomes a finding of `rule`, at the input at
/// fault.
pub(crate) fn evaluate<T>(
    expression: Result<Expression, CalcError>,
    context: &Context<'_>,
    rule: Rule,
    subject: &str,
    then: impl FnOnce(&Bound<'_>, Scalar) -> T,
) -> Result<T, Finding> {
    let refusal = |error: CalcError, inputs: &[Input<'_>]| {
        let finding = rule.finding(format!("{subject} cannot be worked out: {}", error.message()));
        let mut values = inputs.iter().filter_map(Input::value);
        let at_fault = values.find(|value| error.location() == Some(&value.location()));
        match at_fault {
            Some(value) => finding.at(value),
            None => error.location().cloned().into_iter().fold(finding, Finding::with_location),
        }
    };
    let expression = expression.map_err(|error| refusal(error, &[]))?;
    let bound = expression.bind(context);
    let value = bound.evaluate().map_err(|error| refusal(error, bound.inputs()))?;
    Ok(then(&bound, value))
}
