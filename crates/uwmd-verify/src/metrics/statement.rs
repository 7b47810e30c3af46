//! One stated metric against its formula (Protocol VIII.5.1).

use serde::Serialize;
use uwmd_calc::expr::{Bound, Context, Input, Scalar};
use uwmd_calc::metrics::{self, Metric};
use uwmd_calc::{CalcError, CalcErrorKind};
use uwmd_parse::{
    AssetClass, Document, Figure, Finding, Location, Mismatch, Rule, Value, Verdict, quantize,
};

use super::homes::{self, Home};

pub(super) const DISAGREES: Rule = Rule::error("METRIC-01", "uwmd; Protocol II.2, VIII.5.1")
    .checks(
        "Each stated metric, such as a cap rate, DSCR or LTV, is what the standard's formula \
         gives from the deal's own figures, to the decimal places that it is written with.",
    )
    .why(
        "The loan is sized and priced on these. One that is stale or rounded up flatters the deal.",
    )
    .mend("Restate the metric, or correct the input that is wrong.");

pub(super) const UNVERIFIABLE: Rule = Rule::warning("METRIC-02", "uwmd; Protocol II.2")
    .checks("The deal holds every figure that is needed to recompute each metric that it states.")
    .why(
        "A metric without its inputs is only the author's word. Nothing is assumed in their place.",
    )
    .mend("State the inputs as numbers, or remove the metric.");

/// A number at an address that is bound to a metric, and whether it holds.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Statement {
    id: &'static str,
    path: String,
    stated: Figure,
    stated_decimals: u32,
    state: Verdict,
    computed: Option<Figure>,
    #[serde(skip_serializing_if = "Option::is_none")]
    comparison: Option<Figure>,
    #[serde(skip_serializing_if = "Option::is_none")]
    comparison_decimals: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'static str>,
    #[serde(skip)]
    finding: Option<Finding>,
    #[serde(skip)]
    pub(super) is_own_input: bool,
}

impl Statement {
    /// The metric's id.
    pub fn id(&self) -> &str {
        self.id
    }

    /// The address, such as `quick_metrics.dscr` or `valuation[base].cap_rate`.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The number that the deal states.
    pub fn stated(&self) -> f64 {
        self.stated.0
    }

    /// What the formula gives, at the precision of the comparison; `None` if it gives nothing.
    pub fn computed(&self) -> Option<f64> {
        self.computed.map(|figure| figure.0)
    }

    /// Whether the two agree.
    pub fn verdict(&self) -> Verdict {
        self.state
    }

    /// Whether the formula is just the stated field, as a size is, so that it cannot fail.
    pub fn is_own_input(&self) -> bool {
        self.is_own_input
    }

    /// What is wrong or missing, and where; `None` for a statement that is verified.
    pub fn finding(&self) -> Option<&Finding> {
        self.finding.as_ref()
    }

    /// A statement that has not been checked yet; `None` unless `home` holds a number.
    fn new(id: &'static str, home: Home<'_>) -> Option<Self> {
        Some(Self {
            id,
            stated: Figure(home.value.as_f64()?),
            stated_decimals: home.value.decimals()?,
            path: home.address(),
            state: Verdict::Unverifiable,
            computed: None,
            comparison: None,
            comparison_decimals: None,
            reason: None,
            finding: None,
            is_own_input: false,
        })
    }

    fn compared(self, metric: &Metric, value: Value<'_>, bound: &Bound<'_>) -> Self {
        let exact = match recompute(metric, bound) {
            Ok(exact) => exact,
            Err(obstacle) => return self.unverifiable(metric, value, obstacle),
        };
        let places = metric.comparison_places(self.stated_decimals);
        let computed = quantize(exact, places.into());
        let is_finer = self.stated_decimals > u32::from(places);
        let comparison =
            if is_finer { quantize(self.stated.0, places.into()) } else { self.stated.0 };
        let agrees = computed == comparison;
        Self {
            state: if agrees { Verdict::Verified } else { Verdict::Failed },
            computed: Some(Figure(computed)),
            comparison: Some(Figure(comparison)),
            comparison_decimals: Some(places),
            finding: (!agrees).then(|| self.disagreement(metric, value, bound, exact)),
            is_own_input: matches!(bound.inputs(), [only] if is_at(only, value)),
            ..self
        }
    }

    fn unverifiable(self, metric: &Metric, value: Value<'_>, obstacle: Obstacle) -> Self {
        let message = format!("the {} cannot be checked: {}", metric.label(), obstacle.cause);
        let mut finding = UNVERIFIABLE.finding(message).at(value);
        if let Some(location) = obstacle.location {
            finding = finding.with_related(location, "the input");
        }
        let finding = obstacle.remedy.into_iter().fold(finding, Finding::with_remedy);
        Self { reason: Some(obstacle.reason), finding: Some(finding), ..self }
    }

    fn disagreement(
        &self,
        metric: &Metric,
        value: Value<'_>,
        bound: &Bound<'_>,
        exact: f64,
    ) -> Finding {
        let places = metric.comparison_places(self.stated_decimals);
        let (label, stated, computed) =
            (metric.label(), self.stated.0, quantize(exact, places.into()));
        let (written, places) = (self.stated_decimals.min(12) as usize, usize::from(places));
        let message = format!(
            "the {label} is stated as {:.written$}, but its inputs give {:.places$}",
            self.stated,
            Figure(computed),
        );
        let explanation = bound.explain();
        let mismatch = Mismatch::new(stated, computed).with_working(explanation.working());
        let mut finding = DISAGREES.finding(message).at(value).with_mismatch(mismatch);
        for input in explanation.operands() {
            if let Some(operand) = input.value() {
                finding = finding.with_related(operand.location(), input.reference().to_string());
            }
        }
        if metric.unit() == "%" && quantize(exact * 100.0, written as i32) == stated {
            finding = finding.with_remedy("Write the rate as a fraction: 5.5% is 0.055.");
        }
        finding
    }
}

/// Every statement of a deal of `class`.
pub(super) fn all(deal: &Document, class: AssetClass) -> Vec<Statement> {
    let context = Context::new(deal);
    let of_metrics = metrics::of(class).flat_map(|metric| of_metric(deal, &context, metric));
    of_metrics
        .chain(class.primary_size().into_iter().flat_map(|size| of_size(deal, size)))
        .collect()
}

/// A statement in a variant is checked against that variant's own figures; for every other
/// section the standard's order selects the block.
fn of_metric(deal: &Document, context: &Context<'_>, metric: &Metric) -> Vec<Statement> {
    let stated = homes::of(deal, metric);
    let stated: Vec<_> =
        stated.filter_map(|h| Some((h, Statement::new(metric.id(), h)?))).collect();
    if stated.is_empty() {
        return Vec::new();
    }
    let expression = metric.expression();
    let bound = expression.as_ref().map(|expression| expression.bind(context));
    let check = |(home, statement): (Home<'_>, Statement)| match (&bound, home.variant) {
        (Ok(bound), Some(block)) => statement.compared(metric, home.value, &bound.within(block)),
        (Ok(bound), None) => statement.compared(metric, home.value, bound),
        (Err(error), _) => statement.unverifiable(metric, home.value, Obstacle::refusal(error)),
    };
    stated.into_iter().map(check).collect()
}

/// The standard lists the primary size as a statement whose formula is the field itself.
fn of_size<'a>(deal: &'a Document, size: &'static str) -> impl Iterator<Item = Statement> + 'a {
    let stated = homes::at(deal, "property", size).filter_map(move |h| Statement::new(size, h));
    stated.map(|statement| Statement {
        state: Verdict::Verified,
        computed: Some(statement.stated),
        comparison: Some(statement.stated),
        is_own_input: true,
        ..statement
    })
}

/// What keeps a statement from being checked.
struct Obstacle {
    /// As the standard's report spells it.
    reason: &'static str,
    cause: String,
    location: Option<Location>,
    /// Where there is a better one than to state the input.
    remedy: Option<&'static str>,
}

impl Obstacle {
    fn refusal(error: &CalcError) -> Self {
        let (cause, location) = (error.message().to_owned(), error.location().cloned());
        let is_choice = error.kind() == CalcErrorKind::Selection;
        let remedy = is_choice.then_some("Give the block to read the `_role` of `primary`.");
        Self { reason: error.code(), cause, location, remedy }
    }
}

/// The metric, not rounded.
fn recompute(metric: &Metric, bound: &Bound<'_>) -> Result<f64, Obstacle> {
    let size = metric.size_divisor().and_then(|path| {
        let input = bound.inputs().iter().find(|input| input.reference().to_string() == path)?;
        Some((path, input.value()?))
    });
    if let Some((path, size)) = size.filter(|size| size.1.as_f64().is_some_and(|n| n < 0.0)) {
        let (cause, location) = (format!("`{path}` is {size}, below zero"), Some(size.location()));
        return Err(Obstacle {
            reason: "negative_size_denominator",
            cause,
            location,
            remedy: None,
        });
    }
    let (reason, cause) = match bound.evaluate().map_err(|error| Obstacle::refusal(&error))? {
        Scalar::Number(exact) => return Ok(exact),
        Scalar::Null => ("missing_or_null_input", why_no_value(bound)),
        other => (CalcErrorKind::Type.code(), format!("its input is {other}, which is no number")),
    };
    let is_basis = |input: &Input<'_>| input.reference().to_string() == "debt_structure.ltv_basis";
    let remedy = bound.explain().missing().iter().any(is_basis).then_some(
        "Set the loan's `ltv_basis` to `purchase-price`, `underwritten-value` or \
         `total-project-cost`.",
    );
    Err(Obstacle { reason, cause, location: None, remedy })
}

/// Why a formula gives no number, such as "`valuation.purchase_price` is not stated".
pub(crate) fn why_no_value(bound: &Bound<'_>) -> String {
    if let Err(error) = bound.evaluate() {
        return error.message().to_owned();
    }
    let fault = |input: &Input<'_>| match input.value() {
        None => format!("`{}` is not stated", input.reference()),
        Some(value) if value.is_null() => format!("`{}` is null", input.reference()),
        Some(value) => format!("`{}` is {value}, which is not recognised", input.reference()),
    };
    bound.explain().missing().iter().map(fault).collect::<Vec<_>>().join(" and ")
}

fn is_at(input: &Input<'_>, value: Value<'_>) -> bool {
    input.value().is_some_and(|read| read.span() == value.span())
}
