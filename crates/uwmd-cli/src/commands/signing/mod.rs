//! Keys, hashes, signatures and capability tokens.

mod flags;
mod hash;
mod keys;
mod module;
mod sign;
mod token;

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use clap::{Args, Subcommand};
use uwmd_integrity::Timestamp;
use uwmd_parse::{Document, Finding};

pub(crate) use flags::KeyFlags;
pub(super) use keys::{keystore, randomize};

use crate::exit::{Exit, Failure, Outcome};
use crate::text::{self, Plain};
use crate::{disk, files, output};

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Make a signing key, and the public half to give to those who verify
    Keygen(keys::Keygen),
    /// Add somebody's public key to a key store
    Trust(keys::Trust),
    /// Show each block's content hash, or write the hashes into the deal
    Hash(hash::Hash),
    /// Sign a deal's blocks, the whole document, a receipt or a module
    #[command(subcommand)]
    Sign(sign::Sign),
    /// Issue or check a capability token, which allows certain edits of one deal
    #[command(subcommand)]
    Token(token::Token),
}

impl Command {
    pub(crate) fn run(self) -> Outcome {
        match self {
            Self::Keygen(command) => command.run(),
            Self::Trust(command) => command.run(),
            Self::Hash(command) => command.run(),
            Self::Sign(command) => command.run(),
            Self::Token(command) => command.run(),
        }
    }
}

/// The time that a command goes by.
#[derive(Args)]
pub(crate) struct When {
    /// The time to go by in place of the clock's, such as 2027-03-01T09:30:00Z
    #[arg(long, value_name = "TIME", value_parser = timestamp)]
    at: Option<Timestamp>,
}

impl When {
    pub(super) fn resolve(&self) -> Result<Timestamp, Failure> {
        let unset = || Failure::Trouble("the clock is not set; give the time with --at".to_owned());
        self.at.clone().or_else(clock).ok_or_else(unset)
    }
}

/// The present, unless the clock is not set.
pub(super) fn clock() -> Option<Timestamp> {
    let seconds = SystemTime::now().duration_since(UNIX_EPOCH).ok()?.as_secs();
    Timestamp::from_unix(seconds.try_into().ok()?)
}

fn timestamp(text: &str) -> Result<Timestamp, &'static str> {
    Timestamp::parse(text).ok_or("not a real date and time, spelt like 2027-03-01T09:30:00Z")
}

/// `path` with `suffix` after its whole name.
pub(super) fn beside(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// What follows a deal's name in its receipt's, by convention (Receipt 2).
pub(super) const RECEIPT: &str = ".receipt.json";

/// Where a deal's document signature is by convention (Protocol V.13.1).
fn sidecar(deal: &Path) -> PathBuf {
    beside(deal, ".signature.json")
}

/// Reads a deal for a command whose output is for people.
pub(super) fn deal(path: &Path) -> Result<Document, Failure> {
    Document::read(files::bytes(path)?, &files::named(path))
        .map_err(|error| decline([error.finding()], "the deal cannot be read"))
}

/// Saves the new text of `deal`, which was read from `path`, and gives the lines that say so.
pub(super) fn save(path: &Path, deal: &Document, text: &str) -> Result<Vec<String>, Failure> {
    disk::update(path, deal.text(), text)?;
    let marks =
        [(sidecar(path), "sign the document"), (beside(path, RECEIPT), "issue the receipt")];
    let stale = marks.into_iter().filter(|(mark, _)| mark.exists()).map(|(mark, remedy)| {
        format!("{} is for the deal as it was: {remedy} again.", mark.display())
    });
    Ok([format!("Wrote {}.", path.display())].into_iter().chain(stale).collect())
}

/// Shows findings with their lines, and declines for `reason`.
pub(super) fn decline<'a>(
    findings: impl IntoIterator<Item = &'a Finding>,
    reason: &str,
) -> Failure {
    let shown = output::text(&text::findings(findings.into_iter(), false));
    shown.err().unwrap_or_else(|| Failure::Declined(reason.to_owned()))
}

/// Prints lines, which may hold users' text, and succeeds.
pub(super) fn say(lines: impl IntoIterator<Item = String>) -> Outcome {
    let mut text = String::new();
    for line in lines {
        // Writing to a string cannot fail.
        let _ = writeln!(text, "{}", Plain(&line));
    }
    output::text(&text).map(|()| Exit::Success)
}
