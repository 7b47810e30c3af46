//! The frontmatter: its version (Format 2.2; RFC 0124) and its renamed words (RFCs 0081, 0118).

use uwmd_parse::{AssetClass, Document, FORMAT_VERSION, ParseError, ParseErrorKind, Value};

use super::{MigrateError, Note};
use crate::splice::{self, Splice};

/// The versions that can be carried over.
const OLD_VERSIONS: [&str; 4] = ["1.0", "1.1", "2.0", "2.1"];

/// The modules whose content is now built in.
const RETIRED_MODULES: [&str; 2] = ["org.uwmd.hospitality", "org.uwmd.datacenters"];

/// An old file that declares 3.0, so that it can be read.
pub(super) struct Relabelled {
    pub(super) text: String,
    /// What it declared, if anything.
    pub(super) version: Option<String>,
    pub(super) change: Note,
}

/// Replaces or adds the version at the place that the reader's `refusal` points to.
pub(super) fn relabel(text: &str, refusal: ParseError) -> Result<Relabelled, MigrateError> {
    let place = refusal.finding().location().cloned();
    let Some(place) = place.filter(|_| refusal.kind() == ParseErrorKind::UnsupportedVersion) else {
        return Err(refusal.into());
    };
    let (span, new) = (place.span().range(), format!("\"{FORMAT_VERSION}\""));
    let stated = place.text().trim_matches(['"', '\'']);
    let (splice, version, message) = if OLD_VERSIONS.contains(&stated) {
        (
            (span, new),
            Some(stated.to_owned()),
            format!("`uw_version` {stated} is now {FORMAT_VERSION}"),
        )
    } else if place.line() == 1 && is_summary(text) {
        let line_end = if text[span.end..].starts_with('\r') { "\r\n" } else { "\n" };
        let line = format!("{line_end}uw_version: {new}");
        ((span.end..span.end, line), None, format!("`uw_version` {FORMAT_VERSION} is added"))
    } else {
        return Err(refusal.into());
    };
    let change = Note { line: place.line(), place: "frontmatter".to_owned(), message };
    Ok(Relabelled { text: splice::apply(text, vec![splice]), version, change })
}

/// Old Lite summaries declared only their own version. A deal that declares none is not guessed at.
fn is_summary(text: &str) -> bool {
    let mut lines = text.trim_start_matches('\u{feff}').lines().map(str::trim_end);
    lines.next() == Some("---")
        && lines
            .take_while(|line| *line != "---")
            .filter_map(|line| line.split_once(':'))
            .any(|(key, _)| key.trim_end() == "uw_lite_version")
}

/// The built-in class that an old official alias stands for.
pub(super) fn class(id: &str) -> Option<&str> {
    id.strip_prefix("org.uwmd.").filter(|name| AssetClass::from_id(name).is_some())
}

/// `frontmatter` is from `text`.
pub(super) fn reword(text: &str, frontmatter: Value<'_>, changes: &mut Vec<Note>) -> Vec<Splice> {
    let mut splices = Vec::new();
    let mut note = |value: Value<'_>, message| {
        let line = value.location().line();
        changes.push(Note { line, place: "frontmatter".to_owned(), message });
    };
    for (name, value) in frontmatter.members() {
        let Some(old) = value.as_str() else { continue };
        let new = match name {
            "status" => (old == "under_review").then_some("in_progress"),
            "asset_class" => class(old),
            _ => None,
        };
        if let Some(new) = new {
            let quote = value.raw().get(..1).filter(|c| matches!(*c, "\"" | "'")).unwrap_or("");
            splices.push((value.span().range(), format!("{quote}{new}{quote}")));
            note(value, format!("`{name}` {old} is now {new}"));
        }
    }
    let Some(modules) = frontmatter.get("modules") else { return splices };
    let mut retired = Vec::new();
    for module in modules.items() {
        let id = module.str_at("id").or(module.as_str());
        if let Some(id) = id.filter(|id| RETIRED_MODULES.contains(id)) {
            retired.push(module.span().range());
            note(module, format!("the module {id} is built in, so its entry is now a comment"));
        }
    }
    if !retired.is_empty() && retired.len() == modules.items().count() {
        retired.extend(modules.key_location().map(|key| key.span().range()));
    }
    for span in retired {
        let first = text[..span.start].rfind('\n').map_or(0, |at| at + 1);
        let rest = text[span.clone()].trim_end().match_indices('\n');
        let starts = rest.map(|(at, _)| span.start + at + 1).chain([first]);
        splices.extend(starts.map(|at| (at..at, "# ".to_owned())));
    }
    splices
}

/// Reads a full deal; `None` for a Lite summary. The name is no guide: old deals had either.
pub(super) fn deal(text: String) -> Result<Option<Document>, ParseError> {
    match Document::parse(text) {
        Err(error) if error.kind() == ParseErrorKind::ContentMismatch => Ok(None),
        read => read.map(Some),
    }
}
