//! Receipts (UW Verification Receipt 1.1): a detached record of what a named pack of calculations
//! gave for one version of a deal.
//!
//! A verified receipt shows that the deal's figures are unchanged and that the results follow from
//! them. It does not show that they are true, complete or approved.
//!
//! ````
//! use uwmd_integrity::Timestamp;
//! use uwmd_parse::{Document, Verdict};
//! use uwmd_verify::receipt::{Issuer, Verifier};
//!
//! let text = r#"---
//! uw_version: "3.0"
//! asset_class: multifamily
//! ---
//! ```json uw:section=valuation
//! { "purchase_price": 7200000 }
//! ```
//! "#;
//! let deal = Document::parse(text)?;
//! let now = Timestamp::parse("2027-01-04T09:00:00Z").ok_or("not an instant")?;
//! let receipt = Issuer::new(now).issue(&deal)?;
//!
//! let verifier = Verifier::new().with_builtin_packs();
//! assert_eq!(verifier.verify(&receipt, &deal).verdict(), Verdict::Verified);
//! let changed = Document::parse(text.replace("7200000", "7300000"))?;
//! assert_eq!(verifier.verify(&receipt, &changed).verdict(), Verdict::Failed);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ````

mod document;
mod issue;
mod pack;
mod report;
mod results;
mod rollup;
mod rules;
mod scope;
mod shape;
mod subject;
mod verification;
mod verifier;

pub use self::document::Receipt;
pub use self::issue::{Input, Issuer};
pub(crate) use self::report::{Settings, check};
pub(crate) use self::rollup::{Sibling, has_rollups, own_id};
pub(crate) use self::rules::RULES;
pub use self::verification::Verification;
pub use self::verifier::Verifier;

/// What a verified receipt does and does not show. Receipt 1 has every interface that reports one
/// say so.
pub const ASSURANCE: &str = "a receipt shows that the figures are unchanged and its results follow, \
    not that they are true, complete or approved";

/// Our engine's name and version, which decide whom a disagreement is blamed on (Receipt 5.3).
const ENGINE: (&str, &str) = ("uwmd", env!("CARGO_PKG_VERSION"));
const RECEIPT_VERSION: &str = "1.1";
