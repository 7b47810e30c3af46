//! Stated figures and dates with their places, and the comparisons that the families share.

use std::fmt;

use uwmd_parse::period::Period;
use uwmd_parse::{Date, Figure, Finding, Mismatch, Rule, Value, quantize};

use crate::admit::Expect;

/// The decimal places at which money is compared (Protocol VIII.9.4).
pub(crate) const CENTS: i32 = 2;

pub(crate) const WHOLE: Expect =
    Expect::That("a whole number", |v| v.as_f64().is_some_and(|n| n.fract() == 0.0));
pub(crate) const ABOVE_0_UP_TO_1: Expect =
    Expect::That("a fraction above 0 and at most 1 (5% is 0.05)", |v| {
        v.as_f64().is_some_and(|n| n > 0.0 && n <= 1.0)
    });
pub(crate) const PERIOD: Expect =
    Expect::That("a period such as `Y2`, `2027-Q1`, `2027-01` or `2027-01-31`", |v| {
        v.as_str().and_then(Period::parse).is_some()
    });

/// What a member says, and where it says it. It displays as "`name` (value)".
#[derive(Clone, Copy)]
pub(crate) struct Stated<'a, T> {
    pub(crate) at: Value<'a>,
    pub(crate) value: T,
}

pub(crate) type Amount<'a> = Stated<'a, f64>;
pub(crate) type Day<'a> = Stated<'a, Date>;

pub(crate) fn amount(member: Option<Value<'_>>) -> Option<Amount<'_>> {
    Some(Stated { at: member?, value: member?.as_f64()? })
}

pub(crate) fn day(member: Option<Value<'_>>) -> Option<Day<'_>> {
    Some(Stated { at: member?, value: Date::parse(member?.as_str()?)? })
}

/// The items of the list at `path`; none if there is no list.
pub(crate) fn items<'a>(
    parent: Value<'a>,
    path: &str,
) -> impl Iterator<Item = Value<'a>> + use<'a> {
    parent.at(path).into_iter().flat_map(Value::items)
}

impl<'a, T> Stated<'a, T> {
    fn name(&self) -> &'a str {
        self.at.key().unwrap_or_default()
    }

    /// A finding here that names `other` as the place that it conflicts with.
    pub(crate) fn against<U>(&self, other: Stated<'_, U>, finding: Finding) -> Finding {
        finding.at(self.at).with_related(other.at.location(), "compared with this")
    }

    /// Adds this place to a finding that was worked out from it.
    pub(crate) fn cited_in(&self, finding: Finding) -> Finding {
        finding.with_related(self.at.location(), "an input")
    }
}

impl Amount<'_> {
    /// The finding, if this is above `limit`.
    pub(crate) fn at_most(self, limit: Amount<'_>, rule: Rule) -> Option<Finding> {
        (self.value > limit.value)
            .then(|| self.against(limit, rule.finding(format!("{self} is more than {limit}"))))
    }

    /// The finding, if this is not what `a` and `b` give when both sides are rounded to `places`.
    pub(crate) fn equals(
        self,
        (a, operation, b): (Amount<'_>, Operation, Amount<'_>),
        places: i32,
        rule: Rule,
    ) -> Option<Finding> {
        let (sign, result) = match operation {
            Operation::Times => ('×', a.value * b.value),
            Operation::Less => ('−', a.value - b.value),
            Operation::Over => ('÷', a.value / b.value),
        };
        let result = quantize(result, places);
        (quantize(self.value, places) != result).then(|| {
            let source = format!("`{}` {sign} `{}`", a.name(), b.name());
            let working = format!("{} {sign} {}", Figure(a.value), Figure(b.value));
            let mismatch = Mismatch::new(self.value, result).with_working(working);
            b.cited_in(a.cited_in(self.disagrees(&source, mismatch, rule)))
        })
    }

    /// The finding, if this is not `other` to the cent.
    pub(crate) fn restates(self, other: Amount<'_>, source: &str, rule: Rule) -> Option<Finding> {
        let expected = quantize(other.value, CENTS);
        (quantize(self.value, CENTS) != expected).then(|| {
            self.against(other, self.disagrees(source, Mismatch::new(self.value, expected), rule))
        })
    }

    /// The finding that this is not the figure that `source` describes.
    pub(crate) fn disagrees(self, source: &str, mismatch: Mismatch, rule: Rule) -> Finding {
        let (stated, recomputed) = (Figure(self.value), Figure(mismatch.recomputed()));
        let message = format!("`{}` is {stated}, but {source} is {recomputed}", self.name());
        rule.finding(message).at(self.at).with_mismatch(mismatch)
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Operation {
    Times,
    Less,
    Over,
}

impl fmt::Display for Amount<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` ({})", self.name(), Figure(self.value))
    }
}

impl fmt::Display for Day<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` ({})", self.name(), self.value)
    }
}

/// Members that are stated all together or not at all. A `null` is not stated.
#[derive(Clone, Copy)]
pub(crate) struct Group(pub(crate) &'static [&'static str]);

impl Group {
    pub(crate) fn is_begun(self, object: Value<'_>) -> bool {
        self.0.iter().any(|name| object.stated(name).is_some())
    }

    pub(crate) fn is_whole(self, object: Value<'_>) -> bool {
        self.0.iter().all(|name| object.stated(name).is_some())
    }

    /// The finding about the group as a whole, if only some of it is stated.
    pub(crate) fn all_or_none(self, object: Value<'_>, rule: Rule) -> Option<Finding> {
        (self.is_begun(object) && !self.is_whole(object)).then(|| {
            let message = format!("{self} go together, but only some of them are stated");
            rule.finding(message).at(object).without_field()
        })
    }

    /// The finding, if the member `name`, which needs the whole group, is stated without it.
    pub(crate) fn needed_by(self, object: Value<'_>, name: &str, rule: Rule) -> Option<Finding> {
        let member = object.stated(name).filter(|_| !self.is_whole(object))?;
        Some(rule.finding(format!("`{name}` may be stated only beside {self}")).at(member))
    }
}

impl fmt::Display for Group {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((last, rest)) = self.0.split_last() else { return Ok(()) };
        write!(f, "`{}` and `{last}`", rest.join("`, `"))
    }
}
