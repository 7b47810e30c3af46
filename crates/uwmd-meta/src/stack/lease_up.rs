//! The time axis of a lease-up schedule (Format 4.25).

use uwmd_parse::period::{Period, PeriodKind};
use uwmd_parse::{Block, Document, Finding, Rule, Value};

use crate::admit::{Admit, Expect};

pub(super) const RULES: &[Rule] = &[GRAMMAR, CONTIGUITY, EXTENT, STARTING_POINT];

pub(super) fn check(deal: &Document, findings: &mut Vec<Finding>) {
    for block in super::written_out(deal, "lease_up_schedule", "schedule") {
        findings.extend(schedule_findings(block));
        findings.extend(starting_point(deal, block.content()));
    }
}

/// The structural faults of one `lease_up_schedule` block: `LU-01`, `LU-02` and `LU-03`. With
/// none, its rows are consecutive months or quarters, and there is at least one.
pub fn schedule_findings(block: Block<'_>) -> Vec<Finding> {
    let (payload, mut findings) = (block.content(), Vec::new());
    let mut admit = Admit::new(GRAMMAR, &mut findings);
    admit.required(payload, "period_granularity", Expect::OneOf(&["monthly", "quarterly"]));
    let rows = admit.under(EXTENT).required(payload, "schedule", Expect::NonEmptyList);
    let (Some(cadence), Some(rows)) = (Cadence::of(payload), rows) else { return findings };
    let periods: Vec<_> = rows
        .items()
        .map(|row| cadence.read(admit.required(row, "period", cadence.grammar())?))
        .collect();
    findings.extend(periods.windows(2).filter_map(|pair| contiguity(pair[0]?, pair[1]?)));
    let target = payload.get("stabilization_target").and_then(|target| cadence.read(target));
    findings.extend(target.and_then(|target| not_inverted(target, (*periods.first()?)?)));
    findings
}

const GRAMMAR: Rule = Rule::error("LU-01", "Format 4.25")
    .checks("A schedule is `monthly` or `quarterly`, and every row's `period` is written to match.")
    .why("Months mixed with quarters cannot be added up, and hide how long the lease-up takes.")
    .mend("Write every period as `2027-03` for `monthly`, or as `2027-Q1` for `quarterly`.");

/// Months or quarters, as a schedule declares.
#[derive(Clone, Copy)]
pub(super) struct Cadence(PeriodKind);

/// A period, and the value that states it.
type Stated<'a> = (Period, Value<'a>);

impl Cadence {
    pub(super) fn of(payload: Value<'_>) -> Option<Self> {
        PeriodKind::from_cadence(payload.str_at("period_granularity")?).map(Self)
    }

    fn read(self, value: Value<'_>) -> Option<Stated<'_>> {
        Period::parse(value.as_str()?).filter(|p| p.kind() == self.0).map(|period| (period, value))
    }

    pub(super) fn grammar(self) -> Expect {
        match self.0 {
            PeriodKind::Month => Expect::That("a month written YYYY-MM", |value| {
                Self(PeriodKind::Month).read(value).is_some()
            }),
            _ => Expect::That("a quarter written YYYY-Qn", |value| {
                Self(PeriodKind::Quarter).read(value).is_some()
            }),
        }
    }
}

const CONTIGUITY: Rule = Rule::error("LU-02", "Format 4.25")
    .checks("Each period of a schedule is the one right after the period before it.")
    .why("A period that is left out may be the one with no rent and the heaviest leasing costs.")
    .mend("List every period once and in order, with zeros where nothing happens.");

/// Format 4.25.
fn contiguity((before, earlier): Stated<'_>, (period, value): Stated<'_>) -> Option<Finding> {
    let message = match before.successor() {
        Some(next) if next == period => return None,
        Some(next) if next < period => format!("{period} follows {before}, so {next} is missing"),
        _ if period == before => format!("{period} is listed twice"),
        _ => format!("{period} is listed after {before}, which is later"),
    };
    Some(CONTIGUITY.finding(message).at(value).with_related(earlier.location(), "the row before"))
}

const EXTENT: Rule = Rule::error("LU-03", "Format 4.25")
    .checks("A schedule has at least one row, and does not stabilize before its first.")
    .why("Without a path from today's rents to the stabilized ones, the plan is only asserted.")
    .mend("List the periods, and set `stabilization_target` to the first of them or a later one.");

/// Format 4.25.
fn not_inverted((target, value): Stated<'_>, (first, start): Stated<'_>) -> Option<Finding> {
    (target < first).then(|| {
        let message =
            format!("the deal stabilizes in {target}, before its schedule starts in {first}");
        EXTENT.finding(message).at(value).with_related(start.location(), "the first period")
    })
}

const STARTING_POINT: Rule = Rule::warning("LU-04", "Format 4.25")
    .checks("A deal that leases up by `natural_turnover` has a `rent_roll`.")
    .why("Turnover starts from the leases in place; without them its pace cannot be judged.")
    .mend("Add the rent roll, or use `absorption_curve` if the space is vacant.");

/// Format 4.25.
fn starting_point(deal: &Document, payload: Value<'_>) -> Option<Finding> {
    let model = payload.get("model_type").filter(|m| m.as_str() == Some("natural_turnover"))?;
    let message = "the schedule turns over the leases in place, but the deal has no `rent_roll`";
    deal.section("rent_roll").is_none().then(|| STARTING_POINT.finding(message).at(model))
}
