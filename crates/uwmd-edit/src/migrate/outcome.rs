//! What a migration gives.

use std::fmt;

use uwmd_parse::{Finding, ParseError};

/// A file in Format 3.0, and an account of how it got there.
#[derive(Debug, Clone)]
pub struct Migrated {
    pub(super) text: String,
    pub(super) is_lite: bool,
    pub(super) changes: Vec<Note>,
    pub(super) needs: Vec<Need>,
}

impl Migrated {
    /// The whole file.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether it is a Lite summary, whose name ends in `.uw.md`. A full deal's must now end in
    /// `.uwx.md`, whatever it was.
    pub fn is_lite(&self) -> bool {
        self.is_lite
    }

    /// What was changed, by the lines of the old file. Nothing, if that was in Format 3.0.
    pub fn changes(&self) -> &[Note] {
        &self.changes
    }

    /// What only a person can supply, by the lines of the new file.
    pub fn needs(&self) -> &[Need] {
        &self.needs
    }
}

/// Something said of one block, or of the frontmatter.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Note {
    pub(super) line: usize,
    pub(super) place: String,
    pub(super) message: String,
}

impl Note {
    /// The line, from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The block's section and variant, or `frontmatter`.
    pub fn place(&self) -> &str {
        &self.place
    }

    /// What there is to say.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, {}: {}", self.line, self.place, self.message)
    }
}

/// A fact that the old file does not hold.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Need {
    pub(super) note: Note,
    pub(super) path: Option<String>,
    pub(super) variant: Option<String>,
    pub(super) writer: Option<String>,
}

impl Need {
    /// What is missing, and where.
    pub fn note(&self) -> &Note {
        &self.note
    }

    /// The section and field to set, or a frontmatter key. `None` if setting one would not do.
    pub fn path(&self) -> Option<&str> {
        self.path.as_deref()
    }

    /// The variant that [`path`](Self::path) is in.
    pub fn variant(&self) -> Option<&str> {
        self.variant.as_deref()
    }

    /// The source of the block that [`path`](Self::path) is in, which decides who may edit it.
    pub fn source(&self) -> Option<&str> {
        self.writer.as_deref()
    }
}

/// Why a file was not carried over.
#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
pub enum MigrateError {
    /// It cannot be read, or its version is not one of the old ones.
    #[error(transparent)]
    Unreadable(#[from] ParseError),
    /// These hashes or links do not hold under the old rule (`INT-01`, `INT-03`, `INT-04`).
    #[error("its hashes do not hold, and new ones would hide that")]
    Broken(Vec<Finding>),
    /// These blocks are signed.
    #[error("it has signed blocks, and no signature holds under the new hashing rule")]
    Signed(Vec<Note>),
    /// A block cannot take its new shape without the loss of a value.
    #[error("{0}")]
    Lossy(Note),
}
