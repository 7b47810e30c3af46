//! Arguments that several commands take.

use std::path::PathBuf;
use std::time::{SystemTime, UNIX_EPOCH};

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use uwmd_integrity::{Digest, Timestamp};

use crate::exit::Failure;

/// The deal of a protocol command, whose output is always JSON.
#[derive(Args)]
pub(crate) struct DealArgs {
    /// The deal
    pub(super) file: PathBuf,
    /// Print JSON, as this command always does
    #[arg(long)]
    pub(super) json: bool,
}

/// The deal and variant of a protocol command that checks one section.
#[derive(Args)]
pub(crate) struct SectionArgs {
    #[command(flatten)]
    pub(super) deal: DealArgs,
    /// Check this variant, not the one that the standard's order selects
    #[arg(long, value_name = "NAME")]
    pub(super) variant: Option<String>,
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

pub(super) fn content_hash(text: &str) -> Result<Digest, &'static str> {
    Digest::from_hex(text).ok_or("not 64 lower-case hexadecimal digits")
}

/// One of a library's `ids`, which help and completions then list.
pub(super) fn one_of<T: Clone + Send + Sync + 'static>(
    ids: impl IntoIterator<Item = &'static str>,
    from_id: fn(&str) -> Option<T>,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(ids).try_map(move |id| from_id(&id).ok_or("no such value"))
}
