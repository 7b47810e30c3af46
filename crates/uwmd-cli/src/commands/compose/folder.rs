//! Folders of fragments and of packages. No link is followed, so nothing outside one is read.

use std::collections::HashSet;
use std::fs::{self, DirEntry};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use uwmd_exchange::package::{Contents, MANIFEST_PATH, MAX_BYTES, Manifest};
use uwmd_verify::composition::{Parts, Resolver};

use crate::exit::Failure;
use crate::files;

/// The fragments near a deal, read when they are first needed.
#[derive(Debug)]
pub(super) struct Beside {
    folder: PathBuf,
    is_chosen: bool,
    parts: OnceLock<Parts>,
}

impl Beside {
    pub(super) fn new(deal: &Path, chosen: Option<&Path>) -> Result<Self, Failure> {
        if let Some(folder) = chosen {
            fs::read_dir(folder).map_err(|error| Failure::io("read", folder, &error))?;
        }
        let folder = chosen.or(deal.parent()).unwrap_or(Path::new("")).to_owned();
        Ok(Self { folder, is_chosen: chosen.is_some(), parts: OnceLock::new() })
    }
}

impl Resolver for Beside {
    fn parts(&self) -> &Parts {
        self.parts.get_or_init(|| {
            let (mut parts, inner) = (Parts::new(), self.folder.join("parts"));
            add_fragments(&self.folder, &mut parts);
            match fs::symlink_metadata(&inner).ok().filter(|_| !self.is_chosen) {
                Some(found) if found.is_dir() => add_fragments(&inner, &mut parts),
                Some(_) => parts.pass_over(format!("{} is not a plain folder", inner.display())),
                None => {}
            }
            parts
        })
    }
}

fn add_fragments(folder: &Path, parts: &mut Parts) {
    let entries = entries(folder).unwrap_or_else(|error| {
        parts.pass_over(format!("{} cannot be read: {error}", here(folder).display()));
        Vec::new()
    });
    for entry in entries {
        let path = folder.join(entry.file_name());
        if path.to_string_lossy().ends_with(".uwpart.md") {
            match require_plain(&entry).and_then(|()| files::try_bytes(&path)) {
                Ok(bytes) => parts.add(bytes, &files::named(&path)),
                Err(error) => parts.pass_over(format!("{} is not read: {error}", path.display())),
            }
        }
    }
}

/// The parent of a bare file name is empty, which the system does not take for `.`.
pub(super) fn here(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() { Path::new(".") } else { folder }
}

/// In the order of their names, so that messages do not depend on the disk.
fn entries(folder: &Path) -> io::Result<Vec<DirEntry>> {
    let mut entries = fs::read_dir(here(folder))?.collect::<io::Result<Vec<_>>>()?;
    entries.sort_by_cached_key(DirEntry::file_name);
    Ok(entries)
}

fn require_plain(entry: &DirEntry) -> io::Result<()> {
    match entry.file_type()? {
        kind if kind.is_file() => Ok(()),
        kind if kind.is_symlink() => Err(io::Error::other("it is a link")),
        _ => Err(io::Error::other("it is not a regular file")),
    }
}

/// The paths that a folder's manifest lists, and the folders on the way to them.
fn listed(root: &Path) -> HashSet<PathBuf> {
    let path = root.join(MANIFEST_PATH);
    let is_plain = fs::symlink_metadata(&path).is_ok_and(|found| found.is_file());
    let bytes = is_plain.then(|| files::try_bytes(&path).ok()).flatten();
    let manifest = bytes.and_then(|bytes| Manifest::read(bytes, &files::named(&path)).ok());
    let members = manifest.iter().flat_map(Manifest::members);
    members.flat_map(|member| Path::new(member.path()).ancestors()).map(Path::to_owned).collect()
}

/// Every file below a package's folder. Hidden ones, and packages made from it, count only if its
/// manifest lists them.
pub(super) fn read_all(root: &Path) -> Result<Contents, Failure> {
    let listed = listed(root);
    let (mut contents, mut room, mut open) = (Contents::new(), MAX_BYTES, vec![String::new()]);
    while let Some(prefix) = open.pop() {
        let folder = root.join(&prefix);
        for entry in entries(&folder).map_err(|error| Failure::io("read", &folder, &error))? {
            let failed = |error: io::Error| Failure::io("read", &entry.path(), &error);
            let name = entry.file_name().into_string();
            let name = name.map_err(|_| failed(io::Error::other("its name is not UTF-8")))?;
            let is_aside = name.starts_with('.')
                || (prefix.is_empty() && super::package::is_packed(name.as_ref()));
            if is_aside && !listed.contains(&Path::new(&prefix).join(&name)) {
                continue;
            }
            if entry.file_type().map_err(failed)?.is_dir() {
                open.push(format!("{prefix}{name}/"));
                continue;
            }
            let mut bytes = Vec::new();
            require_plain(&entry)
                .and_then(|()| fs::File::open(entry.path())?.take(room + 1).read_to_end(&mut bytes))
                .map_err(failed)?;
            room = room.checked_sub(bytes.len() as u64).ok_or_else(|| {
                failed(io::Error::other(format!("the package passes {} MiB", MAX_BYTES >> 20)))
            })?;
            contents.insert(format!("{prefix}{name}"), bytes);
        }
    }
    Ok(contents)
}
