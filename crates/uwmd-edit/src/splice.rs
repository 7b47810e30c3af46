//! Setting and removing the values of a JSON text, in the layout that it already has.

use std::ops::Range;

use uwmd_parse::Value;

/// A value to write.
#[derive(Debug, Clone)]
pub(crate) enum New<'a> {
    Null,
    Bool(bool),
    Count(u64),
    Text(String),
    List(Vec<New<'a>>),
    Object(Vec<(&'a str, New<'a>)>),
    /// A value of a JSON text, set out anew but spelt as it was.
    Copy(Value<'a>),
}

impl New<'_> {
    pub(crate) fn text(text: &str) -> Self {
        Self::Text(text.to_owned())
    }

    pub(crate) fn text_or_null(text: Option<&str>) -> Self {
        text.map_or(Self::Null, Self::text)
    }

    pub(crate) fn texts(texts: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self::List(texts.into_iter().map(|text| Self::text(text.as_ref())).collect())
    }

    /// The value without any white space.
    pub(crate) fn minified(&self) -> String {
        Layout { lead: String::new(), step: "" }.write(self)
    }

    /// The value with each member on a line of its own, which ends in `line_end`.
    pub(crate) fn indented(&self, line_end: &str) -> String {
        Layout { lead: line_end.to_owned(), step: "  " }.write(self)
    }
}

/// The members to set, or with `None` to remove.
pub(crate) type Members<'a> = Vec<(&'a str, Option<New<'a>>)>;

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
pub(crate) fn edit(text: &str, object: Value<'_>, mut changes: Members<'_>) -> Splice {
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

/// One step of a field path (Format 3.4).
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Step<'a> {
    Name(&'a str),
    Index(usize),
}

/// The steps of a path such as `units[7].current_rent`, if it is one.
pub(crate) fn steps(path: &str) -> Option<Vec<Step<'_>>> {
    const DEEPEST: usize = 64;
    let mut steps = Vec::new();
    for part in path.split('.') {
        let mut pieces = part.split('[');
        steps.push(Step::Name(pieces.next().filter(|n| !n.is_empty() && !n.contains(']'))?));
        for index in pieces {
            steps.push(Step::Index(index.strip_suffix(']')?.parse().ok()?));
        }
    }
    Some(steps).filter(|steps| steps.len() <= DEEPEST)
}

/// The splice that puts `new` at `path` under `parent`. It makes what is absent or `null` on the
/// way, and may add one item to the end of a list. The error says what stands in the way.
pub(crate) fn put<'a>(
    text: &str,
    parent: Value<'_>,
    path: &[Step<'a>],
    new: New<'a>,
) -> Result<Splice, String> {
    let (&step, rest) = path.split_first().ok_or("the path is empty")?;
    let child = match step {
        Step::Name(name) => parent.get(name),
        Step::Index(index) => parent.items().nth(index),
    };
    if let Some(child) = child.filter(|child| !rest.is_empty() && !child.is_null()) {
        return put(text, child, rest, new);
    }
    let nest = |steps: &[Step<'a>], new| {
        steps.iter().rev().try_fold(new, |new, step| match *step {
            Step::Name(name) => Ok(New::Object(vec![(name, new)])),
            Step::Index(0) => Ok(New::List(vec![new])),
            Step::Index(index) => Err(format!("a new list starts at [0], not [{index}]")),
        })
    };
    let layout = Layout::of(text, parent);
    let (name, count) = (parent.path(), parent.children().count());
    match (step, child, parent.children().last()) {
        (_, Some(child), _) => Ok((child.span().range(), layout.write(&nest(rest, new)?))),
        (Step::Name(_), ..) if !parent.is_object() => {
            Err(format!("`{name}` is {parent}, not an object"))
        }
        (Step::Index(_), ..) if !parent.is_array() => {
            Err(format!("`{name}` is {parent}, not a list"))
        }
        (Step::Index(index), ..) if index > count => {
            Err(format!("the next item of `{name}` is [{count}], not [{index}]"))
        }
        (_, _, None) => Ok((parent.span().range(), layout.write(&nest(path, new)?))),
        (_, _, Some(last)) => {
            let (end, new) = (last.span().range().end, nest(rest, new)?);
            let entry = match step {
                Step::Name(name) => layout.member(name, &new),
                Step::Index(_) => layout.lead.clone() + &layout.write(&new),
            };
            Ok((end..end, format!(",{entry}")))
        }
    }
}

/// `text` as a JSON string, as RFC 8785 writes it.
pub fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// JSON's quoting is YAML's, but YAML also forbids or folds a few characters that JSON leaves bare.
pub fn yaml_quoted(text: &str) -> String {
    let escape = |c: char| match c {
        '\u{7f}'..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}' => {
            format!("\\u{:04x}", u32::from(c))
        }
        _ => c.to_string(),
    };
    quoted(text).chars().map(escape).collect()
}

/// How the members of an object, or the items of a list, are set out.
struct Layout<'a> {
    /// The white space before each.
    lead: String,
    /// What one more level adds to it; nothing where they share a line.
    step: &'a str,
}

impl<'a> Layout<'a> {
    fn of(text: &'a str, parent: Value<'_>) -> Self {
        let start = |child: Value<'_>| child.key_location().map_or(child.span(), |key| key.span());
        let before = parent.children().last().map(|last| &text[..start(last).range().start]);
        let lead = before.map_or(" ", |before| &before[before.trim_end().len()..]);
        let Some(line_end) = lead.rfind('\n') else {
            return Self { lead: lead.to_owned(), step: "" };
        };
        let indent = &lead[line_end + 1..];
        let opening_line = text[..parent.span().range().start].rsplit('\n').next().unwrap_or("");
        let outer = &opening_line[..opening_line.len() - opening_line.trim_start().len()];
        let step = indent.strip_prefix(outer).filter(|step| !step.is_empty()).unwrap_or("  ");
        let line_end = if lead[..line_end].ends_with('\r') { "\r\n" } else { "\n" };
        Self { lead: [line_end, indent].concat(), step }
    }

    fn member(&self, name: &str, value: &New<'_>) -> String {
        let space = if self.lead.is_empty() { "" } else { " " };
        format!("{}{}:{space}{}", self.lead, quoted(name), self.write(value))
    }

    fn write(&self, value: &New<'_>) -> String {
        let inner = || Self { lead: [&self.lead, self.step].concat(), step: self.step };
        match value {
            New::Null => "null".to_owned(),
            New::Bool(truth) => truth.to_string(),
            New::Count(count) => count.to_string(),
            New::Text(text) => quoted(text),
            New::Object(members) if members.is_empty() => "{}".to_owned(),
            New::Object(members) => {
                let inner = inner();
                let members: Vec<_> =
                    members.iter().map(|(name, v)| inner.member(name, v)).collect();
                format!("{{{}{}}}", members.join(","), self.lead)
            }
            New::List(items) => {
                let inner = inner();
                let items: Vec<_> = items.iter().map(|item| inner.write(item)).collect();
                let list = items.join(&format!(",{}", inner.lead));
                if self.step.is_empty() || items.is_empty() {
                    format!("[{list}]")
                } else {
                    format!("[{}{list}{}]", inner.lead, self.lead)
                }
            }
            New::Copy(value) if value.is_object() => self.write(&New::Object(copies(*value))),
            New::Copy(value) if value.is_array() => {
                self.write(&New::List(value.items().map(New::Copy).collect()))
            }
            New::Copy(value) => value.raw().to_owned(),
        }
    }
}

/// The members of `object`, to be written elsewhere.
pub(crate) fn copies(object: Value<'_>) -> Vec<(&str, New<'_>)> {
    object.members().map(|(name, value)| (name, New::Copy(value))).collect()
}
