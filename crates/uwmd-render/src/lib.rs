//! What people read of a UW Markdown deal: summaries in its locale, flat data, and the HTML report.
//!
//! ````
//! use uwmd_parse::Document;
//! use uwmd_render::{Html, KeyMetric, KeyMetrics};
//! use uwmd_verify::Options;
//!
//! let deal = Document::parse(
//!     r#"---
//! uw_version: "3.0"
//! asset_class: office
//! locale: en-GB
//! ---
//! ```json uw:section=noi_model
//! { "net_operating_income": 450000 }
//! ```
//! ```json uw:section=valuation
//! { "purchase_price": 7200000 }
//! ```
//! "#,
//! )?;
//! assert_eq!(KeyMetrics::of(&deal).get(KeyMetric::CapRate).recomputed(), Some(0.0625));
//!
//! let report = uwmd_verify::verify(&deal, &Options::new());
//! assert!(uwmd_render::summary(&deal, &report)?.contains("£7,200,000"));
//! assert!(Html::new(&deal, &report).render()?.starts_with("<!DOCTYPE html>"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ````

mod data;
mod facts;
mod html;
mod key_metrics;
mod locale;
mod markdown;
mod safe;
mod size;

pub use data::{csv, json};
pub use html::Html;
pub use key_metrics::{KeyMetric, KeyMetrics, Reading};
pub use locale::LOCALES;
pub use markdown::{chat, summary};
#[doc(hidden)]
pub use safe::is_active;
pub use safe::{Plain, csv_cell};
pub use uwmd_calc;
pub use uwmd_parse;
pub use uwmd_verify;
