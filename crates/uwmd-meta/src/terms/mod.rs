//! Rules on the terms of leases, loans, taxes and budgets.

use uwmd_parse::{Document, Finding, Rule};

pub(crate) const RULES: &[&[Rule]] = &[];

pub(crate) fn check(_deal: &Document, _findings: &mut Vec<Finding>) {}

pub(crate) fn admit_recoveries(_deal: &Document, _findings: &mut Vec<Finding>) {}
