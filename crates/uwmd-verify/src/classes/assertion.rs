//! A rule that is an expression.

use uwmd_calc::expr::{Bound, Context, Expression, Input, Scalar};
use uwmd_calc::metrics;
use uwmd_parse::{Block, Document, Finding, Rule, Severity};

use super::{RULE_ERROR, evaluate};

/// A rule that fires when its expression is false. `null`, from an absent input, passes.
pub(super) struct Assertion {
    pub(super) rule: Rule,
    pub(super) holds: &'static str,
    /// The section and field that a finding points at.
    pub(super) at: (&'static str, &'static str),
    /// `{name}` stands for the input whose path, or its last step, is `name`.
    pub(super) message: &'static str,
    pub(super) form: Form,
}

/// How the standard gives a rule.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    /// As this expression, so that a refusal is MOD-RULE-ERROR.
    Expression,
    /// In words, as a comparison of stated numbers; with anything else there it does not apply.
    Comparison,
    /// In words, as a demand that this metric has a value. A finding names its missing inputs.
    Computable(&'static str),
}

impl Assertion {
    pub(super) fn check(&self, deal: &Document, context: &Context<'_>) -> Option<Finding> {
        if self.block(deal).is_some_and(|block| self.awaits_parts(block)) {
            return None;
        }
        let subject = format!("rule {}", self.rule.code());
        let breach = |bound: &Bound<'_>, value| {
            (value == Scalar::Bool(false))
                .then(|| self.finding(deal, context, bound, self.block(deal)))
        };
        let outcome =
            evaluate(Expression::parse(self.holds), context, RULE_ERROR, &subject, breach);
        outcome.unwrap_or_else(|refusal| (self.form == Form::Expression).then_some(refusal))
    }

    /// Whether the rule's field is left to parts that were not read (Composition 3.6).
    fn awaits_parts(&self, block: Block<'_>) -> bool {
        block.is_external() && block.content().at(self.at.1).is_none()
    }

    /// The block that the rule reads for its section.
    fn block<'a>(&self, deal: &'a Document) -> Option<Block<'a>> {
        deal.section(self.at.0)?.select_input(None, None).ok()
    }

    /// The outcome on each variant that [`check`](Self::check) leaves unread, for a rule that says
    /// what is impossible within one block. A value of the wrong type there is CLS-04's.
    pub(super) fn check_unselected<'a>(
        &self,
        deal: &'a Document,
        context: &Context<'_>,
    ) -> Vec<(Block<'a>, Option<Finding>)> {
        let applies = self.form == Form::Expression && self.rule.severity() == Severity::Error;
        let read = self.block(deal);
        let is_unread = |&block: &_| applies && Some(block) != read && !self.awaits_parts(block);
        let mut unread = deal.current(self.at.0).filter(is_unread).peekable();
        let Some(Ok(expression)) = unread.peek().map(|_| Expression::parse(self.holds)) else {
            return Vec::new();
        };
        let bound = expression.bind(context);
        let outcome = |block| {
            let bound = bound.within(block);
            let fires = matches!(bound.evaluate(), Ok(Scalar::Bool(false)));
            (block, fires.then(|| self.finding(deal, context, &bound, Some(block))))
        };
        unread.map(outcome).collect()
    }

    fn finding(
        &self,
        deal: &Document,
        context: &Context<'_>,
        bound: &Bound<'_>,
        block: Option<Block<'_>>,
    ) -> Finding {
        let mut message = fill(self.message, bound.inputs());
        if let Form::Computable(id) = self.form {
            message.extend(lack(deal, context, id).map(|cause| format!(": {cause}")));
        }
        let (section, field) = self.at;
        let finding = self.rule.finding(message);
        let finding = match block {
            Some(block) => finding.at_member(block.content(), field),
            None => finding.with_section(section).with_field(field),
        };
        let place = finding.location().cloned();
        let stated = bound.inputs().iter().filter_map(|input| Some((input, input.value()?)));
        let others =
            stated.filter(|(_, value)| value.as_f64().is_some() && Some(value.location()) != place);
        others.fold(finding, |finding, (input, value)| {
            finding.with_related(value.location(), input.reference().to_string())
        })
    }
}

/// Why the metric `id` has no value.
fn lack(deal: &Document, context: &Context<'_>, id: &str) -> Option<String> {
    let expression = metrics::find(deal.asset_class()?, id)?.expression().ok()?;
    Some(crate::metrics::why_no_value(&expression.bind(context)))
}

fn fill(template: &str, inputs: &[Input<'_>]) -> String {
    let shown = |name: &str| {
        let is_named = |path: String| path == name || path.rsplit('.').next() == Some(name);
        let input = inputs.iter().find(|input| is_named(input.reference().to_string()));
        match input.and_then(Input::scalar) {
            Some(Scalar::Null) => "not stated".to_owned(),
            Some(scalar) => scalar.to_string(),
            None => "no number".to_owned(),
        }
    };
    let pieces = template.split('{').map(|piece| match piece.split_once('}') {
        Some((name, rest)) => shown(name) + rest,
        None => piece.to_owned(),
    });
    pieces.collect()
}
