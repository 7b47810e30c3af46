//! Keeping the list of gaps up to date (Format 4.22).

use std::collections::{HashMap, HashSet};

use uwmd_meta::{Criteria, Stage, assess};
use uwmd_parse::{Document, Section, Value};

use super::field::require_intact;
use super::{Draft, EditError, Edited, Editor, Slot};
use crate::splice::{New, copies};

const SECTION: &str = "gaps";
const MAINTAINER: &str = "system/gaps-maintainer";

struct Gap<'a> {
    section: &'a str,
    field: Option<&'a str>,
    reason: &'a str,
    blocks: Option<Stage>,
}

/// Rewrites the maintainer's own items. Those of any other owner stay until that owner closes them.
pub(super) fn maintain(editor: &Editor<'_>, deal: &Document) -> Result<Edited, EditError> {
    let (host, slot) = (editor.host(MAINTAINER), Slot::sole(deal, SECTION, None)?);
    slot.head.map(require_intact).transpose()?;
    let old = slot.head.map(|head| head.content());
    let items = old.and_then(|old| old.get("items")).into_iter().flat_map(Value::items);
    let (own, others): (Vec<_>, Vec<_>) =
        items.partition(|item| item.str_at("owner") == Some(MAINTAINER));
    let own: HashMap<_, _> = own.into_iter().map(|item| (identity(item), item)).collect();
    let mut listed: HashSet<_> = others.iter().copied().map(identity).collect();
    let findings = assess(deal, &Criteria::new()).findings;
    let missing = findings.iter().filter(|finding| finding.code() == "DQ-06");
    let missing = missing.filter_map(|finding| finding.section()).map(|section| {
        let blocks = Stage::requiring(section, deal.asset_class());
        Gap { section, field: None, reason: "missing", blocks }
    });
    let mut found: Vec<_> = missing.chain(marked(deal)).collect();
    found.retain(|gap| listed.insert((Some(gap.section), gap.field)));

    let stages = others.iter().map(|item| item.str_at("blocks_stage").and_then(Stage::from_id));
    let summary = summary(deal, &stages.chain(found.iter().map(|g| g.blocks)).collect::<Vec<_>>());
    let found = found
        .iter()
        .map(|gap| item(gap, own.get(&(Some(gap.section), gap.field)).copied(), host.now.as_str()));
    let items = New::List(others.iter().copied().map(New::Copy).chain(found).collect());
    let mut content = old.map(copies).unwrap_or_default();
    content.retain(|(name, _)| !matches!(*name, "items" | "summary"));
    content.extend([("items", items), ("summary", summary)]);

    let is_own = old.is_none_or(|old| {
        old.str_at("_meta.provenance.source") == Some(MAINTAINER)
            && old.stated("_meta.integrity.signature").is_none()
    });
    let keep = host.policy(slot.head)?.is_some() || !is_own;
    host.write(deal, &slot, &Draft::new(SECTION, content), keep, None)
}

fn identity(item: Value<'_>) -> (Option<&str>, Option<&str>) {
    (item.str_at("section"), item.str_at("field_path"))
}

/// The gaps that current blocks own up to: a placeholder, or a field that could not be had.
fn marked(deal: &Document) -> impl Iterator<Item = Gap<'_>> {
    let blocks = deal.sections().filter(|section| section.id() != SECTION);
    blocks.flat_map(Section::blocks).flat_map(|block| {
        let (section, content) = (block.section(), block.content());
        let mark = content.at("_meta.quality.provisional").and_then(Value::as_bool);
        let whole =
            Gap { section, field: None, reason: "deferred", blocks: Stage::halting(section) };
        let overrides = content.get("_overrides").into_iter().flat_map(Value::items);
        let fields = overrides.filter_map(move |entry| {
            let reason =
                entry.str_at("reason").filter(|r| matches!(*r, "missing" | "illegible"))?;
            Some(Gap { section, field: Some(entry.str_at("path")?), reason, blocks: None })
        });
        (mark == Some(true)).then_some(whole).into_iter().chain(fields)
    })
}

/// `old` is the item that the gap already has, whose age and note carry over.
fn item<'a>(gap: &Gap<'_>, old: Option<Value<'a>>, now: &str) -> New<'a> {
    let kept = |name| old.and_then(|old| old.stated(name)).map(New::Copy);
    let members = [
        ("section", Some(New::text(gap.section))),
        ("field_path", gap.field.map(New::text)),
        ("reason", Some(New::text(gap.reason))),
        ("blocks_stage", gap.blocks.map(|stage| New::text(stage.id()))),
        ("first_seen", kept("first_seen").or_else(|| Some(New::text(now)))),
        ("last_checked", Some(New::text(now))),
        ("owner", Some(New::text(MAINTAINER))),
        ("note", kept("note")),
    ];
    New::Object(members.into_iter().filter_map(|(name, new)| Some((name, new?))).collect())
}

/// `stages` has, for each item, the stage that it blocks.
fn summary<'a>(deal: &Document, stages: &[Option<Stage>]) -> New<'a> {
    let declared = deal.frontmatter().str_at("deal_stage").and_then(Stage::from_id);
    let current = declared.unwrap_or(Stage::Scope) as usize;
    let ranks = || stages.iter().flatten().map(|&stage| stage as usize);
    let counts = [
        ("total_open", stages.len()),
        ("blocking_current_stage", ranks().filter(|&rank| rank <= current).count()),
        ("blocking_next_stage", ranks().filter(|&rank| rank == current + 1).count()),
    ];
    New::Object(counts.map(|(name, count)| (name, New::Count(count as u64))).into())
}
