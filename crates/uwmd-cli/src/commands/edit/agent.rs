//! `uwmd agent`: one run of one layer.

use std::path::{Path, PathBuf};

use clap::{ArgGroup, Args};
use uwmd_edit::EditError;
use uwmd_edit::agent::{Host, Layer, Model, Recording, Run};
use uwmd_parse::Document;
use uwmd_verify::modules::Shape;

use super::flags::{Terms, usage};
use super::operation::{Answer, Delivery};
use super::program::{Limits, Program};
use crate::commands::tell::decline;
use crate::disk::{self, Readers};
use crate::exit::{Exit, Failure, Outcome};
use crate::{files, output};

#[derive(Args)]
#[command(group(ArgGroup::new("model").required(true).args(["command", "replay", "request"])))]
pub(crate) struct Agent {
    /// The deal
    file: PathBuf,
    /// The layer, such as L6, or an agent of it, such as L6-01; `uwmd layers` lists them
    #[arg(long, value_name = "ID")]
    layer: String,
    /// The program that answers: it reads a JSON request and prints a JSON reply
    #[arg(long, value_name = "PROGRAM")]
    command: Option<String>,
    /// Take the replies from this recording
    #[arg(long, value_name = "FILE")]
    replay: Option<PathBuf>,
    /// Print the request, and ask nobody
    #[arg(long, conflicts_with_all = ["write", "record"])]
    request: bool,
    /// Keep the replies in this new file, for --replay
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Send this text after the deal: instructions, or documents to be read
    #[arg(long, value_name = "FILE")]
    instructions: Option<PathBuf>,
    /// A JSON Schema that the deal, as `uwmd parse` gives it, must fit afterwards
    #[arg(long, value_name = "FILE")]
    shape: Option<PathBuf>,
    /// The agent's version
    #[arg(long, value_name = "VERSION")]
    agent_version: Option<String>,
    /// How often to ask, if replies are rejected
    #[arg(long, value_name = "N", default_value_t = Host::DEFAULT_ATTEMPTS,
          value_parser = clap::value_parser!(u32).range(1..))]
    attempts: u32,
    /// Show no more of the deal than this, at four characters a token
    #[arg(long, value_name = "N")]
    max_tokens: Option<usize>,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    delivery: Delivery,
    #[command(flatten)]
    terms: Terms,
}

impl Agent {
    pub(super) fn run(self) -> Outcome {
        let layer = Layer::of(&self.layer).ok_or_else(|| {
            Failure::Trouble(format!("`{}` is of no layer; `uwmd layers` lists them", self.layer))
        })?;
        // A model's time is not spent on a run whose recording could not be kept.
        if let Some(path) = self.record.as_ref().filter(|path| path.exists()) {
            return Err(Failure::Trouble(format!("{} exists already", path.display())));
        }
        let deal = match files::read(&self.file, Document::read)? {
            Ok(deal) => deal,
            Err(error) => return self.delivery.refuse(error.into()),
        };
        let instructions = self.instructions.as_deref().map(text).transpose()?;
        let shape = self.shape.as_deref().map(shape).transpose()?;
        let faults = |deal: &Document| shape.iter().flat_map(|shape| shape.faults(deal)).collect();
        self.terms.with(&format!("agent/{}", self.layer), |editor| {
            let editor =
                self.agent_version.iter().fold(editor, |e, version| e.agent_version(version));
            let host = Host::new(layer, editor).attempts(self.attempts).assert(&faults);
            let host = instructions.iter().fold(host, |host, text| host.instructions(text));
            let host = self.max_tokens.into_iter().fold(host, Host::max_tokens);
            let outcome = match self.model()? {
                Some(mut model) => {
                    host.run(&deal, &mut *model).map(|run| self.deliver(&deal, &run))
                }
                None => host.request(&deal).map(|r| output::json(&r).map(|()| Exit::Success)),
            };
            outcome.unwrap_or_else(|error| self.delivery.refuse(error))
        })
    }

    fn model(&self) -> Result<Option<Box<dyn Model>>, Failure> {
        Ok(match (&self.command, &self.replay) {
            (Some(line), _) => Some(Box::new(Program::new(line, self.limits)?)),
            (None, Some(path)) => {
                let recording = Recording::read(files::json(path).map_err(usage)?.root());
                let unusable = |error: EditError| Failure::Trouble(error.finding().to_string());
                Some(Box::new(recording.map_err(unusable)?))
            }
            (None, None) => None,
        })
    }

    fn deliver(&self, deal: &Document, run: &Run) -> Outcome {
        if let Some(path) = &self.record {
            disk::create(path, run.recording().to_string(), Readers::Usual)?;
        }
        let (sections_written, error) = (run.sections().ok(), run.sections().err());
        if self.delivery.json {
            let ok = error.is_none();
            let answer = Answer { ok, error, sections_written, ..Answer::of(run.edited()) };
            return self.delivery.answer(&self.file, deal, answer);
        }
        let shown = self.delivery.show(&self.file, deal, run.edited())?;
        error.map_or(Ok(shown), |error| {
            Err(decline([error.finding()], "the run failed, and changes only the deal's log"))
        })
    }
}

fn text(path: &Path) -> Result<String, Failure> {
    String::from_utf8(files::bytes(path)?)
        .map_err(|_| Failure::Trouble(format!("{} is not UTF-8 text", path.display())))
}

fn shape(path: &Path) -> Result<Shape, Failure> {
    Shape::read(files::json(path).map_err(usage)?.root())
        .map_err(|finding| Failure::Trouble(format!("{}: {}", path.display(), finding.message())))
}
