//! A figure that is outside its usual range.

use std::fmt;

use serde::ser::{Serialize, SerializeMap, Serializer};
use uwmd_parse::{Code, Figure, Finding, Location};

/// Which limit a figure is past.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Band {
    /// The nearer limit.
    Warning,
    /// The farther limit, where the metric has one.
    Error,
}

impl fmt::Display for Band {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

/// A figure outside the usual range. It describes the deal, not the file, and changes no verdict.
#[derive(Debug, Clone, PartialEq)]
pub struct DealFlag {
    pub(super) finding: Finding,
    pub(super) location: Location,
    pub(super) band: Band,
    pub(super) value: f64,
    pub(super) threshold: f64,
}

impl DealFlag {
    /// The `FV-NN` code.
    pub fn code(&self) -> &Code {
        self.finding.code()
    }

    /// Which limit the figure is past.
    pub fn band(&self) -> Band {
        self.band
    }

    /// The figure.
    pub fn value(&self) -> f64 {
        self.value
    }

    /// The limit that it is past.
    pub fn threshold(&self) -> f64 {
        self.threshold
    }

    /// The metric, the figure and the limit, in one sentence.
    pub fn message(&self) -> &str {
        self.finding.message()
    }

    /// The section that states the figure, or `frontmatter`.
    pub fn section(&self) -> &str {
        self.finding.section().unwrap_or_default()
    }

    /// The figure's path in that section.
    pub fn field(&self) -> &str {
        self.finding.field().unwrap_or_default()
    }

    /// Where the figure is stated.
    pub fn location(&self) -> &Location {
        &self.location
    }
}

impl Serialize for DealFlag {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("code", self.code())?;
        map.serialize_entry("band", &self.band)?;
        map.serialize_entry("section", self.section())?;
        map.serialize_entry("field", self.field())?;
        map.serialize_entry("message", self.message())?;
        map.serialize_entry("value", &Figure(self.value))?;
        map.serialize_entry("threshold", &Figure(self.threshold))?;
        map.end()
    }
}
