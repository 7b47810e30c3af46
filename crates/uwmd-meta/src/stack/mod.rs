//! Rules on the capital stack and the lease-up schedule.

use uwmd_parse::{Document, Finding, Rule};

pub(crate) const RULES: &[&[Rule]] = &[];

pub(crate) fn check(_deal: &Document, _findings: &mut Vec<Finding>) {}

pub(crate) fn admit_lease_up(_deal: &Document, _findings: &mut Vec<Finding>) {}

pub(crate) fn admit_sizing(_deal: &Document, _findings: &mut Vec<Finding>) {}
