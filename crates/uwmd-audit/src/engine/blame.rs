//! From broken identities to findings: one for each cause.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use uwmd_parse::{Finding, Span, Value};

use super::Ledger;
use super::explain::{Broken, Explainer};
use super::expr::Tree;
use super::ledger::{Entries, Force, Identity};
use super::memo::Memo;
use super::search::{Search, Suspect, Theory};
use crate::{Audit, Prior};

struct Inquiry<'e, 'a> {
    tree: &'e Tree<'a>,
    entries: &'e Entries<'a>,
    explainer: Explainer<'e, 'a>,
    prior: &'e Prior,
    /// The broken identities that no finding accounts for yet.
    open: BTreeSet<usize>,
    /// The figures that a finding points at.
    blamed: BTreeSet<Span>,
    audit: Audit,
}

/// Turns what the rules have asserted into the audit's result.
pub(crate) fn conclude(ledger: &Ledger<'_>, prior: &Prior) -> Audit {
    let (tree, entries) = (&*ledger.tree.borrow(), &*ledger.entries.borrow());
    let is_broken = |&n: &usize| entries.identities[n].holds.is_none();
    let open: BTreeSet<_> = (0..entries.identities.len()).filter(is_broken).collect();
    let held = entries.identities.len() - open.len() + entries.true_claims;
    if !open.is_empty() {
        tree.memo.get_or_init(|| Memo::of(tree));
    }
    let audit = Audit { reported_elsewhere: entries.reported_elsewhere, ..Audit::holding(held) };
    let explainer = Explainer { tree, entries };
    let mut inquiry =
        Inquiry { tree, entries, explainer, prior, open, blamed: BTreeSet::new(), audit };
    inquiry.blame_causes();
    let suspects = Search { tree, entries }.suspects(&inquiry.open);
    inquiry.blame_percentages(&suspects);
    inquiry.blame_culprits(&suspects);
    inquiry.blame_subjects();
    inquiry.add_the_rest();
    let start = |finding: &Finding| finding.location().map(|place| place.span());
    inquiry.audit.findings.sort_by_key(start);
    inquiry.audit
}

impl<'e, 'a> Inquiry<'e, 'a> {
    /// Reports each cause that a rule has found, for the identities that it accounts for.
    fn blame_causes(&mut self) {
        let (entries, explainer) = (self.entries, self.explainer);
        let effects: BTreeMap<_, _> = (entries.causes.iter().enumerate())
            .flat_map(|(cause, it)| it.rests_on.iter().map(move |value| (value.span(), cause)))
            .collect();
        let mut broken = vec![Vec::new(); entries.causes.len()];
        for &n in self.open.iter().filter(|&&n| entries.identities[n].force != Force::Firm) {
            if let Some(&cause) = effects.get(&entries.identities[n].subject.value.span()) {
                broken[cause].push(n);
            }
        }
        for (cause, broken) in entries.causes.iter().zip(broken) {
            let severities =
                broken.iter().filter_map(|&n| Some(explainer.broken(n, false)?.severity));
            if let Some(worst) = severities.max() {
                self.close(&broken);
                self.blamed.extend(cause.rests_on.iter().map(|value| value.span()));
                self.add(cause.finding.clone().with_severity(worst), broken.len());
            }
        }
    }

    /// Reports each percentage in a fraction's place, for everything that it breaks.
    fn blame_percentages(&mut self, suspects: &BTreeMap<Span, Suspect<'a>>) {
        if self.entries.percentages.is_empty() {
            return;
        }
        let is_computed = |identity: &&Identity<'a>| {
            let mut ways = self.entries.ways_of(identity).iter();
            identity.holds.is_some() && ways.all(|&(_, way)| self.tree.stated(way).is_none())
        };
        let computed = self.entries.identities.iter().filter(is_computed);
        let borne_out: BTreeSet<_> = computed.map(|it| it.subject.value.span()).collect();
        for &(value, certain) in &self.entries.percentages {
            if !borne_out.contains(&value.span()) {
                let broken = suspects.get(&value.span()).map_or(&[][..], |it| &it.broken);
                self.close(broken);
                self.blamed.insert(value.span());
                self.add(Explainer::percentage(value, certain || !broken.is_empty()), broken.len());
            }
        }
    }

    fn blame_culprits(&mut self, suspects: &BTreeMap<Span, Suspect<'a>>) {
        let mut ranked: Vec<_> = suspects.values().collect();
        ranked.sort_by_key(|suspect| Reverse(suspect.broken.len()));
        // Trying every row of a long list against the list's sum would take quadratic time.
        let mut budget = 150_000 + 8 * self.tree.nodes.len();
        let affordable = |suspect: &&Suspect<'a>| {
            budget.checked_sub(suspect.cost).inspect(|&left| budget = left).is_some()
        };
        let search = Search { tree: self.tree, entries: self.entries };
        let theories = ranked.into_iter().filter(affordable).filter_map(|it| search.theory(it));
        let mut rivals: BTreeMap<Vec<usize>, Vec<Theory<'a>>> = BTreeMap::new();
        for theory in theories {
            rivals.entry(theory.mends.clone()).or_default().push(theory);
        }
        let mut rivals: Vec<_> = rivals.into_values().collect();
        rivals.sort_by_key(|rivals| Reverse(rivals.iter().map(|theory| theory.score).max()));
        rivals.iter().for_each(|rivals| self.settle(rivals));
    }

    /// Reports as one finding the identities that each of `rivals` would mend.
    fn settle(&mut self, rivals: &[Theory<'a>]) {
        let Some(first) = rivals.first() else { return };
        let mends: Vec<_> = first.mends.iter().copied().filter(|n| self.open.contains(n)).collect();
        let standing = |theory: &Theory<'a>| {
            let value = theory.figure.value;
            let is_subject = mends.iter().any(|&n| self.entries.is_subject(n, value));
            (theory.score, self.prior.reports(&value.location()), theory.slip.is_some(), is_subject)
        };
        let best = rivals.iter().map(standing).max();
        let leaders: Vec<_> =
            rivals.iter().filter(|theory| Some(standing(theory)) == best).collect();
        let culprit = leaders.first().filter(|_| leaders.len() == 1);
        let slip = culprit.and_then(|theory| theory.slip);
        if mends.len() < 2 && slip.is_none() {
            return;
        }
        let is_own =
            |&n: &usize| culprit.is_some_and(|it| self.entries.is_subject(n, it.figure.value));
        let judge = |n: &usize| self.explainer.broken(*n, slip.is_some() && is_own(n));
        let mut broken: Vec<_> = mends.iter().filter_map(judge).collect();
        let is_reported = |it: &Broken<'e, 'a>| {
            let place = it.identity.subject.value.location();
            self.prior.reports(&place) >= Some(it.severity) && !is_own(&it.index)
        };
        broken.sort_by_key(|it| (is_reported(it), Reverse(it.severity), !is_own(&it.index)));
        let Some(lead) = broken.first() else { return };
        // Where the standard has pointed at the effects, the cause is still news.
        let finding = match culprit {
            Some(it) => self.explainer.culprit(it.figure, it.number, slip, &broken),
            None => self.explainer.with_others(lead, &broken[1..], "is off by the same cause"),
        };
        self.close(&mends);
        let figures = culprit.map(|it| it.figure).into_iter();
        let figures = figures.chain(broken.iter().map(|it| it.identity.subject));
        self.blamed.extend(figures.map(|figure| figure.value.span()));
        self.add(finding, broken.len());
    }

    /// Reports what is left at the figures that do not follow, a column of a table as one.
    fn blame_subjects(&mut self) {
        let mut columns: BTreeMap<_, Vec<Broken<'e, 'a>>> = BTreeMap::new();
        for broken in self.open.iter().filter_map(|&n| self.explainer.broken(n, false)) {
            let value = broken.identity.subject.value;
            let table = value.parent().and_then(Value::parent).filter(|table| table.is_array());
            let column = (table.unwrap_or(value).span(), value.key(), Reverse(broken.severity));
            columns.entry(column).or_default().push(broken);
        }
        for mut column in columns.into_values() {
            column.retain(|it| self.blamed.insert(it.identity.subject.value.span()));
            if let Some((first, rest)) = column.split_first() {
                self.add(self.explainer.with_others(first, rest, "is off too"), column.len());
            }
        }
    }

    fn add_the_rest(&mut self) {
        let (entries, explainer) = (self.entries, self.explainer);
        for claim in &entries.false_claims {
            if !claim.rests_on.iter().any(|value| self.blamed.contains(&value.span())) {
                self.add(claim.finding.clone(), 1);
            }
        }
        entries.reports.iter().for_each(|finding| self.add(finding.clone(), 0));
        let rounded = entries.identities.iter().filter(|it| explainer.needs_rounding(it));
        let rounded: BTreeMap<_, _> =
            rounded.map(|it| (it.subject.value.span(), it.subject.value)).collect();
        self.audit.rounded = rounded.into_values().map(Value::location).collect();
    }

    fn close(&mut self, identities: &[usize]) {
        for identity in identities {
            self.open.remove(identity);
        }
    }

    /// Adds a finding that stands for `count` identities.
    fn add(&mut self, finding: Finding, count: usize) {
        self.audit.add(finding, count, self.prior);
    }
}
