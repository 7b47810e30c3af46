//! Document profiles, lease abstracts and document facts.

pub(crate) const RULES: &[uwmd_parse::Rule] = &[];
