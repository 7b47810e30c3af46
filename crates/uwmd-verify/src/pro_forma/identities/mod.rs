//! The fourteen identities that have arithmetic, and what all of them ask of a relationship
//! (RFC 0092 4b).

mod dated;
mod lease_up;
mod loan;
mod stack;

use std::collections::HashSet;

use uwmd_parse::{Block, Figure, Mismatch, Value, quantize};

use super::address::{Address, Place, Snapshot};
use super::claim::Claim;
use super::reason::{Admitted, Obstacle, Reason};
use super::relationship::{Binding, Relationship};

/// What each block has been read into, so that no relationship reads it again.
#[derive(Default)]
pub(super) struct Workings<'a> {
    streams: dated::Streams,
    stacks: stack::Stacks,
    schedules: lease_up::Schedules<'a>,
}

type Recompute = for<'a> fn(&mut Run<'_, 'a>, Block<'a>) -> Admitted<Recomputed>;

struct Identity {
    id: &'static str,
    unit: &'static str,
    /// The role that binds a whole block, and that block's section.
    subject: (&'static str, &'static str),
    /// The other roles that it may have.
    roles: &'static [&'static str],
    /// Which of `over` and `through` it needs. It admits no other.
    selectors: &'static [&'static str],
    /// The pointers at which the subject states this figure itself; `*` is any step.
    homes: &'static [&'static str],
    /// The code under which the section's own verifier reports a disagreement.
    disagrees: Option<&'static str>,
    recompute: Recompute,
}

fn identities() -> impl Iterator<Item = &'static Identity> {
    [dated::ALL, stack::ALL, lease_up::ALL, loan::ALL].into_iter().flatten()
}

impl Identity {
    fn has_home(&self, address: &Address) -> bool {
        let steps = || address.pointer.split('/');
        let fits = |home: &&str| {
            home.split('/').count() == steps().count()
                && home
                    .split('/')
                    .zip(steps())
                    .all(|(wanted, step)| wanted == "*" || wanted == step)
        };
        address.section == self.subject.1 && self.homes.iter().any(fits)
    }
}

/// Whether a section states the result of one of the identities at `address`.
pub(super) fn is_home(address: &Address) -> bool {
    identities().any(|identity| identity.has_home(address))
}

/// A figure, and how it is compared and shown.
struct Recomputed {
    figure: f64,
    places: i32,
    working: String,
}

/// What came of one relationship by itself, before its prerequisites are considered.
#[derive(Default)]
pub(super) struct Outcome<'a> {
    pub(super) computed: Option<f64>,
    pub(super) obstacle: Option<Obstacle>,
    pub(super) mismatch: Option<Mismatch>,
    /// The code that the section's own verifier has for the failure.
    pub(super) native_code: Option<&'static str>,
    /// The places that the figure is made from; one that is a list stands for all that it holds.
    pub(super) reads: Vec<Place<'a>>,
    /// A result that stands in for an input, and so joins the inventory.
    pub(super) prerequisite: Option<Place<'a>>,
    /// The period and the loan that its bindings give the target.
    pub(super) period: Option<String>,
    pub(super) loan: Option<Block<'a>>,
}

/// One relationship being checked.
struct Run<'r, 'a> {
    identity: &'static Identity,
    relationship: &'r Relationship<'a>,
    snapshot: &'r mut Snapshot<'a>,
    outcome: &'r mut Outcome<'a>,
}

pub(super) fn evaluate<'a>(
    relationship: &Relationship<'a>,
    claim: &Claim<'a>,
    snapshot: &mut Snapshot<'a>,
) -> Outcome<'a> {
    let mut outcome = Outcome::default();
    let result = identity_of(relationship, claim).and_then(|identity| {
        Run { identity, relationship, snapshot, outcome: &mut outcome }.compare()
    });
    Outcome { obstacle: result.err(), ..outcome }
}

fn identity_of(relationship: &Relationship<'_>, claim: &Claim<'_>) -> Admitted<&'static Identity> {
    if let Some(registry) = claim.foreign_registry {
        return Err(Reason::UnsupportedRegistry.at(registry, "the claim's registry is not defined"));
    }
    relationship.shape.clone()?;
    let identity =
        identities().find(|known| known.id == relationship.identity).ok_or_else(|| {
            let cause = format!("the profile has no arithmetic called `{}`", relationship.identity);
            Reason::IdentityNotDefined.at(relationship.origin.value, cause)
        })?;
    relationship.conventions.all_registered().map(|()| identity)
}

impl<'r, 'a> Run<'r, 'a> {
    fn compare(mut self) -> Admitted<()> {
        self.admit_roles()?;
        self.admit_selectors()?;
        self.admit_unit()?;
        let subject = self.subject()?;
        let target = &self.relationship.target;
        let (stated, claim) = target.number(self.origin(), Reason::MissingTarget)?;
        self.admit_home(subject)?;
        let Recomputed { figure, places, working } = (self.identity.recompute)(&mut self, subject)?;
        let holds_target = |read: &Place<'_>| {
            target
                .id
                .strip_prefix(&read.id)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        if self.outcome.reads.iter().any(holds_target) {
            return Err(Reason::SelfCopy.at(self.origin(), "it is one of its own inputs"));
        }
        if !figure.is_finite() {
            return Err(Reason::ProcedureRefuses.at(self.origin(), "it is too large to hold"));
        }
        self.outcome.computed = Some(figure);
        let rounded = quantize(figure, places);
        if quantize(stated, places) == rounded {
            return Ok(());
        }
        self.outcome.native_code = self.identity.disagrees;
        self.outcome.mismatch = Some(Mismatch::new(stated, rounded).with_working(working));
        let cause = format!("`{}` works out at {}", self.identity.id, Figure(rounded));
        Err(Reason::Disagrees.at(claim, cause))
    }

    fn origin(&self) -> Value<'a> {
        self.relationship.origin.value
    }

    fn admit_roles(&self) -> Admitted<()> {
        let Identity { id, subject, roles, .. } = self.identity;
        let mut seen = HashSet::new();
        for Binding { role, origin, .. } in &self.relationship.inputs {
            if *role != subject.0 && !roles.contains(role) {
                return Err(
                    Reason::InvalidBinding.at(origin.value, format!("`{id}` has no role `{role}`"))
                );
            }
            if !seen.insert(role) {
                return Err(
                    Reason::InvalidBinding.at(origin.value, format!("`{role}` is bound twice"))
                );
            }
        }
        Ok(())
    }

    /// A `period` must be that of the target's row. Only `net_cash_flow` can give one to a target
    /// that lies in no row.
    fn admit_selectors(&self) -> Admitted<()> {
        let Identity { id, selectors, .. } = self.identity;
        for (name, value) in self.origin().get("selectors").into_iter().flat_map(Value::members) {
            if name != "period" && !selectors.contains(&name) {
                let cause = format!("`{id}` does not admit the selector `{name}`");
                return Err(Reason::UnsupportedSelector.at(value, cause));
            }
        }
        if let Some(name) = selectors.iter().find(|it| self.relationship.selector(it).is_none()) {
            let cause = format!("`{id}` needs the selector `{name}`");
            return Err(Reason::UnsupportedSelector.at(self.origin(), cause));
        }
        let Some(period) = self.relationship.selector("period") else { return Ok(()) };
        let own = self.relationship.target.period.map(|period| period.to_string());
        if own.as_deref() == period.as_str() || own.is_none() && selectors.contains(&"period") {
            return Ok(());
        }
        Err(Reason::ContextMismatch.at(period, format!("it does not lie in the period {period}")))
    }

    fn admit_unit(&self) -> Admitted<()> {
        let Identity { id, unit, .. } = *self.identity;
        if let Some(other) = self.origin().get("unit").filter(|it| it.as_str() != Some(unit)) {
            return Err(Reason::UnitMismatch
                .at(other, format!("the unit of `{id}` is `{unit}`, not {other}")));
        }
        if unit == "$" { self.admit_currency(Reason::NoAgreedCurrency) } else { Ok(()) }
    }

    /// The relationship and the frontmatter must each name the currency (RFC 0128 T1, T10).
    fn admit_currency(&self, reason: Reason) -> Admitted<()> {
        let (own, deal) = (self.origin().get("currency"), self.snapshot.deal.frontmatter());
        let cause = match (own, deal.str_at("currency_code")) {
            (Some(own), Some(code)) if own.as_str() == Some(code) => return Ok(()),
            (Some(own), Some(code)) => format!("its currency is {own}, but the deal's is `{code}`"),
            (Some(_), None) => "the frontmatter has no `currency_code`".to_owned(),
            (None, _) => "the relationship states no `currency`".to_owned(),
        };
        Err(reason.at(own.unwrap_or(self.origin()), cause))
    }

    fn subject(&self) -> Admitted<Block<'a>> {
        let (role, section) = self.identity.subject;
        let Binding { place, origin, .. } = self.bound_to(role, section, "")?;
        place.block.ok_or_else(|| place.absence(origin.value, Reason::MissingInput))
    }

    /// A section's own figure is checked only by its own identity, against its own block.
    fn admit_home(&self, subject: Block<'a>) -> Admitted<()> {
        let (target, Identity { id, subject: (role, _), .. }) =
            (&self.relationship.target, self.identity);
        let cause = if is_home(&target.address) && !self.identity.has_home(&target.address) {
            format!("it is the result of another identity than `{id}`")
        } else if (is_home(&target.address) || *id == "ltv")
            && target.block.is_some_and(|own| own.section() == subject.section() && own != subject)
        {
            format!("it belongs to another {role} than the one that is bound")
        } else {
            return Ok(());
        };
        Err(Reason::ContextMismatch.at(self.origin(), cause))
    }

    fn binding(&self, role: &str) -> Admitted<&'r Binding<'a>> {
        self.relationship.input(role).ok_or_else(|| {
            let cause = format!("`{}` needs an input with the role `{role}`", self.identity.id);
            Reason::MissingInput.at(self.origin(), cause)
        })
    }

    /// The binding of a role that has only one home.
    fn bound_to(&self, role: &str, section: &str, pointer: &str) -> Admitted<&'r Binding<'a>> {
        let binding = self.binding(role)?;
        if binding.place.is(section, pointer) {
            return Ok(binding);
        }
        let cause = format!("`{role}` must be `{section}{pointer}`, not {}", binding.place.address);
        Err(Reason::InvalidBinding.at(binding.origin.value, cause))
    }

    /// Reads the number that is bound.
    fn number(&mut self, binding: &Binding<'a>) -> Admitted<f64> {
        self.outcome.reads.push(binding.place.clone());
        Ok(binding.place.number(binding.origin.value, Reason::MissingInput)?.0)
    }

    /// Reads what is at `pointer` in the subject.
    fn read(&mut self, subject: Block<'a>, pointer: impl Into<String>) -> Place<'a> {
        let place = self.snapshot.within(subject, pointer);
        self.outcome.reads.push(place.clone());
        place
    }

    /// Reads the number at `pointer` in the subject.
    fn number_in(&mut self, subject: Block<'a>, pointer: impl Into<String>) -> Admitted<f64> {
        Ok(self.read(subject, pointer).number(subject.content(), Reason::MissingInput)?.0)
    }
}

fn quotient(dividend: f64, divisor: f64) -> String {
    format!("{} ÷ {}", Figure(quantize(dividend, 2)), Figure(quantize(divisor, 2)))
}
