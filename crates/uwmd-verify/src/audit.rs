//! Does the deal foot?

use uwmd_parse::Document;

use crate::{Check, Options};

pub(crate) fn check(_deal: &Document, _options: &Options, _checks: &mut Vec<Check>) {}
