//! Modules, and the formulas that a deal brings (Protocol VI.2, VII and X).

use uwmd_parse::{Document, Rule};

use crate::{Check, Options};

pub(crate) const RULES: &[Rule] = &[];

pub(crate) fn check(_deal: &Document, _options: &Options, _checks: &mut Vec<Check>) {}

#[derive(Debug, Clone, Default)]
pub(crate) struct Settings {}
