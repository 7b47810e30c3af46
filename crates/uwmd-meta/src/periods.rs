//! Period series (Protocol VIII.2a).

use uwmd_parse::{Document, Finding, Rule};

pub(crate) const RULES: &[Rule] = &[];

pub(crate) fn check(_deal: &Document, _findings: &mut Vec<Finding>) {}
