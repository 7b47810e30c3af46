//! Modules: sections, calculations, rules and asset classes that others add to the standard
//! (Protocol VII and X).
//!
//! Read each manifest into a [`Module`] and load it into a [`Registry`]. Then [`Registry::run`] it
//! on a deal, or give it to [`Options::modules`] so that validation and verification do.
//!
//! ````
//! use uwmd_parse::{Document, ReadOptions};
//! use uwmd_verify::modules::{Module, Registry};
//!
//! let manifest = r#"{
//!   "manifest_version": "1", "id": "com.example.policy", "name": "Credit policy",
//!   "version": "1.0.0", "description": "Our limits.", "authors": ["Credit"], "license": "MIT",
//!   "requires_protocol": "^4.0.0", "requires_format": "^3.0", "requires_conformance": "verifier",
//!   "validations": [{ "code": "BANK-01", "severity": "error", "message": "the loan is too large",
//!                     "rule": "debt_structure.loan_amount <= 5000000" }]
//! }"#;
//! let mut registry = Registry::new();
//! registry.load(Module::from_json(manifest, &ReadOptions::new())?)?;
//!
//! let deal = Document::parse(
//!     r#"---
//! uw_version: "3.0"
//! ---
//! ```json uw:section=debt_structure
//! { "loan_amount": 5040000 }
//! ```
//! "#,
//! )?;
//! let run = registry.run(&deal);
//! assert!(run.issues().any(|issue| issue.code() == "BANK-01"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ````
//!
//! The `modules` cargo feature adds a JSON Schema validator and a YAML parser. Without it, a
//! section's schema is not applied, which leaves a verification unverifiable.

mod class;
mod codes;
mod custom;
mod form;
mod manifest;
mod names;
mod outcome;
mod range;
mod refusal;
mod registry;
mod report;
mod run;
#[cfg(feature = "modules")]
mod schema;
mod shape;
mod signature;
#[cfg(feature = "modules")]
mod yaml;

use std::collections::HashSet;
use std::sync::Arc;

pub use class::Resolution;
pub(crate) use codes::RULES;
pub use manifest::Module;
pub use outcome::{Computed, Run};
pub use refusal::Refusal;
pub use registry::Registry;
#[cfg(feature = "modules")]
pub use schema::Shape;
pub use signature::SignaturePolicy;
use uwmd_meta::{Criteria, Limit};
use uwmd_parse::{Document, Finding, Value};

use crate::{Check, Options};

/// Checks what needs no module: the deal's list of modules, and its own calculations.
pub(crate) fn check(deal: &Document, options: &Options, checks: &mut Vec<Check>) {
    checks.extend(report::of_listed(options.modules.0.as_deref(), deal));
    custom::check(deal, checks);
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Settings(Option<Arc<Registry>>);

impl Options {
    /// Runs these modules in validation and verification. A deal of a custom class that they do
    /// not declare then has an error, where without a registry it is only unverifiable.
    pub fn modules(mut self, registry: impl Into<Arc<Registry>>) -> Self {
        self.modules = Settings(Some(registry.into()));
        self
    }
}

impl Settings {
    /// Runs the modules, adds their lines to `checks`, and gives their issues.
    pub(crate) fn run(&self, deal: &Document, checks: &mut Vec<Check>) -> Vec<Finding> {
        let Some(registry) = &self.0 else { return Vec::new() };
        let run = registry.run(deal);
        report::of_run(registry, &run, checks);
        run.issues().cloned().collect()
    }

    /// Whether [`run`](Self::run) says what became of the deal's class.
    pub(crate) fn resolves_class(&self, deal: &Document) -> bool {
        self.0.as_ref().is_some_and(|registry| registry.resolve(deal).is_some())
    }

    /// The sections that the modules for the deal declare, or that its class names.
    pub(crate) fn sections(&self, deal: &Document) -> HashSet<&str> {
        let class = manifest::text(deal.frontmatter(), "asset_class");
        let mut ids = Vec::new();
        for module in self.applying(deal) {
            ids.extend(module.list("sections").filter_map(|entry| entry.get("id")));
            let lists = ["required_sections", "optional_sections"];
            let lists = lists.iter().filter_map(|list| module.declaration(class)?.get(list));
            ids.extend(lists.flat_map(Value::items));
        }
        ids.into_iter().filter_map(Value::as_str).collect()
    }

    /// Adds the limits of the modules for the deal. The lender's own hold, then a later module's.
    pub(crate) fn criteria(&self, deal: &Document, lender: Criteria) -> Criteria {
        let limits = self.applying(deal).flat_map(Module::limits);
        let limits: Vec<_> = limits.filter_map(|(limit, it)| Some((limit, it.as_f64()?))).collect();
        limits.into_iter().rfold(lender, |criteria, (limit, value)| criteria.or_limit(limit, value))
    }

    /// The module whose value for `limit` holds unless the lender has one, and that value.
    pub(crate) fn mover(&self, deal: &Document, limit: Limit) -> Option<(&str, f64)> {
        let value = |module: &Module| module.limits().find(|it| it.0 == limit)?.1.as_f64();
        self.applying(deal).filter_map(|module| Some((module.id(), value(module)?))).last()
    }

    fn applying<'a>(&'a self, deal: &Document) -> impl Iterator<Item = &'a Module> {
        self.0.iter().flat_map(|registry| registry.applying(deal)).map(|(_, module)| module)
    }
}
