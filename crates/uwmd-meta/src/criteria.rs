//! What the lender brings to a validation.

use crate::Instant;
use crate::flags::{self, Limit};

/// The time and the lender's limits. The default is the standard's limits and no time.
///
/// ```
/// use uwmd_meta::{Criteria, Limit};
///
/// let criteria = Criteria::new().limit(Limit::DscrWarningBelow, 1.25).escalate("FV-04");
/// assert!(criteria.is_some());
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Criteria {
    pub(crate) now: Option<Instant>,
    pub(crate) stale_after_days: u32,
    limits: Vec<(Limit, f64)>,
    escalated: Vec<&'static str>,
}

impl Default for Criteria {
    fn default() -> Self {
        Self { now: None, stale_after_days: 14, limits: Vec::new(), escalated: Vec::new() }
    }
}

impl Criteria {
    /// The standard's limits, and no time.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the present time. Without one no gap is stale (DQ-05).
    pub fn now(self, now: Instant) -> Self {
        Self { now: Some(now), ..self }
    }

    /// Sets how many days a gap may go unchecked, in place of 14.
    pub fn stale_after_days(self, stale_after_days: u32) -> Self {
        Self { stale_after_days, ..self }
    }

    /// Moves a warning limit of Format 5.2.
    pub fn limit(mut self, limit: Limit, value: f64) -> Self {
        self.limits.push((limit, value));
        self
    }

    /// Moves a warning limit, unless it has been moved already.
    #[doc(hidden)]
    pub fn or_limit(self, limit: Limit, value: f64) -> Self {
        if self.moved(limit).is_some() { self } else { self.limit(limit, value) }
    }

    /// Makes the error band of this `FV-NN` code an error in place of a deal flag; `None` if the
    /// standard has no such code.
    pub fn escalate(mut self, code: &str) -> Option<Self> {
        self.escalated.push(flags::RULES.iter().find(|rule| rule.code() == code)?.code());
        Some(self)
    }

    pub(crate) fn moved(&self, limit: Limit) -> Option<f64> {
        self.limits.iter().rfind(|moved| moved.0 == limit).map(|moved| moved.1)
    }

    pub(crate) fn escalates(&self, code: &str) -> bool {
        self.escalated.contains(&code)
    }
}
