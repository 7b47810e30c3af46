//! The earlier versions of a package's fact documents (RFC 0129, 4).

use std::collections::{HashMap, HashSet};

use uwmd_parse::Finding;

use super::Manifest;
use crate::facts::Facts;
use crate::facts::rules::HISTORY;

/// What a document supersedes is linked to it, and to its own sources. `all` is by member id.
pub(super) fn faults(manifest: &Manifest, all: &[(&str, Facts<'_>)]) -> Vec<Finding> {
    let links = manifest.links().iter();
    let links: HashSet<_> = links.map(|it| (it.kind(), it.from(), it.to())).collect();
    let mut by_id = HashMap::new();
    let mut faults = Vec::new();
    let fault =
        |facts: &Facts<'_>, name, message| HISTORY.finding(message).at_member(facts.payload, name);
    for entry @ (_, facts) in all {
        if by_id.insert(facts.id(), entry).is_some() {
            let message = format!("two documents have the id `{}`", facts.id());
            faults.push(fault(facts, "document_id", message));
        }
    }
    let prior_of = |facts: &Facts<'_>| by_id.get(facts.supersedes()?).copied();
    let circular =
        cycles(all.iter().filter_map(|(_, it)| Some((it.id(), it.supersedes()?))).collect());
    for (member, facts) in all {
        let Some(id) = facts.supersedes() else { continue };
        let cause = match prior_of(facts) {
            None => "is not in the package, or is at fault",
            Some(_) if circular.contains_key(facts.id()) => "has a history that goes in a circle",
            Some((prior, _)) if !links.contains(&("supersedes", member, prior)) => {
                "has no `supersedes` link from it"
            }
            Some((prior, earlier)) => {
                let mut sources = earlier.governing_documents();
                if sources.all(|source| links.contains(&("abstracts", prior, source))) {
                    continue;
                }
                "lacks an `abstracts` link to one of its sources"
            }
        };
        faults.push(fault(facts, "supersedes", format!("the earlier document `{id}` {cause}")));
    }
    faults
}

/// What is left of a map from each id to the one before it, once every end has been peeled away.
fn cycles<'a>(mut prior: HashMap<&'a str, &'a str>) -> HashMap<&'a str, &'a str> {
    let mut successors = HashMap::<_, usize>::new();
    prior.values().for_each(|&id| *successors.entry(id).or_default() += 1);
    let mut ends: Vec<_> =
        prior.keys().copied().filter(|id| !successors.contains_key(id)).collect();
    while let Some(end) = ends.pop() {
        let Some(id) = prior.remove(end) else { continue };
        let left = successors.entry(id).and_modify(|left| *left -= 1).or_default();
        ends.extend((*left == 0).then_some(id));
    }
    prior
}
