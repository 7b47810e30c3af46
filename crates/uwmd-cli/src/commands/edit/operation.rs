//! `uwmd edit`: one operation of Protocol V.

use std::path::{Path, PathBuf};

use clap::Args;
use serde::Serialize;
use uwmd_edit::{Edit, EditError, Edited};
use uwmd_parse::{Document, JsonFile};

use super::flags::Writer;
use super::{diff, refused};
use crate::commands::record::save;
use crate::commands::tell::say;
use crate::exit::{Exit, Outcome};
use crate::{files, output};

#[derive(Args)]
pub(crate) struct Apply {
    /// The deal
    file: PathBuf,
    /// The operation, a JSON file
    operation: PathBuf,
    #[command(flatten)]
    delivery: Delivery,
    #[command(flatten)]
    writer: Writer,
}

impl Apply {
    pub(super) fn run(self) -> Outcome {
        let deal = files::read(&self.file, Document::read)?;
        let operation = files::read(&self.operation, JsonFile::read)?;
        self.writer.with(|editor| {
            let outcome = deal
                .map_err(EditError::from)
                .and_then(|deal| Ok((editor.apply(&deal, &Edit::read(operation?.root())?)?, deal)));
            match outcome {
                Ok((edited, deal)) if self.delivery.json => {
                    self.delivery.answer(&self.file, &deal, Answer::of(&edited))
                }
                Ok((edited, deal)) => self.delivery.show(&self.file, &deal, &edited),
                Err(error) => self.delivery.refuse(error),
            }
        })
    }
}

/// What becomes of an edited deal.
#[derive(Args)]
pub(super) struct Delivery {
    /// Save the deal; without this nothing is written
    #[arg(long)]
    write: bool,
    /// Print JSON, with the deal's new text
    #[arg(long)]
    pub(super) json: bool,
}

/// Protocol II.6a.1.
#[derive(Default, Serialize)]
pub(super) struct Answer<'a> {
    pub(super) ok: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) content: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) error: Option<&'a EditError>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) notices: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) sections_written: Option<&'a [String]>,
}

impl<'a> Answer<'a> {
    pub(super) fn of(edited: &'a Edited) -> Self {
        let notices = edited.notices().iter().map(ToString::to_string).collect();
        Self { ok: true, content: Some(edited.text()), notices, ..Self::default() }
    }
}

impl Delivery {
    /// Saves the answer's text if that was asked for, and prints the answer.
    pub(super) fn answer(&self, path: &Path, deal: &Document, mut answer: Answer<'_>) -> Outcome {
        if let Some(text) = answer.content.filter(|_| self.write) {
            answer.notices.extend(save(path, deal, text)?);
        }
        output::json(&answer).map(|()| Exit::failed_if(!answer.ok))
    }

    /// As [`answer`](Self::answer), for a person.
    pub(super) fn show(&self, path: &Path, deal: &Document, edited: &Edited) -> Outcome {
        let mut lines = diff::account(deal, edited);
        if self.write {
            lines.extend(save(path, deal, edited.text())?);
        } else {
            lines.push("Nothing was written: add --write to save this.".to_owned());
        }
        say(lines)
    }

    pub(super) fn refuse(&self, error: EditError) -> Outcome {
        if !self.json {
            return Err(refused(error));
        }
        output::json(&Answer { error: Some(&error), ..Answer::default() }).map(|()| Exit::Failed)
    }
}
