//! How a command ends.

use std::io;
use std::path::Path;
use std::process::ExitCode;

use serde::Serialize;
use uwmd_parse::{ParseError, Verdict};
use uwmd_verify::protocol::ProtocolError;

use crate::output;

/// What every command returns.
pub(crate) type Outcome = Result<Exit, Failure>;

/// The exit codes, ordered so that the one for several files is the greatest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Exit {
    Success,
    Unverifiable,
    Failed,
    /// Wrong usage, or a file that could not be opened or written.
    Trouble,
}

impl Exit {
    pub(crate) fn of(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Verified => Self::Success,
            Verdict::Unverifiable => Self::Unverifiable,
            Verdict::Failed => Self::Failed,
        }
    }

    pub(crate) fn failed_if(failed: bool) -> Self {
        if failed { Self::Failed } else { Self::Success }
    }

    /// For the protocol's `verify-*` commands only a failure is not a success (Protocol II.6a.2).
    pub(crate) fn of_protocol(verdict: impl Into<Option<Verdict>>) -> Self {
        Self::failed_if(verdict.into() == Some(Verdict::Failed))
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(match exit {
            Exit::Success => 0,
            Exit::Failed => 1,
            Exit::Trouble => 2,
            Exit::Unverifiable => 3,
        })
    }
}

/// Why a command has no result.
#[derive(Debug, Clone)]
pub(crate) enum Failure {
    /// A refusal that the protocol describes: `{ "error": … }` on standard output, and exit 1.
    Refused(ProtocolError),
    /// A command for people declined its input: the reason on standard error, and exit 1.
    Declined(String),
    /// Wrong usage or I/O: the reason on standard error, and exit 2.
    Trouble(String),
    /// A failure whose words the protocol fixes, and a cause to say before it on standard error.
    Caused { cause: String, failure: Box<Failure> },
}

impl Failure {
    /// `action` completes "cannot …", such as "read".
    pub(crate) fn io(action: &str, path: &Path, error: &io::Error) -> Self {
        Self::Trouble(format!("cannot {action} {}: {error}", path.display()))
    }

    pub(crate) fn because(self, cause: String) -> Self {
        Self::Caused { cause, failure: self.into() }
    }

    /// With no JSON on standard output, for a command whose output is for people or is a file.
    pub(crate) fn in_words(self) -> Self {
        match self {
            Self::Refused(error) => Self::Declined(error.to_string()),
            Self::Caused { cause, failure } => failure.in_words().because(cause),
            other => other,
        }
    }

    /// As [`in_words`](Self::in_words), unless JSON was asked for.
    pub(crate) fn in_words_unless(self, json: bool) -> Self {
        if json { self } else { self.in_words() }
    }

    /// Tells the user, and gives the exit code.
    pub(crate) fn report(self) -> Exit {
        #[derive(Serialize)]
        struct Refusal<'a> {
            error: &'a ProtocolError,
        }
        if let Self::Caused { cause, failure } = self {
            output::complain(&cause);
            return failure.report();
        }
        let printed = match &self {
            Self::Refused(error) => output::json(&Refusal { error }),
            _ => Ok(()),
        };
        let (reason, exit) = printed.err().unwrap_or(self).into_parts();
        output::complain(&reason);
        exit
    }

    /// The reason in words, and the exit code.
    pub(crate) fn into_parts(self) -> (String, Exit) {
        match self {
            Self::Refused(error) => (error.to_string(), Exit::Failed),
            Self::Declined(reason) => (reason, Exit::Failed),
            Self::Trouble(reason) => (reason, Exit::Trouble),
            Self::Caused { failure, .. } => failure.into_parts(),
        }
    }
}

impl From<ProtocolError> for Failure {
    fn from(error: ProtocolError) -> Self {
        Self::Refused(error)
    }
}

impl From<ParseError> for Failure {
    fn from(error: ParseError) -> Self {
        Self::Refused(error.into())
    }
}
