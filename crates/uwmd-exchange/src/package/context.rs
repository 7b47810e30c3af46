//! The JSON context: a package's records as text, and its evidence by name alone (RFC 0018, 4).

use std::collections::{BTreeMap, HashMap};

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::json;
use uwmd_parse::{Finding, JsonFile, ReadOptions, Severity, Value};

use super::rules::CONTEXT;
use super::{Contents, Manifest, Member, Package, Role};

const OWN_MEMBERS: [&str; 3] = ["incomplete_evidence_context", "contents", "source_evidence"];

impl Package {
    /// The `.uwpkg.context.json` view. It never holds a byte of source evidence.
    ///
    /// # Errors
    /// Refuses a package with an error in its [`inventory`](Self::inventory).
    pub fn context(&self) -> Result<impl Serialize + use<'_>, Vec<Finding>> {
        let mut faults = self.inventory();
        faults.retain(|fault| fault.severity() == Severity::Error);
        if faults.is_empty() { Ok(View(self)) } else { Err(faults) }
    }

    /// Reads a context view, as a package that lacks its evidence and so is at best unverifiable.
    ///
    /// # Errors
    /// Gives the faults of the manifest, and refuses a view that embeds evidence, has text that is
    /// unlisted or changed, or does not account for each source file.
    pub fn from_context(bytes: impl Into<Vec<u8>>, name: &str) -> Result<Self, Vec<Finding>> {
        let file = JsonFile::read(bytes, &ReadOptions::new().file_name(name));
        let manifest = Manifest::of(file.map_err(|error| vec![error.finding().clone()])?)?;
        let (root, mut files, mut faults) = (manifest.root(), Contents::new(), Vec::new());
        if !root.get("contents").is_some_and(Value::is_object) {
            faults
                .push(CONTEXT.finding("`contents` must be an object").at_member(root, "contents"));
        }
        for (id, entry) in root.get("contents").into_iter().flat_map(Value::members) {
            let text = entry.str_at("text").filter(|_| entry.str_at("kind") == Some("utf8"));
            let cause = match (manifest.member(id), text) {
                (None, _) => "is not a member",
                (Some(member), _) if !is_record(member) => {
                    "is not a record, so it is never embedded"
                }
                (_, None) => "must have the `kind` \"utf8\" and its `text`",
                (Some(member), Some(text)) if member.matches(text.as_bytes()) => {
                    files.insert(member.path.clone(), text.into());
                    continue;
                }
                _ => "does not have the digest that the manifest lists",
            };
            faults.push(CONTEXT.finding(format!("`{id}` {cause}")).at(entry));
        }
        let described = descriptions(&manifest);
        for member in evidence(&manifest) {
            faults.extend(match described.get(member.id()) {
                Some(&entry) => description_fault(entry),
                None => {
                    let message = format!("`source_evidence` does not account for `{}`", member.id);
                    Some(CONTEXT.finding(message).with_location(member.location.clone()))
                }
            });
        }
        if !faults.is_empty() {
            return Err(faults);
        }
        Ok(Self { manifest, files, name: name.to_owned(), is_view: true })
    }

    /// The handles by which a host may try to fetch a source file: each URI, and each connector
    /// handle that its own `authority` minted. What comes back must pass [`Member::matches`].
    pub fn handles(&self, member: &Member, authority: Option<&str>) -> Vec<&str> {
        let entry = self.manifest.root().get("source_evidence").and_then(|it| it.get(member.id()));
        let handles = entry.and_then(|entry| entry.get("refs")).into_iter().flat_map(Value::items);
        let is_usable = |handle: &Value<'_>| match handle.str_at("scheme") {
            Some("uri") => true,
            Some("connector") => authority.is_some() && handle.str_at("authority") == authority,
            _ => false,
        };
        handles.filter(is_usable).filter_map(|handle| handle.str_at("value")).collect()
    }
}

/// Whether a member is a UW document in text. A source file is not, whatever role it is given.
fn is_record(member: &Member) -> bool {
    let has_profile = member.document_profile.is_some() && member.media_type.starts_with("text/");
    member.role != Role::SourceEvidence && (has_profile || member.media_type.contains("/vnd.uwmd."))
}

fn evidence(manifest: &Manifest) -> impl Iterator<Item = &Member> {
    manifest.members().iter().filter(|member| member.role == Role::SourceEvidence)
}

fn descriptions(manifest: &Manifest) -> HashMap<&str, Value<'_>> {
    manifest.root().get("source_evidence").into_iter().flat_map(Value::members).collect()
}

fn description_fault(entry: Value<'_>) -> Option<Finding> {
    let fault = |parent, name: &str, expected: &str| {
        Some(CONTEXT.finding(format!("`{name}` must be {expected}")).at_member(parent, name))
    };
    let mut handles = entry.get("refs").into_iter().flat_map(Value::items).peekable();
    match entry.str_at("status") {
        Some("reference") if handles.peek().is_none() => {
            return fault(entry, "refs", "a list of one handle or more");
        }
        Some("reference" | "not_transferred") => {}
        _ => return fault(entry, "status", "`not_transferred` or `reference`"),
    }
    handles.find_map(|handle| {
        let text = |name| handle.str_at(name).filter(|text| !text.is_empty());
        match (text("scheme"), text("value")) {
            (None, _) => fault(handle, "scheme", "text that is not empty"),
            (_, None) => fault(handle, "value", "text that is not empty"),
            (Some("uri"), Some(uri)) if !is_absolute(uri) => {
                fault(handle, "value", "an absolute URI")
            }
            (Some("connector"), _) if text("authority").is_none() => {
                fault(handle, "authority", "the connector that minted the handle")
            }
            _ => None,
        }
    })
}

/// Whether a URI starts with a scheme (RFC 3986, 3.1).
fn is_absolute(uri: &str) -> bool {
    uri.split_once(':').is_some_and(|(scheme, _)| {
        scheme.starts_with(|c: char| c.is_ascii_alphabetic())
            && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
    })
}

struct View<'a>(&'a Package);

impl Serialize for View<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Package { manifest, is_view, .. } = self.0;
        let records = manifest.members().iter().filter(|member| is_record(member));
        let contents: BTreeMap<_, _> = records
            .filter_map(|it| Some((it.id(), str::from_utf8(self.0.bytes(it)?).ok()?)))
            .map(|(id, text)| (id, json!({ "kind": "utf8", "text": text })))
            .collect();
        let described = if *is_view { descriptions(manifest) } else { HashMap::new() };
        let describe =
            |id| described.get(id).map_or(json!({ "status": "not_transferred" }), |it| json!(it));
        let sources: BTreeMap<_, _> =
            evidence(manifest).map(|it| (it.id(), describe(it.id()))).collect();

        let mut map = serializer.serialize_map(None)?;
        for (name, value) in manifest.root().members().filter(|it| !OWN_MEMBERS.contains(&it.0)) {
            map.serialize_entry(name, &value)?;
        }
        let [incomplete, text, evidence] = OWN_MEMBERS;
        map.serialize_entry(incomplete, &true)?;
        map.serialize_entry(text, &contents)?;
        map.serialize_entry(evidence, &sources)?;
        map.end()
    }
}
