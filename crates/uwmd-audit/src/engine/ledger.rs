//! The identities that a deal should satisfy, and whether it does.

use std::cell::RefCell;
use std::ops::Range;

use uwmd_parse::{Document, Finding, Rule, Severity, Value};

use super::Expr;
use super::evaluate::{Trial, Width};
use super::expr::{Id, Stated, Tree};
use crate::Prior;

/// What it means when a figure fits none of its formulas.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Force {
    /// The identity is broken: an error.
    Firm,
    /// A warning, as another convention might give the figure; an error if it is further from
    /// the nearest convention than they are from each other.
    Conventional,
    /// A warning: the deal may rest on something that it does not state.
    Usual,
    /// Lines against their total. More than the total is an error; less is this, if anything.
    Partial(Option<Severity>),
    /// Nothing by itself, as sound deals often differ here; but it helps to find a culprit.
    Hint,
}

impl Force {
    /// This force if `condition` holds, else `otherwise`.
    pub(crate) fn when(self, condition: bool, otherwise: Self) -> Self {
        if condition { self } else { otherwise }
    }
}

/// A way to arrive at a figure, and a phrase for it that fits "… comes to 1,200".
pub(crate) type Way<'a> = (&'static str, Expr<'a>);

/// A stated figure, and the formulas of which it should fit one. The first is the usual one.
pub(super) struct Identity<'a> {
    pub(super) rule: &'static Rule,
    pub(super) force: Force,
    pub(super) id: Id,
    pub(super) subject: Stated<'a>,
    pub(super) ways: Range<usize>,
    /// The narrowest reading under which it holds.
    pub(super) holds: Option<Width>,
}

/// A finding that is not about arithmetic, and the figures that it rests on.
pub(super) struct Claim<'a> {
    pub(super) finding: Finding,
    pub(super) rests_on: Vec<Value<'a>>,
}

#[derive(Default)]
pub(super) struct Entries<'a> {
    pub(super) identities: Vec<Identity<'a>>,
    pub(super) ways: Vec<(&'static str, Id)>,
    pub(super) false_claims: Vec<Claim<'a>>,
    pub(super) true_claims: usize,
    pub(super) reports: Vec<Finding>,
    /// The worst of the reports that were not kept, as the prior checks have them.
    pub(super) reported_elsewhere: Option<Severity>,
    /// Wrong terms that are in no formula's tree, each with the figures that it throws off.
    pub(super) causes: Vec<Claim<'a>>,
    /// Fractions that are too large to be one, and whether that alone proves the slip.
    pub(super) percentages: Vec<(Value<'a>, bool)>,
}

impl Entries<'_> {
    pub(super) fn ways_of(&self, identity: &Identity<'_>) -> &[(&'static str, Id)] {
        &self.ways[identity.ways.clone()]
    }

    pub(super) fn is_subject(&self, identity: usize, value: Value<'_>) -> bool {
        self.identities[identity].subject.value.span() == value.span()
    }

    /// Whether an identity would hold if one figure were different.
    pub(super) fn would_hold(&self, tree: &Tree<'_>, identity: usize, trial: Trial) -> bool {
        let identity = &self.identities[identity];
        let fits = |&(_, way): &(_, Id)| tree.agree([identity.id, way], Width::Loose, Some(trial));
        self.ways_of(identity).iter().any(|way| fits(way) == Some(true))
    }
}

/// Everything that the rules have asserted of a deal.
#[derive(Default)]
pub(crate) struct Ledger<'a> {
    pub(super) tree: RefCell<Tree<'a>>,
    pub(super) entries: RefCell<Entries<'a>>,
    prior: Option<&'a Prior>,
}

impl<'a> Ledger<'a> {
    /// An empty ledger, which reads figures as `deal` rounds them.
    pub(crate) fn new(deal: &Document, prior: &'a Prior) -> Self {
        let tree = Tree { rounding: super::rounding::unit(deal), ..Tree::default() };
        Self { tree: RefCell::new(tree), prior: Some(prior), ..Self::default() }
    }

    /// Records that one wrong term is why `effects` do not follow. `finding` stands for them all,
    /// and is as severe as the worst.
    pub(crate) fn cause(&self, finding: Finding, effects: &[Expr<'a>]) {
        let rests_on = effects.iter().filter_map(|figure| figure.value()).collect();
        self.entries.borrow_mut().causes.push(Claim { finding, rests_on });
    }

    /// Records a statement that is true or false, such as which limit binds. If false it is
    /// reported, unless one of the figures that it rests on is found to be at fault.
    pub(crate) fn claim(
        &self,
        holds: bool,
        rests_on: &[Expr<'a>],
        finding: impl FnOnce() -> Finding,
    ) {
        if holds {
            self.entries.borrow_mut().true_claims += 1;
        } else {
            let rests_on = rests_on.iter().filter_map(|figure| figure.value()).collect();
            let claim = Claim { finding: finding(), rests_on };
            self.entries.borrow_mut().false_claims.push(claim);
        }
    }

    /// Records a finding that no identity is behind.
    pub(crate) fn report(&self, finding: Finding) {
        let mut entries = self.entries.borrow_mut();
        if self.prior.is_some_and(|prior| prior.has(&finding)) {
            entries.reported_elsewhere = entries.reported_elsewhere.max(Some(finding.severity()));
        } else {
            entries.reports.push(finding);
        }
    }

    /// Records a number that looks like a percentage where a fraction belongs. Unless it is
    /// `certain`, the identities that it is part of decide.
    pub(crate) fn suspect_percentage(&self, value: Value<'a>, certain: bool) {
        self.entries.borrow_mut().percentages.push((value, certain));
    }
}

impl<'a> Expr<'a> {
    /// Asserts that this stated figure is `formula`.
    pub(crate) fn equals(self, rule: &'static Rule, label: &'static str, formula: Self) {
        self.fits(rule, Force::Firm, &[(label, formula)]);
    }

    /// Asserts that this stated figure fits one of `ways`. Those that have no value are left out,
    /// and if none has, nothing is asserted.
    pub(crate) fn fits(self, rule: &'static Rule, force: Force, ways: &[Way<'a>]) {
        let tree = self.ledger.tree.borrow();
        let Some((id, subject)) = self.id.and_then(|id| Some((id, tree.stated(id)?))) else {
            return;
        };
        let is_other =
            |way| tree.stated(way).is_none_or(|it| it.value.span() != subject.value.span());
        let mut entries = self.ledger.entries.borrow_mut();
        let start = entries.ways.len();
        let present = ways.iter().filter_map(|&(label, way)| Some((label, way.id?)));
        entries.ways.extend(present.filter(|&(_, way)| is_other(way)));
        let ways = &entries.ways[start..];
        let agree = |width, way| tree.agree([id, way], width, None);
        let fits = |&width: &Width| ways.iter().any(|&(_, way)| agree(width, way) == Some(true));
        let holds = [Width::Tight, Width::Loose].into_iter().find(fits);
        if holds.is_some() || ways.iter().any(|&(_, way)| tree.point(way, None).is_some()) {
            let ways = start..entries.ways.len();
            entries.identities.push(Identity { rule, force, id, subject, ways, holds });
        }
    }

    /// Whether the two can stand for the same number. It asserts nothing.
    pub(crate) fn agrees_with(self, other: Self) -> bool {
        let tree = self.ledger.tree.borrow();
        let pair = self.id.zip(other.id);
        pair.and_then(|(a, b)| tree.agree([a, b], Width::Loose, None)) == Some(true)
    }

    /// Whether this is more than `other`, however the figures are rounded.
    pub(crate) fn exceeds(self, other: Self) -> bool {
        self.number().zip(other.number()).is_some_and(|(a, b)| a > b) && !self.agrees_with(other)
    }
}
