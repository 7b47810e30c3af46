//! Assumptions that a composite shares with the deals beneath it (RFC 0021, 5).

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;
use uwmd_integrity::{Digest, canonical_value};
use uwmd_parse::{Block, Document, Finding, Value};

use super::Composite;
use super::rules::{AMBIGUOUS, MISATTRIBUTED, STALE, UNRESOLVED};
use crate::claims;
use crate::values::{entries, is_current};
use crate::{Area, Check, Options, count, receipt};

const TAG: &str = "inherited_assumption";

/// A value that a deal does not state and its nearest ancestor shares. The last three members are
/// those of `_meta.provenance.inherited_from`.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Inherited<'a> {
    /// The section and field, such as `assumptions.reserve_per_unit`.
    pub path: String,
    /// The value, in the ancestor's file.
    pub value: Value<'a>,
    /// The ancestor's id in the composite.
    pub document_id: &'a str,
    /// The ancestor's digest, if it is known.
    pub digest: Option<Digest>,
    /// The hops up to the ancestor: 1 for a parent.
    pub distance: usize,
}

/// By path, the value of the nearest ancestor, and that of any other as near.
type Offers<'a> = BTreeMap<String, (Inherited<'a>, Option<Inherited<'a>>)>;

impl Composite<'_> {
    /// What the member `id` inherits, by path. A value of its own always wins.
    ///
    /// # Errors
    /// Gives `COMP-AMBIGUOUS-INHERIT` for each value that two nearest ancestors share, and
    /// `COMP-UNRESOLVED` if `id` is no member.
    pub fn inherited(&self, id: &str) -> Result<Vec<Inherited<'_>>, Vec<Finding>> {
        let missing = || vec![UNRESOLVED.finding(format!("`{id}` is no member"))];
        let at = *self.index.get(id).ok_or_else(missing)?;
        let (values, faults) = self.settle(at, self.offers(at));
        if faults.is_empty() { Ok(values) } else { Err(faults) }
    }

    fn offers(&self, at: usize) -> Offers<'_> {
        let mut offers = Offers::new();
        for (ancestor, distance) in self.graph.ancestors(at) {
            let member = &self.members[ancestor];
            let blocks = member.deal().into_iter().flat_map(current);
            let shared = blocks.filter(|block| block.attribute("shared") == Some("true"));
            for (path, value) in shared.flat_map(leaves) {
                let (document_id, digest) = (member.id, member.digests.last().copied());
                let offer = Inherited { path: path.clone(), value, document_id, digest, distance };
                if let Some((nearest, rival)) = offers.get_mut(&path) {
                    if nearest.distance == distance {
                        rival.get_or_insert(offer);
                    }
                } else {
                    offers.insert(path, (offer, None));
                }
            }
        }
        offers
    }

    fn settle<'s>(&self, at: usize, offers: Offers<'s>) -> (Vec<Inherited<'s>>, Vec<Finding>) {
        let (member, mut values, mut faults) = (&self.members[at], Vec::new(), Vec::new());
        let blocks = member.deal().into_iter().flat_map(current).filter(|_| !offers.is_empty());
        let stated: HashMap<_, _> = blocks.flat_map(marked_leaves).map(|it| (it.0, it.2)).collect();
        for (path, (nearest, rival)) in offers {
            match (stated.get(&path), rival) {
                (None, None) => values.push(nearest),
                (None | Some(true), Some(rival)) => {
                    let (id, first, second) = (member.id, nearest.document_id, rival.document_id);
                    let message =
                        format!("`{id}` would inherit `{path}` from both `{first}` and `{second}`");
                    let finding = AMBIGUOUS.finding(message).at(nearest.value);
                    faults.push(finding.with_related(rival.value.location(), "just as near"));
                }
                (Some(_), _) => {}
            }
        }
        (values, faults)
    }

    /// The line of a deal's report on what it inherits, or says that it did.
    pub(super) fn check_inheritance(&self, at: usize, options: &Options) -> Option<Check> {
        let deal = self.members[at].deal().filter(|_| options.covers(Area::Standard))?;
        let offers = self.offers(at);
        let claims: Vec<_> = current(deal)
            .filter_map(|block| Some((block, block.meta()?.at("provenance.inherited_from")?)))
            .collect();
        if offers.is_empty() && claims.is_empty() {
            return None;
        }
        let ancestors = self.ancestors_by_id(at);
        let check = |&(block, from)| self.claim(block, from, &ancestors, &offers);
        let mut findings: Vec<_> = claims.iter().flat_map(check).collect();
        let (values, faults) = self.settle(at, offers);
        findings.extend(faults);
        let (open, marked) = (count(values.len(), "shared value"), count(claims.len(), "block"));
        let detail = format!("{open} that the deal leaves open; {marked} marked as inherited");
        let check = Check::new(Area::Standard, "inheritance", claims::verdict(&findings), detail);
        let facts =
            values.iter().map(|it| format!("{} is {}, from {}", it.path, it.value, it.document_id));
        Some(check.with_findings(findings).with_facts(facts))
    }

    /// The nearest ancestor that goes by each id, and its distance.
    fn ancestors_by_id(&self, at: usize) -> HashMap<&str, (usize, usize)> {
        let mut by_id = HashMap::new();
        for found in self.graph.ancestors(at) {
            let member = &self.members[found.0];
            for id in member.deal().and_then(receipt::own_id).into_iter().chain([member.id]) {
                by_id.entry(id).or_insert(found);
            }
        }
        by_id
    }

    /// Checks a block's `inherited_from`, and the values that it vouches for.
    fn claim(
        &self,
        block: Block<'_>,
        from: Value<'_>,
        ancestors: &HashMap<&str, (usize, usize)>,
        offers: &Offers<'_>,
    ) -> Vec<Finding> {
        // A carrier without these is META-06.
        let Some((id, digest)) = from.str_at("document_id").zip(from.str_at("digest")) else {
            return Vec::new();
        };
        let Some(&(ancestor, distance)) = ancestors.get(id) else {
            let message = format!("`{id}` is not among this deal's ancestors here");
            let finding = UNRESOLVED.finding(message).at_member(from, "document_id");
            return vec![
                finding.with_remedy("Add that record, and a `contributes_to` link to it."),
            ];
        };
        if !Digest::parse(digest).is_some_and(|it| self.members[ancestor].digests.contains(&it)) {
            let message = format!("these values were inherited from another version of `{id}`");
            return vec![STALE.finding(message).at_member(from, "digest")];
        }
        let mut findings = Vec::new();
        if from.number_at("distance").is_some_and(|stated| stated != distance as f64) {
            let message = format!("`{id}` is {} above this deal", count(distance, "level"));
            let finding = MISATTRIBUTED.finding(message).at_member(from, "distance");
            findings.push(finding.with_remedy("Correct the distance, or the links."));
        }
        for (path, value, _) in marked_leaves(block).filter(|leaf| leaf.2) {
            findings.extend(match offers.get(&path) {
                None => {
                    let message =
                        format!("`{path}` is marked as inherited, but no ancestor shares it");
                    let remedy = "Share it from the ancestor, or mark it as `user_input`.";
                    Some(UNRESOLVED.finding(message).at(value).with_remedy(remedy))
                }
                Some((it, None)) if canonical_value(it.value) != canonical_value(value) => {
                    let (theirs, id) = (it.value, it.document_id);
                    let message =
                        format!("`{path}` is inherited as {value}, but `{id}` shares {theirs}");
                    let finding = MISATTRIBUTED.finding(message).at(value);
                    Some(finding.with_related(theirs.location(), "the shared value"))
                }
                Some(_) => None,
            });
        }
        findings
    }
}

fn current(deal: &Document) -> impl Iterator<Item = Block<'_>> {
    deal.blocks().filter(is_current)
}

/// The stated values of a block, by section and path. A list is one value.
fn leaves(block: Block<'_>) -> Vec<(String, Value<'_>)> {
    let payload = block.content().members().filter(|(name, _)| !name.starts_with('_'));
    let (mut open, mut found): (Vec<_>, _) = (payload.map(|it| it.1).collect(), Vec::new());
    while let Some(value) = open.pop() {
        if value.is_object() {
            open.extend(value.children());
        } else if !value.is_null() {
            found.push((format!("{}.{}", block.section(), value.path()), value));
        }
    }
    found.reverse();
    found
}

/// [`leaves`], each with whether it is marked as inherited: by its override, or else by its block.
fn marked_leaves(block: Block<'_>) -> impl Iterator<Item = (String, Value<'_>, bool)> {
    let overrides = entries(block.content(), "_overrides");
    let tags: HashMap<_, _> =
        overrides.filter_map(|it| it.str_at("path").zip(it.str_at("resolution"))).collect();
    let general = block.meta().and_then(|meta| meta.str_at("provenance.resolution"));
    leaves(block).into_iter().map(move |(path, value)| {
        let tag = tags.get(value.path().as_str()).copied().or(general);
        (path, value, tag == Some(TAG))
    })
}
