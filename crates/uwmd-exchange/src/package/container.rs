//! A manifest with its members' bytes, and the archive that carries them (RFC 0018, 3).

use std::collections::{BTreeMap, HashSet};

use uwmd_integrity::Digest;
use uwmd_parse::{Finding, ReadOptions};

use super::rules::{ARCHIVE, CHANGED, MALFORMED, MISSING, UNCHECKED, UNLISTED};
use super::{MANIFEST_PATH, Manifest, Member};
use crate::archive::{self, Limits};

/// Files by their path in a package, with `/` between folders.
pub type Contents = BTreeMap<String, Vec<u8>>;

/// The most bytes that a package's files may have together: 512 MiB.
pub const MAX_BYTES: u64 = 512 << 20;

const LIMITS: Limits = Limits { compressed: 128 << 20, expanded: MAX_BYTES, files: 16_384 };

/// A package in memory. Nothing that it does touches a disk.
#[derive(Debug, Clone)]
pub struct Package {
    pub(super) manifest: Manifest,
    pub(super) files: Contents,
    /// What findings call the package.
    pub(super) name: String,
    /// It came from a JSON context, which leaves evidence out.
    pub(super) is_view: bool,
}

impl Package {
    /// Takes a package's files, its manifest among them. Locations are `<name>/<path>`.
    ///
    /// # Errors
    /// Gives the faults of the manifest. Those of the files are in [`inventory`](Self::inventory).
    pub fn new(files: Contents, name: &str) -> Result<Self, Vec<Finding>> {
        let missing = || vec![MALFORMED.finding(format!("{name} has no `{MANIFEST_PATH}`"))];
        let text = files.get(MANIFEST_PATH).ok_or_else(missing)?;
        let manifest = Manifest::read(text.as_slice(), &within(name, MANIFEST_PATH))?;
        Ok(Self { manifest, files, name: name.to_owned(), is_view: false })
    }

    /// Reads a `.uwpkg.zip` archive.
    ///
    /// # Errors
    /// As [`new`](Self::new). Before it expands anything, it refuses an archive with a link, a
    /// path that is unsafe or repeated, encryption, ZIP64, or a size past the limits.
    pub fn open(archive: &[u8], name: &str) -> Result<Self, Vec<Finding>> {
        Self::new(archive::read(archive, LIMITS).map_err(refusal)?, name)
    }

    /// The archive. The same files always give the same bytes.
    ///
    /// # Errors
    /// Refuses a package with any finding in its [`inventory`](Self::inventory), or past the limits.
    pub fn pack(&self) -> Result<Vec<u8>, Vec<Finding>> {
        match self.inventory() {
            faults if faults.is_empty() => archive::write(&self.files, LIMITS).map_err(refusal),
            faults => Err(faults),
        }
    }

    /// The manifest.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// A member's bytes, if they are there and have its digest.
    pub fn bytes(&self, member: &Member) -> Option<&[u8]> {
        self.files.get(&member.path).map(Vec::as_slice).filter(|bytes| member.matches(bytes))
    }

    /// What to write in order to unpack it: the manifest, and each member that has its digest.
    /// Every path is relative and stays inside its folder.
    pub fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        let manifest = self.files.get(MANIFEST_PATH).map(|text| (MANIFEST_PATH, text.as_slice()));
        let members = self.manifest.members().iter();
        manifest.into_iter().chain(members.filter_map(|it| Some((it.path(), self.bytes(it)?))))
    }

    /// An error for each member that is missing or changed, and a warning for each file that the
    /// manifest does not list.
    pub fn inventory(&self) -> Vec<Finding> {
        let members = self.manifest.members();
        let mut findings: Vec<_> = members.iter().filter_map(|it| self.fault(it)).collect();
        let listed: HashSet<_> = members.iter().map(Member::path).chain([MANIFEST_PATH]).collect();
        let unlisted = self.files.keys().filter(|path| !listed.contains(path.as_str()));
        findings.extend(unlisted.map(|path| {
            let finding = UNLISTED.finding(format!("the manifest does not list `{path}`"));
            finding.at_member(self.manifest.root(), "members")
        }));
        if self.is_view {
            let finding = UNCHECKED.finding("this is a context view, not the package itself");
            let finding = finding.at_member(self.manifest.root(), "source_evidence");
            findings.push(finding.with_remedy("Ask the sender for the `.uwpkg.zip` archive."));
        }
        findings
    }

    fn fault(&self, member: &Member) -> Option<Finding> {
        let path = member.path();
        let finding = match self.files.get(path) {
            Some(bytes) if member.matches(bytes) => return None,
            Some(bytes) => CHANGED.finding(format!(
                "`{path}` is not the file that was listed: its digest is {}",
                Digest::of_bytes(bytes)
            )),
            None if self.is_view => UNCHECKED.finding(format!("`{path}` was not transferred")),
            None => MISSING.finding(format!("`{path}` is listed, but is not in the package")),
        };
        Some(finding.with_location(member.location.clone()))
    }
}

/// Options that name a member's file by its package.
pub(super) fn within(package: &str, path: &str) -> ReadOptions {
    ReadOptions::new().file_name(format!("{}/{path}", package.trim_end_matches('/')))
}

fn refusal(error: archive::Error) -> Vec<Finding> {
    vec![ARCHIVE.finding(error.to_string())]
}
