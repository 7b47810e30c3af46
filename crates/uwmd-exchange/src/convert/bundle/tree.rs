//! One JSON value from rows that each give a pointer and what is there (CSV Bundle 3).

use std::collections::hash_map::{Entry, HashMap};

use crate::convert::model::step;
use crate::convert::spelling::quoted;

/// As deep as the JSON reader goes.
const MOST_STEPS: usize = 128;

/// The JSON at each pointer. Other pointers fill in a `{}` or a `[]`.
#[derive(Default)]
pub(super) struct Tree(HashMap<String, String>);

type Children<'a> = HashMap<&'a str, Vec<(String, &'a str)>>;

fn name(step: &str) -> String {
    step.replace("~1", "/").replace("~0", "~")
}

/// Refuses a pointer that is malformed, and so could be a second name for a value.
pub(super) fn admit_pointer(pointer: &str) -> Result<(), String> {
    let mut steps = pointer.split('/');
    if steps.next() == Some("") && steps.all(|it| !it.contains('~') || step(&name(it)) == it) {
        Ok(())
    } else {
        Err(format!("`{pointer}` is not a JSON Pointer"))
    }
}

impl Tree {
    pub(super) fn get(&self, pointer: &str) -> Option<&str> {
        self.0.get(pointer).map(String::as_str)
    }

    pub(super) fn insert(&mut self, pointer: String, json: &str) -> Result<(), String> {
        if pointer.matches('/').count() > MOST_STEPS {
            return Err(format!("a value is nested over {MOST_STEPS} levels deep"));
        }
        match self.0.entry(pointer) {
            Entry::Occupied(taken) => Err(format!("`{}` is described twice", taken.key())),
            Entry::Vacant(slot) => {
                slot.insert(json.to_owned());
                Ok(())
            }
        }
    }

    /// As [`insert`](Self::insert), for what several blocks may each imply.
    pub(super) fn imply(&mut self, pointer: String, json: &str) -> Result<(), String> {
        if self.get(&pointer) == Some(json) { Ok(()) } else { self.insert(pointer, json) }
    }

    pub(super) fn json(&self) -> Result<String, String> {
        let mut pointers: Vec<_> = self.0.keys().collect();
        pointers.sort_unstable();
        let mut children = Children::new();
        for pointer in pointers {
            let Some((parent, last)) = pointer.rsplit_once('/') else { continue };
            match self.get(parent) {
                Some("{}" | "[]") => {
                    children.entry(parent).or_default().push((name(last), pointer))
                }
                Some(_) => return Err(format!("`{pointer}` is inside a single value")),
                None => return Err(format!("`{pointer}` has a row, but `{parent}` has none")),
            }
        }
        let mut out = String::new();
        self.write("", &mut children, &mut out)?;
        Ok(out)
    }

    fn write(&self, at: &str, children: &mut Children<'_>, out: &mut String) -> Result<(), String> {
        let json = self.get(at).unwrap_or_default();
        let Some(mut inside) = children.remove(at) else {
            *out += json;
            return Ok(());
        };
        let is_array = json == "[]";
        if is_array {
            // The sort is stable, so indices of one length stay in the order of their digits.
            inside.sort_by_key(|(index, _)| index.len());
        }
        let (open, close) = json.split_at(1);
        for (index, (name, pointer)) in inside.iter().enumerate() {
            *out += if index == 0 { open } else { "," };
            if !is_array {
                out.extend([&quoted(name), ":"]);
            } else if *name != index.to_string() {
                return Err(format!("`{pointer}` stands where `{at}/{index}` belongs"));
            }
            self.write(pointer, children, out)?;
        }
        *out += close;
        Ok(())
    }
}
