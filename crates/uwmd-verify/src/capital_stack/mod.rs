//! Capital-stack sizing, stated against recomputed (Format 4.24).
//!
//! ````
//! use uwmd_parse::{Document, Verdict};
//!
//! let deal = Document::parse(
//!     r#"---
//! uw_version: "3.0"
//! ---
//! ```json uw:section=noi_model
//! { "net_operating_income": 900000 }
//! ```
//! ```json uw:section=capital_stack
//! { "tranches": [{ "id": "a", "class": "senior_debt", "position": 1, "amount": 1e7, "rate": 0.06 }],
//!   "sizing": [{ "id": "dscr", "fn": "coverage", "over": "a", "value": 1.65 }] }
//! ```
//! "#,
//! )?;
//! let report = uwmd_verify::capital_stack::verify(&deal, None)?;
//! assert_eq!(report.verdict(), Some(Verdict::Failed));
//! let dscr = &report.verification().ok_or("no stack")?.findings()[0];
//! assert_eq!(dscr.mismatch().map(|figures| figures.recomputed()), Some(1.5));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ````

mod authorship;
mod function;
mod inputs;
mod sizing;
mod terms;

use serde::{Serialize, Serializer};
use uwmd_calc::CalcErrorKind;
use uwmd_meta::stack::component_stacks;
use uwmd_parse::{Document, Finding, Rule, Value, Verdict};

use self::inputs::{Inputs, Scenarios};
use self::sizing::{Comparison, Sizer};
use crate::claims::{self, Issue, Verification};
use crate::protocol::{ProtocolError, SectionReport};
use crate::{Check, Options};

const SECTION: &str = "capital_stack";

pub(crate) const RULES: &[Rule] =
    &[sizing::DISAGREES, sizing::UNEVALUABLE, authorship::NOT_BY_HAND];

/// Verifies the stack called `variant`, or else the one that the standard's order selects.
///
/// # Errors
/// `CALC-RESOLVE-002` if there is no such variant, or none is named and the order selects none.
pub fn verify(
    deal: &Document,
    variant: Option<&str>,
) -> Result<SectionReport<CapitalStackVerification>, ProtocolError> {
    SectionReport::of(deal, SECTION, variant, CalcErrorKind::Selection.code(), |block| {
        let verification = Sizer::new(block.content(), &Inputs::of_deal(deal)).verify();
        Some((verification.verdict(), verification))
    })
}

/// One check for each stack that states sizing, the components' included.
pub(crate) fn check(deal: &Document, _options: &Options, checks: &mut Vec<Check>) {
    if let Some(section) = deal.section(SECTION) {
        let scenarios = Scenarios::of(deal);
        for block in section.blocks() {
            let name = claims::check_name("capital stack", block);
            checks.extend(check_stack(name, block.content(), &scenarios.inputs(block)));
        }
    }
    for block in deal.current("components") {
        for (stack, part) in
            component_stacks(block).into_iter().filter_map(|s| Some((s, s.parent()?)))
        {
            let name = claims::check_name(&format!("{} capital stack", part.path()), block);
            checks.extend(check_stack(name, stack, &Inputs::of_component(part)));
        }
    }
    checks.extend(authorship::check(deal));
}

fn check_stack(name: String, stack: Value<'_>, inputs: &Inputs<'_>) -> Option<Check> {
    let sizer = Sizer::new(stack, inputs);
    let (figures, mut findings) = match stack.stated("sizing").map(|all| all.items().count()) {
        Some(figures @ 1..) => (figures, sizer.verify().findings),
        _ => (0, sizer.verify().findings.into_iter().chain(sizer.no_tranches()).collect()),
    };
    findings.extend(terms::unread(stack));
    (figures + findings.len() > 0).then(|| claims::summary(name, figures, findings))
}

/// The result for one stack. It serializes as the protocol's `CapitalStackVerification`.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct CapitalStackVerification {
    findings: Vec<Finding>,
    sizing: Vec<Comparison>,
}

impl CapitalStackVerification {
    /// Failed if a figure is wrong, else unverifiable if one could not be recomputed.
    pub fn verdict(&self) -> Verdict {
        claims::verdict(&self.findings)
    }

    /// An error for each wrong figure, and a warning for each that could not be recomputed.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }
}

impl Serialize for CapitalStackVerification {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct WithSizing<'a> {
            #[serde(flatten)]
            result: Verification<'a>,
            sizing: &'a [Comparison],
        }
        let issues = self.findings.iter().map(Issue::from).collect();
        WithSizing {
            result: Verification { verdict: self.verdict(), issues },
            sizing: &self.sizing,
        }
        .serialize(serializer)
    }
}
