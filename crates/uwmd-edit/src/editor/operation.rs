//! The wire form of an edit (Protocol V; `edit-operation.schema.json`).

use uwmd_integrity::Timestamp;
use uwmd_integrity::capability::Operation;
use uwmd_parse::{Role, Value};

use super::EditError;
use super::error::INVALID;
use crate::splice::{New, copies};

/// The last but one is in the schema only, not in Format 4.18.
const EVENTS: [&str; 15] = [
    "file_created",
    "agent_run",
    "user_edit",
    "wizard_input",
    "engine_run",
    "render",
    "import",
    "export",
    "validation",
    "note",
    "flag_raised",
    "flag_cleared",
    "human_review",
    "compact",
    "approval",
];
const STATUSES: [&str; 5] = ["success", "partial", "failed", "skipped", "pending"];

/// One operation: `frontmatter_set`, `section_replace`, `section_supersede` or
/// `pipeline_log_append`.
#[derive(Debug)]
pub struct Edit<'a>(pub(super) Kind<'a>);

#[derive(Debug)]
pub(super) enum Kind<'a> {
    Frontmatter { path: &'a str, value: Value<'a> },
    Section { draft: Draft<'a>, keep: bool },
    Log(Value<'a>),
}

/// A block as its writer gives it, before the host's stamps.
#[derive(Debug)]
pub(crate) struct Draft<'a> {
    pub(crate) section: &'a str,
    pub(crate) variant: Option<&'a str>,
    pub(crate) content: Vec<(&'a str, New<'a>)>,
    /// `None` keeps the role of the block before; `Some(None)` removes it.
    pub(crate) role: Option<Option<Role>>,
    pub(crate) provenance: Vec<(&'a str, New<'a>)>,
    pub(crate) quality: Vec<(&'a str, New<'a>)>,
}

impl<'a> Draft<'a> {
    pub(crate) fn new(section: &'a str, content: Vec<(&'a str, New<'a>)>) -> Self {
        let (provenance, quality) = (Vec::new(), Vec::new());
        Self { section, variant: None, content, role: None, provenance, quality }
    }
}

impl<'a> Edit<'a> {
    /// Reads an operation from its JSON. Numbers will be written as they are spelt here.
    ///
    /// # Errors
    /// Refuses a member that is missing, unknown or of the wrong type (`PROTO-EDIT-002`).
    pub fn read(operation: Value<'a>) -> Result<Self, EditError> {
        let kinds: Vec<_> = Operation::ALL.iter().map(|kind| kind.id()).collect();
        let form = Form::of(operation)?;
        let kind = form.required("kind", &one_of(&kinds), |v| Operation::from_id(v.as_str()?))?;
        Ok(Self(match kind {
            Operation::FrontmatterSet => {
                form.only(&["kind", "path", "value"])?;
                let path = form.required("path", "text", Value::as_str)?;
                Kind::Frontmatter { path, value: form.required("value", "a value", Some)? }
            }
            Operation::PipelineLogAppend => {
                form.only(&["kind", "entry"])?;
                Kind::Log(entry(form.required("entry", "an object", object)?)?)
            }
            _ => Kind::Section { draft: draft(form)?, keep: kind != Operation::SectionReplace },
        }))
    }
}

fn draft(form: Form<'_>) -> Result<Draft<'_>, EditError> {
    form.only(&["kind", "section_id", "variant", "content", "role", "meta"])?;
    let section = form.required("section_id", "text", Value::as_str)?;
    let content = copies(form.required("content", "an object", object)?);
    let role = |v: Value<'_>| v.as_str().and_then(Role::from_id).map(Some).or(null(v));
    let mut draft = Draft {
        variant: form.optional("variant", "text", Value::as_str)?,
        role: form.optional("role", "one of the six roles, or null", role)?,
        ..Draft::new(section, content)
    };
    if let Some(meta) = form.optional("meta", "an object", object)?.map(Form) {
        meta.only(&["provenance", "quality"])?;
        let patch = |name| meta.optional(name, "an object", object);
        draft.provenance = patch("provenance")?.map(copies).unwrap_or_default();
        draft.quality = patch("quality")?.map(copies).unwrap_or_default();
    }
    Ok(draft)
}

fn entry(entry: Value<'_>) -> Result<Value<'_>, EditError> {
    let form = Form(entry);
    for name in ["entry_id", "agent_or_actor"] {
        form.optional(name, "text", Value::as_str)?;
    }
    for (name, words) in [("event_type", &EVENTS[..]), ("status", &STATUSES)] {
        form.optional(name, &one_of(words), |v| v.as_str().filter(|word| words.contains(word)))?;
    }
    form.optional("timestamp", "a date and time", |v| Timestamp::parse(v.as_str()?))?;
    form.optional("section_affected", "text or null", |v| v.as_str().map(Some).or(null(v)))?;
    Ok(entry)
}

pub(crate) fn object(value: Value<'_>) -> Option<Value<'_>> {
    Some(value).filter(|value| value.is_object())
}

fn null<T>(value: Value<'_>) -> Option<Option<T>> {
    value.is_null().then_some(None)
}

pub(crate) fn one_of(words: &[&str]) -> String {
    format!("one of `{}`", words.join("`, `"))
}

/// An object that a writer has filled in. Each `wanted` completes "it must be …".
#[derive(Clone, Copy)]
pub(crate) struct Form<'a>(Value<'a>);

impl<'a> Form<'a> {
    pub(crate) fn of(value: Value<'a>) -> Result<Self, EditError> {
        let message = || format!("{value} stands where an object is needed");
        object(value).map(Self).ok_or_else(|| INVALID.finding(message()).at(value).into())
    }

    pub(crate) fn required<T>(
        self,
        name: &str,
        wanted: &str,
        read: impl FnOnce(Value<'a>) -> Option<T>,
    ) -> Result<T, EditError> {
        self.optional(name, wanted, read)?.ok_or_else(|| {
            let message = format!("`{name}` is missing; it must be {wanted}");
            INVALID.finding(message).at_member(self.0, name).into()
        })
    }

    pub(crate) fn optional<T>(
        self,
        name: &str,
        wanted: &str,
        read: impl FnOnce(Value<'a>) -> Option<T>,
    ) -> Result<Option<T>, EditError> {
        let Some(value) = self.0.get(name) else { return Ok(None) };
        let message = || format!("`{}` is {value:#}; it must be {wanted}", value.path());
        read(value).map(Some).ok_or_else(|| INVALID.finding(message()).at(value).into())
    }

    /// Refuses any member but these.
    pub(crate) fn only(self, names: &[&str]) -> Result<(), EditError> {
        let Some((_, extra)) = self.0.members().find(|(name, _)| !names.contains(name)) else {
            return Ok(());
        };
        let message = format!("`{}` is not {}", extra.path(), one_of(names));
        Err(INVALID.finding(message).at(extra).into())
    }
}
