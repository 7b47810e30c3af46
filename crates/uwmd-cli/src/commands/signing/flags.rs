//! What `uwmd verify` takes about keys and signatures.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use clap::Args;
use uwmd_integrity::{Algorithm, KeyStore};
use uwmd_verify::Options;

use super::{keys, sidecar};
use crate::exit::Failure;
use crate::{disk, files};

#[derive(Args)]
pub(crate) struct KeyFlags {
    /// The public keys that you trust; `uwmd trust` makes the file
    #[arg(long, value_name = "FILE")]
    keystore: Option<PathBuf>,
    /// Require a signature on each current block, or one on the whole document
    #[arg(long)]
    signing: bool,
    /// Require this signature on the whole document [DEAL.signature.json is checked if it exists]
    #[arg(long, value_name = "FILE")]
    document_signature: Option<PathBuf>,
    /// Warn of blocks that are signed in this algorithm
    #[arg(long, value_name = "ALG", value_parser = keys::algorithm())]
    deprecate: Vec<Algorithm>,
    /// The key store, read once for all deals.
    #[arg(skip)]
    keys: OnceLock<KeyStore>,
}

impl KeyFlags {
    /// The key store, if one is named. Only the first call reads it.
    pub(crate) fn load(&self) -> Result<Option<KeyStore>, Failure> {
        let Some(path) = &self.keystore else { return Ok(None) };
        let keys = self.keys.get().cloned().map_or_else(|| keys::keystore(path), Ok)?;
        Ok(Some(self.keys.get_or_init(|| keys).clone()))
    }

    /// Adds what the flags name to the options for the deal at `deal`.
    pub(crate) fn apply(&self, deal: &Path, options: Options) -> Result<Options, Failure> {
        let mut options = self.deprecate.iter().copied().fold(options, Options::deprecate);
        options = self.load()?.into_iter().fold(options, Options::keys);
        if self.signing {
            options = options.require_signatures();
        }
        if self.document_signature.is_some() {
            options = options.require_document_signature();
        }
        // A required signature that is withheld is a verdict on the deal, not a slip in usage.
        let path = self.document_signature.clone().unwrap_or_else(|| sidecar(deal));
        Ok(match disk::bytes_if_any(&path)? {
            Some(bytes) => options.document_signature(bytes, &files::named(&path)),
            None => options,
        })
    }
}
