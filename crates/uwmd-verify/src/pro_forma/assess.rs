//! From a claim to the state of each of its assertions (RFC 0092 6a, "States and precedence").

use std::collections::{BTreeMap, HashSet};

use uwmd_parse::{Block, Finding, Value, Verdict};

use super::address::{Place, Snapshot};
use super::claim::Claim;
use super::identities::{self, Outcome};
use super::inventory::{Inventory, Row};
use super::ledger::{Exclusion, Ledger};
use super::reason::{Obstacle, Reason};
use super::relationship::Relationship;
use super::report::{Assertion, Assessment, Checked, Input, Target};
use super::rules::{EMPTY, REFUSED, UNCHECKED, WRONG};
use crate::count;

/// Each relationship lists every assertion that it reads, which may be a whole stream's rows.
const MOST_DEPENDENCIES: usize = 1_000_000;

/// A relationship that applies, and all its copies.
pub(super) struct Evaluated<'r, 'a> {
    pub(super) relationship: &'r Relationship<'a>,
    pub(super) origins: Vec<String>,
    pub(super) outcome: Outcome<'a>,
    /// The assertions that it reads.
    pub(super) dependencies: Vec<usize>,
    /// What one of those does to it, if it holds by itself.
    pub(super) blocked: Option<Obstacle>,
}

impl Evaluated<'_, '_> {
    pub(super) fn obstacle(&self) -> Option<&Obstacle> {
        self.outcome.obstacle.as_ref().or(self.blocked.as_ref())
    }
}

pub(super) fn verdict_of(obstacle: Option<&Obstacle>) -> Verdict {
    match obstacle {
        None => Verdict::Verified,
        Some(obstacle) if obstacle.reason.is_failure() => Verdict::Failed,
        Some(_) => Verdict::Unverifiable,
    }
}

/// Refuses a claim with too many dependencies to list.
pub(super) fn assess<'a>(
    claim: Claim<'a>,
    snapshot: &mut Snapshot<'a>,
) -> Result<Assessment, Finding> {
    let relationships = Relationship::all(&claim, snapshot);
    let mut inventory = Inventory::of(&claim, snapshot);
    let mut evaluated = evaluate(&relationships, &claim, &mut inventory, snapshot);
    let (rows, inputs) = inventory.classified();
    let positions: BTreeMap<_, _> = rows.iter().map(|row| row.place.id.as_str()).zip(0..).collect();
    let mut listed = 0;
    for check in &mut evaluated {
        check.dependencies = dependencies(&check.outcome.reads, &positions);
        listed += check.dependencies.len();
        if listed > MOST_DEPENDENCIES {
            let most = count(MOST_DEPENDENCIES, "asserted figure");
            let finding = REFUSED.finding(format!("the relationships read over {most} in all"));
            let remedy = "Declare the rows that they read as inputs, or split the claim.";
            return Err(finding.at(check.relationship.origin.value).with_remedy(remedy));
        }
    }
    let mut standings: Vec<_> = rows.iter().map(|row| Standing::of(row, &evaluated)).collect();
    for (relationship, rival) in relationships.iter().filter_map(|it| Some((it, it.rival?))) {
        if let Some(&row) = positions.get(relationship.target.id.as_str()) {
            standings[row].doubt(
                Reason::Conflict,
                rival,
                "two declarations of one check or `id` differ",
            );
        }
    }
    settle(&rows, &standings, &mut evaluated);

    let mut findings = Vec::new();
    let assert = |(row, standing): (&Row<'a>, &Standing<'a>)| {
        findings.extend(standing.findings(row, &evaluated));
        let target = Target::of(&row.place, standing.period.clone(), standing.loan);
        Assertion::new(
            row,
            target,
            standing.verdict(row, &evaluated),
            standing.reasons(row, &evaluated),
        )
    };
    let assertions: Vec<_> = rows.iter().zip(&standings).map(assert).collect();
    let checked = |check: &Evaluated<'_, 'a>| {
        Checked::new(check, positions.get(check.relationship.target.id.as_str()), &assertions)
    };
    let ledger = Ledger::of(&claim, snapshot);
    let faults: Vec<_> = claim.faults().into_iter().chain(ledger.faults).collect();
    findings.extend(ledger.gaps.iter().map(|gap| gap.finding.clone()));
    findings.extend(faults.iter().map(|fault| fault.finding.clone()));
    if assertions.is_empty() {
        let message = "the pro forma asserts no figure, so it gives no financial assurance";
        findings.push(EMPTY.finding(message).at(claim.root.value));
    }
    let excluded = relationships.iter().filter_map(|it| {
        Some(Exclusion { origin: it.origin.pointer.clone(), reason: it.exclusion()?.to_owned() })
    });
    Ok(Assessment {
        claim: Target::of(&snapshot.within(claim.block, claim.root.pointer), None, None),
        relationships: evaluated.iter().map(checked).collect(),
        assertions,
        inputs: inputs.iter().map(Input::new).collect(),
        members: ledger.members,
        gaps: ledger.gaps,
        exclusions: excluded.chain(ledger.exclusions).collect(),
        faults,
        findings,
    })
}

/// Checks each distinct relationship that applies, and lists its target and its numeric inputs.
/// Setting a relationship aside does not take a stated figure off the list.
fn evaluate<'r, 'a>(
    relationships: &'r [Relationship<'a>],
    claim: &Claim<'a>,
    inventory: &mut Inventory<'a>,
    snapshot: &mut Snapshot<'a>,
) -> Vec<Evaluated<'r, 'a>> {
    let (mut evaluated, mut positions) = (Vec::new(), BTreeMap::new());
    for relationship in relationships {
        let Relationship { target, origin, inputs, first, .. } = relationship;
        let applies = relationship.exclusion().is_none();
        if !applies && target.value.is_none_or(Value::is_null) {
            continue;
        }
        let row = inventory.add(target, origin, snapshot);
        row.is_computed = true;
        if !applies {
            continue;
        }
        let position = *positions.entry(first).or_insert(evaluated.len());
        if position == evaluated.len() {
            row.relationships.push(position);
            let outcome = identities::evaluate(relationship, claim, snapshot);
            if let Some(prerequisite) = &outcome.prerequisite {
                inventory.add(prerequisite, origin, snapshot);
            }
            let (origins, dependencies) = (Vec::new(), Vec::new());
            evaluated.push(Evaluated {
                relationship,
                origins,
                outcome,
                dependencies,
                blocked: None,
            });
        }
        evaluated[position].origins.push(origin.pointer.clone());
        for input in inputs.iter().filter(|it| it.place.value.and_then(Value::as_f64).is_some()) {
            inventory.add(&input.place, &input.origin, snapshot);
        }
    }
    evaluated
}

/// The assertions at or under the places that were read.
fn dependencies(reads: &[Place<'_>], positions: &BTreeMap<&str, usize>) -> Vec<usize> {
    let mut found = Vec::new();
    for Place { id, .. } in reads {
        let inside = format!("{id}/");
        let under = positions.range(inside.as_str()..).take_while(|it| it.0.starts_with(&inside));
        found.extend(positions.get(id.as_str()).into_iter().chain(under.map(|it| it.1)));
    }
    found.sort_unstable();
    found.dedup();
    found
}

/// Decides each assertion after those that it reads, and blocks what reads an unverified one. What
/// is never reached lies on a cycle or beyond one.
fn settle(rows: &[Row<'_>], standings: &[Standing<'_>], evaluated: &mut [Evaluated<'_, '_>]) {
    let (mut waiting, mut readers) = (vec![0_usize; rows.len()], vec![Vec::new(); rows.len()]);
    for (reader, row) in rows.iter().enumerate() {
        for &check in &row.relationships {
            waiting[reader] += evaluated[check].dependencies.len();
            evaluated[check]
                .dependencies
                .iter()
                .for_each(|&read| readers[read].push((reader, check)));
        }
    }
    let mut ready: Vec<_> = (0..rows.len()).filter(|&row| waiting[row] == 0).collect();
    while let Some(index) = ready.pop() {
        let (row, verdict) = (&rows[index], standings[index].verdict(&rows[index], evaluated));
        for &(reader, check) in &readers[index] {
            if verdict != Verdict::Verified {
                let cause = format!("it rests on {}, which is not verified", row.place.address);
                evaluated[check].blocked = Some(Reason::Blocked.at(row.shown, cause));
            }
            waiting[reader] -= 1;
            ready.extend((waiting[reader] == 0).then_some(reader));
        }
    }
    for check in evaluated {
        if let Some(&read) = check.dependencies.iter().find(|&&read| waiting[read] > 0) {
            let cause =
                format!("it rests on {}, which leads round in a circle", rows[read].place.address);
            check.blocked = Some(Reason::Cycle.at(rows[read].shown, cause));
        }
    }
}

/// An assertion's context, and the doubts on it that are not those of one relationship.
struct Standing<'a> {
    period: Option<String>,
    loan: Option<Block<'a>>,
    doubts: Vec<Obstacle>,
}

impl<'a> Standing<'a> {
    fn of(row: &Row<'a>, evaluated: &[Evaluated<'_, 'a>]) -> Self {
        let outcomes = || row.relationships.iter().map(|&check| &evaluated[check].outcome);
        let periods = only(outcomes().filter_map(|outcome| outcome.period.clone()));
        let loans = only(outcomes().filter_map(|outcome| outcome.loan));
        let is_ambiguous = periods.is_err() || loans.is_err();
        let mut standing = Self {
            period: periods.unwrap_or_default(),
            loan: loans.unwrap_or_default(),
            doubts: Vec::new(),
        };
        if row.relationships.is_empty() {
            let cause = match row.is_computed {
                true => "it is a result, and no relationship that applies derives it",
                false => "no relationship derives it, and no row declares it an input",
            };
            standing.doubt(Reason::NotClaimed, row.shown, cause);
        }
        if let Some(family) = row.other_family {
            standing.doubt(Reason::AmbiguousFamily, family, "its rows give it different families");
        }
        if is_ambiguous {
            let cause = "its relationships give it different periods or loans";
            standing.doubt(Reason::AmbiguousContext, row.shown, cause);
        }
        standing
    }

    fn doubt(&mut self, reason: Reason, value: Value<'_>, cause: &str) {
        if self.doubts.iter().all(|doubt| doubt.reason != reason) {
            self.doubts.push(reason.at(value, cause));
        }
    }

    fn obstacles<'s>(
        &'s self,
        row: &'s Row<'_>,
        evaluated: &'s [Evaluated<'_, '_>],
    ) -> Vec<&'s Obstacle> {
        let of_checks = row.relationships.iter().filter_map(|&check| evaluated[check].obstacle());
        of_checks.chain(&self.doubts).collect()
    }

    fn verdict(&self, row: &Row<'_>, evaluated: &[Evaluated<'_, '_>]) -> Verdict {
        self.obstacles(row, evaluated).into_iter().map(Some).map(verdict_of).collect()
    }

    fn reasons(&self, row: &Row<'_>, evaluated: &[Evaluated<'_, '_>]) -> Vec<Reason> {
        let mut seen = HashSet::new();
        let reasons = self.obstacles(row, evaluated).into_iter().map(|obstacle| obstacle.reason);
        reasons.filter(|&reason| seen.insert(reason)).collect()
    }

    fn findings(&self, row: &Row<'_>, evaluated: &[Evaluated<'_, '_>]) -> Vec<Finding> {
        let checks = row.relationships.iter().map(|&check| &evaluated[check]);
        let of_checks = checks.filter_map(|check| match check.obstacle()? {
            obstacle if obstacle.reason.is_failure() => Some(wrong(row, check, obstacle)),
            obstacle => Some(unchecked(row, obstacle)),
        });
        of_checks.chain(self.doubts.iter().map(|doubt| unchecked(row, doubt))).collect()
    }
}

/// The one value that all are, if there is any; an error if they differ.
fn only<T: PartialEq>(mut all: impl Iterator<Item = T>) -> Result<Option<T>, ()> {
    let first = all.next();
    if all.all(|other| Some(other) == first) { Ok(first) } else { Err(()) }
}

fn wrong(row: &Row<'_>, check: &Evaluated<'_, '_>, obstacle: &Obstacle) -> Finding {
    let Outcome { mismatch, reads, .. } = &check.outcome;
    let lead = if mismatch.is_some() { "" } else { "none can be computed: " };
    let message =
        format!("{} is stated as {}, but {lead}{}", row.place.address, row.shown, obstacle.cause);
    let finding =
        mismatch.iter().cloned().fold(WRONG.finding(message).at(row.shown), Finding::with_mismatch);
    let inputs = reads.iter().filter_map(|read| read.value).map(|input| (input, "read from here"));
    let related = inputs.chain([(check.relationship.origin.value, "the relationship")]);
    related.fold(finding, |finding, (value, label)| finding.with_related(value.location(), label))
}

fn unchecked(row: &Row<'_>, obstacle: &Obstacle) -> Finding {
    let Obstacle { reason, cause, location } = obstacle;
    let message = format!("{} cannot be checked: {cause} ({})", row.place.address, reason.id());
    let finding = UNCHECKED.finding(message).at(row.shown);
    if *reason == Reason::NotClaimed {
        finding.with_remedy(match row.is_computed {
            true => {
                "Add a relationship with this `target`, if one of the profile's identities fits."
            }
            false => "Add a relationship with this `target`, or a row whose `kind` is `input`.",
        })
    } else if location.span() == row.shown.location().span() {
        finding
    } else {
        finding.with_related(location.clone(), "the cause")
    }
}
