//! `uwmd lease`.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use serde_json::json;
use uwmd_exchange::lease::{LeaseAbstract, Row};

use super::{Answer, Either, faults};
use crate::commands::tell::count;
use crate::exit::Outcome;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Check that each term of an abstract can be looked up in the lease
    Validate(Abstract),
    /// Print an abstract as a rent roll's row, and the terms that are left out
    Project(Abstract),
}

#[derive(Args)]
pub(crate) struct Abstract {
    /// The abstract, as Markdown or JSON
    file: PathBuf,
    #[command(flatten)]
    answer: Answer,
}

impl Command {
    pub(super) fn run(self) -> Outcome {
        let (Self::Validate(Abstract { file, answer }) | Self::Project(Abstract { file, answer })) =
            &self;
        answer.of(Either::read(file)?.map_err(faults), |file| {
            answer.of(LeaseAbstract::read(file.carrier()), |lease| {
                if matches!(self, Self::Project(_)) {
                    let row = lease.rent_roll_row();
                    return answer.give(&lease.warnings(), json!(row), describe(&row));
                }
                let open = lease.terms().filter(|(_, term)| term.value().is_none()).count();
                let terms = count(lease.terms().len(), "term", "terms");
                let line = format!("A well-formed abstract: {terms}, {open} without a value.");
                answer.give(&lease.warnings(), json!({ "term_count": lease.terms().len() }), [line])
            })
        })
    }
}

fn describe(row: &Row<'_>) -> Vec<String> {
    let fields = row.fields.iter().map(|fields| json!(fields).to_string());
    let lists = [("conflict", &row.conflicts), ("omitted", &row.omitted)];
    let left_out = lists.into_iter().flat_map(|(word, list)| {
        list.iter().map(move |it| format!("{word:9} {}: {}", it.term, it.reason))
    });
    fields.chain(left_out).collect()
}
