//! Validation: the rules of Format Part V, and their result (Format 5.6).
//!
//! ```
//! use uwmd_parse::{Document, Severity};
//! use uwmd_verify::Options;
//! use uwmd_verify::validation::{Status, validate};
//!
//! let deal = Document::parse("---\nuw_version: \"3.0\"\nstatus: under_review\n---\n")?;
//! let validation = validate(&deal, &Options::new());
//! assert_eq!(validation.status(), Status::Errors);
//! assert_eq!(validation.count(Severity::Error), 1);
//! # Ok::<(), uwmd_parse::ParseError>(())
//! ```

mod checks;
mod institution;
mod settings;

use std::fmt;

pub(crate) use checks::check;
pub use institution::{Institution, InstitutionError};
use serde::ser::{Serialize, SerializeMap, Serializer};
pub(crate) use settings::Settings;
pub use settings::clock;
use uwmd_meta::{Assessment, Coverage, DealFlag, Readiness, beyond};
use uwmd_parse::{Document, FORMAT_VERSION, Finding, Rule, Severity};

use crate::funding::{self, FundingVerification};
use crate::protocol::Issue;
use crate::{Options, classes};

pub(crate) const RULES: &[Rule] =
    &[institution::UNREADABLE, institution::MALFORMED, institution::LOOSENED, settings::CLOCK];

/// Applies the validation rules of the deal's rule set and of any modules, and checks its
/// replacement funding.
pub fn validate(deal: &Document, options: &Options) -> Validation {
    let mut validation = without_modules(deal, options);
    validation.assessment.findings.extend(options.modules.run(deal, &mut Vec::new()));
    validation
}

fn without_modules(deal: &Document, options: &Options) -> Validation {
    let criteria = options.modules.criteria(deal, options.validation.criteria());
    let mut assessment = uwmd_meta::assess(deal, &criteria);
    classes::check(deal, &mut assessment.findings);
    let (gates, funding) = (beyond::blocking_flags(deal), funding::verify(deal));
    Validation { assessment, gates, funding, limits: institution::moved_limits(deal, options) }
}

/// The `overall_status` of a validation, from best to worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Status {
    /// No issue, or only notes.
    Clean,
    /// Warnings, but no error.
    Warnings,
    /// At least one error.
    Errors,
    /// The frontmatter has a blocking flag, whatever the issues.
    Blocking,
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Clean => "clean",
            Self::Warnings => "warnings",
            Self::Errors => "errors",
            Self::Blocking => "blocking",
        })
    }
}

impl Serialize for Status {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// What [`validate`] found. It serializes as the result of Format 5.6.
#[derive(Debug, Clone)]
#[must_use]
pub struct Validation {
    assessment: Assessment,
    gates: Vec<Finding>,
    funding: FundingVerification,
    limits: Option<String>,
}

impl Validation {
    /// Adds metadata faults of a composed deal's sources, each in its pass (Protocol III.6a).
    pub(crate) fn account_for(&mut self, faults: &[Finding]) {
        const PASSES: [&[&str]; 5] =
            [&["META-01"], &["META-02", "META-03"], &["META-04"], &["META-05"], &["META-06"]];
        let issues = &mut self.assessment.findings;
        issues.extend_from_slice(faults);
        issues.sort_by_key(|issue| {
            PASSES.iter().take_while(|pass| !pass.contains(&issue.code().as_str())).count()
        });
    }

    /// The configuration and the modules that set the limits of the deal flags, in words; `None`
    /// if the standard's limits applied for want of any.
    #[doc(hidden)]
    pub fn moved_limits(&self) -> Option<&str> {
        self.limits.as_deref()
    }

    /// The standard's summary. Deal flags, coverage, readiness and funding play no part in it.
    pub fn status(&self) -> Status {
        match self.issues().iter().map(Finding::severity).max() {
            _ if !self.gates.is_empty() => Status::Blocking,
            Some(Severity::Error) => Status::Errors,
            Some(Severity::Warning) => Status::Warnings,
            Some(Severity::Info) | None => Status::Clean,
        }
    }

    /// Whether `validate` must exit 1: there is an error, or a replacement-funding binding that
    /// is not verified (Protocol II.6a.2 and V.12.3).
    pub fn is_refused(&self) -> bool {
        self.count(Severity::Error) > 0 || self.funding.fails_validation()
    }

    /// Every issue.
    pub fn issues(&self) -> &[Finding] {
        &self.assessment.findings
    }

    /// The number of issues of this severity.
    pub fn count(&self, severity: Severity) -> usize {
        self.partition(severity).count()
    }

    /// A finding at each blocking flag. The standard does not count these as issues.
    pub fn blocking_flags(&self) -> &[Finding] {
        &self.gates
    }

    /// The figures outside the usual range (Format 5.2).
    pub fn deal_flags(&self) -> &[DealFlag] {
        &self.assessment.deal_flags
    }

    /// Which cross-checks compared anything (Format 5.3).
    pub fn coverage(&self) -> &[Coverage] {
        &self.assessment.coverage
    }

    /// The stages that the file is ready for (Format 5.1).
    pub fn readiness(&self) -> &Readiness {
        &self.assessment.readiness
    }

    /// The check of a rate cap's replacement funding (Protocol V.12).
    pub fn funding(&self) -> &FundingVerification {
        &self.funding
    }

    fn partition(&self, severity: Severity) -> impl Iterator<Item = &Finding> {
        self.issues().iter().filter(move |issue| issue.severity() == severity)
    }
}

impl Serialize for Validation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let partitions = [
            ("errors", Severity::Error),
            ("warnings", Severity::Warning),
            ("info", Severity::Info),
        ];
        let coverage = self.coverage().iter().map(|check| (check.code(), check));
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("rule_set", FORMAT_VERSION)?;
        map.serialize_entry("overall_status", &self.status())?;
        map.serialize_entry("stage_readiness", self.readiness())?;
        map.serialize_entry("issues", &self.issues().iter().map(Issue::from).collect::<Vec<_>>())?;
        for (name, severity) in partitions {
            map.serialize_entry(
                name,
                &self.partition(severity).map(Issue::from).collect::<Vec<_>>(),
            )?;
        }
        map.serialize_entry("deal_flags", self.deal_flags())?;
        map.serialize_entry("coverage", &coverage.collect::<std::collections::BTreeMap<_, _>>())?;
        map.serialize_entry("replacement_funding_verification", &self.funding)?;
        map.end()
    }
}
