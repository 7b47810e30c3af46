//! Values as JSON and YAML text, with each number's stated decimal places.

use std::cmp::Ordering;

pub(super) use uwmd_edit::quoted;
use uwmd_edit::yaml_quoted;
use uwmd_parse::{Kind, Value};

/// RFC 8785's order of names.
pub(super) fn utf16_order(a: &str, b: &str) -> Ordering {
    a.encode_utf16().cmp(b.encode_utf16())
}

/// Members in that order.
pub(super) fn sorted<'a>(
    members: impl Iterator<Item = (&'a str, Value<'a>)>,
) -> Vec<(&'a str, Value<'a>)> {
    let mut members: Vec<_> = members.collect();
    members.sort_by(|a, b| utf16_order(a.0, b.0));
    members
}

/// A value's whole path, for a message.
pub(super) fn place(value: Value<'_>) -> String {
    let steps = [value.section().unwrap_or_default().to_owned(), value.path()];
    let path = steps.into_iter().filter(|step| !step.is_empty()).collect::<Vec<_>>().join(".");
    if path.is_empty() { "the envelope".to_owned() } else { format!("`{path}`") }
}

/// A number's sign, the digits before and after its point, and its exponent with the `e`.
fn parts(token: &str) -> [&str; 4] {
    let (sign, rest) = token.strip_prefix('-').map_or(("", token), |rest| ("-", rest));
    let (digits, exponent) = rest.split_at(rest.find(['e', 'E']).unwrap_or(rest.len()));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    [sign, whole.trim_start_matches('+'), fraction, exponent]
}

fn joined(sign: &str, whole: &str, fraction: &str) -> String {
    let whole = Some(whole.trim_start_matches('0')).filter(|digits| !digits.is_empty());
    let point = if fraction.is_empty() { "" } else { "." };
    format!("{sign}{}{point}{fraction}", whole.unwrap_or("0"))
}

/// A number without an exponent and with its point moved `places` to the right, digit for digit.
/// `None` for an exponent beyond that of any binary64.
pub(super) fn decimal(token: &str, places: i16) -> Option<String> {
    let [sign, whole, fraction, exponent] = parts(token);
    let exponent: i16 = exponent.get(1..).map_or(Some(0), |digits| digits.parse().ok())?;
    let shift = Some(exponent).filter(|exponent| exponent.unsigned_abs() < 400)? + places;
    let (left, right) = (usize::from(shift.min(0).unsigned_abs()), shift.max(0) as usize);
    let (whole, fraction) = (format!("{whole:0>left$}"), format!("{fraction:0<right$}"));
    let digits = format!("{whole}{fraction}");
    let (whole, fraction) = digits.split_at(whole.len() - left + right);
    Some(joined(sign, whole, fraction))
}

/// A scalar as JSON. YAML's `+.50` becomes `0.50`.
fn scalar(value: Value<'_>) -> String {
    match (value.as_str(), value.as_bool()) {
        (Some(text), _) => quoted(text),
        (_, Some(flag)) => flag.to_string(),
        _ if value.is_null() => "null".to_owned(),
        _ => {
            let [sign, whole, fraction, exponent] = parts(value.raw());
            joined(sign, whole, fraction) + exponent
        }
    }
}

/// An indented JSON object of these members, in this order.
pub(super) fn object<'a>(members: impl IntoIterator<Item = (&'a str, Value<'a>)>) -> String {
    let mut out = String::new();
    let members = members.into_iter().map(|(name, value)| (Some(name), value));
    collection(&mut out, ['{', '}'], &mut { members }, 0);
    out
}

fn collection<'a>(
    out: &mut String,
    [open, close]: [char; 2],
    children: &mut dyn Iterator<Item = (Option<&'a str>, Value<'a>)>,
    depth: usize,
) {
    let new_line = |out: &mut String, depth| {
        out.push('\n');
        out.extend(std::iter::repeat_n("  ", depth));
    };
    out.push(open);
    let mut separator = "";
    for (name, value) in children {
        *out += std::mem::replace(&mut separator, ",");
        new_line(out, depth + 1);
        out.extend(name.map(|name| quoted(name) + ": "));
        let mut children = value.children().map(|child| (child.key(), child));
        match value.kind() {
            Kind::Object => collection(out, ['{', '}'], &mut children, depth + 1),
            Kind::Array => collection(out, ['[', ']'], &mut children, depth + 1),
            _ => *out += &scalar(value),
        }
    }
    if !separator.is_empty() {
        new_line(out, depth);
    }
    out.push(close);
}

/// Text for frontmatter, in quotes unless every YAML reader takes it as text without them.
pub(super) fn yaml_text(text: &str) -> String {
    const WORDS: [&str; 9] = ["null", "true", "false", "yes", "no", "on", "off", "y", "n"];
    if text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.'))
        && !WORDS.iter().any(|word| word.eq_ignore_ascii_case(text))
    {
        return text.to_owned();
    }
    yaml_quoted(text)
}

/// A value that fits on its key's line of the frontmatter; `None` for any other.
pub(super) fn yaml_value(value: Value<'_>) -> Option<String> {
    match value.kind() {
        Kind::Array if value.children().next().is_none() => Some("[]".to_owned()),
        Kind::Array | Kind::Object => None,
        _ => Some(value.as_str().map_or_else(|| scalar(value), yaml_text)),
    }
}
