//! Canonical JSON, the envelope, keys and signatures, through the public API.
#![cfg(test)]

mod chains;
mod envelope;
mod interop;
mod jcs;
mod keys;
mod public;
mod sweep;
mod tokens;

use uwmd_integrity::{Algorithm, SigningKey};

fn key(algorithm: Algorithm) -> SigningKey {
    SigningKey::generate(algorithm, &[7; 48]).unwrap().with_kid("acme").unwrap()
}
