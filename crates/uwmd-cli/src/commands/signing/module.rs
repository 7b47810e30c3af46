//! `uwmd sign module`.

use std::path::PathBuf;

use clap::Args;
use uwmd_verify::modules::Refusal;

use super::keys::Signer;
use crate::commands::args::When;
use crate::commands::modules;
use crate::commands::tell::{decline, say};
use crate::exit::{Failure, Outcome};
use crate::{disk, files};

#[derive(Args)]
pub(crate) struct SignModule {
    /// The manifest, in JSON or YAML
    file: PathBuf,
    #[command(flatten)]
    signer: Signer,
    /// Who you say you are, such as an e-mail address; nobody checks it
    #[arg(long, value_name = "TEXT")]
    identity: Option<String>,
    /// Sign a manifest that another key has signed, and lose that signature
    #[arg(long)]
    replace: bool,
    #[command(flatten)]
    when: When,
}

impl SignModule {
    pub(super) fn run(self) -> Outcome {
        let (key, now) = (self.signer.load()?, self.when.resolve()?);
        let (bytes, name) = (files::bytes(&self.file)?, self.file.display());
        let refuse = |refusal: Refusal| decline(refusal.findings(), "not signed");
        let module = modules::read(&self.file, bytes.clone()).map_err(refuse)?;
        if let Some(kid) = module.key_id().filter(|kid| *kid != key.kid() && !self.replace) {
            return Err(Failure::Declined(format!("{name} is signed by `{kid}`; use --replace")));
        }
        let signed = module.signed(&key, &now, self.identity.as_deref()).map_err(refuse)?;
        disk::update(&self.file, &String::from_utf8_lossy(&bytes), &signed)?;
        say([format!("Signed {name} with the key `{}`.", key.kid())])
    }
}
