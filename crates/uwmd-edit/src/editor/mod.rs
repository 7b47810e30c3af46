//! The editor of Protocol V: who may write what, and what each write records.

mod acceptance;
mod error;
mod fence;
mod field;
mod frontmatter;
mod gaps;
mod log;
mod operation;
mod outcome;
mod provenance;
mod slot;

use uwmd_integrity::capability::{self, Grant, Operation, Write};
use uwmd_integrity::{Digest, KeyStore, Timestamp, require_head};
use uwmd_meta::policy::{Authority, Policies};
use uwmd_parse::{Block, Code, Document, Finding, Severity, Value};

pub use acceptance::Acceptance;
pub use error::EditError;
pub(crate) use error::RULES;
use error::{FORBIDDEN, HISTORY, invalid};
pub(crate) use frontmatter::blocking_flags;
pub use operation::Edit;
use operation::Kind;
pub(crate) use operation::{Draft, Form, object, one_of};
pub use outcome::{Edited, Notice};
pub use provenance::Confidence;
use slot::Slot;
pub(crate) use slot::heading;

use crate::splice::New;

/// The section that only grows (Format 4.18).
const LOG: &str = "pipeline_log";
/// The one source that is a person (Protocol V.3).
const PERSON: &str = "manual";

/// A writer at one moment, and the rules that it writes under.
///
/// ````
/// use uwmd_edit::{Edit, Editor};
/// use uwmd_integrity::Timestamp;
/// use uwmd_parse::{Document, JsonFile};
///
/// let now = Timestamp::parse("2027-03-01T09:30:00Z").ok_or("not an instant")?;
/// let deal = Document::parse("---\nuw_version: \"3.0\"\n---\n")?;
/// let operation = JsonFile::parse(
///     r#"{ "kind": "section_supersede", "section_id": "valuation",
///          "content": { "going_in_cap_rate": 0.0550 } }"#,
/// )?;
/// let agent = Editor::new("agent/appraisal", "credit-desk", &now);
/// let first = agent.apply(&deal, &Edit::read(operation.root())?)?;
///
/// // What an agent wrote stays in the file when a person corrects it.
/// let (person, rate) = (Editor::new("manual", "analyst", &now), JsonFile::parse("0.0600")?);
/// let second = person.set(first.deal(), "valuation.going_in_cap_rate", None, rate.root())?;
/// assert!(second.text().contains("0.0550") && second.text().contains("0.0600"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ````
#[derive(Debug, Clone)]
#[must_use]
pub struct Editor<'a> {
    source: &'a str,
    actor: &'a str,
    now: Timestamp,
    confidence: Option<Confidence>,
    agent_id: Option<&'a str>,
    agent_version: Option<&'a str>,
    parent: Option<Digest>,
    policies: Policies,
    gate: Option<(&'a KeyStore, Option<&'a str>)>,
    hash: bool,
    keep_history: bool,
    maintain_gaps: bool,
}

impl<'a> Editor<'a> {
    /// `source` is the writer in the grammar of Format 2.6, such as `manual` or `agent/rent-roll`;
    /// `actor` is whoever asked for the write. The standard's policies apply.
    pub fn new(source: &'a str, actor: &'a str, now: &Timestamp) -> Self {
        // A block's time is in UTC (Format 2.5).
        let utc = Timestamp::from_unix(now.unix()).filter(|_| !now.as_str().ends_with('Z'));
        Self {
            source,
            actor,
            now: utc.unwrap_or_else(|| now.clone()),
            confidence: None,
            agent_id: None,
            agent_version: None,
            parent: None,
            policies: Policies::standard(),
            gate: None,
            hash: false,
            keep_history: false,
            maintain_gaps: false,
        }
    }

    /// The confidence of what is written. Without it a new block has `medium`, and
    /// [`set`](Self::set) keeps the block's own.
    pub fn confidence(self, confidence: Confidence) -> Self {
        Self { confidence: Some(confidence), ..self }
    }

    /// The agent's id, if it is not the one in its source.
    pub fn agent_id(self, id: &'a str) -> Self {
        Self { agent_id: Some(id), ..self }
    }

    /// The agent's version.
    pub fn agent_version(self, version: &'a str) -> Self {
        Self { agent_version: Some(version), ..self }
    }

    /// The `content_hash` of the block as the writer read it. [`apply`](Self::apply) needs it for
    /// a block that has one (`INT-02`).
    pub fn parent_hash(self, hash: Digest) -> Self {
        Self { parent: Some(hash), ..self }
    }

    /// Uses these policies in place of the standard's.
    pub fn policies(self, policies: Policies) -> Self {
        Self { policies, ..self }
    }

    /// Refuses every write that `token` does not allow, as signed by one of `keys` (`POL-03`). A
    /// token never allows what the policies forbid.
    pub fn require_token(self, keys: &'a KeyStore, token: Option<&'a str>) -> Self {
        Self { gate: Some((keys, token)), ..self }
    }

    /// Gives every block that is written a `content_hash`. One in a hashed chain always gets it.
    pub fn hash(self) -> Self {
        Self { hash: true, ..self }
    }

    /// Has [`set`](Self::set) keep the earlier revision even where the policies would let it go.
    pub fn keep_history(self) -> Self {
        Self { keep_history: true, ..self }
    }

    /// Brings the `gaps` section up to date after each edit (Format 4.22).
    pub fn maintain_gaps(self) -> Self {
        Self { maintain_gaps: true, ..self }
    }

    /// Applies one operation of Protocol V.2.
    ///
    /// # Errors
    /// Refuses a write that the token or the policies do not allow, a stale parent hash, and an
    /// operation whose result would be malformed or would displace another block.
    pub fn apply(&self, deal: &Document, edit: &Edit<'_>) -> Result<Edited, EditError> {
        self.finish(match &edit.0 {
            Kind::Frontmatter { path, value } => {
                frontmatter::require_mutable(path)?;
                self.set_frontmatter(deal, path, *value)?
            }
            Kind::Section { draft, keep } => {
                let slot = Slot::named(deal, draft.section, draft.variant)?;
                let grant = self.admit(deal, &slot, *keep)?;
                self.require_parent(&slot)?;
                self.write(deal, &slot, draft, *keep, grant.as_ref())?
            }
            Kind::Log(entry) => self.log(deal, New::Copy(*entry))?,
        })
    }

    /// Writes a new revision over the block that is current in `deal`, which the caller has read.
    pub(crate) fn supersede(
        &self,
        deal: &Document,
        draft: &Draft<'_>,
    ) -> Result<Edited, EditError> {
        let slot = Slot::named(deal, draft.section, draft.variant)?;
        let grant = self.admit(deal, &slot, true)?;
        self.write(deal, &slot, draft, true, grant.as_ref())
    }

    fn agent(&self) -> Option<&'a str> {
        self.agent_id.or(self.source.strip_prefix("agent/"))
    }

    fn set_frontmatter(
        &self,
        deal: &Document,
        path: &str,
        value: Value<'_>,
    ) -> Result<Edited, EditError> {
        self.token(deal, Operation::FrontmatterSet, "")?;
        self.policy(None)?;
        let after = frontmatter::set(deal, path, value)?;
        if let Some(flag) = frontmatter::cleared_flag(deal, &after).filter(|_| !self.is_person()) {
            let message = format!("only a person may clear the blocking flag {flag}");
            return Err(FORBIDDEN.finding(message).at(flag).into());
        }
        Ok(Edited::new(after))
    }

    /// What follows every write: the gaps if they are kept up, and `last_modified`.
    pub(crate) fn finish(&self, mut edited: Edited) -> Result<Edited, EditError> {
        if self.maintain_gaps {
            edited = edited.then(|deal| gaps::maintain(self, deal))?;
        }
        edited.set_text("last_modified", self.now.as_str())
    }

    /// The program that keeps the deal's books for this writer. It needs no token.
    pub(crate) fn host(&self, source: &'a str) -> Self {
        let host = Self::new(source, "system", &self.now).confidence(Confidence::High);
        Self { policies: self.policies.clone(), hash: self.hash, ..host }
    }

    pub(crate) fn now(&self) -> &Timestamp {
        &self.now
    }

    pub(crate) fn is_agent(&self) -> bool {
        Authority::AgentOnly.admits(self.source)
    }

    fn is_person(&self) -> bool {
        self.source == PERSON
    }

    /// Checks the token and then the policies for a write that keeps the slot's block, or does not.
    fn admit(
        &self,
        deal: &Document,
        slot: &Slot<'_>,
        keep: bool,
    ) -> Result<Option<Grant>, EditError> {
        let operation = if keep { Operation::SectionSupersede } else { Operation::SectionReplace };
        let grant = self.token(deal, operation, slot.section)?;
        match (self.policy(slot.head)?, slot.head) {
            (Some(source), Some(head)) if !keep => {
                let message = format!(
                    "`{}` cannot be replaced: the policy for `{source}` keeps every revision",
                    slot.section
                );
                Err(HISTORY.finding(message).at_block(head).into())
            }
            _ => Ok(grant),
        }
    }

    /// Starter guide XIV.3.
    fn token(
        &self,
        deal: &Document,
        operation: Operation,
        section: &str,
    ) -> Result<Option<Grant>, EditError> {
        let Some((keys, token)) = self.gate else { return Ok(None) };
        let write = Write::new(self.source, operation, section);
        capability::authorize(token, deal, write, keys, &self.now).map(Some).map_err(|refusal| {
            Finding::new(refusal.code(), Severity::Error, refusal.to_string()).into()
        })
    }

    /// Protocol V.3, for the source of the block that is written over and for the writer's own.
    /// Gives the first of them whose policy keeps history.
    fn policy<'s>(&'s self, over: Option<Block<'s>>) -> Result<Option<&'s str>, EditError> {
        let owner = over.map(|block| block.content().str_at("_meta.provenance.source"));
        let mut keeper = None;
        for source in owner.map(Option::unwrap_or_default).into_iter().chain([self.source]) {
            let message = match self.policies.of(source) {
                Some((authority, keeps)) if authority.admits(self.source) => {
                    keeper = keeper.or(keeps.then_some(source));
                    continue;
                }
                Some((authority, _)) => format!(
                    "`{}` may not write this: the policy for `{source}` is `{}`",
                    self.source,
                    authority.id()
                ),
                None => format!("no edit policy covers the source `{source}`"),
            };
            return Err(over
                .into_iter()
                .fold(FORBIDDEN.finding(message), Finding::at_block)
                .into());
        }
        Ok(keeper)
    }

    /// Protocol V.10: the writer names the block that it read.
    fn require_parent(&self, slot: &Slot<'_>) -> Result<(), EditError> {
        match slot.head {
            Some(head) => require_head(head, self.parent).map_err(EditError::from),
            None if self.parent.is_none() => Ok(()),
            None => {
                let message =
                    format!("a parent hash is given, but `{}` has no block", slot.section);
                Err(Finding::new(Code::new("INT-02"), Severity::Error, message).into())
            }
        }
    }

    fn write(
        &self,
        deal: &Document,
        slot: &Slot<'_>,
        draft: &Draft<'_>,
        keep: bool,
        grant: Option<&Grant>,
    ) -> Result<Edited, EditError> {
        let body = self.body(draft, slot, line_end(deal))?.under(grant)?;
        let mut edited = slot.fill(deal, &slot.new_fence(&body)?, &body, keep, self.hash)?;
        if !self.is_person() && draft.content.iter().any(|(name, _)| *name == "_overrides") {
            edited.notices.push(Notice::OverridesDropped);
        }
        Ok(edited)
    }
}

/// The line end of the deal's first line, which new lines follow.
fn line_end(deal: &Document) -> &'static str {
    let first = deal.text().split('\n').next().unwrap_or_default();
    if first.ends_with('\r') { "\r\n" } else { "\n" }
}

/// Reads the text that an edit has made.
fn reread(text: String) -> Result<Document, EditError> {
    Document::parse(text).map_err(|error| {
        invalid(format!("the deal could not be read afterwards: {}", error.finding().message()))
    })
}
