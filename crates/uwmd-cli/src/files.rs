//! Reading the files that a command is given.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use uwmd_parse::{Document, JsonFile, ReadOptions};

use crate::exit::Failure;

/// A file's bytes, stopping just past the reader's limit so that it can refuse the file.
pub(crate) fn try_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let limit = ReadOptions::DEFAULT_MAX_BYTES as u64 + 1;
    let file = File::open(path)?;
    let mut bytes = Vec::with_capacity(file.metadata()?.len().min(limit) as usize);
    file.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub(crate) fn bytes(path: &Path) -> Result<Vec<u8>, Failure> {
    try_bytes(path).map_err(|error| Failure::io("read", path, &error))
}

/// Options that name the file as the user did.
pub(crate) fn named(path: &Path) -> ReadOptions {
    ReadOptions::new().file_name(path.to_string_lossy())
}

pub(crate) fn deal(path: &Path) -> Result<Document, Failure> {
    Ok(Document::read(bytes(path)?, &named(path))?)
}

pub(crate) fn json(path: &Path) -> Result<JsonFile, Failure> {
    Ok(JsonFile::read(bytes(path)?, &named(path))?)
}
