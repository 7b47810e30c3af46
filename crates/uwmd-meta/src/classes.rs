//! Field contracts of the built-in classes (Format 4.29 to 4.35).

use uwmd_parse::{Document, Finding, Rule};

pub(crate) const RULES: &[Rule] = &[];

pub(crate) fn check(_deal: &Document, _findings: &mut Vec<Finding>) {}
