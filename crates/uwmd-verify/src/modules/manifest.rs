//! One module, read from its manifest (Protocol VII.2 and X).

use std::collections::HashMap;
use std::sync::Arc;

use semver::Version;
use uwmd_calc::expr::{Calculation, Expression};
use uwmd_meta::Limit;
use uwmd_parse::{Block, Finding, JsonFile, ReadOptions, Rule, Value};

#[cfg(feature = "modules")]
use super::schema::Schema;
use super::{Refusal, codes, range, shape, signature};
use crate::values::entries;

pub(super) const WITHOUT_EFFECT: Rule = Rule::warning("MODULE-01", "uwmd; Protocol X")
    .checks("Everything that a module declares can take effect.")
    .why("Its author would believe that deals are held to something that they are not.")
    .mend("Change or remove the declaration.");

const PROTOCOL: Version = Version::new(4, 1, 0);
const FORMAT: Version = Version::new(3, 0, 0);

/// The entries of `thresholds` that move a limit: those that a lender may move (Protocol VI.3.2).
const LIMITS: [(&str, Limit); 3] = [
    ("dscr.warning_below", Limit::DscrWarningBelow),
    ("ltv.warning_above", Limit::LtvWarningAbove),
    ("debt_yield.warning_below", Limit::DebtYieldWarningBelow),
];

/// A manifest that is well formed and made for this version of the standard. It is cheap to clone.
#[derive(Debug, Clone)]
pub struct Module(pub(super) Arc<Parts>);

/// The compiled lists are in the order of the manifest's.
#[derive(Debug)]
pub(super) struct Parts {
    file: JsonFile,
    /// The manifest as it was written.
    pub(super) text: String,
    pub(super) is_yaml: bool,
    pub(super) version: Version,
    calculations: Vec<Calculation>,
    rules: Vec<Expression>,
    #[cfg(feature = "modules")]
    schemas: Vec<Schema>,
}

impl Module {
    /// Reads a `module.uw.json`.
    ///
    /// # Errors
    /// Every way in which the manifest departs from its schema; a formula, rule or section schema
    /// that cannot be used; a range that excludes Protocol 4.1.0 or Format 3.0.
    pub fn from_json(bytes: impl Into<Vec<u8>>, options: &ReadOptions) -> Result<Self, Refusal> {
        let bytes = bytes.into();
        Self::admit(JsonFile::read(&*bytes, options)?, &bytes, false)
    }

    /// Reads a `module.uw.yaml`: YAML 1.2 with the core schema.
    ///
    /// # Errors
    /// As [`from_json`](Self::from_json). Also refuses what JSON cannot say, a repeated key, and
    /// aliases that bring the manifest to over 4 MiB.
    #[cfg(feature = "modules")]
    pub fn from_yaml(bytes: impl Into<Vec<u8>>, options: &ReadOptions) -> Result<Self, Refusal> {
        let bytes = bytes.into();
        let file =
            JsonFile::translated(&*bytes, options, super::yaml::translate).map_err(|error| {
                if error.kind() != uwmd_parse::ParseErrorKind::MalformedJson {
                    return Refusal::from(error);
                }
                let finding = codes::YAML.finding(error.finding().message());
                error
                    .finding()
                    .location()
                    .cloned()
                    .into_iter()
                    .fold(finding, Finding::with_location)
                    .into()
            })?;
        Self::admit(file, &bytes, true)
    }

    fn admit(file: JsonFile, bytes: &[u8], is_yaml: bool) -> Result<Self, Refusal> {
        let root = file.root();
        let mut findings = shape::check(root);
        findings.extend(signature::malformed(root));
        findings.extend(skew(root));
        let mut parse = |list, member, rule: Rule| -> Vec<Expression> {
            let texts = entries(root, list).filter_map(|entry| entry.get(member));
            let parsed = texts.filter_map(|value| {
                let refuse = |error: uwmd_calc::CalcError| {
                    let message = format!("the {member} cannot be read: {}", error.message());
                    findings.push(rule.finding(message).at(value));
                };
                Expression::parse(value.as_str().filter(|it| !it.is_empty())?).map_err(refuse).ok()
            });
            parsed.collect()
        };
        parse("calculations", "formula", codes::FORMULA_SYNTAX);
        let rules = parse("validations", "rule", codes::RULE_SYNTAX);
        #[cfg(feature = "modules")]
        let schemas = entries(root, "sections")
            .filter_map(|section| section.get("schema").filter(|schema| schema.is_object()))
            .filter_map(|schema| Schema::compile(schema).map_err(|it| findings.push(it)).ok())
            .collect();
        findings.sort_by_key(|finding| finding.location().map(|place| place.span()));
        Refusal::of(findings)?;

        let calculations = entries(root, "calculations").map(|entry| {
            Calculation::read(entry).map_err(|error| {
                Refusal::from(codes::CALCULATION.finding(error.message()).at(entry))
            })
        });
        let version = Version::parse(text(root, "version")).map_err(|error| {
            codes::VERSION.finding(error.to_string()).at_member(root, "version")
        })?;
        Ok(Self(Arc::new(Parts {
            calculations: calculations.collect::<Result<_, _>>()?,
            text: String::from_utf8_lossy(bytes).into_owned(),
            file,
            is_yaml,
            version,
            rules,
            #[cfg(feature = "modules")]
            schemas,
        })))
    }

    /// The module's identifier, such as `com.example.marinas`.
    pub fn id(&self) -> &str {
        text(self.manifest(), "id")
    }

    /// The module's version, such as `1.2.0`.
    pub fn version(&self) -> &str {
        text(self.manifest(), "version")
    }

    /// The whole manifest, for what only a host with a display reads: `view_models` and `ui`.
    pub fn manifest(&self) -> Value<'_> {
        self.0.file.root()
    }

    /// What is allowed but will have no effect, for the module's author.
    pub fn warnings(&self) -> Vec<Finding> {
        let mut findings = Vec::new();
        let mut warn = |at, message: String| findings.push(WITHOUT_EFFECT.finding(message).at(at));
        for id in self.list("sections").filter_map(|section| section.get("id")) {
            if id.as_str().is_some_and(|id| id.starts_with("x_")) {
                warn(id, format!("no formula or schema reads {id}, as it starts with `x_`"));
            }
        }
        let groups = self.manifest().get("thresholds").into_iter().flat_map(Value::children);
        let leaves =
            groups.flat_map(|it| if it.is_object() { it.children().collect() } else { vec![it] });
        let applied: Vec<_> = self.limits().map(|(_, value)| value.span()).collect();
        for leaf in leaves {
            if !applied.contains(&leaf.span()) {
                let known = LIMITS.map(|limit| limit.0).join("`, `");
                warn(
                    leaf,
                    format!("`{}` is not applied; only numbers at `{known}` are", leaf.path()),
                );
            }
        }
        let positions: HashMap<_, _> =
            self.list("calculations").enumerate().map(|(at, it)| (text(it, "id"), at)).collect();
        for (position, (entry, calculation)) in self.calculations().enumerate() {
            for name in reads(calculation).filter(|name| positions.get(name) >= Some(&position)) {
                let message = format!("`{name}` has no value yet where this formula reads it");
                warn(entry.get("formula").unwrap_or(entry), message);
            }
        }
        // What a dependency supplies is known only once it is loaded.
        if self.list("depends_on").next().is_none() {
            findings.extend(self.stray_reads(&self.names().collect(), |_| false));
        }
        findings
    }

    /// The entries of one of the manifest's lists.
    pub(super) fn list<'a>(&'a self, name: &str) -> impl Iterator<Item = Value<'a>> + use<'a> {
        entries(self.manifest(), name)
    }

    pub(super) fn calculations(&self) -> impl Iterator<Item = (Value<'_>, &Calculation)> {
        self.list("calculations").zip(&self.0.calculations)
    }

    pub(super) fn rules(&self) -> impl Iterator<Item = (Value<'_>, &Expression)> {
        self.list("validations").zip(&self.0.rules)
    }

    /// How `block` breaks the schema of the section at `position`, which is written at `source`.
    #[cfg(feature = "modules")]
    pub(super) fn violations(
        &self,
        position: usize,
        block: Block<'_>,
        source: Value<'_>,
    ) -> Option<Vec<Finding>> {
        Some(self.0.schemas.get(position)?.violations(block, source))
    }

    /// Without a validator, nobody can say.
    #[cfg(not(feature = "modules"))]
    pub(super) fn violations(&self, _: usize, _: Block<'_>, _: Value<'_>) -> Option<Vec<Finding>> {
        None
    }

    /// The limits that the module moves, each with its number.
    pub(super) fn limits(&self) -> impl Iterator<Item = (Limit, Value<'_>)> {
        LIMITS.into_iter().filter_map(|(path, limit)| {
            let value = self.manifest().get("thresholds")?.at(path)?;
            value.as_f64().map(|_| (limit, value))
        })
    }

    /// The classes that the module names; with none it applies to every deal (Protocol VII.3).
    pub(super) fn classes(&self) -> impl Iterator<Item = &str> {
        let declared = self.list("declares_asset_classes").filter_map(|class| class.get("id"));
        self.list("asset_classes").chain(declared).filter_map(Value::as_str)
    }

    pub(super) fn applies_to(&self, class: Option<&str>) -> bool {
        self.classes().next().is_none() || self.classes().any(|named| Some(named) == class)
    }

    /// The declaration of a custom class, if it is this module's.
    pub(super) fn declaration(&self, class: &str) -> Option<Value<'_>> {
        self.list("declares_asset_classes").find(|entry| text(*entry, "id") == class)
    }
}

/// A member that admission has shown to be text.
pub(super) fn text<'a>(entry: Value<'a>, member: &str) -> &'a str {
    entry.str_at(member).unwrap_or_default()
}

/// The names that a calculation may read as earlier results (Protocol VII.3, rule 1).
pub(super) fn reads(calculation: &Calculation) -> impl Iterator<Item = &str> {
    let paths = calculation.expression().references().iter();
    paths.filter(|path| matches!(path.period(), Ok(None))).map(|path| path.head())
}

/// Protocol XII.4.
fn skew(manifest: Value<'_>) -> impl Iterator<Item = Finding> {
    let ranges = [
        ("requires_protocol", "Protocol", PROTOCOL, codes::PROTOCOL_RANGE),
        ("requires_format", "Format", FORMAT, codes::FORMAT_RANGE),
    ];
    ranges.into_iter().filter_map(move |(member, subject, version, rule)| {
        let value = manifest.get(member)?;
        let objection = range::objection(value.as_str()?, subject, &version)?;
        Some(rule.finding(format!("`{member}` is {value}, {objection}")).at(value))
    })
}
