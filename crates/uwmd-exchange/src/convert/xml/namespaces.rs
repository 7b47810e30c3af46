//! Prefixes and what they stand for (Namespaces in XML 1.0; XML Mapping 1).

use std::collections::{HashMap, HashSet};

use super::markup::{Tag, starts_name};

const XML: &str = "http://www.w3.org/XML/1998/namespace";
const XMLNS: &str = "http://www.w3.org/2000/xmlns/";

/// For each prefix, its bindings from the outermost in. The default namespace has the empty one.
#[derive(Default)]
pub(super) struct Namespaces<'a>(HashMap<&'a str, Vec<String>>);

/// The prefix that an attribute declares, if it declares one.
pub(super) fn declared(attribute: &str) -> Option<&str> {
    if attribute == "xmlns" { Some("") } else { attribute.strip_prefix("xmlns:") }
}

fn split(name: &str) -> Result<(&str, &str), String> {
    let (prefix, local) = name.split_once(':').unwrap_or(("", name));
    if local.starts_with(starts_name) && !local.contains(':') {
        Ok((prefix, local))
    } else {
        Err(format!("`{name}` is not a name with at most one prefix"))
    }
}

impl<'a> Namespaces<'a> {
    /// Applies a tag's declarations, and gives its element's namespace and local name.
    pub(super) fn enter(&mut self, tag: &Tag<'a>) -> Result<(&str, &'a str), String> {
        let mut seen = HashSet::new();
        for (name, uri) in &tag.attributes {
            split(name)?;
            if !seen.insert(name) {
                return Err(format!("the tag has `{name}` twice"));
            }
            let Some(prefix) = declared(name) else { continue };
            let is_reserved =
                prefix == "xmlns" || uri == XMLNS || (prefix == "xml") != (uri == XML);
            if is_reserved || (uri.is_empty() && !prefix.is_empty()) {
                return Err(format!("`{name}` may not be bound to \"{uri}\""));
            }
            self.0.entry(prefix).or_default().push(uri.clone());
        }
        let (prefix, local) = split(tag.name)?;
        match self.0.get(prefix).and_then(|bindings| bindings.last()) {
            Some(uri) => Ok((uri, local)),
            None if prefix.is_empty() => Ok(("", local)),
            None => Err(format!("the prefix `{prefix}` is not declared")),
        }
    }

    pub(super) fn leave(&mut self, tag: &Tag<'a>) {
        for prefix in tag.attributes.iter().filter_map(|(name, _)| declared(name)) {
            self.0.get_mut(prefix).and_then(Vec::pop);
        }
    }
}
