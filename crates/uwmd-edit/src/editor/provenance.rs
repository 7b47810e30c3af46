//! The `_meta` that the host stamps on what is written (Protocol V.4).

use serde::Serialize;
use uwmd_integrity::capability::Grant;
use uwmd_parse::{JsonFile, Value};

use super::error::invalid;
use super::{Draft, EditError, Editor, Slot};
use crate::splice::{self, New};

const NOTES: &str = "_meta.provenance.notes";

/// How far a block's figures can be trusted (Format 3.2).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Confidence {
    /// Calculated, or read from a clear document.
    High,
    /// Read from an unclear document, or taken from a benchmark.
    Medium,
    /// Estimated. The block is marked for human review.
    Low,
}

impl Confidence {
    /// The spellings, from high to low.
    #[doc(hidden)]
    pub const IDS: [&str; 3] = ["high", "medium", "low"];

    /// The level with exactly this spelling.
    pub fn from_id(id: &str) -> Option<Self> {
        [Self::High, Self::Medium, Self::Low].into_iter().find(|level| level.id() == id)
    }

    /// The spelling in `_meta.quality.confidence`.
    pub fn id(self) -> &'static str {
        Self::IDS[self as usize]
    }
}

/// The JSON object of a block that is being made.
pub(super) struct Body(JsonFile);

impl Body {
    /// `text` starts at the object's brace.
    pub(super) fn parse(text: String) -> Result<Self, EditError> {
        JsonFile::parse(text).map(Self).map_err(|error| invalid(error.finding().message()))
    }

    pub(super) fn root(&self) -> Value<'_> {
        self.0.root()
    }

    pub(super) fn put(self, path: &str, new: New<'_>) -> Result<Self, EditError> {
        let refuse = |cause: &str| invalid(format!("`{path}` cannot be set: {cause}"));
        let steps = splice::steps(path).ok_or_else(|| refuse("it is not a field path"))?;
        let text = self.root().raw();
        let change = splice::put(text, self.root(), &steps, new).map_err(|cause| refuse(&cause))?;
        Self::parse(splice::apply(text, vec![change]))
    }

    /// Records the token that allowed the write (Starter guide XIV.4), and no other: a note of one
    /// that a writer brings, or that an earlier revision had, would be false here.
    pub(super) fn under(self, grant: Option<&Grant>) -> Result<Self, EditError> {
        // Notes that are not text are refused with the rest of `_meta`.
        let Some(old) = self.root().stated(NOTES).map_or(Some(""), Value::as_str) else {
            return Ok(self);
        };
        let own: Vec<_> = old.split("; ").filter(|note| !note.starts_with("capability:")).collect();
        let own = own.join("; ");
        match grant.map_or_else(|| own.clone(), |grant| grant.note(Some(&own))) {
            new if new == old => Ok(self),
            new if new.is_empty() => self.put(NOTES, New::Null),
            new => self.put(NOTES, New::Text(new)),
        }
    }

    /// Format 3.2: a block of low confidence is for a person to review.
    fn for_review_if_low(self) -> Result<Self, EditError> {
        match self.root().str_at("_meta.quality.confidence") {
            Some("low") => self.put("_meta.quality.human_review_required", New::Bool(true)),
            _ => Ok(self),
        }
    }
}

impl<'a> Editor<'a> {
    /// A new block: the host's `_meta`, then the writer's content less what only others may write.
    pub(super) fn body(
        &self,
        draft: &Draft<'_>,
        slot: &Slot<'_>,
        line_end: &str,
    ) -> Result<Body, EditError> {
        let mut provenance = self.stamps().to_vec();
        provenance.push(("notes", New::Null));
        let quality = vec![
            ("confidence", New::text(self.confidence.unwrap_or(Confidence::Medium).id())),
            ("human_review_required", New::Bool(false)),
            ("flags", New::List(Vec::new())),
            ("partial", New::Bool(false)),
            ("provisional", New::Bool(false)),
        ];
        let lifecycle =
            vec![("revision", New::Count(slot.revision)), ("superseded", New::Bool(false))];
        let meta = vec![
            ("section", New::text(slot.section)),
            ("provenance", patched(provenance, &draft.provenance)),
            ("quality", patched(quality, &draft.quality)),
            ("lifecycle", New::Object(lifecycle)),
        ];
        let role = match draft.role {
            Some(role) => role.map(|role| New::text(role.id())),
            None => slot.head.and_then(|head| head.content().get("_role")).map(New::Copy),
        };
        let is_payload = |name: &str| match name {
            "_meta" | "_notes" | "_role" => false,
            "_overrides" => self.is_person(),
            _ => true,
        };
        let mut members = vec![("_meta", New::Object(meta))];
        members.extend(draft.content.iter().filter(|(name, _)| *name == "_notes").cloned());
        members.extend(role.map(|role| ("_role", role)));
        members.extend(draft.content.iter().filter(|(name, _)| is_payload(name)).cloned());

        let body = self.own(Body::parse(New::Object(members).indented(line_end))?)?;
        if draft.quality.iter().any(|(name, _)| *name == "human_review_required") {
            return Ok(body);
        }
        body.for_review_if_low()
    }

    /// An existing block as this writer's revision of it, in the layout that it has.
    pub(super) fn restamp(&self, mut body: Body, slot: &Slot<'_>) -> Result<Body, EditError> {
        for (name, new) in self.stamps() {
            let path = format!("_meta.provenance.{name}");
            if !matches!(new, New::Null) || body.root().stated(&path).is_some() {
                body = body.put(&path, new)?;
            }
        }
        // The inputs that it names did not produce this revision.
        if body.root().stated("_meta.integrity.input_hash").is_some() {
            body = body.put("_meta.integrity.input_hash", New::Null)?;
        }
        if let Some(level) = self.confidence {
            body = body.put("_meta.quality.confidence", New::text(level.id()))?;
            body = body.for_review_if_low()?;
        }
        body.put("_meta.lifecycle.revision", New::Count(slot.revision))?
            .put("_meta.lifecycle.superseded", New::Bool(false))
    }

    /// Refuses a block that names another writer than the one that was authorized.
    pub(super) fn own(&self, body: Body) -> Result<Body, EditError> {
        match body.root().at("_meta.provenance.source") {
            Some(source) if source.as_str() != Some(self.source) => Err(invalid(format!(
                "the edit is made by `{}`, so it cannot give its source as {source}",
                self.source
            ))),
            _ => Ok(body),
        }
    }

    fn stamps(&self) -> [(&'a str, New<'a>); 5] {
        [
            ("source", New::text(self.source)),
            ("actor", New::text(self.actor)),
            ("agent_id", New::text_or_null(self.agent())),
            ("agent_version", New::text_or_null(self.agent_version)),
            ("timestamp", New::text(self.now.as_str())),
        ]
    }
}

/// An object of `members`, with those of `patch` in their place or after them.
pub(super) fn patched<'a>(
    mut members: Vec<(&'a str, New<'a>)>,
    patch: &[(&'a str, New<'a>)],
) -> New<'a> {
    let stamped = members.len();
    for (name, new) in patch.iter().cloned() {
        match members[..stamped].iter_mut().find(|member| member.0 == name) {
            Some(member) => member.1 = new,
            None => members.push((name, new)),
        }
    }
    New::Object(members)
}
