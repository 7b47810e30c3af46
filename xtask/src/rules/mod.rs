//! The rule catalogue: its reference page, and whether the cases cover it.

mod coverage;
mod page;

use clap::Args;
use serde::Deserialize;

pub(crate) use self::coverage::Coverage;
use crate::error::{self, Result};
use crate::implementation::{Implementation, Response};

const PAGE: &str = "docs/rules.md";
const EXEMPTIONS: &str = "conformance/unreachable-codes.json";

#[derive(Args)]
pub(crate) struct Options {
    /// Change nothing, and fail if the page is out of date
    #[arg(long)]
    check: bool,
}

/// An entry of `uwmd explain --json`.
#[derive(Debug, Default, Deserialize)]
struct Rule {
    code: String,
    severity: String,
    checks: String,
    why: String,
    mend: String,
    reference: String,
}

impl Rule {
    fn is_of_the_standard(&self) -> bool {
        let sources = ["Format", "Protocol", "Receipt", "Lite", "RFC"];
        sources.iter().any(|source| self.reference.starts_with(source))
    }
}

fn catalogue(uwmd: &Implementation) -> Result<Vec<Rule>> {
    uwmd.ask("explain", &["--json".to_owned()])
}

/// Whether the page is now up to date.
pub(crate) fn run(options: &Options) -> Result<bool> {
    let page = page::Page(&catalogue(&Implementation::build()?)?).to_string();
    let path = crate::workspace().join(PAGE);
    if path.exists() && error::read(&path)? == page {
        crate::print(&format!("{PAGE} is up to date\n"))?;
    } else if options.check {
        eprintln!("{PAGE} is out of date: run `cargo xtask rules`");
        return Ok(false);
    } else {
        error::write(&path, &page)?;
        crate::print(&format!("wrote {PAGE}\n"))?;
    }
    Ok(true)
}

/// Holds the catalogue to what our `scenarios`, each with its name, really printed.
pub(crate) fn coverage(uwmd: &Implementation, scenarios: &[(&str, Response)]) -> Result<Coverage> {
    let exemptions = error::read_json(&crate::workspace().join(EXEMPTIONS))?;
    Ok(Coverage::of(&catalogue(uwmd)?, &exemptions, scenarios))
}
