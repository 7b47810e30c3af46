//! What a host makes of a deal's asset class (Protocol X.2.2).

use serde::Serialize;
use uwmd_parse::{AssetClass, Document, Finding, Rule, Value};

use super::manifest::text;
use super::{Module, Registry};
use crate::values::entries;

pub(super) const DEGRADED: Rule = Rule::warning("MOD-FALLBACK-001", "Protocol X.2.2")
    .checks("The module of a custom class is loaded, and not merely known.")
    .why("The deal can be shown as the nearest built-in class, but its own rules did not run.")
    .mend("Load the module with `--module`.");
pub(super) const UNRESOLVED: Rule = Rule::error("MOD-MISSING-001", "Protocol X.2.2")
    .checks("When modules are loaded, one of them declares the deal's custom class.")
    .why("Nothing says what such a deal must hold, or which built-in class is nearest.")
    .mend("Get the module from the deal's sender, and load it with `--module`.");

/// How far a host can read a deal of some class.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(tag = "status", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Resolution {
    /// The class is built in, or a loaded module declares it.
    Resolved {
        /// The name that a module gives its class.
        #[serde(skip_serializing_if = "Option::is_none")]
        display_name: Option<String>,
    },
    /// The class is known, but its module is not loaded: this is not a full reading.
    Degraded {
        /// The nearest built-in class.
        fallback: AssetClass,
    },
    /// Nothing is known of the class that would let a host stand in for its module.
    Unresolved,
}

impl std::fmt::Display for Resolution {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Resolved { display_name } => {
                f.write_str(display_name.as_deref().unwrap_or("built in"))
            }
            Self::Degraded { fallback } => write!(f, "degraded to {fallback}"),
            Self::Unresolved => f.write_str("unresolved"),
        }
    }
}

impl Registry {
    /// `None` for a deal whose `asset_class` is absent or no lawful name, which validation reports.
    pub(super) fn resolve(&self, deal: &Document) -> Option<(Resolution, Option<Finding>)> {
        if deal.asset_class().is_some() {
            return Some((Resolution::Resolved { display_name: None }, None));
        }
        let value = deal.frontmatter().get("asset_class")?;
        let class = value.as_str().filter(|id| uwmd_meta::is_custom_class(id))?;
        if let Some(declaration) = self.modules.iter().find_map(|it| it.declaration(class)) {
            let display_name = Some(text(declaration, "display_name").to_owned());
            return Some((Resolution::Resolved { display_name }, None));
        }
        let fallback_of =
            |it: &Module| AssetClass::from_id(it.declaration(class)?.str_at("fallback")?);
        let mut message = format!("no loaded module declares the class `{class}`");
        let (resolution, rule) = match self.known.iter().find_map(fallback_of) {
            Some(fallback) => {
                message +=
                    &format!("; the nearest is `{fallback}`, but this is not a full reading");
                (Resolution::Degraded { fallback }, DEGRADED)
            }
            None => (Resolution::Unresolved, UNRESOLVED),
        };
        let listed: Vec<_> = listed(deal).map(|(id, _)| id).collect();
        if !listed.is_empty() {
            message += &format!(" (the deal lists `{}`)", listed.join("`, `"));
        }
        Some((resolution, Some(rule.finding(message).at(value))))
    }
}

/// The id and the entry of each module that the frontmatter lists (Format 2.2a).
pub(super) fn listed(deal: &Document) -> impl Iterator<Item = (&str, Value<'_>)> {
    entries(deal.frontmatter(), "modules").filter_map(|entry| Some((entry.str_at("id")?, entry)))
}
