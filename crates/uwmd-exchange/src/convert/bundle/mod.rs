//! The envelope as CSV tables (CSV Bundle 2.0).

mod decode;
mod encode;
mod manifest;
mod resaved;
mod table;
mod tree;
mod views;

use std::collections::HashSet;

use uwmd_parse::Rule;

use super::{Envelope, Refusal};
use crate::archive::{self, Files, Limits};

pub(super) const ARCHIVE: Rule = Rule::error("CONVERT-05", "CSV Bundle 7")
    .checks("A bundle is a plain ZIP archive within the limits, and no path leaves its folder.")
    .why("A damaged or hostile archive could fill a disk, or write over other files.")
    .mend("Ask the sender for the bundle as their converter wrote it.");
pub(super) const INVENTORY: Rule = Rule::error("CONVERT-06", "CSV Bundle 4")
    .checks("A bundle holds the files that its manifest lists, byte for byte, and no others.")
    .why("A spreadsheet rewrites a file as it saves it, and can change figures without a word.")
    .mend("Use the bundle as it was sent. To change a deal, change its Markdown and convert.");
pub(super) const TABLES: Rule = Rule::error("CONVERT-07", "CSV Bundle 2 and 3")
    .checks("A bundle's tables have the standard's columns, and describe each value once.")
    .why("Otherwise two readers could build different deals from the same rows.")
    .mend("Ask the sender to write the bundle again.");

/// The files of a CSV bundle, as they are in its archive or in a folder.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Bundle(Files);

fn refuse(error: archive::Error) -> Refusal {
    ARCHIVE.finding(error.to_string()).into()
}

impl Bundle {
    /// The most files that a bundle may have.
    #[doc(hidden)]
    pub const MAX_FILES: usize = Limits::BUNDLE.files;

    /// Takes the files out of a `.uw.csv.zip` archive.
    ///
    /// # Errors
    /// Refuses an archive that is damaged or past the limits, or has a path that leaves its folder.
    pub fn unpack(archive: &[u8]) -> Result<Self, Refusal> {
        archive::read(archive, Limits::BUNDLE).map(Self).map_err(refuse)
    }

    /// As [`unpack`](Self::unpack), for one of several that share `room` for their files.
    pub(crate) fn unpack_within(archive: &[u8], room: &mut u64) -> Result<Self, Refusal> {
        let limits = Limits { expanded: Limits::BUNDLE.expanded.min(*room), ..Limits::BUNDLE };
        let bundle = archive::read(archive, limits).map(Self).map_err(refuse)?;
        *room = room.saturating_sub(bundle.files().map(|file| file.1.len() as u64).sum());
        Ok(bundle)
    }

    /// Gathers a folder's files, by paths whose steps are parted by `/`. It stops at a limit.
    ///
    /// # Errors
    /// Refuses too many files or bytes, and a path that is repeated or leaves its folder.
    pub fn from_files(files: impl IntoIterator<Item = (String, Vec<u8>)>) -> Result<Self, Refusal> {
        let (mut all, mut size) = (Files::new(), 0);
        for (path, bytes) in files {
            archive::admit_path(&path).map_err(refuse)?;
            size += bytes.len() as u64;
            Limits::BUNDLE.admit(0, size, all.len() + 1).map_err(refuse)?;
            if all.insert(path.clone(), bytes).is_some() {
                return Err(ARCHIVE.finding(format!("the bundle has `{path}` twice")).into());
            }
        }
        Ok(Self(all))
    }

    /// Each file's path and bytes, sorted by path. No path leaves the bundle's folder.
    pub fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.0.iter().map(|(path, bytes)| (path.as_str(), bytes.as_slice()))
    }

    /// The archive. The same files always give the same bytes.
    ///
    /// # Errors
    /// Refuses an archive that would be past the limits.
    pub fn pack(&self) -> Result<Vec<u8>, Refusal> {
        archive::write(&self.0, Limits::BUNDLE).map_err(refuse)
    }

    /// Undoes what saving in a spreadsheet did to each table, wherever that gives exactly the
    /// bytes whose SHA-256 the manifest lists. It gives the paths of the files that it restored.
    pub fn repair(&mut self) -> Vec<String> {
        let mut entries = manifest::read(&self.0).map(|it| it.files).unwrap_or_default();
        let mut seen = HashSet::new();
        entries.retain(|entry| seen.insert(entry.path.clone()));
        let restore = |entry: manifest::Entry| {
            let bytes = self.0.get_mut(&entry.path).filter(|bytes| !entry.lists(bytes))?;
            *bytes = resaved::restored(&entry, bytes)?.into_bytes();
            Some(entry.path)
        };
        entries.into_iter().filter_map(restore).collect()
    }
}

pub(super) fn write(envelope: &Envelope) -> Result<Bundle, Refusal> {
    let (tables, views) = (encode::tables(envelope)?, views::all(envelope.root())?);
    let manifest = manifest::write(envelope.digest(), &tables, &views);
    let views = views.into_iter().map(|view| (view.path(), view.text));
    let tables = tables.into_iter().map(|(table, text)| (table.path.to_owned(), text));
    let files = tables.chain(views).chain([(manifest::PATH.to_owned(), manifest)]);
    Bundle::from_files(files.map(|(path, text)| (path, text.into_bytes())))
}

pub(super) fn read(Bundle(files): &Bundle) -> Result<Envelope, Refusal> {
    let manifest = manifest::read(files)?;
    manifest.check(files)?;
    let envelope = decode::envelope(files)?.stamped(true)?;
    let (stated, digest) = (&manifest.semantic_digest, envelope.digest().to_string());
    if *stated != digest {
        let message =
            format!("the manifest states the digest {stated}, but the tables have {digest}");
        return Err(super::envelope::STAMP.finding(message).into());
    }
    Ok(envelope)
}
