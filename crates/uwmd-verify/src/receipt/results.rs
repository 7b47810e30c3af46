//! A receipt's results against recomputed ones (Receipt 3.2 and 5.2).

use std::collections::{HashMap, HashSet};

use serde::Serialize;
use uwmd_calc::CalcError;
use uwmd_calc::expr::Scalar;
use uwmd_calc::metrics::Metric;
use uwmd_parse::{Document, Mismatch, Value};

use super::Receipt;
use super::pack::{self, Pack};
use super::rules::{COVERAGE, RESULT};
use super::verification::Issue;

const RESULTS: &str = "computation.results";

/// One calculation's reported output.
#[derive(Debug, Clone, Serialize)]
pub(super) struct Output {
    calc_id: &'static str,
    value: Scalar,
    unit: &'static str,
    pub(super) computed: bool,
}

impl Output {
    pub(super) fn of(metric: &'static Metric, deal: &Document) -> Result<Self, CalcError> {
        let value = metric.evaluate(deal)?;
        let computed = !matches!(value, Scalar::Null);
        Ok(Self { calc_id: metric.id(), value, unit: metric.unit(), computed })
    }

    /// Value, status and unit must all be equal; there is no tolerance.
    fn disagreement(&self, stated: Value<'_>) -> Option<Issue> {
        let id = self.calc_id;
        let (value, computed) = (stated.get("value")?, stated.get("computed")?);
        let ours = serde_json::to_value(&self.value).ok()?;
        let (member, message, actual) = if !is_equal(value, &ours) {
            let message = match (value.is_null(), self.computed) {
                (true, _) => {
                    format!("the receipt has no value for {id}, but the deal gives {ours}")
                }
                (_, false) => {
                    format!("the receipt gives {id} as {value}, but the deal lacks its inputs")
                }
                _ => format!("the receipt gives {id} as {value}, but the deal gives {ours}"),
            };
            ("value", message, ours.to_string())
        } else if computed.as_bool() != Some(self.computed) {
            let message = format!("the receipt calls {id} computed, but the deal lacks its inputs");
            ("computed", message, self.computed.to_string())
        } else if stated.str_at("unit") != Some(self.unit) {
            let message = format!("the receipt does not give {id} in its unit, `{}`", self.unit);
            ("unit", message, self.unit.to_owned())
        } else {
            return None;
        };
        let figures = value.as_f64().zip(ours.as_f64()).filter(|_| member == "value");
        let finding = figures
            .into_iter()
            .fold(RESULT.finding(message).at_member(stated, member), |finding, (stated, ours)| {
                finding.with_mismatch(Mismatch::new(stated, ours))
            });
        let expected = stated.get(member).map_or("null", |v| v.as_str().unwrap_or(v.raw()));
        Some(Issue::new(finding).about(id).between(expected, actual))
    }
}

fn is_equal(stated: Value<'_>, ours: &serde_json::Value) -> bool {
    (stated.is_null(), stated.as_bool(), stated.as_f64(), stated.as_str())
        == (ours.is_null(), ours.as_bool(), ours.as_f64(), ours.as_str())
}

fn id_of(result: Value<'_>) -> &str {
    result.str_at("calc_id").unwrap_or_default()
}

/// Each stated result that has a definition, once, in the receipt's order.
///
/// # Errors
/// The first calculation that is refused.
pub(super) fn recompute(
    receipt: &Receipt,
    deal: &Document,
    pack: Option<Pack>,
) -> Result<Vec<Output>, Box<Issue>> {
    let mut seen = HashSet::new();
    let mut outputs = Vec::new();
    for stated in receipt.list(RESULTS).filter(|&stated| seen.insert(id_of(stated))) {
        let Some(metric) = pack::definition(deal, pack, id_of(stated)) else { continue };
        outputs.push(Output::of(metric, deal).map_err(|error| {
            let message =
                format!("{} cannot be computed from this deal: {}", metric.id(), error.message());
            let finding = error
                .location()
                .into_iter()
                .fold(RESULT.finding(message).at_member(stated, "calc_id"), |finding, place| {
                    finding.with_related(place.clone(), "the calculation stops here")
                });
            Issue::new(finding.with_remedy("Ask the sender how the result was computed."))
                .about(metric.id())
        })?);
    }
    Ok(outputs)
}

/// RCP-03, for each stated result that is not its recomputed one.
pub(super) fn disagreements(receipt: &Receipt, outputs: &[Output]) -> Vec<Issue> {
    let by_id: HashMap<_, _> = outputs.iter().map(|output| (output.calc_id, output)).collect();
    receipt
        .list(RESULTS)
        .filter_map(|stated| by_id.get(id_of(stated))?.disagreement(stated))
        .collect()
}

/// RCP-02, for each result that is too many and each that is missing.
pub(super) fn coverage(receipt: &Receipt, pack: Pack) -> Vec<Issue> {
    let declared = pack.outputs();
    let mut seen = HashSet::new();
    let mut issues = Vec::new();
    for stated in receipt.list(RESULTS) {
        let id = id_of(stated);
        let message = match (declared.contains(&id), seen.insert(id)) {
            (true, true) => continue,
            (true, false) => format!("the receipt lists {id} twice"),
            (false, _) => format!("the receipt lists {id}, which its pack does not compute"),
        };
        issues.push(Issue::new(COVERAGE.finding(message).at_member(stated, "calc_id")).about(id));
    }
    issues.extend(declared.into_iter().filter(|id| !seen.contains(id)).map(|id| {
        let message = format!("the receipt leaves out {id}, which its pack computes");
        Issue::new(COVERAGE.finding(message).at_member(receipt.root(), RESULTS)).about(id)
    }));
    issues
}
