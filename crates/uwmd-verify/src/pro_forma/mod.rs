//! The pro-forma profile (RFC 0092).

use uwmd_parse::{Document, Rule};

use crate::{Check, Options};

pub(crate) const RULES: &[Rule] = &[];

pub(crate) fn check(_deal: &Document, _options: &Options, _checks: &mut Vec<Check>) {}
