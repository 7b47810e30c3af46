//! The JSON Schema that a module gives a section (Protocol X).

use jsonschema::{Draft, PatternOptions, Validator};
use serde_json::Value as Json;
use uwmd_parse::{Block, Document, Finding, Value};

use super::codes::SCHEMA;
use super::run::SCHEMA_BROKEN;
use crate::values::{RESERVED, entries};

/// The most subschemas that one value may be held to, counting each use of a `$ref`.
const MOST_COST: usize = 10_000;
const MOST_DEPTH: usize = 64;
/// The most memory for one compiled pattern.
const PATTERN_BYTES: usize = 1 << 20;
/// The most violations that are reported for one block.
const MOST_REPORTED: usize = 100;

#[derive(Debug)]
pub(super) struct Schema {
    validator: Validator,
    /// The reserved members that the schema does not name, and is not shown.
    hidden: Vec<&'static str>,
}

impl Schema {
    pub(super) fn compile(schema: Value<'_>) -> Result<Self, Finding> {
        let refuse = |at: Value<'_>, cause: &str| {
            SCHEMA.finding(format!("the schema cannot be used: {cause}")).at(at)
        };
        let json = serde_json::to_value(schema).map_err(|e| refuse(schema, &e.to_string()))?;
        let mut meter = Meter { root: &json, spent: 0, following: Vec::new() };
        meter.schema(&json, 0, 1).map_err(|cause| refuse(schema, &cause))?;
        let validator = jsonschema::options()
            .with_draft(Draft::Draft202012)
            .offline()
            .with_pattern_options(PatternOptions::regex().size_limit(PATTERN_BYTES))
            .build(&json)
            .map_err(|error| {
                let at = pointed(schema, error.instance_path().as_str());
                refuse(at, &error.masked_with(at.to_string()).to_string())
            })?;
        let is_named = |name: &str| {
            let mut required = entries(schema, "required");
            schema.get("properties").is_some_and(|all| all.get(name).is_some())
                || required.any(|item| item.as_str() == Some(name))
        };
        Ok(Self {
            validator,
            hidden: RESERVED.into_iter().filter(|name| !is_named(name)).collect(),
        })
    }

    /// A finding at each value of `block` that the schema, written at `source`, does not admit.
    pub(super) fn violations(&self, block: Block<'_>, source: Value<'_>) -> Vec<Finding> {
        let content = block.content();
        let payload = content.members().filter(|member| !self.hidden.contains(&member.0));
        // A value of a deal is JSON already, so it converts.
        let convert = |value| serde_json::to_value(value).unwrap_or_default();
        let payload =
            Json::Object(payload.map(|(name, v)| (name.to_owned(), convert(v))).collect());
        let mut errors = self.validator.iter_errors(&payload);
        let shown = errors.by_ref().take(MOST_REPORTED).map(|error| {
            let at = pointed(content, error.instance_path().as_str());
            let (section, path) = (block.section(), at.path());
            let subject =
                if path.is_empty() { section.to_owned() } else { format!("{section}.{path}") };
            let cause = error.masked_with(at.to_string());
            let demand = pointed(source, error.schema_path().as_str());
            let finding = SCHEMA_BROKEN.finding(format!("`{subject}` breaks its schema: {cause}"));
            finding.at(at).with_related(demand.location(), "the module's schema")
        });
        let mut findings: Vec<_> = shown.collect();
        if let more @ 1.. = errors.count() {
            let message = format!("the block breaks its schema in {more} more places");
            findings.push(SCHEMA_BROKEN.finding(message).at_block(block));
        }
        findings
    }
}

/// A JSON Schema for a whole deal, as `uwmd parse` gives it (Starter guide IX.6).
#[doc(hidden)]
#[derive(Debug)]
pub struct Shape(Schema);

impl Shape {
    /// Compiles a schema of draft 2020-12.
    ///
    /// # Errors
    /// Refuses one that is invalid, refers outside itself, or would take too long to apply.
    pub fn read(schema: Value<'_>) -> Result<Self, Finding> {
        Schema::compile(schema).map(Self)
    }

    /// What the schema does not admit in `deal`, each with its JSON Pointer.
    pub fn faults(&self, deal: &Document) -> Vec<String> {
        // A deal's projection is JSON already, so it converts.
        let projection = serde_json::to_value(deal.projection()).unwrap_or_default();
        let errors = self.0.validator.iter_errors(&projection).take(MOST_REPORTED);
        errors.map(|error| format!("at `{}`, {}", error.instance_path(), error.masked())).collect()
    }
}

/// The value at a JSON Pointer, or the nearest on the way.
fn pointed<'a>(root: Value<'a>, pointer: &str) -> Value<'a> {
    let found = pointer.split('/').skip(1).try_fold(root, |value, step| {
        let item = || value.items().nth(step.parse().ok()?);
        value.get(&step.replace("~1", "/").replace("~0", "~")).or_else(item).ok_or(value)
    });
    found.unwrap_or_else(|nearest| nearest)
}

/// Walks a schema as a validator would, to refuse one that would not end or would take too long.
struct Meter<'a> {
    root: &'a Json,
    spent: usize,
    /// The references that lead to the present subschema.
    following: Vec<&'a str>,
}

impl<'a> Meter<'a> {
    fn schema(&mut self, schema: &'a Json, depth: usize, weight: usize) -> Result<(), String> {
        self.spent += weight;
        if self.spent > MOST_COST {
            return Err(format!("with its references written out it has over {MOST_COST} parts"));
        }
        if depth > MOST_DEPTH {
            return Err(format!("it is nested over {MOST_DEPTH} levels deep"));
        }
        let Some(keywords) = schema.as_object() else { return Ok(()) };
        // These go through their neighbours a second time.
        let repeats = keywords.keys().any(|keyword| keyword.starts_with("unevaluated"));
        let (depth, weight) = (depth + 1, if repeats { weight * 2 } else { weight });
        for (keyword, value) in keywords {
            match (keyword.as_str(), value) {
                ("const" | "enum" | "default" | "examples" | "required", _) => {}
                ("$ref", Json::String(reference)) => self.follow(reference, depth, weight)?,
                ("$dynamicRef" | "$recursiveRef", _) => return Err(format!("it uses `{keyword}`")),
                ("$id" | "$schema", _) if depth > 1 => {
                    return Err(format!("it has `{keyword}` below its top level"));
                }
                (
                    "properties" | "patternProperties" | "dependentSchemas" | "dependencies"
                    | "$defs" | "definitions",
                    Json::Object(named),
                ) => named.values().try_for_each(|part| self.schema(part, depth, weight))?,
                (_, Json::Array(parts)) => {
                    parts.iter().try_for_each(|part| self.schema(part, depth, weight))?;
                }
                (_, Json::Object(_)) => self.schema(value, depth, weight)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn follow(&mut self, reference: &'a str, depth: usize, weight: usize) -> Result<(), String> {
        if reference == "#" || self.following.contains(&reference) {
            return Err(format!("`{reference}` refers to itself"));
        }
        let pointer = reference.strip_prefix('#').filter(|pointer| !pointer.contains('%'));
        let target = pointer.and_then(|pointer| self.root.pointer(pointer)).ok_or_else(|| {
            format!("`{reference}` is not a place in this schema, such as `#/$defs/row`")
        })?;
        self.following.push(reference);
        self.schema(target, depth, weight)?;
        self.following.pop();
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn parts_and_depth_hold_to_the_unit() {
        let admits = |root: Json| {
            Meter { root: &root, spent: 0, following: Vec::new() }.schema(&root, 0, 1).is_ok()
        };
        let wide = |parts: usize| json!({ "allOf": vec![true; parts - 1] });
        let deep = |levels| (0..levels).fold(json!({}), |inner, _| json!({ "not": inner }));
        assert_eq!(
            [wide(10_000), wide(10_001), deep(64), deep(65)].map(admits),
            [true, false, true, false]
        );
    }
}
