//! Times `uwmd verify` as a whole process: against a peer, over a folder, and as inputs grow.

mod inputs;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use clap::Args;

use crate::error::{self, Error, Result};

#[derive(Args)]
pub(crate) struct Options {
    /// The program to time, from `cargo build --release`
    #[arg(long, default_value = "target/release/uwmd")]
    uwmd: PathBuf,
    /// The deal to time; an older format is migrated first
    #[arg(long, default_value = "docs/examples/multifamily.uwx.md")]
    deal: PathBuf,
    /// A command to compare with, which is given the deal as it is
    #[arg(long, value_name = "COMMAND")]
    peer: Option<String>,
    /// Run only these parts
    #[arg(long, value_delimiter = ',', value_parser = ["deal", "folder", "growth"])]
    only: Vec<String>,
    /// Leave the inputs in this empty folder, to profile them
    #[arg(long, value_name = "FOLDER")]
    keep: Option<PathBuf>,
}

type Line = Vec<String>;

pub(crate) fn run(options: &Options) -> Result<bool> {
    let scratch = error::scratch()?;
    let scratch = options.keep.as_deref().unwrap_or(scratch.path());
    let deal = scratch.join("deal.uwx.md");
    let line = |words: &[&dyn AsRef<Path>]| -> Line {
        let words = [&options.uwmd as &dyn AsRef<Path>].into_iter().chain(words.iter().copied());
        words.map(|word| word.as_ref().display().to_string()).collect()
    };
    seconds(&line(&[&"migrate", &options.deal, &"--output", &deal]))?;
    let wants = |part: &str| options.only.is_empty() || options.only.iter().any(|it| it == part);

    if wants("deal") {
        let peer = options.peer.as_deref().and_then(shlex::split);
        let peer = peer.map(|words| [words, vec![options.deal.display().to_string()]].concat());
        let lines: Vec<_> = [line(&[&"verify", &deal])].into_iter().chain(peer).collect();
        let times = medians(&lines, 101)?;
        crate::print(&format!("One deal: {:.2} ms\n", times[0] * 1e3))?;
        if let Some(peer) = times.get(1) {
            crate::print(&format!(
                "The peer: {:.1} ms, {:.0} times as long\n",
                peer * 1e3,
                peer / times[0]
            ))?;
        }
    }
    for count in [1_000, 10_000].into_iter().filter(|_| wants("folder")) {
        let folder = scratch.join(count.to_string());
        fs::create_dir(&folder).map_err(|cause| Error::io("make", &folder, cause))?;
        for copy in (0..count).map(|index| folder.join(format!("{index}.uwx.md"))) {
            fs::copy(&deal, &copy).map_err(|cause| Error::io("write", &copy, cause))?;
        }
        let lines = ["1", "2"].map(|jobs| line(&[&"verify", &folder, &"--jobs", &jobs]));
        let (times, peak) = (medians(&lines, 3)?, peak_megabytes(&lines[1], scratch)?);
        let (one, two) = (times[0], times[1]);
        let ratio = one / two;
        crate::print(&format!(
            "{count} deals: {one:.2} s with one job, {two:.2} s with two ({ratio:.2} times), {peak:.0} MB\n"
        ))?;
    }
    for (name, size, make) in inputs::ALL.into_iter().filter(|_| wants("growth")) {
        let files = [size / 10, size]
            .map(|size| (scratch.join(format!("{size} {name}.uwx.md")), make(size)));
        files.iter().try_for_each(|(path, text)| error::write(path, text))?;
        let lines = files.each_ref().map(|(path, _)| line(&[&"verify", path]));
        let (times, peak) = (medians(&lines, 9)?, peak_megabytes(&lines[1], scratch)?);
        let (file, ratio) = (files[1].1.len() as f64 / 1e6, times[1] / times[0]);
        crate::print(&format!(
            "{size} {name}: {file:.1} MB, {:.0} ms, {ratio:.1} times a tenth of it, peak {peak:.0} MB \
             against {:.0}\n",
            times[1] * 1e3,
            6.0 * file + 20.0,
        ))?;
    }
    Ok(true)
}

/// The median seconds of each line. They take turns, so that a busy moment slows them alike.
fn medians(lines: &[Line], rounds: usize) -> Result<Vec<f64>> {
    let mut times = vec![Vec::new(); lines.len()];
    for _ in 0..rounds {
        for (line, times) in lines.iter().zip(&mut times) {
            times.push(seconds(line)?);
        }
    }
    times.iter_mut().for_each(|times| times.sort_by(f64::total_cmp));
    Ok(times.iter().map(|times| times[rounds / 2]).collect())
}

/// Any verdict will do, but a run that did not reach one has no time.
fn seconds(line: &[String]) -> Result<f64> {
    let mut command = Command::new(&line[0]);
    command.args(&line[1..]).stdout(Stdio::null()).stderr(Stdio::null());
    let start = Instant::now();
    let status = command.status().map_err(|cause| Error::io("run", line[0].as_ref(), cause))?;
    match status.code() {
        Some(0 | 1 | 3) => Ok(start.elapsed().as_secs_f64()),
        _ => Err(Error::Other(format!("`{}` ended with {status}", line.join(" ")))),
    }
}

/// By GNU time.
fn peak_megabytes(line: &[String], scratch: &Path) -> Result<f64> {
    let log = scratch.join("peak");
    let time = ["time", "--quiet", "--format=%M", "--output", &log.display().to_string()]
        .map(str::to_owned);
    seconds(&[&time, line].concat())?;
    let kibibytes = error::read(&log)?.trim().parse::<f64>();
    kibibytes
        .map(|it| it * 1024.0 / 1e6)
        .map_err(|_| Error::Other("`time` gave no figure".to_owned()))
}
