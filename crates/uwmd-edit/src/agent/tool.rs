//! The tools through which a model writes, and the check of its calls (Starter guide IX.3, IX.4).

use serde_json::json;
use uwmd_parse::Value;

use super::{Layer, REJECTED};
use crate::editor::{Draft, Form, object, one_of};
use crate::splice::{New, copies};
use crate::{Confidence, EditError};

const ONE: &str = "write_uw_section";
const SEVERAL: &str = "write_multiple_uw_sections";
/// Each block of a reply costs a reading of the whole deal.
const MOST_SECTIONS: usize = 64;

/// The tools that `layer` is offered, each with the JSON Schema that [`drafts`] holds it to.
pub(super) fn schemas(layer: &Layer) -> Vec<serde_json::Value> {
    let section = json!({
        "type": "object",
        "required": ["section_id", "confidence", "human_review_required", "flags", "section_data"],
        "properties": {
            "section_id": { "type": "string", "enum": layer.writes },
            "variant": {
                "type": "string",
                "description": "Which of the section's variants this is, such as t12.",
            },
            "confidence": {
                "type": "string",
                "enum": Confidence::IDS,
                "description": "high if read from a clear source, medium if inferred, else low.",
            },
            "human_review_required": {
                "type": "boolean",
                "description": "Whether a person must look before the deal moves on.",
            },
            "flags": {
                "type": "array",
                "items": { "type": "string" },
                "description": "A snake_case name for each concern, such as rent_above_market.",
            },
            "section_data": {
                "type": "object",
                "description": "The whole section. It takes the place of the current revision.",
            },
            "notes": { "type": "string", "description": "What the next reader should know." },
        },
    });
    let several = json!({
        "type": "object",
        "required": ["sections"],
        "properties": { "sections": { "type": "array", "minItems": 1, "items": section } },
    });
    let tools = [(ONE, "Writes one section.", section), (SEVERAL, "Writes several.", several)];
    let offered = tools.into_iter().filter(|tool| is_offered(layer, tool.0));
    offered
        .map(|(name, what, schema)| json!({ "name": name, "description": what, "input_schema": schema }))
        .collect()
}

fn is_offered(layer: &Layer, tool: &str) -> bool {
    tool == ONE || (tool == SEVERAL && layer.writes.len() > 1)
}

/// A section as a model gave it.
pub(super) struct Call<'a> {
    pub(super) draft: Draft<'a>,
    pub(super) flags: Value<'a>,
}

/// The sections that `reply` asks to write.
pub(super) fn drafts<'a>(layer: &Layer, reply: Value<'a>) -> Result<Vec<Call<'a>>, EditError> {
    let filled = |list: Value<'a>| list.items().next().map(|_| list.items());
    let mut calls: Vec<Call<'a>> = Vec::new();
    for call in Form::of(reply)?.required("tool_calls", "a list of tool calls", filled)? {
        let call = Form::of(call)?;
        let is_known = |name: Value<'a>| name.as_str().filter(|name| is_offered(layer, name));
        let name = call.required("name", "a tool that was offered", is_known)?;
        let input = call.required("input", "an object", object)?;
        let inputs = match name {
            ONE => vec![input],
            _ => Form::of(input)?.required("sections", "a list of sections", filled)?.collect(),
        };
        for input in inputs {
            let new = section(layer, Form::of(input)?)?;
            let place = |call: &Call<'a>| (call.draft.section, call.draft.variant);
            if calls.iter().any(|earlier| place(earlier) == place(&new)) {
                let message = format!("the reply writes `{}` twice", new.draft.section);
                return Err(REJECTED.finding(message).into());
            }
            calls.push(new);
            if calls.len() > MOST_SECTIONS {
                let message = format!("the reply writes more than {MOST_SECTIONS} blocks");
                return Err(REJECTED.finding(message).into());
            }
        }
    }
    Ok(calls)
}

fn section<'a>(layer: &Layer, input: Form<'a>) -> Result<Call<'a>, EditError> {
    let own = |id: Value<'a>| id.as_str().filter(|id| layer.writes.contains(id));
    let section = input.required("section_id", &one_of(layer.writes), own)?;
    let level = |level: Value<'_>| Confidence::from_id(level.as_str()?);
    let confidence = input.required("confidence", &one_of(&Confidence::IDS), level)?;
    let review = input.required("human_review_required", "true or false", Value::as_bool)?;
    let words = |list: Value<'a>| {
        (list.is_array() && list.items().all(|flag| flag.as_str().is_some())).then_some(list)
    };
    let flags = input.required("flags", "a list of text", words)?;
    let mut content = copies(input.required("section_data", "an object", object)?);
    content.retain(|(name, _)| !matches!(*name, "_meta" | "_notes" | "_role" | "_overrides"));
    let notes = input.optional("notes", "text", Value::as_str)?;
    let draft = Draft {
        variant: input.optional("variant", "text", Value::as_str)?,
        provenance: vec![
            ("resolution", New::text(layer.resolution())),
            ("notes", New::text_or_null(notes)),
        ],
        quality: vec![
            ("confidence", New::text(confidence.id())),
            // Format 3.2: a model cannot excuse its own guess from review.
            ("human_review_required", New::Bool(review || confidence == Confidence::Low)),
            ("flags", New::Copy(flags)),
            ("provisional", New::Bool(layer.is_provisional() && section != "gaps")),
        ],
        ..Draft::new(section, content)
    };
    Ok(Call { draft, flags })
}
