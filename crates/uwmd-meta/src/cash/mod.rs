//! Rules on dated cash: series, waterfalls and reserve accounts.

use uwmd_parse::{Document, Finding, Rule};

pub(crate) const RULES: &[&[Rule]] = &[];

pub(crate) fn check(_deal: &Document, _findings: &mut Vec<Finding>) {}

pub(crate) fn admit_waterfall_claims(_deal: &Document, _findings: &mut Vec<Finding>) {}
