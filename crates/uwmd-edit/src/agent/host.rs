//! One run of one layer (Starter guide II.4 and IX).

use uwmd_parse::{Document, JsonFile, Value};

use super::tool::{self, Call};
use super::{Layer, Model, NO_REPLY, NOT_READY, REJECTED, Recording, Request};
use crate::editor::blocking_flags;
use crate::splice::{New, copies};
use crate::{EditError, Edited, Editor};

/// The source of the log entry, which the agent does not write itself.
const HOST: &str = "system/agent-host";
/// The one member of `deal_context` that is not the user's own (Format 4.0).
const SYNTHESIS: &str = "ai_synthesis";

/// Says what is wrong with a deal, if anything.
type Assertion<'a> = &'a dyn Fn(&Document) -> Vec<String>;

/// Runs a layer for one agent.
#[must_use]
pub struct Host<'a> {
    layer: &'a Layer,
    editor: Editor<'a>,
    instructions: Option<&'a str>,
    max_tokens: Option<usize>,
    attempts: u32,
    assertion: Option<Assertion<'a>>,
}

/// A run in which the model was asked. The deal has a new log entry, whether or not it failed.
#[derive(Debug)]
#[must_use]
pub struct Run {
    edited: Edited,
    outcome: Result<Vec<String>, EditError>,
    recording: Recording,
}

impl Run {
    /// The deal after the run.
    pub fn edited(&self) -> &Edited {
        &self.edited
    }

    /// The ids of the sections that were written.
    ///
    /// # Errors
    /// Why none was: no reply, none that passed, or a write that was not allowed.
    pub fn sections(&self) -> Result<&[String], &EditError> {
        self.outcome.as_deref()
    }

    /// Every reply, to be replayed.
    pub fn recording(&self) -> &Recording {
        &self.recording
    }
}

impl<'a> Host<'a> {
    /// How often a model is asked, unless [`attempts`](Self::attempts) says otherwise.
    #[doc(hidden)]
    pub const DEFAULT_ATTEMPTS: u32 = 3;

    /// `editor` is the agent's: its source, actor, policies and token govern every section.
    pub fn new(layer: &'a Layer, editor: Editor<'a>) -> Self {
        let attempts = Self::DEFAULT_ATTEMPTS;
        Self { layer, editor, instructions: None, max_tokens: None, attempts, assertion: None }
    }

    /// Sends this text after the deal: instructions, or the documents to be read.
    pub fn instructions(self, text: &'a str) -> Self {
        Self { instructions: Some(text), ..self }
    }

    /// Shows no more of the deal than this.
    pub fn max_tokens(self, max_tokens: usize) -> Self {
        Self { max_tokens: Some(max_tokens), ..self }
    }

    /// Asks at most this many times, 3 by default, and at least once. A rejected reply goes back
    /// with its fault.
    pub fn attempts(self, attempts: u32) -> Self {
        Self { attempts, ..self }
    }

    /// Rejects a reply if `faults` finds any in the deal as it would be afterwards (IX.6).
    pub fn assert(self, faults: &'a dyn Fn(&Document) -> Vec<String>) -> Self {
        Self { assertion: Some(faults), ..self }
    }

    /// The first request that [`run`](Self::run) would send.
    ///
    /// # Errors
    /// Refuses a deal that has a blocking flag or lacks a section that the layer needs, and an
    /// editor whose source is not an agent's.
    pub fn request(&self, deal: &Document) -> Result<Request, EditError> {
        let id = self.layer.id;
        if let Some(flag) = blocking_flags(deal).next() {
            let message = format!("the blocking flag {flag} halts every agent");
            return Err(NOT_READY.finding(message).at(flag).into());
        }
        let needs = self.layer.needs.iter().copied();
        let missing: Vec<_> = needs.filter(|id| deal.section(id).is_none()).collect();
        if !missing.is_empty() {
            let message = format!("{id} needs `{}`, which the deal lacks", missing.join("`, `"));
            return Err(NOT_READY.finding(message).into());
        }
        if !self.editor.is_agent() {
            let finding = NOT_READY.finding("what a model writes must have an agent's source");
            return Err(finding.with_remedy("Use an id of letters, digits, `.`, `_`, `-`.").into());
        }
        Ok(Request::new(self.layer, deal, self.instructions, self.max_tokens))
    }

    /// Asks `model`, and writes all of its reply or none.
    ///
    /// # Errors
    /// As [`request`](Self::request), and when not even the log entry can be written. A run that
    /// fails otherwise is a [`Run`].
    pub fn run(&self, deal: &Document, model: &mut dyn Model) -> Result<Run, EditError> {
        let mut recording = Recording::default();
        let (edited, outcome) = match self.ask(deal, self.request(deal)?, model, &mut recording) {
            Ok((edited, sections)) => (edited, Ok(sections)),
            Err(error) => {
                let cause = [
                    ("error_code", New::text(error.code().as_str())),
                    ("error_message", New::text(error.finding().message())),
                ];
                let entry = self.editor.entry(deal, "agent_run", "failed", &cause);
                (self.close(deal, entry, "failed")?, Err(error))
            }
        };
        Ok(Run { edited, outcome, recording })
    }

    fn ask(
        &self,
        deal: &Document,
        mut request: Request,
        model: &mut dyn Model,
        recording: &mut Recording,
    ) -> Result<(Edited, Vec<String>), EditError> {
        let mut fault = String::new();
        for attempt in 0..self.attempts.max(1) {
            let reply = model.complete(&request).map_err(|cause| match attempt {
                0 => NO_REPLY.finding(format!("the model gave no reply: {cause}")),
                _ => REJECTED.finding(format!("{fault}; asked again, {cause}")),
            })?;
            recording.push(&request, &reply);
            match self.accept(deal, &reply) {
                // No other reply would be allowed either.
                Err(error) if error.code() == "PROTO-EDIT-001" || error.code() == "POL-03" => {
                    return Err(error);
                }
                Err(error) => fault = error.finding().message().to_owned(),
                accepted => return accepted,
            }
            request.correct(&reply, &fault);
        }
        Err(REJECTED.finding(fault).into())
    }

    fn accept(&self, deal: &Document, reply: &str) -> Result<(Edited, Vec<String>), EditError> {
        let reply = JsonFile::parse(reply).map_err(|error| {
            REJECTED.finding(format!("the reply is not JSON: {}", error.finding().message()))
        })?;
        let mut calls = tool::drafts(self.layer, reply.root())?;
        calls.iter_mut().try_for_each(|call| keep_narrative(deal, call))?;
        let unchanged = Edited::new(Document::parse(deal.text())?);
        let written = calls.iter().try_fold(unchanged, |edited, call| {
            edited.then(|deal| self.editor.supersede(deal, &call.draft))
        })?;

        let sections: Vec<_> = calls.iter().map(|call| call.draft.section.to_owned()).collect();
        let read = deal.sections().filter(|section| section.blocks().len() > 0);
        let read = read.map(|section| section.id()).filter(|id| self.layer.is_shown(id));
        let flags = calls.iter().flat_map(|call| call.flags.items()).filter_map(Value::as_str);
        let details = [
            ("section_affected", New::text_or_null(sections.first().map(String::as_str))),
            ("input_sections", New::texts(read)),
            ("output_sections", New::texts(&sections)),
            ("flags_raised", New::texts(flags)),
        ];
        let entry = self.editor.entry(deal, "agent_run", "success", &details);
        let edited = written.then(|deal| self.close(deal, entry, "complete"))?;
        let faults = self.assertion.map(|faults| faults(edited.deal())).unwrap_or_default();
        if !faults.is_empty() {
            let message =
                format!("the deal would not have the required shape: {}", faults.join("; "));
            return Err(REJECTED.finding(message).into());
        }
        Ok((edited, sections))
    }

    /// Logs the run (IX.5) and, if the deal tracks its pipeline, records the layer's state (V.6).
    fn close(&self, deal: &Document, entry: New<'_>, state: &str) -> Result<Edited, EditError> {
        let host = self.editor.host(HOST);
        let mut edited = host.log(deal, entry)?;
        let is_tracked = deal.frontmatter().get("pipeline_state").is_some_and(Value::is_object);
        if let Some(key) = self.layer.state.filter(|_| is_tracked) {
            edited = edited.set_text(&format!("pipeline_state.{key}"), state)?;
        }
        self.editor.finish(edited)
    }
}

/// Format 4.0: an agent adds its synthesis to `deal_context`, and the rest stays the user's.
fn keep_narrative<'a>(deal: &'a Document, call: &mut Call<'a>) -> Result<(), EditError> {
    let draft = &mut call.draft;
    if draft.section != "deal_context" {
        return Ok(());
    }
    if !matches!(draft.content[..], [(SYNTHESIS, _)]) {
        let message = format!("`section_data` of `deal_context` must have only `{SYNTHESIS}`");
        return Err(REJECTED.finding(message).into());
    }
    let mut content = deal.lookup(draft.section).map(copies).unwrap_or_default();
    content.retain(|(name, _)| *name != SYNTHESIS);
    content.append(&mut draft.content);
    draft.content = content;
    Ok(())
}
