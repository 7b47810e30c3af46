//! What a run of the loaded modules gives.

use std::fmt;

use serde::ser::{Serialize, SerializeMap, Serializer};
use uwmd_calc::expr::Scalar;
use uwmd_parse::{Figure, Finding, quantize};

use super::Resolution;
use crate::protocol::Issue;

/// What the loaded modules made of a deal.
#[derive(Debug, Clone)]
#[must_use]
pub struct Run {
    pub(super) class: Option<(Resolution, Option<Finding>)>,
    /// One for each loaded module; `None` for one that is for other classes.
    pub(super) outcomes: Vec<Option<Outcome>>,
    pub(super) notes: Vec<Finding>,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Outcome {
    pub(super) figures: Vec<Computed>,
    pub(super) issues: Vec<Finding>,
    /// Warnings of our own, each of which leaves the outcome in doubt.
    pub(super) doubts: Vec<Finding>,
    /// The blocks that were held to a schema.
    pub(super) blocks: usize,
    /// The rules that gave true or false.
    pub(super) decided: usize,
    /// The codes of the rules that had no inputs.
    pub(super) idle: Vec<String>,
}

/// The result of one of a module's calculations.
#[derive(Debug, Clone, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Computed {
    /// The module whose declaration is in effect.
    pub module: String,
    /// The calculation's id.
    pub id: String,
    /// Its name for people.
    pub label: String,
    /// Its unit, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unit: Option<String>,
    /// The result, rounded; `null` if an input is absent, and `None` if it could not be worked out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<Scalar>,
}

/// Shows the label and the result, such as "Rent per slip: 9,600 ($)".
impl fmt::Display for Computed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: ", self.label)?;
        match (&self.value, self.unit.as_deref()) {
            (None, _) => f.write_str("cannot be worked out"),
            (Some(Scalar::Null), _) => f.write_str("an input is not stated"),
            (Some(Scalar::Number(share)), Some("%")) => {
                write!(f, "{}%", Figure(quantize(share * 100.0, 10)))
            }
            (Some(value), Some(unit)) => write!(f, "{value} ({unit})"),
            (Some(value), None) => value.fmt(f),
        }
    }
}

impl Run {
    /// What became of the deal's class; `None` if it states none, or no lawful name.
    pub fn class(&self) -> Option<&Resolution> {
        self.class.as_ref().map(|class| &class.0)
    }

    /// The calculations, in the order in which they ran.
    pub fn calculations(&self) -> impl Iterator<Item = &Computed> {
        self.outcomes.iter().flatten().flat_map(|outcome| &outcome.figures)
    }

    /// The issues: of the class, of the set of modules, then of each module.
    pub fn issues(&self) -> impl Iterator<Item = &Finding> {
        let of_modules = self.outcomes.iter().flatten().flat_map(|outcome| &outcome.issues);
        self.class.iter().flat_map(|class| &class.1).chain(&self.notes).chain(of_modules)
    }

    /// What the standard does not report, but leaves the outcome in doubt: an entry of the deal
    /// that hides a name, a name that nothing supplies, a schema that was not applied.
    pub fn doubts(&self) -> impl Iterator<Item = &Finding> {
        self.outcomes.iter().flatten().flat_map(|outcome| &outcome.doubts)
    }

    /// The codes of the rules that were not applied, because an input is absent.
    pub fn not_applied(&self) -> impl Iterator<Item = &str> {
        self.outcomes.iter().flatten().flat_map(|outcome| &outcome.idle).map(String::as_str)
    }
}

impl Serialize for Run {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("asset_class", &self.class())?;
        map.serialize_entry("calculations", &self.calculations().collect::<Vec<_>>())?;
        map.serialize_entry("issues", &self.issues().map(Issue::from).collect::<Vec<_>>())?;
        map.serialize_entry("doubts", &self.doubts().map(Issue::from).collect::<Vec<_>>())?;
        map.serialize_entry("not_applied", &self.not_applied().collect::<Vec<_>>())?;
        map.end()
    }
}
