//! The validation result of Format 5.6.

use uwmd_parse::{Document, Rule};

use crate::{Check, Options};

pub(crate) const RULES: &[Rule] = &[];

#[derive(Debug, Clone, Default)]
pub(crate) struct Settings {}

/// The validation result.
#[derive(Debug, Clone)]
pub struct Validation {}

pub(crate) fn check(_deal: &Document, _options: &Options, _checks: &mut Vec<Check>) -> Validation {
    Validation {}
}
