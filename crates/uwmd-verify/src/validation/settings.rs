//! What the caller brings to a validation: the time, the lender's limits and edit policies.

use uwmd_meta::policy::Policies;
use uwmd_meta::{Criteria, Instant};
use uwmd_parse::Rule;

use super::Institution;
use crate::Options;
use crate::protocol::{Category, ProtocolError};

pub(super) const CLOCK: Rule = Rule::error("PROTO-VALIDATION-CLOCK", "Format 4.22")
    .checks("A time given for the validation is a real date, or a date and time with its zone.")
    .why("A guessed time would call gaps fresh on one machine and stale on another.")
    .mend("Write `2027-03-01`, `2027-03-01T16:30:00Z` or `2027-03-01T09:30-07:00`.");

#[derive(Debug, Clone, Default)]
pub(crate) struct Settings {
    pub(super) now: Option<Instant>,
    stale_after_days: Option<u32>,
    pub(super) institution: Option<Institution>,
    pub(super) policies: Option<Policies>,
}

impl Settings {
    pub(super) fn criteria(&self) -> Criteria {
        let criteria = self.institution.as_ref().map_or_else(Criteria::new, Institution::criteria);
        let criteria = self.now.into_iter().fold(criteria, Criteria::now);
        self.stale_after_days.into_iter().fold(criteria, Criteria::stale_after_days)
    }
}

impl Options {
    /// Sets the present time. Without one no gap is reported as stale (DQ-05).
    pub fn now(mut self, now: Instant) -> Self {
        self.validation.now = Some(now);
        self
    }

    /// Sets how many days a gap may go unchecked, in place of the standard's 14.
    pub fn stale_after_days(mut self, days: u32) -> Self {
        self.validation.stale_after_days = Some(days);
        self
    }

    /// Applies a lender's limits to validation (Protocol VI.3).
    pub fn institution(mut self, institution: Institution) -> Self {
        self.validation.institution = Some(institution);
        self
    }

    /// Holds the deal's blocks to these edit policies, in place of the standard's.
    pub fn policies(mut self, policies: Policies) -> Self {
        self.validation.policies = Some(policies);
        self
    }
}

/// Reads a time that a user gave for [`Options::now`].
///
/// # Errors
/// `PROTO-VALIDATION-CLOCK` for text that [`Instant::parse`] does not admit.
#[doc(hidden)]
pub fn clock(text: &str) -> Result<Instant, ProtocolError> {
    Instant::parse(text).ok_or_else(|| {
        let message = format!("{text:?} is not a time. {}", CLOCK.remedy());
        ProtocolError::new(Category::Validate, CLOCK.code(), message)
    })
}
