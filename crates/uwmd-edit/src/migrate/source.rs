//! Old source tags, split into a writer and a method (Format 2.6; RFC 0031).

use uwmd_meta::is_resolution;
use uwmd_parse::is_source;

use super::draft::Draft;
use super::tree::{Branch, Entry, Node};
use crate::splice::Splice;

/// The namespaces of Format 1, and those that took their place.
const NAMESPACES: [(&str, &str); 5] = [
    ("agent", "agent"),
    ("engine", "system"),
    ("system", "system"),
    ("import", "document"),
    ("institution", "institution"),
];

/// What an old tag says. Most say only who wrote, or only how.
#[derive(Default)]
struct Reading<'a> {
    source: Option<String>,
    resolution: Option<&'a str>,
    /// Whether the two say all that the tag did.
    is_whole: bool,
}

fn read(tag: &str) -> Reading<'_> {
    let writer = |source: String| Reading {
        is_whole: is_source(&source),
        source: Some(source).filter(|source| is_source(source)),
        resolution: None,
    };
    let person =
        |how, is_whole| Reading { resolution: Some(how), is_whole, ..writer("manual".into()) };
    let method = |how, is_whole| Reading { source: None, resolution: Some(how), is_whole };
    let is_layer =
        tag.strip_prefix('L').is_some_and(|n| n.starts_with(|c: char| c.is_ascii_digit()));
    match tag.split_once(':').unwrap_or((tag, "")) {
        _ if is_source(tag) => writer(tag.to_owned()),
        ("user", "") => writer("manual".to_owned()),
        ("user", "override") | ("user_override", "") => person("user_override", true),
        ("user_input" | "wizard_input", "") => person("user_input", true),
        ("user" | "wizard", _) => person("user_input", false),
        ("agent", "computed") => method("agent_computed", true),
        ("profile", "investor") => method("investor_profile", true),
        ("scenario", "defaults") => method("scenario_default", true),
        ("market", _) => method("market_data", false),
        _ if is_resolution(tag) => method(tag, true),
        ("engine" | "system", "") => writer(format!("system/{tag}")),
        // Format 1 names its agents by their layer: `L6`, `L0-01`.
        _ if is_layer => writer(format!("agent/{tag}")),
        (old, id) => NAMESPACES
            .iter()
            .find(|namespace| namespace.0 == old)
            .map_or_else(Reading::default, |(_, new)| writer(format!("{new}/{id}"))),
    }
}

/// Rewrites the tags of the block's provenance and overrides. What a tag says beyond its new form
/// is kept in the notes.
pub(super) fn retag(draft: &mut Draft<'_>) {
    // With no place for that, the old tags stay, and are listed for a person.
    let Some(provenance) = draft.body.object("_meta.provenance") else { return };
    if provenance.stated("notes").is_some() && provenance.text("notes").is_none() {
        return;
    }
    let (mut records, changes) = (Vec::new(), &mut draft.changes);
    attribution(provenance, "", changes, &mut records);
    let is_agent = provenance.text("source").is_some_and(|source| source.starts_with("agent/"));
    if is_agent && !provenance.has("agent_id") {
        provenance.set("agent_id", Node::word("null"));
        changes.push("`agent_id`, which an agent's block must have, is null".to_owned());
    }
    for (index, entry) in draft.body.rows("_overrides") {
        attribution(entry, &format!("_overrides[{index}]."), changes, &mut records);
    }
    if !records.is_empty() {
        draft.record(&records.join("; "));
    }
}

fn attribution(owner: &mut Branch, at: &str, changes: &mut Vec<String>, records: &mut Vec<String>) {
    if owner.text("resolution").is_some_and(|tag| tag == "manual") {
        owner.set("resolution", Node::text("user_input"));
        changes.push("the resolution `manual` is now `user_input`".to_owned());
        records.push(format!("{at}resolution was 'manual'"));
    }
    // Format 3.0 has no `null` for either: it leaves them out.
    for name in ["source", "resolution"] {
        if owner.stated(name).is_none() && owner.take(name).is_some() {
            changes.push(format!("a `{name}` of null is left out"));
        }
    }
    let Some(tag) = owner.text("source").filter(|tag| !is_source(tag)) else { return };
    let Reading { source, resolution, is_whole } = read(&tag);
    let stated = owner.stated("resolution").map(Node::as_text);
    let is_overruled =
        resolution.zip(stated.as_ref()).is_some_and(|(a, b)| b.as_deref() != Some(a));
    if !is_whole || is_overruled {
        records.push(format!("{at}source was '{tag}'"));
    }
    let resolution = resolution.filter(|_| stated.is_none());
    let after = owner.position("source").map_or(0, |at| at + 1);
    owner.insert(after, resolution.map(|how| Entry::new("resolution", Node::text(how))));
    match &source {
        Some(source) => owner.set("source", Node::text(source)),
        None => drop(owner.take("source")),
    }
    changes.push(match (source, resolution) {
        (Some(who), Some(how)) => format!("the source `{tag}` is now `{who}`, resolved by `{how}`"),
        (Some(who), None) => format!("the source `{tag}` is now `{who}`"),
        (None, Some(how)) => format!("the source `{tag}` is now the resolution `{how}`"),
        (None, None) => format!("the source `{tag}` names no writer, and is kept in the notes"),
    });
}

/// Rewrites `source=` on the opening line. A tag that names no writer goes only if the block
/// said the same, and so still has it.
pub(super) fn fence(draft: &mut Draft<'_>) -> Option<Splice> {
    let tag = draft.old.attribute("source").filter(|tag| !is_source(tag))?;
    let in_meta = |path| draft.old.content().str_at(path) == Some(tag);
    let is_repeat = in_meta("_meta.source") || in_meta("_meta.provenance.source");
    let Reading { source, is_whole, .. } = read(tag);
    let new = source.as_ref().map_or_else(String::new, |source| format!(" source={source}"));
    if !is_repeat {
        let source = source.filter(|_| is_whole)?;
        draft.changed(format!("the fence's source `{tag}` is now `{source}`"));
    }
    let (head, pair) = (draft.old.location(), format!("source={tag}"));
    let mut at = head.span().range().start;
    let words = head.text().split(|c: char| c.is_ascii_whitespace()).map(|word| {
        at += word.len() + 1;
        (at - word.len() - 1, word)
    });
    let (start, _) = words.filter(|(_, word)| *word == pair).last()?;
    Some((start - 1..start + pair.len(), new))
}
