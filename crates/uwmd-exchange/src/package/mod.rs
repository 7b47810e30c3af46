//! Deal packages.

pub(crate) const RULES: &[uwmd_parse::Rule] = &[];
