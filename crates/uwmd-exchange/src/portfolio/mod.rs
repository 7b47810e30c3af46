//! Portfolio profiles (Protocol XV).

pub(crate) const RULES: &[uwmd_parse::Rule] = &[];
