//! Market data.

pub(crate) const RULES: &[uwmd_parse::Rule] = &[];
