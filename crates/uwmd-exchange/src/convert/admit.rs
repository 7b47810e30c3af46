//! What JSON, XML and CSV may carry: the envelope's schema and its block schema (Envelope,
//! "Admission and subject").

use uwmd_edit::Confidence;
use uwmd_integrity::{Algorithm, Digest, Timestamp};
use uwmd_meta::is_resolution;
use uwmd_parse::is_source;
use uwmd_parse::{Block, Date, Document, FORMAT_VERSION, Finding, Kind, Role, Rule, Value};

use super::Refusal;
use super::envelope::VERSION;
use super::model::{self, Position, Slot};
use super::spelling::{place, utf16_order};

pub(super) const MODEL: Rule = Rule::error("CONVERT-01", "Envelope")
    .checks("A deal in JSON, XML or CSV has its id and name, and full metadata on every block.")
    .why("Other programs refuse such a file without them, and no converter may make them up.")
    .mend("Add or correct the member that is named; the deal's Markdown form needs it too.");

/// What a value must be, in words and as a test.
#[derive(Clone, Copy)]
enum Shape {
    Of(Kind),
    OneOf(&'static [&'static str]),
    Text(&'static str, fn(&str) -> bool),
    That(&'static str, fn(Value<'_>) -> bool),
    OrNull(&'static Shape),
}
use Shape::{Of, OneOf, OrNull, Text, That};

impl Shape {
    fn admits(self, value: Value<'_>) -> bool {
        match self {
            Of(kind) => value.kind() == kind,
            OneOf(words) => value.as_str().is_some_and(|word| words.contains(&word)),
            Text(_, test) => value.as_str().is_some_and(test),
            That(_, test) => test(value),
            OrNull(shape) => value.is_null() || shape.admits(value),
        }
    }

    fn words(self) -> String {
        match self {
            Of(kind) => kind.to_string(),
            OneOf(words) => format!("\"{}\"", words.join("\" or \"")),
            Text(words, _) | That(words, _) => words.to_owned(),
            OrNull(shape) => shape.words() + ", or null",
        }
    }
}

const OBJECT: Shape = Of(Kind::Object);
const LIST: Shape = Of(Kind::Array);
const TEXT: Shape = Of(Kind::String);
const FLAG: Shape = Of(Kind::Bool);
const NAME: Shape = Text("text that is not empty", |text| !text.is_empty());
const COUNT: Shape = That("a whole number from 1", |value| {
    value.as_f64().is_some_and(|number| number >= 1.0 && number.fract() == 0.0)
});
const DIGEST: Shape = Text("a `sha256:` digest", |text| Digest::parse(text).is_some());
const HASH: Shape = Text("64 hexadecimal digits", |text| Digest::from_hex(text).is_some());
const UTC: Shape = Text("a UTC time like 2027-03-01T16:30:00Z", |text| {
    text.ends_with('Z') && Timestamp::parse(text).is_some()
});
const TIME: Shape = Text("a time like 2027-03-01T16:30:00Z", |text| {
    Timestamp::parse(&text.to_ascii_uppercase()).is_some()
});
const CONFIDENCE: Shape = OneOf(&Confidence::IDS);
const SOURCE: Shape = Text("`manual`, or a source like `document/rent_roll`", is_source);
const RESOLUTION: Shape = Text("one of the standard's resolutions", is_resolution);

/// The path of an object that may be absent, the members that it must have, and those it may.
type Object = (&'static str, &'static [(&'static str, Shape)], &'static [(&'static str, Shape)]);

const ENVELOPE: Object = (
    "",
    &[
        ("envelope_version", OneOf(&[VERSION])),
        ("format_version", OneOf(&[FORMAT_VERSION])),
        ("frontmatter", OBJECT),
        ("sections", OBJECT),
        ("pipeline_log", LIST),
        ("custom_calculations", LIST),
        ("custom_scenarios", LIST),
        ("extensions", OBJECT),
        ("superseded", OBJECT),
    ],
    &[("generated_at", TIME), ("generator", NAME), ("semantic_digest", DIGEST)],
);
const FRONTMATTER: Object = (
    "",
    &[("uw_version", OneOf(&[FORMAT_VERSION])), ("deal_id", TEXT), ("deal_name", TEXT)],
    &[("asset_class", TEXT)],
);
const BLOCK: [Object; 2] = [
    ("", &[("annotation", OBJECT), ("content", OBJECT)], &[("prose", TEXT)]),
    ("annotation", &[("section", NAME)], &[("variant", TEXT)]),
];
const ROLE: Shape = Text("one of the six roles", |text| Role::from_id(text).is_some());
const RETIRED: Shape = That("removed, as Format 3.0 has no such member", |_| false);
const TEXTS: Shape = That("a list of text", |list| {
    list.is_array() && list.items().all(|item| item.as_str().is_some())
});
const DATE: Shape = Text("a date", |text| Date::parse(text).is_some_and(|date| date.year() > 0));
const INPUT_HASH: Shape =
    Text("a `sha256:` digest", |text| text.is_empty() || Digest::parse(text).is_some());
const PARENT_HASH: Shape =
    Text("64 hexadecimal digits", |text| text.is_empty() || Digest::from_hex(text).is_some());
const SIGNATURE: Shape = That("an object of `alg`, `kid`, `sig`, `signed_at` and `v`", |it| {
    it.is_object() && it.members().all(|m| matches!(m.0, "alg" | "kid" | "sig" | "signed_at" | "v"))
});
const ALGORITHM: Shape = Text("a signing algorithm", |text| Algorithm::from_id(text).is_some());
const BASE64: Shape = Text("base64url text", |text| {
    !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-'))
});
#[rustfmt::skip]
const CONTENT: [Object; 9] = [
    ("", &[("_meta", OBJECT)],
        &[("_role", ROLE), ("_overrides", LIST), ("_notes", OrNull(&TEXT)), ("section_id", RETIRED)]),
    ("_meta",
        &[("section", TEXT), ("provenance", OBJECT), ("quality", OBJECT), ("lifecycle", OBJECT)],
        &[("integrity", OBJECT), ("section_id", RETIRED)]),
    ("_meta.provenance", &[("source", SOURCE), ("actor", NAME), ("timestamp", UTC)],
        &[("resolution", RESOLUTION), ("agent_id", OrNull(&TEXT)), ("agent_version", OrNull(&TEXT)),
          ("notes", OrNull(&TEXT)), ("market_data_ref", OBJECT), ("inherited_from", OBJECT)]),
    ("_meta.provenance.market_data_ref",
        &[("document_id", TEXT), ("as_of", DATE), ("digest", DIGEST)], &[("rationale", TEXT)]),
    ("_meta.provenance.inherited_from",
        &[("document_id", TEXT), ("digest", DIGEST), ("distance", COUNT)], &[]),
    ("_meta.quality", &[("confidence", CONFIDENCE), ("human_review_required", FLAG)],
        &[("flags", TEXTS), ("partial", FLAG), ("provisional", FLAG), ("field_overrides", RETIRED)]),
    ("_meta.lifecycle", &[("revision", COUNT), ("superseded", FLAG)], &[]),
    ("_meta.integrity", &[],
        &[("algorithm", OneOf(&["sha256"])), ("input_hash", OrNull(&INPUT_HASH)),
          ("content_hash", HASH), ("parent_hash", OrNull(&PARENT_HASH)), ("signature", SIGNATURE)]),
    ("_meta.integrity.signature",
        &[("alg", ALGORITHM), ("kid", NAME), ("sig", BASE64), ("signed_at", TIME)], &[("v", TEXT)]),
];
const REASON: Shape = OneOf(&["illegible", "missing", "overridden", "estimated", "computed"]);
#[rustfmt::skip]
const OVERRIDE: Object = ("", &[("path", TEXT)],
    &[("confidence", CONFIDENCE), ("source", SOURCE), ("resolution", RESOLUTION),
      ("reason", REASON), ("note", TEXT)]);

/// The first fault, if any.
type Admitted = Result<(), Finding>;

fn fault(value: Value<'_>, cause: &str) -> Admitted {
    Err(MODEL.finding(format!("{} {cause}", place(value))).at(value))
}

fn shaped(value: Value<'_>, shape: Shape) -> Admitted {
    if shape.admits(value) {
        return Ok(());
    }
    fault(value, &format!("is {value:#}; it must be {}", shape.words()))
}

fn has(object: Value<'_>, name: &str) -> Admitted {
    object.get(name).map_or_else(|| fault(object, &format!("has no `{name}`")), |_| Ok(()))
}

fn object(root: Value<'_>, (path, required, optional): Object) -> Admitted {
    let Some(object) = (if path.is_empty() { Some(root) } else { root.at(path) }) else {
        return Ok(());
    };
    shaped(object, OBJECT)?;
    let member = |&(name, shape): &(&str, Shape)| object.get(name).map(|it| shaped(it, shape));
    required.iter().try_for_each(|it| member(it).unwrap_or_else(|| has(object, it.0)))?;
    optional.iter().filter_map(member).collect()
}

fn refuse(results: impl Iterator<Item = Admitted>) -> Result<(), Refusal> {
    Refusal::unless_none(results.filter_map(|result| result.err()))
}

/// The faults that [`envelope`] would find in a deal's projection, at the deal's own lines.
pub(super) fn deal(deal: &Document) -> Result<(), Refusal> {
    let blocks = deal.blocks().map(|block: Block<'_>| content(block.content(), block.section()));
    refuse([object(deal.frontmatter(), FRONTMATTER)].into_iter().chain(blocks))
}

pub(super) fn envelope(root: Value<'_>) -> Result<(), Refusal> {
    refuse([object(root, ENVELOPE)].into_iter())?;
    let frontmatter = root.get("frontmatter").map(|it| object(it, FRONTMATTER));
    let histories = model::members(root, "superseded").map(|(_, list)| shaped(list, LIST));
    let wrappers = model::members(root, "extensions").map(|(_, entry)| wrapper(entry));
    refuse(frontmatter.into_iter().chain(histories).chain(wrappers))?;
    refuse(model::slots(root).into_iter().map(block))
}

/// An object with these two members and no other.
fn closed(object: Value<'_>, names: [&str; 2]) -> Admitted {
    shaped(object, OBJECT)?;
    names.iter().try_for_each(|name| has(object, name))?;
    let other = object.members().find(|(name, _)| !names.contains(name));
    other.map_or(Ok(()), |(_, value)| fault(value, "has no place in an extension's wrapper"))
}

fn wrapper(entry: Value<'_>) -> Admitted {
    object(entry, ("", &[("mode", OneOf(&["single", "variants"]))], &[("blocks", LIST)]))?;
    if entry.str_at("mode") == Some("single") {
        return closed(entry, ["mode", "block"]);
    }
    closed(entry, ["mode", "blocks"])?;
    let mut previous: Option<Option<&str>> = None;
    for record in entry.get("blocks").into_iter().flat_map(Value::items) {
        closed(record, ["variant", "block"])?;
        object(record, ("", &[("variant", OrNull(&TEXT))], &[]))?;
        let identity = record.str_at("variant");
        if identity != record.str_at("block.annotation.variant") {
            return fault(record, "names another variant than its block's annotation does");
        }
        let follows = |earlier: Option<&str>| match earlier.zip(identity) {
            Some((earlier, later)) => utf16_order(earlier, later).is_lt(),
            None => identity.is_some(),
        };
        if !previous.replace(identity).is_none_or(follows) {
            return fault(
                record,
                "repeats a variant, or is out of order: null first, then by name",
            );
        }
    }
    previous.map_or_else(|| fault(entry, "has no variants"), |_| Ok(()))
}

fn block(slot: Slot<'_>) -> Admitted {
    BLOCK.into_iter().try_for_each(|part| object(slot.block, part))?;
    for (name, value) in model::members(slot.block, "annotation") {
        if matches!(value.kind(), Kind::Null | Kind::Array | Kind::Object) {
            return fault(value, &format!("is {value:#}; it must be text, a number or a boolean"));
        }
        if name == "section" {
            names_section(value, slot.section)?;
        }
    }
    if matches!(slot.position, Position::Extension | Position::Peer(_))
        && slot.is_marked_superseded()
    {
        return fault(slot.block, "is marked as superseded, but is among the current extensions");
    }
    slot.block.get("content").map_or(Ok(()), |it| content(it, slot.section))
}

fn names_section(value: Value<'_>, section: &str) -> Admitted {
    if value.as_str() == Some(section) {
        return Ok(());
    }
    fault(value, &format!("is {value}, but the block is in `{section}`"))
}

fn content(root: Value<'_>, section: &str) -> Admitted {
    CONTENT.into_iter().try_for_each(|part| object(root, part))?;
    root.at("_meta.section").map_or(Ok(()), |it| names_section(it, section))?;
    let overrides = root.get("_overrides").into_iter().flat_map(Value::items);
    overrides.clone().try_for_each(|entry| object(entry, OVERRIDE))?;
    let Some(provenance) = root.at("_meta.provenance") else { return Ok(()) };
    if provenance.str_at("source").is_some_and(|source| source.starts_with("agent/")) {
        has(provenance, "agent_id")?;
    }
    overrides.chain([provenance]).try_for_each(|entry| match entry.str_at("resolution") {
        Some("inherited_assumption") => has(provenance, "inherited_from"),
        Some("market_data_accepted") => has(provenance, "market_data_ref"),
        _ => Ok(()),
    })
}
