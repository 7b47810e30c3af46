//! `uwmd simulate`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use clap::Args;
use serde::Serialize;
use uwmd_calc::stochastic::{Samples, Simulation};
use uwmd_parse::Figure;

use super::{Heading, Shared, columns, placed};
use crate::exit::{Exit, Outcome};
use crate::text::Plain;
use crate::{files, output};

const BINS: usize = 12;
const LONGEST_BAR: usize = 40;

#[derive(Args)]
#[command(after_help = "\
Examples:
  uwmd simulate deal.uwx.md dscr.json --below 1.25
  uwmd simulate deal.uwx.md dscr.json --json")]
pub(crate) struct Simulate {
    /// The deal, which is never changed
    file: PathBuf,
    /// A JSON file with a `base_formula`, `inputs`, `samples`, `seed` and `summarize`
    declaration: PathBuf,
    /// Also count the samples that are below this figure, such as a covenant
    #[arg(long, value_name = "NUMBER", allow_negative_numbers = true, value_parser = finite)]
    below: Vec<f64>,
    #[command(flatten)]
    shared: Shared,
}

fn finite(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|number: &f64| number.is_finite()).ok_or("it is no number")
}

#[derive(Serialize)]
struct Report<'a> {
    #[serde(flatten)]
    heading: Heading<'a>,
    sampled: Sampled,
    failed_samples: usize,
    summary: BTreeMap<&'static str, Option<Figure>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    below: Vec<Below>,
    #[serde(skip_serializing_if = "Option::is_none")]
    samples: Option<Vec<Figure>>,
}

#[derive(Serialize)]
struct Sampled {
    count: usize,
    seed: i64,
    algorithm: &'static str,
}

#[derive(Serialize)]
struct Below {
    threshold: Figure,
    count: usize,
}

impl Simulate {
    pub(super) fn run(self) -> Outcome {
        let (deal, file) = (files::deal(&self.file)?, files::json(&self.declaration)?);
        let run = Simulation::read(file.root()).map_err(|error| self.shared.refuse(&error))?;
        let context = self.shared.context(&deal)?;
        let samples = run.run(&context);
        let below = |&threshold: &f64| Below {
            threshold: Figure(threshold),
            count: samples.sorted().partition_point(|&sample| sample < threshold),
        };
        let summary =
            run.statistics().iter().map(|&it| (it.id(), samples.statistic(it).map(Figure)));
        let drawn = samples.drawn().iter().copied().map(Figure);
        let report = Report {
            heading: Heading::new(
                &deal,
                Some(file.root()),
                run.calculation(),
                run.variables(),
                &context,
            ),
            sampled: Sampled {
                count: run.count(),
                seed: run.seed(),
                algorithm: Simulation::ALGORITHM,
            },
            failed_samples: samples.failed(),
            summary: summary.collect(),
            below: self.below.iter().map(below).collect(),
            samples: run.returns_samples().then(|| drawn.collect()),
        };
        if self.shared.json {
            output::json(&report)?;
        } else {
            output::text(&report.text(&run, &samples))?;
            report.heading.warn();
        }
        Ok(Exit::failed_if(samples.drawn().is_empty()))
    }
}

impl Report<'_> {
    fn text(&self, run: &Simulation, samples: &Samples) -> String {
        let mut text = self.heading.title();
        text += &format!("{} draws with seed {}\n", count(run.count()), run.seed());
        if let Some(cause) = samples.first_failure() {
            let (failed, cause) = (count(samples.failed()), placed(cause));
            text += &format!("{failed} gave no number and are left out. {}\n", Plain(&cause));
        }
        let kept = samples.drawn().len();
        if kept == 0 {
            return text;
        }
        let summary = run.statistics().iter().map(|&statistic| {
            let figure = samples.statistic(statistic).map(|it| self.heading.figure(it));
            vec![statistic.id().to_owned(), figure.unwrap_or_else(|| "null".to_owned())]
        });
        text += &format!("\n{}\n", columns(&summary.collect::<Vec<_>>(), |at| at == 1));
        text += &self.histogram(samples.sorted());
        for Below { threshold, count: below } in &self.below {
            let percent = 100.0 * *below as f64 / kept as f64;
            let (below, kept) = (count(*below), count(kept));
            text += &format!("\nBelow {threshold}: {below} of {kept} samples ({percent:.1}%)\n");
        }
        text
    }

    /// Equal bins from the least sample to the greatest. Each is a whole number of rounding steps
    /// wide, or some would hold more of the possible results than their neighbours.
    fn histogram(&self, sorted: &[f64]) -> String {
        let (Some(&least), Some(&most)) = (sorted.first(), sorted.last()) else {
            return String::new();
        };
        let step = 1.0 / 10_u64.pow(self.heading.round_to.into()) as f64;
        let span = most / BINS as f64 - least / BINS as f64;
        let width = span.max(((span / step).floor() + 1.0).min(1e15) * step);
        let mut counts = [0_usize; BINS];
        for sample in sorted {
            counts[(((sample - least + step / 2.0) / width) as usize).min(BINS - 1)] += 1;
        }
        let used = counts.iter().rposition(|&count| count > 0).unwrap_or(0);
        let tallest = counts.into_iter().max().unwrap_or(1);
        let row = |(bin, &size): (usize, &usize)| {
            let from = least + bin as f64 * width;
            let [from, to] = [from, from + width - step].map(|edge| self.heading.figure(edge));
            let bar = "█".repeat((size * LONGEST_BAR).div_ceil(tallest));
            vec![from, "to".to_owned(), to, count(size).to_string(), bar]
        };
        columns(&counts[..=used].iter().enumerate().map(row).collect::<Vec<_>>(), |at| at < 4)
    }
}

fn count(number: usize) -> Figure {
    Figure(number as f64)
}
