//! The structure of a receipt (Receipt 3 and 10.2), as a table.

use std::collections::HashSet;

use uwmd_integrity::{Digest, Timestamp};
use uwmd_parse::{Finding, Kind, Value};

use super::RECEIPT_VERSION;
use super::rules::MALFORMED;
use super::subject::{FULL, LITE};
use crate::values::entries;

type Member = (&'static str, Shape);

enum Shape {
    /// A scalar: what it must be, in words, and the test.
    Is(&'static str, fn(Value<'_>) -> bool),
    OneOf(&'static [&'static str]),
    /// An object with these members and no others.
    Object(&'static [Member]),
    List(&'static [Member]),
    Optional(&'static Shape),
    /// Optional, or `null`.
    Nullable(&'static Shape),
}

const TEXT: Shape = Shape::Is("text", |value| value.as_str().is_some());
const NAME: Shape = Shape::Is("text that is not empty", |value| text(value, |t| !t.is_empty()));
const DIGEST: Shape = Shape::Is("`sha256:` and 64 lower-case hexadecimal digits", |value| {
    text(value, |digest| Digest::parse(digest).is_some())
});
const COUNT: Shape = Shape::Is("a whole number of 0 or more", |value| {
    value.as_f64().is_some_and(|count| count >= 0.0 && count.fract() == 0.0)
});
const INSTANT: Shape = Shape::Is("a date and time, such as 2027-01-04T09:00:00Z", |value| {
    text(value, |instant| Timestamp::parse(&instant.to_ascii_uppercase()).is_some())
});

const RECEIPT: &[Member] = &[
    ("receipt_version", Shape::OneOf(&[RECEIPT_VERSION])),
    ("subject", Shape::Object(SUBJECT)),
    ("computation", Shape::Object(COMPUTATION)),
    ("policy", Shape::Object(POLICY)),
    ("inputs_provenance", Shape::Optional(&Shape::List(INPUT))),
    ("issued_at", INSTANT),
    ("issuer", NAME),
    ("signature", Shape::Nullable(&Shape::Object(SIGNATURE))),
];
const SUBJECT: &[Member] = &[
    ("representation", Shape::OneOf(&[FULL.representation, LITE.representation])),
    ("representation_version", NAME),
    ("canonicalization", Shape::OneOf(&[FULL.canonicalization, LITE.canonicalization])),
    ("canonicalization_version", NAME),
    ("digest", DIGEST),
];
const COMPUTATION: &[Member] = &[
    ("pack", NAME),
    ("pack_version", NAME),
    ("engine", NAME),
    ("engine_version", NAME),
    ("protocol_version", Shape::Optional(&Shape::Is("like 4.1.0", |value| is_version(value, 3)))),
    ("rule_set", Shape::Is("text like \"3.0\"", |value| is_version(value, 2))),
    ("results", Shape::List(RESULT)),
    ("results_digest", DIGEST),
];
const RESULT: &[Member] = &[
    ("calc_id", NAME),
    ("value", Shape::Is("a single value", |value| !value.is_array() && !value.is_object())),
    ("unit", Shape::Optional(&TEXT)),
    ("computed", Shape::Is("true or false", |value| value.kind() == Kind::Bool)),
];
const POLICY: &[Member] = &[
    ("policy_set", NAME),
    ("policy_set_version", NAME),
    ("validation", Shape::Object(&[("errors", COUNT), ("warnings", COUNT)])),
];
const INPUT: &[Member] = &[
    ("source", NAME),
    ("document_id", NAME),
    ("as_of", Shape::Optional(&TEXT)),
    ("digest", DIGEST),
];
const SIGNATURE: &[Member] = &[("algorithm", NAME), ("key_id", NAME), ("value", NAME)];

fn text(value: Value<'_>, test: impl FnOnce(&str) -> bool) -> bool {
    value.as_str().is_some_and(test)
}

fn is_version(value: Value<'_>, parts: usize) -> bool {
    let is_number = |part: &str| !part.is_empty() && part.bytes().all(|b| b.is_ascii_digit());
    text(value, |version| version.split('.').count() == parts && version.split('.').all(is_number))
}

type Checked = Result<(), Finding>;

/// The first way in which `root` is not a receipt.
pub(super) fn check(root: Value<'_>) -> Checked {
    object(root, RECEIPT)?;
    if let Some(results) = root.at("computation.results") {
        require(results.items().next().is_some(), results, "a list of at least one result")?;
        for result in
            results.items().filter(|r| r.get("computed").and_then(Value::as_bool) == Some(false))
        {
            let value = result.stated("value");
            value.map_or(Ok(()), |value| require(false, value, "null, as it was not computed"))?;
        }
    }
    let mut seen = HashSet::new();
    let inputs = entries(root, "inputs_provenance");
    inputs
        .filter_map(|input| input.get("document_id"))
        .try_for_each(|id| require(seen.insert(id.as_str()), id, "listed only once"))
}

fn require(holds: bool, value: Value<'_>, expected: &str) -> Checked {
    if holds {
        return Ok(());
    }
    let name = value.parent().map_or("a receipt".to_owned(), |_| format!("`{}`", value.path()));
    Err(MALFORMED.finding(format!("{name} must be {expected}; it is {value:#}")).at(value))
}

fn object(value: Value<'_>, members: &[Member]) -> Checked {
    require(value.is_object(), value, "an object")?;
    for (name, shape) in members {
        match (value.get(name), shape) {
            (Some(member), _) => conforms(member, shape)?,
            (None, Shape::Optional(_) | Shape::Nullable(_)) => {}
            (None, _) => {
                let missing = MALFORMED.finding(format!("the receipt has no `{name}`"));
                return Err(missing.at_member(value, name));
            }
        }
    }
    match value.members().find(|(name, _)| members.iter().all(|member| member.0 != *name)) {
        Some((name, unknown)) => {
            Err(MALFORMED.finding(format!("a receipt has no member `{name}` here")).at(unknown))
        }
        None => Ok(()),
    }
}

fn conforms(value: Value<'_>, shape: &Shape) -> Checked {
    match shape {
        Shape::Is(expected, test) => require(test(value), value, expected),
        Shape::OneOf(words) => {
            let expected = format!("\"{}\"", words.join("\" or \""));
            require(text(value, |word| words.contains(&word)), value, &expected)
        }
        Shape::Object(members) => object(value, members),
        Shape::List(members) => {
            require(value.is_array(), value, "a list")?;
            value.items().try_for_each(|item| object(item, members))
        }
        Shape::Nullable(_) if value.is_null() => Ok(()),
        Shape::Optional(shape) | Shape::Nullable(shape) => conforms(value, shape),
    }
}
