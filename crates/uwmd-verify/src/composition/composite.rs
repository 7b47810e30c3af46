//! Whole records that contribute to one another (Composition 4).

use std::collections::HashMap;

use serde::Serialize;
use uwmd_integrity::{Digest, envelope_digest};
use uwmd_parse::{Document, Figure, Finding, Location, Verdict};

use super::graph::Graph;
use super::rules::{CYCLE, DEPTH, DUPLICATE, STALE, UNRESOLVED};
use super::{Bounds, Resolution, Status};
use crate::claims;
use crate::receipt::{self, Sibling};
use crate::{Options, Report, count, report};

/// One member of a [`Composite`].
#[derive(Debug)]
#[must_use]
pub struct Member<'a> {
    pub(super) id: &'a str,
    /// Every digest that stands for its present version; the last is the one to record.
    pub(super) digests: Vec<Digest>,
    pub(super) resolution: Option<Resolution<'a>>,
}

impl<'a> Member<'a> {
    /// A member of any kind.
    pub fn new(id: &'a str) -> Self {
        Self { id, digests: Vec::new(), resolution: None }
    }

    /// Adds a digest by which another member may know its present version.
    pub fn with_digest(mut self, digest: Digest) -> Self {
        self.digests.push(digest);
        self
    }

    /// Makes it a deal, which is also known by the digest of its whole. One in parts is known by
    /// that alone, as no digest of its own file changes when a part does.
    pub fn with_deal(mut self, resolution: Resolution<'a>) -> Self {
        if !resolution.directives.is_empty() {
            self.digests.clear();
        }
        self.digests.extend(resolution.deal().map(envelope_digest));
        Self { resolution: Some(resolution), ..self }
    }

    pub(super) fn deal(&self) -> Option<&Document> {
        self.resolution.as_ref().map(Resolution::as_far_as_resolved)
    }
}

/// A `contributes_to` link.
#[derive(Debug, Clone)]
#[must_use]
pub struct Contribution<'a> {
    child: &'a str,
    parent: &'a str,
    recorded: Option<Digest>,
    location: Option<Location>,
}

impl<'a> Contribution<'a> {
    /// The member `child` contributes to the member `parent`.
    pub fn new(child: &'a str, parent: &'a str) -> Self {
        Self { child, parent, recorded: None, location: None }
    }

    /// The parent was made with the version of the child that has this digest.
    pub fn recording(self, digest: Digest) -> Self {
        Self { recorded: Some(digest), ..self }
    }

    /// Where the link is stated, for findings to point at.
    pub fn at(self, location: Location) -> Self {
        Self { location: Some(location), ..self }
    }

    fn place(&self, finding: Finding) -> Finding {
        self.location.clone().into_iter().fold(finding, Finding::with_location)
    }
}

/// A parent whose record of a child is out of date.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Stale<'a> {
    /// The parent's id.
    pub parent: &'a str,
    /// The child's id.
    pub child: &'a str,
    /// The digest that the parent holds.
    pub recorded: Digest,
    /// The child's digest now.
    pub actual: Digest,
}

/// Members, in the order of their dependence on one another.
///
/// ```
/// use uwmd_verify::composition::{Bounds, Composite, Contribution, Member, Status};
///
/// let members = ["fund", "deal"].map(Member::new);
/// let fund = Composite::new(members, &[Contribution::new("deal", "fund")], Bounds::new());
/// assert_eq!((fund.status(), fund.depth()), (Status::Resolved, 2));
/// assert!(fund.order().eq(["deal", "fund"]));
/// ```
#[derive(Debug)]
pub struct Composite<'a> {
    pub(super) members: Vec<Member<'a>>,
    pub(super) index: HashMap<&'a str, usize>,
    pub(super) graph: Graph,
    /// Members with their levels; empty while the composite is unresolved.
    order: Vec<(usize, usize)>,
    stale: Vec<Stale<'a>>,
    findings: Vec<Finding>,
}

impl<'a> Composite<'a> {
    /// Checks the links, and puts the members in order.
    pub fn new(
        members: impl IntoIterator<Item = Member<'a>>,
        links: &[Contribution<'a>],
        bounds: Bounds,
    ) -> Self {
        let members: Vec<_> = members.into_iter().collect();
        let (mut index, mut findings) = (HashMap::new(), Vec::new());
        for (at, Member { id, .. }) in members.iter().enumerate() {
            if index.insert(*id, at).is_some() {
                findings.push(DUPLICATE.finding(format!("two members have the id `{id}`")));
            }
        }
        let edges = links.iter().filter_map(|link| {
            let [child, parent] = [link.child, link.parent].map(|id| {
                let missing = || link.place(UNRESOLVED.finding(format!("`{id}` is no member")));
                index.get(id).copied().ok_or_else(|| findings.push(missing())).ok()
            });
            child.zip(parent)
        });
        let graph = Graph::new(members.len(), edges);
        let mut composite = Self { members, index, graph, order: vec![], stale: vec![], findings };
        match composite.sorted(links, bounds) {
            Ok(order) if composite.findings.is_empty() => composite.order = order,
            Ok(_) => {}
            Err(fault) => composite.findings.push(fault),
        }
        links.iter().for_each(|link| composite.compare(link));
        composite
    }

    fn sorted(
        &self,
        links: &[Contribution<'_>],
        bounds: Bounds,
    ) -> Result<Vec<(usize, usize)>, Finding> {
        let placed = |finding: Finding, is_at_fault: &dyn Fn(&Contribution<'_>) -> bool| {
            let link = links.iter().find(|link| is_at_fault(link));
            link.into_iter().fold(finding, |finding, link| link.place(finding))
        };
        let order = self.graph.leaves_first().map_err(|cycle| {
            let ids: Vec<_> = cycle.iter().cycle().take(cycle.len() + 1).collect();
            let ids: Vec<_> = ids.into_iter().map(|&at| self.members[at].id).collect();
            let shown =
                ids[..ids.len().min(9)].join(" → ") + if ids.len() > 9 { " → …" } else { "" };
            let finding = CYCLE.finding(format!("`{}` contributes to itself: {shown}", ids[0]));
            placed(finding, &|link| [link.child, link.parent] == ids[..2])
        })?;
        if order.len() > bounds.members {
            let (members, most) = (count(order.len(), "member"), Figure(bounds.members as f64));
            return Err(DEPTH.finding(format!("there are {members}; the most is {most}")));
        }
        match order.last().filter(|&&(_, levels)| levels > bounds.depth) {
            Some(&(top, levels)) => {
                let (id, most) = (self.members[top].id, bounds.depth);
                let message =
                    format!("`{id}` is {} deep; the most is {most}", count(levels, "level"));
                Err(placed(DEPTH.finding(message), &|link| link.parent == id))
            }
            None => Ok(order),
        }
    }

    /// Composition 4.4: staleness belongs to the link, not to the child.
    fn compare(&mut self, link: &Contribution<'a>) {
        let Contribution { child, parent, .. } = *link;
        let Some((recorded, &at)) = link.recorded.zip(self.index.get(child)) else { return };
        let finding = match self.members[at].digests.as_slice() {
            digests if digests.contains(&recorded) => return,
            [] => UNRESOLVED.finding(format!("the present version of `{child}` is not known")),
            &[.., actual] => {
                self.stale.push(Stale { parent, child, recorded, actual });
                let message = format!("`{parent}` was made with another version of `{child}`");
                STALE.finding(format!("{message}, which is now {actual}"))
            }
        };
        self.findings.push(link.place(finding));
    }

    /// Whether every link holds.
    pub fn status(&self) -> Status {
        match (self.findings.len(), self.stale.len()) {
            (0, _) => Status::Resolved,
            (all, stale) if all == stale => Status::Stale,
            _ => Status::Unresolved,
        }
    }

    /// Failed for a cycle or a bound that is passed; unverifiable if stale or incomplete.
    pub fn verdict(&self) -> Verdict {
        claims::verdict(&self.findings)
    }

    /// The members' ids, each after all that contribute to it; none if they cannot be ordered.
    pub fn order(&self) -> impl ExactSizeIterator<Item = &'a str> {
        self.order.iter().map(|&(at, _)| self.members[at].id)
    }

    /// The number of members on the longest chain; 0 if they cannot be ordered.
    pub fn depth(&self) -> usize {
        self.order.last().map_or(0, |&(_, levels)| levels)
    }

    /// The links whose recorded digest is out of date.
    pub fn stale(&self) -> &[Stale<'a>] {
        &self.stale
    }

    /// What is wrong with the links.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// Verifies each deal, children first, with what it inherits and with its roll-ups over the
    /// others. `options` gives those for a member's id. Gives nothing if the members cannot be ordered.
    pub fn verify(&self, options: impl Fn(&str) -> Options) -> Vec<(&'a str, Report)> {
        let mut deals: Vec<_> = (self.order.iter())
            .filter_map(|&(at, _)| Some((at, self.members[at].resolution.as_ref()?)))
            .collect();
        // A roll-up may count a deal that no link joins to it.
        deals.sort_by_key(|(_, it)| receipt::has_rollups(it.as_far_as_resolved()));
        let (mut siblings, mut reports) = (Vec::new(), Vec::new());
        for (at, resolution) in deals {
            let options = &options(self.members[at].id);
            let inheritance = self.check_inheritance(at, options);
            let report = report::verify_among(resolution, &siblings, inheritance, options);
            let (id, deal) = (self.members[at].id, resolution.as_far_as_resolved());
            siblings.push(Sibling { id, deal, verdict: report.verdict() });
            reports.push((id, report));
        }
        reports
    }
}
