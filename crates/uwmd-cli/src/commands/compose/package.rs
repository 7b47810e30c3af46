//! `uwmd package`, and `uwmd verify` on a package.

use std::path::{Path, PathBuf};

use clap::Subcommand;
use serde_json::json;
use uwmd_exchange::package::{self, MANIFEST_PATH, Manifest, Package, Verification};
use uwmd_integrity::Digest;
use uwmd_parse::{Finding, Verdict};
use uwmd_verify::Options;

use super::{PartFlags, complain, folder};
use crate::commands::tell::{count, has_errors};
use crate::disk::{self, Readers};
use crate::exit::{Exit, Failure, Outcome};
use crate::text::Plain;
use crate::{files, output, text};

const ARCHIVE: &str = ".uwpkg.zip";
const CONTEXT: &str = ".uwpkg.context.json";

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Write a folder's manifest.json, or bring its digests up to date
    Manifest {
        /// The package's folder
        folder: PathBuf,
        /// The package's id, which a new manifest needs
        #[arg(long)]
        id: Option<String>,
    },
    /// Make the archive of a folder that has a manifest
    Pack {
        /// The package's folder
        folder: PathBuf,
        /// The new archive, whose name ends in .uwpkg.zip
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
    },
    /// Write an archive's files to a new folder
    Unpack {
        /// The archive
        archive: PathBuf,
        /// The folder, which must not exist yet
        #[arg(short, long, value_name = "FOLDER")]
        output: PathBuf,
    },
    /// Check a manifest, and show its members and links
    List {
        /// An archive, a folder, a context view or a manifest
        package: PathBuf,
        /// Print the manifest and the issues
        #[arg(long)]
        json: bool,
    },
    /// Print the JSON context view: the records as text, and no evidence
    Context {
        /// An archive or a folder
        package: PathBuf,
    },
}

/// A package, or the faults for which it is refused.
type Opened = Result<Package, Vec<Finding>>;

impl Command {
    pub(super) fn run(self) -> Outcome {
        match self {
            Self::Manifest { folder, id } => write_manifest(&folder, id.as_deref()),
            Self::Pack { folder, output } => pack(&folder, &output),
            Self::Unpack { archive, output } => unpack(&archive, &output),
            Self::List { package, json } => list(&package, json),
            Self::Context { package } => {
                let package = open(&package)?.map_err(refuse)?;
                output::json(&package.context().map_err(refuse)?).map(|()| Exit::Success)
            }
        }
    }
}

/// Whether `uwmd verify` takes this for a package. A manifest stands for its folder.
pub(crate) fn is_package(path: &Path) -> bool {
    is_packed(path) || path.ends_with(MANIFEST_PATH)
}

/// Whether this is an archive or a context view.
pub(super) fn is_packed(path: &Path) -> bool {
    let name = path.to_string_lossy().to_ascii_lowercase();
    name.ends_with(ARCHIVE) || name.ends_with(CONTEXT)
}

fn is_json(path: &Path) -> bool {
    files::has_extension(path, &["json"])
}

pub(crate) fn open(path: &Path) -> Result<Opened, Failure> {
    let name = path.to_string_lossy();
    Ok(match path.parent().filter(|_| path.ends_with(MANIFEST_PATH)) {
        Some(folder) => {
            Package::new(folder::read_all(folder)?, &folder::here(folder).to_string_lossy())
        }
        None if path.is_dir() => Package::new(folder::read_all(path)?, &name),
        None if is_json(path) => Package::from_context(files::bytes(path)?, &name),
        None => Package::open(&files::bytes(path)?, &name),
    })
}

fn refuse(faults: Vec<Finding>) -> Failure {
    complain(&faults);
    Failure::Declined("nothing was written".to_owned())
}

fn say(path: &Path, what: &str) -> Outcome {
    output::text(&format!("{}: {what}\n", Plain(&path.to_string_lossy()))).map(|()| Exit::Success)
}

fn members(package: &Package) -> String {
    count(package.manifest().members().len(), "member", "members")
}

fn write_manifest(folder: &Path, id: Option<&str>) -> Outcome {
    let (files, path) = (folder::read_all(folder)?, folder.join(MANIFEST_PATH));
    if id.is_none() && !files.contains_key(MANIFEST_PATH) {
        return Err(Failure::Trouble("a new manifest needs the package's --id".to_owned()));
    }
    disk::write(&path, &package::draft_manifest(&files, id).map_err(refuse)?)?;
    say(&path, "written")
}

fn pack(folder: &Path, output: &Path) -> Outcome {
    if !output.to_string_lossy().ends_with(ARCHIVE) {
        return Err(Failure::Trouble(format!("an archive's name must end in {ARCHIVE}")));
    }
    let package = open(folder)?.map_err(refuse)?;
    let archive = package.pack().map_err(refuse)?;
    disk::create(output, &archive, Readers::Usual)?;
    say(output, &format!("{}, {}", members(&package), Digest::of_bytes(&archive)))
}

fn unpack(archive: &Path, output: &Path) -> Outcome {
    let opened = Package::open(&files::bytes(archive)?, &archive.to_string_lossy());
    let package = opened.map_err(refuse)?;
    let findings = package.inventory();
    if has_errors(&findings) {
        return Err(refuse(findings));
    }
    complain(&findings);
    disk::create_folder(output, package.files())
        .map_err(|error| Failure::io("make", output, &error))?;
    say(output, &members(&package))
}

/// A package's manifest, which may also be a file on its own.
pub(crate) fn open_manifest(path: &Path) -> Result<Result<Manifest, Vec<Finding>>, Failure> {
    if is_json(path) && !is_packed(path) {
        return files::read(path, Manifest::read);
    }
    Ok(open(path)?.map(|package| package.manifest().clone()))
}

fn list(path: &Path, json: bool) -> Outcome {
    let read = open_manifest(path)?;
    let faults = read.as_ref().err().map_or(&[][..], Vec::as_slice);
    match (&read, json) {
        (_, true) => output::json(
            &json!({ "ok": read.is_ok(), "manifest": read.as_ref().ok(), "issues": faults }),
        )?,
        (Ok(manifest), _) => output::text(&describe(manifest))?,
        (Err(_), _) => output::text(&text::findings(faults.iter(), true))?,
    }
    Ok(Exit::failed_if(read.is_err()))
}

fn describe(manifest: &Manifest) -> String {
    let members = manifest.members().iter().map(|member| {
        let id = Some(member.id()).filter(|&id| id != member.path());
        let id = id.map(|id| format!("  ({})", Plain(id))).unwrap_or_default();
        format!("  {:15}  {}{id}\n", member.role(), Plain(member.path()))
    });
    let links = manifest.links().iter().map(|link| {
        format!("  {} {} {}\n", Plain(link.from()), Plain(link.kind()), Plain(link.to()))
    });
    let heading = if manifest.links().is_empty() { "" } else { "Links\n" };
    let (members, links): (String, String) = (members.collect(), links.collect());
    format!("{}\n{members}{heading}{links}", Plain(manifest.id()))
}

/// What `uwmd verify` made of a package.
pub(crate) struct Checked {
    file: String,
    package: Option<Package>,
    verification: Verification,
    pub(crate) exit: Exit,
}

impl Checked {
    /// The exit code follows the verdict, under `--integrity` too: the standard's more lenient
    /// grading is of one deal.
    pub(crate) fn of(path: &Path, options: &Options, flags: &PartFlags) -> Result<Self, Failure> {
        let (verification, package) = match open(path)? {
            Ok(package) => (package.verify(options, flags.bounds()), Some(package)),
            Err(faults) => (Verification::refused(faults), None),
        };
        let exit = Exit::of(verification.verdict());
        let file = path.to_string_lossy().into_owned();
        Ok(Self { file, package, verification, exit })
    }

    /// `None` if it was refused.
    pub(crate) fn package(&self) -> Option<&Package> {
        self.package.as_ref()
    }

    pub(crate) fn verification(&self) -> &Verification {
        &self.verification
    }

    /// Each deal's report, then the package's own findings and the verdict on all.
    pub(crate) fn text(&self, verbose: bool) -> String {
        let (file, all) = (&self.file, &self.verification);
        let report = |(deal, report): (&package::Member, _)| {
            text::report(deal.path(), report, verbose) + "\n"
        };
        let tally = [Verdict::Failed, Verdict::Unverifiable, Verdict::Verified].map(|verdict| {
            let number = all.deals().filter(|(_, report)| report.verdict() == verdict).count();
            let deals = count(number, "deal", "deals");
            if number == 0 { String::new() } else { format!("; {deals} {verdict}") }
        });
        let files = match all.findings().len() {
            0 => "every file matches the manifest".to_owned(),
            number => format!("{} on the package", count(number, "finding", "findings")),
        };
        let word = all.verdict().to_string().to_uppercase();
        all.deals().map(report).collect::<String>()
            + &text::findings(all.findings().iter(), verbose)
            + &format!("{word}  {}: {files}{}\n", Plain(file), tally.concat())
    }
}
