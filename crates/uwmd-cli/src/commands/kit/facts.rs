//! `uwmd facts`.

use std::path::PathBuf;

use clap::builder::TypedValueParser;
use clap::{Args, Subcommand};
use serde_json::json;
use uwmd_exchange::Profile;
use uwmd_exchange::facts::{self, Entry, Facts, Purpose, Selection, Sources};

use super::{Answer, Either};
use crate::commands::args::one_of;
use crate::commands::tell::count;
use crate::commands::{compose, record};
use crate::exit::{Exit, Outcome};
use crate::output;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Check a fact document's form, and that each fact can be looked up in a source
    Validate(Input),
    /// Print every fact with its source, as Markdown
    View(Input),
    /// Say which facts could go into a deal, and write nothing; exit 1 on a conflict
    Project(Project),
}

#[derive(Args)]
pub(crate) struct Input {
    /// The document as Markdown or JSON, or with --package its member's id
    file: PathBuf,
    /// The profile, which JSON does not state
    #[arg(long, value_parser = purpose())]
    profile: Option<Purpose>,
    /// The package that holds the document and its sources
    #[arg(long, value_name = "PACKAGE", conflicts_with_all = ["source", "profile"])]
    package: Option<PathBuf>,
    /// The id of a source document that you have; may be repeated
    #[arg(long, value_name = "ID")]
    source: Vec<String>,
    /// The id of a source that contradicts another; may be repeated
    #[arg(long, value_name = "ID")]
    conflicting: Vec<String>,
    #[command(flatten)]
    answer: Answer,
}

#[derive(Args)]
pub(crate) struct Project {
    #[command(flatten)]
    input: Input,
    /// The deal
    #[arg(long, value_name = "FILE")]
    deal: PathBuf,
    /// The id that the deal must have
    #[arg(long, value_name = "ID")]
    deal_id: String,
    /// The currency that the facts and the deal must have
    #[arg(long, value_name = "CODE")]
    currency: String,
    /// A fact's path, with the block's variant if it declares one; may be repeated
    #[arg(long, value_name = "PATH[@VARIANT]", required = true)]
    fact: Vec<String>,
}

impl Command {
    pub(super) fn run(self) -> Outcome {
        match self {
            Self::Validate(input) => input.with(|facts| {
                let profile = Profile::Facts(facts.purpose()).id();
                let mapped = count(facts.mapped().len(), "fact", "facts");
                let others = facts.unmapped().count();
                let line = format!("A well-formed {profile}: {mapped}, and {others} unmapped.");
                input.answer.give(
                    &[],
                    json!({ "profile": profile, "document_id": facts.id() }),
                    [line],
                )
            }),
            Self::View(input) => input.with(|facts| match input.answer.json {
                true => input.answer.give(&[], json!({ "view": facts.view() }), None),
                false => output::exact(&facts.view()).map(|()| Exit::Success),
            }),
            Self::Project(command) => command.run(),
        }
    }
}

impl Input {
    fn with(&self, then: impl FnOnce(Facts<'_>) -> Outcome) -> Outcome {
        let answer = &self.answer;
        let disputed = |sources| self.conflicting.iter().fold(sources, Sources::conflicting);
        let Some(package) = &self.package else {
            let file = Either::read(&self.file)?.map_err(|error| vec![Facts::unreadable(&error)]);
            let sources = disputed(self.source.iter().fold(Sources::new(), Sources::with));
            return answer.of(file, |file| {
                answer.of(Facts::read(file.carrier(), self.profile, &sources), then)
            });
        };
        answer.of(compose::open_package(package)?, |package| {
            answer.of(package.companion(&self.file.to_string_lossy()), |member| {
                let sources = disputed(package.sources());
                answer.of(Facts::read(member.carrier(), member.profile().purpose(), &sources), then)
            })
        })
    }
}

impl Project {
    fn run(self) -> Outcome {
        let deal = record::deal(&self.deal)?;
        self.input.with(|facts| {
            let none = Selection::new(&self.deal_id, &self.currency);
            let selection = self.fact.iter().fold(none, |all, fact| match fact.split_once('@') {
                Some((path, variant)) => all.fact(path, Some(variant)),
                None => all.fact(fact, None),
            });
            let projection = facts.project(&deal, &selection);
            let entries = projection.entries();
            self.input.answer.give(&[], json!(projection), entries.iter().map(describe))?;
            Ok(Exit::failed_if(entries.iter().any(|it| it.outcome == facts::Outcome::Conflict)))
        })
    }
}

fn describe(entry: &Entry<'_>) -> String {
    let word = match entry.outcome {
        facts::Outcome::Candidate => "candidate",
        facts::Outcome::NoOp => "same",
        facts::Outcome::Conflict => "conflict",
        _ => "omitted",
    };
    let value = entry.value.map(|value| format!(" = {value}")).unwrap_or_default();
    format!("{word:10} {}{value}: {}", entry.path, entry.reason)
}

fn purpose() -> impl TypedValueParser<Value = Purpose> {
    one_of(Purpose::ALL.iter().map(|&it| Profile::Facts(it).id()), |id| {
        Profile::from_id(id).and_then(Profile::purpose)
    })
}
