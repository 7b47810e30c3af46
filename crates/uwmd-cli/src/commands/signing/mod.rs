//! Keys, hashes, signatures and capability tokens.

mod flags;
mod hash;
mod keys;
mod module;
mod sign;
mod token;

use clap::Subcommand;

pub(crate) use flags::KeyFlags;
pub(super) use keys::{keystore, randomize};

use crate::exit::Outcome;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Make a signing key, and the public half to give to those who verify
    Keygen(keys::Keygen),
    /// Add somebody's public key to a key store
    Trust(keys::Trust),
    /// Show each block's content hash, or write the hashes into the deal
    Hash(hash::Hash),
    /// Sign a deal's blocks, the whole document, a receipt or a module
    #[command(subcommand)]
    Sign(sign::Sign),
    /// Issue or check a capability token, which allows certain edits of one deal
    #[command(subcommand)]
    Token(token::Token),
}

impl Command {
    pub(crate) fn run(self) -> Outcome {
        match self {
            Self::Keygen(command) => command.run(),
            Self::Trust(command) => command.run(),
            Self::Hash(command) => command.run(),
            Self::Sign(command) => command.run(),
            Self::Token(command) => command.run(),
        }
    }
}
