//! Hashes, chains and signatures.

use uwmd_parse::{Document, ParseError};

use crate::{Check, Options};

pub(crate) const RULES: &[uwmd_parse::Rule] = &[];

#[derive(Debug, Clone, Default)]
pub(crate) struct Settings {
    pub(crate) keys: Option<uwmd_integrity::KeyStore>,
}

/// The standard's integrity result.
#[derive(Debug, Clone, serde::Serialize)]
pub struct Integrity {}

impl Integrity {
    /// Whether `uwmd verify --integrity` accepts the deal.
    pub fn is_ok(&self) -> bool {
        false
    }
}

pub(crate) fn check(_deal: &Document, _options: &Options, _checks: &mut Vec<Check>) -> Integrity {
    Integrity {}
}

/// The result for a deal that could not be read.
pub(crate) fn unreadable(_error: &ParseError, _options: &Options) -> Integrity {
    Integrity {}
}
