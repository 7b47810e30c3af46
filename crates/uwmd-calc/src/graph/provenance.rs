//! Who stated a figure, and how surely (Format 2.5 and 2.5f).

use std::iter;

use serde::Serialize;
use uwmd_parse::Value;

/// What a block's `_meta` says of a field, under the field's own entry in `_overrides`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Provenance<'a> {
    /// The writer, such as `manual` or `agent/L2-01`.
    pub source: Option<&'a str>,
    /// How the value was arrived at, such as `asset_class_default`.
    pub resolution: Option<&'a str>,
    /// `high`, `medium` or `low`.
    pub confidence: Option<&'a str>,
    /// Who wrote the block.
    pub actor: Option<&'a str>,
    /// When the block was written.
    pub timestamp: Option<&'a str>,
    /// Whether an entry of `_overrides` covers the field.
    pub overridden: bool,
    /// That entry's reason, such as `estimated`.
    pub reason: Option<&'a str>,
    /// That entry's note.
    pub note: Option<&'a str>,
}

impl<'a> Provenance<'a> {
    /// The provenance of a field; `None` in the frontmatter, and in a block that gives none.
    pub fn of(field: Value<'a>) -> Option<Self> {
        let content = iter::successors(Some(field), |value| value.parent()).last()?;
        let (meta, path) = (content.get("_meta"), field.path());
        let entries = content.get("_overrides").into_iter().flat_map(Value::items);
        // An entry covers what is inside its path too; the nearest one wins.
        let distance = |entry: Value<'a>| {
            let rest = path.strip_prefix(entry.str_at("path")?)?;
            (rest.is_empty() || rest.starts_with(['.', '['])).then_some((rest.len(), entry))
        };
        let entry = entries.filter_map(distance).min_by_key(|it| it.0).map(|it| it.1);
        let (own, shared) = (|name| entry?.str_at(name), |path| meta?.str_at(path));
        meta.or(entry).map(|_| Self {
            source: own("source").or_else(|| shared("provenance.source")),
            resolution: own("resolution").or_else(|| shared("provenance.resolution")),
            confidence: own("confidence").or_else(|| shared("quality.confidence")),
            actor: shared("provenance.actor"),
            timestamp: shared("provenance.timestamp"),
            overridden: entry.is_some(),
            reason: own("reason"),
            note: own("note"),
        })
    }
}
