//! The one call that runs every check, and what it returns.

use std::collections::BTreeMap;

use serde::ser::{Serialize, SerializeMap, Serializer};
use uwmd_parse::{Document, FORMAT_VERSION, Finding, ReadOptions, Verdict, lite};

use crate::composition::{self, Resolution};
use crate::integrity::{self, Integrity};
use crate::receipt::Sibling;
use crate::validation::{self, Validation};
use crate::{
    Area, Check, Options, audit, capital_stack, cash_flows, funding, lease_up, metrics, modules,
    plans, pro_forma, reading, receipt, reserves, unselected, waterfall,
};

type Step = fn(&Document, &Options, &mut Vec<Check>);

/// The standard's checks of stated figures (Protocol II.2).
const RECOMPUTATIONS: &[Step] = &[
    metrics::check,
    cash_flows::check,
    waterfall::check,
    capital_stack::check,
    lease_up::check,
    reserves::check,
    plans::check,
    funding::check,
    modules::check,
    pro_forma::check,
];

/// Runs every check that applies to a deal, with any parts that it has put in their places.
pub fn verify(deal: &Document, options: &Options) -> Report {
    verify_among(&options.composition.resolve(deal), &[], None, options)
}

/// Verifies one deal of a composite: `siblings` are those that are verified already.
pub(crate) fn verify_among(
    resolution: &Resolution<'_>,
    siblings: &[Sibling<'_>],
    inheritance: Option<Check>,
    options: &Options,
) -> Report {
    let (deal, mut checks) = (resolution.as_far_as_resolved(), Vec::new());
    if options.covers(Area::Reading) {
        reading::check(deal, options, &mut checks);
    }
    let mut validation = options.covers(Area::Standard).then(|| {
        let validation = validation::check(deal, options, &mut checks);
        RECOMPUTATIONS.iter().for_each(|step| step(deal, options, &mut checks));
        receipt::check(resolution, siblings, options, &mut checks);
        validation
    });
    composition::check(resolution, validation.as_mut(), &mut checks);
    checks.extend(inheritance);
    // Hashes and signatures were made over the files, not over their assembly (Protocol V.13.2).
    let mut integrity = integrity::check(resolution.record, options, &mut checks);
    integrity::check_parts(resolution, options, &mut integrity, &mut checks);
    if options.covers(Area::Audit) && resolution.deal().is_none() {
        // A sum over what happens to be at hand would blame sound figures (Composition 3.6).
        checks.push(audit::skipped("a section's parts could not be put together"));
    } else if options.covers(Area::Audit) {
        unselected::check(deal, &mut checks);
        audit::check(deal, validation.as_ref(), &mut checks);
    }
    Report { checks, validation, integrity }
}

/// Reads a full deal or a Lite summary and verifies it. A file that cannot be read has failed.
pub fn verify_bytes(bytes: impl Into<Vec<u8>>, read: &ReadOptions, options: &Options) -> Report {
    match lite::read(bytes, read) {
        Ok(deal) => verify(&deal, options),
        Err(refusal) => Report::unreadable(&refusal, options),
    }
}

/// Everything that [`verify`] found out.
#[derive(Debug, Clone)]
#[must_use]
pub struct Report {
    checks: Vec<Check>,
    validation: Option<Validation>,
    integrity: Integrity,
}

impl Report {
    /// The report on a file that the reader refused: it has failed.
    #[doc(hidden)]
    pub fn unreadable(refusal: &lite::Refusal, options: &Options) -> Self {
        let detail = "the file cannot be read, so nothing else was checked";
        let check = Check::new(Area::Reading, "well formed", Verdict::Failed, detail);
        Self {
            checks: vec![check.with_findings(refusal.findings().iter().cloned())],
            validation: None,
            integrity: integrity::unreadable(refusal, options),
        }
    }

    /// The verdict on the deal: failed if any check failed, else unverifiable if any claim could
    /// not be checked, or if there was nothing to check.
    pub fn verdict(&self) -> Verdict {
        let verdicts = self.checks.iter().filter_map(Check::verdict);
        verdicts.reduce(Verdict::and).unwrap_or(Verdict::Unverifiable)
    }

    /// The verdict on one question; `None` if no check of it ran.
    pub fn verdict_on(&self, area: Area) -> Option<Verdict> {
        let checks = self.checks.iter().filter(|check| check.area() == area);
        checks.filter_map(Check::verdict).reduce(Verdict::and)
    }

    /// What was checked, and what could not be.
    pub fn checks(&self) -> &[Check] {
        &self.checks
    }

    /// The findings of all checks.
    pub fn findings(&self) -> impl Iterator<Item = &Finding> + Clone {
        self.checks.iter().flat_map(Check::findings)
    }

    /// The standard's validation result, with deal flags, coverage and stage readiness; `None` if
    /// the file could not be read or only integrity was checked.
    pub fn validation(&self) -> Option<&Validation> {
        self.validation.as_ref()
    }

    /// The standard's integrity result.
    pub fn integrity(&self) -> &Integrity {
        &self.integrity
    }
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("verdict", &self.verdict())?;
        map.serialize_entry("findings", &self.findings().collect::<Vec<_>>())?;
        map.serialize_entry("checks", &self.checks)?;
        map.serialize_entry("integrity", &self.integrity)?;
        map.serialize_entry("conforms", &self.verdict_on(Area::Standard))?;
        map.serialize_entry("foots", &self.verdict_on(Area::Audit))?;
        if let Some(validation) = &self.validation {
            let coverage = validation.coverage().iter().map(|check| (check.code(), check));
            map.serialize_entry("rule_set", FORMAT_VERSION)?;
            map.serialize_entry("deal_flags", validation.deal_flags())?;
            map.serialize_entry("coverage", &coverage.collect::<BTreeMap<_, _>>())?;
            map.serialize_entry("stage_readiness", validation.readiness())?;
        }
        map.end()
    }
}
