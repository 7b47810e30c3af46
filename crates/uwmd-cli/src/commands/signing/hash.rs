//! `uwmd hash`, and stamping a deal in place for `uwmd sign blocks` too.

use std::path::{Path, PathBuf};

use clap::Args;
use serde::Serialize;
use uwmd_edit::{StampError, Stamping};
use uwmd_integrity::{Digest, content_hash, envelope_digest, label, stated_hash};
use uwmd_parse::{Block, BlockStatus};

use crate::commands::args;
use crate::commands::record::{deal, deal_for, save};
use crate::commands::tell::{decline, say};
use crate::exit::{Exit, Outcome};
use crate::output;

#[derive(Args)]
#[command(mut_group("Choice", |group| group.requires("write")))]
pub(crate) struct Hash {
    /// The deal
    file: PathBuf,
    /// Print JSON
    #[arg(long, conflicts_with = "write")]
    json: bool,
    /// Write the hashes and parent links that blocks lack into the deal
    #[arg(long)]
    write: bool,
    #[command(flatten)]
    choice: Choice,
}

/// Which blocks to stamp.
#[derive(Args)]
pub(super) struct Choice {
    /// Only this section, or this variant of it; may be repeated
    #[arg(long, value_name = "ID[:VARIANT]")]
    section: Vec<String>,
    /// Only blocks whose provenance names this actor
    #[arg(long, value_name = "NAME")]
    actor: Option<String>,
    /// Stop unless the block still has this hash, which you noted when you reviewed it
    #[arg(long, value_name = "HASH", requires = "section", value_parser = args::content_hash)]
    expect: Option<Digest>,
    /// Accept changed blocks: replace hashes and links that do not hold, and drop false signatures
    #[arg(long, conflicts_with = "expect")]
    rehash: bool,
}

impl Choice {
    pub(super) fn stamping(&self) -> Stamping<'_> {
        let mut stamping = Stamping::new();
        for choice in &self.section {
            stamping = match choice.split_once(':') {
                Some((id, variant)) => stamping.section(id, Some(variant)),
                None => stamping.section(choice, None),
            };
        }
        stamping = self.actor.iter().fold(stamping, |stamping, actor| stamping.actor(actor));
        stamping = self.expect.into_iter().fold(stamping, Stamping::expecting);
        if self.rehash { stamping.rehash() } else { stamping }
    }
}

#[derive(Serialize)]
struct Listing<'a> {
    blocks: Vec<Row<'a>>,
    digest: Digest,
}

#[derive(Serialize)]
struct Row<'a> {
    section: &'a str,
    variant: Option<&'a str>,
    line: usize,
    current: bool,
    content_hash: String,
    /// How the hash that the block states compares.
    stamp: &'static str,
}

impl<'a> From<Block<'a>> for Row<'a> {
    fn from(block: Block<'a>) -> Self {
        let content_hash = content_hash(block).to_hex();
        Self {
            section: block.section(),
            variant: block.variant(),
            line: block.location().line(),
            current: block.status() == BlockStatus::Current,
            stamp: match stated_hash(block) {
                None => "none",
                Some(stated) if stated.as_str() == Some(&content_hash) => "matches",
                Some(_) => "differs",
            },
            content_hash,
        }
    }
}

impl Hash {
    pub(super) fn run(self) -> Outcome {
        if self.write {
            return write(&self.file, &self.choice.stamping());
        }
        let deal = deal_for(&self.file, self.json)?;
        let blocks = deal.blocks().map(Row::from).collect();
        let listing = Listing { blocks, digest: envelope_digest(&deal) };
        if self.json {
            return output::json(&listing).map(|()| Exit::Success);
        }
        let rows = listing.blocks.iter().zip(deal.blocks()).map(|(row, block)| {
            let Row { content_hash, stamp, line, .. } = row;
            let history = if row.current { "" } else { ", superseded" };
            format!("{content_hash}  {stamp:7}  {line:5}  {}{history}", label(block))
        });
        let heading = format!("{:64}  Stamp     Line  Block", "Content hash");
        say([heading]
            .into_iter()
            .chain(rows)
            .chain([format!("Whole document: {}", listing.digest)]))
    }
}

/// Stamps the deal at `path`, and says what became of each block.
pub(super) fn write(path: &Path, stamping: &Stamping<'_>) -> Outcome {
    const BROKEN: &str = "nothing was written: the deal was changed after it was stamped. \
                          If you know why and accept it as it is now, add --rehash";
    let deal = deal(path)?;
    let stamped = stamping.apply(&deal).map_err(|error| match &error {
        StampError::Broken(findings) => decline(findings, BROKEN),
        StampError::Refused(finding) => decline([finding], "nothing was written"),
        _ => decline([], &format!("nothing was written: {error}")),
    })?;
    let blocks = stamped.changes().chunk_by(|a, b| a.ordinal() == b.ordinal());
    let mut lines: Vec<_> = blocks
        .filter_map(|changes| {
            let actions: Vec<_> =
                changes.iter().map(|change| change.action().to_string()).collect();
            Some(format!("{}: {}", changes.first()?.block(), actions.join(", ")))
        })
        .collect();
    if stamped.text() == deal.text() {
        lines.push(format!("{} needs no change.", path.display()));
        return say(lines);
    }
    lines.extend(save(path, &deal, stamped.text())?);
    say(lines)
}
