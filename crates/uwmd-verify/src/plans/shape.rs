//! Reading the closed objects of a plan (Protocol VIII.9.5 and VIII.9.6).

use uwmd_calc::cash_flow::DayCount;
use uwmd_parse::{Date, Value};

/// A fault in the shape of a plan.
pub(crate) struct Misshapen {
    pub(crate) pointer: String,
    pub(crate) message: String,
}

pub(crate) type Shaped<T> = Result<T, Misshapen>;

impl Misshapen {
    pub(crate) fn at(value: Value<'_>, message: String) -> Self {
        let path = value.path();
        Self {
            pointer: if path.is_empty() { "plan".into() } else { format!("plan.{path}") },
            message,
        }
    }
}

/// What `convert` makes of a value; `wanted` completes "it must be …".
pub(crate) fn read<'a, T>(
    value: Value<'a>,
    wanted: &str,
    convert: impl FnOnce(Value<'a>) -> Option<T>,
) -> Shaped<T> {
    convert(value)
        .ok_or_else(|| Misshapen::at(value, format!("this is {value:#}; it must be {wanted}")))
}

/// What `item` makes of each item of a list that is not empty.
pub(crate) fn list<'a, T>(
    value: Value<'a>,
    item: impl FnMut(Value<'a>) -> Shaped<T>,
) -> Shaped<Vec<T>> {
    read(value, "a list that is not empty", |list| list.items().next())?;
    value.items().map(item).collect()
}

/// The members of an object that has all of `required`, may have `optional`, and has no other.
pub(crate) fn members<'a, const R: usize, const O: usize>(
    object: Value<'a>,
    required: [&str; R],
    optional: [&str; O],
) -> Shaped<([Value<'a>; R], [Option<Value<'a>>; O])> {
    read(object, "an object", |value| value.is_object().then_some(()))?;
    let is_known = |name| required.contains(&name) || optional.contains(&name);
    if let Some((name, _)) = object.members().find(|member| !is_known(member.0)) {
        return Err(Misshapen::at(object, format!("`{name}` is not a member that it may have")));
    }
    let mut found = [object; R];
    for (member, name) in found.iter_mut().zip(required) {
        let missing = || Misshapen::at(object, format!("`{name}` is missing"));
        *member = object.get(name).ok_or_else(missing)?;
    }
    Ok((found, optional.map(|name| object.get(name))))
}

pub(crate) fn date(value: Value<'_>) -> Shaped<Date> {
    read(value, "a real date written YYYY-MM-DD", |date| Date::parse(date.as_str()?))
}

pub(crate) fn day_count(value: Value<'_>) -> Shaped<DayCount> {
    read(value, "`actual/365f`, `actual/360` or `30/360us`", |id| DayCount::from_id(id.as_str()?))
}

pub(crate) fn variant(value: Value<'_>) -> Shaped<String> {
    read(value, "the name of a variant", |name| name.as_str().filter(|name| !name.is_empty()))
        .map(str::to_owned)
}
