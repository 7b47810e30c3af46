//! The agent host (Starter guide IX): it shows a model part of a deal, checks the reply, and writes
//! it with provenance that the model cannot choose.
//!
//! ````
//! use uwmd_edit::Editor;
//! use uwmd_edit::agent::{Host, Layer, Model, Request};
//! use uwmd_integrity::Timestamp;
//! use uwmd_parse::Document;
//!
//! struct Scripted;
//!
//! impl Model for Scripted {
//!     fn complete(&mut self, _: &Request) -> Result<String, Box<dyn std::error::Error>> {
//!         Ok(r#"{ "tool_calls": [{ "name": "write_uw_section", "input": {
//!             "section_id": "rent_roll", "confidence": "high", "human_review_required": false,
//!             "flags": [], "section_data": { "total_units": 40 } } }] }"#.to_owned())
//!     }
//! }
//!
//! let deal = Document::parse("---\nuw_version: \"3.0\"\n---\n")?;
//! let now = Timestamp::parse("2027-03-01T09:30:00Z").ok_or("not an instant")?;
//! let layer = Layer::of("L0-01").ok_or("no such layer")?;
//! let host = Host::new(layer, Editor::new("agent/L0-01", "credit-desk", &now));
//! let run = host.run(&deal, &mut Scripted)?;
//! let source = run.edited().deal().lookup("rent_roll._meta.provenance.source");
//! assert_eq!(source.and_then(|source| source.as_str()), Some("agent/L0-01"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ````

mod context;
mod host;
mod layer;
mod recording;
mod request;
mod tool;

use std::error::Error;

pub use context::{Excerpt, Profile};
pub use host::{Host, Run};
pub use layer::Layer;
pub use recording::Recording;
pub use request::Request;
use uwmd_parse::Rule;

const NOT_READY: Rule = Rule::error("AGENT-01", "uwmd; Starter guide IX.1, Format 3.3")
    .checks("An agent runs only on a deal that has its layer's inputs and no blocking flag.")
    .why("A model that is asked about figures that are not there will tend to supply them.")
    .mend("Add the missing sections, or have a person clear the flag.");
const NO_REPLY: Rule = Rule::error("AGENT-02", "uwmd; Starter guide IX.5")
    .checks("The model, or the recording of it, answers the request.")
    .why("The run is logged as failed, so that nobody takes the layer for done.")
    .mend("Mend the cause that the message gives, and run the layer again.");
const REJECTED: Rule = Rule::error("AGENT-03", "uwmd; Starter guide IX.3 and IX.6")
    .checks("A model's reply fits the tool's schema, its layer's sections and any required shape.")
    .why("A reply is written whole or not at all: half of one would pass for a finished analysis.")
    .mend("Run the layer again, with instructions that address the fault.");

pub(crate) const RULES: &[Rule] = &[NOT_READY, NO_REPLY, REJECTED];

/// Whatever answers for an agent.
pub trait Model {
    /// The reply to `request`: the JSON text `{ "tool_calls": [{ "name": …, "input": … }] }`. It is
    /// text so that numbers reach the deal as the model spelt them.
    ///
    /// # Errors
    /// When there is no reply. The host logs the cause and does not ask again.
    fn complete(&mut self, request: &Request) -> Result<String, Box<dyn Error>>;
}
