//! Composition as checks of [`verify`](crate::verify).

use std::collections::HashSet;
use std::sync::Arc;

use uwmd_meta::Criteria;
use uwmd_parse::{Document, Finding, Verdict};

use super::rules::NOT_A_DEAL;
use super::{Part, Parts, Resolution, Resolver, resolve};
use crate::claims;
use crate::validation::Validation;
use crate::{Area, Check, Options, count, reading};

#[derive(Debug, Clone, Default)]
pub(crate) struct Settings(Option<Arc<dyn Resolver>>);

impl Settings {
    pub(crate) fn resolve<'a>(&self, record: &'a Document) -> Resolution<'a> {
        resolve(record, self.0.as_deref().unwrap_or(&Parts::new()))
    }
}

impl Options {
    /// Takes a deal's fragments from here. Without them, a section in parts is unverifiable.
    pub fn with_parts(mut self, resolver: impl Resolver + 'static) -> Self {
        self.composition = Settings(Some(Arc::new(resolver)));
        self
    }

    /// `record` with its fragments in their places, as [`verify`](crate::verify) sees it.
    #[doc(hidden)]
    pub fn resolve<'a>(&self, record: &'a Document) -> Resolution<'a> {
        self.composition.resolve(record)
    }
}

impl Part {
    /// What can be found in a fragment without its deal: faults in its metadata, and text that
    /// shows something other than what is read.
    pub fn findings(&self) -> Vec<Finding> {
        [metadata(self.document()), misreadings(self)].concat()
    }
}

/// Adds the checks of the files that the deal was assembled from.
pub(crate) fn check(
    resolution: &Resolution<'_>,
    validation: Option<&mut Validation>,
    checks: &mut Vec<Check>,
) {
    let head = resolution.record.frontmatter();
    if let Some(mark) = head.get("uwpart_version") {
        let finding = NOT_A_DEAL.finding("this file is a fragment of a deal").at(mark);
        let check = Check::new(Area::Reading, "whole deal", Verdict::Unverifiable, "a fragment");
        checks.push(check.with_findings([finding]));
    }
    let (sections, parts) = (resolution.directives.len(), resolution.parts());
    if sections == 0 {
        return;
    }
    let detail = match resolution.unresolved.len() {
        0 => format!("{} from {}", count(sections, "section"), count(parts.len(), "fragment")),
        open => format!("{open} of {} not put together", count(sections, "section")),
    };
    let area = if validation.is_some() { Area::Standard } else { Area::Reading };
    let check = Check::new(area, "parts", resolution.verdict(), detail);
    checks.push(check.with_findings(resolution.findings().iter().cloned()));
    let Some(validation) = validation.filter(|_| !parts.is_empty()) else { return };

    let misread: Vec<_> = parts.iter().flat_map(misreadings).collect();
    if !misread.is_empty() {
        let detail = "a fragment shows something other than what is read";
        let check = Check::new(Area::Reading, "fragments", Verdict::Unverifiable, detail);
        checks.push(check.with_findings(misread));
    }
    let faults = unaccounted(resolution, validation);
    let detail = format!("of the record and {}", count(parts.len(), "fragment"));
    let check = Check::new(Area::Standard, "source metadata", claims::verdict(&faults), detail);
    validation.account_for(&faults);
    checks.push(check.with_findings(faults));
}

/// Protocol III.6a holds every block of the record and of each part used to META-01 to META-06.
/// These are the faults in those whose `_meta` the assembled deal no longer has.
fn unaccounted(resolution: &Resolution<'_>, validation: &Validation) -> Vec<Finding> {
    let key = |finding: &Finding| {
        let place = finding.location().map(|at| (at.file().map(str::to_owned), at.span()));
        (finding.message().to_owned(), place)
    };
    let known: HashSet<_> = validation.issues().iter().map(key).collect();
    let sources = resolution.parts().iter().map(Part::document);
    let faults = [resolution.record].into_iter().chain(sources).flat_map(metadata);
    faults.filter(|fault| !known.contains(&key(fault))).collect()
}

fn metadata(source: &Document) -> Vec<Finding> {
    let mut findings = uwmd_meta::assess(source, &Criteria::new()).findings;
    findings.retain(|finding| finding.code().as_str().starts_with("META-"));
    findings
}

/// Blocks that are misspelt, hidden, cut short or marked in two ways. The other reading rules are
/// about whole deals.
fn misreadings(part: &Part) -> Vec<Finding> {
    const CODES: [&str; 4] = ["READ-01", "READ-02", "READ-03", "READ-05"];
    let mut checks = Vec::new();
    reading::check(part.document(), &Options::new(), &mut checks);
    let findings = checks.iter().flat_map(Check::findings);
    findings.filter(|finding| CODES.contains(&finding.code().as_str())).cloned().collect()
}
