//! Where a person would see something other than what the standard reads.

use crate::{Document, Finding, Rule};

pub(crate) const RULES: &[Rule] = &[];

impl Document {
    /// The places where a person would see something other than what the standard reads.
    pub fn discrepancies(&self) -> Vec<Finding> {
        Vec::new()
    }
}
