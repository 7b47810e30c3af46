//! Stated figures held against recomputed ones: what the verifiers of sections share.

use serde::Serialize;
use uwmd_calc::CalcError;
use uwmd_parse::{
    Block, Code, Figure, Finding, Mismatch, Rule, Severity, Value, Verdict, quantize,
};

use crate::protocol::grade;
use crate::unread::UNREAD;
use crate::{Area, Check, count};

pub(crate) const CENTS: i32 = 2;

/// An amount to read: whole, or with both digits of its cents.
pub(crate) fn money(amount: f64) -> String {
    let amount = Figure(quantize(amount, CENTS));
    if amount.0.fract() == 0.0 { amount.to_string() } else { format!("{amount:.2}") }
}

/// The rules for the three ways in which a claim does not verify.
pub(crate) struct Outcomes {
    pub(crate) disagrees: Rule,
    pub(crate) refused: Rule,
    pub(crate) unevaluable: Rule,
}

/// Why a claim has no figure to be compared with.
pub(crate) enum NoFigure {
    /// The procedure refuses, so the claim is false.
    Refused(CalcError),
    /// The figure is not defined or an input is missing, so the claim is open.
    Undefined(String),
}

impl Outcomes {
    /// The finding, if any, on the stated figure `claim`, which a message calls `name`. Both
    /// sides are rounded to `places` and must then be equal (Protocol VIII.9.4).
    pub(crate) fn judge(
        &self,
        claim: Value<'_>,
        name: &str,
        places: i32,
        recomputed: Result<f64, NoFigure>,
        working: impl FnOnce() -> String,
    ) -> Option<Finding> {
        let open = |cause: &str| self.open(claim, name, cause);
        let refused = |cause: &str| {
            let message = format!("{name} is stated as {claim}, but none can be computed: {cause}");
            self.refused.finding(message).at(claim)
        };
        Some(match (claim.as_f64(), recomputed) {
            (None, _) => open(&format!("it is {claim}, not a number")),
            (_, Err(NoFigure::Undefined(cause))) => open(&cause),
            (_, Err(NoFigure::Refused(error))) => refused(error.message()),
            (_, Ok(figure)) if !figure.is_finite() => refused("it is too large to hold"),
            (Some(stated), Ok(figure)) => {
                let mismatch = mismatch(stated, figure, places)?.with_working(working());
                let (stated, figure) = (Figure(stated), Figure(mismatch.recomputed()));
                let message = format!("{name} is stated as {stated}, but works out at {figure}");
                self.disagrees.finding(message).at(claim).with_mismatch(mismatch)
            }
        })
    }

    /// The finding on a claim that cannot be checked.
    pub(crate) fn open(&self, claim: Value<'_>, name: &str, cause: &str) -> Finding {
        self.unevaluable.finding(format!("{name} cannot be checked: {cause}")).at(claim)
    }
}

/// The two figures, unless they are equal at `places`.
pub(crate) fn mismatch(stated: f64, recomputed: f64, places: i32) -> Option<Mismatch> {
    let recomputed = quantize(recomputed, places);
    (quantize(stated, places) != recomputed).then(|| Mismatch::new(stated, recomputed))
}

/// Adds an input of the recomputation to a finding, if the deal has it.
pub(crate) fn relate(finding: Finding, input: Option<Value<'_>>, label: &str) -> Finding {
    input.into_iter().fold(finding, |finding, input| finding.with_related(input.location(), label))
}

/// Adds the place that `fault` points at to the finding that it causes.
pub(crate) fn caused_by(finding: Finding, fault: &Finding) -> Finding {
    let label = format!("the fault ({})", fault.code());
    fault.location().into_iter().fold(finding, |f, place| f.with_related(place.clone(), &label))
}

/// An error is a false claim, and a warning an open one.
pub(crate) fn verdict<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> Verdict {
    let of = |finding: &Finding| match finding.severity() {
        Severity::Error => Verdict::Failed,
        _ => Verdict::Unverifiable,
    };
    findings.into_iter().map(of).collect()
}

/// The name of a check on one block, such as `waterfall (base)`.
pub(crate) fn check_name(subject: &str, block: Block<'_>) -> String {
    block.variant().map_or_else(|| subject.to_owned(), |variant| format!("{subject} ({variant})"))
}

/// The check of a block that states `figures` figures, of which `findings` fault one each.
pub(crate) fn summary(name: String, figures: usize, findings: Vec<Finding>) -> Check {
    let wrong = findings.iter().filter(|finding| finding.severity() == Severity::Error).count();
    let verdict = verdict(&findings);
    let detail = match verdict {
        Verdict::Verified => format!("{} recomputed", count(figures, "figure")),
        Verdict::Unverifiable if findings.iter().all(|f| f.code() == UNREAD.code()) => {
            "it states terms that the recomputation leaves out".to_owned()
        }
        Verdict::Unverifiable => "not every stated figure could be recomputed".to_owned(),
        Verdict::Failed => format!("{wrong} of {} wrong", count(figures, "figure")),
    };
    Check::new(Area::Standard, name, verdict, detail).with_findings(findings)
}

/// A section verifier's result as the protocol writes it.
#[derive(Serialize)]
pub(crate) struct Verification<'a> {
    pub(crate) verdict: Verdict,
    pub(crate) issues: Vec<Issue<'a>>,
}

/// A finding as a section verifier writes it. `expected` is the recomputed figure.
#[derive(Serialize)]
pub(crate) struct Issue<'a> {
    code: &'a Code,
    severity: &'static str,
    message: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) metric: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) field: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    expected: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    actual: Option<String>,
}

impl<'a> From<&'a Finding> for Issue<'a> {
    fn from(finding: &'a Finding) -> Self {
        Self {
            code: finding.code(),
            severity: grade(finding.severity() == Severity::Error),
            message: finding.message(),
            metric: None,
            field: None,
            expected: finding.mismatch().map(|figures| figures.recomputed().to_string()),
            actual: finding.mismatch().map(|figures| figures.stated().to_string()),
        }
    }
}
