//! What stamping did, or why it did nothing.

use std::fmt;

use uwmd_parse::Finding;

/// A deal's new text, and an account of every change.
#[derive(Debug, Clone)]
#[must_use]
pub struct Stamped {
    pub(crate) text: String,
    pub(crate) changes: Vec<Change>,
}

impl Stamped {
    /// The whole deal.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// What was done, in the order of the blocks.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }
}

/// One thing that was done to one block, or on purpose was not.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Change {
    pub(crate) ordinal: usize,
    pub(crate) block: String,
    pub(crate) action: Action,
}

impl Change {
    /// The block's position among all blocks of the file, from 0.
    pub fn ordinal(&self) -> usize {
        self.ordinal
    }

    /// The block's section and variant, such as `operating_statement (t12)`.
    pub fn block(&self) -> &str {
        &self.block
    }

    /// What was done.
    pub fn action(&self) -> &Action {
        &self.action
    }
}

/// What stamping does to a block.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Action {
    /// It had no `content_hash`, and has one now.
    Hashed,
    /// Its `content_hash` did not match, and was replaced.
    Rehashed,
    /// Its `parent_hash` did not name the revision before it, and was replaced.
    Relinked,
    /// It was signed.
    Signed,
    /// Its signature under this key id was taken off.
    SignatureRemoved(String),
    /// It was not signed, because it has a signature under this key id.
    SignatureKept(String),
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Hashed => f.write_str("hashed"),
            Self::Rehashed => f.write_str("replaced a hash that did not match"),
            Self::Relinked => f.write_str("replaced a parent link that did not hold"),
            Self::Signed => f.write_str("signed"),
            Self::SignatureRemoved(kid) => write!(f, "removed the signature of `{kid}`"),
            Self::SignatureKept(kid) => write!(f, "kept the signature of `{kid}`"),
        }
    }
}

/// Why a deal was not stamped.
#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
pub enum StampError {
    /// No current block is what was asked for. It holds the message.
    #[error("{0}")]
    NoBlock(String),
    /// Hashes or signatures do not hold, and stamping would hide that.
    #[error("the deal's hashes or signatures do not hold, and stamping it would hide that")]
    Broken(Vec<Finding>),
    /// This block names a parent that stamping would have to overwrite.
    #[error("the `parent_hash` of `{0}` does not name the revision before it")]
    Dangling(String),
    /// A block is not the one that was expected, or lacks what a signature covers.
    #[error("{0}")]
    Refused(Finding),
    /// A block has no object to write into.
    #[error("line {line}: `{member}` must be an object before the block can be stamped")]
    #[non_exhaustive]
    NoPlace {
        /// The line of the member, or of its block.
        line: usize,
        /// `_meta` or `_meta.integrity`.
        member: &'static str,
    },
}
