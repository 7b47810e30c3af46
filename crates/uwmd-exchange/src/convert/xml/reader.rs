//! From `document`, `value` and `member` elements to JSON (XML Mapping 1 and 2).

use std::ops::Range;

use uwmd_integrity::canonical_json;
use uwmd_parse::{FORMAT_VERSION, Translation};

use super::markup::{Fault, Markup, SPACE, Tag};
use super::namespaces::{Namespaces, declared};
use super::{MOST_DEPTH, NAMESPACE, VERSION, token};

pub(super) fn translate(text: &str) -> Result<Translation, Fault> {
    let (namespaces, json) = (Namespaces::default(), Translation::default());
    let mut reader = Reader { markup: Markup::open(text)?, namespaces, json };
    reader.markup.skip_space();
    let (root, versions) = reader.open("document", ["envelope-version", "format-version"])?;
    // Admission holds the model to the same two, so the root agrees with it.
    if versions != [VERSION, FORMAT_VERSION] {
        let message = format!("only envelope {VERSION} of Format {FORMAT_VERSION} can be read");
        return Err((root.span, message));
    }
    reader.only_value(&root, 0)?;
    reader.markup.skip_space();
    if !reader.markup.is_at_end() {
        return Err(reader.markup.unexpected("the end of the file"));
    }
    Ok(reader.json)
}

struct Reader<'a> {
    markup: Markup<'a>,
    namespaces: Namespaces<'a>,
    json: Translation,
}

impl<'a> Reader<'a> {
    /// The start of an element of the mapping that has exactly these attributes, and their values.
    fn open<const N: usize>(
        &mut self,
        element: &str,
        names: [&str; N],
    ) -> Result<(Tag<'a>, [String; N]), Fault> {
        let tag = self.markup.start_tag(element)?;
        let fault = |cause| (tag.span.clone(), cause);
        match self.namespaces.enter(&tag).map_err(fault)? {
            (NAMESPACE, local) if local == element => {}
            (NAMESPACE, local) => return Err(fault(format!("`{local}` is not a `{element}`"))),
            (other, local) => {
                let cause = format!("`{local}` is in the namespace \"{other}\", not {NAMESPACE}");
                return Err(fault(cause));
            }
        }
        let mut values = [const { None }; N];
        for (name, value) in tag.attributes.iter().filter(|(name, _)| declared(name).is_none()) {
            let at = names.iter().position(|known| known == name);
            let at = at.ok_or_else(|| fault(format!("a `{element}` may not have `{name}`")))?;
            values[at] = Some(value.clone());
        }
        match values.iter().position(Option::is_none) {
            Some(at) => Err(fault(format!("the `{element}` has no `{}`", names[at]))),
            None => Ok((tag, values.map(Option::unwrap_or_default))),
        }
    }

    fn close(&mut self, tag: &Tag<'a>) -> Result<(), Fault> {
        self.namespaces.leave(tag);
        if tag.is_empty { Ok(()) } else { self.markup.end_tag(tag) }
    }

    /// Whether another element comes before the end of `parent`, which may hold no text.
    fn has_child(&mut self, parent: &Tag<'a>) -> Result<bool, Fault> {
        if parent.is_empty {
            return Ok(false);
        }
        self.markup.skip_space();
        let (text, bytes) = self.markup.text()?;
        if text.trim_matches(SPACE).is_empty() {
            Ok(!self.markup.is_at_end_tag())
        } else {
            Err((bytes, "only white space may stand between elements".to_owned()))
        }
    }

    /// The one `value` in `parent`, and the end of `parent`.
    fn only_value(&mut self, parent: &Tag<'a>, depth: usize) -> Result<(), Fault> {
        if !self.has_child(parent)? {
            return Err((parent.span.clone(), "this element holds no `value`".to_owned()));
        }
        self.value(depth)?;
        self.has_child(parent)?;
        self.close(parent)
    }

    fn value(&mut self, depth: usize) -> Result<(), Fault> {
        let (tag, [kind]) = self.open("value", ["type"])?;
        let (open, close) = match kind.as_str() {
            _ if depth > MOST_DEPTH => {
                return Err((tag.span, format!("values are nested over {MOST_DEPTH} levels deep")));
            }
            "object" => ("{", "}"),
            "array" => ("[", "]"),
            _ => return self.scalar(&tag, &kind),
        };
        self.json.push(open, tag.span.clone());
        let mut separator = "";
        while self.has_child(&tag)? {
            self.json.push(std::mem::replace(&mut separator, ","), tag.span.clone());
            if kind == "array" {
                self.value(depth + 1)?;
            } else {
                let (member, [name]) = self.open("member", ["name-json"])?;
                admit_string(&name, &member.span)?;
                self.json.push(&(name + ":"), member.span.clone());
                self.only_value(&member, depth + 1)?;
            }
        }
        self.json.push(close, tag.span.clone());
        self.close(&tag)
    }

    fn scalar(&mut self, tag: &Tag<'a>, kind: &str) -> Result<(), Fault> {
        let content = if tag.is_empty { None } else { Some(self.markup.text()?) };
        let (text, bytes) = content.filter(|(text, _)| !text.is_empty()).unzip();
        let (text, bytes) = (text.unwrap_or_default(), bytes.unwrap_or(tag.span.clone()));
        self.close(tag)?;
        let wanted = match (kind, text.as_str()) {
            ("string", _) => admit_string(&text, &bytes).map(|()| None)?,
            ("boolean", "true" | "false") | ("null", "") => None,
            ("boolean", _) => Some("`true` or `false`".to_owned()),
            ("null", _) => Some("with no content".to_owned()),
            ("number", _) => {
                let number = text.trim().parse::<f64>().ok();
                match number.and_then(|number| canonical_json(&number).ok()) {
                    Some(shortest) => (shortest != text).then(|| format!("`{shortest}`")),
                    None => Some("as a finite JSON number".to_owned()),
                }
            }
            _ => return Err((tag.span.clone(), format!("`{kind}` is not a type of value"))),
        };
        if let Some(wanted) = wanted {
            return Err((bytes, format!("this {kind} must be written {wanted}")));
        }
        self.json.push(if kind == "null" { "null" } else { &text }, bytes);
        Ok(())
    }
}

fn admit_string(written: &str, bytes: &Range<usize>) -> Result<(), Fault> {
    if serde_json::from_str::<String>(written).is_ok_and(|text| token(&text) == written) {
        return Ok(());
    }
    let cause = "text must be in double quotes, with `\\\"`, `\\\\`, and a lower-case `\\uxxxx` \
                 for each character that is not printable ASCII, and no other escape";
    Err((bytes.clone(), cause.to_owned()))
}
