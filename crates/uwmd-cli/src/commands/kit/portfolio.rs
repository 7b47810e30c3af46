//! `uwmd portfolio`.

use std::path::{Path, PathBuf};

use clap::Subcommand;
use serde_json::json;
use uwmd_exchange::portfolio::{Bridge, Edge, Portfolio};
use uwmd_parse::JsonFile;

use super::{Answer, faults};
use crate::commands::tell::count;
use crate::commands::{compose, record};
use crate::exit::{Exit, Failure, Outcome};
use crate::{files, output, suggest, text};

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Check a portfolio's entities, edges and evidence
    Validate {
        /// The portfolio, a `.uwportfolio.json` file
        file: PathBuf,
        /// Also check that an entity has this deal's id; may be repeated
        #[arg(long, value_name = "ENTITY=FILE", value_parser = pair)]
        deal: Vec<(String, String)>,
        #[command(flatten)]
        answer: Answer,
    },
    /// List a portfolio's edges, or those of one entity
    Edges {
        /// The portfolio
        file: PathBuf,
        /// The entity's id
        entity: Option<String>,
        #[command(flatten)]
        answer: Answer,
    },
    /// Print a portfolio made of a package's `supports` and `guarantees` links
    FromPackage {
        /// An archive, a folder, a context view or a manifest
        package: PathBuf,
        /// The entity that a member is the evidence for; may be repeated
        #[arg(long, value_name = "MEMBER=TYPE:ID", value_parser = stand_in)]
        entity: Vec<[String; 3]>,
    },
}

impl Command {
    pub(super) fn run(self) -> Outcome {
        match self {
            Self::Validate { file, deal, answer } => {
                with(&file, &answer, |portfolio| validate(&portfolio, &deal, &answer))
            }
            Self::Edges { file, entity, answer } => {
                with(&file, &answer, |portfolio| edges(&portfolio, entity.as_deref(), &answer))
            }
            Self::FromPackage { package, entity } => bridge(&package, &entity),
        }
    }
}

fn with(path: &Path, answer: &Answer, then: impl FnOnce(Portfolio<'_>) -> Outcome) -> Outcome {
    let file = files::read(path, JsonFile::read)?.map_err(faults);
    answer.of(file, |file| answer.of(Portfolio::read(file.root()), then))
}

fn validate(portfolio: &Portfolio<'_>, deals: &[(String, String)], answer: &Answer) -> Outcome {
    let mut findings = Vec::new();
    for (entity, path) in deals {
        findings.extend(portfolio.confirm(entity, &record::deal(path.as_ref())?));
    }
    let (entities, edges) = (portfolio.entities().len(), portfolio.edges().len());
    let others = portfolio.uninterpreted();
    let sizes = [count(entities, "entity", "entities"), count(edges, "edge", "edges")];
    let unchecked = others.entity_types.iter().chain(&others.edge_types);
    let lines = [format!("A well-formed portfolio: {}.", sizes.join(", "))].into_iter().chain(
        unchecked.map(|kind| format!("The type `{kind}` is not registered, so not checked.")),
    );
    let result = json!({ "entity_count": entities, "edge_count": edges, "uninterpreted": others });
    answer.give(&findings, result, lines)
}

fn edges(portfolio: &Portfolio<'_>, entity: Option<&str>, answer: &Answer) -> Outcome {
    let ids = || portfolio.entities().iter().map(|it| it.id.to_owned());
    let edges: Vec<_> = match entity {
        None => portfolio.edges().iter().collect(),
        Some(id) if ids().any(|it| it == id) => portfolio.edges_of(id).collect(),
        Some(id) => {
            let hint = suggest::nearest(id, ids());
            return Err(Failure::Trouble(format!("there is no entity `{id}`{hint}")));
        }
    };
    answer.give(&[], json!({ "edges": edges }), edges.iter().map(|edge| describe(edge)))
}

fn describe(edge: &Edge<'_>) -> String {
    let source =
        |(id, at): (&str, Option<&str>)| at.map_or(id.to_owned(), |at| format!("{id}, {at}"));
    let sources: Vec<_> = edge.sources().map(source).collect();
    format!("{} {} {}  ({})", edge.from, edge.kind, edge.to, sources.join("; "))
}

fn bridge(package: &Path, stand_ins: &[[String; 3]]) -> Outcome {
    let refuse = |faults: Vec<_>| {
        output::aside(&text::findings(faults.iter(), true));
        Failure::Declined("no portfolio was made".to_owned())
    };
    let manifest = compose::open_manifest(package)?.map_err(refuse)?;
    if let Some([id, ..]) = stand_ins.iter().find(|[id, ..]| manifest.member(id).is_none()) {
        let hint = suggest::nearest(id, manifest.members().iter().map(|it| it.id().to_owned()));
        return Err(Failure::Trouble(format!("the package has no member `{id}`{hint}")));
    }
    let bridge = Bridge::new(&manifest);
    let bridge =
        stand_ins.iter().fold(bridge, |it, [member, kind, id]| it.entity(member, kind, id));
    let bridged = bridge.build().map_err(refuse)?;
    output::aside(&text::findings(bridged.left_out.iter(), true));
    output::exact(&bridged.text).map(|()| Exit::Success)
}

fn stand_in(text: &str) -> Result<[String; 3], &'static str> {
    let (member, entity) = pair(text)?;
    let (kind, id) = entity.split_once(':').ok_or("it needs a `:` after the type")?;
    Ok([member, kind.to_owned(), id.to_owned()])
}

/// An argument of the form `NAME=VALUE`.
fn pair(text: &str) -> Result<(String, String), &'static str> {
    let split = text.split_once('=').filter(|(name, value)| !name.is_empty() && !value.is_empty());
    split.map(|(name, value)| (name.to_owned(), value.to_owned())).ok_or("it needs a `=`")
}
