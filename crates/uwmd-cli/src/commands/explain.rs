//! `uwmd explain`: the catalogue of rules.

use std::fmt::Write;

use clap::Args;
use serde::Serialize;
use uwmd_parse::{Rule, Severity};

use crate::exit::{Exit, Failure, Outcome};
use crate::{files, output};

#[derive(Args)]
pub(crate) struct Explain {
    /// A code from a report, such as CC-04; without one, list them all
    code: Option<String>,
    /// Print JSON: an object for one code, else a list of them
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Entry {
    code: &'static str,
    severity: Severity,
    checks: &'static str,
    why: &'static str,
    mend: &'static str,
    reference: &'static str,
}

impl From<&Rule> for Entry {
    fn from(rule: &Rule) -> Self {
        Self {
            code: rule.code(),
            severity: rule.severity(),
            checks: rule.summary(),
            why: rule.rationale(),
            mend: rule.remedy(),
            reference: rule.reference(),
        }
    }
}

impl Explain {
    pub(crate) fn run(self) -> Outcome {
        match (self.code.as_deref().map(find).transpose()?, self.json) {
            (Some(entry), true) => output::json(&entry)?,
            (Some(Entry { code, severity, checks, why, mend, reference }), false) => {
                output::text(&format!(
                    "{code} ({severity})\n\nChecks:  {checks}\nWhy:     {why}\nMend:    {mend}\n\
                     Source:  {reference}\n"
                ))?;
            }
            (None, true) => {
                output::json(&rules().into_iter().map(Entry::from).collect::<Vec<_>>())?
            }
            (None, false) => {
                output::text(&rules().iter().fold(String::new(), |mut list, rule| {
                    let _ = writeln!(
                        list,
                        "{:<14} {:<8} {}",
                        rule.code(),
                        rule.severity(),
                        rule.summary()
                    );
                    list
                }))?
            }
        }
        Ok(Exit::Success)
    }
}

/// Every rule, in the order of the codes.
pub(super) fn rules() -> Vec<&'static Rule> {
    let mut rules: Vec<_> =
        uwmd_verify::rules().chain(uwmd_edit::rules()).chain(uwmd_exchange::rules()).collect();
    rules.push(&files::UNAVAILABLE);
    rules.sort_by_key(|rule| rule.code());
    rules
}

fn find(code: &str) -> Result<Entry, Failure> {
    let rules = rules();
    rules
        .iter()
        .copied()
        .find(|rule| rule.code().eq_ignore_ascii_case(code))
        .map(Entry::from)
        .ok_or_else(|| {
            let typed = code.to_ascii_uppercase();
            let distance = |rule: &&Rule| strsim::damerau_levenshtein(&typed, rule.code());
            let nearest =
                rules.iter().copied().min_by_key(distance).filter(|rule| distance(rule) <= 2);
            let hint = nearest.map_or_else(
                || "`uwmd explain` lists them all".to_owned(),
                |rule| format!("did you mean {}?", rule.code()),
            );
            Failure::Trouble(format!("no rule has the code `{code}`; {hint}"))
        })
}
