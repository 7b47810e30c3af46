//! Deals in parts, and packages.

mod folder;
mod package;

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use serde_json::json;
use uwmd_parse::{Finding, Verdict};
use uwmd_verify::Options;
use uwmd_verify::composition::{self, Bounds, Part};

use self::folder::Beside;
pub(crate) use self::package::{Checked, is_package, open as open_package, open_manifest};
use super::tell::has_errors;
use crate::disk::{self, Readers};
use crate::exit::{Exit, Failure, Outcome};
use crate::text::Plain;
use crate::{files, output, text};

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Put a deal that is kept in parts together as one file
    Compose(Compose),
    /// Check a fragment's form and metadata on its own
    Part(CheckPart),
    /// Send deals, parts and evidence as one archive, or open one
    #[command(subcommand)]
    Package(package::Command),
}

impl Command {
    pub(crate) fn run(self) -> Outcome {
        match self {
            Self::Compose(command) => command.run(),
            Self::Part(command) => command.run(),
            Self::Package(command) => command.run(),
        }
    }
}

/// The flags that `uwmd verify` takes for this.
#[derive(Args)]
#[command(next_help_heading = "Parts and packages")]
pub(crate) struct PartFlags {
    #[command(flatten)]
    source: PartSource,
    /// The most levels that a package's records may form
    #[arg(long, value_name = "N", default_value_t = Bounds::DEFAULT_DEPTH)]
    max_depth: usize,
    /// The most members that a package may have
    #[arg(long, value_name = "N", default_value_t = Bounds::DEFAULT_MEMBERS)]
    max_members: usize,
}

#[derive(Args)]
struct PartSource {
    /// The folder of the deal's fragments [default: its own folder, and `parts` in that]
    #[arg(long, value_name = "FOLDER")]
    parts: Option<PathBuf>,
}

impl PartFlags {
    /// Lets the deal at `path` find its fragments, if it turns out to have any.
    pub(crate) fn apply(&self, path: &Path, options: Options) -> Result<Options, Failure> {
        Ok(options.with_parts(Beside::new(path, self.source.parts.as_deref())?))
    }

    fn bounds(&self) -> Bounds {
        Bounds::new().max_depth(self.max_depth).max_members(self.max_members)
    }
}

#[derive(Args)]
#[command(after_help = "Exits 1 on a fault, and 3 if a part is missing or content would be lost.")]
pub(crate) struct Compose {
    /// The deal
    file: PathBuf,
    /// Write the whole deal to this new file, not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print the status, the parts and the whole deal's digest
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: PartSource,
}

impl Compose {
    fn run(self) -> Outcome {
        let record =
            files::deal(&self.file).map_err(|failure| failure.in_words_unless(self.json))?;
        let parts = Beside::new(&self.file, self.source.parts.as_deref())?;
        let resolution = composition::resolve(&record, &parts);
        let whole = resolution.deal().filter(|_| resolution.verdict() == Verdict::Verified);
        match (whole, &self.output) {
            (Some(deal), Some(path)) => disk::create(path, deal.text(), Readers::Usual)?,
            (Some(deal), None) if !self.json => output::exact(deal.text())?,
            _ => {}
        }
        if whole.is_some() && (self.output.is_some() || !self.json) {
            complain(&resolution.outdated_hashes());
        }
        if self.json {
            output::json(&resolution)?;
        } else {
            complain(resolution.findings());
        }
        Ok(Exit::of(resolution.verdict()))
    }
}

#[derive(Args)]
pub(crate) struct CheckPart {
    /// The fragment, a `.uwpart.md` file
    file: PathBuf,
    /// Print its id, its section and the issues
    #[arg(long)]
    json: bool,
}

impl CheckPart {
    fn run(self) -> Outcome {
        let read = files::read(&self.file, Part::read)?;
        let findings = read.as_ref().map_or_else(Clone::clone, Part::findings);
        let (part, is_faulty) = (read.ok(), has_errors(&findings));
        if self.json {
            output::json(&json!({
                "ok": !is_faulty,
                "part_id": part.as_ref().map(Part::id),
                "section": part.as_ref().map(Part::section),
                "collection_member": part.as_ref().map(Part::is_collection_member),
                "issues": findings,
            }))?;
        } else {
            let summary = part.filter(|_| !is_faulty).map(|part| {
                let holds = if part.is_collection_member() { "rows" } else { "the whole" };
                let (id, section) = (Plain(part.id()), part.section());
                format!(
                    "{id}: {holds} of {section}, well formed. Verify its deal for the figures.\n"
                )
            });
            output::text(&(text::findings(findings.iter(), true) + &summary.unwrap_or_default()))?;
        }
        Ok(Exit::failed_if(is_faulty))
    }
}

/// Findings go to standard error where standard output may be a file.
fn complain(findings: &[Finding]) {
    output::aside(&text::findings(findings.iter(), false));
}
