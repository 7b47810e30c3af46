//! `manifest.json`, and whether the files are the ones that it lists (CSV Bundle 4).

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use serde_json::json;
use uwmd_integrity::Digest;
use uwmd_parse::{FORMAT_VERSION, Finding, JsonFile, ReadOptions};

use super::table::{self, Table};
use super::views::View;
use super::{INVENTORY, resaved};
use crate::archive::Files;
use crate::convert::Refusal;
use crate::convert::envelope::VERSION;

pub(super) const PATH: &str = "manifest.json";

/// The members that have one right value.
const FIXED: [(&str, &str); 6] = [
    ("bundle_version", "2.0.0"),
    ("envelope_version", VERSION),
    ("canonicalization_version", VERSION),
    ("format_version", FORMAT_VERSION),
    ("normalized_value_encoding", "canonical-json"),
    ("csv_dialect", "rfc4180"),
];

#[derive(Deserialize)]
pub(super) struct Manifest {
    pub(super) semantic_digest: String,
    pub(super) files: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Entry {
    pub(super) path: String,
    media_type: String,
    bytes: usize,
    sha256: String,
    fidelity: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    profile: Option<String>,
}

impl Entry {
    fn new(path: String, text: &str, profile: Option<&str>) -> Self {
        Self {
            path,
            media_type: "text/csv; charset=utf-8".to_owned(),
            bytes: text.len(),
            sha256: Digest::of_bytes(text).to_string(),
            fidelity: if profile.is_some() { "view" } else { "model" }.to_owned(),
            profile: profile.map(str::to_owned),
        }
    }

    pub(super) fn lists(&self, bytes: &[u8]) -> bool {
        bytes.len() == self.bytes && Digest::parse(&self.sha256) == Some(Digest::of_bytes(bytes))
    }

    pub(super) fn is_table(&self) -> bool {
        table::ALL.iter().any(|table| table.path == self.path)
    }

    fn fault(&self, files: &Files) -> Option<Finding> {
        let fidelity = if self.is_table() { "model" } else { "view" };
        let cause = match files.get(&self.path) {
            None => "is in the manifest, but not in the bundle".to_owned(),
            Some(bytes) if !self.lists(bytes) => return Some(resaved::explain(self, bytes)),
            Some(bytes) if str::from_utf8(bytes).is_err() => "is not UTF-8".to_owned(),
            Some(_) if self.fidelity != fidelity => format!("must have the fidelity `{fidelity}`"),
            Some(_) => return None,
        };
        Some(INVENTORY.finding(format!("`{}` {cause}", self.path)))
    }
}

pub(super) fn write(digest: Digest, tables: &[(&Table, String)], views: &[View]) -> String {
    let tables = tables.iter().map(|(table, text)| Entry::new(table.path.to_owned(), text, None));
    let viewed = views.iter().map(|view| Entry::new(view.path(), &view.text, Some(view.profile)));
    let mut files: Vec<_> = tables.chain(viewed).collect();
    files.sort_by(|a, b| a.path.cmp(&b.path));
    let views = views.iter().map(|view| {
        json!({
            "column_schema_version": "1.0.0",
            "fidelity": "view",
            "path": view.path(),
            "profile": view.profile,
            "source_sections": [view.source],
            "spreadsheet_safety": "apostrophe-prefix",
        })
    });
    let mut manifest =
        json!({ "semantic_digest": digest, "files": files, "views": views.collect::<Vec<_>>() });
    FIXED.into_iter().for_each(|(name, value)| manifest[name] = value.into());
    // An embedding program may have turned on `preserve_order`, which must not change the bytes.
    manifest.sort_all_objects();
    format!("{manifest:#}\n")
}

pub(super) fn read(files: &Files) -> Result<Manifest, Refusal> {
    let Some(bytes) = files.get(PATH) else {
        let fault = match files.keys().find_map(|path| path.strip_suffix("/manifest.json")) {
            Some(folder) => INVENTORY
                .finding(format!("the bundle's files are inside the folder `{folder}`"))
                .with_remedy("Zip the files and not their folder, or convert that folder itself."),
            None => INVENTORY.finding(format!("the bundle has no `{PATH}`")),
        };
        return Err(fault.into());
    };
    let file = JsonFile::read(bytes.as_slice(), &ReadOptions::new().file_name(PATH))?;
    let root = file.root();
    if let Some((name, value)) = FIXED.iter().find(|(name, it)| root.str_at(name) != Some(it)) {
        let stated = root.get(name).map_or("missing".to_owned(), |stated| stated.to_string());
        let message = format!("the manifest's `{name}` is {stated}; only \"{value}\" can be read");
        return Err(INVENTORY.finding(message).at_member(root, name).into());
    }
    serde_json::from_str(root.raw()).map_err(|error| {
        INVENTORY.finding(format!("`{PATH}` is not a bundle's manifest: {error}")).into()
    })
}

impl Manifest {
    pub(super) fn check(&self, files: &Files) -> Result<(), Refusal> {
        let fault = |path: &str, cause| INVENTORY.finding(format!("`{path}` {cause}"));
        let (mut listed, mut faults) = (HashSet::from([PATH]), Vec::new());
        for entry in &self.files {
            faults.extend(match listed.insert(&entry.path) {
                true => entry.fault(files),
                false => Some(fault(&entry.path, "is listed twice, or is the manifest itself")),
            });
        }
        let required = table::ALL.iter().map(|it| it.path).filter(|it| !files.contains_key(*it));
        faults.extend(required.filter(|it| !listed.contains(it)).map(|it| fault(it, "is missing")));
        faults.extend(files.keys().filter(|path| !listed.contains(path.as_str())).map(|path| {
            fault(path, "is in the bundle, but not in its manifest")
                .with_remedy("Remove it; a spreadsheet or a file browser may have left it there.")
        }));
        Refusal::unless_none(faults)
    }
}
