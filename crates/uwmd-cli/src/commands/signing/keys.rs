//! `uwmd keygen` and `uwmd trust`, and reading keys for the other commands.

use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::TypedValueParser;
use uwmd_integrity::{Algorithm, KeyError, KeyStore, PublicKey, SigningKey};
use zeroize::Zeroizing;

use crate::commands::args::one_of;
use crate::commands::record::beside;
use crate::commands::tell::say;
use crate::disk::{self, Readers};
use crate::exit::{Failure, Outcome};
use crate::files;

#[derive(Args)]
pub(crate) struct Keygen {
    /// Where to write the private key; the public one goes to FILE.pub
    file: PathBuf,
    /// The id that signatures will state, such as acme-2027 [default: the key's thumbprint]
    #[arg(long, value_name = "ID")]
    kid: Option<String>,
    /// The algorithm
    #[arg(long, default_value = "ed25519", value_parser = algorithm())]
    alg: Algorithm,
}

impl Keygen {
    pub(super) fn run(self) -> Outcome {
        let public = beside(&self.file, ".pub");
        if let Some(taken) =
            [&self.file, &public].into_iter().find(|p| p.symlink_metadata().is_ok())
        {
            let taken = taken.display();
            return Err(Failure::Declined(format!(
                "{taken} exists, and a key is never overwritten"
            )));
        }
        let mut random = Zeroizing::new([0; 48]);
        randomize(&mut *random)?;
        let key = SigningKey::generate(self.alg, &random)
            .and_then(|key| self.kid.iter().try_fold(key, |key, kid| key.with_kid(kid)))
            .map_err(|error| Failure::Trouble(format!("cannot make the key: {error}")))?;
        disk::create(&self.file, key.to_private_jwk(), Readers::Owner)?;
        disk::create(&public, key.public_key().to_jwk(), Readers::Usual).inspect_err(|_| {
            // Half a pair is of no use, and would stand in the way of the next try.
            let _ = fs::remove_file(&self.file);
        })?;
        say([
            format!("Private key  {}  (keep it to yourself)", self.file.display()),
            format!("Public key   {}  (give it to those who verify)", public.display()),
            format!("Key id       {}", key.kid()),
            format!("Thumbprint   {}", key.public_key().thumbprint()),
        ])
    }
}

#[derive(Args)]
pub(crate) struct Trust {
    /// The public key: a JWK or PEM file
    key: PathBuf,
    /// The key store, which is made if it does not exist
    #[arg(long, value_name = "FILE")]
    keystore: PathBuf,
    /// The id that its signatures state [default: the JWK's kid, or else the key's thumbprint]
    #[arg(long, value_name = "ID")]
    kid: Option<String>,
    /// Whose key it is, for the record
    #[arg(long, value_name = "TEXT")]
    description: Option<String>,
}

impl Trust {
    pub(super) fn run(self) -> Outcome {
        let key = PublicKey::parse(&text(&self.key, files::bytes(&self.key)?)?)
            .and_then(|key| self.kid.iter().try_fold(key, |key, kid| key.with_kid(kid)))
            .map_err(|error| unusable(&self.key, error))?;
        let store = &self.keystore;
        let old = files::bytes_if_any(store)?.map(|bytes| text(store, bytes)).transpose()?;
        let before = old.as_deref().map_or(KeyStore::EMPTY_FILE, String::as_str);
        let after = KeyStore::add_to_file(before, &key, self.description.as_deref());
        let (kid, name) = (key.kid(), store.display());
        let after = after.map_err(|error| match error {
            KeyError::RepeatedId(cause) => Failure::Declined(format!("{name}: {cause}")),
            _ => unusable(store, error),
        })?;
        match (after, &old) {
            (None, _) => return say([format!("{name} has the key `{kid}` already.")]),
            (Some(after), Some(_)) => disk::update(store, before, &after)?,
            (Some(after), None) => disk::create(store, &after, Readers::Usual)?,
        }
        say([
            format!("Added the {} key `{kid}` to {name}.", key.algorithm()),
            format!("Thumbprint {}: confirm it with the key's owner.", key.thumbprint()),
        ])
    }
}

/// The private key of a command that signs.
#[derive(Args)]
pub(super) struct Signer {
    /// The private key: a JWK or PEM file
    #[arg(long, value_name = "FILE")]
    key: PathBuf,
    /// The id that verifiers know the key by [default: the JWK's kid, or else the key's thumbprint]
    #[arg(long, value_name = "ID")]
    kid: Option<String>,
}

impl Signer {
    pub(super) fn load(&self) -> Result<SigningKey, Failure> {
        SigningKey::parse(&text(&self.key, files::bytes(&self.key)?)?)
            .and_then(|key| self.kid.iter().try_fold(key, |key, kid| key.with_kid(kid)))
            .map_err(|error| unusable(&self.key, error))
    }
}

pub(crate) fn keystore(path: &Path) -> Result<KeyStore, Failure> {
    KeyStore::parse(&text(path, files::bytes(path)?)?).map_err(|error| unusable(path, error))
}

pub(crate) fn randomize(bytes: &mut [u8]) -> Result<(), Failure> {
    getrandom::fill(bytes)
        .map_err(|error| Failure::Trouble(format!("the system gives no random bytes: {error}")))
}

pub(super) fn algorithm() -> impl TypedValueParser<Value = Algorithm> {
    one_of(Algorithm::ALL.iter().map(|algorithm| algorithm.id()), Algorithm::from_id)
}

fn text(path: &Path, bytes: Vec<u8>) -> Result<Zeroizing<String>, Failure> {
    let cause = "it is not UTF-8; it may have been saved as UTF-16 or Windows-1252";
    let text = String::from_utf8(bytes).ok().map(Zeroizing::new);
    text.filter(|text| !text.contains('\0')).ok_or_else(|| unusable(path, cause))
}

fn unusable(path: &Path, cause: impl Display) -> Failure {
    Failure::Trouble(format!("cannot use {}: {cause}", path.display()))
}
