//! The fragments that the caller holds. Resolution reads nothing else (Composition 4.5).

use std::collections::HashMap;
use std::fmt::Debug;

use uwmd_parse::{Finding, Location, ReadOptions, Value};

use super::Part;
use super::rules::{DUPLICATE, UNRESOLVED};

/// A source of fragments. It is asked only for a deal that names some, so it may load them then.
pub trait Resolver: Debug + Send + Sync {
    /// The fragments at hand.
    fn parts(&self) -> &Parts;
}

/// Fragments, known by their `part_id`. An id is never taken for a path.
///
/// A faulty file counts against a deal only if the deal names it.
#[derive(Debug, Clone, Default)]
pub struct Parts {
    by_id: HashMap<String, Vec<Part>>,
    /// The faults of files whose id cannot be read, by the id that their name suggests.
    nameless: HashMap<String, Vec<Finding>>,
    passed_over: Vec<String>,
}

impl Resolver for Parts {
    fn parts(&self) -> &Parts {
        self
    }
}

impl Parts {
    /// No fragments.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a fragment's file.
    pub fn add(&mut self, bytes: impl Into<Vec<u8>>, options: &ReadOptions) {
        let faults = match Part::unchecked(bytes.into(), options) {
            Ok(part) if part.id().is_empty() => part.faults(),
            Ok(part) => return self.by_id.entry(part.id().to_owned()).or_default().push(part),
            Err(fault) => vec![fault],
        };
        let file = faults.iter().find_map(|fault| fault.location()?.file()).unwrap_or("a fragment");
        self.pass_over(format!("{file} is malformed"));
        let name = file.rsplit(['/', '\\']).next().unwrap_or(file);
        self.nameless.insert(name.trim_end_matches(".uwpart.md").to_owned(), faults);
    }

    /// Records why a file was not added, such as "parts/a.uwpart.md is a link". The reason is
    /// given when a part is found to be missing.
    #[doc(hidden)]
    pub fn pass_over(&mut self, reason: impl Into<String>) {
        self.passed_over.push(reason.into());
    }

    /// The one sound fragment that an entry of `parts` names.
    pub(super) fn named(&self, name: Value<'_>) -> Result<&Part, Vec<Finding>> {
        let id = name.as_str().unwrap_or_default();
        let place = |part: &Part| -> Location {
            part.head().get("part_id").unwrap_or(part.head()).location()
        };
        let faults = match (self.by_id.get(id).map(Vec::as_slice), self.nameless.get(id)) {
            (Some([part]), _) => match part.faults() {
                faults if faults.is_empty() => return Ok(part),
                faults => faults,
            },
            (Some([first, second, ..]), _) => {
                let finding = DUPLICATE.finding(format!("two fragments have the id {name}"));
                let finding = finding.at_member(second.head(), "part_id");
                vec![finding.with_related(place(first), "the other")]
            }
            (_, Some(faults)) => faults.clone(),
            _ => return Err(vec![self.missing(name)]),
        };
        let used = |fault: Finding| fault.with_related(name.location(), "the deal uses it here");
        Err(faults.into_iter().map(used).collect())
    }

    /// How many blocks the fragment that `name` names has; 0 if it is not at hand.
    pub(super) fn blocks_of(&self, name: Value<'_>) -> usize {
        let part = name.as_str().and_then(|id| self.by_id.get(id)?.first());
        part.map_or(0, |part| part.document().blocks().len())
    }

    fn missing(&self, name: Value<'_>) -> Finding {
        let hint = match self.passed_over.as_slice() {
            [] => String::new(),
            [only] => format!(" ({only})"),
            [first, rest @ ..] => {
                format!(" ({first}, and {} not read)", crate::count(rest.len(), "other file"))
            }
        };
        let section = name.section().unwrap_or_default();
        let message = format!("no fragment has the id {name}, so `{section}` is not read{hint}");
        UNRESOLVED.finding(message).at(name)
    }
}
