//! Deal packages (RFC 0018): a deal, its parts and its evidence, sent as one.

mod manifest;
mod member;
mod rules;

pub use manifest::{MANIFEST_PATH, Manifest};
pub use member::{Link, Member, Role};
pub(crate) use rules::RULES;
