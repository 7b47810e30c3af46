//! Carrying older deals over to Format 3.0.

use std::collections::HashMap;
use std::fs;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use serde_json::{Value, json};
use uwmd_edit::migrate::{MigrateError, Migrated, Migration, Need, Note};
use uwmd_parse::Finding;

use super::tell::{decline, say};
use crate::disk::{self, Readers};
use crate::exit::{Exit, Failure, Outcome};
use crate::text::Plain;
use crate::{files, output};

const FULL: &str = ".uwx.md";
const LITE: &str = ".uw.md";

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Carry a deal of Format 1.0, 1.1 or 2.x over to 3.0
    ///
    /// Lists what it changed, and what only a person can supply. With neither --output nor --write
    /// it saves nothing, and prints the new deal if standard output is a pipe or a file.
    Migrate(Migrate),
}

impl Command {
    pub(crate) fn run(self) -> Outcome {
        let Self::Migrate(command) = self;
        command.run()
    }
}

#[derive(Args)]
pub(crate) struct Migrate {
    /// The old deal, part or Lite summary
    file: PathBuf,
    /// Save the result as this file
    #[arg(long, short, value_name = "FILE", conflicts_with = "write")]
    output: Option<PathBuf>,
    /// Save the result in place; a full deal named .uw.md is saved beside it as .uwx.md
    #[arg(long)]
    write: bool,
    /// Take off block signatures, which cannot hold in Format 3.0, and record that in the notes
    #[arg(long)]
    strip_signatures: bool,
    /// Print the new text, the changes and the needs as JSON
    #[arg(long)]
    json: bool,
}

impl Migrate {
    fn run(self) -> Outcome {
        let old = files::bytes(&self.file)?;
        let migration = match self.strip_signatures {
            true => Migration::new().strip_signatures(),
            false => Migration::new(),
        };
        let new = match migration.apply(&old) {
            Ok(new) => new,
            Err(error) => return self.refuse(&error),
        };
        let target = self.output.clone().or_else(|| fitting(&self.file, &new));
        let target = target.as_deref().unwrap_or(&self.file);
        let is_saved = self.save(target, &old, &new)?;
        if self.json {
            let need = |need: &Need| {
                let mut row = note(need.note());
                row["path"] = json!(need.path());
                row["command"] = json!(set_line(target, need));
                row
            };
            output::json(&json!({
                "ok": true,
                "content": new.text(),
                "file": target.to_string_lossy(),
                "saved": is_saved,
                "changes": Vec::from_iter(new.changes().iter().map(note)),
                "needs": Vec::from_iter(new.needs().iter().map(need)),
            }))?;
            return Ok(Exit::Success);
        }
        let account = self.account(target, &new, is_saved);
        if self.write || self.output.is_some() || io::stdout().is_terminal() {
            return say(account);
        }
        output::exact(new.text())?;
        account.iter().for_each(|line| output::aside(&format!("{}\n", Plain(line))));
        Ok(Exit::Success)
    }

    /// Whether anything was written.
    fn save(&self, target: &Path, old: &[u8], new: &Migrated) -> Result<bool, Failure> {
        if let Some(name) = fitting(target, new) {
            let name = name.display();
            return Err(Failure::Trouble(format!("no reader would take that name; use {name}")));
        }
        if self.output.is_some() {
            disk::write(target, new.text())?;
        } else if self.write && target != self.file {
            // The copy must be no easier to read than the deal, even for a moment.
            disk::create(target, new.text(), Readers::Owner)?;
            fs::metadata(&self.file)
                .and_then(|old| fs::set_permissions(target, old.permissions()))
                .map_err(|error| Failure::io("set the permissions of", target, &error))?;
        } else if self.write && !new.changes().is_empty() {
            disk::update(target, &String::from_utf8_lossy(old), new.text())?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn account(&self, target: &Path, new: &Migrated, is_saved: bool) -> Vec<String> {
        let mut lines = match new.changes() {
            [] => vec![format!("{} is in Format 3.0 already.", self.file.display())],
            changes => ["Changed:".to_owned()].into_iter().chain(grouped(changes)).collect(),
        };
        if !new.needs().is_empty() {
            lines.extend([String::new(), "Only a person can supply:".to_owned()]);
        }
        for need in new.needs() {
            lines.push(format!("  {}", need.note()));
            lines.extend(set_line(target, need).map(|line| format!("    {line}")));
        }
        let name = target.display();
        let last = match is_saved {
            true if self.write && target != self.file => {
                format!("Wrote {name}, as a full deal's name now ends; the old file is as it was.")
            }
            true => format!("Wrote {name}."),
            false if new.changes().is_empty() && target == self.file => return lines,
            false => format!("No file was changed; --write saves the result as {name}."),
        };
        lines.extend([String::new(), last]);
        lines
    }

    fn refuse(&self, error: &MigrateError) -> Outcome {
        let (reason, findings, notes, advice): (_, &[Finding], &[Note], _) = match error {
            MigrateError::Unreadable(error) => {
                ("unreadable", std::slice::from_ref(error.finding()), &[], "")
            }
            MigrateError::Broken(findings) => {
                ("broken", findings, &[], "; ask the sender for the file as it was stamped")
            }
            MigrateError::Signed(notes) => {
                ("signed", &[], notes, "; --strip-signatures takes them off, to be signed again")
            }
            _ => ("lossy", &[], &[], ""),
        };
        if self.json {
            let issue = |finding: &Finding| {
                let line = finding.location().map(|place| place.line());
                json!({ "code": finding.code().as_str(), "line": line, "message": finding.message() })
            };
            output::json(&json!({
                "ok": false,
                "reason": reason,
                "message": error.to_string(),
                "issues": Vec::from_iter(findings.iter().map(issue)),
                "blocks": Vec::from_iter(notes.iter().map(note)),
            }))?;
            return Ok(Exit::Failed);
        }
        let reason = format!("{} was not migrated: {error}{advice}", self.file.display());
        // What is piped is the new deal or nothing.
        if !self.write && self.output.is_none() && !io::stdout().is_terminal() {
            let listed = findings.iter().map(Finding::to_string);
            listed
                .chain(notes.iter().map(Note::to_string))
                .for_each(|line| output::complain(&line));
            return Err(Failure::Declined(reason));
        }
        say(notes.iter().map(Note::to_string))?;
        Err(decline(findings, &reason))
    }
}

/// The name that the result must have, if `path` has the other form's extension.
fn fitting(path: &Path, new: &Migrated) -> Option<PathBuf> {
    let (wrong, right) = if new.is_lite() { (FULL, LITE) } else { (LITE, FULL) };
    let name = path.file_name()?.to_str()?;
    let stem = name.to_ascii_lowercase().strip_suffix(wrong)?.len();
    Some(path.with_file_name(format!("{}{right}", &name[..stem])))
}

fn note(note: &Note) -> Value {
    json!({ "line": note.line(), "place": note.place(), "message": note.message() })
}

/// One line for each kind of change, in the order that they first occur.
fn grouped(changes: &[Note]) -> impl Iterator<Item = String> {
    let mut counts = HashMap::<_, usize>::new();
    changes.iter().for_each(|change| *counts.entry(change.message()).or_default() += 1);
    changes.iter().filter_map(move |change| {
        Some(match counts.remove(change.message())? {
            1 => format!("  {}: {}", change.place(), change.message()),
            count => format!("  in {count} places: {}", change.message()),
        })
    })
}

fn set_line(file: &Path, need: &Need) -> Option<String> {
    let (file, path) = (quoted(&file.to_string_lossy()), quoted(need.path()?));
    let variant = need.variant().map(|variant| format!(" --variant {}", quoted(variant)));
    // The standard policies let only a system change what a system or an institution wrote.
    let is_guarded =
        |source: &str| source.starts_with("system/") || source.starts_with("institution/");
    let source =
        if need.source().is_some_and(is_guarded) { " --source system/migrate" } else { "" };
    Some(format!("uwmd set {file} {path} VALUE{}{source}", variant.unwrap_or_default()))
}

/// A word that a shell takes as it is: the line is meant to be pasted, and the deal wrote part of it.
fn quoted(word: &str) -> String {
    match word.chars().all(|c| c.is_ascii_alphanumeric() || "._-/".contains(c)) {
        true => word.to_owned(),
        false => format!("'{}'", word.replace('\'', r"'\''")),
    }
}
