//! The public suites of Format 1.1, run through `uwmd migrate`.
//!
//! That corpus has scenarios but no case files. Each row of [`suites::SUITES`] says where a suite's
//! scenarios are and what to run for one; this module makes cases of the answers, and sets out
//! each case's migrated inputs in a scratch folder just before it runs.

mod composition;
mod lite;
mod market;
mod modules;
pub(super) mod outline;
mod receipts;
mod suites;

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::case::Case;
use super::judge::{Failure, Fault};
use crate::error::{self, Result};
use crate::implementation::Implementation;

struct Suite {
    /// The name that `--tier` knows it by.
    name: &'static str,
    /// Below the corpus's `conformance/`.
    folder: &'static str,
    /// The ending of each scenario's file; `None` if each has a folder.
    ending: Option<&'static str>,
    runs: fn(&Scenario) -> Result<Vec<Run>>,
}

struct Scenario {
    name: String,
    /// Its own folder, or its suite's.
    folder: PathBuf,
}

impl Scenario {
    fn has(&self, file: &str) -> bool {
        self.folder.join(file).exists()
    }

    fn text(&self, file: &str) -> Result<String> {
        error::read(&self.folder.join(file))
    }

    fn json(&self, file: &str) -> Result<Value> {
        error::read_json(&self.folder.join(file))
    }
}

/// One command of a scenario, and what it must answer.
#[derive(Debug, Default)]
pub(crate) struct Run {
    /// Tells the runs of one scenario apart.
    label: String,
    line: Vec<String>,
    capabilities: Vec<&'static str>,
    expect: Value,
    /// Old files to migrate: each one's new name, and its text.
    deals: Vec<(String, String)>,
    files: Vec<(String, String)>,
    /// What a person would supply after migrating the first deal: each path, and its value.
    supplied: Vec<(&'static str, &'static str)>,
    /// Commands to run after that.
    steps: Vec<Step>,
    /// Why it has no command.
    pub(super) excuse: Option<&'static str>,
}

/// A command that prepares a run. Its JSON output may supply what cannot be known beforehand, such
/// as a migrated deal's digest.
#[derive(Debug)]
struct Step {
    line: String,
    /// A JSON file of the run, and a pointer to the part of it that the output's replaces.
    copies: Vec<(&'static str, &'static str)>,
}

impl Run {
    /// `line` is the command and its arguments, none with a space.
    fn new(label: &str, line: &str) -> Self {
        let line = line.split_whitespace().map(str::to_owned).collect();
        Self { label: label.to_owned(), line, ..Self::default() }
    }

    /// For a scenario that no command can express: `why` names the test that covers it.
    fn without_command(why: &'static str) -> Self {
        let expect = json!({ "kind": "exit-only" });
        Self { excuse: Some(why), expect, ..Self::new("", "none") }
    }

    fn migrating(mut self, name: &str, old: String) -> Self {
        self.deals.push((name.to_owned(), old));
        self
    }

    fn with(mut self, name: &str, text: impl ToString) -> Self {
        self.files.push((name.to_owned(), text.to_string()));
        self
    }

    fn supplying(mut self, path: &'static str, value: &'static str) -> Self {
        self.supplied.push((path, value));
        self
    }

    fn after(mut self, line: &str, copies: &[(&'static str, &'static str)]) -> Self {
        self.steps.push(Step { line: line.to_owned(), copies: copies.to_vec() });
        self
    }

    fn needing(mut self, capability: &'static str) -> Self {
        self.capabilities.push(capability);
        self
    }

    /// `expect` is that member of a case, less its `file`.
    fn expecting(mut self, mut expect: Value, baseline: impl ToString) -> Self {
        expect["file"] = "expected".into();
        self.expect = expect;
        self.with("expected", baseline)
    }

    /// Fills the case's folder, and gives its arguments. An argument that is a hash of an old
    /// block becomes that block's new hash.
    pub(super) fn set_out(
        &self,
        case: &Case,
        implementation: &Implementation,
    ) -> std::result::Result<Vec<String>, Failure> {
        let folder = case.folder();
        error::make_folder(&folder)?;
        let run = |command: &str, args: &[&str]| {
            let args: Vec<_> = args.iter().map(|&arg| arg.to_owned()).collect();
            match implementation.run(&folder, command, &args)? {
                Some(response) if response.exit_code == Some(0) => Ok(response.stdout),
                Some(response) => Err(Failure::new(Fault::WrongAnswer, response.stderr.trim())),
                None => Err(Failure::new(Fault::TimedOut, format!("`{command}` did not end"))),
            }
        };
        for (name, text) in &self.files {
            let path = folder.join(name);
            let parent = path.parent().unwrap_or(&folder);
            error::make_folder(parent)?;
            error::write(&path, text)?;
        }
        let mut args = case.args.clone();
        for (name, old) in &self.deals {
            error::write(&folder.join("old.md"), old)?;
            run("migrate", &["old.md", "--output", name])?;
            let new = error::read(&folder.join(name))?;
            for (old, new) in outline::hashes(old).into_iter().zip(outline::hashes(&new)) {
                args.iter_mut().filter(|arg| **arg == old).for_each(|arg| arg.clone_from(&new));
            }
        }
        for (name, _) in self.deals.iter().take(1) {
            for (path, value) in &self.supplied {
                run("set", &[name, path, value])?;
            }
        }
        for Step { line, copies } in &self.steps {
            let words: Vec<_> = line.split_whitespace().collect();
            let output: Value =
                serde_json::from_slice(&run(words[0], &words[1..])?).unwrap_or_default();
            for (file, pointer) in copies {
                let mut json: Value = error::read_json(&folder.join(file))?;
                let lacking =
                    || Failure::new(Fault::WrongAnswer, format!("`{line}` gave no {pointer}"));
                let found = output.pointer(pointer).filter(|value| !value.is_null());
                let (place, value) = json.pointer_mut(pointer).zip(found).ok_or_else(lacking)?;
                place.clone_from(value);
                error::write(&folder.join(file), &json.to_string())?;
            }
        }
        Ok(args)
    }
}

/// The cases of the corpus at `root`, whose folders will be below `scratch`.
pub(super) fn cases(root: &Path, scratch: &Path) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for suite in suites::SUITES {
        let home = root.join("conformance").join(suite.folder);
        for path in error::list(&home)? {
            let file = path.file_name().unwrap_or_default().to_string_lossy();
            let (name, folder) = match suite.ending {
                Some(ending) => (file.strip_suffix(ending), home.clone()),
                None => (path.is_dir().then_some(&*file), path.clone()),
            };
            let Some(name) = name else { continue };
            for run in (suite.runs)(&Scenario { name: name.to_owned(), folder })? {
                let id = ["1.1", suite.name, name, &run.label].join("__");
                let id = id.trim_end_matches('_');
                let case = json!({
                    "id": id,
                    "target": "migration",
                    "format_version": "1.1",
                    "requires_capabilities": run.capabilities,
                    "command": run.line.first(),
                    "args": run.line.get(1..),
                    "fixture_dir": id,
                    "expect": run.expect,
                });
                cases.push(Case::migrated(case, scratch, suite.name, run)?);
            }
        }
    }
    Ok(cases)
}
