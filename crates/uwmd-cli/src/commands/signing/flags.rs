//! What `uwmd verify` takes about keys and signatures.

use std::path::{Path, PathBuf};

use clap::Args;
use uwmd_integrity::{Algorithm, KeyStore};
use uwmd_verify::Options;

use super::keys;
use crate::commands::record::signature_of;
use crate::exit::Failure;
use crate::files;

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
}

impl KeyFlags {
    /// The key store, if one is named.
    pub(crate) fn load(&self) -> Result<Option<KeyStore>, Failure> {
        self.keystore.as_deref().map(keys::keystore).transpose()
    }

    /// Adds `keys` and what the flags ask for, which is the same for every deal.
    pub(crate) fn apply(&self, keys: Option<KeyStore>, options: Options) -> Options {
        let mut options = self.deprecate.iter().copied().fold(options, Options::deprecate);
        options = keys.into_iter().fold(options, Options::keys);
        if self.signing {
            options = options.require_signatures();
        }
        if self.document_signature.is_some() {
            options = options.require_document_signature();
        }
        options
    }

    /// Adds the document signature that is named, or else the one beside the deal.
    pub(crate) fn beside(&self, deal: &Path, options: Options) -> Result<Options, Failure> {
        let (path, bytes) = match &self.document_signature {
            // A required signature that is withheld is a verdict on the deal, not a slip in usage.
            Some(named) => (named.clone(), files::bytes_if_any(named)?),
            None => (signature_of(deal), files::found(&signature_of(deal))?),
        };
        Ok(match bytes {
            Some(bytes) => options.document_signature(bytes, &files::named(&path)),
            None => options,
        })
    }
}
