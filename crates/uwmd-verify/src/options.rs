//! What the caller brings to a verification.

use crate::{Area, composition, integrity, modules, plans, receipt, validation};

/// What a verification needs besides the deal. Nothing is read from a clock, a disk or the
/// environment: the time, the keys and the lender's limits all come through here.
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct Options {
    scope: Scope,
    pub(crate) composition: composition::Settings,
    pub(crate) validation: validation::Settings,
    pub(crate) integrity: integrity::Settings,
    pub(crate) modules: modules::Settings,
    pub(crate) plans: plans::Settings,
    pub(crate) receipt: receipt::Settings,
}

#[derive(Debug, Clone, Copy, Default)]
enum Scope {
    #[default]
    Everything,
    StandardOnly,
    IntegrityOnly,
}

impl Options {
    /// Every check, with the standard's limits, no time and no keys.
    pub fn new() -> Self {
        Self::default()
    }

    /// Leaves out the audit, which is no part of the standard.
    pub fn standard_only(self) -> Self {
        Self { scope: Scope::StandardOnly, ..self }
    }

    /// Checks hashes, chains and signatures, and nothing else.
    pub fn integrity_only(self) -> Self {
        Self { scope: Scope::IntegrityOnly, ..self }
    }

    pub(crate) fn covers(&self, area: Area) -> bool {
        match self.scope {
            Scope::Everything => true,
            Scope::StandardOnly => area != Area::Audit,
            Scope::IntegrityOnly => area == Area::Integrity,
        }
    }
}
