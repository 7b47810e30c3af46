//! Each stated sizing figure of one stack (Format 4.24).

use serde::Serialize;
use uwmd_calc::capital_stack::{CapitalStack, Ratio, SizingError, Tranche};
use uwmd_parse::{Figure, Finding, Rule, Value};

use super::CapitalStackVerification;
use super::function::{FUNCTIONS, Function, Scope};
use super::inputs::Inputs;
use crate::claims::{NoFigure, Outcomes};
use crate::values::entries;

pub(super) const DISAGREES: Rule = Rule::error("CS-SIZING-DISAGREES", "Format 4.24")
    .checks(
        "Each sizing figure equals what the tranches give: coverage to 2 decimal places, and debt \
         yield, loan to cost, loan to value and weighted cost to 4.",
    )
    .why("These figures say how much can go wrong before a layer stops being paid.")
    .mend(
        "Correct the figure, to 2 decimal places for coverage and 4 for the rest, or the terms. \
         Amortizing debt is sized on its level payment.",
    );

pub(super) const UNEVALUABLE: Rule = Rule::warning("CS-SIZING-UNEVALUABLE", "Format 4.24")
    .checks("A deal states all that is needed to recompute each sizing figure of its stack.")
    .why("Coverage or leverage that cannot be recomputed is only the sponsor's say-so.")
    .mend("State what the message names, or take the figure out of `sizing`.");

const OUTCOMES: Outcomes =
    Outcomes { disagrees: DISAGREES, refused: DISAGREES, unevaluable: UNEVALUABLE };

/// How many tranches a finding shows.
const SHOWN: usize = 6;

/// A stated figure beside its recomputation, which is unrounded.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub(super) struct Comparison {
    id: String,
    r#fn: &'static str,
    stated: Figure,
    recomputed: Option<Figure>,
    agrees: bool,
}

/// A recomputed figure, and what it was made from.
struct Recomputed<'a> {
    ratio: Ratio,
    outside: Option<Value<'a>>,
    /// Indexes of the first few tranches that it selects.
    tranches: Vec<usize>,
}

/// One stack, read once, with the figures from outside it.
pub(super) struct Sizer<'i, 'a> {
    payload: Value<'a>,
    inputs: &'i Inputs<'a>,
    stack: Result<CapitalStack, SizingError>,
    rows: Vec<Value<'a>>,
    /// The position and index of the most senior tranches.
    senior: Vec<(u64, usize)>,
}

impl<'i, 'a> Sizer<'i, 'a> {
    pub(super) fn new(payload: Value<'a>, inputs: &'i Inputs<'a>) -> Self {
        let stack = CapitalStack::read(payload);
        let rows = entries(payload, "tranches").collect();
        let tranches = stack.iter().flat_map(CapitalStack::tranches);
        let mut senior: Vec<_> = tranches.map(Tranche::position).zip(0..).collect();
        senior.sort_unstable();
        senior.truncate(SHOWN);
        Self { payload, inputs, stack, rows, senior }
    }

    pub(super) fn verify(&self) -> CapitalStackVerification {
        let mut result = CapitalStackVerification::default();
        match self.payload.stated("sizing") {
            Some(entries) if !entries.is_array() => {
                result.findings.push(OUTCOMES.open(entries, "`sizing`", "it is not a list"));
            }
            entries => {
                for entry in entries.into_iter().flat_map(Value::items) {
                    let (finding, comparison) = self.judge(entry);
                    result.findings.extend(finding);
                    result.sizing.extend(comparison);
                }
            }
        }
        result
    }

    /// The finding on a stack without a list of tranches, for which validation has no code.
    pub(super) fn no_tranches(&self) -> Option<Finding> {
        let finding = || OUTCOMES.open(self.payload, "the stack", "it has no list of `tranches`");
        self.rows.is_empty().then(|| finding().with_remedy("List each layer under `tranches`."))
    }

    fn judge(&self, entry: Value<'a>) -> (Option<Finding>, Option<Comparison>) {
        let id = entry.str_at("id");
        let name = format!("`{}`", id.map_or_else(|| entry.path(), str::to_owned));
        let function = FUNCTIONS.iter().find(|known| entry.str_at("fn") == Some(known.id));
        let (Some(function), Some(claim)) = (function, entry.get("value")) else {
            return (
                Some(OUTCOMES.open(entry, &name, "it needs a known `fn` and a `value`")),
                None,
            );
        };
        let recomputed = self.recompute(function, entry);
        let figure = recomputed.as_ref().map(|from| from.ratio.value());
        let working = || recomputed.iter().map(|from| function.working(from.ratio)).collect();
        let outcome = figure.map_err(|cause| NoFigure::Undefined(cause.clone()));
        let finding = OUTCOMES.judge(claim, &name, function.places, outcome, working);
        let finding = finding.map(|finding| match &recomputed {
            Ok(from) => self.show_inputs(finding, function, from),
            Err(_) => finding,
        });
        let comparison = id.zip(claim.as_f64()).map(|(id, stated)| Comparison {
            id: id.to_owned(),
            r#fn: function.id,
            stated: Figure(stated),
            recomputed: figure.ok().filter(|figure| figure.is_finite()).map(Figure),
            agrees: finding.is_none(),
        });
        (finding, comparison)
    }

    fn recompute(&self, function: &Function, entry: Value<'a>) -> Result<Recomputed<'a>, String> {
        let stack = self.stack.as_ref().map_err(SizingError::to_string)?;
        let needs = |selector| format!("`{}` needs {selector}", function.id);
        let down_to = |last| self.senior.iter().filter(|t| t.0 <= last).map(|t| t.1).collect();
        let (ratio, outside, tranches) = match function.scope {
            Scope::OneTranche => {
                let id = entry.str_at("over").ok_or_else(|| needs("a tranche's id in `over`"))?;
                let (noi, stated) = self.inputs.noi.clone()?;
                (stack.coverage(noi, id), Some(stated), stack.index_of(id).into_iter().collect())
            }
            Scope::Through(outside, size) => {
                let last =
                    entry.number_at("through").ok_or_else(|| needs("a position in `through`"))?;
                let (figure, stated) = outside(self.inputs).clone()?;
                (size(stack, figure, last as u64), Some(stated), down_to(last as u64))
            }
            Scope::WholeStack
                if entry.str_at("over") == Some("*") && entry.get("through").is_none() =>
            {
                (stack.weighted_cost(), None, down_to(u64::MAX))
            }
            Scope::WholeStack => return Err(needs("`over` to be `*`, and no `through`")),
        };
        Ok(Recomputed { ratio: ratio.map_err(|error| error.to_string())?, outside, tranches })
    }

    fn show_inputs(&self, finding: Finding, function: &Function, from: &Recomputed<'a>) -> Finding {
        let tranches = self.stack.as_ref().map_or(&[][..], CapitalStack::tranches);
        let rows = from.tranches.iter().filter_map(|&i| tranches.get(i).zip(self.rows.get(i)));
        let terms = rows.flat_map(|(tranche, &row)| (0..).zip(function.terms_of(tranche, row)));
        let mut terms: Vec<(usize, _)> = terms.collect();
        // A short report shows only the first few places, so each tranche's main term goes first.
        terms.sort_by_key(|term| term.0);
        let outside = from.outside.map(|input| (input, "read from here".to_owned()));
        let places = outside.into_iter().chain(terms.into_iter().map(|term| term.1));
        places.fold(finding, |f, (input, label)| f.with_related(input.location(), label))
    }
}
