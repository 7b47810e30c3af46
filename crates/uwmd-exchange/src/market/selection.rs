//! Choosing the current observation among several documents (RFC 0022, 2).

use serde::Serialize;
use uwmd_parse::{Date, Finding};

use super::rules::{AMBIGUOUS, STALE, UNOBSERVED};
use super::{MarketData, Observation};

/// Which observation is wanted.
#[derive(Debug, Clone, Copy)]
#[must_use]
pub struct Query<'a> {
    field_path: &'a str,
    today: Date,
    geo: Option<&'a str>,
    asset_class: Option<&'a str>,
    max_age_days: u32,
}

/// The latest observation of a field.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Current<'a> {
    /// The observation.
    pub observation: Observation<'a>,
    /// The days from its date to the query's.
    pub age_days: i64,
    /// The warning, if it is older than the query allows.
    #[serde(skip)]
    pub staleness: Option<Finding>,
}

impl<'a> Query<'a> {
    /// The age past which an observation is stale, unless a query says otherwise.
    #[doc(hidden)]
    pub const DEFAULT_MAX_AGE_DAYS: u32 = 90;

    /// For a field as of a day. Data of a later day is left out.
    pub fn new(field_path: &'a str, today: Date) -> Self {
        let max_age_days = Self::DEFAULT_MAX_AGE_DAYS;
        Self { field_path, today, geo: None, asset_class: None, max_age_days }
    }

    /// Takes only data for exactly this market.
    pub fn geo(self, geo: &'a str) -> Self {
        Self { geo: Some(geo), ..self }
    }

    /// Takes only data for this asset class, or for all.
    pub fn asset_class(self, asset_class: &'a str) -> Self {
        Self { asset_class: Some(asset_class), ..self }
    }

    /// Sets the age past which an observation is stale; 90 days by default.
    pub fn max_age_days(self, max_age_days: u32) -> Self {
        Self { max_age_days, ..self }
    }

    /// The latest observation in scope.
    ///
    /// # Errors
    /// Refuses if there is none, if two documents share the latest date, or if those in scope are
    /// for different markets or asset classes.
    pub fn select<'d>(&self, documents: &[MarketData<'d>]) -> Result<Current<'d>, Finding> {
        let path = self.field_path;
        let observed = documents.iter().filter_map(|document| document.observation(path));
        let scope: Vec<_> = observed.filter(|observation| self.admits(observation)).collect();
        let Some(&latest) = scope.iter().max_by_key(|observation| observation.origin.as_of) else {
            let message = format!("no document in scope observes `{path}` by {}", self.today);
            return Err(UNOBSERVED.finding(message));
        };
        if let Some((other, cause)) =
            scope.iter().find_map(|it| Some((it, self.rivalry(&latest, it)?)))
        {
            let (one, two) = (other.origin.document_id, latest.origin.document_id);
            let finding =
                AMBIGUOUS.finding(format!("`{one}` and `{two}` {cause}")).at(latest.value);
            return Err(finding.with_related(other.value.location(), "the other"));
        }
        let (age_days, limit) = (self.today.days_since(latest.origin.as_of), self.max_age_days);
        let staleness = (age_days > limit.into()).then(|| {
            let message = format!("the latest `{path}` is {age_days} days old, more than {limit}");
            STALE.finding(message).at(latest.value)
        });
        Ok(Current { observation: latest, age_days, staleness })
    }

    fn admits(&self, Observation { origin, .. }: &Observation<'_>) -> bool {
        origin.as_of <= self.today
            && self.geo.is_none_or(|geo| geo == origin.geo)
            && self.asset_class.zip(origin.asset_class).is_none_or(|(ours, its)| ours == its)
    }

    /// Why `other` keeps `latest` from being the one answer.
    fn rivalry(&self, latest: &Observation<'_>, other: &Observation<'_>) -> Option<&'static str> {
        let (a, b) = (latest.origin, other.origin);
        if a.geo != b.geo {
            Some("are for different markets")
        } else if self.asset_class.is_none() && a.asset_class != b.asset_class {
            Some("are for different asset classes")
        } else {
            (a.as_of == b.as_of && a.digest != b.digest).then_some("have the same date")
        }
    }
}
