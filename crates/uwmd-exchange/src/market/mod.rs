//! Market data (RFC 0022): dated observations that a deal can cite.
//!
//! ````
//! use uwmd_exchange::market::{MarketData, Query};
//! use uwmd_parse::{Date, Document};
//!
//! let file = Document::parse(
//!     r#"---
//! uw_version: "3.0"
//! document_profile: market-data-v1
//! document_id: md:tulsa:2026-Q3
//! as_of: "2026-09-30"
//! provider: Example Research
//! geo: Tulsa, OK
//! ---
//! ```json uw:section=market_observations
//! { "observations": [{
//!   "field_path": "valuation.going_in_cap_rate", "value": 0.0610, "unit": "fraction",
//!   "basis": "14 sales in twelve months"
//! }] }
//! ```
//! "#,
//! )?;
//! let data = [MarketData::read(&file).map_err(|faults| faults[0].to_string())?];
//! let today = Date::new(2027, 1, 15).ok_or("no such day")?;
//! let current = Query::new("valuation.going_in_cap_rate", today).select(&data);
//! let current = current.map_err(|fault| fault.to_string())?;
//! assert_eq!(current.observation.value.as_f64(), Some(0.061));
//! assert!(current.age_days == 107 && current.staleness.is_some());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ````

mod acceptance;
mod admit;
pub(crate) mod rules;
mod selection;

use std::collections::BTreeMap;

pub(crate) use acceptance::Library;
pub use selection::{Current, Query};
use serde::Serialize;
use uwmd_edit::Confidence;
use uwmd_integrity::{Digest, envelope_digest};
use uwmd_meta::admit::Admit;
use uwmd_parse::{Date, Document, Finding, Value};

use crate::Profile;
use crate::carrier::{required_block, unless_faulty};

/// An admitted market-data document.
#[derive(Debug, Clone)]
pub struct MarketData<'a> {
    origin: Origin<'a>,
    observations: BTreeMap<&'a str, Value<'a>>,
}

/// Which document an observation is from.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Origin<'a> {
    /// The document's id.
    pub document_id: &'a str,
    /// The day that it describes.
    pub as_of: Date,
    /// Who published it.
    pub provider: &'a str,
    /// The market, which is matched exactly.
    pub geo: &'a str,
    /// The one asset class that it is for, if it is not for all.
    pub asset_class: Option<&'a str>,
    /// Its semantic digest, which a deal or a receipt pins.
    pub digest: Digest,
}

/// One figure of the market.
#[derive(Debug, Clone, Copy, Serialize)]
#[non_exhaustive]
pub struct Observation<'a> {
    /// The document that states it.
    #[serde(flatten)]
    pub origin: Origin<'a>,
    /// The deal's field that it is for.
    pub field_path: &'a str,
    /// The figure.
    pub value: Value<'a>,
    /// Such as `fraction` or `USD`.
    pub unit: &'a str,
    /// What it rests on.
    pub basis: &'a str,
    /// Its low, central and high figures.
    pub range: Option<Value<'a>>,
    /// The provider's confidence.
    pub confidence: Option<Confidence>,
}

impl<'a> MarketData<'a> {
    /// Admits a document.
    ///
    /// # Errors
    /// Gives every fault. Data that cannot be attributed is never half read.
    pub fn read(document: &'a Document) -> Result<Self, Vec<Finding>> {
        Profile::MarketData.require(document)?;
        let (head, mut faults) = (document.frontmatter(), Vec::new());
        let block = required_block(document, "market_observations", rules::NO_LIST);
        let admit = &mut Admit::new(rules::IDENTITY, &mut faults);
        let as_of = admit::head(head, admit);
        let observations = block.map(|block| admit::observations(block, admit));
        let observations = observations.map_err(|own| faults.extend(own)).ok();
        let text = |name| head.str_at(name).unwrap_or_default();
        let origin = as_of.map(|as_of| Origin {
            document_id: text("document_id"),
            as_of,
            provider: text("provider"),
            geo: text("geo"),
            asset_class: head.str_at("asset_class"),
            digest: envelope_digest(document),
        });
        let read = origin.zip(observations);
        unless_faulty(read.map(|(origin, observations)| Self { origin, observations }), faults)
    }

    /// What the document is.
    pub fn origin(&self) -> Origin<'a> {
        self.origin
    }

    /// The observations, sorted by field path.
    pub fn observations(&self) -> impl Iterator<Item = Observation<'a>> {
        self.observations.keys().filter_map(|path| self.observation(path))
    }

    /// The observation of exactly this field.
    pub fn observation(&self, field_path: &str) -> Option<Observation<'a>> {
        let (&field_path, entry) = self.observations.get_key_value(field_path)?;
        Some(Observation {
            origin: self.origin,
            field_path,
            value: entry.get("value")?,
            unit: entry.str_at("unit")?,
            basis: entry.str_at("basis")?,
            range: entry.get("range"),
            confidence: entry.str_at("confidence").and_then(Confidence::from_id),
        })
    }
}
