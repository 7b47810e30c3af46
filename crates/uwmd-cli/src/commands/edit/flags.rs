//! Who writes, and under which rules.

use std::env;
use std::path::PathBuf;

use clap::Args;
use clap::builder::TypedValueParser;
use uwmd_edit::{Confidence, Editor};
use uwmd_integrity::Digest;

use crate::commands::args::{When, content_hash, one_of};
use crate::commands::criteria::policies;
use crate::commands::signing::keystore;
use crate::exit::{Failure, Outcome};
use crate::files;

/// What every write takes.
#[derive(Args)]
pub(crate) struct Terms {
    /// Who asks for the write [default: your login name]
    #[arg(long, value_name = "NAME")]
    actor: Option<String>,
    /// Give each block that is written a content hash
    #[arg(long)]
    integrity: bool,
    /// Bring the deal's list of gaps up to date afterwards
    #[arg(long)]
    maintain_gaps: bool,
    /// A JSON list of edit policies to use in place of the standard's
    #[arg(long, value_name = "FILE")]
    policies: Option<PathBuf>,
    /// Require a capability token that is signed by one of these keys
    #[arg(long, value_name = "FILE")]
    keystore: Option<PathBuf>,
    /// The file that holds the capability token
    #[arg(long, value_name = "FILE", requires = "keystore")]
    token: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) when: When,
}

impl Terms {
    /// Has `work` use the editor that writes as `source`.
    pub(crate) fn with(&self, source: &str, work: impl FnOnce(Editor<'_>) -> Outcome) -> Outcome {
        let actor = actor(self.actor.as_deref());
        let keys = self.keystore.as_deref().map(keystore).transpose()?;
        let token = self.token.as_deref().map(files::bytes).transpose()?;
        let token = token.as_deref().map(String::from_utf8_lossy);
        let mut editor = Editor::new(source, &actor, &self.when.resolve()?);
        if let Some(path) = &self.policies {
            editor = editor.policies(policies(path).map_err(usage)?);
        }
        if let Some(keys) = &keys {
            editor = editor.require_token(keys, token.as_deref().map(str::trim));
        }
        if self.integrity {
            editor = editor.hash();
        }
        if self.maintain_gaps {
            editor = editor.maintain_gaps();
        }
        work(editor)
    }
}

/// A side file that cannot be read is a slip in usage, not a refused edit.
pub(super) fn usage(failure: Failure) -> Failure {
    Failure::Trouble(failure.into_parts().0)
}

/// The actor that was named, else the user who is logged in.
pub(super) fn actor(named: Option<&str>) -> String {
    let login = || ["USER", "USERNAME"].into_iter().find_map(|name| env::var(name).ok());
    let login = || login().filter(|name| !name.is_empty());
    named.map(str::to_owned).or_else(login).unwrap_or_else(|| "user".to_owned())
}

/// The writer of `edit` and `set`.
#[derive(Args)]
pub(super) struct Writer {
    /// The writer: manual, or agent/, document/, system/ or institution/ and an id
    #[arg(long, default_value = "manual")]
    source: String,
    /// How far the block can be trusted [default: medium for new content]
    #[arg(long, value_name = "LEVEL", value_parser = confidence())]
    confidence: Option<Confidence>,
    /// The agent's id [default: the one in its source]
    #[arg(long, value_name = "ID")]
    agent_id: Option<String>,
    /// The agent's version
    #[arg(long, value_name = "VERSION")]
    agent_version: Option<String>,
    /// The content hash of the block as you read it; `uwmd hash` shows it
    #[arg(long, value_name = "HEX", value_parser = content_hash)]
    parent_hash: Option<Digest>,
    #[command(flatten)]
    terms: Terms,
}

impl Writer {
    pub(super) fn with(&self, work: impl FnOnce(Editor<'_>) -> Outcome) -> Outcome {
        self.terms.with(&self.source, |editor| {
            let editor = self.confidence.into_iter().fold(editor, Editor::confidence);
            let editor = self.agent_id.iter().fold(editor, |editor, id| editor.agent_id(id));
            let editor =
                self.agent_version.iter().fold(editor, |e, version| e.agent_version(version));
            work(self.parent_hash.into_iter().fold(editor, Editor::parent_hash))
        })
    }
}

fn confidence() -> impl TypedValueParser<Value = Confidence> {
    one_of(Confidence::IDS, Confidence::from_id)
}
