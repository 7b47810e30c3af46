//! What differs between two deals, and what that does to the metrics.

use std::collections::HashMap;

use serde::Serialize;
use uwmd_calc::expr::Scalar;
use uwmd_calc::metrics::{self, Metric};
use uwmd_parse::{Block, Document, Kind, SectionKind, Value};

/// The fields that differ between the current blocks and frontmatter of two deals, and the
/// dictionary's metrics that differ as a result. History, prose, `_meta` and `last_modified` are
/// not compared.
///
/// ````
/// use uwmd_edit::Diff;
/// use uwmd_parse::Document;
///
/// let text = r#"---
/// uw_version: "3.0"
/// asset_class: office
/// ---
/// ```json uw:section=noi_model
/// { "net_operating_income": 600000 }
/// ```
/// ```json uw:section=valuation
/// { "purchase_price": 10000000 }
/// ```
/// "#;
/// let (old, new) = (Document::parse(text)?, Document::parse(text.replace("600000", "650000"))?);
/// let diff = Diff::between(&old, &new);
/// assert_eq!(diff.fields[0].path, "net_operating_income");
/// assert_eq!((diff.metrics[0].id, diff.metrics[0].after), ("cap_rate", Some(0.065)));
/// # Ok::<(), uwmd_parse::ParseError>(())
/// ````
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Diff<'a> {
    /// The frontmatter's changes, then each block's in the order of the first deal.
    pub fields: Vec<FieldChange<'a>>,
    /// In the dictionary's order.
    pub metrics: Vec<MetricChange>,
}

/// A value that was changed, added or removed. A number that is spelt differently has changed: its
/// decimals say how closely it is checked.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct FieldChange<'a> {
    /// The section's id, or `frontmatter`.
    pub section: &'a str,
    /// The variant on the block's fence.
    pub variant: Option<&'a str>,
    /// The field path, in the second deal if the value is there. It is empty for a whole block.
    pub path: String,
    /// The value in the first deal; `None` if it is absent, which `null` is not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<Value<'a>>,
    /// The value in the second deal.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<Value<'a>>,
}

/// A metric that the two deals' inputs give differently.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct MetricChange {
    /// The id, such as `dscr`.
    pub id: &'static str,
    /// The name for use in a sentence.
    pub label: &'static str,
    /// `%` for a fraction, `x`, `$`, `kW` or `kWh`.
    pub unit: &'static str,
    /// The metric of the first deal, unless its inputs do not give one.
    pub before: Option<f64>,
    /// The metric of the second deal.
    pub after: Option<f64>,
}

impl<'a> Diff<'a> {
    /// Compares `before` with `after`.
    pub fn between(before: &'a Document, after: &'a Document) -> Self {
        let mut walk =
            Walk { section: "frontmatter", variant: None, path: String::new(), fields: Vec::new() };
        let (old, new) = (before.frontmatter(), after.frontmatter());
        walk.members(old, new, Some("last_modified"));
        for (old, new) in paired(keyed(before), keyed(after)) {
            let Some(block) = new.or(old) else { continue };
            (walk.section, walk.variant) = (block.section(), block.variant());
            match (old.map(Block::content), new.map(Block::content)) {
                (Some(old), Some(new)) => walk.members(old, new, Some("_meta")),
                (old, new) => walk.compare(old, new, ""),
            }
        }
        Self { fields: walk.fields, metrics: metric_changes(before, after) }
    }
}

/// The current blocks in the file's order, each under what names it in another deal too.
fn keyed(deal: &Document) -> Vec<((&str, &str, usize), Block<'_>)> {
    let mut blocks = Vec::new();
    for section in deal.sections() {
        blocks.extend(section.blocks().enumerate().map(|(position, block)| {
            let key = match section.kind() {
                SectionKind::AppendOnly => (section.id(), "", position),
                _ => (section.id(), block.variant_key(), 0),
            };
            (key, block)
        }));
    }
    blocks.sort_by_key(|(_, block)| block.ordinal());
    blocks
}

/// Each of `old` with the one of `new` that has its key, then the rest of `new`.
fn paired<K: Copy + Eq + std::hash::Hash, T: Copy>(
    old: Vec<(K, T)>,
    new: Vec<(K, T)>,
) -> Vec<(Option<T>, Option<T>)> {
    let mut unpaired: HashMap<_, _> = new.iter().copied().collect();
    let mut pairs: Vec<_> = old.iter().map(|(key, v)| (Some(*v), unpaired.remove(key))).collect();
    let added = new.into_iter().filter(|(key, _)| unpaired.contains_key(key));
    pairs.extend(added.map(|(_, value)| (None, Some(value))));
    pairs
}

struct Walk<'a> {
    section: &'a str,
    variant: Option<&'a str>,
    /// The path so far. It is copied only for a change.
    path: String,
    fields: Vec<FieldChange<'a>>,
}

impl<'a> Walk<'a> {
    /// `step` is what the values add to the path.
    fn compare(&mut self, before: Option<Value<'a>>, after: Option<Value<'a>>, step: &str) {
        let parent = self.path.len();
        self.path += step;
        match before.zip(after) {
            Some((old, new)) if is_same(old, new) => {}
            Some((old, new)) if old.is_object() && new.is_object() => {
                self.path.push('.');
                self.members(old, new, None);
            }
            Some((old, new)) if old.is_array() && new.is_array() => self.items(old, new),
            _ => {
                let Self { section, variant, .. } = *self;
                let path = self.path.clone();
                self.fields.push(FieldChange { section, variant, path, before, after });
            }
        }
        self.path.truncate(parent);
    }

    fn members(&mut self, old: Value<'a>, new: Value<'a>, skipped: Option<&str>) {
        for (old, new) in paired(old.members().collect(), new.members().collect()) {
            let name = old.or(new).and_then(Value::key).unwrap_or_default();
            if Some(name) != skipped {
                self.compare(old, new, name);
            }
        }
    }

    /// The items at the end that both lists share are set aside, so that one row put in or taken
    /// out is one change.
    fn items(&mut self, old: Value<'a>, new: Value<'a>) {
        let (mut old, mut new): (Vec<_>, Vec<_>) = (old.items().collect(), new.items().collect());
        while old.last().zip(new.last()).is_some_and(|(&old, &new)| is_same(old, new)) {
            old.pop();
            new.pop();
        }
        for at in 0..old.len().max(new.len()) {
            self.compare(old.get(at).copied(), new.get(at).copied(), &format!("[{at}]"));
        }
    }
}

/// Whether two values differ in no more than layout, quoting and the order of members.
fn is_same(old: Value<'_>, new: Value<'_>) -> bool {
    match old.kind() {
        kind if kind != new.kind() => false,
        _ if old.raw() == new.raw() => true,
        Kind::Null => true,
        Kind::Number => false,
        Kind::Bool => old.as_bool() == new.as_bool(),
        Kind::String => old.as_str() == new.as_str(),
        Kind::Array => {
            old.items().count() == new.items().count()
                && old.items().zip(new.items()).all(|(old, new)| is_same(old, new))
        }
        Kind::Object => paired(old.members().collect(), new.members().collect())
            .into_iter()
            .all(|(old, new)| old.zip(new).is_some_and(|(old, new)| is_same(old, new))),
    }
}

fn metric_changes(before: &Document, after: &Document) -> Vec<MetricChange> {
    let of = |deal: &Document| {
        let metrics = deal.asset_class().into_iter().flat_map(metrics::of);
        metrics.map(|metric| (metric.id(), metric)).collect()
    };
    let value = |metric: Option<&Metric>, deal| {
        metric?.evaluate(deal).ok().as_ref().and_then(Scalar::as_f64)
    };
    let changes = paired(of(before), of(after)).into_iter().filter_map(|(old, new)| {
        let (metric, before, after) = (new.or(old)?, value(old, before), value(new, after));
        let (id, label, unit) = (metric.id(), metric.label(), metric.unit());
        (before != after).then_some(MetricChange { id, label, unit, before, after })
    });
    changes.collect()
}
