//! What a check found, and where.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::{Block, Code, Figure, Location, Severity, Value};

/// One thing that a check found.
///
/// It serializes as `code`, `severity`, `message`, `line` and `column`, with `file`, `section`,
/// `field`, `mismatch`, `related` and `remedy` where it has them.
#[derive(Debug, Clone, PartialEq)]
#[must_use]
pub struct Finding(Arc<Data>);

/// Shared, since a report lists one finding under several headings; and small, since a long table
/// may have one in every row.
#[derive(Debug, Clone, PartialEq)]
struct Data {
    code: Code,
    severity: Severity,
    message: Box<str>,
    section: Option<Box<str>>,
    field: Option<Box<str>>,
    location: Option<Location>,
    related: Vec<Related>,
    mismatch: Option<Box<Mismatch>>,
    remedy: Option<Cow<'static, str>>,
}

impl Finding {
    /// A finding that is not placed yet.
    #[doc(hidden)]
    pub fn new(code: Code, severity: Severity, message: impl Into<String>) -> Self {
        Self(Arc::new(Data {
            code,
            severity,
            message: fitted(message.into()),
            section: None,
            field: None,
            location: None,
            related: Vec::new(),
            mismatch: None,
            remedy: None,
        }))
    }

    fn with(mut self, change: impl FnOnce(&mut Data)) -> Self {
        change(Arc::make_mut(&mut self.0));
        self
    }

    /// Places the finding at `value`, with that value's section and field path.
    #[doc(hidden)]
    pub fn at(self, value: Value<'_>) -> Self {
        self.with(|it| {
            it.section = value.section().map(Box::from);
            it.field = Some(value.path()).filter(|path| !path.is_empty()).map(fitted);
            it.location = Some(value.location());
        })
    }

    /// Places the finding at `path` under `parent`, whether or not anything is there. When
    /// nothing is, it points at the nearest value on the way.
    #[doc(hidden)]
    pub fn at_member(self, parent: Value<'_>, path: &str) -> Self {
        if let Some(member) = parent.at(path) {
            return self.at(member);
        }
        let mut steps = path.rmatch_indices(['.', '[']);
        let nearest = steps.find_map(|(end, _)| parent.at(&path[..end])).unwrap_or(parent);
        let base = parent.path();
        let dot = if base.is_empty() || path.starts_with('[') { "" } else { "." };
        self.at(nearest).with_field(format!("{base}{dot}{path}"))
    }

    /// Places the finding at a whole block: its section, and no field.
    #[doc(hidden)]
    pub fn at_block(self, block: Block<'_>) -> Self {
        self.at(block.content())
    }

    /// Sets the place to show, leaving section and field as they are.
    #[doc(hidden)]
    pub fn with_location(self, location: Location) -> Self {
        self.with(|it| it.location = Some(location))
    }

    /// Sets the section that the finding is filed under.
    #[doc(hidden)]
    pub fn with_section(self, section: impl Into<String>) -> Self {
        self.with(|it| it.section = Some(fitted(section.into())))
    }

    /// Sets the field path that the finding is filed under.
    #[doc(hidden)]
    pub fn with_field(self, field: impl Into<String>) -> Self {
        self.with(|it| it.field = Some(fitted(field.into())))
    }

    /// Drops the field path, for a finding about a relation among members (Protocol III.6a).
    #[doc(hidden)]
    pub fn without_field(self) -> Self {
        self.with(|it| it.field = None)
    }

    /// Sets a severity other than the rule's usual one.
    #[doc(hidden)]
    pub fn with_severity(self, severity: Severity) -> Self {
        self.with(|it| it.severity = severity)
    }

    /// Sets a remedy closer to the case than the rule's.
    #[doc(hidden)]
    pub fn with_remedy(self, remedy: impl Into<Cow<'static, str>>) -> Self {
        self.with(|it| it.remedy = Some(remedy.into()))
    }

    /// Adds another place that bears on the finding, such as the other side of a mismatch.
    #[doc(hidden)]
    pub fn with_related(self, location: Location, label: impl Into<String>) -> Self {
        self.with(|it| it.related.push(Related { location, label: label.into() }))
    }

    /// Adds the two figures that disagree.
    #[doc(hidden)]
    pub fn with_mismatch(self, mismatch: Mismatch) -> Self {
        self.with(|it| it.mismatch = Some(Box::new(mismatch)))
    }

    /// The code.
    pub fn code(&self) -> &Code {
        &self.0.code
    }

    /// How much it matters.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// What is wrong, in one sentence.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The section's id, or `frontmatter`.
    pub fn section(&self) -> Option<&str> {
        self.0.section.as_deref()
    }

    /// The field path from the root of the block or frontmatter.
    pub fn field(&self) -> Option<&str> {
        self.0.field.as_deref()
    }

    /// The place at fault.
    pub fn location(&self) -> Option<&Location> {
        self.0.location.as_ref()
    }

    /// Other places that bear on it.
    pub fn related(&self) -> &[Related] {
        &self.0.related
    }

    /// The two figures that disagree, if that is the fault.
    pub fn mismatch(&self) -> Option<&Mismatch> {
        self.0.mismatch.as_deref()
    }

    /// How to mend it.
    pub fn remedy(&self) -> Option<&str> {
        self.0.remedy.as_deref()
    }
}

/// A copy, as shrinking in place would leave a gap that little else fits.
fn fitted(text: String) -> Box<str> {
    text.as_str().into()
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(location) = &self.0.location {
            write!(f, "{location}: ")?;
        }
        write!(f, "{}[{}]: {}", self.0.severity, self.0.code, self.0.message)
    }
}

impl Serialize for Finding {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("code", &self.0.code)?;
        map.serialize_entry("severity", &self.0.severity)?;
        map.serialize_entry("message", &self.0.message)?;
        place_entries(&mut map, self.location())?;
        optional_entry(&mut map, "section", self.section())?;
        optional_entry(&mut map, "field", self.field())?;
        optional_entry(&mut map, "mismatch", self.mismatch())?;
        optional_entry(&mut map, "related", Some(self.related()).filter(|all| !all.is_empty()))?;
        optional_entry(&mut map, "remedy", self.remedy())?;
        map.end()
    }
}

fn place_entries<M: SerializeMap>(map: &mut M, place: Option<&Location>) -> Result<(), M::Error> {
    optional_entry(map, "file", place.and_then(Location::file))?;
    map.serialize_entry("line", &place.map(Location::line))?;
    map.serialize_entry("column", &place.map(Location::column))
}

fn optional_entry<M: SerializeMap>(
    map: &mut M,
    name: &str,
    value: Option<impl Serialize>,
) -> Result<(), M::Error> {
    value.map_or(Ok(()), |value| map.serialize_entry(name, &value))
}

/// A second place that bears on a [`Finding`].
#[derive(Debug, Clone, PartialEq)]
pub struct Related {
    location: Location,
    label: String,
}

impl Related {
    /// The place.
    pub fn location(&self) -> &Location {
        &self.location
    }

    /// What is there, in a few words.
    pub fn label(&self) -> &str {
        &self.label
    }
}

impl Serialize for Related {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("label", &self.label)?;
        place_entries(&mut map, Some(&self.location))?;
        map.end()
    }
}

/// A stated figure, and the one that it should equal.
#[derive(Debug, Clone, PartialEq)]
pub struct Mismatch {
    stated: f64,
    recomputed: f64,
    working: Option<String>,
}

impl Mismatch {
    /// `recomputed` is shown as given, so round it to the precision of the comparison.
    #[doc(hidden)]
    pub fn new(stated: f64, recomputed: f64) -> Self {
        Self { stated, recomputed, working: None }
    }

    /// Adds the arithmetic that gives the recomputed figure, such as `396,635 ÷ 7,200,000`.
    #[doc(hidden)]
    pub fn with_working(self, working: impl Into<String>) -> Self {
        Self { working: Some(working.into()), ..self }
    }

    /// What the deal states.
    pub fn stated(&self) -> f64 {
        self.stated
    }

    /// What its other figures give.
    pub fn recomputed(&self) -> f64 {
        self.recomputed
    }

    /// Stated less recomputed, to the decimal places of the two.
    pub fn difference(&self) -> f64 {
        let places = |figure: f64| crate::number::decimals(&format!("{figure:e}"));
        let places = places(self.stated).max(places(self.recomputed));
        crate::quantize(self.stated - self.recomputed, places as i32)
    }

    /// Stated, recomputed and their signed difference, all to the same places so that the digits
    /// that differ stand out.
    #[doc(hidden)]
    pub fn sides(&self) -> [String; 3] {
        let difference = self.difference();
        let figures = [self.stated, self.recomputed, difference].map(Figure);
        let places = |figure: Figure| figure.to_string().split_once('.').map_or(0, |it| it.1.len());
        let places = match figures.map(places).into_iter().max().unwrap_or(0) {
            1 if self.stated.abs() >= 1e3 => 2,
            places => places.min(12),
        };
        let sign = if difference > 0.0 { "+" } else { "" };
        let [stated, recomputed, difference] = figures.map(|figure| format!("{figure:.places$}"));
        [stated, recomputed, format!("{sign}{difference}")]
    }

    /// The arithmetic that gives the recomputed figure.
    pub fn working(&self) -> Option<&str> {
        self.working.as_deref()
    }
}

impl Serialize for Mismatch {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("stated", &Figure(self.stated))?;
        map.serialize_entry("recomputed", &Figure(self.recomputed))?;
        map.serialize_entry("difference", &Figure(self.difference()))?;
        optional_entry(&mut map, "working", self.working())?;
        map.end()
    }
}
