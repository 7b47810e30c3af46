//! Reading the files that a command is given.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use uwmd_parse::{Document, JsonFile, ReadOptions, Rule};

use crate::exit::Failure;

pub(crate) const UNAVAILABLE: Rule = Rule::error("PROTO-INPUT-UNAVAILABLE", "uwmd")
    .checks("The deal, and each file that is named with it, can be opened and used.")
    .why("A file that was not read has no verdict, and must not pass for a verified one.")
    .mend("Correct the path, its permissions or the file that the message names.");

/// One byte past the reader's limit, so that it can refuse the file.
const LIMIT: u64 = ReadOptions::DEFAULT_MAX_BYTES as u64 + 1;

/// A file's bytes, stopping just past the reader's limit so that it can refuse the file.
pub(crate) fn try_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let mut bytes = Vec::with_capacity(file.metadata()?.len().min(LIMIT) as usize);
    file.take(LIMIT).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub(crate) fn bytes(path: &Path) -> Result<Vec<u8>, Failure> {
    try_bytes(path).map_err(|error| Failure::io("read", path, &error))
}

/// As [`bytes`]; `None` if nothing has that name.
pub(crate) fn bytes_if_any(path: &Path) -> Result<Option<Vec<u8>>, Failure> {
    match try_bytes(path) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::InvalidFilename) => {
            Ok(None)
        }
        read => read.map(Some).map_err(|error| Failure::io("read", path, &error)),
    }
}

/// The bytes of a file that the user did not name; `None` only if nothing has its name. A link to
/// nothing is not absence, and a pipe or a terminal would be waited on for ever.
pub(crate) fn try_found(path: &Path) -> io::Result<Option<Vec<u8>>> {
    match path.symlink_metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        _ if path.metadata()?.is_file() => try_bytes(path).map(Some),
        _ => Err(io::Error::other("it is not a regular file")),
    }
}

/// As [`try_found`], for a deal's name with more after it, which may be too long to exist.
pub(crate) fn found(path: &Path) -> Result<Option<Vec<u8>>, Failure> {
    match try_found(path) {
        Err(error) if error.kind() == ErrorKind::InvalidFilename => Ok(None),
        read => read.map_err(|error| Failure::io("read", path, &error)),
    }
}

/// Whether the name ends in one of these, in any case.
pub(crate) fn has_extension(path: &Path, wanted: &[&str]) -> bool {
    path.extension().is_some_and(|own| wanted.iter().any(|it| own.eq_ignore_ascii_case(it)))
}

pub(crate) fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// As [`bytes`], and `-` is standard input.
pub(crate) fn bytes_or_stdin(path: &Path) -> Result<Vec<u8>, Failure> {
    if !is_stdin(path) {
        return bytes(path);
    }
    let mut bytes = Vec::new();
    let read = io::stdin().take(LIMIT).read_to_end(&mut bytes);
    read.map(|_| bytes).map_err(|error| Failure::io("read", path, &error))
}

/// Options that name the file as the user did.
pub(crate) fn named(path: &Path) -> ReadOptions {
    ReadOptions::new().file_name(path.to_string_lossy())
}

/// What `reader` makes of a file's bytes under the file's name.
pub(crate) fn read<T>(
    path: &Path,
    reader: impl FnOnce(Vec<u8>, &ReadOptions) -> T,
) -> Result<T, Failure> {
    Ok(reader(bytes(path)?, &named(path)))
}

pub(crate) fn deal(path: &Path) -> Result<Document, Failure> {
    Ok(read(path, Document::read)??)
}

pub(crate) fn json(path: &Path) -> Result<JsonFile, Failure> {
    Ok(read(path, JsonFile::read)??)
}

/// A JSON file of the user's own. A fault in it says nothing of a deal, so it must not exit as a
/// failed one.
pub(crate) fn side_json(path: &Path) -> Result<JsonFile, Failure> {
    read(path, JsonFile::read)?.map_err(|error| Failure::Trouble(error.to_string()))
}
