//! Cases in the standard's format (Protocol II.6a.4), and where they are found.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Value, json};

use super::old::Run;
use super::project::Projection;
use crate::error::{self, Error, Result};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Case {
    pub(crate) id: String,
    pub(crate) target: String,
    #[serde(default)]
    pub(crate) format_version: Option<String>,
    #[serde(default)]
    pub(crate) requires_capabilities: Vec<String>,
    pub(crate) command: String,
    pub(crate) args: Vec<String>,
    fixture_dir: String,
    pub(crate) expect: Expect,
    #[serde(skip)]
    pub(crate) suite: String,
    /// The name of the folder of a case of ours; `None` for a public case.
    #[serde(skip)]
    pub(crate) scenario: Option<String>,
    /// Why its `expect` cannot be used. Such a case fails, and the others still run.
    #[serde(skip)]
    pub(crate) defect: Option<String>,
    /// For a scenario of Format 1.1, how its inputs are made.
    #[serde(skip)]
    pub(crate) old: Option<Run>,
    #[serde(skip)]
    root: PathBuf,
}

/// A member that is not known here is refused: ignoring it would weaken the case in silence.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Expect {
    pub(crate) kind: Kind,
    file: Option<String>,
    pub(crate) baseline_pointer: Option<String>,
    pub(crate) baseline_field: Option<String>,
    pub(crate) field: Option<String>,
    pub(crate) fields: Option<Vec<String>>,
    #[serde(default)]
    pub(crate) ignore: Vec<String>,
    pub(crate) project: Option<Projection>,
    exit_code: Option<i32>,
    #[serde(default)]
    pub(crate) receipt_engine_sensitive: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Kind {
    JsonSubset,
    ExitOnly,
    Text,
    JsonFieldText,
    Phrases,
    VerdictCodes,
    StatementStates,
}

impl Case {
    fn read(file: &Path, root: &Path) -> Result<Self> {
        let mut json: Value = error::read_json(file)?;
        let defect = Expect::deserialize(&json["expect"]).err().map(|cause| cause.to_string());
        if let Some(expect) = json.get_mut("expect").filter(|_| defect.is_some()) {
            *expect = json!({ "kind": "exit-only" });
        }
        let case =
            Self::deserialize(json).map_err(|cause| Error::Json { path: file.into(), cause })?;
        Ok(Self { defect, root: root.into(), ..case })
    }

    /// A case whose folder below `scratch` is filled by `run`.
    pub(crate) fn migrated(json: Value, scratch: &Path, suite: &str, run: Run) -> Result<Self> {
        let case =
            Self::deserialize(json).map_err(|cause| Error::Json { path: suite.into(), cause })?;
        Ok(Self { suite: suite.to_owned(), old: Some(run), root: scratch.into(), ..case })
    }

    pub(crate) fn is_ours(&self) -> bool {
        self.scenario.is_some()
    }

    pub(crate) fn folder(&self) -> PathBuf {
        self.root.join(&self.fixture_dir)
    }

    pub(crate) fn baseline_path(&self) -> Result<PathBuf> {
        match &self.expect.file {
            Some(file) if file.contains('/') => Ok(self.root.join(file)),
            Some(file) => Ok(self.folder().join(file)),
            None => Err(Error::Other("the case names no baseline in `expect.file`".to_owned())),
        }
    }

    /// `None` for a case restated from a scenario that says nothing of the exit code.
    pub(crate) fn exit_code(&self) -> Option<i32> {
        let is_restated = self.id.starts_with("local__") || self.old.is_some();
        self.expect.exit_code.or((!is_restated).then_some(0))
    }

    /// The suite of a public case is the folder that holds its inputs.
    fn public_suite(&self) -> &str {
        let below = |prefix| self.fixture_dir.strip_prefix(prefix);
        let suite = below("conformance/runner/derived/")
            .or_else(|| below("conformance/starter/"))
            .or_else(|| below("conformance/"))
            .and_then(|path| path.split('/').next())
            .or_else(|| self.id.split("__").nth(1));
        match suite {
            Some("tier-1-reader") => "documents",
            Some("tier-2-editor") => "editor",
            Some("tier-3-calc-host") => "calc",
            Some("tier-4-agent-host") => "agent",
            other => other.unwrap_or(&self.target),
        }
    }
}

/// Every `conformance/<suite>/<scenario>/case.json` below `root`.
pub(crate) fn ours(root: &Path) -> Result<Vec<Case>> {
    let folders = |folder: &Path| -> Result<Vec<PathBuf>> {
        Ok(error::list(folder)?.into_iter().filter(|path| path.is_dir()).collect())
    };
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let mut cases = Vec::new();
    for suite in folders(&root.join("conformance"))? {
        for scenario in folders(&suite)? {
            let file = scenario.join("case.json");
            // A folder with neither a case nor a baseline holds shared inputs, such as keys.
            if file.exists() || scenario.join("expected.json").exists() {
                let (suite, scenario) = (name(&suite), Some(name(&scenario)));
                cases.push(Case { suite, scenario, ..Case::read(&file, root)? });
            }
        }
    }
    Ok(cases)
}

/// Every case of a corpus in the standard's layout.
pub(crate) fn public(root: &Path) -> Result<Vec<Case>> {
    error::list(&root.join("conformance/runner/cases"))?
        .iter()
        .filter(|file| file.extension().is_some_and(|extension| extension == "json"))
        .map(|file| {
            let case = Case::read(file, root)?;
            Ok(Case { suite: case.public_suite().to_owned(), ..case })
        })
        .collect()
}
