//! What is to be verified under the paths that the user named.

use std::collections::HashSet;
use std::fs::{self, DirEntry, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use uwmd_exchange::convert::Representation;
use uwmd_exchange::package::{MANIFEST_PATH, Manifest, Role};

use crate::commands::compose;
use crate::files;

pub(super) struct Entry {
    pub(super) path: PathBuf,
    pub(super) kind: Kind,
}

pub(super) enum Kind {
    Deal,
    Package,
    /// A deal as JSON, XML or CSV.
    Converted,
    Unreadable(io::Error),
    Skipped(Skip),
}

/// Why an entry gets no verdict.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Skip {
    Fragment,
    OtherProfile,
    Hidden,
    LinkedFolder,
    EmptyFolder,
    Unrelated,
}

impl Skip {
    /// What one and several are called, and what more there is to say.
    pub(super) fn words(self) -> [&'static str; 3] {
        match self {
            Self::Fragment => ["fragment", "fragments", " (read only as part of a deal)"],
            Self::OtherProfile => {
                ["document", "documents", " of another profile (see `uwmd profile`)"]
            }
            Self::Hidden => ["hidden entry", "hidden entries", ""],
            Self::LinkedFolder => ["link to a folder", "links to folders", ""],
            Self::EmptyFolder => ["empty folder", "empty folders", ""],
            Self::Unrelated => ["other file", "other files", ""],
        }
    }
}

pub(super) fn is_folder(path: &Path) -> bool {
    !files::is_stdin(path) && path.is_dir()
}

/// The paths in the order given, each folder's entries in the order of their names.
pub(super) fn entries(paths: &[PathBuf]) -> Vec<Entry> {
    let mut walk = Walk::default();
    for path in paths {
        if is_folder(path) {
            walk.folder(path);
        } else {
            let kind = match by_name(path) {
                // Named alone it was taken for a deal, and the report says why it is none.
                Some(Kind::Skipped(Skip::Fragment)) if paths.len() == 1 => Kind::Deal,
                // A fragment that is not there is a slip, not something to pass over.
                Some(kind @ (Kind::Skipped(_) | Kind::Converted)) => {
                    fs::metadata(path).map_or_else(Kind::Unreadable, |_| kind)
                }
                None if compose::is_package(path) => Kind::Package,
                kind => kind.unwrap_or(Kind::Deal),
            };
            walk.add(path.clone(), kind);
        }
    }
    walk.entries
}

#[derive(Default)]
struct Walk {
    entries: Vec<Entry>,
    /// Files that are checked with the package whose folder they are in.
    packaged: HashSet<PathBuf>,
}

impl Walk {
    fn add(&mut self, path: PathBuf, kind: Kind) {
        self.entries.push(Entry { path, kind });
    }

    fn folder(&mut self, folder: &Path) {
        let mut found = match fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>)
        {
            Ok(found) => found,
            Err(error) => return self.add(folder.to_owned(), Kind::Unreadable(error)),
        };
        if found.is_empty() {
            return self.add(folder.to_owned(), Kind::Skipped(Skip::EmptyFolder));
        }
        found.sort_by_cached_key(DirEntry::file_name);
        if found.iter().any(|entry| entry.file_name() == MANIFEST_PATH) {
            self.package(folder);
        }
        for entry in found {
            let path = entry.path();
            if self.packaged.remove(&path) {
                continue;
            }
            match kind_of(&entry, &path) {
                Ok(Some(kind)) => self.add(path, kind),
                Ok(None) => self.folder(&path),
                Err(error) => self.add(path, Kind::Unreadable(error)),
            }
        }
    }

    /// Takes `folder` for a package if its manifest is a package's. A deal that the manifest leaves
    /// out, or lists as something else, is still verified on its own.
    fn package(&mut self, folder: &Path) {
        let path = folder.join(MANIFEST_PATH);
        let Some(Ok(bytes)) = path.is_file().then(|| files::try_bytes(&path)) else { return };
        let text = String::from_utf8_lossy(&bytes);
        if !text.contains("\"package_version\"") && !text.contains("\"package_id\"") {
            return;
        }
        let manifest = Manifest::read(bytes, &files::named(&path));
        for member in manifest.iter().flat_map(Manifest::members) {
            let file = folder.join(member.path());
            if member.role() == Role::Underwriting || !matches!(by_name(&file), Some(Kind::Deal)) {
                self.packaged.insert(file);
            }
        }
        self.packaged.insert(path.clone());
        self.add(path, Kind::Package);
    }
}

/// `None` for a folder to enter.
fn kind_of(entry: &DirEntry, path: &Path) -> io::Result<Option<Kind>> {
    if entry.file_name().as_encoded_bytes().starts_with(b".") {
        return Ok(Some(Kind::Skipped(Skip::Hidden)));
    }
    let (own, named) = (entry.file_type()?, by_name(path));
    let target =
        if own.is_symlink() { fs::metadata(path).map(|it| it.file_type()) } else { Ok(own) };
    Ok(Some(match (target, named) {
        _ if own.is_dir() => return Ok(None),
        // It could lead back here, or anywhere.
        (Ok(target), _) if target.is_dir() => Kind::Skipped(Skip::LinkedFolder),
        (Ok(target), Some(kind)) if target.is_file() => kind,
        (Ok(target), None) if target.is_file() && is_misnamed_deal(path)? => Kind::Deal,
        (_, None) => Kind::Skipped(Skip::Unrelated),
        // Reading a pipe would wait for ever.
        (Ok(_), _) => return Err(io::Error::other("it is not a regular file")),
        (Err(error), _) => return Err(error),
    }))
}

fn by_name(path: &Path) -> Option<Kind> {
    let name = path.file_name()?.to_string_lossy().to_ascii_lowercase();
    match Representation::from_file_name(&name) {
        Some(Representation::Deal | Representation::Lite) => Some(Kind::Deal),
        Some(_) => Some(Kind::Converted),
        None if name.ends_with(".uwpart.md") => Some(Kind::Skipped(Skip::Fragment)),
        None => (name != MANIFEST_PATH && compose::is_package(path)).then_some(Kind::Package),
    }
}

/// Whether a file such as `deal.uwx (1).md` or `deal.uwx.md.txt` starts as a deal does.
fn is_misnamed_deal(path: &Path) -> io::Result<bool> {
    if !files::has_extension(path, &["md", "markdown", "txt", "uwx", "uw"]) {
        return Ok(false);
    }
    let mut head = Vec::new();
    File::open(path)?.take(4096).read_to_end(&mut head)?;
    // Without its zeros, UTF-16 can be told too. A manual's example is inside a fence.
    head.retain(|&byte| byte != 0);
    let head = String::from_utf8_lossy(&head);
    let mut lines = head.lines().take_while(|line| !line.starts_with("```"));
    Ok(lines.any(|line| line.starts_with("uw_version:") || line.starts_with("uw_lite_version:")))
}
