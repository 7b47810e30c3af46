//! The values that two correct runs may give differently (Protocol II.6a.3).

use serde_json::Value;

const MASK: &str = "<volatile>";

pub(crate) fn json(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(json),
        Value::Object(members) => {
            for (name, member) in members {
                let volatile = match name.as_str() {
                    "last_modified" | "content_hash" => Some(&mut *member),
                    "provenance" => member.get_mut("timestamp"),
                    _ => None,
                };
                if let Some(volatile) = volatile.filter(|value| value.is_string()) {
                    *volatile = MASK.into();
                }
                json(member);
            }
        }
        _ => {}
    }
}

pub(crate) fn text(text: &str) -> String {
    let mask_line = |line: &str| {
        if line.starts_with("last_modified:") {
            format!("last_modified: {MASK}")
        } else if line.starts_with("```") {
            after(line, " ts=", ' ')
        } else {
            after(&after(line, "\"timestamp\": \"", '"'), "\"content_hash\": \"", '"')
        }
    };
    text.lines().map(mask_line).collect::<Vec<_>>().join("\n")
}

/// Masks what lies between each `opening` and the next `closing`.
fn after(line: &str, opening: &str, closing: char) -> String {
    let mut pieces = line.split(opening);
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |masked, piece| {
        masked + opening + MASK + piece.find(closing).map_or("", |end| &piece[end..])
    })
}
