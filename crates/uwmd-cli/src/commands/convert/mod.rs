//! `uwmd convert` and `uwmd formats`: other forms of a deal.

mod folder;

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand, ValueEnum};
use serde::Serialize;
use uwmd_exchange::convert::{
    Bundle, Conversion, Descriptor, Envelope, Fidelity, Projection, Refusal, Representation, Source,
};
use uwmd_integrity::Digest;
use uwmd_parse::Finding;
use uwmd_parse::lite::Compilation;

use super::tell::say;
use crate::disk::{self, Readers};
use crate::exit::{Exit, Failure, Outcome};
use crate::{files, output, text};

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Write a deal as Markdown, a Lite summary, JSON, XML or CSV tables
    Convert(Convert),
    /// List the forms that a deal is read from and written to
    Formats {
        /// Print the descriptors as JSON
        #[arg(long)]
        json: bool,
    },
}

impl Command {
    pub(crate) fn run(self) -> Outcome {
        match self {
            Self::Convert(command) => command.run(),
            Self::Formats { json: true } => output::json(&Descriptor::ALL).map(|()| Exit::Success),
            Self::Formats { json: false } => say(Representation::ALL.iter().map(|form| {
                let (id, extension) = (form.descriptor().id, form.extension());
                format!("{id:<17} {extension:<12} {}", form.media_type())
            })),
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum Form {
    #[value(aliases = ["uwx-markdown", "deal"])]
    Uwx,
    #[value(alias = "uw-lite-markdown")]
    Lite,
    #[value(alias = "uw-json")]
    Json,
    #[value(alias = "uw-xml")]
    Xml,
    #[value(aliases = ["uw-csv-bundle", "csv-bundle"])]
    Csv,
}

impl From<Form> for Representation {
    fn from(form: Form) -> Self {
        match form {
            Form::Uwx => Self::Deal,
            Form::Lite => Self::Lite,
            Form::Json => Self::Json,
            Form::Xml => Self::Xml,
            Form::Csv => Self::CsvBundle,
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum Least {
    View,
    Model,
    Source,
}

#[derive(Args)]
pub(crate) struct Convert {
    /// A deal in any form, or the folder of an unpacked CSV bundle
    file: PathBuf,
    /// The form to write; by default, the one that the name after --output has
    #[arg(long, value_name = "FORM", conflicts_with = "accept")]
    to: Option<Form>,
    /// The file to write; by default, beside the input with the form's extension
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Print the copy, and write no file
    #[arg(long, conflicts_with_all = ["output", "folder", "force"])]
    stdout: bool,
    /// Write a CSV bundle's files to this new folder, and not as an archive
    #[arg(long, value_name = "DIR", conflicts_with_all = ["to", "accept", "output", "force"])]
    folder: Option<PathBuf>,
    /// Replace the output file if it exists
    #[arg(long)]
    force: bool,
    /// The form of the input, if its name does not say
    #[arg(long, value_name = "FORM", conflicts_with = "content_type")]
    from: Option<Form>,
    /// The form of the input, as a media type
    #[arg(long, value_name = "TYPE")]
    content_type: Option<String>,
    /// Choose the form to write by the media ranges of an HTTP Accept header
    #[arg(long, value_name = "RANGES")]
    accept: Option<String>,
    /// Refuse a form that keeps less than this: a part, the whole model, or the author's text
    #[arg(long, value_name = "LEAST", default_value = "view")]
    fidelity: Least,
    /// Undo what a spreadsheet did to a bundle's tables, where the manifest's hashes prove it
    #[arg(long)]
    repair: bool,
    /// Print a report as JSON; with --stdout, the copy is its `content`
    #[arg(long)]
    json: bool,
    /// Show every finding and related line
    #[arg(short, long)]
    verbose: bool,
}

enum Stop {
    Refused(Refusal),
    Failed(Failure),
}

impl From<Refusal> for Stop {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl From<Failure> for Stop {
    fn from(failure: Failure) -> Self {
        Self::Failed(failure)
    }
}

fn misuse(reason: impl Into<String>) -> Stop {
    Failure::Trouble(reason.into()).into()
}

#[derive(Default, Serialize)]
struct Report<'a> {
    ok: bool,
    from: Option<Representation>,
    to: Option<Representation>,
    fidelity: Option<Fidelity>,
    digest: Option<Digest>,
    output: Option<String>,
    repaired: &'a [String],
    findings: &'a [Finding],
    compilation: Option<&'a Compilation>,
    projection: Option<&'a Projection>,
    content: Option<&'a str>,
}

impl Convert {
    fn run(self) -> Outcome {
        let refusal = match self.convert() {
            Ok(()) => return Ok(Exit::Success),
            Err(Stop::Failed(failure)) => return Err(failure),
            Err(Stop::Refused(refusal)) => refusal,
        };
        if self.json {
            output::json(&Report { findings: refusal.findings(), ..Report::default() })?;
        } else {
            self.show(refusal.findings())?;
        }
        Err(Failure::Declined(format!("{} was not converted", self.file.display())))
    }

    fn convert(&self) -> Result<(), Stop> {
        let from = self.source_form()?;
        let to = self.target_form(from)?;
        let (source, repaired) = self.read(from)?;
        let copy = source.convert(to)?;
        let path = self.write(&copy, to)?.map(|path| path.display().to_string());
        if self.json {
            return Ok(output::json(&Report {
                ok: true,
                from: Some(from),
                to: Some(to),
                fidelity: Some(from.fidelity_to(to)),
                digest: Some(copy.digest()),
                output: path,
                repaired: &repaired,
                findings: copy.findings(),
                compilation: copy.compilation(),
                projection: copy.projection(),
                content: copy.text().filter(|_| self.stdout),
            })?);
        }
        self.show(copy.findings())?;
        let Some(path) = path else { return Ok(()) };
        let defaults = copy.compilation().into_iter().flat_map(Compilation::defaults);
        let lines = (repaired.iter().map(|path| format!("Restored {path} in memory")))
            .chain(defaults.map(|(path, value)| format!("Took {path} to be {value}")))
            .chain([format!("Wrote {path} ({})", copy.digest())])
            .chain(copy.projection().map(|projection| {
                let kept = projection.projected_paths().len();
                format!("Figures kept: {kept}; --json lists each value that is left out")
            }));
        Ok(say(lines).map(drop)?)
    }

    fn source_form(&self) -> Result<Representation, Stop> {
        if let Some(content_type) = &self.content_type {
            return Ok(Representation::from_content_type(content_type)?);
        }
        let folder = self.file.is_dir().then_some(Representation::CsvBundle);
        self.from.map(Into::into).or(folder).or(named(&self.file)).ok_or_else(|| {
            let file = self.file.display();
            misuse(format!("the name {file} does not say its form; give --from"))
        })
    }

    fn target_form(&self, from: Representation) -> Result<Representation, Stop> {
        let by_name = self.output.as_deref().and_then(named);
        let folder = self.folder.as_ref().map(|_| Representation::CsvBundle);
        let asked = self.to.map(Into::into).or(folder).or(by_name).map(Representation::media_type);
        let accept = self.accept.as_deref().or(asked);
        let least = match self.fidelity {
            Least::View => Fidelity::View,
            Least::Model => Fidelity::Model,
            Least::Source => Fidelity::Source,
        };
        let accept = accept.ok_or_else(|| misuse("give --to uwx, lite, json, xml or csv"))?;
        let to = from.negotiate(accept, least)?;
        if by_name.is_some_and(|form| form != to) {
            return Err(misuse(format!("the output's name must end in {}", to.extension())));
        }
        Ok(to)
    }

    /// The deal, and the files of its bundle that were repaired.
    fn read(&self, from: Representation) -> Result<(Source, Vec<String>), Stop> {
        if from != Representation::CsvBundle {
            if self.repair {
                return Err(misuse("only a CSV bundle can be repaired"));
            }
            let source = Source::read(files::bytes(&self.file)?, from, &files::named(&self.file))?;
            return Ok((source, Vec::new()));
        }
        let mut bundle = if self.file.is_dir() {
            folder::read(&self.file)?
        } else {
            Bundle::unpack(&files::bytes(&self.file)?)?
        };
        let repaired = if self.repair { bundle.repair() } else { Vec::new() };
        Ok((Envelope::from_bundle(&bundle)?.into(), repaired))
    }

    /// Where the copy went, unless it was printed.
    fn write(&self, copy: &Conversion, to: Representation) -> Result<Option<PathBuf>, Stop> {
        if self.stdout {
            match copy.text() {
                _ if self.json => {}
                Some(text) => output::exact(text)?,
                None => return Err(misuse("an archive is not printed; give --output or --folder")),
            }
            return Ok(None);
        }
        if let Some(folder) = &self.folder {
            folder::write(folder, &Bundle::unpack(copy.bytes())?)?;
            return Ok(Some(folder.clone()));
        }
        let path = self.output.clone().unwrap_or_else(|| {
            let name = self.file.file_name().unwrap_or("deal".as_ref()).to_string_lossy();
            let known = named(&self.file).map_or(0, |form| form.extension().len());
            let stem = name.get(..name.len().saturating_sub(known)).unwrap_or(&name);
            self.file.with_file_name(format!("{stem}{}", to.extension()))
        });
        if self.force {
            disk::write(&path, copy.bytes())?;
        } else if path.symlink_metadata().is_ok() {
            return Err(misuse(format!("{} exists; --force replaces it", path.display())));
        } else {
            disk::create(&path, copy.bytes(), Readers::Usual)?;
        }
        Ok(Some(path))
    }

    /// Findings never mix with a copy on standard output.
    fn show(&self, findings: &[Finding]) -> Result<(), Failure> {
        let shown = text::findings(findings.iter(), self.verbose);
        if !self.stdout {
            return output::text(&shown);
        }
        output::aside(&shown);
        Ok(())
    }
}

fn named(path: &Path) -> Option<Representation> {
    Representation::from_file_name(&path.file_name()?.to_string_lossy())
}
