//! A small language for what a JSON object may hold, with a code for each fault.

use std::collections::HashMap;

use uwmd_parse::{Finding, Rule, Value};

use super::codes::UNKNOWN_MEMBER;

/// What a value must be.
#[derive(Clone, Copy)]
pub(super) enum Form {
    Bool,
    Text,
    FilledText,
    /// Text that passes the test, described in a few words.
    Spelt(&'static str, fn(&str) -> bool),
    OneOf(&'static [&'static str]),
    /// A whole number from zero to this.
    UpTo(u32),
    AnyObject,
    /// An object with these members and no others.
    Object(&'static [Member]),
    List(&'static Items),
    That(&'static str, fn(Value<'_>) -> bool),
}

/// What the items of a list must be.
pub(super) struct Items {
    pub(super) form: Form,
    pub(super) rule: Rule,
    /// The rule that two equal texts, or two objects with one `id`, break.
    pub(super) twice: Option<Rule>,
}

/// A member of an object. A name may be listed again with a further demand.
pub(super) struct Member {
    name: &'static str,
    is_required: bool,
    form: Form,
    rule: Rule,
}

pub(super) const fn required(name: &'static str, form: Form, rule: Rule) -> Member {
    Member { name, is_required: true, form, rule }
}

pub(super) const fn optional(name: &'static str, form: Form, rule: Rule) -> Member {
    Member { name, is_required: false, form, rule }
}

impl Form {
    /// Reports `value` under `rule` if it is not of this form, and whatever is wrong inside it.
    pub(super) fn check(self, value: Value<'_>, rule: Rule, findings: &mut Vec<Finding>) {
        if !self.holds(value) {
            let path = value.path();
            let name =
                if path.is_empty() { "the manifest".to_owned() } else { format!("`{path}`") };
            let message = format!("{name} is {value:#}; it must be {}", self.description());
            return findings.push(rule.finding(message).at(value));
        }
        match self {
            Self::Object(members) => object(value, members, findings),
            Self::List(items) => list(value, items, findings),
            _ => {}
        }
    }

    fn holds(self, value: Value<'_>) -> bool {
        let text = value.as_str();
        match self {
            Self::Bool => value.as_bool().is_some(),
            Self::Text => text.is_some(),
            Self::FilledText => text.is_some_and(|text| !text.is_empty()),
            Self::Spelt(_, test) => text.is_some_and(test),
            Self::OneOf(words) => text.is_some_and(|text| words.contains(&text)),
            Self::UpTo(most) => {
                value.as_f64().is_some_and(|n| n.fract() == 0.0 && (0.0..=most.into()).contains(&n))
            }
            Self::AnyObject | Self::Object(_) => value.is_object(),
            Self::List(_) => value.is_array(),
            Self::That(_, test) => test(value),
        }
    }

    fn description(self) -> String {
        match self {
            Self::Bool => "true or false".to_owned(),
            Self::Text => "text".to_owned(),
            Self::FilledText => "text that is not empty".to_owned(),
            Self::OneOf(words) => format!("one of `{}`", words.join("`, `")),
            Self::UpTo(u32::MAX) => "a whole number of zero or more".to_owned(),
            Self::UpTo(most) => format!("a whole number from 0 to {most}"),
            Self::AnyObject | Self::Object(_) => "an object".to_owned(),
            Self::List(_) => "a list".to_owned(),
            Self::Spelt(description, _) | Self::That(description, _) => description.to_owned(),
        }
    }
}

fn object(object: Value<'_>, members: &[Member], findings: &mut Vec<Finding>) {
    for &Member { name, is_required, form, rule } in members {
        match object.get(name) {
            Some(value) => form.check(value, rule, findings),
            None if is_required => {
                let message = format!("`{name}` is missing; it must be {}", form.description());
                findings.push(rule.finding(message).at_member(object, name));
            }
            None => {}
        }
    }
    let known = || members.iter().map(|member| member.name);
    for (name, value) in object.members().filter(|member| known().all(|known| known != member.0)) {
        let message = format!("`{name}` is not a member that the standard defines here");
        let mut finding = UNKNOWN_MEMBER.finding(message).at(value);
        let is_near = |known: &&str| name.len() < 64 && strsim::levenshtein(name, known) <= 2;
        if let Some(meant) = known().find(is_near) {
            finding = finding.with_remedy(format!("If you mean `{meant}`, write that."));
        }
        findings.push(value.key_location().into_iter().fold(finding, Finding::with_location));
    }
}

fn list(list: Value<'_>, items: &Items, findings: &mut Vec<Finding>) {
    let mut seen = HashMap::new();
    for item in list.items() {
        items.form.check(item, items.rule, findings);
        let name = item.get("id").unwrap_or(item);
        let (Some(rule), Some(text)) = (items.twice, name.as_str()) else { continue };
        if let Some(earlier) = seen.insert(text, name) {
            let finding = rule.finding(format!("`{}` has {name} twice", list.path())).at(name);
            findings.push(finding.with_related(earlier.location(), "also here"));
        }
    }
}
