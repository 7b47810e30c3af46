//! What an edit made, and what its writer should know.

use std::fmt;

use uwmd_parse::{Document, JsonFile};

use super::{EditError, frontmatter};
use crate::splice::quoted;

/// A deal after an edit.
#[derive(Debug)]
#[must_use]
pub struct Edited {
    pub(super) deal: Document,
    pub(super) notices: Vec<Notice>,
}

impl Edited {
    pub(crate) fn new(deal: Document) -> Self {
        Self { deal, notices: Vec::new() }
    }

    /// Makes a further edit, and keeps the notices of both.
    pub(crate) fn then(
        mut self,
        edit: impl FnOnce(&Document) -> Result<Self, EditError>,
    ) -> Result<Self, EditError> {
        let next = edit(&self.deal)?;
        self.notices.extend(next.notices);
        Ok(Self { deal: next.deal, ..self })
    }

    /// Sets an entry of the frontmatter that is the host's to keep.
    pub(crate) fn set_text(self, path: &str, text: &str) -> Result<Self, EditError> {
        let deal = frontmatter::set(&self.deal, path, JsonFile::parse(quoted(text))?.root())?;
        Ok(Self { deal, ..self })
    }

    /// The deal as it is now.
    pub fn deal(&self) -> &Document {
        &self.deal
    }

    /// Its whole text.
    pub fn text(&self) -> &str {
        self.deal.text()
    }

    /// What the edit did beyond what was asked.
    pub fn notices(&self) -> &[Notice] {
        &self.notices
    }
}

/// A consequence of an edit. A block is named by section and variant.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notice {
    /// The earlier revision of this block is now history.
    Superseded(String),
    /// The block was signed, and its new revision is not.
    #[non_exhaustive]
    Unsigned {
        /// The block.
        block: String,
        /// The id of the key that signed it.
        kid: String,
        /// Whether the signed revision is still in the file.
        kept: bool,
    },
    /// The content had `_overrides`, which only a person may write.
    OverridesDropped,
    /// The writer's source is outside the grammar of Format 2.6, so the deal does not validate.
    UnknownSource(String),
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Superseded(block) => write!(f, "The earlier `{block}` is kept as history."),
            Self::Unsigned { block, kid, kept } => {
                let fate = if *kept { "covers only the earlier revision" } else { "is gone" };
                write!(f, "The signature of `{kid}` on `{block}` {fate}: sign the block again.")
            }
            Self::OverridesDropped => {
                f.write_str("`_overrides` was left out: only a person may write it.")
            }
            Self::UnknownSource(source) => {
                write!(f, "The source `{source}` names no writer, so the deal does not validate.")
            }
        }
    }
}
