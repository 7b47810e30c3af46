//! Writing files whole or not at all, one writer at a time.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use tempfile::{Builder, NamedTempFile};

use crate::exit::Failure;
use crate::files;

/// Who may read a new file.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Readers {
    Owner,
    /// Whoever the user's umask lets.
    Usual,
}

/// Makes or replaces a file. One that exists keeps its mode, and a link to it stays a link.
pub(crate) fn write(path: &Path, text: impl AsRef<[u8]>) -> Result<(), Failure> {
    let written = match fs::canonicalize(path) {
        Ok(target) => swap(&target, None, text.as_ref()),
        Err(error) if error.kind() == ErrorKind::NotFound => {
            return create(path, text, Readers::Usual);
        }
        Err(error) => Err(error),
    };
    written.map_err(|error| Failure::io("write", path, &error))
}

/// As [`write`], for a file that was read as `old`: refuses one that has changed since.
pub(crate) fn update(path: &Path, old: &str, new: &str) -> Result<(), Failure> {
    let written =
        fs::canonicalize(path).and_then(|target| swap(&target, Some(old), new.as_bytes()));
    written.map_err(|error| Failure::io("write", path, &error))
}

/// Makes a file, and refuses if anything has its name.
pub(crate) fn create(
    path: &Path,
    bytes: impl AsRef<[u8]>,
    readers: Readers,
) -> Result<(), Failure> {
    let written = stage(path, bytes.as_ref(), readers)
        .and_then(|staged| staged.persist_noclobber(path).map_err(|error| error.error))
        .map(|_| settle(path));
    written.map_err(|error| Failure::io("write", path, &error))
}

/// Makes the folder `target` with all of `files`, or with an error leaves nothing behind.
pub(crate) fn create_folder<'a>(
    target: &Path,
    files: impl Iterator<Item = (&'a str, &'a [u8])>,
) -> io::Result<()> {
    if fs::symlink_metadata(target).is_ok() {
        return Err(io::Error::new(io::ErrorKind::AlreadyExists, "it exists already"));
    }
    let parent = folder(target);
    // This error would otherwise name the temporary folder, which the user never asked for.
    fs::metadata(parent)?;
    let stage = Builder::new().prefix(".uwmd-").tempdir_in(parent)?;
    let root = stage.path().join("folder");
    for (name, bytes) in files {
        let path = root.join(name);
        // Two names may be one file where the disk ignores case; the second must not win.
        fs::create_dir_all(path.parent().unwrap_or(&root))
            .and_then(|()| fs::File::create_new(&path))
            .and_then(|mut file| file.write_all(bytes).and_then(|()| file.sync_all()))
            .map_err(|error| io::Error::new(error.kind(), format!("{name}: {error}")))?;
    }
    fs::rename(root, target).map(|()| settle(target))
}

fn swap(target: &Path, old: Option<&str>, new: &[u8]) -> io::Result<()> {
    let metadata = fs::metadata(target)?;
    // Renaming would replace both, which neither a device nor a protected file is meant for.
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    if metadata.permissions().readonly() {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
    }
    let staged = stage(target, new, Readers::Owner)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root can give a file away; anyone else keeps at most its group.
        let _ = fchown(staged.as_file(), Some(metadata.uid()), Some(metadata.gid()))
            .or_else(|_| fchown(staged.as_file(), None, Some(metadata.gid())));
    }
    staged.as_file().set_permissions(metadata.permissions())?;
    // Without the lock, two writers could both find the old text and both rename.
    #[cfg(unix)]
    let _lock = lock(target)?;
    match old {
        Some(old) if files::try_bytes(target)? != old.as_bytes() => {
            Err(io::Error::other("something else changed it meanwhile; run the command again"))
        }
        _ => staged.persist(target).map(|_| settle(target)).map_err(|error| error.error),
    }
}

/// Takes the advisory lock on the file that is at `target` now. It ends with the handle, or with
/// the process however that ends.
#[cfg(unix)]
fn lock(target: &Path) -> io::Result<fs::File> {
    use std::os::unix::fs::MetadataExt;
    use std::time::{Duration, Instant};

    use rustix::fs::{FlockOperation, flock};
    use rustix::io::Errno;

    let deadline = Instant::now() + Duration::from_secs(10);
    while Instant::now() < deadline {
        // NFS locks only a file that is open for writing.
        let file = fs::OpenOptions::new().write(true).open(target)?;
        match flock(&file, FlockOperation::NonBlockingLockExclusive) {
            // The last holder may have renamed another file into this one's place.
            Ok(()) if file.metadata()?.ino() != fs::metadata(target)?.ino() => {}
            // On a file system without locks, the comparison is all that can be had.
            Ok(()) | Err(Errno::NOLCK | Errno::NOTSUP) => return Ok(file),
            Err(Errno::WOULDBLOCK | Errno::INTR) => std::thread::sleep(Duration::from_millis(5)),
            Err(error) => return Err(error.into()),
        }
    }
    Err(io::Error::other("another program has it locked"))
}

/// Asks for a rename to outlast a power cut. It has happened, whether or not the system can.
fn settle(path: &Path) {
    let _ = fs::File::open(folder(path)).and_then(|folder| folder.sync_all());
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The bytes, safely on the disk beside `path`. It is removed unless it is persisted.
fn stage(path: &Path, bytes: &[u8], readers: Readers) -> io::Result<NamedTempFile> {
    let folder = folder(path);
    // This error would otherwise name the temporary file, which the user never asked for.
    fs::metadata(folder)?;
    let mut builder = Builder::new();
    if readers == Readers::Usual {
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    }
    let mut staged = builder.prefix(".uwmd-").tempfile_in(folder)?;
    staged.as_file_mut().write_all(bytes)?;
    staged.as_file().sync_all()?;
    Ok(staged)
}
