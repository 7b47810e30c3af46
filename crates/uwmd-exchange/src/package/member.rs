//! The entries of a manifest.

use std::fmt;

use uwmd_integrity::Digest;
use uwmd_parse::Location;

use crate::convert::Representation;

pub(super) const FULL: &str = Representation::Deal.media_type();
pub(super) const LITE: &str = Representation::Lite.media_type();
pub(super) const PART: &str = "text/vnd.uwmd.part+markdown";

/// What a member is to its package.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Role {
    /// A deal.
    Underwriting,
    /// The terms of one lease.
    LeaseAbstract,
    /// A transcription, summary or diligence note.
    SourceNote,
    /// A file kept as it was received, such as a signed lease.
    SourceEvidence,
    /// A fragment, or a deal in another encoding.
    ModelEncoding,
}

impl Role {
    const ALL: [Self; 5] = [
        Self::Underwriting,
        Self::LeaseAbstract,
        Self::SourceNote,
        Self::SourceEvidence,
        Self::ModelEncoding,
    ];

    pub(super) fn from_id(id: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|role| role.id() == id)
    }

    /// The role as a manifest writes it.
    pub fn id(self) -> &'static str {
        match self {
            Self::Underwriting => "underwriting",
            Self::LeaseAbstract => "lease_abstract",
            Self::SourceNote => "source_note",
            Self::SourceEvidence => "source_evidence",
            Self::ModelEncoding => "model_encoding",
        }
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.id())
    }
}

/// One file of a package.
#[derive(Debug, Clone, PartialEq)]
pub struct Member {
    pub(super) id: String,
    pub(super) path: String,
    pub(super) role: Role,
    pub(super) media_type: String,
    pub(super) sha256: Digest,
    pub(super) semantic_digest: Option<Digest>,
    pub(super) document_profile: Option<String>,
    pub(super) location: Location,
}

impl Member {
    /// The id that links name it by.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Its path, which is relative and stays inside the package.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// What it is to the package.
    pub fn role(&self) -> Role {
        self.role
    }

    /// Its media type, known or not.
    pub fn media_type(&self) -> &str {
        &self.media_type
    }

    /// The digest of its bytes, which is its only identity.
    pub fn sha256(&self) -> Digest {
        self.sha256
    }

    /// Whether these are its bytes, wherever they came from.
    pub fn matches(&self, bytes: &[u8]) -> bool {
        Digest::of_bytes(bytes) == self.sha256
    }

    /// The digest of what it says, if the manifest states one.
    pub fn semantic_digest(&self) -> Option<Digest> {
        self.semantic_digest
    }

    /// Its profile, known or not, if the manifest states one.
    pub fn document_profile(&self) -> Option<&str> {
        self.document_profile.as_deref()
    }

    /// Where the manifest lists it.
    pub fn location(&self) -> &Location {
        &self.location
    }
}

/// A typed link from one member to another.
#[derive(Debug, Clone, PartialEq)]
pub struct Link {
    pub(super) kind: String,
    pub(super) from: String,
    pub(super) to: String,
    pub(super) digest: Option<Digest>,
    /// It has a `digest` that is not one. The schema lets a link have any further member.
    pub(super) has_bad_digest: bool,
    pub(super) location: Location,
}

impl Link {
    /// The type, such as `abstracts` or `contributes_to`. Unknown types are kept.
    pub fn kind(&self) -> &str {
        &self.kind
    }

    /// The id of the member that it leaves.
    pub fn from(&self) -> &str {
        &self.from
    }

    /// The id of the member that it reaches.
    pub fn to(&self) -> &str {
        &self.to
    }

    /// The version of [`from`](Self::from) that [`to`](Self::to) was made with, if the link
    /// records one.
    pub fn digest(&self) -> Option<Digest> {
        self.digest
    }

    /// Where the manifest states it.
    pub fn location(&self) -> &Location {
        &self.location
    }
}
