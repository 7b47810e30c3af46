//! Setting and removing the members of a JSON object, in the layout that it already has.

use std::ops::Range;

use uwmd_parse::Value;

/// A value to write.
pub(crate) enum New {
    Null,
    Text(String),
    Object(Vec<(&'static str, New)>),
}

/// The members to set, or with `None` to remove.
pub(crate) type Members = Vec<(&'static str, Option<New>)>;

/// Bytes of a text, and what takes their place.
pub(crate) type Splice = (Range<usize>, String);

/// `text` with these splices, which must not overlap.
pub(crate) fn apply(text: &str, mut splices: Vec<Splice>) -> String {
    splices.sort_by_key(|(range, _)| range.start);
    let (mut out, mut done) = (String::with_capacity(text.len()), 0);
    for (range, new) in splices {
        out.extend([&text[done..range.start], &new]);
        done = range.end;
    }
    out + &text[done..]
}

/// The splice of `text` that changes these members of `object`. New members come last.
pub(crate) fn edit(text: &str, object: Value<'_>, mut changes: Members) -> Splice {
    let whole = object.span().range();
    let layout = Layout::of(text, object);
    // Each entry is a member with the white space around it, from comma to comma.
    let (mut entries, mut start, mut end) = (Vec::new(), whole.start + 1, whole.start + 1);
    for (name, member) in object.members() {
        let value = member.span().range();
        let comma = text[value.end..whole.end].find(',').map(|at| value.end + at);
        let (before, after) =
            (&text[start..value.start], &text[value.end..comma.unwrap_or(value.end)]);
        match changes.iter().position(|change| change.0 == name).map(|at| changes.remove(at).1) {
            None => entries.push([before, member.raw(), after].concat()),
            Some(Some(new)) => entries.push([before, &layout.write(&new), after].concat()),
            Some(None) => {}
        }
        (start, end) = (comma.map_or(value.end, |comma| comma + 1), value.end);
    }
    let added = changes.iter().filter_map(|(name, new)| Some(layout.member(name, new.as_ref()?)));
    entries.extend(added);
    (whole.start + 1..end, entries.join(","))
}

/// How an object's members are set out.
struct Layout<'a> {
    /// The white space before a member.
    lead: String,
    /// What one more level adds to it; nothing where members share a line.
    step: &'a str,
}

impl<'a> Layout<'a> {
    fn of(text: &'a str, object: Value<'_>) -> Self {
        let name = object.children().last().and_then(Value::key_location);
        let before = name.map(|name| &text[..name.span().range().start]);
        let lead = before.map_or(" ", |before| &before[before.trim_end().len()..]);
        let Some(line_end) = lead.rfind('\n') else {
            return Self { lead: lead.to_owned(), step: "" };
        };
        let indent = &lead[line_end + 1..];
        let opening_line = text[..object.span().range().start].rsplit('\n').next().unwrap_or("");
        let outer = &opening_line[..opening_line.len() - opening_line.trim_start().len()];
        let step = indent.strip_prefix(outer).filter(|step| !step.is_empty()).unwrap_or("  ");
        let line_end = if lead[..line_end].ends_with('\r') { "\r\n" } else { "\n" };
        Self { lead: [line_end, indent].concat(), step }
    }

    fn member(&self, name: &str, value: &New) -> String {
        let space = if self.lead.is_empty() { "" } else { " " };
        format!("{}\"{name}\":{space}{}", self.lead, self.write(value))
    }

    fn write(&self, value: &New) -> String {
        match value {
            New::Null => "null".to_owned(),
            New::Text(text) => serde_json::Value::from(text.as_str()).to_string(),
            New::Object(members) => {
                let inner = Self { lead: [&self.lead, self.step].concat(), step: self.step };
                let members: Vec<_> =
                    members.iter().map(|(name, v)| inner.member(name, v)).collect();
                format!("{{{}{}}}", members.join(","), self.lead)
            }
        }
    }
}
