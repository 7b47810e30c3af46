//! A CSV bundle as a folder of files.

use std::path::{Path, PathBuf};
use std::{fs, io};

use uwmd_exchange::convert::Bundle;

use super::Stop;
use crate::exit::Failure;
use crate::{disk, files};

pub(super) fn read(root: &Path) -> Result<Bundle, Stop> {
    let failed = |path: &Path, error| Failure::io("read", path, &error);
    let (mut folders, mut paths) = (vec![(String::new(), root.to_owned())], Vec::new());
    // One file too many is enough for the refusal.
    while let Some((prefix, folder)) = folders.pop().filter(|_| paths.len() <= Bundle::MAX_FILES) {
        for entry in fs::read_dir(&folder).map_err(|error| failed(&folder, error))? {
            let entry = entry.map_err(|error| failed(&folder, error))?;
            let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
            match entry.file_type().map_err(|error| failed(&entry.path(), error))? {
                kind if kind.is_dir() => folders.push((name + "/", entry.path())),
                kind if kind.is_file() => paths.push((name, entry.path())),
                _ => {
                    return Err(failed(
                        &entry.path(),
                        io::Error::other("it is a link or a device"),
                    )
                    .into());
                }
            }
        }
    }
    let mut failure = None;
    let read = |(name, path): (_, PathBuf)| {
        files::bytes(&path).map_err(|it| failure = Some(it)).ok().map(|bytes| (name, bytes))
    };
    let bundle = Bundle::from_files(paths.into_iter().map_while(read));
    failure.map_or_else(|| Ok(bundle?), |failure| Err(failure.into()))
}

/// The folder appears whole or not at all.
pub(super) fn write(folder: &Path, bundle: &Bundle) -> Result<(), Failure> {
    if folder.symlink_metadata().is_ok() {
        return Err(Failure::Trouble(format!("{} exists; name a new folder", folder.display())));
    }
    disk::create_folder(folder, bundle.files())
        .map_err(|error| Failure::io("write", folder, &error))
}
