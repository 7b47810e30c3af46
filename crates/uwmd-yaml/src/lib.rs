//! The YAML subset of UW Markdown frontmatter (Format Appendix D and 2.2a).
//!
//! [`parse`] gives the entries in the order written, each with its place in the text, or a
//! [`Refusal`] that names the feature outside the subset.
//!
//! ```
//! use uwmd_yaml::{Data, Feature};
//!
//! let text = "city: Tucson # a comment\nzip: 07302\n";
//! let entries = uwmd_yaml::parse(text)?;
//! assert_eq!(entries[0].key(), "city");
//! assert_eq!(&text[entries[0].value().span()], "Tucson");
//! assert_eq!(entries[1].value().data(), &Data::String("07302".into()));
//!
//! let refusal = uwmd_yaml::parse("flags: [a, b]").unwrap_err();
//! assert_eq!(refusal.feature(), Feature::FlowSequence);
//! # Ok::<(), uwmd_yaml::Refusal>(())
//! ```

mod block;
mod node;
mod refusal;
mod scalar;

pub use block::parse;
pub use node::{Data, Entry, Node};
pub use refusal::{Feature, Refusal};
