//! What a validation goes by: the time, the lender's limits and the edit policies.

use std::collections::HashMap;
use std::io;
use std::path::{self, Component, Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{SystemTime, UNIX_EPOCH};

use clap::Args;
use uwmd_verify::Options;
use uwmd_verify::uwmd_meta::Instant;
use uwmd_verify::uwmd_meta::policy::Policies;
use uwmd_verify::validation::{self, Institution};

use crate::exit::Failure;
use crate::files;

/// The time and the lender's limits.
#[derive(Args)]
pub(super) struct CriteriaFlags {
    /// The lender's limits [default: .uw.institution.json beside the deal, if there is one]
    #[arg(long, value_name = "FILE")]
    institution: Option<PathBuf>,
    /// The time against which gaps are stale, such as 2027-03-01 [default: the clock]
    #[arg(long, value_name = "TIME")]
    now: Option<String>,
}

impl CriteriaFlags {
    pub(super) fn apply(
        &self,
        institution: Option<Institution>,
        options: Options,
    ) -> Result<Options, Failure> {
        let now = self.now.as_deref().map_or_else(|| Ok(present()), validation::clock)?;
        Ok(institution.into_iter().fold(options.now(now), Options::institution))
    }

    /// The one configuration that Protocol VI.3.1 selects for the deal at `deal`.
    pub(super) fn institution(&self, deal: &Path) -> Result<Option<Institution>, Failure> {
        match &self.institution {
            Some(named) => admit(named, false),
            None => admit(&beside(deal).map_err(|it| Failure::io("resolve", deal, &it))?, true),
        }
    }
}

/// The configuration at `path`. Only one that `is_discovered`, not named, may be absent.
fn admit(path: &Path, is_discovered: bool) -> Result<Option<Institution>, Failure> {
    let name = path.to_string_lossy();
    let read =
        if is_discovered { files::try_found(path) } else { files::try_bytes(path).map(Some) };
    let admitted = match read {
        Ok(None) => return Ok(None),
        Ok(Some(bytes)) => Institution::read(&name, &bytes).map_err(|error| {
            let cause = error.to_string();
            Failure::Refused(error.into()).because(cause)
        }),
        Err(error) => {
            let cause = format!("cannot read {name}: {error}");
            Err(Failure::Refused(Institution::unreadable()).because(cause))
        }
    }?;
    Ok(Some(if is_discovered { admitted.discovered() } else { admitted }))
}

/// The configuration's path in the deal's folder, with `..` resolved by name and no link followed.
fn beside(deal: &Path) -> io::Result<PathBuf> {
    let mut resolved = PathBuf::new();
    for component in path::absolute(deal)?.components() {
        match component {
            Component::ParentDir => _ = resolved.pop(),
            other => resolved.push(other),
        }
    }
    Ok(resolved.with_file_name(Institution::FILE_NAME))
}

fn present() -> Instant {
    let millis = match SystemTime::now().duration_since(UNIX_EPOCH) {
        Ok(since) => since.as_millis() as i64,
        Err(early) => -(early.duration().as_millis() as i64),
    };
    Instant::from_unix_millis(millis)
}

/// The flags that `uwmd verify` takes for validation.
#[derive(Args)]
pub(crate) struct ValidationFlags {
    #[command(flatten)]
    criteria: CriteriaFlags,
    /// A JSON list of edit policies to use in place of the standard's
    #[arg(long, value_name = "FILE")]
    policies: Option<PathBuf>,
    /// Each folder's configuration, read once for all its deals.
    #[arg(skip)]
    found: Mutex<HashMap<PathBuf, Result<Option<Institution>, Failure>>>,
}

impl ValidationFlags {
    pub(crate) fn now(&self) -> Option<&str> {
        self.criteria.now.as_deref()
    }

    /// Adds what the flags name, which is the same for every deal.
    pub(crate) fn apply(&self, options: Options) -> Result<Options, Failure> {
        let named = self.criteria.institution.as_deref().map(|path| admit(path, false));
        let options = self.criteria.apply(named.transpose()?.flatten(), options)?;
        let Some(path) = &self.policies else { return Ok(options) };
        Ok(options.policies(policies(path)?))
    }

    /// Adds the configuration beside the deal, unless one is named or the deal has no folder.
    pub(crate) fn beside(&self, deal: &Path, options: Options) -> Result<Options, Failure> {
        if self.criteria.institution.is_some() || files::is_stdin(deal) {
            return Ok(options);
        }
        let path = beside(deal).map_err(|error| Failure::io("resolve", deal, &error))?;
        let mut found = self.found.lock().unwrap_or_else(PoisonError::into_inner);
        let institution = found.entry(path).or_insert_with_key(|path| admit(path, true)).clone()?;
        Ok(institution.into_iter().fold(options, Options::institution))
    }
}

/// Reads a list of edit policies.
pub(super) fn policies(path: &Path) -> Result<Policies, Failure> {
    Policies::from_json(files::json(path)?.root()).map_err(|faults| {
        let faults: Vec<_> = faults.iter().map(ToString::to_string).collect();
        Failure::Trouble(faults.join("; "))
    })
}
