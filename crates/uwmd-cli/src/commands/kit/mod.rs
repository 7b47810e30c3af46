//! Market data, portfolios and the other documents behind a deal.

mod facts;
mod lease;
mod market;
mod portfolio;

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use serde_json::{Value as Json, json};
use uwmd_exchange::facts::Sources;
use uwmd_exchange::{Carrier, Profile};
use uwmd_parse::{Document, Finding, JsonFile, ParseError};

use super::tell::{has_errors, say};
use crate::exit::{Exit, Failure, Outcome};
use crate::{files, output, text};

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Say what a document is for, and check it by that profile
    Profile(CheckProfile),
    /// Check or use what a quote, an offering memorandum or an appraisal says
    #[command(subcommand)]
    Facts(facts::Command),
    /// Check a lease abstract, or make a rent roll's row of it
    #[command(subcommand)]
    Lease(lease::Command),
    /// Check market data, choose the current figure, or accept one into a deal
    #[command(subcommand)]
    MarketData(market::Command),
    /// Check or query who owns, secures and guarantees what
    #[command(subcommand)]
    Portfolio(portfolio::Command),
}

impl Command {
    pub(crate) fn run(self) -> Outcome {
        match self {
            Self::Profile(command) => command.run(),
            Self::Facts(command) => command.run(),
            Self::Lease(command) => command.run(),
            Self::MarketData(command) => command.run(),
            Self::Portfolio(command) => command.run(),
        }
    }
}

#[derive(Args)]
pub(crate) struct CheckProfile {
    /// The document, a `.uwx.md` file
    file: PathBuf,
    /// The id of a source document that you have; may be repeated
    #[arg(long, value_name = "ID")]
    source: Vec<String>,
    #[command(flatten)]
    answer: Answer,
}

impl CheckProfile {
    fn run(self) -> Outcome {
        let document = markdown(&self.file)?.map_err(faults);
        self.answer.of(document, |document| {
            let sources = self.source.iter().fold(Sources::new(), Sources::with);
            let (findings, profile) = (Profile::check(&document, &sources), Profile::of(&document));
            let line = profile.map(|profile| match profile {
                Profile::Deal => "A deal; `uwmd verify` checks its figures.".to_owned(),
                other => format!("A well-formed {} document.", other.id()),
            });
            let exit = self.answer.give(
                &findings,
                json!({ "profile": profile.map(Profile::id) }),
                line,
            )?;
            Ok(if profile.is_none() { Exit::Unverifiable } else { exit })
        })
    }
}

/// How these commands answer.
#[derive(Args)]
pub(crate) struct Answer {
    /// Print JSON: `ok`, `issues` and the result
    #[arg(long)]
    json: bool,
}

impl Answer {
    /// Goes on with what was read, or answers with its faults.
    fn of<T>(&self, read: Result<T, Vec<Finding>>, then: impl FnOnce(T) -> Outcome) -> Outcome {
        let refuse = |faults: Vec<Finding>| {
            let exit = self.give(&faults, json!({ "ok": false }), None)?;
            Ok(exit.max(Exit::Unverifiable))
        };
        read.map_or_else(refuse, then)
    }

    /// `result` is an object. `lines` say the same to a person, and are left out after an error.
    fn give(
        &self,
        findings: &[Finding],
        mut result: Json,
        lines: impl IntoIterator<Item = String>,
    ) -> Outcome {
        let is_faulty = has_errors(findings);
        if self.json {
            result["ok"] = json!(!is_faulty && result["ok"] != false);
            result["issues"] = json!(findings);
            output::json(&result)?;
        } else {
            output::text(&text::findings(findings.iter(), true))?;
            say(lines.into_iter().filter(|_| !is_faulty))?;
        }
        Ok(Exit::failed_if(is_faulty))
    }
}

/// A file that is JSON or Markdown, by its first character.
enum Either {
    Json(JsonFile),
    Markdown(Document),
}

impl Either {
    fn read(path: &Path) -> Result<Result<Self, ParseError>, Failure> {
        let (bytes, named) = (files::bytes(path)?, files::named(path));
        let first = bytes.iter().find(|byte| byte.is_ascii_graphic());
        Ok(match first {
            Some(b'{' | b'[' | b'/') => JsonFile::read(bytes, &named).map(Self::Json),
            _ => Document::read(bytes, &named).map(Self::Markdown),
        })
    }

    fn carrier(&self) -> Carrier<'_> {
        match self {
            Self::Json(file) => file.into(),
            Self::Markdown(document) => document.into(),
        }
    }
}

fn markdown(path: &Path) -> Result<Result<Document, ParseError>, Failure> {
    files::read(path, Document::read)
}

fn faults(error: ParseError) -> Vec<Finding> {
    vec![error.finding().clone()]
}
