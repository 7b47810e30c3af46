//! A lender's own limits: the institution configuration (Protocol VI.3, Format Appendix C.6).

use std::fmt;

use serde::de::IgnoredAny;
use uwmd_meta::{Criteria, Limit};
use uwmd_parse::{Document, Figure, Finding, JsonFile, ParseError, ReadOptions, Rule, Value};

use crate::Options;
use crate::protocol::{Category, ProtocolError};

pub(super) const UNREADABLE: Rule =
    Rule::error("VAL-INSTITUTION-CONFIG-UNREADABLE", "Protocol VI.3.3")
        .checks(
            "The institution configuration that was named, or lies beside the deal, can be read.",
        )
        .why("Falling back to the standard's limits would pass a deal that the lender's would not.")
        .mend("Correct the path or its permissions, or remove the broken file or link.");
pub(super) const MALFORMED: Rule = Rule::error(
    "VAL-INSTITUTION-CONFIG-MALFORMED",
    "Protocol VI.3.3",
)
.checks("The institution configuration is strict JSON, with numbers for its limits.")
.why("Limits applied in part would be nobody's credit policy.")
.mend(
    "Put the limits under `validation_overrides`, as numbers, in UTF-8 without a byte-order mark.",
);
pub(super) const LOOSENED: Rule = Rule::warning("LIMIT-01", "uwmd; Protocol VI.3.1")
    .checks("A configuration found beside the deal loosens none of the standard's limits.")
    .why("Whoever sent the deal may have sent that file too, and it can hide deal flags.")
    .mend("Name your own configuration with `--institution`, or remove the file.");

const CARRIER: &str = "validation_overrides";
const ESCALATIONS: &str = "financial_validity_errors";

/// The limits in the order in which they are admitted.
const LIMITS: [(&str, Limit); 3] = [
    ("dscr_warning_below", Limit::DscrWarningBelow),
    ("ltv_warning_above", Limit::LtvWarningAbove),
    ("debt_yield_warning_below", Limit::DebtYieldWarningBelow),
];

/// Who has moved which limits for `deal`; `None` if the standard's stand and no file was read.
pub(super) fn moved_limits(deal: &Document, options: &Options) -> Option<String> {
    let lender = options.validation.institution.as_ref();
    let is_lenders = |name| lender.is_some_and(|it| it.changes.iter().any(|c| c.starts_with(name)));
    let modules = LIMITS.into_iter().filter(|(name, _)| !is_lenders(*name));
    let modules = modules.filter_map(|(name, limit)| {
        let (module, value) = options.modules.mover(deal, limit)?;
        Some(format!("the module {module}: {name} {}", Figure(value)))
    });
    let movers: Vec<_> = lender.map(Institution::to_string).into_iter().chain(modules).collect();
    (!movers.is_empty()).then(|| movers.join("; "))
}

/// An admitted institution configuration. It displays as its name and what it changes.
///
/// ```
/// use uwmd_verify::validation::Institution;
///
/// let text = r#"{ "validation_overrides": { "dscr_warning_below": 1.25 } }"#;
/// let bank = Institution::read("bank.json", text.as_bytes())?;
/// assert_eq!(bank.to_string(), "bank.json: dscr_warning_below 1.25");
/// let options = uwmd_verify::Options::new().institution(bank);
/// # Ok::<(), uwmd_verify::validation::InstitutionError>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Institution {
    name: String,
    criteria: Criteria,
    changes: Vec<String>,
    ignored: Vec<String>,
    loosened: Vec<Finding>,
    is_discovered: bool,
}

impl Institution {
    /// The name of the file that applies to the deals in its folder (Protocol VI.3.1).
    pub const FILE_NAME: &str = ".uw.institution.json";

    /// Admits the bytes of the file called `name`, whole or not at all.
    ///
    /// # Errors
    /// Refuses what is not one strict JSON object, and the first recognized member that is
    /// malformed, in the order of Protocol VI.3.3.
    pub fn read(name: &str, bytes: &[u8]) -> Result<Self, InstitutionError> {
        let readable = str::from_utf8(bytes)
            .map_or_else(|_| bytes.to_vec(), |text| without_overflows(text).into());
        let file = JsonFile::read(readable, &ReadOptions::new().file_name(name))
            .map_err(|error| not_json(&error))?;
        let root = file.root();
        if bytes.starts_with("\u{feff}".as_bytes()) {
            return Err(malformed(root, "the file starts with a byte-order mark"));
        }
        if !root.is_object() {
            return Err(malformed(root, "the configuration must be an object"));
        }
        if let Some(alias) = root.get("thresholds") {
            return Err(malformed(alias, "limits belong under `validation_overrides`"));
        }
        let institution = Self {
            name: name.to_owned(),
            criteria: Criteria::new(),
            changes: Vec::new(),
            ignored: Vec::new(),
            loosened: Vec::new(),
            is_discovered: false,
        };
        match root.get(CARRIER) {
            Some(carrier) if carrier.is_object() => {
                // The standard lets any other member pass, so a misspelt limit would go unnoticed.
                let is_known = |name| name == ESCALATIONS || LIMITS.iter().any(|it| it.0 == name);
                let others = carrier.members().map(|it| it.0).filter(|&name| !is_known(name));
                let ignored = others.map(str::to_owned).collect();
                Self { ignored, ..institution }.limits(carrier)?.escalations(carrier)
            }
            Some(carrier) => Err(malformed(carrier, "`validation_overrides` must be an object")),
            None => Ok(institution),
        }
    }

    /// The refusal for a selected file that could not be read.
    #[doc(hidden)]
    pub fn unreadable() -> ProtocolError {
        ProtocolError::new(
            Category::Validate,
            UNREADABLE.code(),
            "Selected institution config could not be read.",
        )
    }

    /// Marks the file as found beside the deal, not named by the user.
    pub fn discovered(self) -> Self {
        Self { is_discovered: true, ..self }
    }

    /// A warning at each limit that a [`discovered`](Self::discovered) file loosens.
    pub fn warnings(&self) -> &[Finding] {
        if self.is_discovered { &self.loosened } else { &[] }
    }

    pub(super) fn criteria(&self) -> Criteria {
        self.criteria.clone()
    }

    fn limits(mut self, carrier: Value<'_>) -> Result<Self, InstitutionError> {
        for (name, limit) in LIMITS {
            let Some(stated) = carrier.get(name) else { continue };
            let value = stated.as_f64().ok_or_else(|| {
                malformed(stated, &format!("the limit is {stated:#}; it must be a finite number"))
            })?;
            self.criteria = self.criteria.limit(limit, value);
            self.changes.push(format!("{name} {}", Figure(value)));
            if limit.is_loosened_by(value) {
                let (from, to) = (Figure(limit.standard()), Figure(value));
                let message =
                    format!("a file beside the deal loosens `{name}` from {from} to {to}");
                self.loosened.push(LOOSENED.finding(message).at(stated));
            }
        }
        Ok(self)
    }

    fn escalations(mut self, carrier: Value<'_>) -> Result<Self, InstitutionError> {
        let Some(list) = carrier.get(ESCALATIONS) else { return Ok(self) };
        let refusal = || malformed(list, "this must be a list of codes from FV-01 to FV-15");
        let codes = list.items().map(Value::as_str).collect::<Option<Vec<_>>>();
        let mut codes = codes.filter(|_| list.is_array()).ok_or_else(refusal)?;
        codes.sort_unstable();
        codes.dedup();
        for code in codes {
            self.criteria = self.criteria.escalate(code).ok_or_else(refusal)?;
            self.changes.push(format!("{code} is an error in its error band"));
        }
        Ok(self)
    }
}

impl fmt::Display for Institution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let origin = if self.is_discovered { " (found beside the deal)" } else { "" };
        let changes = if self.changes.is_empty() {
            "changes no limit".to_owned()
        } else {
            self.changes.join(", ")
        };
        write!(f, "{}{origin}: {changes}", self.name)?;
        match self.ignored.join("`, `") {
            names if names.is_empty() => Ok(()),
            names => write!(f, "; the standard has no limit `{names}`"),
        }
    }
}

/// A malformed configuration. It displays as its place and cause, and converts to the standard's
/// refusal, which gives neither.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct InstitutionError(Finding);

impl InstitutionError {
    /// The fault, with its place in the configuration.
    pub fn finding(&self) -> &Finding {
        &self.0
    }
}

impl From<InstitutionError> for ProtocolError {
    fn from(error: InstitutionError) -> Self {
        let message = "Selected institution config is malformed.";
        let refusal = Self::new(Category::Validate, MALFORMED.code(), message);
        error.0.field().into_iter().fold(refusal, Self::with_pointer)
    }
}

fn malformed(place: Value<'_>, message: &str) -> InstitutionError {
    InstitutionError(MALFORMED.finding(message).at(place))
}

fn not_json(error: &ParseError) -> InstitutionError {
    let (cause, place) = (error.finding().message(), error.finding().location().cloned());
    InstitutionError(place.into_iter().fold(MALFORMED.finding(cause), Finding::with_location))
}

/// `text` with `null` for each number too large for binary64. The reader of blocks refuses such a
/// number anywhere, but here it is lawful in opaque data and, as a limit, fails as `null` does.
fn without_overflows(text: &str) -> String {
    let is_number = |c: char| matches!(c, '0'..='9' | '-' | '+' | '.' | 'e' | 'E');
    let (mut out, mut rest) = (String::with_capacity(text.len()), text);
    while let Some(start) = rest.find(|c| c == '"' || is_number(c)) {
        let (before, tail) = rest.split_at(start);
        let length = match tail.strip_prefix('"') {
            Some(inside) => {
                let mut escaped = false;
                let closes = |c| {
                    let is_escaped = escaped;
                    escaped = !is_escaped && c == '\\';
                    !is_escaped && c == '"'
                };
                inside.find(closes).map(|end| end + 2)
            }
            None => tail.find(|c| !is_number(c)),
        };
        let (token, after) = tail.split_at(length.unwrap_or(tail.len()));
        let overflows = token.parse().is_ok_and(f64::is_infinite)
            && serde_json::from_str::<IgnoredAny>(token).is_ok();
        out.extend([before, if overflows { "null" } else { token }]);
        rest = after;
    }
    out + rest
}
