//! A package's inventory (RFC 0018, 3 and 5).

use std::collections::HashMap;
use std::sync::Arc;

use serde::{Serialize, Serializer};
use uwmd_integrity::Digest;
use uwmd_parse::{Finding, JsonFile, Location, ReadOptions, Rule, Value};

use super::member::{Link, Member, Role};
use super::rules::{
    DANGLING, DIGEST_FORM, DUPLICATE_ID, DUPLICATE_PATH, MALFORMED, ROLE, UNSAFE_PATH, WRONG_LAYER,
};
use crate::archive::admit_path;
use crate::edges::EdgeType;

/// The manifest's own path in a package.
pub const MANIFEST_PATH: &str = "manifest.json";
pub(super) const VERSION: &str = "1.0";

/// What a package holds, and how its members relate. It serializes as it was written, with any
/// entries that are not understood.
#[derive(Debug, Clone)]
pub struct Manifest {
    file: Arc<JsonFile>,
    members: Vec<Member>,
    by_id: HashMap<String, usize>,
    links: Vec<Link>,
}

impl Manifest {
    /// Reads a `manifest.json`.
    ///
    /// # Errors
    /// Gives every fault, each at its line.
    pub fn read(bytes: impl Into<Vec<u8>>, options: &ReadOptions) -> Result<Self, Vec<Finding>> {
        Self::of(JsonFile::read(bytes, options).map_err(|error| vec![error.finding().clone()])?)
    }

    pub(super) fn of(file: JsonFile) -> Result<Self, Vec<Finding>> {
        let (root, mut reader) = (file.root(), Reader::default());
        let version = |text: &str| (text == VERSION).then_some(());
        reader.entry(root, "package_version", MALFORMED, "\"1.0\"", version);
        reader.text(root, "package_id");
        let members: Vec<_> =
            reader.list(root, "members").filter_map(|entry| reader.member(entry)).collect();
        let links = root.get("links").map(|_| reader.list(root, "links"));
        let links = links.into_iter().flatten().filter_map(|entry| reader.link(entry)).collect();
        if !reader.faults.is_empty() {
            return Err(reader.faults);
        }
        let by_id = members.iter().zip(0..).map(|(it, index)| (it.id.clone(), index)).collect();
        Ok(Self { file: Arc::new(file), members, by_id, links })
    }

    /// The package's id.
    pub fn id(&self) -> &str {
        self.root().str_at("package_id").unwrap_or_default()
    }

    /// The members, in the order written.
    pub fn members(&self) -> &[Member] {
        &self.members
    }

    /// The member with this id.
    pub fn member(&self, id: &str) -> Option<&Member> {
        self.members.get(*self.by_id.get(id)?)
    }

    /// The links, in the order written. Both ends of each are members.
    pub fn links(&self) -> &[Link] {
        &self.links
    }

    pub(super) fn root(&self) -> Value<'_> {
        self.file.root()
    }
}

impl Serialize for Manifest {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.root().serialize(serializer)
    }
}

#[derive(Default)]
struct Reader<'a> {
    faults: Vec<Finding>,
    ids: HashMap<&'a str, Location>,
    paths: HashMap<&'a str, Location>,
}

impl<'a> Reader<'a> {
    /// The text of a required entry, as `read` takes it.
    fn entry<T>(
        &mut self,
        parent: Value<'a>,
        name: &str,
        rule: Rule,
        expected: &str,
        read: impl FnOnce(&'a str) -> Option<T>,
    ) -> Option<T> {
        let read = parent.get(name).and_then(Value::as_str).and_then(read);
        if read.is_none() {
            self.refuse(parent, name, rule, expected);
        }
        read
    }

    fn refuse(&mut self, parent: Value<'a>, name: &str, rule: Rule, expected: &str) {
        let found = parent.get(name).map_or("missing".to_owned(), |value| value.to_string());
        let message = format!("`{name}` is {found}; it must be {expected}");
        self.faults.push(rule.finding(message).at_member(parent, name));
    }

    fn text(&mut self, parent: Value<'a>, name: &str) -> Option<&'a str> {
        let filled = |text: &'a str| Some(text).filter(|text| !text.is_empty());
        self.entry(parent, name, MALFORMED, "text that is not empty", filled)
    }

    fn digest(&mut self, parent: Value<'a>, name: &str) -> Option<Digest> {
        let expected = "`sha256:` and 64 lower-case hexadecimal digits";
        self.entry(parent, name, DIGEST_FORM, expected, Digest::parse)
    }

    fn list(&mut self, parent: Value<'a>, name: &str) -> impl Iterator<Item = Value<'a>> + use<'a> {
        let list = parent.get(name).filter(|list| list.is_array());
        if list.is_none() {
            self.refuse(parent, name, MALFORMED, "a list");
        }
        list.into_iter().flat_map(Value::items)
    }

    fn member(&mut self, entry: Value<'a>) -> Option<Member> {
        let id = self.text(entry, "id");
        let inside =
            |path: &'a str| admit_path(path).ok().and(Some(path).filter(|&it| it != MANIFEST_PATH));
        let path = self.entry(
            entry,
            "path",
            UNSAFE_PATH,
            "a relative path that stays inside the package",
            inside,
        );
        for (name, seen, rule) in
            [("id", &mut self.ids, DUPLICATE_ID), ("path", &mut self.paths, DUPLICATE_PATH)]
        {
            let Some((value, text)) = entry.get(name).and_then(|it| Some((it, it.as_str()?)))
            else {
                continue;
            };
            if let Some(first) = seen.insert(text, value.location()) {
                let finding = rule.finding(format!("two members have the {name} {value}"));
                self.faults.push(finding.at(value).with_related(first, "the other"));
            }
        }
        let role = self.entry(entry, "role", ROLE, "one of the five roles", Role::from_id);
        let media_type = self.text(entry, "media_type");
        let sha256 = self.digest(entry, "sha256");
        let semantic_digest =
            entry.get("semantic_digest").and_then(|_| self.digest(entry, "semantic_digest"));
        let document_profile = entry.get("document_profile").and_then(|_| {
            let expected = "lower-case words joined by hyphens";
            let token = |text: &str| is_token(text).then(|| text.to_owned());
            self.entry(entry, "document_profile", MALFORMED, expected, token)
        });
        Some(Member {
            id: id?.to_owned(),
            path: path?.to_owned(),
            role: role?,
            media_type: media_type?.to_owned(),
            sha256: sha256?,
            semantic_digest,
            document_profile,
            location: entry.get("path")?.location(),
        })
    }

    fn link(&mut self, entry: Value<'a>) -> Option<Link> {
        let kind = self.text(entry, "type");
        if let Some(kind) =
            kind.filter(|it| EdgeType::from_id(it).is_some_and(|it| !it.links_members))
        {
            let message = format!("`{kind}` relates business entities, not a package's members");
            self.faults.push(WRONG_LAYER.finding(message).at_member(entry, "type"));
        }
        let [from, to] = ["from", "to"].map(|end| {
            let id = entry.get(end).and_then(Value::as_str).filter(|id| self.ids.contains_key(id));
            if id.is_none() {
                self.refuse(entry, end, DANGLING, "the id of a member");
            }
            id
        });
        let digest = entry.str_at("digest").and_then(Digest::parse);
        Some(Link {
            kind: kind?.to_owned(),
            from: from?.to_owned(),
            to: to?.to_owned(),
            digest,
            has_bad_digest: digest.is_none() && entry.get("digest").is_some(),
            location: entry.get("from")?.location(),
        })
    }
}

fn is_token(text: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit();
    text.split('-').all(|word| !word.is_empty() && word.bytes().all(is_plain))
}
