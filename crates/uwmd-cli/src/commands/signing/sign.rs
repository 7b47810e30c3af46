//! `uwmd sign`.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use uwmd_integrity::{DocumentSignature, KeyStore};
use uwmd_parse::{JsonFile, ReadOptions, Severity};
use uwmd_verify::Options;
use uwmd_verify::protocol::ProtocolError;
use uwmd_verify::receipt::Receipt;

use super::hash::{self, Choice};
use super::keys::Signer;
use super::module::SignModule;
use crate::commands::args::When;
use crate::commands::record::{deal, signature_of};
use crate::commands::tell::{decline, say};
use crate::exit::{Failure, Outcome};
use crate::{disk, files};

#[derive(Subcommand)]
pub(crate) enum Sign {
    /// Hash and sign current blocks in place: each then shows who wrote it
    Blocks(Blocks),
    /// Sign the deal as a whole, into a file beside it: do this last
    Document(Whole),
    /// Sign a receipt in place
    Receipt(OfReceipt),
    /// Sign a module's manifest in place
    Module(SignModule),
}

impl Sign {
    pub(super) fn run(self) -> Outcome {
        match self {
            Self::Blocks(command) => command.run(),
            Self::Document(command) => command.run(),
            Self::Receipt(command) => command.run(),
            Self::Module(command) => command.run(),
        }
    }
}

#[derive(Args)]
pub(crate) struct Blocks {
    /// The deal
    file: PathBuf,
    #[command(flatten)]
    signer: Signer,
    #[command(flatten)]
    choice: Choice,
    /// Sign blocks that another key has signed, and lose that signature
    #[arg(long)]
    replace: bool,
    #[command(flatten)]
    when: When,
}

impl Blocks {
    fn run(self) -> Outcome {
        let (key, now) = (self.signer.load()?, self.when.resolve()?);
        let stamping = self.choice.stamping().sign(&key, &now);
        hash::write(
            &self.file,
            &if self.replace { stamping.replace_signatures() } else { stamping },
        )
    }
}

#[derive(Args)]
pub(crate) struct Whole {
    /// The deal, which is not changed
    file: PathBuf,
    #[command(flatten)]
    signer: Signer,
    /// Where to write the signature [default: FILE.signature.json]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Overwrite a signature that another key made
    #[arg(long)]
    replace: bool,
    #[command(flatten)]
    when: When,
}

impl Whole {
    fn run(self) -> Outcome {
        let (key, now, deal) = (self.signer.load()?, self.when.resolve()?, deal(&self.file)?);
        let options = Options::new().integrity_only().keys(KeyStore::from(key.public_key()));
        let report = uwmd_verify::verify(&deal, &options);
        let faults: Vec<_> =
            report.findings().filter(|f| f.severity() == Severity::Error).collect();
        if !faults.is_empty() {
            return Err(decline(faults, "not signed: the deal's own hashes or signatures fail"));
        }
        let signature = DocumentSignature::sign(&deal, &key, &now)
            .map_err(|finding| decline([&finding], "not signed: the deal is ambiguous"))?;

        let path = self.output.unwrap_or_else(|| signature_of(&self.file));
        let name = path.display();
        let existing = files::bytes_if_any(&path)?;
        if let Some(bytes) = &existing {
            let file = JsonFile::read(bytes.clone(), &ReadOptions::new()).ok();
            let Some(old) = file.and_then(|file| DocumentSignature::read(&file).ok()) else {
                let reason =
                    format!("{name} exists and is not a document signature; move it first");
                return Err(Failure::Declined(reason));
            };
            if old.kid() != key.kid() && !self.replace {
                let kid = old.kid();
                let reason =
                    format!("{name} is the signature of `{kid}`; use --output or --replace");
                return Err(Failure::Declined(reason));
            }
        }
        match existing {
            Some(old) => disk::update(&path, &String::from_utf8_lossy(&old), &signature.to_file())?,
            None => disk::create(&path, signature.to_file(), disk::Readers::Usual)?,
        }
        say([format!(
            "Signed {} with the key `{}`. Send {name} with it.",
            self.file.display(),
            key.kid()
        )])
    }
}

#[derive(Args)]
pub(crate) struct OfReceipt {
    /// The receipt, which `uwmd receipt` makes
    file: PathBuf,
    #[command(flatten)]
    signer: Signer,
    /// Sign a receipt that another key has signed, and lose that signature
    #[arg(long)]
    replace: bool,
}

impl OfReceipt {
    fn run(self) -> Outcome {
        let (key, bytes, name) =
            (self.signer.load()?, files::bytes(&self.file)?, self.file.display());
        let not_signed = |error: ProtocolError| Failure::Declined(format!("not signed: {error}"));
        let receipt =
            Receipt::read(bytes.as_slice(), &files::named(&self.file)).map_err(not_signed)?;
        if let Some(kid) = receipt.key_id().filter(|&kid| kid != key.kid() && !self.replace) {
            let reason = format!("{name} has the signature of `{kid}`; --replace signs over it");
            return Err(Failure::Declined(reason));
        }
        let signed = receipt.signed(&key).map_err(not_signed)?.to_string();
        // A receipt displays as its object alone, and with the new lines ending in LF.
        let (old, object) = (String::from_utf8_lossy(&bytes), receipt.to_string());
        let line_end = if old.contains("\r\n") { "\r\n" } else { "\n" };
        let signed = signed.lines().collect::<Vec<_>>().join(line_end);
        disk::update(&self.file, &old, &old.replacen(object.trim_end(), &signed, 1))?;
        say([format!("Signed {name} with the key `{}`.", key.kid())])
    }
}
