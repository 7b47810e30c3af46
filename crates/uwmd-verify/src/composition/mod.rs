//! Deals that are kept in several files (UW Composition 1.0).
//!
//! A record may keep a section in fragments. [`resolve`] puts it back, and the result has the
//! digest of the same deal written in one file. [`verify`](crate::verify) does so first, with the
//! fragments of [`Options::with_parts`](crate::Options::with_parts). Whole records that contribute
//! to one another form a [`Composite`].
//!
//! ````
//! use uwmd_parse::{Document, ReadOptions};
//! use uwmd_verify::composition::{Parts, resolve};
//!
//! let record = Document::parse(
//!     r#"---
//! uw_version: "3.0"
//! ---
//! ```json uw:section=valuation external=true
//! { "external": { "parts": ["price"], "part_count": 1 } }
//! ```
//! "#,
//! )?;
//! let fragment = r#"---
//! uwpart_version: "1.0"
//! part_id: price
//! section: valuation
//! ---
//! ```json uw:section=valuation
//! { "purchase_price": 7200000 }
//! ```
//! "#;
//! let mut parts = Parts::new();
//! assert!(resolve(&record, &parts).deal().is_none());
//!
//! parts.add(fragment, &ReadOptions::new().file_name("price.uwpart.md"));
//! let resolution = resolve(&record, &parts);
//! let deal = resolution.deal().ok_or("unresolved")?;
//! let price = deal.lookup("valuation.purchase_price").ok_or("no price")?;
//! assert_eq!(price.location().to_string(), "price.uwpart.md:7:21");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ````

mod composite;
mod directive;
mod graph;
mod inherit;
mod part;
mod parts;
mod report;
mod resolution;
mod rules;
mod section;
mod text;

use std::fmt;

use serde::{Serialize, Serializer};

pub use self::composite::{Composite, Contribution, Member, Stale};
pub use self::graph::Bounds;
pub use self::inherit::Inherited;
pub use self::part::Part;
pub use self::parts::{Parts, Resolver};
pub(crate) use self::report::{Settings, check};
pub use self::resolution::{Resolution, resolve};
pub(crate) use self::rules::{FAILED_MEMBER, RULES, UNCOVERED};

/// How far a record or a composite could be put together (Composition 4.4).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// Everything is there and up to date.
    Resolved,
    /// Everything is there, but a record was made with an earlier version of another.
    Stale,
    /// Something is missing or malformed, or a bound is passed.
    Unresolved,
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Resolved => "resolved",
            Self::Stale => "stale",
            Self::Unresolved => "unresolved",
        })
    }
}

impl Serialize for Status {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
