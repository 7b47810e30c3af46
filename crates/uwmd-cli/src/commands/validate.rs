//! `uwmd validate`.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use uwmd_parse::Severity;
use uwmd_verify::Options;
use uwmd_verify::uwmd_meta::Readiness;
use uwmd_verify::validation::{self, Institution, Validation};

use super::criteria::CriteriaFlags;
use super::modules::{ModuleFlags, ModuleKeys};
use crate::exit::{Exit, Outcome};
use crate::text::Plain;
use crate::{files, output, text};

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Apply the standard's validation rules alone; exit 1 on an error
    Validate(Validate),
}

#[derive(Args)]
pub(crate) struct Validate {
    /// The deal
    file: PathBuf,
    /// Print the standard's validation result
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    criteria: CriteriaFlags,
    #[command(flatten)]
    modules: ModuleFlags,
    #[command(flatten)]
    keys: ModuleKeys,
}

impl Command {
    pub(crate) fn run(self) -> Outcome {
        let Self::Validate(command) = self;
        command.run().map_err(|failure| failure.in_words_unless(command.json))
    }
}

impl Validate {
    /// A deal that cannot be read is refused before its configuration (Protocol VI.3.1).
    fn run(&self) -> Outcome {
        let deal = files::deal(&self.file)?;
        let institution = self.criteria.institution(&self.file)?;
        let options = self.criteria.apply(institution.clone(), Options::new())?;
        let options = self.modules.apply(self.keys.keys()?, options)?;
        let validation = validation::validate(&deal, &options);
        if self.json {
            let warnings = institution.iter().flat_map(Institution::warnings);
            warnings.for_each(|warning| output::complain(&warning.to_string()));
            output::json(&validation)?;
        } else {
            output::text(&describe(&validation, institution.as_ref()))?;
        }
        Ok(Exit::failed_if(validation.is_refused()))
    }
}

/// The findings, then one labelled line for each part of the result.
fn describe(validation: &Validation, institution: Option<&Institution>) -> String {
    let warnings = institution.into_iter().flat_map(Institution::warnings);
    let findings = validation.issues().iter().chain(validation.blocking_flags()).chain(warnings);
    let findings = findings.chain(validation.funding().findings());
    let funding = validation
        .funding()
        .verdict()
        .map_or("no binding to check".to_owned(), |verdict| verdict.to_string());
    let compared = validation.coverage().iter().filter(|check| check.skip().is_none()).count();
    let [errors, warnings, notes] =
        [Severity::Error, Severity::Warning, Severity::Info].map(|it| validation.count(it));
    let flags = validation.deal_flags().iter().map(|flag| {
        let (message, code, line) = (flag.message(), flag.code(), flag.location().line());
        ("deal flag", format!("{message} ({code}, {} band, line {line})", flag.band()))
    });
    let lines = [
        ("limits", validation.moved_limits().unwrap_or("the standard's").to_owned()),
        ("cross-checks", format!("{compared} of {} compared", validation.coverage().len())),
        ("ready for", readiness(validation.readiness())),
        ("cap funding", funding),
        (
            "status",
            format!(
                "{} (errors: {errors}, warnings: {warnings}, notes: {notes})",
                validation.status()
            ),
        ),
    ];
    let lines = flags.chain(lines).map(|(label, line)| format!("{label:<13} {}\n", Plain(&line)));
    text::findings(findings, true) + &lines.collect::<String>()
}

fn readiness(readiness: &Readiness) -> String {
    let reached = readiness.furthest().map_or("no stage", |stage| stage.id());
    match readiness.next() {
        Some((stage, lacking)) => format!("{reached}; {stage} needs {}", lacking.join(", ")),
        None => reached.to_owned(),
    }
}
