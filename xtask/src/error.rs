//! Why a task could not do its work, and file access that says so.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use serde::de::DeserializeOwned;
use tempfile::TempDir;

pub(crate) type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("cannot {action} {}: {cause}", path.display())]
    Io { action: &'static str, path: PathBuf, cause: io::Error },
    #[error("{} is malformed: {cause}", path.display())]
    Json { path: PathBuf, cause: serde_json::Error },
    #[error("{0}")]
    Other(String),
}

impl Error {
    pub(crate) fn io(action: &'static str, path: &Path, cause: io::Error) -> Self {
        Self::Io { action, path: path.to_owned(), cause }
    }
}

pub(crate) fn read(path: &Path) -> Result<String> {
    fs::read_to_string(path).map_err(|cause| Error::io("read", path, cause))
}

pub(crate) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    serde_json::from_str(&read(path)?).map_err(|cause| Error::Json { path: path.to_owned(), cause })
}

pub(crate) fn write(path: &Path, text: &str) -> Result<()> {
    fs::write(path, text).map_err(|cause| Error::io("write", path, cause))
}

/// A folder's entries, in the order of their names.
pub(crate) fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>())
        .map_err(|cause| Error::io("list", folder, cause))?;
    paths.sort();
    Ok(paths)
}

/// Makes a folder, and any on the way to it.
pub(crate) fn make_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).map_err(|cause| Error::io("make", path, cause))
}

/// A new folder, which is removed when it is dropped.
pub(crate) fn scratch() -> Result<TempDir> {
    tempfile::tempdir().map_err(|cause| Error::io("make a folder in", &env::temp_dir(), cause))
}
