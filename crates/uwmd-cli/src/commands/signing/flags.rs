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
    /// The key store, once [`apply`](Self::apply) has read one.
    pub(crate) fn keys(&self) -> Option<KeyStore> {
        self.keys.get().cloned()
    }

    /// Adds what the flags name to the options for the deal at `deal`.
    pub(crate) fn apply(&self, deal: &Path, options: Options) -> Result<Options, Failure> {
        let mut options = self.deprecate.iter().copied().fold(options, Options::deprecate);
        if let Some(path) = &self.keystore {
            let keys = self.keys.get().cloned().map_or_else(|| keys::keystore(path), Ok)?;
            options = options.keys(self.keys.get_or_init(|| keys).clone());
        }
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
