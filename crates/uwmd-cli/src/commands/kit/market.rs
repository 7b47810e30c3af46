//! `uwmd market-data`.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use serde_json::json;
use uwmd_exchange::market::{Current, MarketData, Query};
use uwmd_parse::{Date, Document};

use super::{Answer, faults, markdown};
use crate::commands::args::When;
use crate::commands::edit::{Terms, finish, refused};
use crate::commands::record;
use crate::commands::tell::{count, decline};
use crate::exit::{Exit, Failure, Outcome};

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Check that each observation says who made it, when and on what basis
    Validate(Validate),
    /// Show the latest observation of a field; exit 3 if it is stale
    Select(Select),
    /// Write the latest observation of a field into a deal, marked as accepted
    Promote(Promote),
}

impl Command {
    pub(super) fn run(self) -> Outcome {
        match self {
            Self::Validate(command) => command.run(),
            Self::Select(command) => command.run(),
            Self::Promote(command) => command.run(),
        }
    }
}

#[derive(Args)]
pub(crate) struct Validate {
    /// The market data
    file: PathBuf,
    /// Also check the figures that this deal accepted from it
    #[arg(long, value_name = "FILE")]
    deal: Option<PathBuf>,
    #[command(flatten)]
    answer: Answer,
}

impl Validate {
    fn run(self) -> Outcome {
        let deal = self.deal.as_deref().map(record::deal).transpose()?;
        self.answer.of(markdown(&self.file)?.map_err(faults), |document| {
            self.answer.of(MarketData::read(&document), |data| {
                let findings = deal.map(|deal| data.confirm(&deal)).unwrap_or_default();
                let (origin, number) = (data.origin(), data.observations().count());
                let mut result = json!(origin);
                result["observation_count"] = number.into();
                let observations = count(number, "observation", "observations");
                let lines = [
                    format!("{}: {observations} of {}", origin.document_id, origin.geo),
                    format!("  from {}, as of {}", origin.provider, origin.as_of),
                    format!("  {}", origin.digest),
                ];
                let exit = self.answer.give(&findings, result, lines)?;
                Ok(if findings.is_empty() { exit } else { exit.max(Exit::Unverifiable) })
            })
        })
    }
}

/// Which observation is meant.
#[derive(Args)]
struct Scope {
    /// The field, such as valuation.going_in_cap_rate
    path: String,
    /// The market data to choose among
    #[arg(long, value_name = "FILE", num_args = 1.., required = true)]
    from: Vec<PathBuf>,
    /// Take only data whose `geo` is exactly this
    #[arg(long, value_name = "MARKET")]
    geo: Option<String>,
    /// The age past which an observation is stale
    #[arg(long, value_name = "DAYS", default_value_t = Query::DEFAULT_MAX_AGE_DAYS)]
    max_age: u32,
}

impl Scope {
    fn with(
        &self,
        when: &When,
        class: Option<&str>,
        answer: &Answer,
        then: impl FnOnce(Current<'_>) -> Outcome,
    ) -> Outcome {
        let now = when.resolve()?;
        let today = now.as_str().get(..10).and_then(Date::parse);
        let today = today.ok_or_else(|| Failure::Trouble(format!("{now} has no date")))?;
        let query = Query::new(&self.path, today).max_age_days(self.max_age);
        let query = self.geo.iter().fold(query, |query, geo| query.geo(geo));
        let query = class.into_iter().fold(query, Query::asset_class);
        let files = self.from.iter().map(|path| markdown(path)).collect::<Result<Vec<_>, _>>()?;
        let documents: Result<Vec<Document>, _> = files.into_iter().collect();
        answer.of(documents.map_err(faults), |documents| {
            let data: Result<Vec<_>, _> = documents.iter().map(MarketData::read).collect();
            answer.of(data.and_then(|data| query.select(&data).map_err(|it| vec![it])), then)
        })
    }
}

#[derive(Args)]
pub(crate) struct Select {
    #[command(flatten)]
    scope: Scope,
    /// Take only data for this asset class, or for all
    #[arg(long, value_name = "CLASS")]
    class: Option<String>,
    #[command(flatten)]
    when: When,
    #[command(flatten)]
    answer: Answer,
}

impl Select {
    fn run(self) -> Outcome {
        self.scope.with(&self.when, self.class.as_deref(), &self.answer, |current| {
            let (it, mut result) = (current.observation, json!(current));
            result["stale"] = current.staleness.is_some().into();
            let lines = [
                format!("{} = {} ({})", it.field_path, it.value, it.unit),
                format!("  {}, as of {}", it.origin.document_id, it.origin.as_of),
                format!("  {}: {}", it.origin.provider, it.basis),
            ];
            self.answer.give(current.staleness.as_slice(), result, lines)?;
            Ok(current.staleness.map_or(Exit::Success, |_| Exit::Unverifiable))
        })
    }
}

#[derive(Args)]
pub(crate) struct Promote {
    /// The deal
    file: PathBuf,
    #[command(flatten)]
    scope: Scope,
    /// Why there is no better evidence
    #[arg(long, value_name = "TEXT")]
    rationale: Option<String>,
    /// The variant to change, where the section has several
    #[arg(long, value_name = "NAME")]
    variant: Option<String>,
    /// Show what would change, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Print the deal's new text as the `content` of a JSON object, and write nothing
    #[arg(long, conflicts_with = "dry_run")]
    json: bool,
    #[command(flatten)]
    terms: Terms,
}

impl Promote {
    fn run(self) -> Outcome {
        let (deal, answer) = (record::deal(&self.file)?, Answer { json: self.json });
        let class = deal.frontmatter().str_at("asset_class");
        self.scope.with(&self.terms.when, class, &answer, |current| {
            if let Some(stale) = &current.staleness {
                return Err(decline([stale], "nothing was written"));
            }
            self.terms.with("manual", |editor| {
                let (variant, rationale) = (self.variant.as_deref(), self.rationale.as_deref());
                let edited = current.observation.promote(&editor, &deal, variant, rationale);
                if self.json {
                    let edited = edited.map_err(|error| vec![error.finding().clone()]);
                    let content = |text: &str| answer.give(&[], json!({ "content": text }), None);
                    return answer.of(edited, |edited| content(edited.text()));
                }
                finish(&self.file, &deal, &edited.map_err(refused)?, self.dry_run)
            })
        })
    }
}
