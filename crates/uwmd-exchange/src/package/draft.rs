//! Writing a manifest for a set of files, or bringing one up to date.

use std::collections::HashSet;

use serde_json::{Value as Json, json};
use uwmd_integrity::Digest;
use uwmd_parse::{Finding, JsonFile, ReadOptions, lite};

use super::manifest::VERSION;
use super::member::{FULL, LITE, PART};
use super::rules::{MALFORMED, MISSING};
use super::{Contents, MANIFEST_PATH, Manifest, Role, record};
use crate::Profile;

/// Media types by the end of a file's name; the first that fits counts.
const MEDIA_TYPES: &[(&str, &str)] = &[
    (".uwx.md", FULL),
    (".uw.md", LITE),
    (".uwpart.md", PART),
    (".md", "text/markdown"),
    (".txt", "text/plain"),
    (".csv", "text/csv"),
    (".json", "application/json"),
    (".pdf", "application/pdf"),
    (".png", "image/png"),
    (".jpg", "image/jpeg"),
    (".xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
    (".docx", "application/vnd.openxmlformats-officedocument.wordprocessingml.document"),
];

/// The text of a manifest for `files`, with each file's present digests.
///
/// A manifest among them keeps its ids, roles and links, and gains the files that it lacks. A new
/// member's id is its path. `id` names the package, and is needed if there is no manifest yet.
///
/// # Errors
/// Gives the faults of the result, and refuses a manifest that lists a file that is gone.
pub fn draft_manifest(files: &Contents, id: Option<&str>) -> Result<String, Vec<Finding>> {
    let named = ReadOptions::new().file_name(MANIFEST_PATH);
    let mut manifest = match files.get(MANIFEST_PATH) {
        Some(old) => JsonFile::read(old.as_slice(), &named)
            .map(|old| json!(old.root()))
            .map_err(|error| vec![error.finding().clone()])?,
        None => json!({ "package_version": VERSION, "members": [], "links": [] }),
    };
    let Some(members) = manifest.get_mut("members").and_then(Json::as_array_mut) else {
        return Err(vec![MALFORMED.finding("the manifest has no list of `members`")]);
    };
    let path_of = |member: &Json| member["path"].as_str().map(str::to_owned);
    let listed: HashSet<_> = members.iter().filter_map(path_of).collect();
    let added = files.iter().filter(|(path, _)| *path != MANIFEST_PATH && !listed.contains(*path));
    members.extend(added.map(|(path, bytes)| describe(path, bytes)));
    for member in members {
        let Some(path) = path_of(member) else { continue };
        let gone = || {
            let finding = MISSING.finding(format!("`{path}` is listed, but is not there"));
            vec![finding.with_remedy("Put the file back, or remove its entry and its links.")]
        };
        let bytes = files.get(&path).ok_or_else(gone)?;
        member["sha256"] = json!(Digest::of_bytes(bytes));
        let text = |name: &str| member[name].as_str().unwrap_or_default();
        let has_digest =
            [FULL, LITE].contains(&text("media_type")) || member.get("semantic_digest").is_some();
        let form = record::form(text("media_type"), &path, Role::from_id(text("role")));
        if let Some(form) = form.filter(|_| has_digest)
            && let Ok(record) =
                record::read(bytes, form, &named.clone().file_name(path), &mut { super::MAX_BYTES })
        {
            member["semantic_digest"] = json!(record.digests().first());
        }
    }
    if let Some(id) = id {
        manifest["package_id"] = json!(id);
    }
    let text = format!("{manifest:#}\n");
    Manifest::read(text.as_str(), &named).map(|_| text)
}

fn describe(path: &str, bytes: &[u8]) -> Json {
    let name = path.to_ascii_lowercase();
    let known = MEDIA_TYPES.iter().find(|(ending, _)| name.ends_with(ending));
    let media_type = known.map_or("application/octet-stream", |it| it.1);
    let read = || lite::read(bytes, &ReadOptions::new().file_name(path)).ok();
    let record = [FULL, LITE].contains(&media_type).then(read).flatten();
    let profile = record.as_ref().and_then(|it| it.frontmatter().str_at("document_profile"));
    let role = match (media_type, profile.map(Profile::from_id)) {
        (PART, _) => Role::ModelEncoding,
        (_, Some(Some(Profile::LeaseAbstract))) => Role::LeaseAbstract,
        (FULL | LITE, None | Some(Some(Profile::Deal))) => Role::Underwriting,
        (FULL | LITE, _) => Role::SourceNote,
        _ => Role::SourceEvidence,
    };
    let mut member =
        json!({ "id": path, "path": path, "role": role.id(), "media_type": media_type });
    if let Some(profile) = profile {
        member["document_profile"] = json!(profile);
    }
    member
}
