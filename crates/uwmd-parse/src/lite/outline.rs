//! The sections and members of the full deal that a summary's fields fill.

use std::collections::BTreeMap;

use super::field::Field;

/// The number of the deal itself, whose members are its sections.
const DEAL: usize = 0;

/// Every slot, by its parent's number and its name. A map for each slot would take half a kilobyte
/// for each step of each path.
#[derive(Default)]
pub(super) struct Outline<'a>(BTreeMap<(usize, &'a str), Slot<'a>>);

/// A section or member of the full deal.
#[derive(Clone, Copy)]
pub(super) struct Slot<'a> {
    number: usize,
    /// The field that fills it, or else the first one below it.
    pub(super) field: &'a Field,
    /// It holds the field's value, and so has no members.
    pub(super) is_value: bool,
}

impl<'a> Outline<'a> {
    /// Puts `field` at the dotted path `target`, or gives the earlier field that is in its way.
    pub(super) fn insert(&mut self, target: &'a str, field: &'a Field) -> Result<(), &'a Field> {
        let mut parent = DEAL;
        let mut steps = target.split('.').peekable();
        while let Some(step) = steps.next() {
            let new = Slot { number: self.0.len() + 1, field, is_value: steps.peek().is_none() };
            let slot = self.0.entry((parent, step)).or_insert(new);
            if slot.number != new.number && (slot.is_value || new.is_value) {
                return Err(slot.field);
            }
            parent = slot.number;
        }
        Ok(())
    }

    /// The members of `parent`, or without one the sections, sorted by name.
    pub(super) fn members(
        &self,
        parent: Option<Slot<'a>>,
    ) -> impl Iterator<Item = (&'a str, Slot<'a>)> {
        let number = parent.map_or(DEAL, |slot| slot.number);
        self.0.range((number, "")..(number + 1, "")).map(|(&(_, name), &slot)| (name, slot))
    }
}
