//! `uwmd render` and `uwmd report`.

use std::fs;
use std::path::{Path, PathBuf};

use clap::{Args, Subcommand, ValueEnum};
use uwmd_parse::{Date, lite};
use uwmd_render::Html;

use super::verify::CheckFlags;
use super::{args, compose};
use crate::exit::{Exit, Failure, Outcome};
use crate::{disk, files, output};

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Write a deal's verdict, findings and charts as one HTML file
    Report(Report),
    /// Print a deal as a summary, as context for an assistant, or as JSON or CSV
    Render(Render),
}

impl Command {
    pub(crate) fn run(self) -> Outcome {
        match self {
            Self::Report(command) => command.run(),
            Self::Render(command) => command.run(),
        }
    }
}

#[derive(Args)]
#[command(after_help = "\
Examples:
  uwmd render deal.uwx.md
  uwmd render deal.uwx.md --format csv > deal.csv

It exits 0 whatever the verdict on the deal.")]
pub(crate) struct Render {
    /// The deal
    file: PathBuf,
    /// What to print
    #[arg(long, value_enum, default_value_t = Format::Summary)]
    format: Format,
    #[command(flatten)]
    checks: CheckFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// A page of Markdown: the verdict, key metrics, terms and findings
    Summary,
    /// The same with each section's main figures and prose, for an assistant
    Chat,
    /// The frontmatter, size, key metrics and current blocks
    Json,
    /// A heading and one row of key metrics
    Csv,
}

impl Render {
    fn run(self) -> Outcome {
        let record = lite::read(deal_bytes(&self.file)?, &files::named(&self.file));
        let record = record.map_err(|refusal| match refusal.parse_error() {
            Some(error) => error.clone().into(),
            None => Failure::Declined(refusal.to_string()),
        })?;
        let options = self.checks.options(&self.file)?;
        let resolution = options.resolve(&record);
        let deal = resolution.deal().unwrap_or_else(|| {
            output::complain("some of the deal's parts are left out; `uwmd verify` says why");
            &record
        });
        let report = || uwmd_verify::verify(&record, &options);
        output::exact(&match self.format {
            Format::Summary => uwmd_render::summary(deal, &report())?,
            Format::Chat => uwmd_render::chat(deal, &report())?,
            Format::Json => uwmd_render::json(deal),
            Format::Csv => uwmd_render::csv(deal),
        })?;
        Ok(Exit::Success)
    }
}

#[derive(Args)]
#[command(after_help = "\
Examples:
  uwmd report deal.uwx.md --output deal.html
  uwmd report deal.uwx.md --keystore keys.json --grid exit-value.json --output deal.html

The report is written whatever the verdict, and the exit code is that of `uwmd verify`.")]
pub(crate) struct Report {
    /// The deal
    file: PathBuf,
    /// Where to write the report [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Add a sensitivity grid, declared as for `uwmd sensitivity`; may be repeated
    #[arg(long, value_name = "FILE")]
    grid: Vec<PathBuf>,
    #[command(flatten)]
    checks: CheckFlags,
}

impl Report {
    fn run(self) -> Outcome {
        self.spare_inputs()?;
        let (bytes, read) = (deal_bytes(&self.file)?, files::named(&self.file));
        let options = self.checks.options(&self.file)?;
        let grids = self.grid.iter().map(|path| files::json(path));
        // A refusal as JSON on standard output would be taken for the report.
        let grids = grids.collect::<Result<Vec<_>, _>>().map_err(Failure::in_words)?;

        let record = lite::read(bytes.clone(), &read).ok();
        let resolution = record.as_ref().map(|record| options.resolve(record));
        let report = match &record {
            Some(record) => uwmd_verify::verify(record, &options),
            None => uwmd_verify::verify_bytes(bytes.clone(), &read, &options),
        };
        let name = self.file.file_name().unwrap_or_default().to_string_lossy();
        let html = record.as_ref().map_or(Html::unreadable(&report), |it| Html::new(it, &report));
        let html = resolution.iter().filter_map(|it| it.deal()).fold(html, Html::assembled);
        let mut html = self.day().into_iter().fold(html.file(&name, &bytes), Html::dated);
        for (grid, path) in grids.iter().zip(&self.grid) {
            let unusable = |error| Failure::Trouble(format!("{}: {error}", path.display()));
            html = html.grid(grid.root()).map_err(unusable)?;
        }
        let page = html.render().map_err(|error| Failure::Declined(error.to_string()))?;
        match &self.output {
            Some(path) => {
                disk::write(path, page)?;
                let (path, verdict) = (path.to_string_lossy(), report.verdict());
                output::text(&format!(
                    "Wrote {}. Verdict: {verdict}.\n",
                    uwmd_render::Plain(&path)
                ))?;
            }
            None => output::exact(&page)?,
        }
        Ok(self.checks.exit(&report))
    }

    /// Refuses to put the report in the place of what it is made from.
    fn spare_inputs(&self) -> Result<(), Failure> {
        let Some(target) = self.output.as_ref().and_then(|it| fs::canonicalize(it).ok()) else {
            return Ok(());
        };
        let mut inputs = self.grid.iter().chain([&self.file]);
        match inputs.find(|input| fs::canonicalize(input).is_ok_and(|it| it == target)) {
            Some(input) => Err(Failure::Trouble(format!(
                "the report would replace {}; give --output another name",
                input.display()
            ))),
            None => Ok(()),
        }
    }

    /// The day of `--now`, or else today in UTC.
    fn day(&self) -> Option<Date> {
        let today = || args::clock().map(|now| now.to_string());
        Date::parse(self.checks.now().map(str::to_owned).or_else(today)?.get(..10)?)
    }
}

fn deal_bytes(path: &Path) -> Result<Vec<u8>, Failure> {
    if compose::is_package(path) {
        let path = path.display();
        return Err(Failure::Trouble(format!("{path} is a package; name one deal in it")));
    }
    files::bytes(path)
}
