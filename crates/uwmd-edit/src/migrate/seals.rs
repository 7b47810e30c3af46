//! Hashes and signatures across the change of hashing rule (RFC 0009; RFC 0081, part 3).

use serde_json::{Map, Value as Json, json};
use uwmd_integrity::{Digest, chains, content_hash, label, stated_hash, stated_parent};
use uwmd_parse::{Block, Code, Document, Finding, Severity, Value};

use super::Note;
use super::draft::Draft;
use crate::splice::{self, Splice};

/// A member that a flat `_meta` holds itself, and a nested one in `integrity`.
fn seal<'a>(block: Block<'a>, name: &str) -> Option<Value<'a>> {
    let meta = block.meta()?;
    meta.stated(name).or_else(|| meta.get("integrity")?.stated(name))
}

fn broken(code: &Code, block: Block<'_>, seal_name: &str, message: &str) -> Finding {
    let finding = Finding::new(code.clone(), Severity::Error, message);
    finding.at(seal(block, seal_name).unwrap_or(block.content()))
}

/// Whether the block has a hash by the rule of Format 3.0.
pub(super) fn is_current(block: Block<'_>) -> bool {
    stated_hash(block).and_then(Value::as_str).and_then(Digest::from_hex)
        == Some(content_hash(block))
}

/// Checks a block's hash under the rule that it was stamped with. `draft` is nested, and otherwise
/// as it was written.
pub(super) fn drift(draft: &Draft<'_>, is_format_2: bool) -> Option<Finding> {
    let (block, stated) = (draft.old, seal(draft.old, "content_hash")?);
    let is_flat = block.meta().is_some_and(|meta| meta.get("content_hash").is_some());
    let (mut forms, mark) = if is_flat && !is_format_2 {
        (Vec::from_iter(first_rule(block)), "/_meta/superseded")
    } else {
        (second_rule(draft).unwrap_or_default(), "/_meta/lifecycle/superseded")
    };
    // Both rules hash `_meta`, yet superseding a block set its mark and kept its hash.
    for mut form in forms.clone() {
        if let Some(mark) = form.pointer_mut(mark).filter(|mark| **mark == true) {
            *mark = false.into();
            forms.push(form);
        }
    }
    let hash = stated.as_str().and_then(|hash| Digest::from_hex(hash).or(Digest::parse(hash)));
    if hash.is_some() && forms.iter().any(|form| Digest::of_json(form).ok() == hash) {
        return None;
    }
    let message = format!("`{}` is not what its hash was taken from", label(block));
    Some(broken(&Code::new("INT-04"), block, "content_hash", &message))
}

/// Protocol 1, V.9: the whole block, less the hash and signature of anything shaped like `_meta`.
fn first_rule(block: Block<'_>) -> Option<Json> {
    fn unseal(meta: &mut Map<String, Json>) {
        meta.retain(|name, _| name != "content_hash" && name != "signature");
    }
    fn visit(value: &mut Json) {
        match value {
            Json::Array(items) => items.iter_mut().for_each(visit),
            Json::Object(members) => {
                let has = |name| members.contains_key(name);
                if has("version") && has("source") && (has("section") || has("section_id")) {
                    unseal(members);
                }
                members.values_mut().for_each(visit);
            }
            _ => {}
        }
    }
    let mut form = serde_json::to_value(block.content()).ok()?;
    unseal(form.get_mut("_meta")?.as_object_mut()?);
    visit(&mut form);
    Some(form)
}

/// Format 2, part 5: the nested block, less its hash, signature and default algorithm. That text
/// fills in defaults where RFC 0009 takes a nested block as written, and neither says whether an
/// emptied `integrity` stays. All these forms fix the same content, so each is accepted.
fn second_rule(draft: &Draft<'_>) -> Option<Vec<Json>> {
    let mut written: Json = serde_json::from_str(&draft.body.to_string()).ok()?;
    written.pointer_mut("/_meta/integrity")?.as_object_mut()?.retain(|name, value| {
        name != "content_hash" && name != "signature" && (name != "algorithm" || value != "sha256")
    });
    let mut filled = written.clone();
    let defaults = [
        ("provenance", json!({ "agent_id": null, "agent_version": null, "notes": null })),
        ("quality", json!({ "flags": [], "partial": false, "provisional": false })),
        ("integrity", json!({ "input_hash": null, "parent_hash": null })),
    ];
    for (part, defaults) in defaults {
        let Some(Json::Object(part)) = filled.get_mut("_meta")?.get_mut(part) else { continue };
        for (name, value) in defaults.as_object()? {
            part.entry(name).or_insert_with(|| value.clone());
        }
    }
    let mut forms = vec![written, filled];
    for mut form in forms.clone() {
        let meta = form.get_mut("_meta")?.as_object_mut()?;
        if meta.remove("integrity")?.as_object()?.values().all(Json::is_null) {
            forms.push(form);
        }
    }
    Some(forms)
}

/// The links that did not hold. `new` still has the old hashes, and `old` is its blocks' originals.
pub(super) fn gaps(new: &Document, old: &[Block<'_>]) -> Vec<Finding> {
    let starts: Vec<_> = new.blocks().map(|block| block.span().range().start).collect();
    let in_old = |finding: Finding| {
        let at = finding.location()?.span().range().start;
        let block = *old.get(starts.partition_point(|&start| start <= at).checked_sub(1)?)?;
        Some(broken(finding.code(), block, "parent_hash", finding.message()))
    };
    let findings = chains(new).into_iter().flat_map(|chain| chain.findings());
    findings.filter(|finding| finding.code() != "INT-04").filter_map(in_old).collect()
}

/// Who signed the block, if anybody did.
pub(super) fn signature(block: Block<'_>) -> Option<String> {
    let signature = seal(block, "signature")?;
    let key = signature
        .str_at("kid")
        .map_or_else(|| "no named key".to_owned(), |kid| format!("key '{kid}'"));
    let time = signature.str_at("signed_at").map(|time| format!(" at {time}"));
    Some(format!("by {key}{}", time.unwrap_or_default()))
}

/// Takes a signature off, unless there is no place to record that.
pub(super) fn strip(draft: &mut Draft<'_>, signer: &str) -> Option<()> {
    draft.record(&format!("removed the signature made {signer}")).then_some(())?;
    let meta = draft.body.object("_meta")?;
    meta.take("signature").or_else(|| meta.object("integrity")?.take("signature"))?;
    draft.changed(format!("the signature {signer} is removed, and the notes say so"));
    Some(())
}

/// The text of a deal whose links hold, with each stated hash taken again by Protocol V.9. A block
/// that had none gets none.
pub(super) fn restamp(new: &Document, old: &[Block<'_>], changes: &mut Vec<Note>) -> String {
    let mut splices = Vec::<Splice>::new();
    let spelt =
        |value: Value<'_>, hash: Digest| (value.span().range(), format!("\"{}\"", hash.to_hex()));
    for chain in chains(new) {
        let mut parent = None;
        for &block in chain.blocks() {
            let Some(stated) = stated_hash(block) else { continue };
            let hash = content_hash(block);
            splices.push(spelt(stated, hash));
            splices.extend(stated_parent(block).zip(parent).map(|(link, hash)| spelt(link, hash)));
            parent = Some(hash);
            let original = old.get(block.ordinal());
            changes.extend(original.map(|&old| Note::on(old, "the hash held, and is taken again")));
        }
    }
    splice::apply(new.text(), splices)
}
