//! `uwmd module`, and the flags that load modules for `uwmd verify` and `uwmd validate`.

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand, ValueEnum};
use serde::Serialize;
use uwmd_integrity::KeyStore;
use uwmd_parse::{Finding, Severity};
use uwmd_verify::Options;
use uwmd_verify::modules::{Module, Refusal, Registry, Resolution, SignaturePolicy};
use uwmd_verify::protocol::ProtocolError;

use super::reader::PROFILES;
use super::signing::keystore;
use crate::exit::{Exit, Failure, Outcome};
use crate::text::Plain;
use crate::{files, output, text};

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Check a module, which adds sections, calculations and rules to the standard, or try it out
    #[command(subcommand)]
    Module(Action),
}

#[derive(Subcommand)]
pub(crate) enum Action {
    /// Load manifests together and show everything that is wrong with them; exit 1 on a refusal
    Check(Check),
    /// Show what modules alone make of a deal: its class, their figures and their findings
    Run(Run),
}

impl Command {
    pub(crate) fn run(self) -> Outcome {
        match self {
            Self::Module(Action::Check(command)) => command.run(),
            Self::Module(Action::Run(command)) => command.run(),
        }
    }
}

/// Reads a manifest: as YAML if its name says so, else as JSON.
pub(super) fn read(path: &Path, bytes: Vec<u8>) -> Result<Module, Refusal> {
    let is_yaml = files::has_extension(path, &["yaml", "yml"]);
    let read = if is_yaml { Module::from_yaml } else { Module::from_json };
    read(bytes, &files::named(path))
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Policy {
    /// Do not look at signatures
    Ignore,
    /// Load an unsigned module, but none whose signature fails or whose key is unknown
    VerifyIfPresent,
    /// Load only modules that a key of --keystore has signed
    Require,
}

#[derive(Args)]
struct PolicyFlag {
    /// What to do about the signatures of modules
    #[arg(long, value_name = "POLICY", default_value = "ignore")]
    module_signatures: Policy,
}

impl PolicyFlag {
    fn registry(&self, keys: Option<KeyStore>) -> Registry {
        let policy = match self.module_signatures {
            Policy::Ignore => SignaturePolicy::Ignore,
            Policy::VerifyIfPresent => SignaturePolicy::VerifyIfPresent,
            Policy::Require => SignaturePolicy::Require,
        };
        let registry = Registry::new().signatures(policy, keys.unwrap_or_default());
        PROFILES.iter().copied().fold(registry, Registry::profile)
    }
}

/// `--keystore`, for a command that checks no other signatures than those of modules.
#[derive(Args)]
pub(crate) struct ModuleKeys {
    /// The public keys that you trust to sign modules; `uwmd trust` makes the file
    #[arg(long, value_name = "FILE")]
    keystore: Option<PathBuf>,
}

impl ModuleKeys {
    pub(crate) fn keys(&self) -> Result<Option<KeyStore>, Failure> {
        self.keystore.as_deref().map(keystore).transpose()
    }
}

/// The modules that a deal is held to.
#[derive(Args)]
pub(crate) struct ModuleFlags {
    /// Load a module from its JSON or YAML manifest; repeat it, with dependencies first
    #[arg(long, value_name = "FILE")]
    module: Vec<PathBuf>,
    /// Know a module's classes and their fallbacks, without running it
    #[arg(long, value_name = "FILE")]
    known_module: Vec<PathBuf>,
    #[command(flatten)]
    policy: PolicyFlag,
}

impl ModuleFlags {
    /// Adds the modules that the flags name to the options, trusting `keys` to sign them.
    pub(crate) fn apply(
        &self,
        keys: Option<KeyStore>,
        options: Options,
    ) -> Result<Options, Failure> {
        if self.module.is_empty() && self.known_module.is_empty() {
            return Ok(options);
        }
        Ok(options.modules(self.load(keys)?))
    }

    fn load(&self, keys: Option<KeyStore>) -> Result<Registry, Failure> {
        let mut registry = self.policy.registry(keys);
        for path in &self.module {
            read(path, files::bytes(path)?).and_then(|it| registry.load(it)).map_err(refused)?;
        }
        for path in &self.known_module {
            read(path, files::bytes(path)?).and_then(|it| registry.know(it)).map_err(refused)?;
        }
        Ok(registry)
    }
}

/// The protocol's refusal holds one error; the others go to standard error.
fn refused(refusal: Refusal) -> Failure {
    let mut errors = refusal.errors();
    let first = errors.next();
    errors.for_each(|error| output::complain(&error.to_string()));
    first.map_or_else(|| Failure::Declined(refusal.to_string()), Failure::Refused)
}

#[derive(Args)]
pub(crate) struct Check {
    /// The manifests, each after those that it depends on
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    policy: PolicyFlag,
    #[command(flatten)]
    keys: ModuleKeys,
}

#[derive(Serialize)]
struct Checked {
    ok: bool,
    modules: Vec<Loaded>,
    notes: Vec<Finding>,
}

/// What became of one manifest.
#[derive(Serialize)]
struct Loaded {
    file: String,
    ok: bool,
    id: Option<String>,
    version: Option<String>,
    /// The key whose signature was checked and holds.
    signed_by: Option<String>,
    errors: Vec<ProtocolError>,
    warnings: Vec<Finding>,
}

impl Check {
    fn run(self) -> Outcome {
        let mut registry = self.policy.registry(self.keys.keys()?);
        let (mut modules, mut shown) = (Vec::new(), String::new());
        for path in &self.files {
            let (module, refusal) = match read(path, files::bytes(path)?) {
                Ok(module) => (Some(module.clone()), registry.load(module).err()),
                Err(refusal) => (None, Some(refusal)),
            };
            let is_checked = refusal.is_none() && self.policy.module_signatures != Policy::Ignore;
            let key = module.as_ref().and_then(Module::key_id);
            let loaded = Loaded {
                file: path.to_string_lossy().into_owned(),
                ok: refusal.is_none(),
                id: module.as_ref().map(|module| module.id().to_owned()),
                version: module.as_ref().map(|module| module.version().to_owned()),
                signed_by: key.filter(|_| is_checked).map(str::to_owned),
                errors: refusal.iter().flat_map(Refusal::errors).collect(),
                warnings: module.iter().flat_map(Module::warnings).collect(),
            };
            let outcome = match (&module, key) {
                (Some(module), _) if loaded.ok => {
                    let signature = key.map_or("unsigned".to_owned(), |key| match is_checked {
                        true => format!("signed with the key `{key}`"),
                        false => "signature not checked".to_owned(),
                    });
                    format!("{} {} loads; {signature}", module.id(), module.version())
                }
                _ => "refused".to_owned(),
            };
            let findings = refusal.iter().flat_map(Refusal::findings).chain(&loaded.warnings);
            shown += &text::findings(findings, true);
            shown += &format!("{}: {}\n", Plain(&loaded.file), Plain(&outcome));
            modules.push(loaded);
        }
        let ok = modules.iter().all(|module| module.ok);
        if self.json {
            output::json(&Checked { ok, modules, notes: registry.notes().to_vec() })?;
        } else {
            output::text(&(shown + &text::findings(registry.notes().iter(), true)))?;
        }
        Ok(Exit::failed_if(!ok))
    }
}

#[derive(Args)]
pub(crate) struct Run {
    /// The deal
    file: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    modules: ModuleFlags,
    #[command(flatten)]
    keys: ModuleKeys,
}

impl Run {
    fn run(self) -> Outcome {
        self.report().map_err(|failure| failure.in_words_unless(self.json))
    }

    fn report(&self) -> Outcome {
        let deal = files::deal(&self.file)?;
        let run = self.modules.load(self.keys.keys()?)?.run(&deal);
        if self.json {
            output::json(&run)?;
        } else {
            let class =
                run.class().map_or("not stated, or no lawful name".into(), Resolution::to_string);
            let lines = [format!("Asset class: {class}")].into_iter();
            let lines = lines.chain(run.calculations().map(ToString::to_string));
            let idle =
                run.not_applied().map(|code| format!("{code}: not applied, for want of inputs"));
            let lines = lines.chain(idle);
            let lines: String = lines.map(|line| format!("{}\n", Plain(&line))).collect();
            let findings: Vec<_> = run.issues().chain(run.doubts()).collect();
            output::text(&(text::findings(findings.into_iter(), true) + &lines))?;
        }
        Ok(Exit::failed_if(run.issues().any(|issue| issue.severity() == Severity::Error)))
    }
}
