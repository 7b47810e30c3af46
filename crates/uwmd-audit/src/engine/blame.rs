//! From broken identities to findings: one for each cause.
//!
//! A figure is the culprit when a single other value for it mends several identities at once.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use uwmd_parse::{Finding, Span, Value, quantize};

use super::Ledger;
use super::evaluate::Trial;
use super::explain::{Broken, Explainer, Slip};
use super::expr::{Id, Stated, Tree};
use super::ledger::{Entries, Force, Identity};
use super::memo::Memo;
use crate::{Audit, Prior};

/// How many of a figure's identities, and how many ways of each, are solved for its value.
const MOST_SOLVED: usize = 4;

/// A figure in a broken identity, and every identity that it is part of.
struct Suspect<'a> {
    figure: Stated<'a>,
    broken: Vec<usize>,
    held: Vec<usize>,
    /// The work of trying one value in all of those identities.
    cost: usize,
}

/// Another value for a figure, and the identities that it mends.
struct Theory<'a> {
    figure: Stated<'a>,
    number: f64,
    slip: Option<Slip>,
    mends: Vec<usize>,
    /// What it mends, less twice what it breaks or leaves broken.
    score: isize,
}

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
    let audit = Audit::holding(held);
    let explainer = Explainer { tree, entries };
    let mut inquiry =
        Inquiry { tree, entries, explainer, prior, open, blamed: BTreeSet::new(), audit };
    inquiry.blame_causes();
    let suspects = inquiry.suspects();
    inquiry.blame_percentages(&suspects);
    inquiry.blame_culprits(&suspects);
    inquiry.blame_subjects();
    inquiry.add_the_rest();
    let start = |finding: &Finding| finding.location().map(|place| place.span());
    inquiry.audit.findings.sort_by_key(start);
    inquiry.audit
}

impl<'e, 'a> Inquiry<'e, 'a> {
    fn figures(&self, identity: &Identity<'a>) -> impl Iterator<Item = Stated<'a>> {
        let ways = self.entries.ways_of(identity).iter();
        [identity.subject].into_iter().chain(ways.flat_map(|&(_, way)| self.tree.figures(way)))
    }

    fn suspects(&self) -> BTreeMap<Span, Suspect<'a>> {
        let mut suspects = BTreeMap::new();
        for figure in self.open.iter().flat_map(|&n| self.figures(&self.entries.identities[n])) {
            let suspect = Suspect { figure, broken: Vec::new(), held: Vec::new(), cost: 0 };
            suspects.entry(figure.value.span()).or_insert(suspect);
        }
        if suspects.is_empty() {
            return suspects;
        }
        for (n, identity) in self.entries.identities.iter().enumerate() {
            let ways = self.entries.ways_of(identity).iter();
            let cost = 1 + ways.map(|&(_, way)| self.tree.cost(way)).sum::<usize>();
            for figure in self.figures(identity) {
                let Some(suspect) = suspects.get_mut(&figure.value.span()) else { continue };
                if identity.holds.is_none() && !self.open.contains(&n) {
                    continue;
                }
                let list = identity.holds.map_or(&mut suspect.broken, |_| &mut suspect.held);
                if list.last() != Some(&n) {
                    list.push(n);
                    suspect.cost += cost;
                }
            }
        }
        suspects
    }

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
        let theories = ranked.into_iter().filter(affordable).filter_map(|it| self.theory(it));
        let mut rivals: BTreeMap<Vec<usize>, Vec<Theory<'a>>> = BTreeMap::new();
        for theory in theories.collect::<Vec<_>>() {
            rivals.entry(theory.mends.clone()).or_default().push(theory);
        }
        let mut rivals: Vec<_> = rivals.into_values().collect();
        rivals.sort_by_key(|rivals| Reverse(rivals.iter().map(|theory| theory.score).max()));
        rivals.iter().for_each(|rivals| self.settle(rivals));
    }

    /// The other value for a figure that explains the most, if any explains enough.
    fn theory(&self, suspect: &Suspect<'a>) -> Option<Theory<'a>> {
        let figure = suspect.figure;
        let radius = figure.precision.radius(figure.written);
        let slips = Slip::ALL.iter().filter(|slip| slip.befalls(figure)).map(|&slip| {
            let radius = figure.precision.loose_radius(figure.number, figure.written, None);
            (Some(slip), figure.number * slip.factor(), radius * slip.factor())
        });
        let solved = self.solutions(suspect).into_iter().map(|number| (None, number, radius));
        let mut best: Option<Theory<'a>> = None;
        let mut tried = Vec::new();
        // Of equals the first wins, so a slip of unit is preferred to a bare number.
        for guess @ (slip, number, radius) in solved.chain(slips).rev() {
            if !tried.contains(&guess) {
                tried.push(guess);
                let needed = if slip.is_some() { 1 } else { 2 };
                let least = best.as_ref().map_or(needed, |best| needed.max(best.score + 1));
                let trial = Trial { span: figure.value.span(), number, radius };
                best = self.weigh(suspect, slip, trial, least).or(best);
            }
        }
        best
    }

    /// The theory that a figure is as `trial` has it, unless that scores less than `least`.
    fn weigh(
        &self,
        suspect: &Suspect<'a>,
        slip: Option<Slip>,
        trial: Trial,
        least: isize,
    ) -> Option<Theory<'a>> {
        let holds = |n: usize| self.entries.would_hold(self.tree, n, trial);
        // It starts as if all were mended and only falls, so most trials end at their first miss.
        let mut score = suspect.broken.len() as isize;
        let mut lose = |points| {
            score -= points;
            (score >= least).then_some(())
        };
        lose(0)?;
        let mut mends = Vec::new();
        for &n in &suspect.broken {
            if holds(n) {
                mends.push(n);
            } else {
                lose(if self.entries.identities[n].force == Force::Hint { 1 } else { 3 })?;
            }
        }
        let figure = suspect.figure;
        // A wrong unit in the figure that was computed may well have been carried on.
        if slip.is_none() || !mends.iter().any(|&n| self.is_subject(n, figure.value)) {
            suspect.held.iter().filter(|&&n| !holds(n)).try_for_each(|_| lose(2))?;
        }
        Some(Theory { figure, number: trial.number, slip, mends, score })
    }

    /// The values of a figure at which its most precise broken identities would hold exactly.
    fn solutions(&self, suspect: &Suspect<'a>) -> Vec<f64> {
        if suspect.broken.len() < 2 {
            return Vec::new();
        }
        let coarseness = |identity: &&Identity<'a>| {
            let subject = identity.subject;
            (subject.precision.radius(subject.written) / subject.number).abs()
        };
        let mut broken: Vec<_> =
            suspect.broken.iter().map(|&n| &self.entries.identities[n]).collect();
        broken.sort_by(|a, b| coarseness(b).total_cmp(&coarseness(a)));
        let places = suspect.figure.precision.places(suspect.figure.written);
        let finest = &broken[broken.len().saturating_sub(MOST_SOLVED)..];
        let pairs = finest.iter().flat_map(|identity| {
            let ways = self.entries.ways_of(identity).iter().take(MOST_SOLVED);
            ways.rev().map(|&(_, way)| [identity.id, way])
        });
        let roots = pairs.filter_map(|pair| self.solve(pair, suspect.figure));
        roots.map(|root| quantize(root, places.min(12) as i32)).collect()
    }

    /// The value of `figure` at which two formulas are equal, by the secant method.
    fn solve(&self, [a, b]: [Id; 2], figure: Stated<'a>) -> Option<f64> {
        let gap = |number| {
            let trial = Some(Trial { span: figure.value.span(), number, radius: 0.0 });
            Some(self.tree.point(a, trial)? - self.tree.point(b, trial)?)
        };
        let mut last = (figure.number, gap(figure.number)?);
        let mut next = figure.number * 1.01 + 1e-4;
        for _ in 0..24 {
            let here = gap(next)?;
            let step = here * (next - last.0) / (here - last.1);
            (last, next) = ((next, here), next - step);
            if !step.is_finite() || step.abs() <= next.abs() * 1e-10 {
                break;
            }
        }
        next.is_finite().then_some(next)
    }

    fn is_subject(&self, identity: usize, value: Value<'a>) -> bool {
        self.entries.identities[identity].subject.value.span() == value.span()
    }

    /// Reports as one finding the identities that each of `rivals` would mend.
    fn settle(&mut self, rivals: &[Theory<'a>]) {
        let Some(first) = rivals.first() else { return };
        let mends: Vec<_> = first.mends.iter().copied().filter(|n| self.open.contains(n)).collect();
        let standing = |theory: &Theory<'a>| {
            let value = theory.figure.value;
            let is_subject = mends.iter().any(|&n| self.is_subject(n, value));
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
        let is_own = |&n: &usize| culprit.is_some_and(|it| self.is_subject(n, it.figure.value));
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
