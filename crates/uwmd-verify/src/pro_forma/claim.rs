//! The shape of `dcf.pro_forma`. What keeps its figures from being listed refuses it; any other
//! fault is a finding (RFC 0092 6a, RFC 0128).

use serde::Serialize;
use uwmd_parse::{Block, Finding, Value};

use super::MEMBER;
use super::address::{Address, escape};
use super::conventions::{self, Conventions, REGISTRY};
use super::rules::{FAULTY, REFUSED};
use crate::values::entries;

const MEMBERS: &[&str] = &[
    "profile",
    "level",
    "convention_registry",
    "rows",
    "relationships",
    "conventions",
    "timeline",
    "ledger",
];
const KINDS: [&str; 3] = ["computed", "input", "assumption"];
const INVALID_MEMBER: &str = "invalid_claim_member";

/// An item of one of the claim's lists.
#[derive(Clone)]
pub(super) struct Origin<'a> {
    /// From the root of the `dcf` block.
    pub(super) pointer: String,
    pub(super) value: Value<'a>,
}

impl<'a> Origin<'a> {
    /// The items of the list that is the member `name`.
    pub(super) fn items(&self, name: &str) -> impl Iterator<Item = Self> + use<'a> {
        let list = format!("{}/{name}", self.pointer);
        let items = entries(self.value, name).enumerate();
        items.map(move |(index, value)| Self { pointer: format!("{list}/{index}"), value })
    }

    pub(super) fn member(&self, name: &str, value: Value<'a>) -> Self {
        Self { pointer: format!("{}/{}", self.pointer, escape(name)), value }
    }
}

/// The first member of `object` that is not among `names`, or of an address in it that no address
/// has, and a sentence that says so.
pub(super) fn stray<'a>(object: Value<'a>, names: &[&str]) -> Option<(Value<'a>, String)> {
    object.members().find_map(|(name, value)| match name {
        _ if !names.contains(&name) => Some((value, unknown(name))),
        "address" | "target" | "event" => stray(value, Address::MEMBERS),
        _ => None,
    })
}

fn unknown(name: &str) -> String {
    format!("`{name}` is not a member that the profile knows here")
}

/// A profile-claim finding, as the report writes it.
#[derive(Debug, Clone, Serialize)]
pub(super) struct Fault {
    code: &'static str,
    severity: &'static str,
    reason: String,
    origins: [String; 1],
    #[serde(skip)]
    pub(super) finding: Finding,
}

impl Fault {
    pub(super) fn new(code: &'static str, origin: Origin<'_>, reason: String) -> Self {
        let finding = FAULTY.finding(format!("{reason} ({code})")).at(origin.value);
        Self { code, severity: "error", reason, origins: [origin.pointer], finding }
    }
}

/// A row or a relationship, with the address of its figure.
pub(super) type Entry<'a> = (Origin<'a>, Address);

pub(super) struct Claim<'a> {
    pub(super) block: Block<'a>,
    pub(super) root: Origin<'a>,
    /// The registry's name, unless it is the supported one.
    pub(super) foreign_registry: Option<Value<'a>>,
    pub(super) conventions: Conventions<'a>,
    pub(super) rows: Vec<Entry<'a>>,
    pub(super) relationships: Vec<Entry<'a>>,
}

impl<'a> Claim<'a> {
    /// `None` if the block claims nothing: a DCF alone is no claim.
    pub(super) fn read(block: Block<'a>) -> Option<Result<Self, Finding>> {
        let value = block.content().stated(MEMBER)?;
        Some(Self::admit(block, Origin { pointer: format!("/{MEMBER}"), value }))
    }

    fn admit(block: Block<'a>, root: Origin<'a>) -> Result<Self, Finding> {
        let claim = root.value;
        let member = |name, wanted, holds: fn(Value<'_>) -> bool| {
            claim.get(name).filter(|&value| holds(value)).ok_or_else(|| refuse(claim, name, wanted))
        };
        member("profile", "`pro-forma`", |it| it.as_str() == Some("pro-forma"))?;
        member("level", "`L1`", |it| it.as_str() == Some("L1"))?;
        let registry = member("convention_registry", "text", |it| it.as_str().is_some())?;
        let entries = |list, name| {
            member(list, "a list", |it| it.is_array())?;
            let entry = |origin: Origin<'a>| match Address::read(origin.value, name) {
                Some(address) => Ok((origin, address)),
                None => Err(refuse(origin.value, name, "a `section`, a `variant` and a `pointer`")),
            };
            root.items(list).map(entry).collect::<Result<Vec<_>, _>>()
        };
        Ok(Self {
            block,
            foreign_registry: Some(registry).filter(|name| name.as_str() != Some(REGISTRY)),
            conventions: Conventions::global(claim),
            rows: entries("rows", "address")?,
            relationships: entries("relationships", "target")?,
            root,
        })
    }

    /// The faults of the claim's own members, its conventions and its rows.
    pub(super) fn faults(&self) -> Vec<Fault> {
        let mut faults = Vec::new();
        for (name, value) in self.root.value.members() {
            let origin = self.root.member(name, value);
            match name {
                "convention_registry" if self.foreign_registry.is_some() => {
                    let reason = format!("the registry is {value}; only `{REGISTRY}` is defined");
                    faults.push(Fault::new("unsupported_registry", origin, reason));
                }
                "conventions" | "timeline" if !value.is_object() => {
                    let reason = format!("`{name}` is {value:#}; it must be an object");
                    faults.push(Fault::new(INVALID_MEMBER, origin, reason));
                }
                "conventions" => faults.extend(value.members().filter_map(|(name, value)| {
                    let reason = conventions::fault(name, value)?;
                    Some(Fault::new("invalid_convention", origin.member(name, value), reason))
                })),
                _ if MEMBERS.contains(&name) => {}
                _ => faults.push(Fault::new(INVALID_MEMBER, origin, unknown(name))),
            }
        }
        faults.extend(self.rows.iter().filter_map(|(row, _)| {
            let (value, reason) = row_fault(row.value)?;
            Some(Fault::new(INVALID_MEMBER, Origin { value, ..row.clone() }, reason))
        }));
        faults
    }
}

fn row_fault(row: Value<'_>) -> Option<(Value<'_>, String)> {
    let kind = row.get("kind").filter(|kind| !kind.as_str().is_some_and(|it| KINDS.contains(&it)));
    let kind =
        kind.map(|it| (it, format!("`kind` is {it}; it must be `{}`", KINDS.join("` or `"))));
    let family = row.get("family").filter(|family| family.as_str().is_none());
    let family = family.map(|it| (it, format!("`family` is {it}; it must be text")));
    stray(row, &["address", "family", "kind"]).or(kind).or(family)
}

fn refuse(parent: Value<'_>, name: &str, wanted: &str) -> Finding {
    let message = format!("`{}.{name}` must be {wanted}", parent.path());
    REFUSED.finding(message).at_member(parent, name)
}
