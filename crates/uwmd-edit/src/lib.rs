//! Changes a UW Markdown deal in place. Line ends, indentation, spellings and every other byte
//! that a change does not concern stay as they are.
//!
//! An [`Editor`] changes figures under the standard's edit policies, [`Stamping`] hashes and signs,
//! and a [`Diff`] says what changed. The [`agent`] module lets a model write through an editor.
//!
//! ````
//! use uwmd_edit::Stamping;
//! use uwmd_parse::Document;
//!
//! let deal = Document::parse(
//!     r#"---
//! uw_version: "3.0"
//! ---
//! ```json uw:section=valuation
//! { "_meta": { "section": "valuation" }, "going_in_cap_rate": 0.0550 }
//! ```
//! "#,
//! )?;
//! let stamped = Stamping::new().apply(&deal)?;
//! assert!(stamped.text().contains(r#""valuation", "integrity": { "content_hash": ""#));
//! assert!(stamped.text().contains("0.0550"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ````

pub mod agent;
mod diff;
mod editor;
pub mod migrate;
mod outcome;
mod splice;
mod stamping;
mod starter;

pub use diff::{Diff, FieldChange, MetricChange};
#[doc(hidden)]
pub use editor::Acceptance;
pub use editor::{Confidence, Edit, EditError, Edited, Editor, Notice};
pub use outcome::{Action, Change, StampError, Stamped};
#[doc(hidden)]
pub use splice::{quoted, yaml_quoted};
pub use stamping::Stamping;
pub use starter::Starter;
pub use uwmd_integrity;
pub use uwmd_meta;
pub use uwmd_parse;

/// Every rule that this crate can report.
pub fn rules() -> impl Iterator<Item = &'static uwmd_parse::Rule> {
    [agent::RULES, editor::RULES].into_iter().flatten()
}
