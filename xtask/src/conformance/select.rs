//! Which cases a run takes, and which of those the implementation claims (Protocol II.6a.4–5).

use std::collections::BTreeSet;

use clap::Args;
use serde::Deserialize;

use super::case::Case;
use crate::error::{Error, Result};

const PROFILES: [&str; 8] = [
    "module",
    "integrity",
    "representations",
    "portfolio",
    "sensitivity",
    "stochastic",
    "pro-forma",
    "document-facts",
];

/// The numbered tiers of Protocol 1: each one's number, suite and subcommand.
const NUMBERED: [(&str, &str, &str); 4] = [
    ("1", "documents", "parse"),
    ("2", "editor", "edit"),
    ("3", "calc", "calc"),
    ("4", "agent", "agent"),
];

/// The `id` in uwmd's own manifest.
const OUR_ID: &str = "uwmd-rs";

/// The subcommands of Protocol II.6a.1. `verify` is the standard's only with `--integrity`.
const PROTOCOL_COMMANDS: [&str; 14] = [
    "parse",
    "validate",
    "render",
    "edit",
    "calc",
    "verify-metrics",
    "verify-cash-flows",
    "verify-property-cash-flows",
    "verify-waterfall",
    "verify-capital-stack",
    "verify-lease-up",
    "verify-receipt",
    "verify-reserve-accounts",
    "verify-reserve-draws",
];

#[derive(Args)]
pub(crate) struct Selection {
    /// Run only the cases whose id contains one of these
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,
    /// Suites by name; `reader` or `verifier`; or 1 (reader), 2 (editor), 3 (calc), 4 (agent)
    #[arg(long, visible_alias = "suite", value_delimiter = ',', value_name = "NAME,…")]
    tier: Vec<String>,
    /// The cases of these profiles
    #[arg(long, value_delimiter = ',', value_name = "NAME,…", value_parser = PROFILES)]
    profile: Vec<String>,
    /// The cases of the starter products, which are outside the standard
    #[arg(long)]
    starter_products: bool,
}

impl Selection {
    pub(crate) fn is_everything(&self) -> bool {
        self.filters.is_empty() && !self.names_a_scope()
    }

    fn names_a_scope(&self) -> bool {
        !self.tier.is_empty() || !self.profile.is_empty() || self.starter_products
    }

    /// The selected cases. A misspelt name must not look like a run in which nothing failed.
    pub(crate) fn apply(&self, mut cases: Vec<Case>) -> Result<Vec<Case>> {
        let suites: BTreeSet<_> = cases.iter().map(|case| case.suite.as_str()).collect();
        let is_known = |tier: &str| {
            suites.contains(tier)
                || matches!(tier, "reader" | "verifier")
                || NUMBERED.iter().any(|&(number, ..)| number == tier)
        };
        if let Some(unknown) = self.tier.iter().find(|tier| !is_known(tier)) {
            let suites = Vec::from_iter(suites).join(", ");
            return Err(Error::Other(format!(
                "no suite is called `{unknown}`; there are {suites}"
            )));
        }
        cases.retain(|case| self.takes(case));
        if cases.is_empty() {
            return Err(Error::Other("no case matches the selection".to_owned()));
        }
        Ok(cases)
    }

    fn takes(&self, case: &Case) -> bool {
        let in_scope = !self.names_a_scope()
            || self.tier.iter().any(|tier| is_in_tier(case, tier))
            || self.profile.contains(&case.target)
            || (self.starter_products && case.target == "starter-products");
        in_scope
            && (self.filters.is_empty() || self.filters.iter().any(|part| case.id.contains(part)))
    }
}

fn is_in_tier(case: &Case, tier: &str) -> bool {
    match tier {
        "reader" => case.target == "reader",
        "verifier" => matches!(case.target.as_str(), "reader" | "verifier"),
        "1" if case.target == "reader" => true,
        _ => {
            case.suite == tier
                || NUMBERED.iter().any(|&(number, suite, command)| {
                    number == tier && (case.suite == suite || case.command == command)
                })
        }
    }
}

/// What an implementation's `manifest` says that it does.
#[derive(Debug, Default, Deserialize)]
pub(crate) struct Claims {
    id: Option<String>,
    version: Option<String>,
    #[serde(default)]
    pub(crate) capabilities: Vec<String>,
    #[serde(default)]
    pub(crate) profiles: Vec<String>,
}

impl Claims {
    /// The engine that uwmd names in its receipts, if this is uwmd.
    pub(crate) fn own_engine(&self) -> Option<(&str, &str)> {
        Some("uwmd").filter(|_| self.id.as_deref() == Some(OUR_ID)).zip(self.version.as_deref())
    }

    /// Why the case does not apply. Declaring nothing claims everything (Protocol II.6a.5).
    pub(crate) fn excuse(&self, case: &Case) -> Option<String> {
        if let Some(why) = case.old.as_ref().and_then(|run| run.excuse) {
            return Some(why.to_owned());
        }
        let is_another = self.id.as_ref().is_some_and(|id| id != OUR_ID);
        if is_another && (case.old.is_some() || (case.is_ours() && !keeps_to_the_protocol(case))) {
            return Some("needs a command or flag that only uwmd has".to_owned());
        }
        if self.capabilities.is_empty() {
            return None;
        }
        if PROFILES.contains(&case.target.as_str()) && !self.profiles.contains(&case.target) {
            return Some(format!("unverifiable: the profile {} is not claimed", case.target));
        }
        let required = case.requires_capabilities.iter().map(String::as_str);
        let missing: Vec<_> =
            required.filter(|flag| !self.capabilities.iter().any(|held| held == flag)).collect();
        (!missing.is_empty()).then(|| format!("not claimed: {}", missing.join(", ")))
    }
}

fn keeps_to_the_protocol(case: &Case) -> bool {
    let flags = case.args.iter().filter_map(|arg| arg.strip_prefix("--")?.split('=').next());
    let known: &[&str] = match case.command.as_str() {
        "verify" if flags.clone().any(|flag| flag == "integrity") => {
            &["json", "integrity", "signing", "keystore", "document-signature"]
        }
        command if PROTOCOL_COMMANDS.contains(&command) => {
            &["json", "variant", "inputs", "format", "institution"]
        }
        _ => return false,
    };
    flags.into_iter().all(|flag| known.contains(&flag))
}
