//! The members and ranges of a lease-up schedule (Format 4.25).

use uwmd_parse::{Block, Document, Finding, Rule, Value};

use super::lease_up::Cadence;
use super::written_out;
use crate::admit::Expect::{Fraction, NonNegative, Number};
use crate::admit::{Admit, Expect};

pub(super) const RULES: &[Rule] = &[PAYLOAD];

const PAYLOAD: Rule = Rule::error("LU-05", "Format 4.25")
    .checks(
        "A lease-up names its model, has only the standard's members, and keeps areas and rents \
         at zero or more and rates from 0 to 1.",
    )
    .why("A misspelt member is never checked, and a rate of 4 for 0.04 is off a hundredfold.")
    .mend("Use the member names of the standard, plain numbers, and fractions for rates.");

/// The figures of an object, in the order in which they are reported.
type Figures = &'static [(&'static str, Expect)];

const ASSUMPTIONS: Figures = &[
    ("monthly_turnover_rate", Fraction),
    ("market_rent_psf_at_stabilization", NonNegative),
    ("vacancy_during_lease_up", Fraction),
    ("concession_months_per_lease", NonNegative),
    ("tenant_improvement_psf", NonNegative),
    ("leasing_commission_rate", Fraction),
];

const ROW: Figures = &[
    ("occupied_sf", NonNegative),
    ("leased_sf", NonNegative),
    ("in_place_rent_psf", NonNegative),
    ("market_rent_psf", NonNegative),
    ("vacancy_rate", Fraction),
    ("rent_revenue", Number),
    ("concessions", Number),
    ("ti_lc_capex", Number),
    ("net_cash_flow", Number),
];

const SUMMARY: Figures = &[
    ("occupied_sf", NonNegative),
    ("occupancy_rate", Fraction),
    ("annualized_egi", Number),
    ("annualized_noi", Number),
];

const MEMBERS: &[&str] = &[
    "model_type",
    "period_granularity",
    "stabilization_target",
    "assumptions",
    "schedule",
    "stabilized_summary",
    "_meta",
    "_notes",
    "_overrides",
    "_role",
];

/// The LU-05 part of the payload pass (Protocol III.6a).
pub(crate) fn admit_lease_up(deal: &Document, findings: &mut Vec<Finding>) {
    for block in written_out(deal, "lease_up_schedule", "schedule") {
        findings.extend(model_findings(block));
        let (payload, mut admit) = (block.content(), Admit::new(PAYLOAD, findings));
        let target = Cadence::of(payload).map_or(Expect::Text, Cadence::grammar);
        admit.nullable(payload, "stabilization_target", target);
        let assumptions = admit.nullable(payload, "assumptions", Expect::Object);
        figures(assumptions, &[], ASSUMPTIONS, &mut admit);
        // A row that is no object has no period, which is LU-01's to report.
        let rows = payload.get("schedule").into_iter().flat_map(Value::items);
        figures(rows.filter(|row| row.is_object()), &["period"], ROW, &mut admit);
        let summary = admit.nullable(payload, "stabilized_summary", Expect::Object);
        figures(summary, &[], SUMMARY, &mut admit);
        admit.closed(payload, MEMBERS);
    }
}

/// The `LU-05` finding of a `lease_up_schedule` block without a valid `model_type`; else nothing.
pub fn model_findings(block: Block<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    let models = Expect::OneOf(&["natural_turnover", "absorption_curve"]);
    Admit::new(PAYLOAD, &mut findings).required(block.content(), "model_type", models);
    findings
}

/// Admits objects that hold `figures`, each optional, and otherwise only `others`.
fn figures<'a>(
    objects: impl IntoIterator<Item = Value<'a>>,
    others: &[&str],
    figures: Figures,
    admit: &mut Admit<'_>,
) {
    let known: Vec<_> = others.iter().copied().chain(figures.iter().map(|f| f.0)).collect();
    for object in objects {
        for &(name, expect) in figures {
            admit.nullable(object, name, expect);
        }
        admit.closed(object, &known);
    }
}
