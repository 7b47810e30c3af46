//! Ways to read a deal's values that most checks need.

use uwmd_parse::{Block, BlockStatus, Section, Value};

/// The members of a block that are not its payload (Format 2.4).
pub(crate) const RESERVED: [&str; 4] = ["_meta", "_role", "_overrides", "_notes"];

/// The items of the list at `path`; none if there is no such list.
pub(crate) fn entries<'a>(
    parent: Value<'a>,
    path: &str,
) -> impl Iterator<Item = Value<'a>> + Clone + use<'a> {
    parent.at(path).into_iter().flat_map(Value::items)
}

/// A number, and the value that states it.
pub(crate) type Stated<'a> = (f64, Value<'a>);

/// The number at `path`, if there is one.
pub(crate) fn number<'a>(parent: Value<'a>, path: &str) -> Option<Stated<'a>> {
    parent.at(path).and_then(|value| Some((value.as_f64()?, value)))
}

pub(crate) fn is_current(block: &Block<'_>) -> bool {
    block.status() == BlockStatus::Current
}

/// The variant by which a result names a block of `section`: `default` only among others.
pub(crate) fn variant_name<'a>(section: Section<'_>, block: Block<'a>) -> Option<&'a str> {
    if section.has_variants() { Some(block.variant_key()) } else { block.variant() }
}
