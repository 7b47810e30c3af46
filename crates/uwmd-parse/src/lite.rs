//! UW Lite: the `.uw.md` summary form.

use crate::Rule;

pub(crate) const RULES: &[Rule] = &[];
