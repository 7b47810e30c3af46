//! ZIP archives: the same bytes for the same files, and bounded reading (CSV Bundle 6 and 7).

use std::collections::{BTreeMap, HashSet};
use std::io::{Cursor, Read, Write};
use std::ops::Range;

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipArchive, ZipWriter};

/// Files by their path, whose steps are parted by `/`.
pub(crate) type Files = BTreeMap<String, Vec<u8>>;

const MIB: u64 = 1 << 20;
/// A member may expand to this many times its size, and [`MIB`] more.
const RATIO: u64 = 100;
/// APPNOTE 4.3.9.
const LONGEST_DESCRIPTOR: usize = 24;

/// What an archive may hold.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Limits {
    pub(crate) compressed: u64,
    pub(crate) expanded: u64,
    pub(crate) files: usize,
}

impl Limits {
    /// Those of CSV Bundle 7.
    pub(crate) const BUNDLE: Self = Self { compressed: 50 * MIB, expanded: 200 * MIB, files: 100 };

    /// Refuses an archive of this size, whose files have this size and number.
    pub(crate) fn admit(self, compressed: usize, expanded: u64, files: usize) -> Result<(), Error> {
        let excess = if compressed as u64 > self.compressed {
            format!("is larger than {} bytes", self.compressed)
        } else if expanded > self.expanded {
            format!("expands to more than {} bytes", self.expanded)
        } else if files > self.files {
            format!("has more than {} files", self.files)
        } else {
            return Ok(());
        };
        Err(Error::Limit(format!("the archive {excess}")))
    }
}

/// Why an archive was neither read nor written. Each holds a whole message.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Error {
    /// A path that could leave its folder, a repeated path, or a link.
    #[error("{0}")]
    Unsafe(String),
    #[error("{0}")]
    Limit(String),
    /// Not a ZIP archive, a damaged one, or one that is encrypted, split or ZIP64.
    #[error("{0}")]
    Malformed(String),
}

fn malformed(cause: impl std::fmt::Display) -> Error {
    Error::Malformed(format!("the archive {cause}"))
}

/// Refuses a path that is not plainly a file below the folder that it is unpacked to.
pub(crate) fn admit_path(path: &str) -> Result<(), Error> {
    let cause = if path.starts_with('/') || path.contains(':') {
        "is absolute or names a drive"
    } else if path.contains('\\') || path.contains(char::is_control) {
        "has a backslash or a control character"
    } else if path.split('/').any(|step| matches!(step, "" | "." | "..")) {
        "has a step that is empty, `.` or `..`"
    } else {
        return Ok(());
    };
    Err(Error::Unsafe(format!("the path `{}` {cause}", path.escape_debug())))
}

/// An archive that [`read`] accepts under the same limits.
pub(crate) fn write(files: &Files, limits: Limits) -> Result<Vec<u8>, Error> {
    limits.admit(0, files.values().map(|bytes| bytes.len() as u64).sum(), files.len())?;
    let failed = |error: &dyn std::error::Error| malformed(format!("cannot be made: {error}"));
    let time = DateTime::from_date_and_time(1980, 1, 2, 0, 0, 0).map_err(|error| failed(&error))?;
    let options = SimpleFileOptions::default().last_modified_time(time).system(System::Unix);
    let pack = |stored: &HashSet<&str>| {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (path, bytes) in files {
            let options = if stored.contains(path.as_str()) {
                options.compression_method(CompressionMethod::Stored)
            } else {
                options.compression_method(CompressionMethod::Deflated).compression_level(Some(6))
            };
            zip.start_file(path, options).map_err(|error| failed(&error))?;
            zip.write_all(bytes).map_err(|error| failed(&error))?;
        }
        zip.finish().map(Cursor::into_inner).map_err(|error| failed(&error))
    };
    files.keys().try_for_each(|path| admit_path(path))?;
    let mut archive = pack(&HashSet::new())?;
    // A file that shrinks very well would be refused by every reader.
    let stored: HashSet<_> = (directory(&archive)?.iter().zip(files.keys()))
        .filter_map(|(entry, path)| entry.is_too_dense().then_some(path.as_str()))
        .collect();
    if !stored.is_empty() {
        archive = pack(&stored)?;
    }
    limits.admit(archive.len(), 0, 0)?;
    Ok(archive)
}

/// Every file of an archive. Nothing is expanded until its whole directory has been inspected.
/// The empty entries that archivers add for folders are passed over.
pub(crate) fn read(archive: &[u8], limits: Limits) -> Result<Files, Error> {
    limits.admit(archive.len(), 0, 0)?;
    let entries = directory(archive)?;
    let count = entries.iter().filter(|entry| !entry.is_folder()).count();
    limits.admit(0, entries.iter().map(|entry| entry.size).sum(), count)?;
    let mut seen = HashSet::new();
    for Entry { path, .. } in entries.iter().filter(|entry| !entry.is_folder()) {
        if !seen.insert(path) {
            return Err(Error::Unsafe(format!("the archive has `{path}` twice")));
        }
    }
    if let Some(Entry { path, .. }) = entries.iter().find(|entry| entry.is_too_dense()) {
        return Err(Error::Limit(format!("`{path}` expands to over {RATIO} times its size")));
    }
    let mut zip = ZipArchive::new(Cursor::new(archive))
        .map_err(|error| malformed(format!("is damaged: {error}")))?;
    let mut files = Files::new();
    for (index, entry) in entries.iter().enumerate().filter(|(_, entry)| !entry.is_folder()) {
        let damaged = |cause: &dyn std::fmt::Display| {
            Error::Malformed(format!("`{}` is damaged in the archive: {cause}", entry.path))
        };
        let member = zip.by_index(index).map_err(|error| damaged(&error))?;
        let is_inspected = member.name_raw() == entry.path.as_bytes();
        let mut bytes = Vec::new();
        member.take(entry.size + 1).read_to_end(&mut bytes).map_err(|error| damaged(&error))?;
        if !is_inspected || bytes.len() as u64 != entry.size {
            return Err(damaged(&"it is not what the directory says"));
        }
        files.insert(entry.path.to_owned(), bytes);
    }
    Ok(files)
}

struct Entry<'a> {
    path: &'a str,
    size: u64,
    compressed: u64,
    /// From its local header to the end of its data.
    extent: Range<usize>,
}

impl Entry<'_> {
    fn is_folder(&self) -> bool {
        self.path.ends_with('/') && self.size == 0
    }

    fn is_too_dense(&self) -> bool {
        self.size > self.compressed * RATIO + MIB
    }
}

/// A header's fixed part (APPNOTE 4.3).
#[derive(Clone, Copy)]
struct Header<'a>(&'a [u8]);

impl<'a> Header<'a> {
    fn at(archive: &'a [u8], at: usize, signature: &[u8], length: usize) -> Option<Self> {
        archive.get(at..)?.get(..length).filter(|bytes| bytes.starts_with(signature)).map(Self)
    }

    /// The little-endian number in these bytes.
    fn field(self, bytes: Range<usize>) -> usize {
        self.0[bytes].iter().rev().fold(0, |number, &byte| number << 8 | usize::from(byte))
    }
}

/// The central directory. The `zip` crate would hide a repeated path, and trusts local headers.
fn directory(archive: &[u8]) -> Result<Vec<Entry<'_>>, Error> {
    let (end_at, end) = (0..archive.len())
        .rev()
        .take(22 + usize::from(u16::MAX))
        .filter_map(|at| Some((at, Header::at(archive, at, b"PK\x05\x06", 22)?)))
        .find(|(at, end)| at + 22 + end.field(20..22) == archive.len())
        .ok_or_else(|| malformed("is not a ZIP file, or was cut short"))?;
    let (count, start) = (end.field(10..12), end.field(16..20));
    if end.field(4..8) != 0 || end.field(8..10) != count {
        return Err(malformed("is split over several disks"));
    }
    if start.checked_add(end.field(12..16)) != Some(end_at) {
        return Err(malformed("is ZIP64, or its directory is not where it says"));
    }
    let mut at = start;
    let entries = (0..count).map(|_| entry(&archive[..end_at], &mut at));
    let entries = entries.collect::<Result<Vec<_>, _>>()?;
    let mut extents: Vec<_> = entries.iter().map(|entry| entry.extent.clone()).collect();
    extents.push(start..end_at);
    extents.sort_by_key(|extent| extent.start);
    // Between members there is room for a data descriptor, and none for a header: a tool that reads
    // from the start would unpack a file there that was never inspected.
    let is_next = |pair: &[Range<usize>]| {
        pair[1].start.checked_sub(pair[0].end).is_some_and(|gap| gap <= LONGEST_DESCRIPTOR)
    };
    if at != end_at || extents[0].start != 0 || !extents.windows(2).all(is_next) {
        return Err(malformed("has members that overlap or that its directory does not count"));
    }
    Ok(entries)
}

/// The directory's entry at `at`, which moves to the next.
fn entry<'a>(archive: &'a [u8], at: &mut usize) -> Result<Entry<'a>, Error> {
    let broken = || malformed("has a damaged directory");
    let central = Header::at(archive, *at, b"PK\x01\x02", 46).ok_or_else(broken)?;
    let name = archive.get(*at + 46..*at + 46 + central.field(28..30)).ok_or_else(broken)?;
    *at += 46 + name.len() + central.field(30..32) + central.field(32..34);
    let path = str::from_utf8(name).map_err(|_| malformed("has a name that is not UTF-8"))?;
    let (compressed, size) = (central.field(20..24), central.field(24..28));
    admit_path(path.strip_suffix('/').filter(|_| size == 0).unwrap_or(path))?;
    if central.field(40..42) & 0o170_000 == 0o120_000 {
        return Err(Error::Unsafe(format!("`{path}` is a symbolic link")));
    }
    let (flags, start) = (central.field(8..10), central.field(42..46));
    let refuse = |cause| Err(Error::Malformed(format!("`{path}` {cause}")));
    if flags & 1 != 0 {
        return refuse("is encrypted");
    }
    if [compressed, size, start].contains(&(u32::MAX as usize)) || central.field(34..36) != 0 {
        return refuse("is a ZIP64 entry, or on another disk");
    }
    if !matches!(central.field(10..12), 0 | 8) {
        return refuse("is packed by a method other than STORE and DEFLATE");
    }
    let local = Header::at(archive, start, b"PK\x03\x04", 30).ok_or_else(broken)?;
    // A streaming writer leaves the checksum and sizes at zero, and states them after the data.
    let agrees = |at: usize| {
        let stated = local.field(at..at + 4);
        stated == central.field(at + 2..at + 6) || (flags & 8 != 0 && stated == 0)
    };
    let name_end = start + 30 + local.field(26..28);
    if archive.get(start + 30..name_end) != Some(name)
        || local.field(6..10) != central.field(8..12)
        || ![14, 18, 22].into_iter().all(agrees)
    {
        return refuse("has a header that disagrees with the archive's directory");
    }
    let extent = start..(name_end + local.field(28..30)).saturating_add(compressed);
    Ok(Entry { path, size: size as u64, compressed: compressed as u64, extent })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn packed(files: &[(&str, &[u8])]) -> Vec<u8> {
        let files = files.iter().map(|&(path, bytes)| (path.to_owned(), bytes.to_vec()));
        write(&files.collect(), Limits::BUNDLE).unwrap()
    }

    fn renamed(mut archive: Vec<u8>, old: &str, new: &str, times: usize) -> Vec<u8> {
        for _ in 0..times {
            let at = archive.windows(old.len()).position(|part| part == old.as_bytes()).unwrap();
            archive[at..at + new.len()].copy_from_slice(new.as_bytes());
        }
        archive
    }

    #[test]
    fn files_come_back_even_if_they_shrink_past_the_ratio() {
        let zeros = vec![0; 3 << 20];
        let files = read(&packed(&[("b/é.txt", b"text"), ("a", &zeros)]), Limits::BUNDLE).unwrap();
        assert!(files["a"] == zeros && files["b/é.txt"] == b"text" && files.len() == 2);
    }

    #[test]
    fn each_limit_is_exact() {
        let archive = packed(&[("a", b"12345"), ("b", b"678")]);
        let exact = Limits { compressed: archive.len() as u64, expanded: 8, files: 2 };
        assert!(read(&archive, exact).is_ok());
        let smaller = Limits { compressed: exact.compressed - 1, ..exact };
        for limits in [smaller, Limits { expanded: 7, ..exact }, Limits { files: 1, ..exact }] {
            assert!(matches!(read(&archive, limits), Err(Error::Limit(_))));
        }
    }

    #[test]
    fn a_member_that_is_too_dense_is_refused() {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        zip.start_file("a", SimpleFileOptions::default()).unwrap();
        zip.write_all(&vec![0; 3 << 20]).unwrap();
        let archive = zip.finish().unwrap().into_inner();
        assert!(matches!(read(&archive, Limits::BUNDLE), Err(Error::Limit(_))));
    }

    #[test]
    fn no_path_leaves_its_folder_or_comes_twice() {
        let archive = packed(&[("first", b"1"), ("other", b"2")]);
        for path in ["../ab", "/abcd", "C:abc", "a\\bcd", "a//bc", "./abc", "abcd/", "first"] {
            let read = read(&renamed(archive.clone(), "other", path, 2), Limits::BUNDLE);
            assert!(matches!(read, Err(Error::Unsafe(_))), "{path}");
        }
        let read = read(&renamed(archive, "other", "local", 1), Limits::BUNDLE);
        assert!(matches!(read, Err(Error::Malformed(_))));
    }

    #[test]
    fn a_member_that_the_directory_leaves_out_is_refused() {
        let whole = packed(&[("a", b"1"), ("b", b"2")]);
        let (entry, end) = (46 + 1, whole.len() - 22);
        for hidden in [end - 2 * entry, end - entry] {
            let mut archive = [&whole[..hidden], &whole[hidden + entry..]].concat();
            let end = archive.len() - 22;
            archive[end + 8..end + 13].copy_from_slice(&[1, 0, 1, 0, entry as u8]);
            let refusal = read(&archive, Limits::BUNDLE).unwrap_err();
            assert!(refusal.to_string().ends_with("that its directory does not count"));
        }
    }

    #[test]
    fn streamed_archives_and_folders_are_read_but_links_are_not() {
        let archive = |link: bool| {
            let mut zip = ZipWriter::new_stream(Vec::new());
            zip.start_file("views/a", SimpleFileOptions::default()).unwrap();
            zip.write_all(b"1").unwrap();
            zip.start_file("views/", SimpleFileOptions::default()).unwrap();
            if link {
                zip.add_symlink("b", "views/a", SimpleFileOptions::default()).unwrap();
            }
            read(&zip.finish().unwrap().into_inner(), Limits::BUNDLE)
        };
        assert_eq!(archive(false), Ok(Files::from([("views/a".to_owned(), b"1".to_vec())])));
        assert!(matches!(archive(true), Err(Error::Unsafe(_))));
    }

    #[test]
    fn a_changed_or_missing_byte_never_changes_the_files() {
        let archive = packed(&[("a.csv", b"1,2,3\r\n"), ("b/c", b"")]);
        let files = read(&archive, Limits::BUNDLE).unwrap();
        for at in 0..archive.len() {
            assert!(read(&archive[..at], Limits::BUNDLE).is_err());
            let mut changed = archive.clone();
            changed[at] ^= 0xff;
            assert!(read(&changed, Limits::BUNDLE).ok().is_none_or(|read| read == files), "{at}");
        }
    }
}
