//! A deal's file: reading it, saving it, and the files that lie beside it.

use std::path::{Path, PathBuf};

use uwmd_parse::Document;

use super::tell::decline;
use crate::exit::Failure;
use crate::{disk, files};

/// `path` with `suffix` after its whole name.
pub(super) fn beside(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// Where a deal's receipt is by convention (Receipt 2).
pub(super) fn receipt_of(deal: &Path) -> PathBuf {
    beside(deal, ".receipt.json")
}

/// Where a deal's document signature is by convention (Protocol V.13.1).
pub(super) fn signature_of(deal: &Path) -> PathBuf {
    beside(deal, ".signature.json")
}

/// Reads a deal for a command whose output is for people.
pub(super) fn deal(path: &Path) -> Result<Document, Failure> {
    files::read(path, Document::read)?
        .map_err(|error| decline([error.finding()], "the deal cannot be read"))
}

/// Reads a deal, and refuses it in JSON or for people.
pub(super) fn deal_for(path: &Path, json: bool) -> Result<Document, Failure> {
    if json { files::deal(path) } else { deal(path) }
}

/// Saves the new text of `deal`, which was read from `path`, and gives the lines that say so.
pub(super) fn save(path: &Path, deal: &Document, text: &str) -> Result<Vec<String>, Failure> {
    disk::update(path, deal.text(), text)?;
    let marks =
        [(signature_of(path), "sign the document"), (receipt_of(path), "issue the receipt")];
    let stale = marks.into_iter().filter(|(mark, _)| mark.exists()).map(|(mark, remedy)| {
        format!("{} is for the deal as it was: {remedy} again.", mark.display())
    });
    Ok([format!("Wrote {}.", path.display())].into_iter().chain(stale).collect())
}
