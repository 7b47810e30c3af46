//! Relationships: their shape, which are the same, and which collide (RFC 0092 6a).

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;

use uwmd_integrity::canonical_value;
use uwmd_parse::{Span, Value};

use super::address::{Address, Place, Snapshot};
use super::claim::{Claim, Origin, stray};
use super::conventions::Conventions;
use super::reason::{Admitted, Reason};

/// A member's name, whether it is required, what it must be, and the test of that.
type Member = (&'static str, bool, &'static str, fn(Value<'_>) -> bool);

const fn text(name: &'static str, is_required: bool) -> Member {
    (name, is_required, "text", |value| value.as_str().is_some())
}

const MEMBERS: [Member; 10] = [
    text("id", false),
    text("identity", true),
    ("procedure_version", true, "the text \"1\"", |value| value.as_str() == Some("1")),
    ("target", true, "an address", |value| value.is_object()),
    ("inputs", true, "a list of which each item is a `role` and an `address`", are_bindings),
    text("unit", true),
    text("currency", false),
    ("conventions", false, "an object", |value| value.is_object()),
    ("selectors", false, SELECTORS, are_selectors),
    ("applicability", false, "`applicable`, with a `reason` if that is false", is_applicability),
];

fn are_bindings(inputs: Value<'_>) -> bool {
    let is_binding = |input: Value<'_>| {
        input.str_at("role").is_some()
            && Address::read(input, "address").is_some()
            && stray(input, &["role", "address"]).is_none()
    };
    inputs.is_array() && inputs.items().all(is_binding)
}

const SELECTORS: &str = "at most `over` and `period` as text, and `through` as a position from 1";

/// RFC 0128 T11.
fn are_selectors(selectors: Value<'_>) -> bool {
    let is_selector = |(name, value): (&str, Value<'_>)| match name {
        "over" | "period" => value.as_str().is_some(),
        "through" => value.as_f64().is_some_and(|n| n >= 1.0 && n.fract() == 0.0),
        _ => false,
    };
    selectors.is_object() && selectors.members().all(is_selector)
}

fn is_applicability(value: Value<'_>) -> bool {
    let applies = value.get("applicable").and_then(Value::as_bool);
    let is_complete = match (applies, value.get("reason").map(Value::as_str)) {
        (Some(true), None | Some(Some(_))) => true,
        (Some(false), Some(Some(reason))) => !reason.trim().is_empty(),
        _ => false,
    };
    is_complete && stray(value, &["applicable", "reason"]).is_none()
}

fn shape(declaration: Value<'_>) -> Admitted<()> {
    if let Some((value, cause)) = stray(declaration, &MEMBERS.map(|member| member.0)) {
        return Err(Reason::InvalidRelationship.at(value, cause));
    }
    for (name, is_required, wanted, holds) in MEMBERS {
        let value = declaration.get(name);
        if value.map_or(is_required, |value| !holds(value)) {
            let cause = format!("the relationship's `{name}` must be {wanted}");
            return Err(Reason::InvalidRelationship.at(value.unwrap_or(declaration), cause));
        }
    }
    Ok(())
}

/// An input of a relationship.
pub(super) struct Binding<'a> {
    pub(super) role: &'a str,
    pub(super) place: Place<'a>,
    pub(super) origin: Origin<'a>,
}

/// One declaration, with its addresses resolved.
pub(super) struct Relationship<'a> {
    pub(super) origin: Origin<'a>,
    pub(super) identity: &'a str,
    pub(super) target: Place<'a>,
    pub(super) inputs: Vec<Binding<'a>>,
    pub(super) conventions: Conventions<'a>,
    pub(super) shape: Admitted<()>,
    /// The first declaration that means exactly the same, which may be this one.
    pub(super) first: usize,
    /// A declaration of the same check or `id` that means something else.
    pub(super) rival: Option<Value<'a>>,
}

/// The target, the identity and the inputs in their order.
type Check<'a> = (String, &'a str, Vec<(&'a str, String)>);

/// All that a declaration means: its check, the conventions in force, and its other members.
type Meaning<'a> = (Check<'a>, [BTreeMap<&'a str, usize>; 2]);

/// Numbers values so that equal ones share a number. A convention of the claim is in force for
/// every relationship, and is written out only once.
#[derive(Default)]
struct Numbering {
    by_place: HashMap<Span, usize>,
    by_text: HashMap<String, usize>,
}

impl Numbering {
    fn of(&mut self, value: Value<'_>) -> usize {
        *self.by_place.entry(value.span()).or_insert_with(|| {
            let next = self.by_text.len();
            *self.by_text.entry(canonical_value(value)).or_insert(next)
        })
    }
}

impl<'a> Relationship<'a> {
    /// Every relationship of a claim, in the order written.
    pub(super) fn all(claim: &Claim<'a>, snapshot: &mut Snapshot<'a>) -> Vec<Self> {
        let (mut meanings, mut numbering) = (HashMap::new(), Numbering::default());
        let mut all = Vec::with_capacity(claim.relationships.len());
        for (index, (origin, target)) in claim.relationships.iter().enumerate() {
            let inputs = origin.items("inputs").filter_map(|origin| {
                let place = snapshot.resolve(Address::read(origin.value, "address")?);
                Some(Binding {
                    role: origin.value.str_at("role").unwrap_or_default(),
                    place,
                    origin,
                })
            });
            let mut relationship = Self {
                inputs: inputs.collect(),
                origin: origin.clone(),
                identity: origin.value.str_at("identity").unwrap_or_default(),
                target: snapshot.resolve(target.clone()),
                conventions: claim.conventions.overridden(origin.value),
                shape: shape(origin.value),
                first: index,
                rival: None,
            };
            let meaning = relationship.meaning(&mut numbering);
            relationship.first = *meanings.entry(meaning).or_insert(index);
            all.push(relationship);
        }
        mark_rivals(&mut all, |it| Some(it.check()));
        mark_rivals(&mut all, |it| it.origin.value.str_at("id"));
        all
    }

    fn check(&self) -> Check<'a> {
        let inputs = self.inputs.iter().map(|input| (input.role, input.place.id.clone()));
        (self.target.id.clone(), self.identity, inputs.collect())
    }

    /// Nothing is left out of a misshapen declaration, so it equals only a copy of itself.
    fn meaning(&self, numbering: &mut Numbering) -> Meaning<'a> {
        let is_resolved = |name| matches!(name, "id" | "target" | "inputs" | "conventions");
        let rest = self.origin.value.members().filter(|m| self.shape.is_err() || !is_resolved(m.0));
        let mut number = |(name, value)| (name, numbering.of(value));
        let conventions = self.conventions.iter().map(&mut number).collect();
        (self.check(), [conventions, rest.map(number).collect()])
    }

    /// The author's reason, if the relationship is soundly declared not to apply.
    pub(super) fn exclusion(&self) -> Option<&'a str> {
        let applicability =
            self.origin.value.get("applicability").filter(|_| self.shape.is_ok())?;
        let applies = applicability.get("applicable")?.as_bool()?;
        applicability.str_at("reason").filter(|_| !applies)
    }

    pub(super) fn selector(&self, name: &str) -> Option<Value<'a>> {
        self.origin.value.get("selectors")?.get(name)
    }

    pub(super) fn input(&self, role: &str) -> Option<&Binding<'a>> {
        self.inputs.iter().find(|input| input.role == role)
    }
}

/// Gives a rival to every declaration whose `key` is shared by one of another meaning.
fn mark_rivals<'a, K: Hash + Eq>(
    all: &mut [Relationship<'a>],
    key: impl Fn(&Relationship<'a>) -> Option<K>,
) {
    let mut seen: HashMap<K, [(usize, Value<'a>); 2]> = HashMap::new();
    for relationship in all.iter() {
        let this = (relationship.first, relationship.origin.value);
        match key(relationship).map(|key| seen.entry(key)) {
            Some(Entry::Vacant(slot)) => _ = slot.insert([this; 2]),
            Some(Entry::Occupied(mut slot)) if slot.get()[0].0 != this.0 => {
                slot.get_mut()[1] = this
            }
            _ => {}
        }
    }
    for relationship in all {
        let peers = key(relationship).and_then(|key| seen.get(&key)).into_iter().flatten();
        let rival = peers.copied().find(|peer| peer.0 != relationship.first);
        relationship.rival = relationship.rival.or(rival.map(|peer| peer.1));
    }
}
