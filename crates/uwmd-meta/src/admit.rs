//! The tests on a member's presence, type and range that most rules are made of.

use std::fmt;

use uwmd_parse::{Date, Finding, Rule, Value};

/// What a value must be.
#[derive(Clone, Copy)]
pub enum Expect {
    Bool,
    Number,
    NonNegative,
    Positive,
    /// From 0 to 1, both included.
    Fraction,
    /// A whole number, however it is spelt, of at least this.
    Integer(i32),
    Text,
    NonEmptyText,
    /// Text with something besides white space.
    NonBlankText,
    /// A real `YYYY-MM-DD`.
    Date,
    OneOf(&'static [&'static str]),
    Object,
    List,
    NonEmptyList,
    /// Anything else: its description, such as "a rate below 1", and its test.
    That(&'static str, fn(Value<'_>) -> bool),
}

impl Expect {
    pub const DIGEST: Self =
        Self::That("`sha256:` and 64 lower-case hexadecimal digits", |value| {
            let hex =
                value.as_str().and_then(|text| text.strip_prefix("sha256:")).unwrap_or_default();
            hex.len() == 64 && hex.bytes().all(|digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f'))
        });
    pub const CURRENCY: Self = Self::That("three capital letters, such as USD", |value| {
        value.as_str().is_some_and(|c| c.len() == 3 && c.bytes().all(|b| b.is_ascii_uppercase()))
    });
    pub const OPEN_FRACTION: Self =
        Self::That("a fraction above 0 and below 1 (5% is 0.05)", |value| {
            value.as_f64().is_some_and(|n| n > 0.0 && n < 1.0)
        });
    pub const BELOW_ONE: Self =
        Self::That("a fraction of 0 or more and below 1 (5% is 0.05)", |value| {
            value.as_f64().is_some_and(|n| (0.0..1.0).contains(&n))
        });
    pub const ROW_INDEX: Self = Self::That("a row's number, counted from 0", |value| {
        // Past 2^53, binary64 no longer tells one whole number from the next.
        Self::Integer(0).holds(value) && value.as_f64() < Some((1u64 << 53) as f64)
    });

    pub fn holds(self, value: Value<'_>) -> bool {
        let number = |test: &dyn Fn(f64) -> bool| value.as_f64().is_some_and(test);
        let text = |test: &dyn Fn(&str) -> bool| value.as_str().is_some_and(test);
        match self {
            Self::Bool => value.as_bool().is_some(),
            Self::Number => number(&|_| true),
            Self::NonNegative => number(&|n| n >= 0.0),
            Self::Positive => number(&|n| n > 0.0),
            Self::Fraction => number(&|n| (0.0..=1.0).contains(&n)),
            Self::Integer(least) => number(&|n| n.fract() == 0.0 && n >= f64::from(least)),
            Self::Text => text(&|_| true),
            Self::NonEmptyText => text(&|t| !t.is_empty()),
            Self::NonBlankText => text(&|t| !t.trim().is_empty()),
            Self::Date => text(&|t| Date::parse(t).is_some()),
            Self::OneOf(words) => text(&|t| words.contains(&t)),
            Self::Object => value.is_object(),
            Self::List => value.is_array(),
            Self::NonEmptyList => value.items().next().is_some(),
            Self::That(_, test) => test(value),
        }
    }
}

impl fmt::Display for Expect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Bool => "true or false",
            Self::Number => "a number",
            Self::NonNegative => "a number of zero or more",
            Self::Positive => "a number above zero",
            Self::Fraction => "a fraction from 0 to 1",
            Self::Integer(least) => return write!(f, "a whole number of {least} or more"),
            Self::Text => "text",
            Self::NonEmptyText => "text that is not empty",
            Self::NonBlankText => "text that is not blank",
            Self::Date => "a real date written YYYY-MM-DD",
            Self::OneOf([only]) => return write!(f, "`{only}`"),
            Self::OneOf(words) => return write!(f, "one of `{}`", words.join("`, `")),
            Self::Object => "an object",
            Self::List => "a list",
            Self::NonEmptyList => "a list that is not empty",
            Self::That(description, _) => description,
        })
    }
}

/// Reports, under one rule, the members that are not what they must be. Each method gives the
/// value only if it is there and admitted, so `?` stops at a bad parent and siblings go on.
pub struct Admit<'s> {
    rule: Rule,
    findings: &'s mut Vec<Finding>,
}

impl<'s> Admit<'s> {
    pub fn new(rule: Rule, findings: &'s mut Vec<Finding>) -> Self {
        Self { rule, findings }
    }

    /// The same findings, under another rule.
    pub fn under(&mut self, rule: Rule) -> Admit<'_> {
        Admit { rule, findings: self.findings }
    }

    /// Adds a finding that is no plain test of one value.
    pub fn report(&mut self, finding: Finding) {
        self.findings.push(finding);
    }

    pub fn value<'a>(&mut self, value: Value<'a>, expect: Expect) -> Option<Value<'a>> {
        if expect.holds(value) {
            return Some(value);
        }
        let message = format!("`{}` is {value:#}; it must be {expect}", value.path());
        self.report(self.rule.finding(message).at(value));
        None
    }

    /// A member that must be there.
    pub fn required<'a>(
        &mut self,
        parent: Value<'a>,
        name: &str,
        expect: Expect,
    ) -> Option<Value<'a>> {
        if parent.get(name).is_none() {
            let message = format!("`{name}` is missing; it must be {expect}");
            self.report(self.rule.finding(message).at_member(parent, name));
        }
        self.optional(parent, name, expect)
    }

    /// A member that may be absent, but not `null`.
    pub fn optional<'a>(
        &mut self,
        parent: Value<'a>,
        name: &str,
        expect: Expect,
    ) -> Option<Value<'a>> {
        self.value(parent.get(name)?, expect)
    }

    /// A member that may be absent or `null`.
    pub fn nullable<'a>(
        &mut self,
        parent: Value<'a>,
        name: &str,
        expect: Expect,
    ) -> Option<Value<'a>> {
        self.value(parent.get(name).filter(|member| !member.is_null())?, expect)
    }

    /// Reports each member of `object` that is not `known`, in code-point order.
    pub fn closed(&mut self, object: Value<'_>, known: &[&str]) {
        let mut unknown: Vec<_> = object.members().filter(|m| !known.contains(&m.0)).collect();
        unknown.sort_by_key(|member| member.0);
        for (name, member) in unknown {
            let message = format!("`{name}` is not a member that this object may have");
            let remedy = format!("Remove it, or rename it to one of `{}`.", known.join("`, `"));
            let finding = self.rule.finding(message).at(member).with_remedy(remedy);
            self.report(member.key_location().into_iter().fold(finding, Finding::with_location));
        }
    }
}
