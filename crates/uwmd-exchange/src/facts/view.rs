//! The Lite view of a fact document: all of it, for reading only (RFC 0129, 4).

use uwmd_parse::{FORMAT_VERSION, Kind, Value, lite};

use super::Facts;
use crate::{Profile, Term};

impl Facts<'_> {
    /// Every fact, status, locator and finding as Markdown. It has no anchors, and never compiles
    /// to a deal.
    pub fn view(&self) -> String {
        let mut view = format!(
            "---\nuw_lite_version: {}\nuw_version: \"{FORMAT_VERSION}\"\n\
             document_profile: {}\n---\n\n# {}\n",
            lite::REPRESENTATION_VERSION,
            Profile::Facts(self.purpose).id(),
            inert(self.id()),
        );
        let named = [("Kind", "artifact_kind"), ("As of", "as_of"), ("Currency", "currency_code")];
        let named = named.into_iter().map(|(label, name)| (label, self.text(name)));
        let identity = named
            .chain(self.governing_documents().map(|id| ("Source", id)))
            .chain(self.supersedes().map(|id| ("Supersedes", id)))
            .map(|(label, text)| format!("{label}: {}", inert(text)));
        let findings = self.list("findings").filter_map(Value::as_str).map(inert);
        let lists: [(_, Vec<_>); 4] = [
            ("Document", identity.collect()),
            ("Facts", self.mapped().into_iter().map(line).collect()),
            ("Unmapped facts", self.unmapped().map(line).collect()),
            ("Findings", findings.collect()),
        ];
        for (heading, lines) in lists.into_iter().filter(|(_, lines)| !lines.is_empty()) {
            view += &format!("\n## {heading}\n\n- {}\n", lines.join("\n- "));
        }
        view
    }
}

fn line((name, term): (&str, Term<'_>)) -> String {
    let said = match (term.value(), term.absence()) {
        (Some(value), _) if value.kind() == Kind::Number => value.raw().to_owned(),
        (Some(value), _) => serde_json::json!(value).to_string(),
        (None, absence) => absence.map_or("", |it| it.id()).to_owned(),
    };
    let place = term.source().zip(term.locator()).map(|(id, at)| format!(" ({id}, {at})"));
    inert(&format!("{name}: {said}{}", place.unwrap_or_default()))
}

/// Text for one line, in which it can open no tag, link, fence or comment.
fn inert(text: &str) -> String {
    let mut safe = String::new();
    for c in text.chars() {
        match c {
            '<' => safe += "&lt;",
            '\\' | '`' | '*' | '[' | '&' | '~' | '#' => safe.extend(['\\', c]),
            _ if c.is_control() => safe.extend(c.escape_default()),
            _ => safe.push(c),
        }
    }
    safe
}
