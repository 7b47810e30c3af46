//! Why a token does not allow a write (Starter guide XIV.3).

use std::fmt;

use uwmd_parse::{Code, Rule};

pub(super) const REFUSED: Rule = Rule::error("POL-03", "Starter guide XIV.3")
    .checks(
        "Where writes need a capability token, the writer has a current one, signed by a trusted \
         coordinator, for this deal, section, stage and kind of edit.",
    )
    .why("It keeps an agent that was given one job from changing anything else in the deal.")
    .mend("Ask the coordinator for a token that covers the write.");

/// The rule that a token fails, in the order in which they are tried.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// There is no token.
    Missing,
    /// It is not a signed JWT with the right claims.
    Malformed,
    /// The key store lacks its key.
    UnknownKid,
    /// Its key did not sign it.
    BadSignature,
    /// Its time has not come.
    NotYetValid,
    /// Its time is over.
    Expired,
    /// It is not meant for editing deals.
    WrongAudience,
    /// It is for another deal.
    WrongDeal,
    /// It is for other sections.
    WrongSection,
    /// It is for other stages, or the deal declares none.
    WrongStage,
    /// It is for other kinds of edit.
    WrongOp,
    /// It is for another writer.
    SubMismatch,
}

impl Reason {
    /// The guide's spelling, such as `wrong_section`.
    pub fn id(self) -> &'static str {
        match self {
            Self::Missing => "missing",
            Self::Malformed => "malformed",
            Self::UnknownKid => "unknown_kid",
            Self::BadSignature => "bad_signature",
            Self::NotYetValid => "not_yet_valid",
            Self::Expired => "expired",
            Self::WrongAudience => "wrong_audience",
            Self::WrongDeal => "wrong_deal",
            Self::WrongSection => "wrong_section",
            Self::WrongStage => "wrong_stage",
            Self::WrongOp => "wrong_op",
            Self::SubMismatch => "sub_mismatch",
        }
    }

    pub(super) fn because(self, cause: impl Into<String>) -> Refusal {
        Refusal { reason: self, cause: cause.into() }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.id())
    }
}

/// A write that is not allowed, or a token that cannot be made.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{cause} ({reason})")]
pub struct Refusal {
    reason: Reason,
    cause: String,
}

impl Refusal {
    /// `POL-03`.
    pub fn code(&self) -> Code {
        Code::new(REFUSED.code())
    }

    /// The rule that failed.
    pub fn reason(&self) -> Reason {
        self.reason
    }
}
