//! Whether each block was written as its edit policy allows: POL (Protocol V.3 and V.10).
//!
//! These findings are no part of a validation result: the standard reports them apart.
//!
//! ````
//! use uwmd_meta::policy::{Authority, Policies};
//! use uwmd_parse::Document;
//!
//! let deal = Document::parse(
//!     r#"---
//! uw_version: "3.0"
//! ---
//! ```json uw:section=valuation
//! { "_meta": { "provenance": { "source": "agent/pricer" } } }
//! ```
//! "#,
//! )?;
//! assert!(Policies::standard().findings(&deal).is_empty());
//! let no_agents = Policies::none().with("*", Authority::HumanOnly, false);
//! assert_eq!(no_agents.findings(&deal)[0].code(), "POL-01");
//! # Ok::<(), uwmd_parse::ParseError>(())
//! ````

use std::collections::HashSet;

use uwmd_parse::{Block, Document, Finding, Rule, Section, SectionKind, Value};

use crate::admit::{Admit, Expect};
use crate::source::Writer;

const AUTHORITY: Rule = Rule::error("POL-01", "Protocol V.10")
    .checks("Each current block was written by a kind of writer that its edit policy allows.")
    .why("Some figures may be set only by a person, or only by the lender's own systems.")
    .mend("Have an allowed writer supersede the block, or add a policy for this source.");
const HISTORY: Rule = Rule::error("POL-02", "Protocol V.10")
    .checks("A revised block from an agent or a document keeps its earlier revision in the file.")
    .why("Without it nobody can see what the figures were before they were changed.")
    .mend("Restore the earlier revision as a superseded block.");
const MALFORMED: Rule = Rule::error("POLICY-01", "uwmd; Protocol V.3")
    .checks("A list of edit policies gives each a source pattern, an authority and a history rule.")
    .why("A policy that was skipped would let through the edits that it is meant to stop.")
    .mend("Give each entry `source_pattern`, `authority` and `supersede_on_edit`.");

pub(crate) const RULES: &[Rule] = &[AUTHORITY, HISTORY, MALFORMED];

/// Who may write under a policy.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Authority {
    /// Any writer.
    Either,
    /// Only `manual`.
    HumanOnly,
    /// Only `agent/…`.
    AgentOnly,
    /// Only `system/…` and `institution/…`.
    SystemOnly,
}

impl Authority {
    const IDS: [&str; 4] = ["either", "human_only", "agent_only", "system_only"];
    const ALL: [Self; 4] = [Self::Either, Self::HumanOnly, Self::AgentOnly, Self::SystemOnly];

    fn from_id(id: &str) -> Option<Self> {
        Self::IDS.into_iter().zip(Self::ALL).find(|pair| pair.0 == id).map(|pair| pair.1)
    }

    /// The spelling in a list of policies, such as `system_only`.
    pub fn id(self) -> &'static str {
        Self::IDS[self as usize]
    }

    /// Whether the writer whose source is `source` may write.
    pub fn admits(self, source: &str) -> bool {
        self.restriction().is_none_or(|(only, _)| Writer::of(source) == Some(only))
    }

    /// The one kind of writer allowed, and its name in a message.
    fn restriction(self) -> Option<(Writer, &'static str)> {
        match self {
            Self::Either => None,
            Self::HumanOnly => Some((Writer::Human, "people")),
            Self::AgentOnly => Some((Writer::Agent, "agents")),
            Self::SystemOnly => Some((Writer::System, "systems")),
        }
    }
}

#[derive(Debug, Clone)]
struct Policy {
    pattern: String,
    authority: Authority,
    supersede_on_edit: bool,
}

/// A list of edit policies. The most specific pattern that matches a block's source governs it.
#[derive(Debug, Clone)]
#[must_use]
pub struct Policies(Vec<Policy>);

impl Default for Policies {
    fn default() -> Self {
        Self::standard()
    }
}

impl Policies {
    /// The standard's policies, which cover every source.
    pub fn standard() -> Self {
        Self::none()
            .with("agent/*", Authority::Either, true)
            .with("manual", Authority::Either, false)
            .with("document/*", Authority::Either, true)
            .with("system/*", Authority::SystemOnly, false)
            .with("institution/*", Authority::SystemOnly, false)
            .with("*", Authority::Either, true)
    }

    /// An empty list. A source that no policy covers is not authorized.
    pub fn none() -> Self {
        Self(Vec::new())
    }

    /// Adds a policy. In `pattern`, `*` stands for any text; `supersede_on_edit` says that an edit
    /// must keep the block that it replaces.
    pub fn with(mut self, pattern: &str, authority: Authority, supersede_on_edit: bool) -> Self {
        self.0.push(Policy { pattern: pattern.to_owned(), authority, supersede_on_edit });
        self
    }

    /// Reads a JSON list of `{ source_pattern, authority, supersede_on_edit }`.
    ///
    /// # Errors
    /// Gives a finding for each entry or member that is missing or of the wrong type.
    pub fn from_json(list: Value<'_>) -> Result<Self, Vec<Finding>> {
        if !list.is_array() {
            return Err(vec![
                MALFORMED.finding(format!("the policies are {list}, not a list")).at(list),
            ]);
        }
        let mut faults = Vec::new();
        let admit = &mut Admit::new(MALFORMED, &mut faults);
        let policies = list.items().filter_map(|entry| Policy::read(entry, admit)).collect();
        if faults.is_empty() { Ok(Self(policies)) } else { Err(faults) }
    }

    /// POL-01 and POL-02 for the deal's current blocks.
    pub fn findings(&self, deal: &Document) -> Vec<Finding> {
        let mut findings = Vec::new();
        for section in deal.sections() {
            let kept: HashSet<_> = section.history().map(Block::variant).collect();
            for block in section.blocks() {
                // A source that is absent or not text has its own codes.
                let Some(source) = block.content().at("_meta.provenance.source") else { continue };
                let Some(text) = source.as_str() else { continue };
                let policy = self.governing(text);
                findings.extend(authority(source, Writer::of(text), policy));
                if policy.is_some_and(|policy| policy.supersede_on_edit) {
                    findings.extend(history(section, block, source, &kept));
                }
            }
        }
        findings
    }

    /// Who may write a block of this source, and whether an edit must keep what it replaces; `None`
    /// if no policy covers the source.
    pub fn of(&self, source: &str) -> Option<(Authority, bool)> {
        self.governing(source).map(|policy| (policy.authority, policy.supersede_on_edit))
    }

    /// The first of the most specific: an exact pattern, else the one with the most fixed text.
    fn governing(&self, source: &str) -> Option<&Policy> {
        let matching = self.0.iter().rev().filter(|policy| matches(&policy.pattern, source));
        matching.max_by_key(|policy| {
            let wildcards = policy.pattern.matches('*').count();
            (wildcards == 0, policy.pattern.len() - wildcards)
        })
    }
}

impl Policy {
    fn read(entry: Value<'_>, admit: &mut Admit<'_>) -> Option<Self> {
        admit.value(entry, Expect::Object)?;
        let pattern = admit.required(entry, "source_pattern", Expect::NonEmptyText);
        let authority = admit.required(entry, "authority", Expect::OneOf(&Authority::IDS));
        let supersede_on_edit = admit.required(entry, "supersede_on_edit", Expect::Bool);
        Some(Self {
            pattern: pattern?.as_str()?.to_owned(),
            authority: Authority::from_id(authority?.as_str()?)?,
            supersede_on_edit: supersede_on_edit?.as_bool()?,
        })
    }
}

fn matches(pattern: &str, source: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == source };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = source.strip_prefix(start).and_then(|rest| rest.strip_suffix(end));
    between
        .and_then(|text| {
            middle.split('*').try_fold(text, |text, part| Some(text.split_once(part)?.1))
        })
        .is_some()
}

/// POL-01.
fn authority(
    source: Value<'_>,
    writer: Option<Writer>,
    policy: Option<&Policy>,
) -> Option<Finding> {
    let message = match policy {
        None => format!("no edit policy covers the source {source}"),
        Some(Policy { pattern, authority, .. }) => {
            let (_, who) = authority.restriction().filter(|only| Some(only.0) != writer)?;
            format!("{source} wrote this block, but the policy for `{pattern}` allows only {who}")
        }
    };
    Some(AUTHORITY.finding(message).at(source))
}

/// POL-02. `kept` has the variants of the section's history.
fn history(
    section: Section<'_>,
    block: Block<'_>,
    source: Value<'_>,
    kept: &HashSet<Option<&str>>,
) -> Option<Finding> {
    let revision = block.content().at("_meta.lifecycle.revision")?;
    let has_prior = match section.kind() {
        SectionKind::AppendOnly => true,
        _ if section.has_variants() => {
            kept.contains(&Some(block.variant_key())) || kept.contains(&None)
        }
        _ => !kept.is_empty(),
    };
    (revision.as_f64()? > 1.0 && !has_prior).then(|| {
        let id = section.id();
        let message = format!("this is revision {revision} of `{id}`, but no earlier one is kept");
        let finding = HISTORY.finding(message).at(revision);
        finding.with_related(source.location(), "edits by this writer must keep what they replace")
    })
}
