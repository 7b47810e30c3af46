//! The two sources of an assembly, and the hold that they must lie in (Protocol VIII.9.6.2 and
//! VIII.9.6.5).

use uwmd_meta::cash::series_findings;
use uwmd_parse::period::Period;
use uwmd_parse::{Block, Date, Document, Figure, Value, Verdict};

use super::plan::DispositionRule;
use super::{Evidence, Plan, Reason, Refusal};
use crate::cash_flows::verify_series;
use crate::lease_up::{self, Projection, ProjectionPlan};
use crate::plans::source::{Sourced, exact_variant, source_pointer};

pub(super) const SUPPLEMENTAL: &str = "cash_flow_series";

/// A projected lease-up and a sound series, each with any figures that it states verified.
pub(super) struct Sources {
    pub(super) lease_up: Projection,
    pub(super) supplemental: Vec<Sourced>,
    pub(super) states_metrics: bool,
    /// The pointer to the supplemental block.
    origin: String,
}

impl Sources {
    pub(super) fn of(deal: &Document, plan: &Plan) -> Result<Self, Refusal> {
        select(deal, lease_up::SECTION, &plan.lease_up.source.source_variant)?;
        let block = select(deal, SUPPLEMENTAL, &plan.supplemental.source_variant)?;
        let origin = source_pointer(SUPPLEMENTAL, &plan.supplemental.source_variant);
        let supplemental = sound_rows(block, plan, &origin)?;
        let lease_up = project(deal, plan)?;
        let states_metrics = verified_metrics(block, &origin)?;
        Ok(Self { lease_up, supplemental, states_metrics, origin })
    }

    /// The pointer to a supplemental row, or to something `within` it.
    pub(super) fn row(&self, index: usize, within: &str) -> String {
        format!("{}.series[{index}]{within}", self.origin)
    }

    /// The hold starts in the first period and ends in the last, and all cash moves within it.
    pub(super) fn check_horizon(&self, plan: &Plan) -> Result<(), Refusal> {
        if let Some(message) = hold_fault(plan, &self.lease_up.periods) {
            return Err(Reason::DateHorizon.at("plan", message));
        }
        let (from, to) = (plan.acquisition_date, plan.disposition_date);
        let within = |rows: &[Sourced], pointer: &dyn Fn(usize) -> String| {
            let stray = rows.iter().enumerate().find(|(_, row)| !(from..=to).contains(&row.date));
            stray.map_or(Ok(()), |(index, row)| {
                let message = format!("cash on {} is outside the hold, {from} to {to}", row.date);
                Err(Reason::DateHorizon.at(pointer(index), message))
            })
        };
        let schedule = source_pointer(lease_up::SECTION, &plan.lease_up.source.source_variant);
        within(&self.lease_up.bindings, &|index| format!("{schedule}.schedule[{index}]"))?;
        within(&self.supplemental, &|index| self.row(index, ".date"))
    }
}

fn select<'a>(deal: &'a Document, section: &str, variant: &str) -> Result<Block<'a>, Refusal> {
    exact_variant(deal, section, variant).map_err(|error| {
        let refusal = Reason::Selection.at(source_pointer(section, variant), error.message());
        refusal.with(Evidence::Selection(error))
    })
}

/// The rows of a series that keeps the rules of Format 4.26 and states the plan's day count.
fn sound_rows(block: Block<'_>, plan: &Plan, origin: &str) -> Result<Vec<Sourced>, Refusal> {
    let faults = series_findings(block);
    if let Some(first) = faults.first() {
        let pointer =
            first.field().map_or_else(|| origin.into(), |path| format!("{origin}.{path}"));
        return Err(Reason::Structure
            .at(pointer, first.message())
            .with(Evidence::Structure(faults)));
    }
    let wanted = plan.day_count.id();
    if block.content().str_at("day_count") != Some(wanted) {
        let message = format!("the series must state the plan's day count, `{wanted}`");
        return Err(Reason::Structure.at(format!("{origin}.day_count"), message));
    }
    let sourced = |row: Value<'_>| {
        let (date, amount) = (Date::parse(row.str_at("date")?)?, row.get("amount")?);
        let source_path = format!("{SUPPLEMENTAL}.{}", amount.path());
        Some(Sourced { source_path, date, amount: Figure(amount.as_f64()?) })
    };
    let rows = block.content().get("series").and_then(|rows| rows.items().map(sourced).collect());
    rows.ok_or_else(|| Reason::Structure.at(origin, "a row lacks its date or its amount"))
}

fn project(deal: &Document, plan: &Plan) -> Result<Projection, Refusal> {
    let (variant, dates) = (&plan.lease_up.source.source_variant, &plan.lease_up.cash_dates);
    let projection = ProjectionPlan::new(variant, plan.day_count, dates.iter().copied());
    lease_up::project(deal, &projection).map_err(|refusal| {
        let pointer = match refusal.pointer().strip_prefix("plan") {
            Some(within) => format!("plan.lease_up{within}"),
            None => refusal.pointer().to_owned(),
        };
        Reason::Verification.at(pointer, refusal.message()).with(Evidence::LeaseUp(refusal))
    })
}

/// Whether the series states metrics; any that it states must be verified.
fn verified_metrics(block: Block<'_>, origin: &str) -> Result<bool, Refusal> {
    match verify_series(block) {
        Some(metrics) if metrics.verdict() != Verdict::Verified => {
            let message = format!("the verdict on the series' metrics is {}", metrics.verdict());
            let refusal = Reason::Verification.at(format!("{origin}.stated_metrics"), message);
            Err(refusal.with(Evidence::Verification(metrics)))
        }
        metrics => Ok(metrics.is_some()),
    }
}

fn hold_fault(plan: &Plan, periods: &[Period]) -> Option<String> {
    let (&first, &last) = (periods.first()?, periods.last()?);
    let (bought, sold) = (plan.acquisition_date, plan.disposition_date);
    let inside =
        |period: Period, date| (period.first_day()..=period.last_day()).contains(&Some(date));
    // There is no day after the year 9999, so such a period has no exclusive end.
    let at_exclusive_end = plan.disposition_period_rule == Some(DispositionRule::AllowExclusiveEnd)
        && last.successor().and_then(Period::first_day) == Some(sold);
    if bought >= sold {
        Some(format!("the acquisition on {bought} is not before the disposition on {sold}"))
    } else if !inside(first, bought) {
        Some(format!("the acquisition on {bought} is not in the first period, {first}"))
    } else if !inside(last, sold) && !at_exclusive_end {
        Some(format!("the disposition on {sold} is not in the final period, {last}"))
    } else {
        None
    }
}
