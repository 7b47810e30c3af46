//! The search for a figure at fault: one for which a single other value mends several identities.

use std::collections::{BTreeMap, BTreeSet};

use uwmd_parse::{Span, quantize};

use super::evaluate::Trial;
use super::explain::Slip;
use super::expr::{Id, Node, Stated, Tree};
use super::ledger::{Entries, Force, Identity};

/// How many of a figure's identities, and how many ways of each, are solved for its value.
const MOST_SOLVED: usize = 4;

/// A figure in a broken identity, and every identity that it is part of.
pub(super) struct Suspect<'a> {
    figure: Stated<'a>,
    pub(super) broken: Vec<usize>,
    held: Vec<usize>,
    /// The work of trying one value in all of those identities.
    pub(super) cost: usize,
}

/// Another value for a figure, and the identities that it mends.
pub(super) struct Theory<'a> {
    pub(super) figure: Stated<'a>,
    pub(super) number: f64,
    pub(super) slip: Option<Slip>,
    pub(super) mends: Vec<usize>,
    /// What it mends, less twice what it breaks or leaves broken.
    pub(super) score: isize,
}

pub(super) struct Search<'e, 'a> {
    pub(super) tree: &'e Tree<'a>,
    pub(super) entries: &'e Entries<'a>,
}

impl<'a> Search<'_, 'a> {
    /// The figures of the `open` identities, by their places.
    pub(super) fn suspects(&self, open: &BTreeSet<usize>) -> BTreeMap<Span, Suspect<'a>> {
        let (mut suspects, mut figures) = (BTreeMap::new(), Vec::new());
        for &n in open {
            self.survey(&self.entries.identities[n], &mut figures);
            for &figure in &figures {
                let suspect = || Suspect { figure, broken: Vec::new(), held: Vec::new(), cost: 0 };
                suspects.entry(figure.value.span()).or_insert_with(suspect);
            }
        }
        if suspects.is_empty() {
            return suspects;
        }
        let identities = self.entries.identities.iter().enumerate();
        for (n, identity) in identities.filter(|(n, it)| it.holds.is_some() || open.contains(n)) {
            let cost = self.survey(identity, &mut figures);
            for figure in &figures {
                let Some(suspect) = suspects.get_mut(&figure.value.span()) else { continue };
                let list = identity.holds.map_or(&mut suspect.broken, |_| &mut suspect.held);
                if list.last() != Some(&n) {
                    list.push(n);
                    suspect.cost += cost;
                }
            }
        }
        suspects
    }

    /// Sets `figures` to those of an identity, with repeats, and gives the cost of evaluating it.
    fn survey(&self, identity: &Identity<'a>, figures: &mut Vec<Stated<'a>>) -> usize {
        figures.clear();
        figures.push(identity.subject);
        let mut cost = 1;
        for &(_, way) in self.entries.ways_of(identity) {
            self.tree.walk(way, &mut |node| {
                cost += self.tree.cost(node);
                if let Node::Stated(figure) = node {
                    figures.push(figure);
                }
            });
        }
        cost
    }

    /// The other value for a figure that explains the most, if any explains enough.
    pub(super) fn theory(&self, suspect: &Suspect<'a>) -> Option<Theory<'a>> {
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
        if slip.is_none() || !mends.iter().any(|&n| self.entries.is_subject(n, figure.value)) {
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
}
