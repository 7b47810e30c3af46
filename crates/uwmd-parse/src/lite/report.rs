//! What a compilation did (Lite 8).

use serde::Serialize;

use super::field::Field;
use super::{PROFILE, SOURCE_SECTION, catalogue, writer};
use crate::Value;

/// Where each field of a summary went, and what was filled in. It serializes as the report of a
/// compilation that had no fault.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Compilation {
    profile: &'static str,
    mappings: Vec<Mapping>,
    defaults: Vec<Filled>,
    /// Every fault refuses the summary, so a compilation has none.
    issues: [(); 0],
    source_preserved_in: &'static str,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
struct Mapping {
    lite_path: String,
    target_path: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
struct Filled {
    path: &'static str,
    value: String,
    reason: &'static str,
}

impl Compilation {
    pub(super) fn of(frontmatter: Value<'_>, fields: &[Field]) -> Self {
        let mappings = fields.iter().map(|Field { path, .. }| Mapping {
            lite_path: path.clone(),
            target_path: catalogue::find(path).map_or(&**path, |alias| alias.deal_path).to_owned(),
        });
        let modified = writer::default_modified(frontmatter).and_then(Value::as_str);
        let modified = modified.map(|created| Filled {
            path: "frontmatter.last_modified",
            value: created.to_owned(),
            reason: "the summary states none, so it is the time of its creation",
        });
        let author = writer::author(frontmatter).is_none().then(|| Filled {
            path: "frontmatter.created_by",
            value: writer::UNKNOWN_AUTHOR.to_owned(),
            reason: "the summary names no author, and each block needs an actor",
        });
        Self {
            profile: PROFILE,
            mappings: mappings.collect(),
            defaults: modified.into_iter().chain(author).collect(),
            issues: [],
            source_preserved_in: SOURCE_SECTION,
        }
    }

    /// Each anchor's path and its path in the deal, in the summary's order.
    pub fn mappings(&self) -> impl Iterator<Item = (&str, &str)> {
        self.mappings.iter().map(|it| (it.lite_path.as_str(), it.target_path.as_str()))
    }

    /// The path and value of whatever the summary did not state.
    pub fn defaults(&self) -> impl Iterator<Item = (&str, &str)> {
        self.defaults.iter().map(|it| (it.path, it.value.as_str()))
    }
}
