//! Property cash-flow assembly (Protocol VIII.9.6).

pub(crate) const RULES: &[uwmd_parse::Rule] = &[];
