//! Other containers for UW Markdown deals, and the documents that go with them.
//!
//! | Module | For |
//! |---|---|
//! | [`convert`] | One deal as Markdown, a Lite summary, JSON, XML or CSV tables. |
//! | [`package`] | Deals, parts and evidence in one archive. |
//! | [`market`] | Market data. |
//! | [`portfolio`] | Portfolio profiles. |
//! | [`facts`] | What a loan quote, an offering memorandum or an appraisal says. |
//! | [`lease`] | Lease abstracts. |
//!
//! A deal keeps its digest in every form but a summary:
//!
//! ````
//! use uwmd_exchange::convert::Envelope;
//! use uwmd_parse::{Document, ReadOptions};
//!
//! let deal = Document::parse(
//!     r#"---
//! uw_version: "3.0"
//! deal_id: elm-street
//! deal_name: Elm Street
//! ---
//! ```json uw:section=valuation
//! {
//!   "_meta": {
//!     "section": "valuation",
//!     "provenance": { "source": "manual", "actor": "acme", "timestamp": "2026-11-02T09:00:00Z" },
//!     "quality": { "confidence": "high", "human_review_required": false },
//!     "lifecycle": { "revision": 1, "superseded": false }
//!   },
//!   "purchase_price": 8000000
//! }
//! ```
//! "#,
//! )?;
//! let sent = Envelope::of(&deal)?;
//! let xml = sent.to_xml()?;
//!
//! let received = Envelope::from_xml(xml.as_str(), &ReadOptions::new())?;
//! assert_eq!(received.digest(), sent.digest());
//! let price = received.to_deal()?.lookup("valuation.purchase_price").and_then(|it| it.as_f64());
//! assert_eq!(price, Some(8_000_000.0));
//!
//! // A file that was changed on the way is refused.
//! assert!(Envelope::from_xml(xml.replace("8000000", "9000000"), &ReadOptions::new()).is_err());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ````

mod archive;
mod carrier;
pub mod convert;
mod edges;
pub mod facts;
pub mod lease;
pub mod market;
pub mod package;
pub mod portfolio;
mod profile;
mod term;

pub use carrier::Carrier;
pub use profile::Profile;
#[doc(hidden)]
pub use profile::is_other_kind;
pub use term::{Absence, Term};
pub use uwmd_edit;
pub use uwmd_integrity;
pub use uwmd_parse;
use uwmd_parse::Rule;
pub use uwmd_verify;

/// Every rule that this crate can report.
pub fn rules() -> impl Iterator<Item = &'static Rule> {
    let documents = [facts::rules::RULES, lease::rules::RULES, market::rules::RULES];
    let others = [convert::RULES, package::RULES, portfolio::rules::RULES, profile::RULES];
    documents.into_iter().chain(others).flatten()
}
