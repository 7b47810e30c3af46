//! `uwmd token`: capability tokens.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::TypedValueParser;
use clap::{Args, Subcommand};
use serde_json::json;
use uwmd_integrity::capability::{self, Grant, Operation, Write};

use super::keys::{self, Signer};
use crate::commands::args::{When, one_of};
use crate::commands::record::{deal, deal_for};
use crate::commands::tell::say;
use crate::exit::{Exit, Failure, Outcome};
use crate::{files, output};

#[derive(Subcommand)]
pub(crate) enum Token {
    /// Print a token that allows one writer certain edits of one deal, for a while
    Issue(Issue),
    /// Say whether a token allows an edit, and exit 0 or 1
    Check(Check),
}

impl Token {
    pub(super) fn run(self) -> Outcome {
        match self {
            Self::Issue(command) => command.run(),
            Self::Check(command) => command.run(),
        }
    }
}

#[derive(Args)]
pub(crate) struct Issue {
    /// The deal
    file: PathBuf,
    #[command(flatten)]
    signer: Signer,
    /// The writer, as its blocks' provenance will name it, such as agent/rent-roll
    #[arg(long)]
    source: String,
    /// Allow only this section, or _frontmatter; may be repeated
    #[arg(long, value_name = "ID")]
    section: Vec<String>,
    /// Allow edits only at this deal stage; may be repeated
    #[arg(long)]
    stage: Vec<String>,
    /// Allow only this kind of edit; may be repeated
    #[arg(long, value_parser = operation())]
    op: Vec<Operation>,
    /// How long the token lasts
    #[arg(long, default_value_t = 60)]
    minutes: u32,
    /// Who issues it, for the record
    #[arg(long, value_name = "NAME")]
    issuer: Option<String>,
    #[command(flatten)]
    when: When,
}

impl Issue {
    fn run(self) -> Outcome {
        let (key, now, deal) = (self.signer.load()?, self.when.resolve()?, deal(&self.file)?);
        let deal_id = deal.frontmatter().str_at("deal_id").ok_or_else(|| {
            Failure::Declined("the deal states no `deal_id` to bind the token to".to_owned())
        })?;
        let mut id = [0; 16];
        keys::randomize(&mut id)?;
        let id = format!("{:032x}", u128::from_be_bytes(id));
        let lasts = Duration::from_secs(u64::from(self.minutes) * 60);
        let grant = Grant::new(&id, &self.source, deal_id, &now, lasts);
        let mut grant = grant.map_err(|refusal| Failure::Trouble(refusal.to_string()))?;
        grant = self.issuer.into_iter().fold(grant, Grant::issuer);
        if !self.section.is_empty() {
            grant = grant.sections(self.section);
        }
        if !self.stage.is_empty() {
            grant = grant.stages(self.stage);
        }
        if !self.op.is_empty() {
            grant = grant.operations(self.op);
        }
        say([grant.issue(&key)])
    }
}

#[derive(Args)]
pub(crate) struct Check {
    /// The deal
    file: PathBuf,
    /// The file that holds the token; without one, the edit is refused
    #[arg(long, value_name = "FILE")]
    token: Option<PathBuf>,
    /// The coordinators' public keys
    #[arg(long, value_name = "FILE")]
    keystore: PathBuf,
    /// The writer, such as agent/rent-roll
    #[arg(long)]
    source: String,
    /// The kind of edit
    #[arg(long, default_value = "section_supersede", value_parser = operation())]
    op: Operation,
    /// The section to be written, where the edit is of one
    #[arg(long, value_name = "ID")]
    section: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    when: When,
}

impl Check {
    fn run(self) -> Outcome {
        let section = self.section.as_deref().or(self.op.fixed_section());
        let section =
            section.ok_or_else(|| Failure::Trouble(format!("{} needs --section", self.op.id())))?;
        let (keys, now) = (keys::keystore(&self.keystore)?, self.when.resolve()?);
        let deal = deal_for(&self.file, self.json)?;
        let token = self.token.as_deref().map(files::bytes).transpose()?;
        let token = token.as_deref().map(String::from_utf8_lossy);
        let write = Write::new(&self.source, self.op, section);
        let outcome =
            capability::authorize(token.as_deref().map(str::trim), &deal, write, &keys, &now);
        if self.json {
            output::json(&match &outcome {
                Ok(grant) => json!({ "ok": true, "claims": grant, "note": grant.note(None) }),
                Err(refusal) => json!({ "ok": false, "error": {
                    "code": refusal.code(),
                    "reason": refusal.reason().id(),
                    "message": refusal.to_string(),
                } }),
            })?;
            return Ok(Exit::failed_if(outcome.is_err()));
        }
        let grant = outcome
            .map_err(|refusal| Failure::Declined(format!("{}: {refusal}", refusal.code())))?;
        say([format!(
            "The token allows it. Note `{}` in the block's provenance.",
            grant.note(None)
        )])
    }
}

fn operation() -> impl TypedValueParser<Value = Operation> {
    one_of(Operation::ALL.iter().map(|operation| operation.id()), Operation::from_id)
}
