//! Receipts: issuing one, and verifying one.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use uwmd_integrity::Digest;
use uwmd_parse::{Verdict, lite};
use uwmd_verify::Options;
use uwmd_verify::protocol::ProtocolError;
use uwmd_verify::receipt::{ASSURANCE, Input, Issuer, Receipt, Verifier};

use super::args::{DealArgs, When};
use super::{record, signing};
use crate::exit::{Exit, Failure, Outcome};
use crate::{disk, files, output};

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Issue a receipt: a deal's digest, and the metrics that follow from it
    Receipt(Issue),
    /// Check a receipt against its deal, and print the standard's verdict as JSON
    #[command(after_help = format!("Mind: {ASSURANCE}.\n\
        For a report to read, use `uwmd verify FILE --receipt RECEIPT`."))]
    VerifyReceipt(Verify),
}

impl Command {
    pub(crate) fn run(self) -> Outcome {
        match self {
            Self::Receipt(command) => command.run(),
            Self::VerifyReceipt(command) => command.run(),
        }
    }
}

#[derive(Args)]
pub(crate) struct Issue {
    #[command(flatten)]
    deal: DealArgs,
    /// Write the receipt here, by custom to <FILE>.receipt.json, not to standard output
    #[arg(short, long, value_name = "RECEIPT")]
    output: Option<PathBuf>,
    /// The pack of calculations [default: org.uwmd.pack.<the deal's asset class>]
    #[arg(long, value_name = "ID")]
    pack: Option<String>,
    /// Who issues it [default: uwmd and its version]
    #[arg(long, value_name = "NAME")]
    issuer: Option<String>,
    /// A JSON list of the outside documents that the deal rests on, each with `source`,
    /// `document_id`, `digest` and optionally `as_of`
    #[arg(long, value_name = "FILE")]
    provenance: Option<PathBuf>,
    #[command(flatten)]
    when: When,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Provenance {
    source: String,
    document_id: String,
    as_of: Option<String>,
    digest: String,
}

impl Issue {
    fn run(self) -> Outcome {
        let deal = &self.deal.file;
        let issued = self.issuer()?.issue_bytes(files::bytes(deal)?, &files::named(deal));
        match (&self.output, issued) {
            (Some(path), Ok(receipt)) => {
                refuse_to_replace_other_than_a_receipt(path)?;
                disk::write(path, receipt.to_string())?;
            }
            (None, Ok(receipt)) => output::text(&receipt.to_string())?,
            (_, Err(error)) if self.deal.json => return Err(error.into()),
            // A refusal must not end up in the file of `uwmd receipt deal > receipt.json`.
            (_, Err(error)) => return Err(Failure::Declined(error.to_string())),
        }
        Ok(Exit::Success)
    }

    fn issuer(&self) -> Result<Issuer, Failure> {
        let mut issuer = Issuer::new(self.when.resolve()?);
        issuer = self.issuer.iter().fold(issuer, Issuer::named);
        issuer = self.pack.iter().fold(issuer, Issuer::with_pack);
        let Some(path) = &self.provenance else { return Ok(issuer) };
        for entry in side_file::<Vec<Provenance>>(path)? {
            let input = Input::new(entry.source, entry.document_id, digest(path, &entry.digest)?);
            issuer = issuer.with_input(entry.as_of.into_iter().fold(input, Input::as_of));
        }
        Ok(issuer)
    }
}

/// A slip in `--output` must not cost the deal itself, or any other file.
fn refuse_to_replace_other_than_a_receipt(path: &Path) -> Result<(), Failure> {
    let holds_something = path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
    if holds_something
        && !files::json(path).is_ok_and(|f| f.root().get("receipt_version").is_some())
    {
        let path = path.display();
        return Err(Failure::Trouble(format!("{path} is not a receipt, so it is left as it is")));
    }
    Ok(())
}

#[derive(Args)]
pub(crate) struct Verify {
    /// The receipt
    receipt: PathBuf,
    #[command(flatten)]
    deal: DealArgs,
    /// Hold the built-in packs; without them no receipt can be shown to be complete
    #[arg(long)]
    builtin_packs: bool,
    /// The public keys to check a signed receipt with
    #[arg(long, value_name = "FILE")]
    keystore: Option<PathBuf>,
    /// The outside documents that you hold: a JSON object of ids and digests
    #[arg(long, value_name = "FILE")]
    inputs: Option<PathBuf>,
}

impl Verify {
    fn run(self) -> Outcome {
        let receipt = read(&self.receipt)??;
        let mut verifier = Verifier::new();
        if self.builtin_packs {
            verifier = verifier.with_builtin_packs();
        }
        if let Some(path) = &self.keystore {
            verifier = verifier.with_keys(signing::keystore(path)?);
        }
        for (id, digest) in held_inputs(self.inputs.as_deref())? {
            verifier = verifier.with_input(id, digest);
        }
        let deal = &self.deal.file;
        let verification =
            verifier.verify_bytes(&receipt, files::bytes(deal)?, &files::named(deal));
        output::json(&verification)?;
        // The protocol's JSON has no member for what Receipt 1 wants said beside this verdict.
        if verification.verdict() == Verdict::Verified {
            output::complain(ASSURANCE);
        }
        Ok(Exit::of_protocol(verification.verdict()))
    }
}

/// The flags that `uwmd verify` takes for this.
#[derive(Args)]
#[command(next_help_heading = "Receipts")]
pub(crate) struct ReceiptFlags {
    /// Also check this receipt for the deal [DEAL.receipt.json is checked if it exists]
    #[arg(long, value_name = "FILE", conflicts_with = "integrity")]
    receipt: Option<PathBuf>,
    /// The outside documents that receipts rest on: a JSON object of ids and digests
    #[arg(long, value_name = "FILE", conflicts_with = "integrity")]
    inputs: Option<PathBuf>,
    /// A member deal of a roll-up, after its receipt; repeat for each member
    #[arg(long, num_args = 2, value_names = ["RECEIPT", "DEAL"], conflicts_with = "integrity")]
    member: Vec<PathBuf>,
}

impl ReceiptFlags {
    /// Adds what the flags name to the options for a deal.
    pub(crate) fn apply(&self, deal: &Path, mut options: Options) -> Result<Options, Failure> {
        let receipt = |path| read(path)?.map_err(|error| Failure::Trouble(error.to_string()));
        let beside = record::receipt_of(deal);
        if let Some(path) = &self.receipt {
            options = options.with_receipt(receipt(path)?);
        } else if let Some(bytes) = files::found(&beside)? {
            options = options.with_receipt_bytes(bytes, &files::named(&beside));
        }
        for (id, digest) in held_inputs(self.inputs.as_deref())? {
            options = options.with_receipt_input(id, digest);
        }
        for [receipt_path, path] in self.member.as_chunks().0 {
            let deal = files::read(path, lite::read)?
                .map_err(|refusal| Failure::Trouble(refusal.to_string()))?;
            options = options.with_member(receipt(receipt_path)?, deal);
        }
        Ok(options)
    }
}

/// A file that cannot be opened is trouble; one that is no receipt is the protocol's refusal.
fn read(path: &Path) -> Result<Result<Receipt, ProtocolError>, Failure> {
    files::read(path, Receipt::read)
}

fn held_inputs(path: Option<&Path>) -> Result<Vec<(String, Digest)>, Failure> {
    let Some(path) = path else { return Ok(Vec::new()) };
    let digests = side_file::<BTreeMap<String, String>>(path)?;
    digests.into_iter().map(|(id, text)| Ok((id, digest(path, &text)?))).collect()
}

/// A JSON file of the user's, read strictly so that a repeated member is not dropped in silence.
fn side_file<T: DeserializeOwned>(path: &Path) -> Result<T, Failure> {
    serde_json::from_str(files::side_json(path)?.root().raw())
        .map_err(|error| Failure::Trouble(format!("{}: {error}", path.display())))
}

fn digest(path: &Path, text: &str) -> Result<Digest, Failure> {
    Digest::parse(text).ok_or_else(|| {
        let expected = "`sha256:` and 64 lower-case hexadecimal digits";
        Failure::Trouble(format!("{}: `{text}` is not {expected}", path.display()))
    })
}
