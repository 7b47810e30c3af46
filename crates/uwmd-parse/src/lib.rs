//! Reads UW Markdown deals (Format 3.0): the Reader tier of Protocol II.1.
//!
//! A [`Document`] owns its text and keeps what other parsers drop: member order, each number's
//! spelling and the place of every value. A [`Value`] is a copyable cursor over it.
//!
//! ````
//! use uwmd_parse::Document;
//!
//! let deal = Document::parse(
//!     r#"---
//! uw_version: "3.0"
//! ---
//! ```json uw:section=valuation
//! { "purchase_price": 7200000, "going_in_cap_rate": 0.0550 }
//! ```
//! "#,
//! )?;
//! let rate = deal.lookup("valuation.going_in_cap_rate").ok_or("no cap rate")?;
//! assert_eq!(rate.as_f64(), Some(0.055));
//! assert_eq!(rate.decimals(), Some(4));
//! assert_eq!(rate.location().line(), 5);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ````
//!
//! The crate also holds the vocabulary that the others share: [`Rule`], [`Finding`], [`Verdict`],
//! [`AssetClass`], [`Date`] and the standard's rounding, [`quantize`].

mod asset_class;
mod block;
mod collage;
mod date;
mod document;
mod error;
mod fence;
mod figure;
mod finding;
mod frontmatter;
mod json;
mod limits;
mod line;
pub mod lite;
mod location;
mod number;
mod options;
pub mod period;
mod projection;
mod representation;
mod respell;
mod route;
mod rule;
mod section;
mod select;
mod tape;
mod text_index;
mod value;
mod verdict;
mod wide;
mod writer;

pub use asset_class::AssetClass;
pub use block::{Block, BlockStatus};
#[doc(hidden)]
pub use collage::Collage;
pub use date::Date;
pub use document::{Document, FORMAT_VERSION};
pub use error::{ParseError, ParseErrorKind};
#[doc(hidden)]
pub use figure::Figure;
pub use finding::{Finding, Mismatch, Related};
pub use json::JsonFile;
#[doc(hidden)]
pub use json::Translation;
pub use location::{Location, Span};
pub use number::quantize;
pub use options::ReadOptions;
pub use projection::Projection;
pub use rule::{Code, Rule, Severity};
#[doc(hidden)]
pub use section::STANDARD_SECTIONS;
pub use section::{Section, SectionKind};
pub use select::{Preference, Role, Selected, Unresolved, Via};
pub use value::{Children, Kind, Value};
pub use verdict::Verdict;
#[doc(hidden)]
pub use writer::is_source;

/// Every rule that this crate can report.
pub fn rules() -> impl Iterator<Item = &'static Rule> {
    [error::RULES, lite::RULES].into_iter().flatten()
}
