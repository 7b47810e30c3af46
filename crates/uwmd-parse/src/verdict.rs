//! The three outcomes of a check.

use std::fmt;

use serde::Serialize;

/// The outcome of a check. "Could not check" is neither a pass nor a failure, so a verdict never
/// turns into a `bool`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[must_use]
pub enum Verdict {
    /// Checked, and it holds.
    Verified,
    /// Nothing is known to be wrong, but a claim could not be checked.
    Unverifiable,
    /// Checked, and it does not hold.
    Failed,
}

impl Verdict {
    /// The verdict on both: a failure wins, then what could not be checked.
    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Failed, _) | (_, Self::Failed) => Self::Failed,
            (Self::Unverifiable, _) | (_, Self::Unverifiable) => Self::Unverifiable,
            (Self::Verified, Self::Verified) => Self::Verified,
        }
    }
}

/// The verdict on all, by [`Verdict::and`]; `Verified` when there are none.
impl FromIterator<Verdict> for Verdict {
    fn from_iter<I: IntoIterator<Item = Self>>(verdicts: I) -> Self {
        verdicts.into_iter().fold(Self::Verified, Self::and)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Verified => "verified",
            Self::Unverifiable => "unverifiable",
            Self::Failed => "failed",
        })
    }
}
