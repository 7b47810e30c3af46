//! `declared_ledger_membership`: each listed event is used once, in its role. No amount is read
//! (RFC 0092 6a, RFC 0128).

use std::collections::{HashMap, HashSet};
use std::mem;

use serde::Serialize;
use uwmd_parse::{Finding, Location, Value};

use super::address::{Address, Place, Snapshot};
use super::claim::{Claim, Fault, Origin, stray};
use super::rules::{OPTIONAL, UNMET};

const LISTS: [&str; 3] = ["universe", "bindings", "exclusions"];
const INVALID: &str = "invalid_ledger_declaration";

/// A member of the universe without one sound binding.
#[derive(Debug, Clone, Serialize)]
pub(super) struct Gap {
    event: Address,
    role: String,
    required: bool,
    reason: &'static str,
    origins: Vec<String>,
    #[serde(skip)]
    pub(super) finding: Finding,
}

/// A relationship or an event that the author sets aside.
#[derive(Debug, Clone, Serialize)]
pub(super) struct Exclusion {
    pub(super) origin: String,
    pub(super) reason: String,
}

#[derive(Default)]
pub(super) struct Ledger {
    /// How many members the universe has.
    pub(super) members: usize,
    pub(super) gaps: Vec<Gap>,
    pub(super) exclusions: Vec<Exclusion>,
    pub(super) faults: Vec<Fault>,
}

/// An event in one role.
struct Member<'a> {
    event: Place<'a>,
    role: &'a str,
    shown: Value<'a>,
    origins: Vec<String>,
    is_required: bool,
    is_optional: bool,
}

/// What the bindings and exclusions do with one event.
#[derive(Default)]
struct Uses<'a> {
    roles: HashSet<&'a str>,
    targets: HashSet<Option<String>>,
    is_excluded: bool,
    origins: Vec<Origin<'a>>,
}

impl Ledger {
    pub(super) fn of<'a>(claim: &Claim<'a>, snapshot: &mut Snapshot<'a>) -> Self {
        let mut ledger = Self::default();
        let Some(root) = claim.root.value.get("ledger") else { return ledger };
        let root = claim.root.member("ledger", root);
        let is_list = |name: &&str| root.value.get(name).is_some_and(Value::is_array);
        if !LISTS.iter().all(is_list) || stray(root.value, &LISTS).is_some() {
            let reason = format!("`ledger` must be the three lists `{}`", LISTS.join("`, `"));
            ledger.faults.push(Fault::new(INVALID, root.clone(), reason));
        }
        let members = ledger.universe(&root, snapshot);
        let mut uses: HashMap<_, _> =
            members.iter().map(|it| (it.event.id.clone(), Uses::default())).collect();
        root.items("bindings").for_each(|origin| ledger.bind(origin, &mut uses, snapshot));
        root.items("exclusions").for_each(|origin| ledger.exclude(origin, &mut uses, snapshot));
        ledger.members = members.len();
        let gap = |member: Member<'a>| {
            let uses = uses.get_mut(&member.event.id)?;
            member.gap(uses)
        };
        ledger.gaps = members.into_iter().filter_map(gap).collect();
        ledger
    }

    /// The event and role of an entry whose third member, `last`, is as it must be.
    fn entry<'a>(
        &mut self,
        origin: &Origin<'a>,
        (last, wanted): (&str, &str),
        is_sound: bool,
        snapshot: &mut Snapshot<'a>,
    ) -> Option<(Place<'a>, &'a str)> {
        let entry = Address::read(origin.value, "event").zip(origin.value.str_at("role"));
        let entry =
            entry.filter(|_| is_sound && stray(origin.value, &["event", "role", last]).is_none());
        if entry.is_none() {
            let reason = format!("the entry must be an `event`, a `role` and {wanted}");
            self.faults.push(Fault::new(INVALID, origin.clone(), reason));
        }
        entry.map(|(event, role)| (snapshot.resolve(event), role))
    }

    fn universe<'a>(&mut self, root: &Origin<'a>, snapshot: &mut Snapshot<'a>) -> Vec<Member<'a>> {
        let (mut members, mut positions) = (Vec::new(), HashMap::new());
        for origin in root.items("universe") {
            let required = origin.value.get("required").and_then(Value::as_bool);
            let last = ("required", "a true or false `required`");
            let Some((event, role)) = self.entry(&origin, last, required.is_some(), snapshot)
            else {
                continue;
            };
            let position = *positions.entry((event.id.clone(), role)).or_insert(members.len());
            if position == members.len() {
                let (shown, origins) = (origin.value, Vec::new());
                members.push(Member {
                    event,
                    role,
                    shown,
                    origins,
                    is_required: false,
                    is_optional: false,
                });
            }
            let member = &mut members[position];
            member.is_required |= required == Some(true);
            member.is_optional |= required == Some(false);
            member.origins.push(origin.pointer);
        }
        members
    }

    fn bind<'a>(
        &mut self,
        origin: Origin<'a>,
        uses: &mut HashMap<String, Uses<'a>>,
        snapshot: &mut Snapshot<'a>,
    ) {
        let target = Address::read(origin.value, "target").map(|target| snapshot.resolve(target));
        let is_sound = target.is_some() || origin.value.get("target").is_none();
        let last = ("target", "at most a `target` address");
        let Some((event, role)) = self.entry(&origin, last, is_sound, snapshot) else { return };
        let is_absent = |place: &&Place<'_>| place.value.is_none_or(Value::is_null);
        if let Some(absent) = [&event].into_iter().chain(&target).find(is_absent) {
            let reason = format!("the deal has nothing at {}", absent.address);
            self.faults.push(Fault::new("unresolved_ledger_binding", origin, reason));
        } else if let Some(uses) = uses.get_mut(&event.id) {
            uses.roles.insert(role);
            uses.targets.insert(target.map(|target| target.id));
            uses.origins.push(origin);
        } else {
            let reason = format!("{} is bound, but is not in the ledger's universe", event.address);
            self.faults.push(Fault::new("out_of_universe_binding", origin, reason));
        }
    }

    fn exclude<'a>(
        &mut self,
        origin: Origin<'a>,
        uses: &mut HashMap<String, Uses<'a>>,
        snapshot: &mut Snapshot<'a>,
    ) {
        let reason = origin.value.str_at("reason").unwrap_or_default();
        let last = ("reason", "a `reason`");
        let Some((event, _)) = self.entry(&origin, last, !reason.is_empty(), snapshot) else {
            return;
        };
        self.exclusions
            .push(Exclusion { origin: origin.pointer.clone(), reason: reason.to_owned() });
        if let Some(uses) = uses.get_mut(&event.id) {
            uses.is_excluded = true;
            uses.origins.push(origin);
        }
    }
}

impl<'a> Member<'a> {
    /// The reason for which the member is not met, and the same in words.
    fn shortfall(&self, uses: &Uses<'a>) -> Option<(&'static str, &'static str)> {
        let has_other_role = uses.roles.len() > usize::from(uses.roles.contains(self.role));
        let tests = [
            (
                self.is_required && self.is_optional,
                "conflicting_membership",
                "is both required and optional",
            ),
            (self.is_required && uses.is_excluded, "required_member_excluded", "is excluded"),
            (uses.roles.is_empty(), "unbound_member", "is not bound"),
            (has_other_role, "role_conflict", "is bound under another role"),
            (uses.targets.len() > 1, "duplicate_allocation", "is bound more than once"),
            (uses.is_excluded, "conflicting_membership", "is both bound and excluded"),
        ];
        tests.into_iter().find(|test| test.0).map(|(_, reason, words)| (reason, words))
    }

    /// An event's bindings and exclusions are listed with the first of its gaps.
    fn gap(mut self, uses: &mut Uses<'a>) -> Option<Gap> {
        let (reason, words) = self.shortfall(uses)?;
        let (rule, kind) =
            if self.is_required { (UNMET, "required") } else { (OPTIONAL, "optional") };
        let (role, event) = (self.role, self.event.address);
        let finding = rule.finding(format!("the {kind} `{role}` event {event} {words} ({reason})"));
        let entries = mem::take(&mut uses.origins);
        let show = |finding: Finding, place: Location| finding.with_related(place, "declared here");
        let finding =
            entries.iter().map(|it| it.value.location()).fold(finding.at(self.shown), show);
        self.origins.extend(entries.into_iter().map(|entry| entry.pointer));
        let (role, required, origins) = (role.to_owned(), self.is_required, self.origins);
        Some(Gap { event, role, required, reason, origins, finding })
    }
}
